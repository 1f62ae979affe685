"""Terrain pieces of one kind that are pushed together, which every game treats as one piece."""

from collections.abc import Iterator, Sequence
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np
import shapely
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from shapely.geometry.base import BaseGeometry

from engine.table.arrays import EPSILON, Bools, Floats, Ints
from engine.table.features import SAME_LEVEL, SEAM, Feature
from engine.table.grouping import grouped
from engine.table.lines import ANY_HEIGHT, Lines, Passage
from engine.table.shapes import Outline
from engine.table.stances import Stances

STACKED_OVERLAP = 0.9
"""A piece on top of another is part of it only if their footprints agree this well. A crate on a roof is not."""


class Part(NamedTuple):
    """Those pieces of an obstacle that differ only in their outlines, merged into one feature."""

    feature: Feature
    members: dict[int, Feature]
    """The pieces, by their indices in the scene."""

    def nearest(self, points: Floats) -> Ints:
        """Return the index of the piece that is nearest to each point."""
        return _nearest(self.members, points)


class Shelter(NamedTuple):
    """The pairs whose targets are close behind a piece."""

    rows: Ints
    feature: Ints
    gap: Floats
    """The distance from the piece to the target's base."""
    top: Floats


class Obstacle:
    def __init__(self, members: dict[int, Feature]) -> None:
        self._members = members
        self.indices: Ints = np.array(list(members))
        self.kind = members[self.indices[0]].kind
        batches = grouped(members, lambda index: _merge_key(index, members[index]))
        self.parts = tuple(_part({index: members[index] for index in batch}) for batch in batches)
        self.is_uneven = any(each.is_uneven for each in members.values())
        self.is_open_sided = any(each.is_open_sided for each in members.values())

    @cached_property
    def outline(self) -> Outline:
        first, *others = (part.feature.bulk for part in self.parts)
        return Outline(_joined([each.shape for each in (first, *others)])) if others else first

    def nearest(self, points: Floats) -> Ints:
        """Return the index of the piece that is nearest to each point."""
        return _nearest(self._members, points)

    def is_within(self, distance: Floats | float, places: Stances) -> Bools:
        """Tell whether each base is within that distance of the obstacle, as seen from above. The limit counts.

        Of a building with uneven walls, only those that stand are measured to.
        """
        limit = float(np.max(distance, initial=0)) + EPSILON
        is_a_ruin = self.is_uneven and self.kind == "interior"
        outlines = [part.feature.walls for part in self.parts] if is_a_ruin else [self.outline]
        gap = reduce(np.minimum, (each.gap(places.base, places.at, within=limit) for each in outlines))
        return np.asarray(gap <= distance + EPSILON)

    def walls_in(self, places: Stances, lines: Lines) -> Bools:
        """Tell whether each line crosses a building's wall where it is whole, or as tall as the figure inside."""
        is_walled = np.full(len(places), not self.is_uneven)
        for feature in (part.feature for part in self.parts if self.is_uneven):
            for section in feature.sections:
                is_walled |= lines.top_crossed(section) >= np.minimum(feature.top, places.heads) - EPSILON
        return is_walled

    def covers_inside(self, firers: Stances, targets: Stances) -> Bools:
        """Tell whether each target is in the building, with a high wall between it and a firer outside."""
        is_inside = self.encloses(targets) & ~self.encloses(firers)
        if self.is_uneven and is_inside.any():
            firers, targets = firers[is_inside], targets[is_inside]
            is_inside[is_inside] = self.walls_in(targets, Lines.of(firers.at, targets.at, firers, targets))
        return is_inside

    def encloses(self, places: Stances) -> Bools:
        """Tell whether the centre of each base is inside it."""
        return reduce(np.logical_or, (part.feature.encloses(places.at, places.feet) for part in self.parts))

    def holds_up(self, places: Stances) -> Bools:
        """Tell whether each figure stands on top of it."""
        return reduce(np.logical_or, (_stands_on(part.feature, places) for part in self.parts))

    def corners(self, part: Part, least_turn: float) -> Floats:
        """Return a part's convex corners, without those at which it meets a part that is at least as tall."""
        corners = part.feature.corners(least_turn)
        for other in (each.feature for each in self.parts if each is not part):
            if other.top >= part.feature.top - SAME_LEVEL and other.bottom <= part.feature.bottom + SAME_LEVEL:
                corners = corners[other.footprint.distance(corners) > SEAM]
        return corners

    def passage(self, lines: Lines) -> Passage:
        """Find how each ribbon passes through it. A line leaves at the far side of the parts that it meets in a row."""
        first, *others = passages = [lines.across(part.feature) for part in self.parts]
        if not others:
            return first
        enters, last, boundary, inside = Passage.in_a_row(passages, len(lines.start))
        starts_inside = np.any([each.boundary > each.enters + EPSILON for each in passages], axis=0)
        whole = lines.through(self.outline, *ANY_HEIGHT).inside
        boundary = np.where(starts_inside & (last <= lines.length), last, boundary)
        return Passage(enters, last, boundary, np.minimum(inside, whole))

    def shelters(self, lines: Lines, targets: Stances, distance: Floats | float) -> Iterator[Shelter]:
        """Yield the targets that are within the distance of a part which their lines run across, at any height."""
        for part in self.parts:
            feature = part.feature
            is_under_the_head = feature.bottom < targets.heads
            for section in feature.standing:
                gap = section.side.gap(targets.base, targets.at, within=float(np.max(distance)) + EPSILON)
                if len(rows := np.flatnonzero(is_under_the_head & (gap <= distance + EPSILON))):
                    top = lines[rows].top_crossed(section)
                    rows, top = rows[is_behind := top > targets.feet[rows] + SAME_LEVEL], top[is_behind]
                    yield Shelter(rows, part.nearest(targets.at[rows]), gap[rows], top)


