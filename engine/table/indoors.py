"""Where in a building a figure may be, when a camera cannot follow it in."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from engine.table.arrays import Floats, direction, left_of, length
from engine.table.features import SAME_LEVEL, Feature
from engine.table.pieces import Figure, Table
from engine.table.records import Point
from engine.table.scene import scene_of


class Storey(NamedTuple):
    building: str
    name: str
    at: Point
    level: float


def storeys_behind_doors(table: Table, figure: Figure, reach: float) -> list[Storey]:
    """Of the roofed building with the nearest door within reach, just inside that door."""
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
    """Straight above and below it."""
    return [
        storey
        for feature in scene_of(table.terrain).features
        if feature.kind == "interior" and feature.footprint.contains(np.array(figure.at))
        for storey in _storeys(feature, figure.at)
        if abs(storey.level - figure.position[2]) > SAME_LEVEL
    ]


def _thresholds(feature: Feature, radius: float) -> Iterator[Floats]:
    for door in (gap for gap in feature.piece.openings if gap.kind == "door"):
        start, end = np.array(door.start), np.array(door.end)
        spots = (start + end) / 2 + np.array([[1], [-1]]) * (radius + 0.1) * left_of(direction(end - start))
        yield from spots[feature.footprint.contains(spots)]


def _storeys(feature: Feature, at: Point) -> Iterator[Storey]:
    for number, level in enumerate(feature.levels):
        name = "Roof" if level >= feature.top else f"Floor {number}" if number else "Ground floor"
        yield Storey(feature.piece.label, name, at, level)
