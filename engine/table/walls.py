"""What is left standing of walls that are low, broken or missing in places."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from engine.table.arrays import EPSILON, Floats, direction, dot, left_of, length, nearest_share, segment_distance
from engine.table.shapes import Outline
from engine.table.terrain import MAX_TOP_POINTS, ON_THE_OUTLINE, Terrain, Wall

LOW_WALL = 2
"""The highest broken wall of a building that can be climbed over."""
SNAP = 0.1
"""A stretch that ends this near to a building's corner runs right up to it."""
HAIR = 0.01
"""Anything thinner that is left between two stretches comes of rounding, and is no wall."""
OVERLAP = 1e-4
"""Sections overlap by this much, so that no line slips between two."""


class Run(NamedTuple):
    """A straight top edge, with its heights above the table."""

    start: Floats
    end: Floats
    start_top: float
    end_top: float

    @classmethod
    def level(cls, top: float) -> "Run":
        """Return a top that has one height everywhere."""
        return cls(np.zeros(2), np.ones(2), top, top)

    @property
    def lowest(self) -> float:
        return min(self.start_top, self.end_top)

    @property
    def highest(self) -> float:
        return max(self.start_top, self.end_top)

    @property
    def line(self) -> shapely.LineString:
        return shapely.LineString([self.start, self.end])

    def top_at(self, points: Floats) -> Floats:
        """Return the height abreast of each point. Beyond an end it is that end's."""
        return self.start_top + nearest_share(points, self.start, self.end) * (self.end_top - self.start_top)

    def between(self, start: Floats, end: Floats) -> "Run":
        return Run(start, end, *self.top_at(np.array([start, end])).tolist())

    def shares_at(self, heights: Sequence[float]) -> list[float]:
        """Return the shares of the way at which it passes through those heights."""
        passed = (z for z in heights if self.lowest < z < self.highest)
        return [(z - self.start_top) / (self.end_top - self.start_top) for z in passed]

    def cut(self, shares: Sequence[float]) -> list["Run"]:
        points = [self.start * (1 - share) + self.end * share for share in sorted({0.0, *shares, 1.0})]
        return [self.between(*ends) for ends in pairwise(points)]


class Section(NamedTuple):
    """Some standing wall, whose top is level or on one slope."""

    outline: Outline
    run: Run
    side: Outline
    """All that stands of the wall that it is part of, which is one side of a building."""

    def cut(self, heights: Sequence[float]) -> list["Section"]:
        """Cut it across wherever its top passes through one of those heights."""
        if not (shares := self.run.shares_at(heights)):
            return [self]
        width = 2 * self.outline.reach + ON_THE_OUTLINE
        strips = ((run, run.line.buffer(width, cap_style="flat")) for run in self.run.cut(shares))
        parts = ((run, self.outline.shape.intersection(strip)) for run, strip in strips)
        return [Section(Outline(part), run, self.side) for run, part in parts if part.area]


def runs_along(piece: Terrain, start: Floats, end: Floats) -> list[Run]:
    """Return the standing wall along one edge of a building."""
    span, along = float(length(end - start)), direction(end - start)
    lowered: list[Run] = []
    for wall in piece.walls:
        ends = np.array([wall.start, wall.end])
        inches = dot(ends - start, along)
        middle = start + np.clip(inches, 0, span).mean() * along
        if np.ptp(inches) > 0.9 * math.dist(*ends) and segment_distance(middle, *ends) <= ON_THE_OUTLINE:
            first, last = np.argsort(inches)
            inches[first] = min(inches[first], 0) if inches[first] <= SNAP else inches[first]
            inches[last] = max(inches[last], span) if inches[last] >= span - SNAP else inches[last]
            lowered += _runs(wall, start + inches[:, None] * along, piece.elevation)
    extents = [np.sort(dot(np.array([run.start, run.end]) - start, along)) for run in lowered]
    cuts = [0.0]
    for cut in sorted(cut for extent in extents for cut in extent):
        if cuts[-1] + HAIR < cut < span - HAIR:
            cuts.append(cut)
    standing = []
    for left, right in pairwise([*cuts, span]):
        ends = start + np.array([[left], [right]]) * along
        over = [run for run, (low, high) in zip(lowered, extents, strict=True) if low < (left + right) / 2 <= high]
        tops = np.min([np.full(2, piece.top), *(run.top_at(ends) for run in over)], axis=0)
        standing.append(Run(ends[0], ends[1], *tops.tolist()))
    return [run for run in standing if run.highest > piece.elevation + HAIR]


def building_sections(piece: Terrain, footprint: Outline) -> list[Section]:
    """Return a building's standing walls. The sides that are whole make one section."""
    sections, whole = [], []
    for start, end in zip(footprint.starts, footprint.ends, strict=True):
        runs = runs_along(piece, start, end)
        if (
            len(runs) == 1
            and runs[0][2:] == (piece.top, piece.top)
            and runs[0].line.length > math.dist(start, end) - HAIR
        ):
            whole += runs
        elif runs:
            side = _thin(runs)
            sections += [Section(_thin([run]), run, side) for run in runs]
    return [*sections, Section(sides := _thin(whole), Run.level(piece.top), sides)] if whole else sections


