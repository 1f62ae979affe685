"""Measures how blurred a picture is, from the edges of the anchors."""

from collections.abc import Sequence

import cv2
import numpy as np

from calibration.pose import Pose
from engine.table.arrays import direction, left_of
from vision.frames import Image
from vision.kit import Anchor

REACH = 6
"""An edge is sampled for this many pixels to each side."""


def anchor_blur(grey: Image, pose: Pose, anchors: Sequence[Anchor]) -> float:
    """Return the blur as a standard deviation in pixels: the median over the edges, as some may be hidden."""
    corners = pose.image_from_table(np.array([anchor.corners for anchor in anchors]))
    sides = np.roll(corners, 1, axis=1) - corners
    middles, across = (corners + sides / 2).reshape(-1, 1, 2), left_of(direction(sides)).reshape(-1, 1, 2)
    points = (middles + across * np.arange(-REACH, REACH + 1)[:, None]).astype(np.float32)
    light = np.square(cv2.remap(grey, points, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE).astype(float))
    steepest = np.abs(np.diff(light)).max(axis=1)
    return float(np.median(np.ptp(light, axis=1) / (steepest + 1)) / np.sqrt(2 * np.pi))
