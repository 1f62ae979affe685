"""Every unit that a side has had in the battle, and what has become of it."""

from collections.abc import Iterator

from engine.play.facts import Set
from engine.play.state import State
from engine.play.wording import first_that_holds
from engine.table.pieces import Figure, Side
from engine.tactics.battlefield import Battlefield
from engine.tactics.troops.profile import NO_VEHICLE, Profile
from engine.tactics.troops.units import Markers, Unit

KINDS = {"individual": "Minor character", "weapon-team": "Mortar team", "vehicle": "APC"}
"""The Enemy Table's unit that stands for each type."""


def units_fielded(state: State, side: Side) -> dict[str, Markers]:
    markers = Battlefield.on(state.table).markers
    return {each.id: markers[each.id] for each in state.table.units if each.side == side and markers[each.id].members}


def count_of(state: State, side: Side) -> float:
    whole = (each for each in units_fielded(state, side).values() if not each.squad)
    return sum(0.5 if each.type == "individual" else 1 for each in whole)


def kinds_of(state: State, side: Side) -> list[str]:
    figures: dict[str, Figure] = {each.id: each for each in (*state.removed, *state.table.figures)}
    kinds = []
    for markers in (each for each in units_fielded(state, side).values() if not each.squad):
        first = figures.get(markers.members[0]) or next(iter(markers.waiting), None)
        vehicle = Profile.of(first).vehicle if first else NO_VEHICLE
        kinds.append(KINDS.get(str(markers.type), "Infantry squad") if vehicle == NO_VEHICLE else vehicle)
    return kinds


def lost(state: State, side: Side, *, is_over: bool) -> dict[str, Markers]:
    """Return a side's lost units. One that never came on is lost when the battle is over (page 77)."""
    forces = Battlefield.on(state.table).forces()
    own = (each for each in forces if each.side == side or each.markers.temper == "berserk")
    fielded = (each for each in own if not (is_over and each.markers.away in ("in reserve", "on its way")))
    left = {each.id for unit in fielded for each in unit.combatants}
    left |= {each.id for each in state.removed if Profile.of(each).got_away}
    units = units_fielded(state, side).items()
    return {unit: markers for unit, markers in units if not (markers.got_away or left & {*markers.members})}


def record_placed_units(field: Battlefield) -> Iterator[Set]:
    """Record the members and type of each unit that was put on the table by hand."""
    for unit in (each for each in field.units() if not (each.markers.members or each.markers.crew_of)):
        matters = not unit.is_an_individual or unit.has("hero", "leader")
        members = [each.id for each in unit.combatants]
        yield unit.set(side=unit.side, type=_type(unit), members=members, worth=int(matters))


def _type(unit: Unit) -> str:
    types = {"vehicle": unit.is_a_vehicle, "individual": unit.is_an_individual, "weapon-team": unit.is_a_gun_crew}
    return first_that_holds(types) or "squad"
