"""How large, and how slanted, something that lies flat on the table looks in each part of the picture."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from calibration.pose import Pose
from engine.table.arrays import Floats
from vision.frames import Box

STEPS = 24
"""The scale is worked out on a grid with this many steps along the picture's longer side."""
EVEN = 1.5
"""The most by which the scale may vary within a part of the picture that is searched at one size."""
SMALLEST_SCALE = 0.1
"""Towards the horizon, the scale is held at this share of the largest."""


class LocalScale:
    def __init__(self, pose: Pose) -> None:
        self._step = max(pose.lens.image_size) / STEPS
        xs, ys = (np.arange(0, side + self._step, self._step) for side in pose.lens.image_size)
        pixels = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
        here, right, down = pose.table_from_image(pixels + np.array([[(0, 0)], [(1, 0)], [(0, 1)]]))
        (a, c), (b, d) = (np.nan_to_num((step - here) * (1, -1)).T for step in (right, down))
        areas = a * d - b * c
        per_area = np.divide(1, areas, out=np.zeros_like(areas), where=areas != 0)
        self._axes = (np.array([d, -b, -c, a]) * per_area).T.reshape(len(ys), len(xs), 2, 2)
        scales = np.sqrt(np.abs(per_area)).reshape(len(ys), len(xs))
        self._scales = np.maximum(scales, SMALLEST_SCALE * scales.max())

    def axes_at(self, pixels: Floats) -> Floats:
        """Return the pixel steps, (N, 2, 2), for an inch to the right and an inch towards the player, as columns."""
        columns, rows = np.rint(pixels / self._step).astype(int).T
        return np.asarray(self._axes[rows, columns])

    def pixels_per_inch(self, box: Box) -> float:
        scales = self._within(box)
        return float(np.sqrt(scales.min() * scales.max()))

    def even_parts(self, box: Box, overlap: float) -> Iterator[Box]:
        """Cut a box into parts in which the scale is much the same. They overlap by that many inches."""
        scales = self._within(box)
        if scales.max() <= EVEN * scales.min() or max(scales.shape) <= 3:
            yield box
            return
        is_by_rows = np.ptp(scales, axis=0).max() >= np.ptp(scales, axis=1).max()
        (left, top, right, bottom), extra = box, int(overlap * scales.mean())
        x, y = (left + right) // 2, (top + bottom) // 2
        if min(x - left, y - top) <= 0 or extra > (y - top if is_by_rows else x - left) / 2:
            yield box
        elif is_by_rows:
            yield from self.even_parts(Box(left, top, right, y + extra), overlap)
            yield from self.even_parts(Box(left, y - extra, right, bottom), overlap)
        else:
            yield from self.even_parts(Box(left, top, x + extra, bottom), overlap)
            yield from self.even_parts(Box(x - extra, top, right, bottom), overlap)

    def _within(self, box: Box) -> Floats:
        left, top, right, bottom = (round(edge / self._step) for edge in box)
        return Box(left, top, right + 1, bottom + 1).of(self._scales)


@lru_cache(maxsize=2)
def local_scale(pose: Pose) -> LocalScale:
    return LocalScale(pose)
