"""Enemy units that come on during a battle (pages 60, 63 and 64)."""

from collections.abc import Iterator, Sequence

import numpy as np
import shapely

from engine.play.asks import Procedure
from engine.play.dice import break_tie
from engine.play.facts import Add, Fact, Note
from engine.play.game import Now
from engine.play.state import State
from engine.table.arrays import Floats
from engine.table.features import Feature
from engine.table.pieces import Side
from engine.table.records import Point
from engine.table.stances import Stances
from engine.tactics.ai.ground import exposure
from engine.tactics.battlefield import Battlefield
from engine.tactics.ground.contact import is_in, occupies, spot_at
from engine.tactics.moving.setting_down import INSIDE, Worth, set_down, within
from engine.tactics.muster.enemy_table import Strengths, roll_an_encounter
from engine.tactics.muster.missions import objectives_of
from engine.tactics.muster.recruiting import TEMPLATES, Recruits, recruit, unit_count
from engine.tactics.muster.tally import count_of, kinds_of
from engine.tactics.progress import Progress
from engine.tactics.rolling import d6, roll
from engine.tactics.troops.units import Unit

OVERKILL = 1.5
LARGE_FORCE = 7
RIGHT_BEHIND = 6
NEAR_AN_EDGE = 3 / 12
"""Of the table's width."""


def distance_to(feature: Feature, point: Point | Floats) -> float:
    return float(feature.footprint.shape.distance(shapely.Point(point)))


def has_room_for(state: State, units: Sequence[str]) -> bool:
    """Under the Overkill cap."""
    return count_of(state, "enemy") + sum(map(unit_count, units)) <= OVERKILL * count_of(state, "player")


def enter(field: Battlefield, recruits: Recruits, at: Point | Floats, worth: Worth | None = None) -> Iterator[Fact]:
    yield recruits.record
    crowded = field.after([recruits.record, *(Add(figure=each) for each in recruits.figures)])
    troopers = [crowded.trooper(each.id) for each in recruits.figures]
    yield from (Add(figure=each) for each in set_down(crowded, troopers, at, worth))


def arrive(
    now: Now, name: str, at: Point | Floats, worth: Worth | None = None, *, has_acted: bool = False
) -> Procedure[Unit]:
    recruits = recruit(now(), name, Progress.of(now()).species, "enemy")
    yield from enter(Battlefield.of(now), recruits, at, worth)
    field = Battlefield.of(now)
    unit = field.unit_of(field.trooper(recruits.figures[0].id))
    yield unit.set(f"{unit.label} arrives.", acted=has_acted)
    return unit


def vantage_points(field: Battlefield, target: Unit) -> list[tuple[Feature, Worth]]:
    """The features that have sight of it, furthest first, each with where in it to stand."""

    def sees(places: Stances) -> Floats:
        return exposure(field, target.lead, places)[0].astype(float)

    def worth_in(feature: Feature) -> Worth:
        return lambda places: INSIDE * (is_in(feature, places) + 2 * sees(places))

    found = []
    for feature in sorted(field.land.landmarks, key=lambda each: -distance_to(each, target.centre)):
        rim = feature.footprint.shape.buffer(-0.6 if feature.kind in ("area", "interior") else 0.7).boundary
        spots = shapely.get_coordinates(shapely.segmentize(rim, 1))
        if len(spots) and sees(spot_at((0, 0)).elsewhere(spots, field.land.scene.surface_at(spots))).any():
            found.append((feature, worth_in(feature)))
    return found


def strengths(state: State, has_objectives: bool) -> Strengths:
    count = count_of(state, "player") + Battlefield.on(state.table).options.extra_units
    return Strengths(kinds_of(state, "player"), kinds_of(state, "enemy"), count, has_objectives)


def reinforcements(now: Now) -> Procedure[None]:
    """A large force rolls twice in the first three rounds. A roll that would pass the limit brings nobody."""
    progress = Progress.of(now())
    for _ in range(1 + (count_of(now(), "player") >= LARGE_FORCE and progress.round <= 3)):
        sides = strengths(now(), bool(objectives_of(Battlefield.of(now), "enemy")))
        limit = {"limited": sides.your_count + 1, "strong": sides.your_count * OVERKILL}.get(
            str(progress.reinforcements), np.inf
        )
        units = yield from roll_an_encounter(now, sides)
        if not units or sides.joined_by(units).their_count > limit:
            yield Note(text="No more of the enemy come.")
        else:
            yield from _bring_on(
                now, [part.strip() for unit in units for part in unit.split("+")], any("+" in each for each in units)
            )


