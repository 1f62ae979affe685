"""Bases and outlines seen from above, measured against many points at once."""

import math
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property, lru_cache
from threading import Lock
from typing import Self

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from engine.table.arrays import EPSILON, Bools, Floats, Ints, dot, left_of, length, rows_near, unit_vectors

CONTACT = 0.1
"""A base this close to another, or to a wall, touches it, as far as hands and a camera can tell."""
MAX_POINTS_AT_ONCE = 20_000
"""Shapely keeps every other thread waiting while it tests points."""
MAX_GAPS_AT_ONCE = 100_000
"""The most distances from a point to an edge that are measured in one batch."""
RUN = 12
"""A long outline is searched in runs of this many edges."""
OVAL_CORNERS = 48
"""Gaps are measured to a polygon that lies within 0.005" of an oval 4" long."""


@dataclass(frozen=True)
class Base:
    """A circle, a rectangle or an ellipse about the origin."""

    radius: float = 0.0
    half_sides: tuple[float, float] = (0.0, 0.0)
    heading: float = 0.0
    is_oval: bool = False

    @property
    def is_round(self) -> bool:
        return self.half_sides == (0.0, 0.0)

    @property
    def is_rectangular(self) -> bool:
        return not (self.is_round or self.is_oval)

    @property
    def reach(self) -> float:
        """The distance from the centre to the farthest point."""
        return max(self.half_sides) if self.is_oval else self.radius + math.hypot(*self.half_sides)

    @property
    def inradius(self) -> float:
        """The distance from the centre to the nearest edge."""
        return self.radius + min(self.half_sides)

    @cached_property
    def axes(self) -> Floats:
        right = np.array([math.cos(math.radians(self.heading)), math.sin(math.radians(self.heading))])
        return np.stack([right, left_of(right)])

    @cached_property
    def corners(self) -> Floats:
        return np.asarray(self.upright_corners @ self.axes)

    @property
    def upright_corners(self) -> Floats:
        """The corners at heading 0, anticlockwise."""
        unit = unit_vectors(OVAL_CORNERS) if self.is_oval else np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1]])
        return np.asarray(unit * self.half_sides)

    def extent(self, towards: Floats) -> Floats:
        """Return how far the base sticks out along each unit vector."""
        if self.is_oval:
            return length(towards @ self.axes.T * self.half_sides)
        return np.asarray(self.radius + np.abs(towards @ self.axes.T) @ np.array(self.half_sides))

    def chord(self, along: Floats, aside: Floats | float) -> tuple[Floats, Floats]:
        """Return where a line enters and leaves the base. It runs `along`, `aside` to the left of the centre."""
        if self.is_round:
            half = np.sqrt(np.maximum(self.radius**2 - np.square(aside), 0)) + np.zeros(along.shape[:-1])
            return -half, half
        if self.is_oval:
            # Squeezed along its axes, the oval is a circle of radius 1.
            run, left = (each @ self.axes.T / self.half_sides for each in (along, left_of(along)))
            start, square = np.asarray(aside)[..., None] * left, dot(run, run)
            middle = -dot(start, run) / square
            half = np.sqrt(np.maximum(middle**2 + (1 - dot(start, start)) / square, 0))
            return middle - half, middle + half
        speed = along @ self.axes.T
        speed = np.where(np.abs(speed) < EPSILON, EPSILON, speed)
        middle = -(np.asarray(aside)[..., None] * (left_of(along) @ self.axes.T)) / speed
        half = np.array(self.half_sides) / np.abs(speed)
        return (middle - half).max(axis=-1), (middle + half).min(axis=-1)

    def gap(self, other: "Base", offsets: Floats) -> Floats:
        """Return the distance to `other` at each offset, which is 0 when they touch and negative when they overlap."""
        radii = self.radius + other.radius
        if self.is_round and other.is_round:
            return length(offsets) - radii
        return _minkowski_sum(self, other).distance(offsets) - radii

    def polygon(self, at: Sequence[float], margin: float = 0.0) -> shapely.Polygon:
        core = shapely.MultiPoint(self.corners + at).convex_hull
        return core.buffer(self.radius + margin, quad_segs=16)


