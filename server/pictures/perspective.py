"""Projects points on the table into a picture."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from engine.table.arrays import Bools, Floats

MIN_WIDTH, MAX_WIDTH = 120, 1600
ASPECT = 3 / 2
NEAR = 0.002
"""Nothing is drawn that is less than this many inches ahead of the eye."""


@dataclass(frozen=True, eq=False)
class Perspective:
    """A level view whose frame is shifted up or down, as an architect's is, so that uprights stay upright."""

    eye: Floats
    ahead: Floats
    """A unit vector on the table."""
    size: tuple[int, int] = (1, 1)
    focal_length: float = 1
    """In pixels."""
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
        return np.asarray(self.focal_length * relative[..., :2] / relative[..., 2:] + self.vanishing_point)

    def may_show(self, relative: Floats) -> Bools:
        """Tell which sets of points, with the shape (sets, points, 3), are not wholly beyond one side of the frame."""
        depth = relative[..., 2:]
        scaled = self.focal_length * relative[..., :2] + depth * self.vanishing_point
        beyond = np.concatenate([scaled < 0, scaled > depth * self.size, depth < NEAR], axis=-1)
        return np.asarray(~np.any(beyond.all(axis=1), axis=1))

    def framing(self, points: Floats, width: int, share: float, drop: float = 0) -> Self:
        """Zoom so that the points fill a share of the frame. Their middle is `drop` of its height below its own."""
        size = np.array([width, round(width / ASPECT)])
        relative = self.relative(points)
        slopes = relative[:, :2] / relative[:, 2:]
        low, high = slopes.min(axis=0), slopes.max(axis=0)
        focal_length = float(share / ((high - low) / size).max())
        x, y = size * (0.5, 0.5 + drop) - focal_length * (low + high) / 2
        return replace(self, size=(width, int(size[1])), focal_length=focal_length, vanishing_point=(x, y))

    def enlarged(self, times: int) -> Self:
        (width, height), (x, y) = self.size, self.vanishing_point
        size, point = (times * width, times * height), (times * x, times * y)
        return replace(self, size=size, focal_length=times * self.focal_length, vanishing_point=point)
