"""The prompt and the buttons of a player's activation."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any, Literal

import numpy as np

from engine.five_parsecs.combat.volley import Volley
from engine.five_parsecs.turns.activations import Deed
from engine.five_parsecs.turns.fighting import rulings
from engine.five_parsecs.turns.gadgets import gadgets_in_hand
from engine.five_parsecs.turns.objectives import handling
from engine.five_parsecs.turns.problems import problems
from engine.five_parsecs.turns.stars import going_berserk
from engine.five_parsecs.turns.trial import Draft, Trial
from engine.five_parsecs.turns.trips import gaits, reach_areas
from engine.play.asks import Ask, Menu, Place, Put, Rank
from engine.play.marks import Mark
from engine.table.approach import nearest_contact

Command = Literal["done", "confirm", "back", "hold", "reroute", "knocked"]

TABS = 1.25
"""Two bases may be this far apart when their tabs touch."""


class Prompt:
    def __init__(self, trial: Trial) -> None:
        self._trial = trial
        self.menu: Menu[Draft | Deed | Command] = Menu()
        if trial.must_confirm or len(trial.touched) > 1:
            self.menu.add("confirm", "confirm", "Brawl" if trial.touched else "Confirm the move", rank="main")
        else:
            self._offer_targets()
            self._offer_weapons()
            is_flagged = trial.trip and trial.trip.warnings
            rank = "more" if trial.touched else "plain" if trial.attack or is_flagged else "main"
            label = "Done, without attacking" if trial.attack else "Done anyway" if is_flagged else "Done"
            self.menu.add("done", "done", label, rank=rank)
            for deed in () if trial.touched and trial.trip else self._deeds():
                self.menu.add(deed, deed.label, deed.label, detail=deed.detail, rank=deed.rank)
        self._offer_contact()
        self._offer_routes()
        if trial.is_untouched:
            if trial.mover.profile.quick and not (trial.trip or trial.mover.profile.holding):
                self.menu.add("hold", "hold", "Hold")
            self.menu.add("back", "back", "Cancel", rank="more" if trial.trip else "plain")

    def ask(self, others: tuple[str, ...]) -> Ask[Any]:
        """Moving one of the `others` would start its activation."""
        trial, mover = self._trial, self._trial.mover
        fields: dict[str, Any] = {
            "prompt": f"{self._words()}.",
            "figure": mover.id,
            "movers": (mover.id, *others) if mover.may_move else others,
            "marks": tuple(self._marks()),
            "backdrop": self._reach,
            "options": self.menu.options,
            "trying": trial.move,
        }
        if trial.attack:
            attempt = trial.attack.attempt(**fields)
            return replace(attempt, warnings=(*trial.warnings(), *attempt.warnings))
        return Place(
            key="activation",
            hint="Try as many places as you like." if mover.may_move else "",
            reasons=trial.shot.reasons() if trial.shot else (),
            warnings=tuple(trial.warnings()),
            **fields,
        )

    def _words(self) -> str:
        trial, trip, name = self._trial, self._trial.trip, self._trial.mover.label
        if trial.attack:
            return f"{name} {trip.phrase} and {trial.attack.phrase}" if trip else f"{name} {trial.attack.phrase}"
        if trial.shot:
            return f"{name} has no shot at {trial.shot.target.label}: {trial.shot.verdict}"
        if trip and (trial.must_confirm or trial.touched):
            return f"{name} {trip.phrase}"
        if trip:
            return f"{name} {trip.phrase}, and has no shot{' that can hit' if trial.shots else ''}"
        return f"Move {name}" if trial.mover.may_move else f"{name} has moved"

    def _marks(self) -> Iterator[Mark]:
        trial = self._trial
        chosen = trial.attack.line if trial.attack else trial.shot.line() if trial.shot else None
        if trial.trip:
            yield trial.trip.trail
        if chosen:
            yield chosen.model_copy(update={"chosen": True})
        yield from (shot.line() for shot in trial.shots if not (chosen and shot.target.id == chosen.target))

    def _reach(self) -> Iterator[Mark]:
        field, mover = self._trial.before, self._trial.mover
        if mover.may_move:
            yield from reach_areas(field, mover, field.speed(mover), may_dash=not mover.profile.attacked_with)

    def _offer_targets(self) -> None:
        """A figure that cannot be shot at has no button, but a tap on it tells why not."""
        trial, draft, chosen = self._trial, self._trial.draft, self._trial.shot
        if chosen:
            for ruling, label, rank in rulings(chosen):
                self.menu.add(replace(draft, target=chosen.target.id, ruling=ruling), ruling, label, rank=rank)
        legal = {shot.target: shot for shot in trial.shots}
        for other in (
            dict.fromkeys([*legal, *trial.field.opponents(trial.combatant)]) if trial.combatant.ready_guns else ()
        ):
            add = partial(
                self.menu.add, replace(draft, target=other.id, ruling=None), f"at:{other.id}", figure=other.id
            )
            if chosen and other is chosen.target:
                continue
            if other in legal:
                add(f"{other.label}, {legal[other].to_hit}+", detail=legal[other].odds)
            else:
                add(other.label, rank="tap")

    def _offer_weapons(self) -> None:
        trial = self._trial
        guns = {gun.name: gun for gun in trial.combatant.ready_guns}
        in_use = trial.shot.weapon.name if trial.shot and trial.shot.weapon else trial.draft.weapon
        for name, gun in guns.items() if len(guns) > 1 or trial.touched else ():
            if name != in_use:
                armed = replace(trial.draft, weapon=name)
                self.menu.add(armed, f"with:{name}", f"Use the {name}", detail=gun.summary, rank="more")

    def _offer_contact(self) -> None:
        trial, draft = self._trial, self._trial.draft
        near = trial.field.within(TABS, trial.combatant) if trial.mover.may_move and not trial.touched else ()
        for other in filter(trial.combatant.opposes, near):
            walker = trial.before.walker(trial.mover, 0, trial.before.combatant(other.id))
            if spot := nearest_contact(walker, other.stance, np.array(trial.combatant.figure.position)):
                put = draft.put.model_copy(update={"at": spot}) if draft.put else Put(figure=draft.figure, at=spot)
                self.menu.add(
                    Draft(draft.figure, put, draft.via, draft.gait), f"touch:{other.id}", f"It touches {other.label}"
                )

    def _offer_routes(self) -> None:
        draft, trip = self._trial.draft, self._trial.trip
        if not (trip and draft.put):
            return
        rank: Rank = "plain" if trip.warnings else "more"
        for gait in gaits(self._trial.mover, draft.put.at):
            if gait != trip.gait:
                self.menu.add(replace(draft, gait=gait), gait, f"It went {gait}", rank=rank)
        self.menu.add("reroute", "reroute", "Change the route", rank=rank)
        if draft.via:
            self.menu.add(replace(draft, via=()), "shortest", "Take the shortest route", rank="more")
        self.menu.add("knocked", "knocked", "It was only knocked", rank="more")

    def _deeds(self) -> Iterator[Deed]:
        trial = self._trial
        yield from handling(trial.field, trial.combatant)
        yield from gadgets_in_hand(trial.field, trial.combatant)
        if isinstance(trial.attack, Volley):
            yield from going_berserk(trial.combatant, trial.attack.weapon)
        yield from problems(trial.combatant)