class Outline:
    """A polygon, perhaps with holes, as edges that keep its inside on their left."""

    def __init__(self, shape: BaseGeometry) -> None:
        self.shape = shapely.orient_polygons(shapely.remove_repeated_points(shape))
        # GEOS indexes a prepared shape as it is used, and corrupts memory if two threads use one at once.
        self._lock = Lock()

    @cached_property
    def starts(self) -> Floats:
        return np.concatenate([ring[:-1] for ring in self._rings])

    @cached_property
    def ends(self) -> Floats:
        return np.concatenate([ring[1:] for ring in self._rings])

    @cached_property
    def centre(self) -> Floats:
        return np.asarray((self.starts.min(axis=0) + self.starts.max(axis=0)) / 2)

    @cached_property
    def reach(self) -> float:
        return float(length(self.starts - self.centre).max())

    @cached_property
    def _rings(self) -> list[Floats]:
        return [shapely.get_coordinates(ring) for ring in shapely.get_rings(shapely.get_parts(self.shape))]

    @cached_property
    def _prepared(self) -> BaseGeometry:
        prepared = copy(self.shape)
        shapely.prepare(prepared)
        return prepared

    @property
    def edges(self) -> Iterator[tuple[Floats, Floats]]:
        return zip(self.starts, self.ends, strict=True)

    @classmethod
    def along(cls, line: BaseGeometry) -> Self:
        """Give a line just enough thickness to be measured like any other outline."""
        return cls(line.buffer(1e-4, cap_style="flat", join_style="mitre"))

    def contains(self, points: Floats) -> Bools:
        """Tell which points are inside. A point on the boundary is inside."""
        with self._lock:
            return np.asarray(shapely.intersects_xy(self._prepared, points[..., 0], points[..., 1]))

    def rows_within(self, points: Floats) -> Ints:
        near = rows_near(points, self.centre, self.reach + EPSILON)
        if len(near) <= MAX_POINTS_AT_ONCE:
            return near[self.contains(points[near])]
        batches = np.array_split(near, len(near) // MAX_POINTS_AT_ONCE + 1)
        return np.concatenate([batch[self.contains(points[batch])] for batch in batches])

    def distance(self, points: Floats) -> Floats:
        """Return the distance from each point to the boundary, which is negative inside."""
        flat, edges = points.reshape(-1, 2), len(self.starts)
        measure = self._to_the_nearest_run if edges > 3 * RUN and len(flat) > RUN else self._to_every_edge
        step = MAX_GAPS_AT_ONCE // edges + 1
        squares = [measure(flat[first : first + step]) for first in range(0, max(len(flat), 1), step)]
        to_edge = np.sqrt(np.concatenate(squares)).reshape(points.shape[:-1])
        return np.asarray(np.where(self.contains(points), -to_edge, to_edge))

    @cached_property
    def _edges(self) -> Floats:
        """The start's x and y and the run's x and y, by edge."""
        return np.vstack([self.starts.T, (self.ends - self.starts).T])

    @cached_property
    def _runs(self) -> tuple[Floats, Floats, Floats]:
        """The edges by place in their run and then by run, a corner in the middle of each run, and its reach."""
        count = len(self.starts)
        edges = np.minimum(np.arange(0, count, RUN) + np.arange(RUN)[:, None], count - 1)
        middles = self.starts[edges[RUN // 2]]
        reaches = np.maximum(length(self.starts[edges] - middles), length(self.ends[edges] - middles)).max(axis=0)
        return self._edges[:, edges], middles, reaches

    def _to_every_edge(self, points: Floats) -> Floats:
        return _least_square(points, self._edges[..., None])

    def _to_the_nearest_run(self, points: Floats) -> Floats:
        edges, middles, reaches = self._runs
        gaps = length(points[:, None] - middles)
        point, run = np.nonzero(gaps - reaches <= gaps.min(axis=1, keepdims=True))
        squares = _least_square(points[point], edges.take(run, axis=2))
        return np.minimum.reduceat(squares, np.searchsorted(point, np.arange(len(points))))

    def gap(self, base: Base, centres: Floats, within: float = math.inf) -> Floats:
        """Return the distance from the edge of a base at each centre, which is negative on overlap.

        Gaps over `within` may read infinite.
        """
        near = rows_near(centres, self.centre, self.reach + base.reach + within)
        gaps = np.full(len(centres), np.inf)
        if len(near):
            swept = self if base.is_round else _swept(self, base)
            gaps[near] = swept.distance(centres[near]) - base.radius
        return gaps


def _least_square(points: Floats, edges: Floats) -> Floats:
    """Return the square of each point's distance to its nearest edge. Points run along the last axis, the quickest."""
    x, y, run_x, run_y = edges
    dx, dy = points[:, 0] - x, points[:, 1] - y
    share = ((dx * run_x + dy * run_y) / (run_x**2 + run_y**2)).clip(0, 1)
    return np.asarray(((dx - share * run_x) ** 2 + (dy - share * run_y) ** 2).min(axis=0))


@lru_cache(maxsize=512)
def _minkowski_sum(one: Base, other: Base) -> Outline:
    """Return the offsets at which two bases' straight-sided cores touch, which is their Minkowski sum."""
    return Outline(shapely.MultiPoint((one.corners[:, None] + other.corners).reshape(-1, 2)).convex_hull)


@lru_cache(maxsize=512)
def _swept(outline: Outline, base: Base) -> Outline:
    """Return every centre at which a base that is not round touches or overlaps the outline."""
    corners = np.concatenate([ends[:, None] + base.corners for ends in (outline.starts, outline.ends)], axis=1)
    return Outline(shapely.union_all(shapely.convex_hull(shapely.multipoints(corners))).union(outline.shape))
