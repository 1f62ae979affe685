"""One terrain piece, prepared for measuring."""

from collections.abc import Iterable, Iterator
from functools import cached_property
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
from engine.table.grouping import grouped
from engine.table.shapes import Outline
from engine.table.slopes import Slope
from engine.table.terrain import ON_THE_OUTLINE, Opening, PartFloor, Terrain
from engine.table.walls import HAIR, Run, Section, building_sections, linear_sections, runs_along

SAME_LEVEL = 0.15
SEAM = 0.1
"""Pieces this close have been pushed together, as far as a camera can tell."""

PLAIN_STEP = 0.25
"""A sloping wall is taken as level steps of this height, where a rule needs one height for a piece."""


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
        self.is_uneven = bool(piece.walls)
        """Whether its walls are low, broken or missing in places."""
        self._seams = seams
        footprint = shape or shapely.Polygon(piece.outline)
        if self.is_uneven and self.kind == "linear" and self.sections:
            footprint = self.sections[0].side.shape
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

    @property
    def is_a_ruin(self) -> bool:
        """Whether it is a building with uneven walls or a part floor."""
        return self.kind == "interior" and (self.is_uneven or bool(self._part_floors))

    @cached_property
    def is_open_sided(self) -> bool:
        """Whether it is a building with no wall at all along some of its outline."""
        is_built = self.kind == "interior" and self.is_uneven
        return is_built and sum(run.line.length for run in self.runs) < self.footprint.shape.length - SEAM

    def deck(self, z: float) -> Outline:
        """Return the outline of its floor, roof or underside at that height."""
        return self._part_floors.get(z, self.footprint)

    @cached_property
    def _part_floors(self) -> dict[float, Outline]:
        parts = [
            each for each in self.piece.floors if isinstance(each, PartFloor) and each.height not in self.piece.floors
        ]
        return {
            self.bottom + one.height: Outline(
                shapely.union_all([shapely.Polygon(each.outline) for each in (one, *others)])
            )
            for one, *others in grouped(parts, lambda each: each.height)
        }

    @cached_property
    def sections(self) -> tuple[Section, ...]:
        """The standing walls of a building, or of an uneven linear piece."""
        piece = self.piece
        return tuple(linear_sections(piece) if self.kind == "linear" else building_sections(piece, self.footprint))

    @property
    def standing(self) -> tuple[Section, ...]:
        """Its sections if it is uneven, and otherwise the whole of it as one."""
        return self.sections if self.is_uneven else (Section(self.bulk, Run.level(self.top), self.footprint),)

    @cached_property
    def runs(self) -> tuple[Run, ...]:
        """The top edges of a building's walls, or of the faces of an uneven linear piece."""
        if self.kind == "linear":
            return tuple(each.run.between(*edge) for each in self.sections for edge in each.outline.edges)
        return tuple(run for edge in self.footprint.edges for run in runs_along(self.piece, *edge))

    @cached_property
    def walls(self) -> Outline:
        """Its upright faces. For a building with none standing, that is one corner."""
        if not (self.is_uneven and self.kind == "interior"):
            return Outline.along(self.footprint.shape.boundary)
        corner = shapely.Point(self.piece.outline[0]).buffer(HAIR)
        return Outline(shapely.union_all([each.outline.shape for each in self.sections]) or corner)

    @cached_property
    def openings(self) -> tuple[Opening, ...]:
        """Its doors and windows, without those that the wall no longer reaches up to."""

        def has_a_wall(gap: Opening) -> bool:
            middle = np.mean([gap.start, gap.end], axis=0)
            beside = (run for run in self.runs if segment_distance(middle, run.start, run.end) <= ON_THE_OUTLINE)
            return any(run.top_at(middle) > self.bottom + gap.sill + HAIR for run in beside)

        return tuple(filter(has_a_wall, self.piece.openings)) if self.is_uneven else self.piece.openings

    @cached_property
    def doorways(self) -> tuple[tuple[Opening, Outline], ...]:
        return tuple((gap, Outline.along(shapely.LineString([gap.start, gap.end]))) for gap in self.openings)

    @cached_property
    def plain_parts(self) -> tuple["Feature", ...]:
        """The feature itself, or for an uneven one, level walls and a block up to each floor, under its own id."""
        if not self.is_uneven or self.piece.impassable:
            return (self,)
        steps = np.arange(self.bottom, self.top, PLAIN_STEP).tolist()
        parts = [("linear", step.run.highest, step.outline) for each in self.sections for step in each.cut(steps)]
        parts += [("block", z, self.deck(z)) for z in self.levels[1:]]
        plain = self.piece.model_copy(update={"walls": (), "openings": (), "floors": (), "roof": False})
        return tuple(
            Feature(plain.model_copy(update={"kind": kind, "height": top - self.bottom}), [], outline.shape)
            for kind, top, outline in parts
        )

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
            rows = np.array([row for run in self._tops() for row in self._wall_sheets(run)]).reshape(-1, 7)
            start, end, start_top, end_top = rows[:, 0:2], rows[:, 2:4], rows[:, 5], rows[:, 6]
            is_a_prism = self.kind != "interior" and not self.is_uneven
            is_bulky = np.full(len(rows), is_a_prism)
            faces = _faces_of_prism(start, end, start_top) if is_a_prism else np.zeros((len(rows), 2, 4))
        bottom = np.full(len(start), self.bottom) if self.slope else rows[:, 4]
        is_convex = self.bulk.shape.convex_hull.area - self.bulk.shape.area < EPSILON
        body = np.where(is_bulky & is_convex, index, NOTHING)
        return Occluders(start, end, bottom, start_top, end_top, faces, np.full(len(start), index), body)

    def _tops(self) -> Iterator[Run]:
        """Yield the top edges of its upright faces, and of the seams that join it to its neighbours."""
        if not self.is_uneven:
            yield from (Run(*edge, self.top, self.top) for edge in self.bulk.edges if self.is_solid)
            return
        yield from self.runs
        for seam in map(Outline, self._seams):
            beside = (run for run in self.runs if segment_distance(seam.centre, run.start, run.end) <= SEAM)
            top = max((float(run.top_at(seam.centre)) for run in beside), default=self.bottom)
            yield from (Run(*edge, top, top) for edge in seam.edges)

    def _wall_sheets(self, run: Run) -> Iterator[tuple[float, ...]]:
        """Cut one straight wall into the sheets that its openings leave: two ends, a bottom and two tops."""
        holes, start, end = [], run.start, run.end
        for gap in self.openings:
            sides = np.array([gap.start, gap.end])
            left, right = np.sort(nearest_share(sides, start, end))
            middle = start + (left + right) / 2 * (end - start)
            is_along = abs(dot(direction(sides[1] - sides[0]), direction(end - start))) > 0.9
            if is_along and segment_distance(middle, sides[0], sides[1]) <= ON_THE_OUTLINE:
                top = self.top if gap.top is None else self.bottom + gap.top
                holes.append((self.bottom + gap.sill, top, left, right))
        cuts = [
            *(share for hole in holes for share in hole[2:]),
            *run.shares_at([z for hole in holes for z in hole[:2]]),
        ]
        for part in run.cut(cuts):
            low, share = self.bottom, nearest_share((part.start + part.end) / 2, start, end)
            spans = sorted(hole[:2] for hole in holes if hole[2] < share < hole[3])
            for sill, top in [*spans, (self.top, self.top)]:
                if min(sill, part.highest) > low + EPSILON:
                    yield (*part.start, *part.end, low, min(sill, part.start_top), min(sill, part.end_top))
                low = max(low, top)
