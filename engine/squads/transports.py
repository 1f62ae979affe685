"""Getting into and out of a vehicle. Each game adds who may ride, and what a wreck does to passengers."""

from collections.abc import Iterator

from engine.play.facts import Fact
from engine.play.state import State
from engine.squads.arrivals import come_on, leave_the_table
from engine.squads.field import Field, FieldOf, U_co
from engine.squads.hulls import hatch
from engine.squads.troops import Squad, SquadCombatant
from engine.squads.wrecks import wrecks


def go_aboard(unit: Squad, vehicle: Squad) -> Iterator[Fact]:
    return leave_the_table(unit, "aboard", f"{unit.label} boards {vehicle.label}.", transport=vehicle.id)


def leave_the_vehicle(field: Field, unit: Squad, vehicle: Squad) -> Iterator[Fact]:
    return come_on(field, unit, hatch(vehicle.lead), f"{unit.label} gets out of {vehicle.label}.")


def stranded(field: FieldOf[SquadCombatant, U_co]) -> list[U_co]:
    """Return the units that are aboard a vehicle that is gone."""
    return [each for each in field.forces() if each.markers.away == "aboard" and not field.get(each.markers.transport)]


def leave_the_wreck(field: Field, state: State, unit: Squad) -> Iterator[Fact]:
    hulls = (each for each in reversed(state.removed) if (each.unit or each.id) == unit.markers.transport)
    hull = next(hulls, unit.lead.figure)
    wreck = wrecks(state.table).get(hull.id)
    at = wreck.pose[0] if wreck else hull.at
    return come_on(field, unit, at, f"{unit.label} bails out.")
