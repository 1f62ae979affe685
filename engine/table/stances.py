"""One figure's body, standing in any number of places."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from engine.table.arrays import Bools, Floats, Ints, circles_near, rows_near
from engine.table.records import Position
from engine.table.shapes import Base

EYE_LEVEL = 0.9


@dataclass(frozen=True, eq=False)
class Stances:
    """An upright prism on a base, at each of n places.

    `at` has the shape (n, 2) and `feet` (n,). Measurements between two of these pair their places off, row by row, and
    a single place is paired with every place of the other.
    """

    base: Base
    height: float
    at: Floats
    feet: Floats

    @classmethod
    def joined(cls, alike: Sequence[Self]) -> Self:
        """Put the places of several together, with the body of the first."""
        return alike[0].elsewhere(
            np.concatenate([each.at for each in alike]), np.concatenate([each.feet for each in alike])
        )

    def __len__(self) -> int:
        return len(self.at)

    def __getitem__(self, rows: Ints | Bools | slice) -> Self:
        return self.elsewhere(self.at[rows], self.feet[rows])

    @property
    def eyes(self) -> Floats:
        return self.feet + EYE_LEVEL * self.height

    @property
    def heads(self) -> Floats:
        return self.feet + self.height

    def position(self, row: int = 0) -> Position:
        return float(self.at[row, 0]), float(self.at[row, 1]), float(self.feet[row])

    def elsewhere(self, at: Floats, feet: Floats) -> Self:
        return type(self)(self.base, self.height, at, feet)

    def paired_with(self, other: Self) -> tuple[Self, Self]:
        """Return both, with a single place repeated so that they have as many rows as each other."""
        if len(self) == len(other):
            return self, other
        if len(self) == 1:
            return self._repeated(len(other)), other
        return self, other._repeated(len(self))

    def _repeated(self, count: int) -> Self:
        return self.elsewhere(self.at.repeat(count, axis=0), self.feet.repeat(count))

    def may_come_within(self, distance: float, centres: Floats, reaches: Floats) -> Ints:
        """Return the circles within that distance of the base at some place, and perhaps a few more."""
        return circles_near(self.at, centres, reaches + self.base.reach + distance)

    def rows_within(self, distance: float, places: Self) -> Ints:
        """Return the rows of the places that are within that distance of this one, as seen from above."""
        near = rows_near(places.at, self.at[0], self.base.reach + places.base.reach + distance)
        return near[self.gap_to(places[near]) <= distance] if len(near) else near

    def gap_to(self, other: Self) -> Floats:
        """Return the gap between the bases as seen from above, which is negative when they overlap."""
        return self.base.gap(other.base, other.at - self.at)

    def range_to(self, other: Self) -> Floats:
        """Return the range from base edge to base edge, slanting between levels as a tape would run."""
        return np.hypot(np.maximum(self.gap_to(other), 0), other.feet - self.feet)


def spot_at(point: Floats | tuple[float, float], z: float = 0) -> Stances:
    """Return a body of next to no width, as tall as an ordinary figure."""
    return Stances(Base(radius=1e-3), 1.25, np.array([point], dtype=float), np.array([z], dtype=float))
