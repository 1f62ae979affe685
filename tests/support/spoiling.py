"""Spoils single tags in a grey picture, each given by the pixels of its black square."""

import cv2
import numpy as np

from vision.diagnosis.causes import Cause
from vision.diagnosis.examination import grown

FAULTS = Cause.MARGIN, Cause.GLARE, Cause.DARK, Cause.FOCUS


def spoilt(grey, squares, cause):
    cell = np.linalg.norm(squares[0][0] - squares[0][1]) / 6
    around = _mask(grey, [grown(square, 2) for square in squares])
    if cause is Cause.MARGIN:
        return _blend(grey, 42, around - _mask(grey, squares))
    if cause is Cause.GLARE:
        return _blend(grey, 255, around)
    if cause is Cause.DARK:
        return _blend(grey, grey / 60, around)
    return _blend(grey, cv2.GaussianBlur(grey, (0, 0), 0.68 * cell), around)


def covered(grey, squares, level, share):
    """Lay something plain over that share of each tag."""
    covers = [grown(square, 1.6) for square in squares]
    for cover in covers:
        cover[2:] = cover[1::-1] + share * (cover[2:] - cover[1::-1])
    return _blend(grey, level, _mask(grey, covers))


def _mask(grey, outlines):
    mask = np.zeros_like(grey)
    for outline in outlines:
        cv2.fillConvexPoly(mask, np.rint(16 * outline).astype(np.int32), 255, cv2.LINE_8, 4)
    return cv2.erode(cv2.GaussianBlur(mask, (0, 0), 0.5), np.ones((3, 3))) / np.float32(255)


def _blend(grey, other, share):
    return np.rint(grey * (1 - share) + other * share).astype(np.uint8)
