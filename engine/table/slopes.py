"""The surface of a hill or ramp: flat triangles that rise from the outline to the crest."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import shapely

from engine.table.arrays import EPSILON, Floats, length, nearest_share
from engine.table.records import Point

CREST_MARGIN = 0.01


class Ridges(NamedTuple):
    start: Floats
    end: Floats
    start_top: Floats
    end_top: Floats
    faces: Floats
    """The planes on its two sides. All zeros stand for none."""


class Slope:
    def __init__(self, footprint: shapely.Polygon, crest: Sequence[Point], foot: float, top: float) -> None:
        # The margin gives a peak or a ridge an area, so that all crests are triangulated alike.
        plateau = shapely.MultiPoint(crest).convex_hull.buffer(CREST_MARGIN, cap_style="square", join_style="mitre")
        parts = [footprint.difference(plateau), footprint.intersection(plateau)]
        triangles = shapely.get_parts(shapely.constrained_delaunay_triangles(parts))
        self.corners: Floats = shapely.get_coordinates(triangles).reshape(-1, 4, 2)[:, :3]
        on_crest = shapely.distance(plateau, shapely.points(self.corners)) < CREST_MARGIN
        self.heights: Floats = np.where(on_crest, top, foot)
        self._outline = footprint.boundary

    @cached_property
    def planes(self) -> Floats:
        """Each triangle's plane, as the a, b, c, d for which ax + by + cz + d is the distance above it."""
        corners = np.dstack([self.corners, self.heights])
        normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        normals /= (np.linalg.norm(normals, axis=1) * np.sign(normals[:, 2]))[:, None]
        return np.column_stack([normals, -(normals * corners[:, 0]).sum(axis=1)])

    @cached_property
    def ridges(self) -> Ridges:
        """The edges at which the surface folds downwards, or ends in the air. Only these can be a skyline."""
        sides: dict[frozenset[Point], list[tuple[int, int]]] = defaultdict(list)
        for face, corners in enumerate(self.corners.tolist()):
            for corner in range(3):
                sides[frozenset([tuple(corners[corner]), tuple(corners[corner - 2])])].append((face, corner))
        points, rows = np.dstack([self.corners, self.heights]), []
        for (face, corner), *others in sides.values():
            start, end = points[face, corner], points[face, corner - 2]
            if others:
                other, its_corner = others[0]
                beyond, far_side = points[other, its_corner - 1], self.planes[other]
                is_a_ridge = self.planes[face] @ [*beyond, 1] < -EPSILON
            else:
                far_side, is_a_ridge = np.zeros(4), max(start[2], end[2]) > self.heights.min()
            if is_a_ridge:
                rows.append([*start, *end, *self.planes[face], *far_side])
        table = np.array(rows).reshape(-1, 14)
        return Ridges(table[:, 0:2], table[:, 3:5], table[:, 2], table[:, 5], table[:, 6:].reshape(-1, 2, 4))

    def height_at(self, points: Floats) -> Floats:
        """Return the height of the surface over each point, or beside the slope, that of its nearest edge."""
        weights = points @ self._weights[:2].reshape(2, -1) + self._weights[2].ravel()
        inwards = np.minimum.reduce(weights.reshape(len(points), 3, len(self.corners)).swapaxes(0, 1))
        a, b, c, d = self.planes[inwards.argmax(axis=1)].T
        heights: Floats = -(a * points[:, 0] + b * points[:, 1] + d) / c
        beside = inwards.max(axis=1) < -EPSILON
        if beside.any():
            heights[beside] = self._rim_height(points[beside])
        return heights.round(9)

    @cached_property
    def _weights(self) -> Floats:
        """The matrices from x, y and 1 to a point's barycentric weights, by corner and triangle."""
        inverses = np.linalg.inv(np.dstack([self.corners, np.ones(self.heights.shape)]))
        return np.ascontiguousarray(inverses.transpose(1, 2, 0))

    @cached_property
    def _rim(self) -> tuple[Floats, Floats, Floats, Floats]:
        ends, end_heights = np.roll(self.corners, -1, axis=1), np.roll(self.heights, -1, axis=1)
        outer = shapely.distance(self._outline, shapely.points((self.corners + ends) / 2)) < EPSILON
        return self.corners[outer], ends[outer], self.heights[outer], end_heights[outer]

    def _rim_height(self, points: Floats) -> Floats:
        starts, ends, start_heights, end_heights = self._rim
        if np.ptp(start_heights) == 0:
            return np.full(len(points), start_heights[0])
        share = nearest_share(points[:, None], starts, ends)
        nearest = length(starts + share[..., None] * (ends - starts) - points[:, None]).argmin(axis=1)
        rise = (end_heights - start_heights)[nearest]
        return np.asarray(start_heights[nearest] + share[np.arange(len(points)), nearest] * rise)
