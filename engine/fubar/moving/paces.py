"""The distances that figures may move, and the moves that a unit has left (Activation; Vehicles)."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.fubar.battlefield import Battlefield
from engine.fubar.troops.combatant import Combatant
from engine.fubar.troops.units import ACTIONS, Unit
from engine.squads.trips import LEEWAY, Trip

DEFAULT_LOSS = 3.5
"""The inches that difficult ground is assumed to cost before its die is rolled."""


class Pace(NamedTuple):
    rough: float
    clear: float

    def allows(self, trip: Trip) -> bool:
        return trip.cost - LEEWAY - trip.uncertainty <= (self.rough if trip.is_slowed else self.clear)


def move_lengths(unit: Unit, combatant: Combatant, moves: int) -> list[float]:
    """Return the length of each of that many moves. A vehicle's whole speed is two moves."""
    markers, speed = unit.markers, combatant.handling.speed
    if markers.leap and combatant.has("jump-pistons"):
        return [markers.leap[1]]
    plain = speed / ACTIONS if combatant.is_a_vehicle else speed + (combatant.profile.faction == "Silmn" and speed > 0)
    gallop = (*(markers.gallop if combatant.has("mounted") else ()), 0, 0)
    return [plain + gallop[move] + (markers.haste if move == 0 else 0) for move in range(moves)]


def pace(field: Battlefield, combatant: Combatant, moves: int, guess: float = 0) -> Pace:
    """Return how far a figure can go in that many moves.

    `guess` stands in for the dice of difficult ground until they are rolled.
    """
    unit = field.unit_of(combatant)
    if unit.markers.impulse is not None:
        return Pace(unit.markers.impulse, unit.markers.impulse)
    lengths = move_lengths(unit, combatant, moves)
    losses = (*unit.markers.rough, 0) if unit.markers.rough else (guess, guess)
    if combatant.is_a_vehicle:
        return Pace(sum(lengths) / 2, sum(lengths))
    return Pace(sum(max(length - loss, 0) for length, loss in zip(lengths, losses, strict=False)), sum(lengths))


def moves_left(unit: Unit) -> int:
    markers, vehicle = unit.markers, unit.lead
    if not unit.is_a_machine:
        return min(markers.actions, 1 if markers.leap else ACTIONS)
    is_grounded = vehicle.chassis == "flyer" and not vehicle.altitude
    if vehicle.is_immobilised or is_grounded or (vehicle.is_a_vehicle and markers.weapons_fired > 1):
        return 0
    is_at_half = "drive" in vehicle.profile.damage or markers.has_touched_the_ground
    return min(markers.actions, max(ACTIONS - is_at_half - markers.moves, 0))


def moves_for(field: Battlefield, trips: Sequence[Trip]) -> int:
    """Return how many Move actions those trips take. A trip that is too long for any takes two."""
    is_short = all(pace(field, field.combatant(trip.figure), 1).allows(trip) for trip in trips)
    return 0 if not trips else 1 if is_short else ACTIONS


def free_to_move(unit: Unit) -> list[Combatant]:
    has_fired = unit.markers.weapons_fired > 0
    return [each for each in unit.combatants if not (each.is_suppressed or (each.is_crew_served and has_fired))]
