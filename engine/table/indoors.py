"""Where in a building, or under a walkway, a figure may be when a camera cannot follow it."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely

from engine.table.arrays import Floats, direction, left_of, length
from engine.table.features import SAME_LEVEL, Feature
from engine.table.pieces import Figure, Table
from engine.table.records import Point
from engine.table.scene import scene_of

HEADROOM = 1
FOOTHOLD = 0.4


class Storey(NamedTuple):
    building: str
    name: str
    at: Point
    level: float


def storeys_behind_doors(table: Table, figure: Figure, reach: float) -> list[Storey]:
    """List the storeys just inside the nearest door within reach, of a building with a roof or floors."""
    thresholds = [
        (float(length(inside - figure.at)), index, inside)
        for index, feature in enumerate(scene_of(table.terrain).features)
        if (feature.piece.roof or feature.piece.floors) and not feature.footprint.contains(np.array(figure.at))
        for inside in _thresholds(feature, figure.base.reach)
    ]
    distance, index, inside = min(thresholds, key=lambda each: each[0], default=(np.inf, 0, np.zeros(2)))
    if distance > reach:
        return []
    feature = scene_of(table.terrain).features[index]
    return [each for each in _storeys(feature, (float(inside[0]), float(inside[1]))) if each.level < feature.top]


def other_storeys(table: Table, figure: Figure) -> list[Storey]:
    """List the storeys straight above and below a figure."""
    return [
        storey
        for feature in scene_of(table.terrain).features
        if _is_over_or_under(feature, figure)
        for storey in _storeys(feature, figure.at)
        if abs(storey.level - figure.position[2]) > SAME_LEVEL
    ]


def _is_over_or_under(feature: Feature, figure: Figure) -> bool:
    outline, reach = feature.footprint, figure.base.reach if _is_a_walkway(feature) else 0
    may_be = (reach or feature.kind == "interior") and math.dist(outline.centre, figure.at) <= outline.reach + reach
    return bool(may_be and outline.distance(np.array([figure.at]))[0] <= reach)


def _thresholds(feature: Feature, radius: float) -> Iterator[Floats]:
    for door in (gap for gap in feature.piece.openings if gap.kind == "door"):
        start, end = np.array(door.start), np.array(door.end)
        spots = (start + end) / 2 + np.array([[1], [-1]]) * (radius + 0.1) * left_of(direction(end - start))
        yield from spots[feature.footprint.contains(spots)]


def _is_a_walkway(feature: Feature) -> bool:
    return feature.kind == "block" and feature.bottom >= HEADROOM and not feature.slope


def _storeys(feature: Feature, at: Point) -> Iterator[Storey]:
    if _is_a_walkway(feature):
        yield Storey(feature.piece.label, f"Under the {feature.piece.label}", at, 0)
        deck = feature.footprint.shape.buffer(-FOOTHOLD) or feature.footprint.shape.representative_point()
        x, y = shapely.shortest_line(deck, shapely.Point(at)).coords[0]
        yield Storey(feature.piece.label, f"On the {feature.piece.label}", (x, y), feature.top)
    for number, level in enumerate(feature.levels if feature.kind == "interior" else ()):
        name = "Roof" if level >= feature.top else f"Floor {number}" if number else "Ground floor"
        yield Storey(feature.piece.label, name, at, level)
