"""Finds a small change to a player's move that would gain a shot, or else cover."""

from dataclasses import replace

import numpy as np

from engine.five_parsecs.figures.combatant import Combatant
from engine.five_parsecs.firing.aim import Aim, Firer
from engine.five_parsecs.firing.view import View
from engine.five_parsecs.turns.activation_preview import ActivationPreview, Draft, is_a_nudge
from engine.five_parsecs.turns.movement import Movement
from engine.play.advice import Advice
from engine.play.asks import Placement
from engine.play.shifts import (
    DISTANCES,
    MAX_ENEMIES,
    ROUNDING,
    Shift,
    TriedMove,
    first_few,
    into_cover,
    places_after,
    shifts_for,
)
from engine.table.arrays import Bools
from engine.table.grouping import grouped
from engine.table.stances import Stances

HIGHEST_FACE = 6
MAX_TARGETS = 6


def advice_on(preview: ActivationPreview) -> Advice | None:
    if not (preview.movement and preview.draft.put) or preview.must_confirm or preview.touched:
        return None
    adviser = _Adviser(preview, preview.movement, preview.draft.put)
    return adviser.for_a_shot() or adviser.for_cover()


class _Adviser:
    """Rates many places at once, and then tries the best few as if the player had put the figure there."""

    def __init__(self, preview: ActivationPreview, movement: Movement, put: Placement) -> None:
        self._preview, self._movement, self._put = preview, movement, put
        self._field, self._mover = preview.before, preview.mover
        self._opponents = [self._field.combatants[each.index] for each in preview.field.opponents(preview.combatant)]
        self._shot = _easiest_shot(preview)

    def for_a_shot(self) -> Advice | None:
        if self._shot or self._preview.attack or not self._preview.guns:
            return None
        shifts = self._shifts(self._movement.speed)
        for shift in first_few(shifts, self._has_a_shot(places_after(self._preview.combatant.stance, shifts))[1:]):
            if (there := self._tried(shift, self._movement.speed)) and (shot := _easiest_shot(there)):
                return self._advice(shift, f"would let {self._mover.label} fire at {shot[1].label}")
        return None

    def for_cover(self) -> Advice | None:
        """Advise a shift into cover that neither starts a Dash nor makes the figure's shot harder."""
        allowance = self._movement.limit if self._movement.is_dash else self._movement.speed
        threats = [each for each in self._opponents if each.profile.guns][:MAX_ENEMIES]
        if not (threats and (shifts := self._shifts(allowance))):
            return None
        places = places_after(self._preview.combatant.stance, shifts)
        threat, sheltered = into_cover(shifts, self._is_open_to(threats, places))
        for shift in sheltered:
            if (there := self._tried(shift, allowance)) and self._keeps_its_shot(there):
                return self._advice(shift, f"would give {self._mover.label} cover from {threats[threat].label}")
        return None

    def _shifts(self, allowance: float) -> list[Shift]:
        floor_finder = self._field.floor_finder(self._mover, self._opponents)
        return shifts_for([TriedMove(floor_finder, self._movement.path, self._movement.cost, allowance)])

    def _has_a_shot(self, places: Stances) -> Bools:
        guns, found = self._preview.guns, np.zeros(len(places), dtype=bool)
        reach = max(gun.range for gun in guns) + DISTANCES[-1]
        near = [each for each in self._opponents[:MAX_TARGETS] if self._preview.combatant.range_to(each) <= reach]
        for indices, targets in self._field.batches_by_shape(near):
            rows, columns = np.indices((len(places), len(indices))).reshape(2, -1)
            firer = Firer(self._field, self._mover, places[rows], np.ones(len(rows), dtype=bool))
            aim = Aim(firer, targets[columns], indices[columns])
            found[rows[np.min([aim.to_hit(gun) for gun in guns], axis=0) <= HIGHEST_FACE]] = True
        return found

    def _is_open_to(self, threats: list[Combatant], places: Stances) -> list[Bools]:
        """Tell at which places each threat has the figure in the open. Those that see alike are judged at once."""
        field, is_open = self._field, dict[Combatant, Bools]()
        for alike in grouped(threats, lambda each: (each.stance.base, each.stance.height, field.sight_rules(each))):
            viewers, rows = np.indices((len(alike), len(places))).reshape(2, -1)
            stances = Stances.joined([each.stance for each in alike])
            view = View(field.scene, stances[viewers], places[rows], field.sight_rules(alike[0]))
            is_open.update(zip(alike, (view.sight & ~view.cover).reshape(len(alike), -1), strict=True))
        return [is_open[each] for each in threats]

    def _tried(self, shift: Shift, allowance: float) -> ActivationPreview | None:
        """Preview the shifted move, unless it is over the allowance or would have any other consequence."""
        table, put = self._field.table, shift.applied_to(self._put, self._put.at)
        draft = replace(Draft.picked_up(table, put), weapon=self._preview.draft.weapon)
        if is_a_nudge(table, put) or draft.put != put:
            return None
        there = ActivationPreview(table, draft)
        is_within = there.movement and there.movement.cost <= allowance + ROUNDING
        return there if is_within and not (there.must_confirm or there.touched or any(there.warnings())) else None

    def _keeps_its_shot(self, there: ActivationPreview) -> bool:
        if not self._shot:
            return not self._preview.attack
        shot = _easiest_shot(there)
        return shot is not None and shot[0] <= self._shot[0]

    def _advice(self, shift: Shift, gain: str) -> Advice:
        moved = self._preview.combatant
        return shift.advice(gain, [moved.stance.base.polygon(moved.figure.at)])


def _easiest_shot(preview: ActivationPreview) -> tuple[int, Combatant] | None:
    """Return the lowest number to hit that a die can show, and the nearest target that needs it."""
    shots = ((min(by_gun.values()), target) for target, by_gun in preview.numbers.items())
    return min((shot for shot in shots if shot[0] <= HIGHEST_FACE), key=lambda shot: shot[0], default=None)
