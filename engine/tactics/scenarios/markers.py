"""Objective markers, and who is on them (page 77)."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from engine.play.facts import Set
from engine.play.sides import whose
from engine.table.arrays import EPSILON, Bools
from engine.table.features import Feature
from engine.table.pieces import Objective, Side, Table
from engine.table.records import Point
from engine.table.stances import Stances, spot_at
from engine.tactics.battlefield import Battlefield
from engine.tactics.ground.contact import BESIDE, gap_to_point, is_in
from engine.tactics.ground.spots import distance_to, feature_named, gap_to_feature
from engine.tactics.objective_fields import MarkerFields
from engine.tactics.troops.combatant import Combatant
from engine.tactics.troops.units import Unit

HOLDING_RANGE = 2
IN_CONTACT = BESIDE + 0.5


def new_marker(key: str, name: str, where: Feature | Point, fields: MarkerFields) -> Objective:
    """Make a marker at a point, or one that stands for a whole feature."""
    if not isinstance(where, Feature):
        return fields.on(Objective(id=key, name=name, at=where))
    point = where.footprint.shape.representative_point()
    return new_marker(key, name, (round(point.x, 2), round(point.y, 2)), fields.changed(terrain=where.piece.id))


def feature_of(field: Battlefield, objective: Objective) -> Feature | None:
    """Return the feature that a marker stands for, unless the marker has been dragged off it."""
    feature = feature_named(field, MarkerFields.of(objective).terrain)
    return feature if feature and distance_to(feature, objective.at) <= BESIDE else None


def nearest_to(field: Battlefield, shape: BaseGeometry) -> list[Feature]:
    return sorted(field.land.landmarks, key=lambda each: each.footprint.shape.distance(shape))


def middle_of(field: Battlefield) -> shapely.Point:
    return shapely.Point(np.divide(field.table.size, 2))


def centre_line(field: Battlefield) -> shapely.LineString:
    width, depth = field.table.size
    return shapely.LineString([(0, depth / 2), (width, depth / 2)])


def objectives_of(field: Battlefield, side: Side) -> list[Objective]:
    """Return the markers that a side's AI goes for."""
    markers = ((each, MarkerFields.of(each)) for each in field.table.objectives)
    return [
        each for each, fields in markers if fields.side in (None, side) and not (side == "enemy" and fields.ignored)
    ]


def gap_to_marker(field: Battlefield, combatants: Sequence[Combatant], objective: Objective) -> float:
    feature = feature_of(field, objective)
    return gap_to_feature(combatants, feature) if feature else gap_to_point(combatants, objective.at)


def is_on(field: Battlefield, unit: Unit, objective: Objective) -> bool:
    if objective.carrier and not feature_of(field, objective):
        return objective in carried_by(field, unit)
    return any(are_on(field, each.stance, objective)[0] for each in unit.combatants)


def are_on(field: Battlefield, places: Stances, objective: Objective) -> Bools:
    """Return whether a figure at each place would be on a marker."""
    if feature := feature_of(field, objective):
        return is_in(feature, places)
    fields = MarkerFields.of(objective)
    reach = IN_CONTACT if fields.item or fields.touch else field.far(HOLDING_RANGE)
    return places.gap_to(spot_at(objective.at)) <= reach + EPSILON


def goals_of(field: Battlefield, unit: Unit) -> list[Objective]:
    """Return the markers that this unit can do something about."""

    def suits(objective: Objective) -> bool:
        fields = MarkerFields.of(objective)
        is_anothers = fields.figure and fields.figure not in [each.id for each in unit.combatants]
        is_beyond_it = unit.has("beast") and (fields.unsearched or fields.item or fields.task)
        is_settled = (objective.carrier and fields.goal) or (fields.is_kept and fields.holder == unit.side)
        return not (is_anothers or is_beyond_it or is_settled)

    return list(filter(suits, objectives_of(field, unit.side)))


def objective_held(field: Battlefield, unit: Unit) -> Objective | None:
    return next((each for each in goals_of(field, unit) if is_on(field, unit, each)), None)


def carried_by(field: Battlefield, unit: Unit) -> list[Objective]:
    return [each for each in field.table.objectives if any(each.carrier == one.id for one in unit.combatants)]


def holders(field: Battlefield, objective: Objective) -> list[Unit]:
    able = (each for each in field.units() if not (each.markers.gave_ground or each.markers.crewless))
    return [each for each in able if is_on(field, each, objective)]


def holder(field: Battlefield, objective: Objective) -> Side | None:
    """Return the side that alone has troops on a marker, if any."""
    sides = {each.side for each in holders(field, objective)}
    return sides.pop() if len(sides) == 1 else None


def secured(table: Table, objective: Objective, side: Side) -> Iterator[Set]:
    if side != MarkerFields.of(objective).holder:
        label = objective.label.partition(":")[0][:70]
        name = f"{label}: {'yours' if side == 'player' else 'theirs'}"
        text = f"{label} is secured by {whose(side)} troops."
        yield Set.objective(table, MarkerFields(holder=side).on(objective.model_copy(update={"name": name})), text)


def count_secured(table: Table, side: Side) -> int:
    return sum(MarkerFields.of(each).holder == side for each in table.objectives)


def taken_away(table: Table, gone: Iterable[Objective], text: str = "") -> Set:
    ids = {each.id for each in gone}
    return Set.objectives((each for each in table.objectives if each.id not in ids), text)