def _bring_on(now: Now, names: Sequence[str], is_mechanized: bool) -> Procedure[None]:
    """Vehicles come first, since a squad that comes with one stands just before or behind it."""
    vehicle, feature = None, None
    for name in sorted(names, key=lambda each: TEMPLATES[each].type != "vehicle"):
        field, kind = Battlefield.of(now), TEMPLATES[name].type
        if kind == "vehicle":
            inwards = sum((yield from roll(now, "arrival", "Inches from the enemy's edge", count=3)))
            vehicle = yield from arrive(
                now, name, ((yield from _section(now, field)), field.table.size[1] - field.far(inwards))
            )
        elif vehicle:
            way = yield from break_tie((-1, 1), "arrival", "Before the vehicle or behind it")
            squad = yield from arrive(
                now, name, np.add(vehicle.centre, (0, way * (vehicle.lead.stance.base.reach + 1)))
            )
            yield from [squad.set(transport=vehicle.id)] * is_mechanized
        elif kind == "individual" and (squads := [each for each in field.units("enemy") if len(each) > 1]):
            nearest = sorted(squads, key=lambda each: field.depth(each, "player"))[:6]
            yield from arrive(now, name, (yield from break_tie(nearest, "arrival", "With which squad")).centre)
        elif kind == "weapon-team" and (spot := (yield from _overlooking(field))):
            yield from arrive(now, name, within(spot[0])[0], spot[1])
        else:
            if name == "Recon squad":
                feature = yield from _on_a_flank(now, field)
            elif kind == "squad" and feature is None:
                feature = yield from _forward_feature(now, field)
            place = within(feature) if feature else (((yield from _section(now, field)), field.table.size[1]), None)
            yield from arrive(now, name, *place)


def _section(now: Now, field: Battlefield) -> Procedure[float]:
    return ((yield from d6(now, "arrival", "Which sixth of the edge")) - 0.5) * field.table.size[0] / 6


def _is_held(field: Battlefield, feature: Feature, side: Side | None) -> bool:
    return any(occupies(each, feature) for each in field.units(side))


def _forward_feature(now: Now, field: Battlefield) -> Procedure[Feature | None]:
    reach = field.far(
        sum((yield from roll(now, "arrival", "Inches from the enemy's edge", count=Progress.of(now()).round)))
    )

    def is_open(feature: Feature) -> bool:
        is_behind = (
            feature.footprint.centre[1] < each.centre[1] and distance_to(feature, each.centre) < RIGHT_BEHIND
            for each in field.units("player")
        )
        return field.table.size[1] - feature.footprint.shape.bounds[3] <= reach and not (
            _is_held(field, feature, "player") or any(is_behind)
        )

    return min(filter(is_open, field.land.landmarks), key=lambda each: each.footprint.centre[1], default=None)


def _on_a_flank(now: Now, field: Battlefield) -> Procedure[Feature | None]:
    width, depth = field.table.size
    x = yield from break_tie((0, width), "arrival", "Which flank")
    edge = shapely.LineString([(x, 0), (x, depth)])
    near = sorted(
        (each for each in field.land.landmarks if each.footprint.shape.distance(edge) <= NEAR_AN_EDGE * width),
        key=lambda each: -each.footprint.centre[1],
    )
    counted = near[: (yield from d6(now, "arrival", "How many features along"))]
    return next((each for each in reversed(counted) if not _is_held(field, each, None)), None)


def _overlooking(field: Battlefield) -> Procedure[tuple[Feature, Worth] | None]:
    marks = [each for each in field.units("player") if not each.is_an_individual]
    if not marks:
        return None
    points = vantage_points(field, (yield from break_tie(marks, "arrival", "Facing which unit")))
    return next((each for each in points if each[0].footprint.centre[1] > field.table.size[1] / 2), None)
