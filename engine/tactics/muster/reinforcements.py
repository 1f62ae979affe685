"""An enemy force that is rolled as the battle goes, and where each kind of unit appears (pages 63 and 64)."""

from collections.abc import Sequence

import numpy as np
import shapely

from engine.play.asks import Procedure
from engine.play.dice import break_tie
from engine.play.facts import Note
from engine.play.game import Now
from engine.squads.setting_down import PlaceScore
from engine.table.arrays import Floats
from engine.table.features import Feature
from engine.table.pieces import Side
from engine.table.records import Point
from engine.tactics.armies.kinds import TEMPLATES
from engine.tactics.battlefield import Battlefield
from engine.tactics.ground.contact import occupies, placement_in
from engine.tactics.ground.spots import distance_to
from engine.tactics.muster.arrivals import OVERKILL, arrive, strengths, vantage_points
from engine.tactics.muster.enemy_table import roll_an_encounter
from engine.tactics.muster.fielded_units import count_of
from engine.tactics.progress import Progress
from engine.tactics.rolling import d6, roll
from engine.tactics.scenarios.markers import objectives_of
from engine.tactics.troops.units import Unit

LARGE_FORCE = 7
RIGHT_BEHIND = 6
NEAR_AN_EDGE = 3 / 12
"""A feature is near an edge within this share of the table's width."""
FOREMOST = 6

Place = tuple[Point | Floats, PlaceScore | None]


def reinforcements(now: Now) -> Procedure[None]:
    """Roll for this round's enemy reinforcements.

    A large force rolls twice in the first three rounds. A roll that would pass the limit brings nobody.
    """
    progress = Progress.of(now())
    for _ in range(1 + (count_of(now(), "player") >= LARGE_FORCE and progress.round <= 3)):
        sides = strengths(now(), bool(objectives_of(Battlefield.of(now), "enemy")))
        limits = {"limited": sides.your_count + 1, "strong": sides.your_count * OVERKILL, "unrestricted": np.inf}
        units = yield from roll_an_encounter(now, sides)
        if units and sides.joined_by(units).their_count <= limits[str(progress.reinforcements)]:
            yield from _bring_on(now, units)
        else:
            yield Note(text="No more of the enemy come.")


def _bring_on(now: Now, units: Sequence[str]) -> Procedure[None]:
    """Place new units, with the squads together. Vehicles go first, since their squads stand just before or behind."""
    names = [part.strip() for unit in units for part in unit.split("+")]
    vehicle: Unit | None = None
    places: dict[str, Place] = {}
    for name in sorted(names, key=lambda each: TEMPLATES[each].type != "vehicle"):
        kind = TEMPLATES[name].type
        if kind not in places:
            places[kind] = yield from _by(vehicle) if vehicle else _place_for(now, name)
        unit = yield from arrive(now, name, *places[kind])
        if vehicle and len(names) > len(units):
            yield unit.set(transport=vehicle.id)
        vehicle = unit if unit.is_a_vehicle else vehicle


def _by(vehicle: Unit) -> Procedure[Place]:
    way = yield from break_tie((-1, 1), "arrival", "Before the vehicle or behind it")
    return np.add(vehicle.centre, (0, way * (vehicle.lead.stance.base.reach + 1))), None


def _place_for(now: Now, name: str) -> Procedure[Place]:
    """Roll where a unit appears: at a place for its kind, or else at one of six along the enemy's edge."""
    field, kind, inwards = Battlefield.of(now), TEMPLATES[name].type, 0.0
    squads = [each for each in field.units("enemy") if len(each) > 1]
    squads.sort(key=lambda each: field.depth(each, "player"))
    if kind == "vehicle":
        inwards = yield from _inches(now, 3)
    elif kind == "individual" and squads:
        return (yield from break_tie(squads[:FOREMOST], "arrival", "With which squad")).centre, None
    elif kind == "weapon-team" and (place := (yield from _overlooking(field))):
        return place
    elif kind == "squad":
        feature = yield from _on_a_flank(now, field) if name == "Recon squad" else _forward_feature(now, field)
        if feature:
            return placement_in(feature)
    (width, depth), sixth = field.table.size, (yield from d6(now, "arrival", "Which sixth of the edge"))
    return ((sixth - 0.5) * width / 6, depth - inwards), None


def _inches(now: Now, dice: int) -> Procedure[float]:
    return Battlefield.of(now).far(sum((yield from roll(now, "arrival", "Inches from the enemy's edge", count=dice))))


def _is_held(field: Battlefield, feature: Feature, side: Side | None) -> bool:
    return any(occupies(each, feature) for each in field.units(side))


def _forward_feature(now: Now, field: Battlefield) -> Procedure[Feature | None]:
    line = field.table.size[1] - (yield from _inches(now, Progress.of(now()).round))

    def is_open(feature: Feature) -> bool:
        ahead = (each for each in field.units("player") if each.centre[1] > feature.footprint.centre[1])
        is_right_behind = any(distance_to(feature, each.centre) < RIGHT_BEHIND for each in ahead)
        return feature.footprint.shape.bounds[3] >= line and not (is_right_behind or _is_held(field, feature, "player"))

    return min(filter(is_open, field.land.landmarks), key=lambda each: each.footprint.centre[1], default=None)


def _on_a_flank(now: Now, field: Battlefield) -> Procedure[Feature | None]:
    width, depth = field.table.size
    x = yield from break_tie((0, width), "arrival", "Which flank")
    edge = shapely.LineString([(x, 0), (x, depth)])
    near = [each for each in field.land.landmarks if each.footprint.shape.distance(edge) <= NEAR_AN_EDGE * width]
    near.sort(key=lambda each: -each.footprint.centre[1])
    counted = near[: (yield from d6(now, "arrival", "How many features along"))]
    return next((each for each in reversed(counted) if not _is_held(field, each, None)), None)


def _overlooking(field: Battlefield) -> Procedure[Place | None]:
    marks = [each for each in field.units("player") if not each.is_an_individual]
    mark = (yield from break_tie(marks, "arrival", "Facing which unit")) if marks else None
    points = (yield from vantage_points(field, mark)) if mark else []
    own_half = ((feature, worth) for feature, worth in points if feature.footprint.centre[1] > field.table.size[1] / 2)
    return next(((placement_in(feature)[0], worth) for feature, worth in own_half), None)
