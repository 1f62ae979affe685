"""One terrain piece, prepared for measuring."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from engine.table.arrays import (
    EPSILON,
    NOTHING,
    Bools,
    Floats,
    Ints,
    cross,
    direction,
    dot,
    left_of,
    length,
    nearest_share,
    segment_distance,
)
from engine.table.shapes import Outline
from engine.table.slopes import Slope
from engine.table.terrain import ON_THE_OUTLINE, Opening, Terrain

SAME_LEVEL = 0.15
SEAM = 0.1
"""Pieces this close have been pushed together, as far as a camera can tell."""


class Occluders(NamedTuple):
    """Upright opaque sheets that block sight. The top edge of each runs straight from `start_top` to `end_top`."""

    start: Floats
    end: Floats
    bottom: Floats
    start_top: Floats
    end_top: Floats
    faces: Floats
    """The planes of the two faces of a solid that meet at the top edge, pointing outwards; zeros for a thin wall."""
    owner: Ints
    body: Ints
    """The owner, if it is solid all the way between this and its other such sheets. Otherwise NOTHING."""

    @classmethod
    def joined(cls, several: Iterable[Self]) -> Self:
        nobody, points, heights = np.empty(0, dtype=int), np.empty((0, 2)), np.empty(0)
        none = cls(points, points, heights, heights, heights, np.empty((0, 2, 4)), nobody, nobody)
        return cls(*map(np.concatenate, zip(none, *several, strict=True)))

    @classmethod
    def of_prism(cls, corners: Floats, bottom: float, top: float, owner: int) -> Self:
        """Build the sides of a convex prism, whose corners run anticlockwise."""
        ends, tops, owners = np.roll(corners, -1, axis=0), np.full(len(corners), top), np.full(len(corners), owner)
        bottoms = np.full(len(corners), bottom)
        return cls(corners, ends, bottoms, tops, tops, _faces_of_prism(corners, ends, tops), owners, owners)


def _faces_of_prism(start: Floats, end: Floats, top: Floats) -> Floats:
    faces, outwards = np.zeros((len(start), 2, 4)), -left_of(direction(end - start))
    faces[:, 0, :2], faces[:, 0, 3] = outwards, -dot(outwards, start)
    faces[:, 1, 2], faces[:, 1, 3] = 1, -top
    return faces


class Feature:
    def __init__(self, piece: Terrain, seams: list[shapely.Polygon], shape: BaseGeometry | None = None) -> None:
        """Prepare a piece. A `shape` takes the place of its outline."""
        self.piece = piece
        self.kind = piece.kind
        self.bottom, self.top = piece.elevation, piece.top
        footprint = shape or shapely.Polygon(piece.outline)
        self.footprint = Outline(footprint)
        self.bulk = Outline(shapely.union_all([footprint, *seams])) if seams else self.footprint
        self.slope = Slope(shapely.Polygon(piece.outline), piece.crest, self.bottom, self.top) if piece.crest else None

    @property
    def is_solid(self) -> bool:
        return self.kind not in ("area", "field")

    @property
    def is_an_area(self) -> bool:
        """Whether it can hide things without being solid, as a wood or a cloud does."""
        return self.kind == "area" or self.piece.marker == "cloud"

    @property
    def is_an_obstacle(self) -> bool:
        """Whether a figure may not stop on or in it: a wall, a tree or impassable ground."""
        return self.piece.impassable or self.kind in ("linear", "individual")

    @cached_property
    def levels(self) -> tuple[float, ...]:
        """The heights at which a figure can stand on or in it. A slope gives its crest."""
        if self.kind == "block":
            return (self.top,)
        if self.kind != "interior":
            return ()
        storeys = sorted({0.0, *self.piece.floor_heights, *([self.piece.height] if self.piece.roof else [])})
        return tuple(self.bottom + storey for storey in storeys)

    @cached_property
    def walls(self) -> Outline:
        return Outline.along(self.footprint.shape.boundary)

    @cached_property
    def doorways(self) -> tuple[tuple[Opening, Outline], ...]:
        return tuple((gap, Outline.along(shapely.LineString([gap.start, gap.end]))) for gap in self.piece.openings)

    def top_at(self, points: Floats) -> Floats:
        return self.slope.height_at(points) if self.slope else np.full(len(points), self.top)

    def encloses(self, points: Floats, feet: Floats) -> Bools:
        """Tell whether each spot is over the footprint, boundary included, and between bottom and top."""
        between = (feet >= self.bottom - SAME_LEVEL) & (feet < max(self.top - EPSILON, self.bottom + SAME_LEVEL))
        return between & self.footprint.contains(points)

    def corners(self, least_turn: float) -> Floats:
        """Return the convex vertices at which the outline turns by `least_turn` degrees or more.

        The little step between two pieces that are not quite in line is no corner.
        """
        found = []
        for ring in shapely.get_rings(shapely.get_parts(self.footprint.shape)):
            points = shapely.get_coordinates(ring)
            leaving = np.diff(points, axis=0)
            arriving = np.roll(leaving, 1, axis=0)
            turn = np.degrees(np.arctan2(cross(arriving, leaving), dot(arriving, leaving)))
            is_a_step = (length(leaving) <= SEAM) & (np.roll(turn, -1) < 0)
            is_a_step |= (length(arriving) <= SEAM) & (np.roll(turn, 1) < 0)
            found.append(points[:-1][(turn >= least_turn - EPSILON) & ~is_a_step])
        return np.concatenate(found)

    def occluders(self, index: int) -> Occluders:
        """Build sheets that stop exactly the lines of sight that the piece stops, floors and undersides aside."""
        if self.slope:
            start, end, start_top, end_top, faces = self.slope.ridges
            is_bulky = (start_top == self.top) & (end_top == self.top)
        else:
            edges = zip(self.bulk.starts, self.bulk.ends, strict=True) if self.is_solid else ()
            rows = np.array([row for start, end in edges for row in self._wall_sheets(start, end)]).reshape(-1, 6)
            start, end, start_top, end_top = rows[:, 0:2], rows[:, 2:4], rows[:, 5], rows[:, 5]
            is_bulky = np.full(len(rows), self.kind != "interior")
            faces = np.zeros((len(rows), 2, 4)) if self.kind == "interior" else _faces_of_prism(start, end, start_top)
        bottom = np.full(len(start), self.bottom) if self.slope else rows[:, 4]
        is_convex = self.bulk.shape.convex_hull.area - self.bulk.shape.area < EPSILON
        body = np.where(is_bulky & is_convex, index, NOTHING)
        return Occluders(start, end, bottom, start_top, end_top, faces, np.full(len(start), index), body)

    def _wall_sheets(self, start: Floats, end: Floats) -> Iterator[tuple[float, ...]]:
        """Cut one straight wall into the rectangles that its openings leave."""
        holes = []
        for gap in self.piece.openings:
            sides = np.array([gap.start, gap.end])
            left, right = np.sort(nearest_share(sides, start, end))
            middle = start + (left + right) / 2 * (end - start)
            runs_along = abs(dot(sides[1] - sides[0], end - start)) > 0.9 * length(sides[1] - sides[0]) * length(
                end - start
            )
            if runs_along and segment_distance(middle, sides[0], sides[1]) <= ON_THE_OUTLINE:
                top = self.top if gap.top is None else self.bottom + gap.top
                holes.append((self.bottom + gap.sill, top, left, right))
        cuts = sorted({0.0, 1.0, *(share for hole in holes for share in hole[2:])})
        for left, right in pairwise(cuts):
            ends = [start * (1 - share) + end * share for share in (left, right)]
            low = self.bottom
            spans = sorted(hole[:2] for hole in holes if hole[2] <= left and right <= hole[3])
            for sill, top in [*spans, (self.top, self.top)]:
                if min(sill, self.top) > low:
                    yield (*ends[0], *ends[1], low, min(sill, self.top))
                low = max(low, top)
