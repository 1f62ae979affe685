"""A unit's move while the player is still making it."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import Generic, Self, TypeVar

import numpy as np

from engine.play.asks import Option, Place, Placement, Procedure, unless_edited
from engine.play.game import Now
from engine.play.state import State
from engine.play.wording import counted, inches
from engine.squads.field import Field
from engine.squads.marks import trails
from engine.squads.trips import LEEWAY, Trip, facts_of
from engine.squads.troops import Squad, SquadCombatant
from engine.table.arrays import EPSILON
from engine.table.headings import turn_between
from engine.table.pieces import Table
from engine.table.records import Point, Position
from engine.table.resting import resting_place, why_shifted

NUDGE = 0.3
SLIGHT_TURN = 10

F = TypeVar("F", bound=Field)


@dataclass(frozen=True)
class Movement(Generic[F]):
    """A game's rules for the moves that a player makes."""

    field_of: Callable[[Now], F]
    judge: Callable[[F, Placement], Trip]
    """Returns the trip that a figure is taken to have made to where it was put."""
    follow: Callable[[F, Sequence[Trip], Mapping[str, Point]], Sequence[Trip]]
    """Returns the trips by which other figures keep up, each as near its destination as it can get."""


def is_a_nudge(field: Field, put: Placement) -> bool:
    combatant = field.combatant(put.figure)
    turn = 0 if put.heading is None else abs(turn_between(combatant.figure.heading, put.heading))
    has_turned = turn > SLIGHT_TURN and field.heeds_facing(combatant)
    return math.dist(put.at, combatant.figure.position) <= NUDGE + EPSILON and not has_turned


def straight_trip(field: Field, put: Placement) -> Trip:
    """Return a straight trip to where the figure would come to rest, ignoring its own unit, which may yet move."""
    combatant = field.combatant(put.figure)
    others = tuple(each.figure for each in field.combatants if each.unit != combatant.unit)
    end = resting_place(field.table.model_copy(update={"figures": others}), combatant.figure, put.at[:2], put.at[2])
    path = combatant.stance.position(), end
    return Trip(combatant.id, path, round(math.dist(*path), 2))


def no_way(combatant: SquadCombatant, straight: Trip) -> Trip:
    return replace(straight, warnings=(f"{combatant.label} has no route to that place.",))


def leads(field: Field, combatant: SquadCombatant) -> bool:
    """Return whether figures with no miniature of their own follow this one."""
    return bool(combatant.figure.miniature) or combatant is field.unit_of(combatant).lead


def followers_hint(unit: Squad) -> str:
    tagged = sum(bool(each.figure.miniature) for each in unit.combatants)
    return (
        f"Move its {counted(tagged, 'tagged figure')}, and the untagged ones follow." if 0 < tagged < len(unit) else ""
    )


class PendingMove(Generic[F]):
    def __init__(self, movement: Movement[F], unit: str) -> None:
        self._movement, self._unit = movement, unit
        self.puts: dict[str, Placement] = {}
        self._advice: Sequence[Trip] = ()
        self._table: Table | None = None
        self._judged: dict[Placement, Trip] = {}

    def put(self, put: Placement) -> None:
        self.puts[put.figure] = put

    def changed_by(self, puts: Iterable[Placement]) -> Self:
        """Return the move as it would be after more placings, and leave this one as it is."""
        changed = copy(self)
        changed.puts, changed._judged = self.puts | {put.figure: put for put in puts}, dict(self._judged)
        return changed

    def take_advice(self, trips: Sequence[Trip]) -> None:
        self.puts, self._advice = {}, trips

    def turn(self, field: F, degrees: float) -> None:
        shown = field.after(facts_of(self.trips(field)))
        for each in (shown.combatant(one.id) for one in self._figures(field)):
            self.put(Placement(figure=each.id, at=each.figure.position, heading=(each.figure.heading + degrees) % 360))

    def trips(self, field: F) -> list[Trip]:
        if field.table is not self._table:
            self._table, self._judged = field.table, {}
        combatants = {each.id: each for each in self._figures(field)}
        for put in self.puts.values():
            if put.figure in combatants and put not in self._judged and not is_a_nudge(field, put):
                self._judged[put] = self._judge(field, put)
        trips = [self._judged[put] for put in self.puts.values() if put in self._judged]
        advice = [trip for trip in self._advice if trip.figure in combatants.keys() - self.puts]
        advice = [trip for trip in advice if math.dist(trip.path[0], combatants[trip.figure].figure.position) < LEEWAY]
        guides = [trip for trip in trips if trip.goes_somewhere and leads(field, combatants[trip.figure])]
        rest = [each for each in combatants.values() if not (each.figure.miniature or each.id in self.puts)]
        if advice or not (guides and rest):
            return [*trips, *advice]
        shift = np.mean([np.subtract(trip.end[:2], trip.path[0][:2]) for trip in guides], axis=0)
        return [*trips, *self._movement.follow(field, trips, {each.id: tuple(shift + each.figure.at) for each in rest})]

    def _judge(self, field: F, put: Placement) -> Trip:
        trip = self._movement.judge(field, put)
        shifted = why_shifted(field.table, field.combatant(put.figure).figure, put.at[:2], trip.end)
        return replace(trip, warnings=(*shifted, *trip.warnings))

    def _figures(self, field: Field) -> Sequence[SquadCombatant]:
        unit = field.get(self._unit)
        return unit.combatants if unit else ()


def trial_move(movement: Movement[F], table: Table, figure: str, place: Position) -> tuple[F, list[Trip]]:
    """Return the field and the trips of a hypothetical first move, in which the whole unit follows that figure."""
    untagged = (
        each.model_copy(update={"miniature": each.id if each.id == figure else None, "moved": False})
        for each in table.figures
    )
    field = movement.field_of(lambda: State(table.model_copy(update={"figures": tuple(untagged)})))
    pending = PendingMove(movement, field.combatant(figure).unit)
    pending.put(Placement(figure=figure, at=place))
    return field, pending.trips(field)


def short_move(movement: Movement[F], now: Now, unit_id: str, allowance: float) -> Procedure[list[Trip]]:
    """Let the player make a short move outside an activation, and return its trips."""
    pending = PendingMove(movement, unit_id)
    while unit := (field := movement.field_of(now)).get(unit_id):
        trips = pending.trips(field)
        too_far = [trip for trip in trips if trip.cost > allowance + LEEWAY]
        reply = yield from unless_edited(
            Place(
                key="shuffle",
                prompt=f"Move any of {unit.label} up to {inches(allowance)}.",
                figure=unit.lead.id,
                movers=tuple(each.id for each in unit.combatants),
                trying=tuple(facts_of(trips)),
                warnings=(
                    *(warning for trip in trips for warning in trip.warnings),
                    *(f"{field.combatant(trip.figure).label} has gone {inches(trip.cost)}." for trip in too_far),
                ),
                marks=tuple(trails(trips, too_far)),
                options=(Option(key="done", label="Done", rank="main"),),
            )
        )
        if isinstance(reply, Placement):
            pending.put(reply)
        elif reply:
            return trips
    return []
