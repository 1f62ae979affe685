"""Names the colour of a terrain piece, so that orders can speak of "the red block"."""

import cv2
import numpy as np

from vision.frames import Image

HUES = {15: "red", 70: None, 165: "green", 255: "blue", 330: "purple", 360: "red"}
"""The name of each band of hues, by the degree at which it ends. Warm light makes anything look orange or brown."""
LEAST_SATURATION, LEAST_VALUE = 0.45, 0.2
LEAST_SHARE = 0.6


def colour_name(pixels: Image) -> str | None:
    """Name the strong colour that most of these BGR pixels, (N, 3), have. A drab or mottled piece gets no name."""
    if not len(pixels):
        return None
    hue, saturation, value = cv2.cvtColor(pixels[None].astype(np.float32) / 255, cv2.COLOR_BGR2HSV)[0].T
    strong = hue[(saturation >= LEAST_SATURATION) & (value >= LEAST_VALUE)]
    names = np.array(list(HUES.values()))[np.searchsorted(list(HUES), strong % 360)]
    return next((name for name in HUES.values() if name and (names == name).sum() >= LEAST_SHARE * len(pixels)), None)
