"""A table's terrain, prepared once for the many questions that are asked of it."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
import shapely

from engine.table.arrays import EPSILON, Bools, Floats, Ints, circles_near
from engine.table.features import SAME_LEVEL, SEAM, Feature, Occluders
from engine.table.lines import Lines
from engine.table.obstacles import Obstacle, obstacles_among
from engine.table.pieces import Figure
from engine.table.shapes import Outline
from engine.table.stances import Stances
from engine.table.terrain import Terrain

LEAP_STEP = 1
"""The most that a leap goes up or down. Anything lower is simply walked across."""


class Chasm(NamedTuple):
    """A gap between two raised surfaces that a figure might leap."""

    outline: Outline
    z: float
    higher_feature: int
    """The index of the higher of the two features."""


class Scene:
    def __init__(self, terrain: tuple[Terrain, ...]) -> None:
        self.features = tuple(map(Feature, terrain, _seams(terrain)))
        self.centres: Floats = np.array([feature.bulk.centre for feature in self.features]).reshape(-1, 2)
        self.reaches: Floats = np.array([feature.bulk.reach for feature in self.features])
        self.kinds = np.array([piece.kind for piece in terrain], dtype=str)
        self.tops: Floats = np.array([piece.top for piece in terrain], dtype=float)
        self._chasms: dict[float, tuple[Chasm, ...]] = {}

    def label(self, index: int) -> str:
        return self.features[index].piece.label

    def surface_at(self, points: Floats) -> Floats:
        """Return the height of the highest block over each point, or 0 where there is none."""
        heights = np.zeros(len(points))
        near = circles_near(points, self.centres, self.reaches)
        for feature in (self.features[index] for index in near[self.kinds[near] == "block"]):
            over = feature.footprint.rows_within(points)
            heights[over] = np.maximum(heights[over], feature.top_at(points[over]))
        return heights

    def stance(self, figure: Figure) -> Stances:
        at = np.array([figure.at])
        feet = self.surface_at(at) if figure.elevation is None else np.array([figure.elevation])
        return Stances(figure.base, figure.height, at, feet)

    @cached_property
    def plain_parts(self) -> tuple[Feature, ...]:
        """The features, with each uneven one as parts that have one height."""
        return tuple(part for feature in self.features for part in feature.plain_parts)

    @cached_property
    def occluders(self) -> Occluders:
        """The occluders of all the features, in the features' order."""
        return Occluders.joined(feature.occluders(index) for index, feature in enumerate(self.features))

    @cached_property
    def has_more_than_sheets(self) -> Bools:
        """Whether each feature hides things with more than its occluders: it is an area, or has decks."""
        return np.array([each.is_an_area or index in self.decks for index, each in enumerate(self.features)], bool)

    @cached_property
    def obstacles(self) -> tuple[Obstacle, ...]:
        return obstacles_among(self.features)

    @cached_property
    def obstacle_numbers(self) -> Ints:
        """For each feature, the number of the obstacle that it is part of."""
        numbers = np.empty(len(self.features), dtype=int)
        for number, obstacle in enumerate(self.obstacles):
            numbers[obstacle.indices] = number
        return numbers

    def obstacle_of(self, index: int) -> Obstacle:
        return self.obstacles[int(self.obstacle_numbers[index])]

    def obstacles_near(self, places: Stances, distance: float) -> list[Obstacle]:
        """Return the obstacles that are within that distance of a base at some place, and perhaps a few more."""
        return [self.obstacles[number] for number in np.unique(self.obstacle_numbers[self.near(places, distance)])]

    def obstacles_on(self, lines: Lines) -> Iterator[tuple[Obstacle, Ints]]:
        """Yield each obstacle but a field that some of the lines may touch, with the rows of those lines."""
        rows: dict[int, list[Ints]] = {}
        for index, near in lines.near(self.centres, self.reaches):
            if self.features[index].kind != "field":
                rows.setdefault(self.obstacle_numbers[index], []).append(near)
        for number, (first, *others) in rows.items():
            yield self.obstacles[number], np.unique(np.concatenate([first, *others])) if others else first

    def near(self, places: Stances, distance: float) -> Ints:
        """Return the features that are within that distance of a base at some place, and perhaps a few more."""
        return places.may_come_within(distance, self.centres, self.reaches)

    @cached_property
    def bottoms(self) -> Floats:
        """The height of the foot of each feature, and lastly of the table."""
        return np.array([*(each.bottom for each in self.features), 0])

    @cached_property
    def hanging(self) -> frozenset[int]:
        """The solids with air under them: walkways, bridges and balconies."""
        return frozenset(
            index
            for index, feature in enumerate(self.features)
            if feature.is_solid and feature.bottom > SAME_LEVEL and not self._is_held_up(feature)
        )

    @cached_property
    def decks(self) -> dict[int, tuple[float, ...]]:
        """The heights of each feature's level opaque sheets, if it has any: floors, a roof or an underside."""
        floors = (each.levels[1:] if each.kind == "interior" else () for each in self.features)
        decks = {index: (self.features[index].bottom,) for index in self.hanging}
        return decks | {index: (*decks.get(index, ()), *levels) for index, levels in enumerate(floors) if levels}

    def chasms(self, widest: float) -> tuple[Chasm, ...]:
        """Find the gaps of up to `widest` between raised surfaces of much the same height."""
        if widest not in self._chasms:
            self._chasms[widest] = tuple(self._find_chasms(widest))
        return self._chasms[widest]

    def _find_chasms(self, widest: float) -> Iterator[Chasm]:
        raised = [
            (index, feature.top, feature.footprint.shape)
            for index, feature in enumerate(self.features)
            if feature.top in feature.levels
            and feature.top > LEAP_STEP
            and not (feature.slope or feature.piece.impassable)
        ]
        for (_, low, one), (index, high, other) in combinations(sorted(raised, key=lambda each: each[1]), 2):
            if high - low <= LEAP_STEP and 0 < one.distance(other) <= widest + EPSILON:
                edges = one.intersection(other.buffer(widest + SEAM)) | other.intersection(one.buffer(widest + SEAM))
                yield Chasm(Outline(edges.convex_hull), high, index)

    def _is_held_up(self, feature: Feature) -> bool:
        under = [
            other.deck(z).shape
            for other in self.features
            for z in other.levels
            if other is not feature and abs(z - feature.bottom) <= SAME_LEVEL
        ]
        footprint = feature.footprint.shape
        return bool(footprint.intersection(shapely.union_all(under)).area > 0.9 * footprint.area)


@lru_cache(maxsize=8)
def scene_of(terrain: tuple[Terrain, ...]) -> Scene:
    return Scene(terrain)


def _seams(terrain: tuple[Terrain, ...]) -> list[list[shapely.Polygon]]:
    """Return, for each piece, polygons that close the gaps to the taller solids that it all but touches.

    Two walls that were pushed together are slightly apart to a camera, and nobody should see between them.
    """
    seams: list[list[shapely.Polygon]] = [[] for _ in terrain]
    solids = [index for index, piece in enumerate(terrain) if piece.kind not in ("area", "field") and not piece.crest]
    if len(solids) < 2:
        return seams
    shapes = [shapely.Polygon(terrain[index].outline) for index in solids]
    for one, other in shapely.STRtree(shapes).query(shapes, "dwithin", SEAM).T:
        low, high = terrain[solids[one]], terrain[solids[other]]
        side_by_side = low.elevation < high.top and high.elevation < low.top
        if side_by_side and (low.top, one) < (high.top, other) and shapes[one].disjoint(shapes[other]):
            seam = shapely.shortest_line(shapes[one], shapes[other])
            seams[solids[one]].append(seam.buffer(0.01, cap_style="square"))
    return seams
