"""Projects points on the table into a picture."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from engine.table.arrays import Bools, Floats

MIN_WIDTH, MAX_WIDTH = 120, 1600
ASPECT = 3 / 2
NEAR = 0.002
STEEP = 0.8
"""A view is squeezed if the cosine of its angle up or down is less than this."""


@dataclass(frozen=True, eq=False)
class Perspective:
    """A level view whose frame is shifted up or down, as an architect's is, so that uprights stay upright."""

    eye: Floats
    ahead: Floats
    """A unit vector on the table."""
    near: float = NEAR
    """Nothing is drawn that is fewer inches ahead than this."""
    size: tuple[int, int] = (1, 1)
    focal_lengths: tuple[float, float] = (1, 1)
    """In pixels across and down. The second is less in a steep view, which a level frame would stretch."""
    vanishing_point: tuple[float, float] = (0, 0)
    """The pixel that is straight ahead, on the horizon."""

    @property
    def right(self) -> Floats:
        return np.array([self.ahead[1], -self.ahead[0]])

    def relative(self, points: Floats) -> Floats:
        """Return how far each point is to the right of the eye, below it and ahead of it."""
        axes = np.array([[*self.right, 0], [0, 0, -1], [*self.ahead, 0]])
        return np.asarray((points - self.eye) @ axes.T)

    def pixels(self, relative: Floats) -> Floats:
        return np.asarray(self.focal_lengths * relative[..., :2] / relative[..., 2:] + self.vanishing_point)

    def may_show(self, relative: Floats) -> Bools:
        """Tell which sets of points, with the shape (sets, points, 3), are not wholly beyond one side of the frame."""
        depth = relative[..., 2:]
        scaled = self.focal_lengths * relative[..., :2] + depth * self.vanishing_point
        beyond = np.concatenate([scaled < 0, scaled > depth * self.size, depth < self.near], axis=-1)
        return np.asarray(~np.any(beyond.all(axis=1), axis=1))

    def framing(self, points: Floats, width: int, share: float, drop: float = 0) -> Self:
        """Zoom so that the points fill a share of the frame. Their middle is `drop` of its height below its own."""
        size = np.array([width, round(width / ASPECT)])
        relative = self.relative(points)
        slopes = relative[:, :2] / relative[:, 2:]
        low, high = slopes.min(axis=0), slopes.max(axis=0)
        squeeze = np.array([1, min(1 / np.hypot(1, (low[1] + high[1]) / 2) / STEEP, 1)])
        across, down = focal_lengths = (squeeze * share / (squeeze * (high - low) / size).max()).tolist()
        x, y = (size * (0.5, 0.5 + drop) - focal_lengths * (low + high) / 2).tolist()
        return replace(self, size=(width, int(size[1])), focal_lengths=(across, down), vanishing_point=(x, y))

    def enlarged(self, times: int) -> Self:
        (width, height), (across, down), (x, y) = self.size, self.focal_lengths, self.vanishing_point
        return replace(
            self,
            size=(times * width, times * height),
            focal_lengths=(times * across, times * down),
            vanishing_point=(times * x, times * y),
        )

    @cached_property
    def slopes(self) -> tuple[Any, Any]:
        """How far right each column's rays run in an inch ahead, and how far down each row's, in single precision."""
        right, down = (
            (np.arange(0.5, size, dtype=np.float32) - centre) / focal_length
            for size, centre, focal_length in zip(self.size, self.vanishing_point, self.focal_lengths, strict=True)
        )
        return right, down[:, None]
