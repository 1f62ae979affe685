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

MAX_POINTS_AT_ONCE = 20_000
"""Shapely keeps every other thread waiting while it tests points."""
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
        self._prepared, self._lock = copy(self.shape), Lock()
        shapely.prepare(self._prepared)
        rings = [shapely.get_coordinates(ring) for ring in shapely.get_rings(shapely.get_parts(self.shape))]
        self.starts: Floats = np.concatenate([ring[:-1] for ring in rings])
        self.ends: Floats = np.concatenate([ring[1:] for ring in rings])
        self.centre: Floats = (self.starts.min(axis=0) + self.starts.max(axis=0)) / 2
        self.reach = float(length(self.starts - self.centre).max())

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
        # By edge and then by point, as numpy is quickest along the last axis.
        (run_x, run_y), flat = (self.ends - self.starts).T[..., None], points.reshape(-1, 2)
        dx, dy = (flat[:, axis] - self.starts[:, axis, None] for axis in (0, 1))
        share = np.minimum(np.maximum((dx * run_x + dy * run_y) / (run_x**2 + run_y**2), 0), 1)
        to_edge = np.sqrt(((dx - share * run_x) ** 2 + (dy - share * run_y) ** 2).min(axis=0)).reshape(
            points.shape[:-1]
        )
        return np.asarray(np.where(self.contains(points), -to_edge, to_edge))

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


@lru_cache(maxsize=512)
def _minkowski_sum(one: Base, other: Base) -> Outline:
    """Return the offsets at which two bases' straight-sided cores touch, which is their Minkowski sum."""
    return Outline(shapely.MultiPoint((one.corners[:, None] + other.corners).reshape(-1, 2)).convex_hull)


@lru_cache(maxsize=512)
def _swept(outline: Outline, base: Base) -> Outline:
    """Return every centre at which a base that is not round touches or overlaps the outline."""
    corners = np.concatenate([ends[:, None] + base.corners for ends in (outline.starts, outline.ends)], axis=1)
    return Outline(shapely.union_all(shapely.convex_hull(shapely.multipoints(corners))).union(outline.shape))
