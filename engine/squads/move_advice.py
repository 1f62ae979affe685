"""Finds a small change to a unit's move that would gain it a shot, or else cover."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np

from engine.play.advice import Advice
from engine.play.shifts import (
    MAX_ENEMIES,
    MAX_TRIED,
    ROUNDING,
    Shift,
    TriedMove,
    first_few,
    into_cover,
    places_after,
    shifts_for,
)
from engine.play.wording import listed
from engine.squads.pending_moves import F, PendingMove
from engine.squads.previews import MovePreviewOf
from engine.squads.trips import Trip
from engine.squads.troops import Squad
from engine.table.arrays import EPSILON, Bools
from engine.table.footing import FloorFinder
from engine.table.stances import Stances

MAX_NAMED = 3

P = TypeVar("P", bound=MovePreviewOf[Any, Squad])
U = TypeVar("U", bound=Squad)


class MoveAdviserOf(ABC, Generic[F, U, P]):
    """Rates many places at once, and then tries the best few as if the player had put the figures there.

    A squad is advised only when some of its figures have gone too far to fire.
    """

    def __init__(self, field: F, preview: P, pending: PendingMove[F]) -> None:
        self.field, self.preview, self._pending = field, preview, pending
        self._placed = [trip for trip in preview.trips if trip.goes_somewhere and trip.figure in pending.puts]

    @abstractmethod
    def preview_of(self, trips: Sequence[Trip]) -> P: ...

    @abstractmethod
    def allowances(self, trip: Trip) -> tuple[float, float]:
        """Return how far the figure can go if its unit is to fire, and how far at most."""

    @abstractmethod
    def is_hasty(self, trip: Trip) -> bool:
        """Tell whether the trip is too long for the unit to fire after it."""

    @abstractmethod
    def is_plain(self, preview: P) -> bool:
        """Tell whether a move is one that advice may be given on, or may lead to."""

    @abstractmethod
    def volleys(self, preview: P) -> dict[str, float]:
        """Return the worth of the fire that a move allows, by the id of its target."""

    @abstractmethod
    def reach(self) -> float:
        """Return the unit's longest range, or 0 if it cannot fire after any move."""

    @abstractmethod
    def known_enemies(self) -> list[U]:
        """Return the enemies that are not hidden, nearest first."""

    @abstractmethod
    def is_armed(self, enemy: U) -> bool: ...

    @abstractmethod
    def exposure(self, enemy: U, places: Stances) -> tuple[Bools, Bools]:
        """Return whether the enemy's nearest figure would see the unit at each place, and whether in the open."""

    @abstractmethod
    def is_in_cover(self, preview: P, enemy: str) -> bool:
        """Tell whether no figure of that enemy sees the unit in the open after a move."""

    def advice(self) -> Advice | None:
        if not (self._placed and self.is_plain(self.preview) and self._enemies):
            return None
        return self._for_a_shot() or self._for_cover()

    def _for_a_shot(self) -> Advice | None:
        hasty = [trip for trip in self._placed if self.is_hasty(trip)]
        trips = self._placed if self._is_alone else hasty
        if not (trips and self.reach()) or self._worth:
            return None
        allowances = {trip: self.allowances(trip)[0] for trip in trips}
        shifts = self._shifts(allowances)
        for shift in (
            self._into_sight(shifts, is_hasty=bool(hasty)) if self._is_alone and shifts else shifts[:MAX_TRIED]
        ):
            if there := self._tried(shift, allowances):
                volleys = self.volleys(there)
                if targets := [each for each in self._enemies if each.id in volleys]:
                    target = max(targets, key=lambda each: volleys[each.id])
                    return self._advice(shift, trips, f"would let {there.unit.label} fire at {target.label}")
                if not self._is_alone:
                    break
        return None

    def _into_sight(self, shifts: Sequence[Shift], *, is_hasty: bool) -> list[Shift]:
        """Pick a few shifts that bring an enemy into sight and range, or keep one there as they end the haste."""
        places = places_after(self.preview.moved.lead.stance, shifts)
        gains = np.zeros(len(shifts), dtype=bool)
        for enemy in self._enemies[:MAX_ENEMIES]:
            ranges = [self.field.range_between(places, each.stance) for each in enemy.combatants]
            if (is_a_target := np.min(ranges, axis=0) <= self.reach()).any():
                is_a_target &= self.exposure(enemy, places)[0]
                gains |= is_a_target[1:] & (is_hasty or not is_a_target[0])
        return first_few(shifts, gains)

    def _for_cover(self) -> Advice | None:
        """Advise a shift into cover that takes no more haste, and does not weaken the unit's fire."""
        threats = [each for each in self._enemies if self.is_armed(each)][:MAX_ENEMIES]
        if not (self._is_alone and threats):
            return None
        (trip,) = self._placed
        to_fire, at_most = self.allowances(trip)
        allowances = {trip: at_most if self.is_hasty(trip) else to_fire}
        if not (shifts := self._shifts(allowances)):
            return None
        places = places_after(self.preview.moved.lead.stance, shifts)
        index, sheltered = into_cover(shifts, [self.exposure(each, places)[1] for each in threats])
        threat = threats[index]
        for shift in () if not sheltered or self.is_in_cover(self.preview, threat.id) else sheltered:
            there = self._tried(shift, allowances)
            if there and self.is_in_cover(there, threat.id) and self._keeps_its_fire(there):
                return self._advice(shift, [trip], f"would give {there.unit.label} cover from {threat.label}")
        return None

    @property
    def _is_alone(self) -> bool:
        return len(self.preview.unit) == 1

    @cached_property
    def _enemies(self) -> list[U]:
        return self.known_enemies()

    @cached_property
    def _worth(self) -> float:
        return max(self.volleys(self.preview).values(), default=0)

    def _keeps_its_fire(self, there: P) -> bool:
        return not self._worth or max(self.volleys(there).values(), default=0) >= self._worth - EPSILON

    def _shifts(self, allowances: dict[Trip, float]) -> list[Shift]:
        """List the shifts that are open to those trips. A figure that only follows moves too, and is no obstacle."""
        after = self.preview.after
        following = {trip.figure for trip in self.preview.trips} - self._pending.puts.keys()
        moving = following | {trip.figure for trip in allowances}
        others = [(each.stance, 0.0) for each in after.combatants if each.id not in moving]
        moves = []
        for trip, allowance in allowances.items():
            floor_finder = FloorFinder(after.scene, after.table.size, after.combatant(trip.figure).stance, others)
            moves.append(TriedMove(floor_finder, trip.path, trip.cost, allowance))
        return shifts_for(moves)

    def _tried(self, shift: Shift, allowances: dict[Trip, float]) -> P | None:
        """Preview the shifted move, unless a figure would be over its allowance or anything new would be wrong."""
        puts = {trip: shift.applied_to(self._pending.puts[trip.figure], trip.end) for trip in allowances}
        trips = {trip.figure: trip for trip in self._pending.changed_by(puts.values()).trips(self.field)}
        for old, put in puts.items():
            new = trips.get(old.figure)
            if (
                not new
                or new.warnings
                or new.cost > allowances[old] + ROUNDING
                or math.dist(new.end, put.at) > ROUNDING
            ):
                return None
        there = self.preview_of([*trips.values()])
        return there if self.is_plain(there) and {*there.warnings()} <= {*self.preview.warnings()} else None

    def _advice(self, shift: Shift, trips: Sequence[Trip], gain: str) -> Advice:
        movers = [self.preview.after.combatant(trip.figure) for trip in trips]
        names = [each.label for each in movers]
        if len(names) > MAX_NAMED:
            names[MAX_NAMED - 1 :] = [f"the other {len(names) - MAX_NAMED + 1} marked"]
        whom = "" if len(movers) == len(self.preview.unit) else f"for {listed(names)} "
        return shift.advice(whom + gain, [each.outline() for each in movers])
