"""Builds the prompt and the buttons of a player's activation."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from typing import Any, Literal

import numpy as np

from engine.five_parsecs.combat.volley import Volley
from engine.five_parsecs.figures.weapons import Weapon
from engine.five_parsecs.firing.shot import Shot
from engine.five_parsecs.turns.activation_preview import ActivationPreview, Draft
from engine.five_parsecs.turns.activations import FigureAction
from engine.five_parsecs.turns.attacks import rulings
from engine.five_parsecs.turns.gadgets import activation_item_actions
from engine.five_parsecs.turns.move_advice import advice_on
from engine.five_parsecs.turns.movement import move_modes, reach_areas
from engine.five_parsecs.turns.objectives import objective_actions
from engine.five_parsecs.turns.problem_solving import problem_solving_actions
from engine.five_parsecs.turns.stars import berserk_actions
from engine.play.asks import Ask, Menu, Place, Placement, Rank
from engine.play.marks import Mark
from engine.play.rulings import Ruling
from engine.table.approach import nearest_contact

Button = Literal["done", "confirm", "back", "hold", "reroute", "knocked"]

TAB_GAP = 1.25
"""The gap that there can be between two bases whose tabs touch."""


class ActivationPrompt:
    def __init__(self, preview: ActivationPreview) -> None:
        self._preview = preview
        self.menu: Menu[Draft | FigureAction | Button] = Menu()
        if preview.must_confirm or len(preview.touched) > 1:
            self.menu.add("confirm", "confirm", "Brawl" if preview.touched else "Confirm the move", rank="main")
        else:
            self._offer_targets()
            self._offer_weapons()
            is_flagged = preview.movement and preview.movement.warnings
            rank = "more" if preview.touched else "plain" if preview.attack or is_flagged else "main"
            label = "Done, without attacking" if preview.attack else "Done anyway" if is_flagged else "Done"
            self.menu.add("done", "done", label, rank=rank)
            for action in () if preview.touched and preview.movement else self._actions():
                self.menu.add(action, action.label, action.label, detail=action.detail, rank=action.rank)
        self._offer_contact()
        self._offer_routes()
        if preview.is_untouched:
            if preview.mover.profile.quick and not (preview.movement or preview.mover.profile.holding):
                self.menu.add("hold", "hold", "Hold", detail="Wait, ready to snap fire")
            self.menu.add("back", "back", "Cancel", rank="more" if preview.movement else "plain")

    def ask(self, others: tuple[str, ...]) -> Ask[Any]:
        """Make the ask. The `others` are the figures that the player may move to start their activations instead."""
        preview, mover = self._preview, self._preview.mover
        fields: dict[str, Any] = {
            "prompt": f"{self._text()}.",
            "figure": mover.id,
            "movers": (mover.id, *others) if mover.may_move else others,
            "marks": tuple(self._marks()),
            "backdrop": self._reach,
            "look": preview.attack.look if preview.attack else preview.shot.look if preview.shot else None,
            "advice": cache(partial(advice_on, preview)),
            "options": self.menu.options,
            "trying": preview.move,
        }
        if preview.attack:
            attempt = preview.attack.attempt(**fields)
            return replace(attempt, warnings=(*preview.warnings(), *attempt.warnings))
        return Place(
            key="activation",
            hint="Try as many places as you like." if mover.may_move else "",
            reasons=preview.shot.reasons() if preview.shot else (),
            warnings=tuple(preview.warnings()),
            **fields,
        )

    def _text(self) -> str:
        preview, movement, name = self._preview, self._preview.movement, self._preview.mover.label
        if preview.attack and movement:
            return f"{name} {movement.phrase} and {preview.attack.phrase}"
        if preview.attack:
            return f"{name} {preview.attack.phrase}"
        if preview.shot:
            return f"{name} has no shot at {preview.shot.target.label}: {preview.shot.verdict}"
        if movement and (preview.must_confirm or preview.touched):
            return f"{name} {movement.phrase}"
        if movement:
            return f"{name} {movement.phrase}, and has no shot{' that can hit' if preview.shots else ''}"
        return f"Move {name}" if preview.mover.may_move else f"{name} has moved"

    def _marks(self) -> Iterator[Mark]:
        preview = self._preview
        chosen = preview.attack.line if preview.attack else preview.shot.line() if preview.shot else None
        if preview.movement:
            yield preview.movement.trail
        if chosen:
            yield chosen.model_copy(update={"chosen": True})
        yield from (shot.line() for shot in preview.shots if not (chosen and shot.target.id == chosen.target))

    def _reach(self) -> Iterator[Mark]:
        field, mover = self._preview.before, self._preview.mover
        if mover.may_move:
            yield from reach_areas(field, mover, field.speed(mover), may_dash=not mover.profile.attacked_with)

    def _offer_targets(self) -> None:
        """Add a button for each legal target. Any other opponent can be tapped, to see why there is no shot."""
        preview, draft, chosen = self._preview, self._preview.draft, self._preview.shot
        if chosen:
            for ruling, label, rank in rulings(chosen):
                self.menu.add(replace(draft, target=chosen.target.id, ruling=ruling), ruling, label, rank=rank)
        legal = {shot.target: shot for shot in preview.shots}
        opponents = preview.field.opponents(preview.combatant) if preview.combatant.ready_guns else []
        for other in dict.fromkeys([*legal, *opponents]):
            if chosen and other is chosen.target:
                continue
            aimed, key = replace(draft, target=other.id, ruling=None), f"at:{other.id}"
            shot = legal.get(other)
            if shot and not shot.is_hopeless:
                self.menu.add(aimed, key, f"{other.label}, {shot.to_hit}+", figure=other.id, detail=shot.odds)
            else:
                self.menu.add(aimed, key, other.label, figure=other.id, rank="tap")
            if shot and shot.is_hopeless:
                label = f"{other.label}, {shot.to_hit}+"
                self.menu.add(aimed, f"hopeless:{other.id}", label, barred="It needs more than a 6")

    def _offer_weapons(self) -> None:
        preview = self._preview
        guns = {gun.name: gun for gun in preview.combatant.ready_guns}
        in_use = preview.shot.weapon.name if preview.shot and preview.shot.weapon else preview.draft.weapon
        for name, gun in guns.items() if len(guns) > 1 or preview.touched else ():
            if name != in_use:
                armed = replace(preview.draft, weapon=name, ruling=self._ruling_with(gun))
                self.menu.add(armed, f"with:{name}", f"Use the {name}", detail=gun.summary, rank="more")

    def _ruling_with(self, gun: Weapon) -> Ruling | None:
        """Keep a ruling for another gun, unless it would allow a shot that is barred, such as one out of range."""
        shot = self._preview.shot
        if shot and shot.ruling and not Shot(shot.field, shot.firer, shot.target, gun).is_barred:
            return shot.ruling
        return None

    def _offer_contact(self) -> None:
        preview, draft = self._preview, self._preview.draft
        if preview.touched or not preview.mover.may_move:
            return
        for other in filter(preview.combatant.opposes, preview.field.within(TAB_GAP, preview.combatant)):
            walker = preview.before.walker(preview.mover, 0, preview.before.combatant(other.id))
            if spot := nearest_contact(walker, other.stance, np.array(preview.combatant.figure.position)):
                put = (draft.put or Placement(figure=draft.figure, at=spot)).model_copy(update={"at": spot})
                touching = Draft(draft.figure, put, draft.via, draft.mode)
                self.menu.add(touching, f"touch:{other.id}", f"It touches {other.label}")

    def _offer_routes(self) -> None:
        draft, movement = self._preview.draft, self._preview.movement
        if not (movement and draft.put):
            return
        rank: Rank = "plain" if movement.warnings else "more"
        for mode in move_modes(self._preview.mover, draft.put.at):
            if mode != movement.mode:
                self.menu.add(replace(draft, mode=mode), mode, f"It went {mode}", rank=rank)
        self.menu.add("reroute", "reroute", "Change the route", rank=rank)
        if draft.via:
            self.menu.add(replace(draft, via=()), "shortest", "Take the shortest route", rank="more")
        self.menu.add("knocked", "knocked", "It was only knocked", rank="more")

    def _actions(self) -> Iterator[FigureAction]:
        preview = self._preview
        yield from objective_actions(preview.field, preview.combatant)
        yield from activation_item_actions(preview.field, preview.combatant)
        if isinstance(preview.attack, Volley):
            yield from berserk_actions(preview.combatant, preview.attack.weapon)
        yield from problem_solving_actions(preview.combatant)
