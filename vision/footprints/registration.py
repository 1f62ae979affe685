"""Lays the bare table's photo exactly over the present one.

Each was flattened with its own estimate of the camera, and the mat may have crept. Where bold print is out by a pixel
or two, it looks like something standing on the mat.
"""

import cv2
import numpy as np
from numpy.polynomial.legendre import legvander, legvander2d

from engine.table.arrays import Floats, length
from vision.frames import Image

FEATURES, SPACING, WINDOW = 1500, 24, 31
DEGREE = 5
"""The shift is a polynomial of this degree each way, which follows a lens's error but not a piece's outline."""
TOLERANCES = 32, 16, 8, 4, 2, 1, 1
"""The pixels by which a feature may disagree with the rest and still count, at each round of the fit."""
STIFFNESS = 0.005


def registered(bare: Floats, photo: Floats) -> Floats:
    """Warp the logarithms of the bare table's colours, (H, W, 3), so that its print lies where the photo's does."""
    height, width, _ = photo.shape
    at, shifts = _matched_features(_detail(bare), _detail(photo))
    if not len(at):
        return bare
    x, y = (2 * at / (width, height) - 1).T
    terms = legvander2d(y, x, [DEGREE, DEGREE])
    stiffness = STIFFNESS * np.diag(np.add.outer(*[np.arange(DEGREE + 1)] * 2).ravel() ** 2 + 1)
    fitted = np.zeros_like(shifts)
    for tolerance in TOLERANCES:
        weighted = terms.T / (1 + np.square(length(shifts - fitted) / tolerance)) ** 2
        amounts = np.linalg.solve(weighted @ terms + stiffness, weighted @ shifts)
        fitted = terms @ amounts
    down, across = (legvander(np.linspace(-1, 1, side), DEGREE) for side in (height, width))
    dx, dy = down @ amounts.T.reshape(2, DEGREE + 1, DEGREE + 1) @ across.T
    xs, ys = (dx + np.arange(width)).astype(np.float32), (dy + np.arange(height)[:, None]).astype(np.float32)
    return np.asarray(cv2.remap(bare, xs, ys, cv2.INTER_CUBIC, None, cv2.BORDER_REPLICATE))


def _detail(colours: Floats) -> Image:
    """Return the pattern without the light that falls on it, as bytes."""
    light = colours.mean(axis=2)
    return np.asarray(np.clip(128 + 200 * (light - cv2.blur(light, (41, 41))), 0, 255), dtype=np.uint8)


def _matched_features(bare: Image, photo: Image) -> tuple[Floats, Floats]:
    """Return corners of the print that both photos show, (N, 2), and the shift from each to the bare one, (N, 2)."""
    before = cv2.goodFeaturesToTrack(bare, FEATURES, 0.005, SPACING, blockSize=7)
    if before is None:
        return np.empty((0, 2)), np.empty((0, 2))
    now, is_found, _ = cv2.calcOpticalFlowPyrLK(bare, photo, before, before.copy(), winSize=(WINDOW, WINDOW))
    back, is_found_again, _ = cv2.calcOpticalFlowPyrLK(photo, bare, now, now.copy(), winSize=(WINDOW, WINDOW))
    is_good = np.logical_and(is_found, is_found_again) & (length(back - before) < 0.5)
    return now[is_good].astype(float), (before - now)[is_good]
