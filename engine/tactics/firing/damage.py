"""Saving Throws, damage, and the markers and pushes that follow a volley (pages 36, 37 and 51)."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

import numpy as np

from engine.play.asks import Procedure
from engine.play.facts import Fact, Move, Note
from engine.play.game import Now
from engine.play.wording import counted, faces
from engine.table.grouping import grouped
from engine.table.sliding import slide
from engine.tactics.battlefield import Battlefield
from engine.tactics.firing.casualties import casualty
from engine.tactics.firing.hits import SURVIVES_ON, Hit
from engine.tactics.moving.paces import pushed_surveyor
from engine.tactics.rolling import d6, passes, roll, successes
from engine.tactics.troops.combatant import Combatant
from engine.tactics.troops.weapons import Weapon

KNOCK_BACK = 2


class Wound(NamedTuple):
    """A hit that was not saved, and the Kill Points that it costs."""

    hit: Hit
    loss: int


def roll_for_wounds(now: Now, hits: Sequence[Hit]) -> Procedure[list[Wound]]:
    wounds, unsaved = [Wound(hit, hit.settled) for hit in hits if hit.settled is not None], []
    hits = yield from _after_survivor_rolls(now, [hit for hit in hits if hit.settled is None])
    field = Battlefield.of(now)
    for alike in grouped(hits, lambda hit: (hit.save, hit.victim.side)):
        if save := alike[0].save:
            prompt = f"Saving Throws for {field.label_of(alike[0].victim.unit)}, needing {save}+."
            saved, words = yield from successes(now, "save", prompt, alike[0].victim, len(alike), save)
            unsaved += [hit for hit, is_saved in zip(alike, saved, strict=True) if not is_saved]
            yield Note(text=f"Saving Throws, needing {save}+: {words}. {sum(saved) or 'None'} saved.")
        else:
            unsaved += alike
    for alike in grouped(unsaved, lambda hit: (hit.needs, hit.by and hit.by.side)):
        needs, count = max(alike[0].needs, 1), sum(hit.dice for hit in alike)
        prompt = f"Damage to {field.label_of(alike[0].victim.unit)}, needing {needs}+."
        if any(hit.can_be_critical for hit in alike):
            dice = yield from roll(now, "damage", prompt, alike[0].by, count, needs)
            words = faces(dice)
        else:
            damaging, words = yield from successes(now, "damage", prompt, alike[0].by, count, needs)
            dice = tuple(needs * each for each in damaging)
        yield Note(
            text=f"Damage, needing {needs}+: {words}."
            if dice
            else "No damage roll: that can do no damage to this target."
        )
        left = iter(dice)
        for hit in alike:
            loss = yield from _loss(now, hit, list(islice(left, hit.dice)))
            wounds.append(Wound(hit, _on_the_tracks(hit, loss, wounds) if hit.is_on_the_tracks else loss))
    return wounds


def _after_survivor_rolls(now: Now, hits: Sequence[Hit]) -> Procedure[list[Hit]]:
    left = []
    for hit in hits:
        victim, what = hit.victim, f"{hit.victim.label}'s Survivor roll"
        if victim.has("survivor") and (yield from passes(now, "survivor", what, victim, SURVIVES_ON)):
            yield Note(text=f"{victim.label} ignores a hit.")
        else:
            left.append(hit)
    return left


def _loss(now: Now, hit: Hit, dice: list[int]) -> Procedure[int]:
    needs, loss = max(hit.needs, 1), 0
    while dice and loss < hit.victim.profile.kill_points:
        loss += (die := dice.pop()) >= needs
        if die == 6 and hit.can_be_critical:
            prompt = f"A Critical Hit: one more die, needing {needs}+."
            dice.append((yield from d6(now, "critical", prompt, hit.by, needs)))
            yield Note(text=f"A Critical Hit rolls one more die: {dice[-1]}.")
    if hit.victim.has("made of meat") and loss:
        bleeding = yield from roll(now, "bleeding", "Each 6 costs another Kill Point.", hit.by, loss, 6)
        yield Note(text=f"Made of Meat: each 6 costs another Kill Point. Rolled {faces(bleeding)}.")
        loss += bleeding.count(6)
    return loss


def _on_the_tracks(hit: Hit, loss: int, wounds: Sequence[Wound]) -> int:
    """Limit the loss from a hit on the tracks to one Kill Point for all the shots of a weapon."""
    attack = hit.victim, hit.by, hit.weapon
    has_damaged = any(each.loss and (each.hit.victim, each.hit.by, each.hit.weapon) == attack for each in wounds)
    return 0 if has_damaged else min(loss, 1)


@dataclass
class VolleyEffects:
    """Collects the markers and pushes that wait until all of a volley is resolved."""

    markers: Counter[str] = field(default_factory=Counter)
    """The Suppression markers that each unit will take."""
    survived: list[Hit] = field(default_factory=list)

    def suffer(self, now: Now, wounds: Sequence[Wound]) -> Procedure[None]:
        battlefield, losses = Battlefield.of(now), Counter[str]()
        for hit, loss in wounds:
            losses[hit.victim.id] += loss
        doomed = {each.id for each in battlefield.combatants if losses[each.id] >= each.profile.kill_points}
        survivors_first = sorted(wounds, key=lambda wound: wound.hit.victim.id in doomed)
        for own in grouped(survivors_first, lambda wound: wound.hit.victim.id):
            if Battlefield.of(now).has(own[0].hit.victim.id):
                yield from self._wounded(Battlefield.of(now), own, doomed)

    def _wounded(self, battlefield: Battlefield, wounds: Sequence[Wound], doomed: set[str]) -> Iterator[Fact]:
        victim, hits = battlefield.combatant(wounds[0].hit.victim.id), [wound.hit for wound in wounds]
        unit, is_alive = battlefield.unit_of(victim), not victim.has("synthetic")
        damaging = [wound.hit for wound in wounds if wound.loss]
        if victim.can_be_suppressed and hits[0].kind == "fire":
            shocks = sum(hit.weapon.has("shock") for hit in hits) if is_alive else 0
            self.markers[unit.id] += len(hits) - (victim.id in doomed) + shocks
        if victim.has("barely tamed"):
            yield unit.set(was_hit=True)
        if victim.id in doomed:
            yield from casualty(battlefield, victim, by := damaging[0].by, doomed)
            if by.side != victim.side if by else damaging[0].kind == "fire":
                is_burned = is_alive and any(hit.weapon.has("burn") for hit in damaging)
                yield unit.set(has_losses=True, burned=unit.markers.burned or is_burned)
            return
        self.survived += hits
        if damaging:
            left = victim.profile.kill_points - sum(wound.loss for wound in wounds)
            yield victim.set(f"{victim.label} has {counted(left, 'Kill Point')} left.", kill_points=left)
        if any(hit.is_on_the_tracks for hit in damaging):
            yield victim.set(f"{victim.label} is immobilised.", immobilised=True)

    def settle(self, now: Now) -> Procedure[None]:
        for hits in grouped(self.survived, lambda hit: hit.victim.id):
            if Battlefield.of(now).has(hits[0].victim.id) and not hits[0].victim.is_a_vehicle:
                yield from _stun_and_knock_back(Battlefield.of(now), hits)
        for unit_id, count in self.markers.items():
            if count and (unit := Battlefield.of(now).get(unit_id)):
                yield unit.suppressed_by(count, f"{unit.label} takes {counted(count, 'Suppression marker')}.")


def _stun_and_knock_back(battlefield: Battlefield, hits: Sequence[Hit]) -> Iterator[Fact]:
    victim = battlefield.combatant(hits[0].victim.id)
    if any(hit.weapon.has("stun") for hit in hits) and not victim.has("synthetic"):
        yield victim.set(f"{victim.label} is Stunned.", stun=1)
    if pusher := next((hit.by for hit in hits if hit.weapon.has("knock back")), None):
        away = np.subtract(victim.figure.at, pusher.figure.at)
        end, distance = slide(pushed_surveyor(battlefield, victim), away, battlefield.far(KNOCK_BACK))
        if distance:
            path = victim.figure.position, end
            yield Move(figure=victim.id, path=path, kind="forced", text=f"{victim.label} is knocked back.")


def inflict(now: Now, hits: Sequence[Hit]) -> Procedure[None]:
    """Resolve hits that are not part of a volley."""
    effects = VolleyEffects()
    yield from effects.suffer(now, (yield from roll_for_wounds(now, hits)))
    yield from effects.settle(now)


def take_out(now: Now, victims: Sequence[Combatant], cause: str, loss: int | None = None) -> Procedure[None]:
    """Take that many Kill Points from each victim, or else all of them, without any roll."""
    hits = (Hit(each, Weapon(name=cause), kind="hazard", settled=loss or each.profile.kill_points) for each in victims)
    return inflict(now, list(hits))
