"""The surface of a hill or ramp: flat triangles that rise from the outline to the crest."""

from collections.abc import Sequence

import numpy as np
import shapely

from engine.table.arrays import Floats, cross, length, nearest_share
from engine.table.records import Point

CREST_MARGIN = 0.01


class Slope:
    def __init__(self, footprint: shapely.Polygon, crest: Sequence[Point], foot: float, top: float) -> None:
        # The margin gives a peak or a ridge an area, so that all crests are triangulated alike.
        plateau = shapely.MultiPoint(crest).convex_hull.buffer(CREST_MARGIN, cap_style="square", join_style="mitre")
        parts = [footprint.difference(plateau), footprint.intersection(plateau)]
        triangles = shapely.get_parts(shapely.constrained_delaunay_triangles(parts))
        self.corners: Floats = shapely.get_coordinates(triangles).reshape(-1, 4, 2)[:, :3]
        on_crest = shapely.distance(plateau, shapely.points(self.corners)) < CREST_MARGIN
        self.heights: Floats = np.where(on_crest, top, foot)

    def edges(self) -> tuple[Floats, Floats, Floats, Floats]:
        """Each triangle edge's two ends, and the surface's height at those ends."""
        ends, end_heights = np.roll(self.corners, -1, axis=1), np.roll(self.heights, -1, axis=1)
        return self.corners.reshape(-1, 2), ends.reshape(-1, 2), self.heights.ravel(), end_heights.ravel()

    def height_at(self, points: Floats) -> Floats:
        """The surface over each point; beside the slope, the height of its nearest edge."""
        to_corner = self.corners - points[:, None, None]
        weights = cross(np.roll(to_corner, -1, axis=2), np.roll(to_corner, -2, axis=2))
        weights /= weights.sum(axis=2, keepdims=True)
        rows, best = np.arange(len(points)), weights.min(axis=2).argmax(axis=1)
        heights: Floats = (weights[rows, best] * self.heights[best]).sum(axis=1)
        beside = weights[rows, best].min(axis=1) < 0
        heights[beside] = self._edge_height(points[beside])
        return heights

    def _edge_height(self, points: Floats) -> Floats:
        starts, ends, start_heights, end_heights = self.edges()
        share = nearest_share(points[:, None], starts, ends)
        nearest = length(starts + share[..., None] * (ends - starts) - points[:, None]).argmin(axis=1)
        rise = (end_heights - start_heights)[nearest]
        return np.asarray(start_heights[nearest] + share[np.arange(len(points)), nearest] * rise)
