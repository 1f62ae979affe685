"""Measures how blurred a picture is, from the edges of the anchors."""

import math
import statistics
from collections.abc import Sequence

import cv2
import numpy as np

from calibration.pose import Pose
from engine.table.arrays import Floats, direction, left_of
from vision.frames import Image
from vision.kit import Anchor

REACH = 6
"""An edge is sampled for this many pixels to each side."""


def anchor_edges(pose: Pose, anchors: Sequence[Anchor]) -> Floats:
    """Return a line of pixels across the middle of each side of each anchor, (sides, 2 * REACH + 1, 2)."""
    corners = pose.image_from_table(np.array([anchor.corners for anchor in anchors]))
    sides = np.roll(corners, 1, axis=1) - corners
    middles, across = (corners + sides / 2).reshape(-1, 1, 2), left_of(direction(sides)).reshape(-1, 1, 2)
    return np.asarray(middles + across * np.arange(-REACH, REACH + 1)[:, None], dtype=np.float32)


def edge_blur(grey: Image, edges: Floats) -> float:
    """Return the blur as a standard deviation in pixels: the median over the edges, as some may be hidden."""
    light = np.square(cv2.remap(grey, edges, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE), dtype=float)
    steepest = np.abs(light[:, 1:] - light[:, :-1]).max(axis=1)
    widths = (light.max(axis=1) - light.min(axis=1)) / (steepest + 1)
    return float(statistics.median(widths.tolist()) / math.sqrt(2 * math.pi))
