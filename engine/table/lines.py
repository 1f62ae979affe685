"""Straight lines across the table, and what they pass through."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from engine.table.arrays import EPSILON, Bools, Floats, Ints, cross, direction, dot, length
from engine.table.features import SEAM, Feature
from engine.table.shapes import Outline
from engine.table.slopes import Slope
from engine.table.stances import Stances
from engine.table.walls import Section

ANY_HEIGHT = -1000, 1000
MAX_AT_ONCE = 100_000
"""The most tests of a line against an edge or a circle in one batch."""


class Passage(NamedTuple):
    """How lines pass through an outline, in inches from each line's start. Infinite where they do not."""

    enters: Floats
    leaves: Floats
    boundary: Floats
    inside: Floats

    @property
    def happens(self) -> Bools:
        return self.inside > EPSILON

    def of(self, rows: Ints) -> "Passage":
        return Passage(*(column[rows] for column in self))

    def only(self, chosen: Bools) -> "Passage":
        """Return the passage with only the chosen lines passing through."""
        enters, leaves, boundary = np.where(chosen, self[:3], np.inf)
        return Passage(enters, leaves, boundary, np.where(chosen, self.inside, 0))

    @classmethod
    def in_a_row(cls, passages: Sequence["Passage"], count: int) -> "Passage":
        """Join the passages through several parts. A line leaves at the far side of those that it meets in a row."""
        never = np.repeat([[np.inf], [np.inf], [np.inf], [0]], count, axis=1)
        enters, leaves, boundaries, inside = np.array([never, *passages]).swapaxes(0, 1)
        last = enters.min(axis=0)
        while (further := (enters <= last + SEAM) & np.isfinite(leaves) & (leaves > last)).any():
            last = np.where(further, leaves, last).max(axis=0)
        return cls(enters.min(axis=0), last, boundaries.min(axis=0), inside.sum(axis=0))


