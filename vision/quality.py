"""Measures how sharp and how well lit a picture is."""

from typing import Literal, NamedTuple

import cv2
import numpy as np

from vision.frames import Image, shrunk

PATCHES, PATCH_SIDE = 24, 64
FINE, COARSE = 1.0, 2.5
LEAST_BLUR, MAX_BLUR = 0.8, 4.0
"""The blurs that score 100 and 0, in pixels, as the standard deviation of a Gaussian."""
FAINTEST_EDGE = 1.5
"""The least slope that counts as an edge, in grey levels a pixel."""
SHARP_ENOUGH = 70
DARKEST, MAX_GLARE = 70, 0.03


class Focus(NamedTuple):
    blur: float
    score: int
    """The sharpness, from 0 to 100. It goes by the width of the strongest edges, so the light does not change it."""


Exposure = Literal["dark", "glare", "good"]


def focus_of(grey: Image) -> Focus | None:
    """Measure the sharpness of a picture. Return None if it has no edge to judge by."""
    widths = [width for patch in _highest_contrast_patches(grey) if (width := _edge_width(patch)) is not None]
    if not widths:
        return None
    blur = float(np.median(widths))
    sharpness = np.log(MAX_BLUR / max(blur, LEAST_BLUR)) / np.log(MAX_BLUR / LEAST_BLUR)
    return Focus(blur, round(100 * float(np.clip(sharpness, 0, 1))))


def exposure_of(grey: Image) -> Exposure:
    """Classify the lighting. Darkness goes by the brightest parts, such as white paper, so that a black mat passes."""
    sample = grey[::5, ::5]
    if np.percentile(sample, 99.8) < DARKEST:
        return "dark"
    return "glare" if (sample >= 252).mean() > MAX_GLARE else "good"


def _highest_contrast_patches(grey: Image) -> list[Image]:
    step = max(1, max(grey.shape) // 1200)
    small = shrunk(grey, max(grey.shape) // step)
    contrast, side = cv2.morphologyEx(small, cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8)), PATCH_SIDE // step
    patches = []
    for _ in range(PATCHES):
        x, y = cv2.minMaxLoc(contrast)[3]
        cv2.rectangle(contrast, (x - side, y - side), (x + side, y + side), 0, cv2.FILLED)
        left, top = (max(0, along * step - PATCH_SIDE // 2) for along in (x, y))
        patches.append(grey[top : top + PATCH_SIDE, left : left + PATCH_SIDE].astype(np.float32))
    return patches


def _edge_width(patch: Image) -> float | None:
    """Estimate the blur of the strongest edge from how much of its slope is lost to further blurring."""
    fine, coarse = (float(np.hypot(*np.gradient(cv2.GaussianBlur(patch, (0, 0), by))).max()) for by in (FINE, COARSE))
    if coarse < FAINTEST_EDGE:
        return None
    squared = max((fine / coarse) ** 2, 1.01)
    # The difference between neighbouring pixels blurs too, by a third of a square pixel.
    return float(np.sqrt(max((COARSE**2 - squared * FINE**2) / (squared - 1) - 1 / 3, 0)))
