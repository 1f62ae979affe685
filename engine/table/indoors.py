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
from engine.table.shapes import Outline
from engine.table.terrain import Terrain

HEADROOM = 1
FOOTHOLD = 0.4


class Storey(NamedTuple):
    building: str
    name: str
    at: Point
    level: float


def storeys_behind_doors(table: Table, figure: Figure, reach: float) -> list[Storey]:
    """List the storeys just inside the nearest door within reach, of a building with a roof or floors.

    In an open-sided ruin, they are those at the nearest place under a floor.
    """
    thresholds = [
        (float(length(inside - figure.at)), index, inside)
        for index, feature in enumerate(scene_of(table.terrain).features)
        for inside in _ways_out_of_view(feature, figure)
    ]
    distance, index, inside = min(thresholds, key=lambda each: each[0], default=(np.inf, 0, np.zeros(2)))
    if distance > reach:
        return []
    feature = scene_of(table.terrain).features[index]
    return [each for each in _storeys(feature, (float(inside[0]), float(inside[1])), reach) if each.level < feature.top]


def other_storeys(terrain: tuple[Terrain, ...], figure: Figure) -> list[Storey]:
    """List the storeys straight above and below a figure."""
    return [
        storey
        for feature in scene_of(terrain).features
        if _is_over_or_under(feature, figure)
        for storey in _storeys(feature, figure.at, figure.base.reach)
        if abs(storey.level - figure.position[2]) > SAME_LEVEL
    ]


def _is_over_or_under(feature: Feature, figure: Figure) -> bool:
    outline, reach = feature.footprint, figure.base.reach if _is_a_walkway(feature) else 0
    may_be = (reach or feature.kind == "interior") and math.dist(outline.centre, figure.at) <= outline.reach + reach
    return bool(may_be and outline.distance(np.array([figure.at]))[0] <= reach)


def _ways_out_of_view(feature: Feature, figure: Figure) -> Iterator[Floats]:
    decks, at = [feature.deck(z) for z in feature.levels[1:]], np.array(figure.at)
    if decks and not any(deck.contains(at) for deck in decks):
        yield from _thresholds(feature, figure.base.reach)
        if feature.is_open_sided or feature.footprint.contains(at):
            yield from (np.array(_foothold(deck, figure.at, figure.base.reach + 0.1)) for deck in decks)


def _foothold(deck: Outline, at: Point, margin: float = FOOTHOLD) -> Point:
    """Return the nearest place that is well in from a deck's edges."""
    inner = deck.shape.buffer(-margin) or deck.shape.representative_point()
    x, y = shapely.shortest_line(inner, shapely.Point(at)).coords[0]
    return x, y


def _thresholds(feature: Feature, radius: float) -> Iterator[Floats]:
    for door in (gap for gap in feature.openings if gap.kind == "door"):
        start, end = np.array(door.start), np.array(door.end)
        spots = (start + end) / 2 + np.array([[1], [-1]]) * (radius + 0.1) * left_of(direction(end - start))
        yield from spots[feature.footprint.contains(spots)]


def _is_a_walkway(feature: Feature) -> bool:
    return feature.kind == "block" and feature.bottom >= HEADROOM and not feature.slope


def _storeys(feature: Feature, at: Point, reach: float) -> Iterator[Storey]:
    """Yield the storeys at a point. A ruin's floor is among them if it is within reach of there."""
    label = feature.piece.label
    if _is_a_walkway(feature):
        yield Storey(label, f"Under the {label}", at, 0)
        yield Storey(label, f"On the {label}", _foothold(feature.footprint, at), feature.top)
    for number, level in enumerate(feature.levels if feature.kind == "interior" else ()):
        name = "Roof" if level >= feature.top else f"Floor {number}" if number else "Ground floor"
        if not (number and feature.is_a_ruin):
            yield Storey(label, name, at, level)
        elif feature.deck(level).distance(np.array([at]))[0] <= reach:
            yield Storey(label, name, _foothold(feature.deck(level), at), level)
