"""Spoils single tags in a grey picture, each given by the pixels of its black square."""

import cv2
import numpy as np

from vision.diagnosis.causes import Cause
from vision.diagnosis.examination import grown

FAULTS = Cause.MARGIN, Cause.GLARE, Cause.DARK, Cause.FOCUS, Cause.MOVEMENT


def spoilt(grey, squares, cause):
    cell = np.linalg.norm(squares[0][0] - squares[0][1]) / 6
    around = _mask(grey, [grown(square, 2) for square in squares])
    if cause is Cause.MARGIN:
        return _blend(grey, 42, around - _mask(grey, squares))
    if cause is Cause.GLARE:
        return _blend(grey, 255, around)
    if cause is Cause.DARK:
        return _blend(grey, grey / 60, around)
    if cause is Cause.MOVEMENT:
        return _blend(grey, shaken(grey, 2.6 * cell, 30), around)
    return _blend(grey, cv2.GaussianBlur(grey, (0, 0), 0.68 * cell), around)


def shaken(grey, pixels, degrees):
    """Average the pictures of a camera that moves this far while its shutter is open."""
    steps = np.linspace(-0.5, 0.5, 15)[:, None] * pixels * [np.cos(np.radians(degrees)), np.sin(np.radians(degrees))]
    shifts = (np.column_stack([np.eye(2), step]) for step in steps)
    moved = (cv2.warpAffine(grey, each, grey.shape[::-1], borderMode=cv2.BORDER_REPLICATE) for each in shifts)
    return np.rint(sum(each / np.float32(len(steps)) for each in moved)).astype(np.uint8)


def hazy(grey, contrast):
    return _blend(grey, 190, 1 - contrast)


def shaded(grey, squares, brightness, share):
    """Let a shadow with a hard edge fall on that share of each tag."""
    return _blend(grey, grey * brightness, _mask(grey, _parts(squares, 2.2, share)))


def trimmed(grey, squares, mat):
    """Leave most of a cell of margin round each tag, on a mat of this brightness."""
    far, near = (_mask(grey, [grown(square, growth) for square in squares]) for growth in (2, 1.33))
    return _blend(grey, mat, far - near)


def covered(grey, squares, level, share):
    """Lay something plain over that share of each tag."""
    return _blend(grey, level, _mask(grey, _parts(squares, 1.6, share)))


def _parts(squares, growth, share):
    parts = [grown(square, growth) for square in squares]
    for part in parts:
        part[2:] = part[1::-1] + share * (part[2:] - part[1::-1])
    return parts


def _mask(grey, outlines):
    mask = np.zeros_like(grey)
    for outline in outlines:
        cv2.fillConvexPoly(mask, np.rint(16 * outline).astype(np.int32), 255, cv2.LINE_8, 4)
    return cv2.erode(cv2.GaussianBlur(mask, (0, 0), 0.5), np.ones((3, 3))) / np.float32(255)


def _blend(grey, other, share):
    return np.rint(grey * (1 - share) + other * share).astype(np.uint8)
