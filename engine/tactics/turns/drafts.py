"""A unit's move while the player is still making it."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from engine.play.asks import Option, Place, Procedure, Put, unless_edited
from engine.play.game import Now
from engine.play.marks import Mark
from engine.play.wording import inches
from engine.table.headings import turn_between
from engine.table.pieces import Table
from engine.tactics.battlefield import Battlefield
from engine.tactics.moving.judging import judge
from engine.tactics.moving.squads import follow
from engine.tactics.moving.trips import LEEWAY, Trip, facts_of
from engine.tactics.troops.trooper import Trooper
from engine.tactics.troops.units import Unit

NUDGE = 0.3
SLIGHT_TURN = 10


def is_a_nudge(field: Battlefield, put: Put) -> bool:
    trooper = field.trooper(put.figure)
    turn = 0 if put.heading is None else abs(turn_between(trooper.figure.heading, put.heading))
    has_turned = turn > SLIGHT_TURN and (trooper.is_a_vehicle or field.options.facing)
    return math.dist(put.at, trooper.figure.position) < NUDGE and not has_turned


def leads(unit: Unit, trooper: Trooper) -> bool:
    """Whether figures with no miniature of their own go where it goes."""
    return bool(trooper.figure.miniature) or trooper is unit.lead


class Draft:
    def __init__(self, unit: str) -> None:
        self._unit = unit
        self._puts: dict[str, Put] = {}
        self._advice: Sequence[Trip] = ()
        self._table: Table | None = None
        self._judged: dict[Put, Trip] = {}

    def put(self, put: Put) -> None:
        self._puts[put.figure] = put

    def take_advice(self, trips: Sequence[Trip]) -> None:
        self._puts, self._advice = {}, trips

    def turn(self, field: Battlefield, degrees: float) -> None:
        shown = field.after(facts_of(self.trips(field)))
        for each in (shown.trooper(one.id) for one in self._troopers(field)):
            self.put(Put(figure=each.id, at=each.figure.position, heading=(each.figure.heading + degrees) % 360))

    def trips(self, field: Battlefield) -> list[Trip]:
        if field.table is not self._table:
            self._table, self._judged = field.table, {}
        troopers = {each.id: each for each in self._troopers(field)}
        for put in self._puts.values():
            if put.figure in troopers and put not in self._judged and not is_a_nudge(field, put):
                self._judged[put] = judge(field, troopers[put.figure], put)
        trips = [self._judged[put] for put in self._puts.values() if put in self._judged]
        advice = [trip for trip in self._advice if trip.figure in troopers.keys() - self._puts]
        advice = [trip for trip in advice if math.dist(trip.path[0], troopers[trip.figure].figure.position) < LEEWAY]
        guides = [
            trip
            for trip in trips
            if leads(field.unit_of(troopers[trip.figure]), troopers[trip.figure]) and trip.goes_somewhere
        ]
        rest = [each for each in troopers.values() if not (each.figure.miniature or each.id in self._puts)]
        if advice or not (guides and rest):
            return [*trips, *advice]
        shift = np.mean([np.subtract(trip.end[:2], trip.path[0][:2]) for trip in guides], axis=0)
        return [*trips, *follow(field, trips, {each.id: tuple(shift + each.figure.at) for each in rest})]

    def _troopers(self, field: Battlefield) -> Sequence[Trooper]:
        unit = field.get(self._unit)
        return unit.troopers if unit else ()


def trails(trips: Sequence[Trip], too_far: Sequence[Trip] = ()) -> Iterator[Mark]:
    """Only the longest, and those that break a rule, say how long they are."""
    longest = max(trips, key=lambda trip: trip.cost, default=None)
    for trip in (each for each in trips if each.goes_somewhere):
        is_wrong = trip in too_far or bool(trip.warnings)
        yield trip.trail(
            role="too-far" if is_wrong else "allowed", label=inches(trip.cost) * (is_wrong or trip is longest)
        )


def shuffle(now: Now, unit_id: str, allowance: float) -> Procedure[list[Trip]]:
    """A short move outside an activation."""
    draft = Draft(unit_id)
    while unit := (field := Battlefield.of(now)).get(unit_id):
        trips = draft.trips(field)
        too_far = [trip for trip in trips if trip.cost > allowance + LEEWAY]
        reply = yield from unless_edited(
            Place(
                key="shuffle",
                prompt=f"Move any of {unit.label} up to {inches(allowance)}.",
                figure=unit.lead.id,
                movers=tuple(each.id for each in unit.troopers),
                trying=tuple(facts_of(trips)),
                warnings=tuple(f"{field.trooper(trip.figure).label} has gone {inches(trip.cost)}." for trip in too_far),
                marks=tuple(trails(trips, too_far)),
                options=(Option(key="done", label="Done", rank="main"),),
            )
        )
        if isinstance(reply, Put):
            draft.put(reply)
        elif reply:
            return trips
    return []