def obstacles_among(features: Sequence[Feature]) -> tuple[Obstacle, ...]:
    """Group the features into obstacles, in the order of their first members."""
    shapes = np.array([feature.footprint.shape for feature in features], dtype=object)
    close = shapely.STRtree(shapes).query(shapes, "dwithin", SEAM).T.tolist()
    links = np.array([(one, two) for one, two in close if one < two and _are_one(features[one], features[two])], int)
    graph = coo_array((np.ones(len(links)), links.reshape(-1, 2).T), shape=(len(features), len(features)))
    labels = connected_components(graph, directed=False)[1]
    groups = grouped(range(len(features)), lambda index: labels[index])
    return tuple(Obstacle({index: features[index] for index in group}) for group in groups)


def _are_one(one: Feature, two: Feature) -> bool:
    if one.kind != two.kind or one.piece.marker or two.piece.marker or bool(one.slope) != bool(two.slope):
        return False
    shared_height = min(one.top, two.top) - max(one.bottom, two.bottom)
    if abs(shared_height) > SAME_LEVEL or abs(one.bottom - two.bottom) <= SAME_LEVEL:
        return shared_height >= 0
    first, second = one.footprint.shape, two.footprint.shape
    return bool(first.intersection(second).area > STACKED_OVERLAP * first.union(second).area)


def _nearest(members: dict[int, Feature], points: Floats) -> Ints:
    indices = np.array(list(members))
    if len(indices) == 1:
        return np.full(len(points), indices[0])
    return np.asarray(indices[np.argmin([each.footprint.distance(points) for each in members.values()], axis=0)])


def _merge_key(index: int, feature: Feature) -> object:
    """Return what pieces must share to be merged. Buildings and uneven walls keep their own tops, as hills do."""
    if feature.kind == "interior" or feature.slope or feature.is_uneven:
        return index
    return round(feature.bottom, 2), round(feature.top, 2), feature.piece.cover


def _part(members: dict[int, Feature]) -> Part:
    first, *others = members.values()
    merged = Feature(first.piece, [], _joined([each.bulk.shape for each in members.values()])) if others else first
    return Part(merged, members)


def _joined(shapes: Sequence[BaseGeometry]) -> BaseGeometry:
    """Return the union of some footprints, with the gaps between them closed."""
    margin = SEAM / 2 + EPSILON
    grown = shapely.union_all(shapely.buffer(shapes, margin, join_style="mitre", mitre_limit=50))
    return grown.buffer(-margin, join_style="mitre", mitre_limit=50).simplify(EPSILON)


def _stands_on(feature: Feature, places: Stances) -> Bools:
    if feature.kind not in ("block", "interior"):
        return np.zeros(len(places), dtype=bool)
    if feature.slope:
        return feature.footprint.contains(places.at)
    return (places.feet >= feature.top - SAME_LEVEL) & (feature.footprint.gap(places.base, places.at, 0) < 0)