@dataclass(frozen=True, eq=False)
class Lines:
    """Upright ribbons, with a lower and an upper edge that each run straight from start to end."""

    start: Floats
    end: Floats
    lower: Floats
    upper: Floats

    @classmethod
    def between(cls, one: Stances, other: Stances) -> Self:
        """Build centre lines from base edge to base edge, running feet to feet below and head to head above."""
        one, other = one.paired_with(other)
        along = direction(other.at - one.at)
        leave = one.base.chord(along, 0.0)[1]
        arrive = np.maximum(length(other.at - one.at) + other.base.chord(along, 0.0)[0], leave)
        return cls.of(one.at + leave[:, None] * along, one.at + arrive[:, None] * along, one, other)

    @classmethod
    def of(cls, start: Floats, end: Floats, one: Stances, other: Stances) -> Self:
        """Build lines between any points, at the heights of two figures."""
        return cls(start, end, np.stack([one.feet, other.feet], axis=1), np.stack([one.heads, other.heads], axis=1))

    def __getitem__(self, rows: Ints) -> "Lines":
        return Lines(*(each.take(rows, axis=0) for each in (self.start, self.end, self.lower, self.upper)))

    @cached_property
    def length(self) -> Floats:
        return length(self.end - self.start)

    @cached_property
    def heading(self) -> Floats:
        return direction(self.end - self.start)

    def point(self, distance: Floats) -> Floats:
        return self.start + distance[:, None] * self.heading

    def near(self, centres: Floats, reaches: Floats) -> Iterator[tuple[int, Ints]]:
        """Yield each circle that some of the lines may touch, with the rows of those lines."""
        (cos, sin), step = self.heading.T, MAX_AT_ONCE // max(len(self.start), 1) + 1
        for first in range(0, len(centres), step):
            dx, dy = (centres[first : first + step, axis, None] - self.start[:, axis] for axis in (0, 1))
            on, room = cos * dx + sin * dy, reaches[first : first + step, None]
            touched = (np.abs(cos * dy - sin * dx) <= room) & (on >= -room) & (on <= self.length + room)
            for index in np.flatnonzero(touched.any(axis=1)):
                yield first + int(index), np.flatnonzero(touched[index])

    def through(self, outline: Outline, bottom: float, top: float) -> Passage:
        """Find the stretch of each ribbon that is over the outline and between the heights `bottom` and `top`.

        A line along an edge is inside when the outline is on its left, so it passes through exactly one of two pieces
        that share that edge.
        """
        first, last = (share * self.length for share in self.shares_between(bottom, top))
        row, edge = self._across_edges(outline.starts, outline.ends)
        along, start = self.heading[row], self.start[row]
        starts, ends = outline.starts[edge] - start, outline.ends[edge] - start
        start_side, end_side = cross(along, starts), cross(along, ends)
        met = dot(along, starts) + start_side / (start_side - end_side) * dot(along, ends - starts)
        clipped, entering = np.minimum(np.maximum(met, first[row]), last[row]), start_side > 0
        inside = np.bincount(row, np.where(entering, -clipped, clipped), len(first)).astype(float)

        next_entry, next_exit = np.full((2, len(first)), np.inf)
        ahead = np.where(met > first[row], met, np.inf)
        np.minimum.at(next_entry, row[entering], ahead[entering])
        np.minimum.at(next_exit, row[~entering], ahead[~entering])
        boundary = np.minimum(next_entry, next_exit)
        passes = inside > EPSILON
        return Passage(
            enters=np.where(passes, np.where(next_exit < next_entry, first, next_entry), np.inf),
            leaves=np.where(passes, next_exit, np.inf),
            boundary=np.where(passes & (boundary <= last), boundary, np.inf),
            inside=inside,
        )

    def across(self, feature: Feature) -> Passage:
        """Find how each ribbon passes through a feature. It passes over one that its lower edge stays above."""
        if feature.is_uneven:
            return Passage.in_a_row(
                [self._across_section(each, feature.bottom) for each in feature.sections], len(self.start)
            )
        passage = self.through(feature.bulk, feature.bottom, feature.top)
        return passage.only(self._dip_under(feature.slope)) if feature.slope else passage

    def top_crossed(self, section: Section) -> Floats:
        """Return the height of a wall where each line runs across it, as seen from above, or else minus infinity."""
        passage = self.through(section.outline, *ANY_HEIGHT)
        tops = (section.run.top_at(self.point(np.minimum(inches, self.length))) for inches in passage[:2])
        return np.where(passage.happens, np.maximum(*tops), -np.inf)

    def meet(self, body: Stances) -> Bools:
        """Tell whether each ribbon passes through a figure that stands in one place."""
        along, offset = self.heading, body.at[0] - self.start
        first, last = (share * self.length for share in self.shares_between(body.feet[0], body.heads[0]))
        enters, leaves = (dot(along, offset) + each for each in body.base.chord(along, -cross(along, offset)))
        return np.minimum(leaves, last) - np.maximum(enters, first) > EPSILON

    def shares_between(self, bottom: float, top: float) -> tuple[Floats, Floats]:
        """Return the shares of the way at which each ribbon comes between two heights, and leaves them."""
        first, last = np.zeros(len(self.start)), np.ones(len(self.start))
        for clearance in (top - EPSILON - self.lower, self.upper - bottom - EPSILON):
            if clearance.min(initial=1) > 0:
                continue
            at_start, at_end = clearance[:, 0], clearance[:, 1]
            zero = at_start / np.where(at_start == at_end, 1, at_start - at_end)
            first = np.maximum(first, np.where(at_start > 0, 0, np.where(at_end > 0, zero, 1)))
            last = np.minimum(last, np.where(at_end > 0, 1, np.where(at_start > 0, zero, 0)))
        return first, np.maximum(first, last)

    def _across_section(self, section: Section, bottom: float) -> Passage:
        passage, is_under = self.through(section.outline, bottom, section.run.highest), np.zeros(len(self.start), bool)
        for inches in np.minimum(passage[:2], self.length):
            lower = self.lower[:, 0] + inches / np.maximum(self.length, EPSILON) * np.diff(self.lower)[:, 0]
            is_under |= lower < section.run.top_at(self.point(inches))
        return passage.only(is_under)

    def _across_edges(self, starts: Floats, ends: Floats) -> tuple[Ints, Ints]:
        """List each row with each edge that has its ends on either side of that line, however far along."""
        found, step = [], MAX_AT_ONCE // len(starts) + 1
        for first in range(0, max(len(self.start), 1), step):
            (cos, sin), (x, y) = (each[first : first + step].T for each in (self.heading, self.start))
            one, other = (cos * (each[:, 1:] - y) > sin * (each[:, :1] - x) for each in (starts, ends))
            edge, row = np.nonzero(one != other)
            found.append((first + row, edge))
        rows, edges = zip(*found, strict=True)
        return np.concatenate(rows), np.concatenate(edges)

    def _dip_under(self, slope: Slope) -> Bools:
        """Tell whether the lower edge is ever below a sloping top."""
        ridges = slope.ridges
        row, ridge = self._across_edges(ridges.start, ridges.end)
        start, end = ridges.start[ridge] - self.start[row], ridges.end[ridge] - self.start[row]
        start_side, end_side = cross(self.heading[row], start), cross(self.heading[row], end)
        spread = end_side - start_side
        share = cross(start, end) / spread / np.maximum(self.length[row], EPSILON)
        top = ridges.start_top[ridge] - start_side / spread * (ridges.end_top - ridges.start_top)[ridge]
        lower = self.lower[row, 0] + share * (self.lower[row, 1] - self.lower[row, 0])
        dips = np.zeros(len(self.start), dtype=bool)
        dips[row[(share >= 0) & (share <= 1) & (lower < top - EPSILON)]] = True
        return dips
