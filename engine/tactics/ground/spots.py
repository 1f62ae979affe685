"""Points on the table, the features at them, and sight of them."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
import shapely

from engine.table.arrays import Floats
from engine.table.features import Feature
from engine.table.pieces import Side
from engine.table.records import Point, Position
from engine.table.stances import spot_at
from engine.tactics.battlefield import Battlefield
from engine.tactics.ground.contact import BESIDE, gap_to_point
from engine.tactics.troops.combatant import Combatant

AT_THE_CENTRE = 1


def on_the_ground(field: Battlefield, point: Point | Floats) -> Position:
    """Return the nearest position on the table, on top of any block."""
    x, y = np.clip(point, 0, field.table.size).round(3).tolist()
    return x, y, float(field.land.scene.surface_at(np.array([(x, y)]))[0])


def distance_to(feature: Feature, point: Point | Floats) -> float:
    return float(feature.footprint.shape.distance(shapely.Point(point)))


def gap_to_feature(combatants: Iterable[Combatant], feature: Feature) -> float:
    return min(float(feature.footprint.shape.distance(each.stance.base.polygon(each.figure.at))) for each in combatants)


def feature_named(field: Battlefield, piece: object) -> Feature | None:
    return next((each for each in field.land.features if each.piece.id == piece), None)


def feature_at(field: Battlefield, point: Point) -> Feature | None:
    """Return the feature at a point, or the smallest if there are several."""
    there = (each for each in field.land.features if distance_to(each, point) <= BESIDE)
    return min(there, key=lambda each: (distance_to(each, point), each.footprint.shape.area), default=None)


def rim_of(feature: Feature) -> Floats:
    """Return points around a feature, for testing sight of it or from it."""
    rim = feature.footprint.shape.buffer(0.3, quad_segs=1).boundary
    return np.asarray(shapely.get_coordinates(shapely.segmentize(rim, 1.5)))


def sees_feature(field: Battlefield, combatants: Iterable[Combatant], feature: Feature) -> bool:
    return _sees_any(field, combatants, rim_of(feature))


def sees_point(field: Battlefield, combatants: Sequence[Combatant], point: Point) -> bool:
    """Return whether any of the figures sees a point. Seeing a feature counts as seeing its centre (page 67)."""
    feature = feature_at(field, point)
    if (
        feature
        and math.dist(feature.footprint.centre, point) <= AT_THE_CENTRE
        and sees_feature(field, combatants, feature)
    ):
        return True
    return _sees_any(field, combatants, np.array([point], dtype=float))


def _sees_any(field: Battlefield, combatants: Iterable[Combatant], points: Floats) -> bool:
    spots = spot_at((0, 0)).elsewhere(points, field.land.scene.surface_at(points))
    return any(field.view(each.stance, spots).sight.any() for each in combatants)


def troops(field: Battlefield, side: Side) -> list[Combatant]:
    return [each for each in field.combatants if each.side == side]


def is_clear_of(combatants: Sequence[Combatant], point: Point, distance: float) -> bool:
    return not combatants or gap_to_point(tuple(combatants), point) > distance
