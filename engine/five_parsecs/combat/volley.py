"""Resolves the firing of one weapon (pages 13, 19 and 21)."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from engine.five_parsecs.battlefield import Battlefield
from engine.five_parsecs.combat.attack import Attack
from engine.five_parsecs.combat.damage import casualty, stun_and_push, take_hit
from engine.five_parsecs.figures.combatant import Combatant
from engine.five_parsecs.figures.profile import Profile
from engine.five_parsecs.firing.aim import numbers_to_hit
from engine.five_parsecs.firing.odds import HitRoll, hit_kind_of
from engine.five_parsecs.firing.shot import Shot
from engine.play.asks import Attempt, Choose, Dice, Option, Procedure, Roll
from engine.play.dice import one_die
from engine.play.facts import Note, Set, Strike
from engine.play.game import Now
from engine.play.wording import listed

SWITCH_DISTANCE = 3
CANNOT_HIT = "This shot cannot hit: it needs more than a 6."
NERVE_NEEDS = 5
OUTCOMES = tuple(Option(key=label.lower(), label=label) for label in ("Miss", "Stunned", "Casualty"))


class Volley(Attack):
    """All the shots of one weapon. The numbers are fixed when it is declared, even if a hit pushes the target."""

    action = "fire"

    def __init__(self, shot: Shot) -> None:
        self.shot, self.weapon = shot, shot.roll.weapon
        self.attacker, self.target = shot.firer, shot.target
        self.shots, self.short_phrase = self.weapon.shots, f"fires the {self.weapon.name} at {self.target.label}"
        self.phrase = f"{self.short_phrase}, needing {shot.to_hit}+"
        self.odds, self.reasons, self.line, self.look = shot.odds, shot.reasons(), shot.line(), shot.look
        self._endangered = [other.label for other in shot.caught if self.attacker.cares_for(other)]

    def _first_dice(self) -> dict[str, Any]:
        if self._endangered:
            warning = f"The blast would catch {listed(self._endangered)}. First roll {NERVE_NEEDS}+ to dare it."
            return {"needs": NERVE_NEEDS, "warnings": (warning,), "outcomes": OUTCOMES}
        count, warnings = self._batch(self.shot, self.weapon.shots), (CANNOT_HIT,) if self.shot.is_hopeless else ()
        return {"count": count, "needs": self.shot.to_hit, "warnings": warnings, "outcomes": OUTCOMES}

    def resolve(self, now: Now, reply: Dice | str) -> Procedure[None]:
        firer, profile = self.attacker, self.attacker.profile
        if self._endangered and isinstance(reply, tuple):
            if reply[0] < NERVE_NEEDS:
                text = f"{firer.label} rolls {reply[0]}, and dares not fire so near {listed(self._endangered)}."
                yield firer.set(text, balked=[*profile.balked, self.target.id])
                return
            yield Note(text=f"{firer.label} rolls {reply[0]}, and dares to fire so near {listed(self._endangered)}.")
            reply = yield from self._dice(self.shot, self.weapon.shots)

        yield self._declaration()
        yield firer.set(attacked_with=[*profile.attacked_with, self.weapon.name])
        if self.weapon.uses:
            yield firer.using(self.weapon.name)
        if isinstance(reply, str):
            yield from self._fire_by_outcome(now, reply)
        else:
            yield from self._fire(now, reply)
        for other in self.shot.caught:
            yield from self._blast(now, other, by_outcome=isinstance(reply, str))

    def _fire(self, now: Now, dice: Dice) -> Procedure[None]:
        shot, left = self.shot, self.weapon.shots
        while True:
            left -= len(dice)
            for die in dice:
                if now().table.has(shot.target.id):
                    left += yield from self._one_shot(now, shot.target, shot.roll, die, shot.screen)
                else:
                    wasted = f"The {die} is not needed, as {shot.target.label} is already down."
                    yield self._shot_at(shot.target, shot.roll.hits(die) > 0, wasted)
            if left and not now().table.has(shot.target.id):
                if (switched := (yield from self._switch_target(now))) is None:
                    return
                shot = switched
            if not left:
                return
            dice = yield from self._dice(shot, left)

    def _fire_by_outcome(self, now: Now, outcome: str) -> Procedure[None]:
        """Apply an entered outcome, which stands for all of the weapon's shots and counts as at most one hit.

        Only the player knows whether the target fell with shots to spare, so they are asked.
        """
        target, left = self.target, self.weapon.shots - 1
        yield from self._take_outcome(now, target, outcome)
        while left > 0 and not now().table.has(target.id) and (shot := (yield from self._switch_target(now))):
            prompt = f"If a shot is left over, it can go at {shot.target.label}, needing {shot.to_hit}+."
            none = Option(key="none", label="No shot is left", rank="main")
            reply = yield from Choose(key="spare", prompt=prompt, figure=self.attacker.id, options=(none, *OUTCOMES))
            if reply == none.key:
                break
            target, left = shot.target, left - 1
            yield from self._take_outcome(now, target, reply)
        if left > 0:
            yield Note(strikes=(Strike(by=self.attacker.id, at=target.id, shots=left, hits=0),))

    def _one_shot(
        self, now: Now, target: Combatant, roll: HitRoll, die: int, screen: tuple[Combatant, int] | None = None
    ) -> Procedure[int]:
        """Resolve one hit die, and return the number of extra shots that it earns."""
        if die == 1 and roll.rerolls_ones:
            yield Note(text="The 1 is rolled again.")
            die = yield from one_die("re-roll", "Roll the 1 again.", self.attacker.figure, roll.needs)
        victim, hits = target, roll.hits(die)
        if not hits and screen and die >= screen[1] and now().table.has(screen[0].id):
            victim, hits = screen[0], 1
            text = f"A {die} hits {victim.label}, who was in the way."
        else:
            text = f"A {die} {'hits' if hits else 'misses'} {target.label}{' twice' if hits > 1 else ''}."
        yield self._shot_at(victim, hits > 0, text)
        for _ in range(hits):
            if (yield from take_hit(now, victim.id, self.weapon.damage, hit_kind_of(self.weapon), self.attacker)):
                yield from self._terrify(now, victim)
        return 1 if roll.fires_again(die) else 0

    def _dice(self, shot: Shot, left: int) -> Roll:
        prompt = f"{self.attacker.label} fires at {shot.target.label}, needing {shot.to_hit}+."
        firer, count = self.attacker.figure, self._batch(shot, left)
        return Roll(
            key="hit", prompt=prompt, figure=firer.id, side=firer.side, count=count, needs=shot.to_hit, look=shot.look
        )

    def _batch(self, shot: Shot, left: int) -> int:
        """Say how many hit dice to roll at once: one if a spare shot could switch targets, and otherwise all."""
        return 1 if any(other.id != shot.target.id for other in self._near_the_target()) else left

    def _near_the_target(self) -> list[Combatant]:
        near = () if "focused" in self.weapon.traits else self.shot.field.within(SWITCH_DISTANCE, self.target)
        return [other for other in near if other.opposes(self.attacker)]

    def _switch_target(self, now: Now) -> Procedure[Shot | None]:
        field = Battlefield.of(now)
        firer = field.combatant(self.attacker.id)
        near = [field.combatant(other.id) for other in self._near_the_target() if field.table.has(other.id)]
        legal = numbers_to_hit(field, firer, [self.weapon], near)
        easiest_first = sorted(legal, key=lambda other: (legal[other][self.weapon], firer.range_to(other)))
        shots = {other.id: Shot(field, firer, other, self.weapon) for other in easiest_first}
        if len(shots) < 2 or not firer.is_player_controlled:
            return next(iter(shots.values()), None)
        options = tuple(
            Option(key=key, label=f"{shot.target.label}, {shot.to_hit}+", figure=key, rank="plain" if later else "main")
            for later, (key, shot) in enumerate(shots.items())
        )
        marks = tuple(shot.line() for shot in shots.values())
        prompt = f"{firer.label} has a shot to spare. At whom?"
        return shots[(yield from Choose(key="switch", prompt=prompt, figure=firer.id, options=options, marks=marks))]

    def _blast(self, now: Now, other: Combatant, *, by_outcome: bool) -> Procedure[None]:
        if not now().table.has(other.id):
            return
        shot, firer = Shot(self.shot.field, self.attacker, other, self.weapon), self.attacker.figure
        roll = replace(shot.roll, needs=shot.blast_number)
        prompt = f"The blast reaches {other.label}, needing {roll.needs}+."
        fields: dict[str, Any] = {"key": "blast", "prompt": prompt, "figure": firer.id, "side": firer.side}
        ask = Attempt(**fields, needs=roll.needs, outcomes=OUTCOMES) if by_outcome else Roll(**fields, needs=roll.needs)
        yield Note(text=prompt)
        reply = yield from ask
        if isinstance(reply, tuple):
            yield from self._one_shot(now, other, roll, reply[0])
        else:
            yield from self._take_outcome(now, other, str(reply))

    def _take_outcome(self, now: Now, victim: Combatant, outcome: str) -> Procedure[None]:
        is_a_miss = outcome == "miss"
        yield self._shot_at(victim, not is_a_miss, f"It misses {victim.label}." if is_a_miss else "")
        if outcome == "casualty":
            yield from casualty(now(), victim.figure, self.attacker)
        elif outcome == "stunned":
            yield from stun_and_push(now, victim.id, self.attacker)
            yield from self._terrify(now, victim)

    def _shot_at(self, victim: Combatant, does_hit: bool, text: str) -> Note:
        return Note(text=text, strikes=(Strike(by=self.attacker.id, at=victim.id, hits=int(does_hit)),))

    def _terrify(self, now: Now, victim: Combatant) -> Iterator[Set]:
        table = now().table
        may_terrify = "terrifying" in self.weapon.traits and table.has(victim.id)
        if may_terrify and not Profile.of(table.figure(victim.id)).terrified:
            yield victim.set(f"{victim.label} is terrified, so its side rolls one more morale die.", terrified=True)
