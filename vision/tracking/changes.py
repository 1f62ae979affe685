"""Makes thumbnails of the table's part of each frame, and finds where two of them differ."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.pose import Pose
from engine.table.arrays import Floats
from vision.frames import Box, Image, halved, rescaled

MARGIN = 1.0
MIN_PIXELS_PER_INCH = 5.5
SHRINK_TO_SKIP_ROWS = 8
"""A thumbnail this much smaller averages the noise well enough from every other row, which halves the reading."""
NOISE, SHARE = 5, 0.08
"""A pixel has changed when it differs by this many levels, plus this share of its brightness."""


@dataclass(frozen=True)
class Crop:
    """The part of the picture that can show a piece on the table."""

    box: Box
    shrink: int
    pixels_per_inch: float
    """The scale of the thumbnail."""

    @classmethod
    def of(cls, pose: Pose, size: tuple[float, float], highest: float) -> "Crop":
        xs, ys = np.linspace((-MARGIN, -MARGIN), np.array(size) + MARGIN, 5).T
        points = np.stack(np.meshgrid(xs, ys, [0, min(highest, pose.position[2] / 3)]), axis=-1).reshape(-1, 3)
        pixels, scale = pose.image_from_table(points), pose.lens.focal_px / pose.position[2]
        limits = np.clip([pixels.min(axis=0), pixels.max(axis=0)], 0, pose.lens.image_size)
        shrink = 2 ** max(0, int(np.log2(scale / MIN_PIXELS_PER_INCH)))
        return cls(Box(*limits.astype(int).ravel().tolist()), shrink, scale / shrink)

    def thumbnail(self, grey: Image) -> Image:
        part = self.box.of(grey)
        height, width = (side // self.shrink for side in part.shape)
        small = part[: height * self.shrink : 2 if self.shrink >= SHRINK_TO_SKIP_ROWS else 1, : width * self.shrink]
        while len(small) > height:
            small = halved(small)
        return cv2.resize(small, (width, height))

    def thumbnail_from_image(self, pixels: Floats) -> Floats:
        """Convert the picture's pixels, (..., 2), to the thumbnail's."""
        return rescaled(pixels - self.box[:2], 1 / self.shrink)

    def image_box(self, small: Box, margin: int) -> Box:
        """Convert a box in the thumbnail to one in the picture, adding a margin of thumbnail pixels."""
        left, top, right, bottom = self.box
        return Box(
            max(left, left + (small.left - margin) * self.shrink),
            max(top, top + (small.top - margin) * self.shrink),
            min(right, left + (small.right + margin) * self.shrink),
            min(bottom, top + (small.bottom + margin) * self.shrink),
        )


def gain_between(before: Image, now: Image) -> float:
    """Return the factor by which the light or the exposure has become brighter."""
    ratios = np.sort((now[4::9, 4::9] + np.float32(1)) / (before[4::9, 4::9] + np.float32(1)), axis=None)
    return float(ratios[len(ratios) // 2])


def differing(before: Image, now: Image, gain: float) -> Image:
    """Return a mask, (H, W), with 255 where the picture has changed by more than the light has."""
    expected = cv2.convertScaleAbs(before, alpha=gain)
    return cv2.compare(cv2.absdiff(now, expected), cv2.convertScaleAbs(expected, alpha=SHARE, beta=NOISE), cv2.CMP_GT)
