"""A player's activation as it stands so far: what is being tried, and what can be done from there."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from engine.five_parsecs.ai.attacks import best_gun
from engine.five_parsecs.battlefield import Battlefield
from engine.five_parsecs.combat.attack import Attack
from engine.five_parsecs.combat.brawl import Brawl
from engine.five_parsecs.combat.volley import Volley
from engine.five_parsecs.figures.fighter import Fighter
from engine.five_parsecs.firing.aim import Ruling, numbers_to_hit
from engine.five_parsecs.firing.shot import Shot
from engine.five_parsecs.turns.activations import Deed
from engine.five_parsecs.turns.fighting import rulings
from engine.five_parsecs.turns.gadgets import gadgets_in_hand
from engine.five_parsecs.turns.objectives import handling
from engine.five_parsecs.turns.problems import problems
from engine.five_parsecs.turns.snap_fire import chances
from engine.five_parsecs.turns.stars import going_berserk
from engine.five_parsecs.turns.trips import SLACK, Gait, Trip, assume_trip, gaits, reach_areas
from engine.play.asks import Ask, Menu, Place, Put
from engine.play.facts import Fact
from engine.play.marks import Mark
from engine.play.state import State
from engine.play.wording import inches
from engine.table.approach import nearest_contact
from engine.table.pieces import Table
from engine.table.records import Point

Command = Literal["done", "confirm", "back", "hold", "reroute", "knocked"]

TABS = 1.25
"""Two bases may be this far apart when their tabs touch."""
HARD_FALL = 3


@dataclass(frozen=True)
class Draft:
    figure: str
    put: Put | None = None
    via: tuple[Point, ...] = ()
    gait: Gait | None = None
    weapon: str | None = None
    target: str | None = None
    ruling: Ruling | None = None

    @property
    def route(self) -> object:
        return self.put, self.via, self.gait


class Trial:
    def __init__(self, table: Table, draft: Draft, last: "Trial | None" = None) -> None:
        self.draft, self.before = draft, Battlefield(table)
        self.mover = self.before.fighter(draft.figure)
        self.trip: Trip | None = None
        if last and last.before.table is table and last.draft.route == draft.route:
            self.trip = last.trip
        elif draft.put:
            self.trip = assume_trip(self.before, self.mover, draft.put.at, draft.via, draft.gait)
        self.field = Battlefield(State(table).after(self.move).table) if self.trip else self.before
        self.fighter = self.field.fighter(draft.figure)

    @cached_property
    def move(self) -> tuple[Fact, ...]:
        trip, put = self.trip, self.draft.put
        if not (trip and put):
            return ()
        moved = put.move(trip.path, "move", f"{self.mover.label} {trip.phrase}.", round(trip.cost, 3))
        return moved, self.mover.set(moved=True, rushed=trip.forbids_firing)

    @property
    def is_untouched(self) -> bool:
        """Nothing has happened that could not be dropped."""
        profile = self.mover.profile
        return not (profile.moved or profile.attacked_with or profile.boosted or profile.balked)

    @cached_property
    def must_confirm(self) -> bool:
        """The move has consequences that come before any attack."""
        trip = self.trip
        return bool(trip and (trip.drop or (trip.route and chances(self.before, self.mover, trip.route))))

    @cached_property
    def touched(self) -> list[Fighter]:
        is_free = not (self.must_confirm or self.fighter.profile.attacked_with)
        return self.field.in_contact(self.fighter) if is_free else []

    @cached_property
    def shots(self) -> list[Shot]:
        """Those that are legal, the deadliest first. Grenades are kept until they are asked for."""
        ready = self.fighter.ready_guns
        guns = (
            [gun for gun in ready if gun.name == self.draft.weapon] or [gun for gun in ready if not gun.uses] or ready
        )
        if self.touched and not self.draft.weapon:
            return []
        numbers = {} if self.must_confirm else numbers_to_hit(self.field, self.fighter, guns)
        shots = [Shot(self.field, self.fighter, target, best_gun(by_gun)) for target, by_gun in numbers.items()]
        return sorted(shots, key=lambda shot: -round(shot.chances[1], 6))

    @cached_property
    def shot(self) -> Shot | None:
        """At the target that was tapped, even if it is not allowed, and otherwise the best."""
        draft, fighter = self.draft, self.fighter
        if not (draft.target and self.field.table.has(draft.target) and fighter.ready_guns) or self.must_confirm:
            return next(iter(self.shots), None)
        legal = next((shot for shot in self.shots if shot.target.id == draft.target), None)
        if legal and not draft.ruling:
            return legal
        named = (gun for gun in fighter.ready_guns if gun.name == draft.weapon)
        gun = legal.weapon if legal else next(named, max(fighter.ready_guns, key=lambda gun: gun.range))
        return Shot(self.field, fighter, self.field.fighter(draft.target), gun, draft.ruling)

    @cached_property
    def attack(self) -> Attack | None:
        if self.shot and self.shot.to_hit is not None:
            return Volley(self.shot)
        return Brawl(self.fighter, self.touched[0]) if len(self.touched) == 1 else None

    def ask(self, others: tuple[str, ...]) -> Ask[Any]:
        """Moving one of the `others` would start its activation."""
        trip, shot, label = self.trip, self.shot, self.fighter.label
        lines = [each.line() for each in self.shots if not (shot and each.target is shot.target)]
        chosen = self.attack.line if self.attack else shot.line() if shot else None
        fields: dict[str, Any] = {
            "figure": self.draft.figure,
            "movers": (*[self.draft.figure] * self.mover.may_move, *others),
            "marks": (
                *([trip.trail] if trip else []),
                *lines,
                *([chosen.model_copy(update={"chosen": True})] if chosen else []),
            ),
            "backdrop": self._backdrop,
            "options": self.menu.options,
            "trying": self.move,
        }
        warnings = tuple(self._warnings())
        moved = f"{trip.phrase} and " if trip else ""
        if self.attack:
            attempt = self.attack.attempt(prompt=f"{label} {moved}{self.attack.phrase}.", **fields)
            return replace(attempt, warnings=(*warnings, *attempt.warnings))
        if shot:
            prompt, reasons = f"{label} has no shot at {shot.target.label}: {shot.verdict}.", shot.reasons()
        elif trip:
            prompt, reasons = (
                f"{label} {trip.phrase}{'' if self.must_confirm or self.touched else ', and has no shot'}.",
                (),
            )
        else:
            prompt, reasons = f"Move {label}." if self.mover.may_move else f"{label} has moved.", ()
        hint = "Try as many places as you like." * self.mover.may_move
        return Place(key="activation", prompt=prompt, hint=hint, reasons=reasons, warnings=warnings, **fields)

    @cached_property
    def menu(self) -> Menu[Draft | Deed | Command]:
        menu: Menu[Draft | Deed | Command] = Menu()
        if self.must_confirm or len(self.touched) > 1:
            menu.add("confirm", "confirm", "Brawl" if self.touched else "Confirm the move", rank="main")
        else:
            self._offer_targets(menu)
            rank = "more" if self.touched else "plain" if self.attack else "main"
            menu.add("done", "done", "Done, without attacking" if self.attack else "Done", rank=rank)
            for deed in () if self.touched and self.trip else self._deeds():
                menu.add(deed, deed.label, deed.label, detail=deed.detail, rank=deed.rank)
        self._offer_moves(menu)
        if self.is_untouched:
            if self.mover.profile.quick and not (self.trip or self.mover.profile.holding):
                menu.add("hold", "hold", "Hold", detail="Snap fire, or act later")
            menu.add("back", "back", "Cancel", rank="more" if self.trip else "plain")
        return menu

    def _offer_targets(self, menu: Menu[Draft | Deed | Command]) -> None:
        draft, shot = self.draft, self.shot
        if shot:
            for ruling, label, rank in rulings(shot):
                menu.add(replace(draft, target=shot.target.id, ruling=ruling), ruling, label, rank=rank)
        legal = {each.target: each for each in self.shots}
        for other in dict.fromkeys([*legal, *self.field.opponents(self.fighter)]) if self.fighter.ready_guns else ():
            if not (shot and other is shot.target):
                fields = {"detail": legal[other].odds} if other in legal else {"detail": "No shot", "rank": "tap"}
                label = f"{other.label}, {legal[other].to_hit}+" if other in legal else other.label
                menu.add(
                    replace(draft, target=other.id, ruling=None), f"at:{other.id}", label, figure=other.id, **fields
                )
        guns = {gun.name: gun for gun in self.fighter.ready_guns}
        in_use = shot.weapon.name if shot and shot.weapon else draft.weapon
        for name, gun in guns.items() if len(guns) > 1 or self.touched else ():
            if name != in_use:
                menu.add(
                    replace(draft, weapon=name), f"with:{name}", f"Use the {name}", detail=gun.summary, rank="more"
                )

    def _offer_moves(self, menu: Menu[Draft | Deed | Command]) -> None:
        draft, trip = self.draft, self.trip
        for other in self.field.within(TABS, self.fighter) if self.mover.may_move and not self.touched else ():
            walker = self.before.walker(self.mover, 0, self.before.fighter(other.id))
            there = self.fighter.figure.position
            if other.opposes(self.fighter) and (spot := nearest_contact(walker, other.stance, np.array(there))):
                put = draft.put.model_copy(update={"at": spot}) if draft.put else Put(figure=draft.figure, at=spot)
                charge = replace(draft, put=put, target=None, weapon=None, ruling=None)
                menu.add(charge, f"touch:{other.id}", f"It touches {other.label}")
        if not (trip and draft.put):
            return
        rank = "plain" if trip.warnings else "more"
        for gait in gaits(self.mover, draft.put.at):
            if gait != trip.gait:
                menu.add(replace(draft, gait=gait), gait, f"It went {gait}", rank=rank)
        menu.add("reroute", "reroute", "Change the route", rank=rank)
        if draft.via:
            menu.add(replace(draft, via=()), "shortest", "Take the shortest route", rank="more")
        menu.add("knocked", "knocked", "It was only knocked", rank="more")

    def _deeds(self) -> Iterator[Deed]:
        yield from handling(self.field, self.fighter)
        yield from gadgets_in_hand(self.field, self.fighter)
        if isinstance(self.attack, Volley):
            yield from going_berserk(self.fighter, self.attack.weapon)
        yield from problems(self.fighter)

    def _warnings(self) -> Iterator[str]:
        trip, mover = self.trip, self.mover
        profile = mover.profile
        if trip:
            yield from trip.warnings
            if trip.drop:
                hurts = trip.drop >= HARD_FALL - 0.01 and not profile.effect("falls_safely")
                yield f"A jump of {inches(trip.drop)} ends the turn{', and is a Damage 0 hit' * hurts}."
            if profile.stun and profile.effect("rooted_when_stunned"):
                yield f"{mover.label} cannot move while Stunned."
            if self.touched and mover.must_choose:
                yield f"{mover.label} may move or fight, not both, and contact starts a Brawl."
            if not profile.attacked_with and self.before.in_contact(mover):
                yield "A figure in base contact must Brawl, and cannot move away."
        urge, opponents = profile.effect("must_close_within"), self.before.opponents(mover)
        if urge and opponents and mover.may_move and not profile.stun and (gap := mover.range_to(opponents[0])) <= urge:
            owed = min(self.before.speed(mover) / 2, gap)
            left = min(map(self.fighter.range_to, opponents), default=math.inf)
            if gap - left < owed - SLACK:
                yield f"{mover.label} must move {inches(owed)} closer to the enemy."

    def _backdrop(self) -> Iterator[Mark]:
        if self.mover.may_move:
            yield from reach_areas(
                self.before, self.mover, self.before.speed(self.mover), may_dash=not self.mover.profile.attacked_with
            )