def linear_sections(piece: Terrain) -> list[Section]:
    """Return what stands of a linear piece."""
    footprint = shapely.Polygon(piece.outline)
    cells = [cell for wall in piece.walls for cell in _cells(wall, footprint, piece.elevation)]
    shapes = np.array([shape for shape, _ in cells], dtype=object)
    rest = footprint.difference(shapely.union_all(shapely.buffer(shapes, EPSILON, join_style="mitre")))
    for one, other in shapely.STRtree(shapes).query(shapes, "intersects").T.tolist():
        if one < other and (shared := shapes[one].intersection(shapes[other])).area > EPSILON:
            middle = shapely.get_coordinates(shared.centroid)
            lower, higher = sorted((one, other), key=lambda each: cells[each][1].top_at(middle)[0])
            shapes[higher] = shapes[higher].difference(shapes[lower])
    standing = [
        (_without_slivers(rest), Run.level(piece.top)),
        *((_without_slivers(shape), run) for shape, (_, run) in zip(shapes, cells, strict=True)),
    ]
    standing = [(shape, run) for shape, run in standing if shape.area and run.highest > piece.elevation + HAIR]
    side = Outline(shapely.union_all([shape for shape, _ in standing]) if standing else footprint)
    return [Section(Outline(shape), run, side) for shape, run in standing]


def walls_on(part: shapely.Polygon, walls: Sequence[Wall]) -> Iterator[Wall]:
    """Yield the stretches that are left on one part of a piece that has been cut up."""
    for wall in walls:
        line = shapely.LineString([wall.start, wall.end])
        shares, heights = zip(*wall.top, strict=True)
        for left in shapely.get_parts(line.intersection(part.buffer(0.9 * ON_THE_OUTLINE))):
            if left.length > ON_THE_OUTLINE:
                first, last = sorted(line.project(each, normalized=True) for each in left.boundary.geoms)
                within = [((share - first) / (last - first), z) for share, z in wall.top if first < share < last]
                start_top, end_top = np.interp([first + EPSILON, last - EPSILON], shares, heights).round(4).tolist()
                start, end = (line.interpolate(share, normalized=True).coords[0] for share in (first, last))
                top = (0, start_top), *within[: MAX_TOP_POINTS - 2], (1, end_top)
                yield Wall.model_validate({"from": start, "to": end, "top": top})


def _runs(wall: Wall, ends: Floats, foot: float) -> Iterator[Run]:
    """Yield the straight parts of a stretch's top, with the stretch laid between those two points."""
    whole = ends[1] - ends[0]
    for (one, start_top), (other, end_top) in pairwise([(0, wall.top[0][1]), *wall.top, (1, wall.top[-1][1])]):
        if (other - one) * length(whole) > EPSILON:
            yield Run(ends[0] + one * whole, ends[0] + other * whole, foot + start_top, foot + end_top)


def _cells(wall: Wall, footprint: shapely.Polygon, foot: float) -> Iterator[tuple[BaseGeometry, Run]]:
    """Yield the parts of a linear piece that lie under each straight part of a stretch's top."""
    start, end = np.array(wall.start), np.array(wall.end)
    along, span = direction(end - start), float(length(end - start))
    right, left = _thickness(footprint, start, end)

    def strip(one: Floats, other: Floats) -> BaseGeometry:
        corners = np.array([one, other, other, one]) + np.array([[right], [right], [left], [left]]) * left_of(along)
        return footprint.intersection(shapely.Polygon(corners))

    # A stretch that stops just short of the wall's end runs on to it.
    beyond = 2 * ON_THE_OUTLINE * along
    inches = dot(shapely.get_coordinates(strip(start - beyond, end + beyond)) - start, along)
    first, last = inches.min(initial=0), inches.max(initial=span)
    first, last = first if first >= -ON_THE_OUTLINE else 0, last if last <= span + ON_THE_OUTLINE else span
    for run in _runs(wall, start + np.array([[first], [last]]) * along, foot):
        yield strip(run.start, run.end).buffer(0), run


def _thickness(footprint: shapely.Polygon, start: Floats, end: Floats) -> tuple[float, float]:
    """Return how far a wall's two faces lie to the left of a line along it, leaving out any branch."""
    aside, faces = left_of(direction(end - start)), []
    for share in np.linspace(0.02, 0.98, 13):
        point = start + share * (end - start)
        chords = shapely.get_parts(
            footprint.intersection(shapely.LineString([point - 100 * aside, point + 100 * aside]))
        )
        if (chord := min(chords, key=shapely.Point(point).distance, default=None)) and chord.length:
            offsets = dot(shapely.get_coordinates(chord) - point, aside)
            faces.append((offsets.min(), offsets.max()))
    widths = [left - right for right, left in faces]
    usual = [pair for pair, width in zip(faces, widths, strict=True) if width <= 2 * np.median(widths)] or [(0, 0)]
    return float(np.min(usual)) - HAIR, float(np.max(usual)) + HAIR


def _without_slivers(shape: BaseGeometry) -> BaseGeometry:
    return shape.buffer(-HAIR, join_style="mitre").buffer(HAIR + OVERLAP, join_style="mitre")


def _thin(runs: Sequence[Run]) -> Outline:
    return Outline(shapely.union_all(shapely.buffer([run.line for run in runs], OVERLAP, cap_style="square")))
