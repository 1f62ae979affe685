"""Works out what would come of the move and attack that a player is trying, before anything is committed."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from engine.five_parsecs.ai.attacks import best_gun
from engine.five_parsecs.battlefield import Battlefield
from engine.five_parsecs.combat.attack import Attack
from engine.five_parsecs.combat.brawl import Brawl
from engine.five_parsecs.combat.volley import Volley
from engine.five_parsecs.figures.combatant import Combatant
from engine.five_parsecs.figures.weapons import Weapon
from engine.five_parsecs.firing.aim import numbers_to_hit
from engine.five_parsecs.firing.shot import Shot
from engine.five_parsecs.turns.movement import MOVE_TOLERANCE, Movement, MoveMode, infer_movement
from engine.five_parsecs.turns.snap_fire import snap_shots
from engine.play.asks import Placement
from engine.play.facts import Fact
from engine.play.rulings import Ruling
from engine.play.state import State
from engine.play.wording import inches
from engine.table.arrays import EPSILON
from engine.table.pieces import Table
from engine.table.records import Point
from engine.table.resting import why_shifted

HARD_FALL = 3
NUDGE_DISTANCE = 0.3
"""The furthest that a miniature can be from its start and still count as not moved."""


def is_a_nudge(table: Table, put: Placement) -> bool:
    return math.dist(table.figure(put.figure).position, put.at) <= NUDGE_DISTANCE + EPSILON


@dataclass(frozen=True)
class Draft:
    """The move and attack that a player has chosen so far, none of which is committed."""

    figure: str
    put: Placement | None = None
    via: tuple[Point, ...] = ()
    mode: MoveMode | None = None
    weapon: str | None = None
    target: str | None = None
    ruling: Ruling | None = None
    warnings: tuple[str, ...] = ()
    """The warnings about the place where the figure was put."""

    @classmethod
    def picked_up(cls, table: Table, put: Placement) -> "Draft":
        settled = put.settled(table)
        return cls(put.figure, settled, warnings=why_shifted(table, table.figure(put.figure), put.at[:2], settled.at))

    @property
    def route(self) -> object:
        return self.put, self.via, self.mode


class ActivationPreview:
    def __init__(self, table: Table, draft: Draft, last: "ActivationPreview | None" = None) -> None:
        self.draft, self.before = draft, Battlefield(table)
        self.mover = self.before.combatant(draft.figure)
        self.movement: Movement | None = None
        if last and last.before.table is table and last.draft.route == draft.route:
            self.movement = last.movement
        elif draft.put:
            self.movement = infer_movement(self.before, self.mover, draft.put.at, draft.via, draft.mode)
        self.field = Battlefield(State(table).after(self.move).table) if self.movement else self.before
        self.combatant = self.field.combatant(draft.figure)

    @cached_property
    def move(self) -> tuple[Fact, ...]:
        movement, put = self.movement, self.draft.put
        if not (movement and put):
            return ()
        return movement.as_move(put, self.mover.label), self.mover.set(moved=True, rushed=movement.forbids_firing)

    @property
    def is_untouched(self) -> bool:
        """Whether the activation has done nothing yet, so that it can still be cancelled."""
        profile = self.mover.profile
        return not (profile.moved or profile.attacked_with or profile.boosted or profile.balked)

    @cached_property
    def must_confirm(self) -> bool:
        """Whether the move has consequences, such as snap fire or a fall, that come before any attack."""
        movement = self.movement
        draws_fire = movement and movement.route and snap_shots(self.before, self.mover, movement.route)
        return bool(draws_fire or (movement and movement.drop))

    @cached_property
    def touched(self) -> list[Combatant]:
        is_free = not (self.must_confirm or self.combatant.profile.attacked_with)
        return self.field.in_contact(self.combatant) if is_free else []

    @cached_property
    def guns(self) -> list[Weapon]:
        """The guns to choose from. Grenades are used only when asked for, or when there is no other gun."""
        ready = self.combatant.ready_guns
        asked_for = [gun for gun in ready if gun.name == self.draft.weapon]
        return asked_for or [gun for gun in ready if not gun.uses] or list(ready)

    @cached_property
    def numbers(self) -> dict[Combatant, dict[Weapon, int]]:
        """The number to hit of each legal shot, by target and gun."""
        if self.must_confirm or (self.touched and not self.draft.weapon):
            return {}
        return numbers_to_hit(self.field, self.combatant, self.guns)

    @cached_property
    def shots(self) -> list[Shot]:
        """The legal shots, deadliest first."""
        shots = [Shot(self.field, self.combatant, target, best_gun(by_gun)) for target, by_gun in self.numbers.items()]
        return sorted(shots, key=lambda shot: -round(shot.chances[1], 6))

    @cached_property
    def shot(self) -> Shot | None:
        """The shot at the target that was tapped, even if it is not allowed, or else the best that can hit."""
        draft, combatant = self.draft, self.combatant
        if not (draft.target and self.field.table.has(draft.target) and combatant.ready_guns) or self.must_confirm:
            return next((shot for shot in self.shots if round(shot.chances[0], 6) or shot.caught), None)
        legal = next((shot for shot in self.shots if shot.target.id == draft.target), None)
        if legal and not draft.ruling:
            return legal
        named = (gun for gun in combatant.ready_guns if gun.name == draft.weapon)
        gun = legal.weapon if legal else next(named, max(combatant.ready_guns, key=lambda gun: gun.range))
        return Shot(self.field, combatant, self.field.combatant(draft.target), gun, draft.ruling)

    @cached_property
    def attack(self) -> Attack | None:
        if self.shot and self.shot.to_hit is not None:
            return Volley(self.shot)
        return Brawl(self.combatant, self.touched[0]) if len(self.touched) == 1 else None

    @property
    def falls_hard(self) -> bool:
        is_far = self.movement is not None and self.movement.drop >= HARD_FALL - MOVE_TOLERANCE
        return is_far and not self.mover.profile.effect("falls_safely")

    def warnings(self) -> Iterator[str]:
        movement, mover = self.movement, self.mover
        profile = mover.profile
        if movement:
            yield from self.draft.warnings
            yield from movement.warnings
            if movement.drop:
                hit = ", and is a Damage 0 hit" if self.falls_hard else ""
                yield f"A jump of {inches(movement.drop)} ends the turn{hit}."
            if profile.stun and profile.effect("rooted_when_stunned"):
                yield f"{mover.label} cannot move while Stunned."
            if self.touched and mover.may_only_move_or_attack:
                yield f"{mover.label} may move or fight, not both, and contact starts a Brawl."
            if not profile.attacked_with and self.before.in_contact(mover):
                yield "A figure in base contact must Brawl, and cannot move away."
        must_close_within, opponents = profile.effect("must_close_within"), self.before.opponents(mover)
        is_compelled = must_close_within and opponents and mover.may_move and not profile.stun
        if is_compelled and (gap := mover.range_to(opponents[0])) <= must_close_within:
            required = min(self.before.speed(mover) / 2, gap)
            left = min(map(self.combatant.range_to, opponents), default=math.inf)
            if gap - left < required - MOVE_TOLERANCE:
                yield f"{mover.label} must move {inches(required)} closer to the enemy."
