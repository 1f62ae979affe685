"""The arrival of a new enemy unit during a battle."""

from collections.abc import Sequence

import shapely

from engine.play.asks import Procedure
from engine.play.game import Now
from engine.play.state import State
from engine.play.thinking import think
from engine.squads.arrivals import enter
from engine.squads.setting_down import PlaceScore
from engine.table.arrays import Floats
from engine.table.features import Feature
from engine.table.pieces import Table
from engine.table.records import Point
from engine.table.stances import Stances, spot_at
from engine.tactics.ai.place_ratings import exposure
from engine.tactics.armies.designs import Design
from engine.tactics.armies.kinds import unit_count
from engine.tactics.battlefield import Battlefield
from engine.tactics.ground.contact import INSIDE_SCORE, is_in
from engine.tactics.ground.spots import distance_to
from engine.tactics.muster.enemy_table import Strengths
from engine.tactics.muster.fielded_units import count_of, kinds_of
from engine.tactics.muster.recruiting import recruit
from engine.tactics.progress import Progress
from engine.tactics.scenarios.skirmish import split_into_individuals
from engine.tactics.troops.units import Unit

OVERKILL = 1.5


def is_a_skirmish(state: State) -> bool:
    return Progress.of(state).scenario.kind == "Skirmish"


def has_room_for(state: State, units: Sequence[str]) -> bool:
    """Return whether the Overkill cap and the scenario allow the enemy those units as well."""
    total = count_of(state, "enemy") + sum(map(unit_count, units))
    return strengths(state, has_objectives=True).allows(units) and total <= OVERKILL * count_of(state, "player")


def arrive(
    now: Now,
    name: str,
    at: Point | Floats,
    worth: PlaceScore | None = None,
    *,
    has_acted: bool = False,
    is_alone: bool = False,
) -> Procedure[Unit]:
    design = Design(kind=name, species=Progress.of(now()).species)
    new_unit = recruit(now(), design, "enemy", most=1 if is_alone else None)
    yield from enter(Battlefield.of(now), new_unit, at, worth)
    unit = Battlefield.of(now).unit(new_unit.id)
    yield unit.set(f"{unit.label} arrives.", acted=has_acted)
    if is_a_skirmish(now()):
        yield from split_into_individuals(Battlefield.of(now).unit_of(unit.lead))
    return unit


def vantage_points(field: Battlefield, target: Unit) -> Procedure[list[tuple[Feature, PlaceScore]]]:
    """Return the features that have sight of a target, furthest first, each with a scoring of the places in it."""
    return think(_vantage_points_on, field.table, target.id)


def _vantage_points_on(table: Table, target_id: str) -> list[tuple[Feature, PlaceScore]]:
    field = Battlefield.on(table)
    target = field.unit(target_id)

    def sees(places: Stances) -> Floats:
        return exposure(field, target.lead, places)[0].astype(float)

    def worth_in(feature: Feature) -> PlaceScore:
        return lambda places: INSIDE_SCORE * (is_in(feature, places) + 2 * sees(places))

    found = []
    for feature in sorted(field.land.landmarks, key=lambda each: -distance_to(each, target.centre)):
        rim = feature.footprint.shape.buffer(-0.6 if feature.kind in ("area", "interior") else 0.7).boundary
        spots = shapely.get_coordinates(shapely.segmentize(rim, 1))
        if len(spots) and sees(spot_at((0, 0)).elsewhere(spots, field.land.scene.surface_at(spots))).any():
            found.append((feature, worth_in(feature)))
    return found


def strengths(state: State, has_objectives: bool) -> Strengths:
    count = count_of(state, "player") + Battlefield.on(state.table).options.extra_units
    return Strengths(kinds_of(state, "player"), kinds_of(state, "enemy"), count, has_objectives, is_a_skirmish(state))
