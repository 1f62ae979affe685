"""Attacks in a close assault, on infantry and on vehicles (pages 41 and 52)."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from engine.play.asks import Procedure
from engine.play.dice import chance_of
from engine.play.facts import Note, Strike
from engine.play.game import Now
from engine.play.wording import counted, faces
from engine.table.grouping import grouped
from engine.tactics.battlefield import Battlefield
from engine.tactics.firing.hits import Hit, weak_spot
from engine.tactics.firing.luck import ask_who_uses_luck, with_luck
from engine.tactics.firing.shot import rivalry
from engine.tactics.ground.contact import Contact, contacts
from engine.tactics.rolling import d6, roll
from engine.tactics.troops.combatant import Combatant
from engine.tactics.troops.units import Unit
from engine.tactics.troops.weapons import BARE_HANDS, WEAPONS, Weapon

FISTS = WEAPONS["Fists"]
HARMLESS = BARE_HANDS.model_copy(update={"is_harmless": True})
SPIKES = Weapon(name="spikes")


@dataclass(frozen=True)
class Blow:
    attacker: Combatant
    hit: Hit
    needs: int

    @property
    def rolls_ones_again(self) -> bool:
        return self.hit.weapon.has("elegant") or self.attacker.has("brawlers", "deadly accuracy")

    @property
    def worth(self) -> float:
        return chance_of(self.needs) * self.hit.expected


def best_blow(field: Battlefield, attacker: Combatant, contact: Contact, weapons: Sequence[Weapon] = ()) -> Blow:
    target = contact.opponent
    usable = [
        arm.weapon.model_copy(update={"damage": arm.weapon.damage + (arm.is_thrown and attacker.has("bombers"))})
        for arm in attacker.profile.arms
        if arm.weapon.has("melee", "pistol") or (target.is_a_vehicle and arm.is_thrown)
        if not arm.weapon.has("tank killer")
    ]
    if attacker.has("powerful swings"):
        usable.append(FISTS)
    is_weak = target.is_a_vehicle and bool(weak_spot(field.sighting(attacker, target), target))
    blows = (
        Blow(attacker, Hit(target, weapon, attacker, "assault", is_weak), _needs(attacker, contact, weapon))
        for weapon in weapons or (*usable, HARMLESS if target.is_a_vehicle else BARE_HANDS)
    )
    return max(blows, key=lambda blow: blow.worth)


def _needs(attacker: Combatant, contact: Contact, weapon: Weapon) -> int:
    target, is_reluctant = contact.opponent, attacker.has("dislikes combat")
    if target.is_a_vehicle:
        number = (6 if target.profile.drive == "drifter" else 4 + is_reluctant) - target.is_exposed
        number += target.has("defensive measures")
    elif weapon.has("melee"):
        number = 4 + (contact.is_across_a_wall or weapon.has("clumsy") or is_reluctant)
    else:
        number = 5 if weapon.has("pistol") else 6
    return number - attacker.profile.combat_skill - attacker.has("cavalry") - rivalry(attacker, target)


def blows_of(
    field: Battlefield, attacker: Combatant, opponents: Sequence[Contact], aimed: Counter[str]
) -> Iterator[Blow]:
    """Yield a figure's attacks. Each goes at the opponent with most Kill Points that no attack is aimed at yet."""
    own: list[Sequence[Weapon]] = [()] * (attacker.profile.attacks + (attacker.has("brawler") and attacker.stands_out))
    if attacker.has("powerful swings"):
        own.append([FISTS])
    for weapons in own:
        contact = min(opponents, key=lambda each: aimed[each.opponent.id] - each.opponent.profile.kill_points)
        aimed[contact.opponent.id] += 1
        yield best_blow(field, attacker, contact, weapons)


def strike(
    now: Now,
    units: Sequence[Unit],
    *,
    heeds_suppression: bool,
    is_activated: bool = False,
    stunned: Collection[str] = (),
) -> Procedure[list[Hit]]:
    """Roll the attacks of every Engaged figure of those units, except any that began the activation Stunned."""
    field, aimed, hits = Battlefield.of(now), Counter[str](), list[Hit]()
    for unit in units:
        blows: dict[Combatant, list[Blow]] = {}
        for each in unit.combatants:
            if each.id not in stunned and (found := contacts(field, each)):
                rounds = 2 if each.has("defend the guns") and not is_activated else 1
                blows[each] = [blow for _ in range(rounds) for blow in blows_of(field, each, found, aimed)]
        pool = (each for each in unit.combatants if each.can_be_suppressed)
        ranked = sorted(pool, key=lambda each: sum(blow.worth for blow in blows.get(each, ())))
        pinned = ranked[: unit.suppression] if heeds_suppression else []
        blows |= {each: [replace(blow, needs=6) for blow in blows[each]] for each in pinned if each in blows}
        if (number := (yield from ask_who_uses_luck(now, [each.label for each in blows]))) is not None:
            lucky = list(blows)[number]
            hits += yield from with_luck(now, lucky, partial(_all_rolled, unit=unit, blows=blows.pop(lucky)))
        hits += yield from _all_rolled(now, unit, [blow for own in blows.values() for blow in own])
    return hits


def _all_rolled(now: Now, unit: Unit, blows: Sequence[Blow]) -> Procedure[list[Hit]]:
    hits = []
    for alike in grouped(blows, lambda blow: (blow.hit.weapon.name, blow.needs, blow.rolls_ones_again)):
        hits += yield from _rolled(now, unit, alike)
    return hits


def _parried(now: Now, blow: Blow, die: int) -> Procedure[int]:
    """Apply Parry to a die, and return the final die. Parry is used on the first attack that would hit."""
    victim = Battlefield.of(now).combatant(blow.hit.victim.id)
    if die < blow.needs or not victim.has("parry") or victim.profile.has_parried:
        return die
    prompt = f"Parried: it is rolled again, needing {blow.needs}+."
    again = yield from d6(now, "parry", prompt, blow.attacker, blow.needs)
    yield victim.set(f"{victim.label} parries a {die}, which becomes a {again}.", has_parried=True)
    return again


def _rolled(now: Now, unit: Unit, blows: Sequence[Blow]) -> Procedure[list[Hit]]:
    attacker, needs, weapon = blows[0].attacker, blows[0].needs, blows[0].hit.weapon
    text = f"{unit.label} attacks with {weapon.name.lower()}"
    dice = list((yield from roll(now, "assault", f"{text}, needing {needs}+.", attacker, len(blows), needs)))
    if blows[0].rolls_ones_again and 1 in dice:
        yield Note(text=f"{unit.label} rolls {faces(dice)}, and re-rolls each 1.")
        again = iter((yield from roll(now, "elegant", "The 1s are rolled again.", attacker, dice.count(1), needs)))
        dice = [next(again) if die == 1 else die for die in dice]
    for number, blow in enumerate(blows):
        dice[number] = yield from _parried(now, blow, dice[number])
    results = list(zip(blows, dice, strict=True))
    hits = [blow.hit for blow, die in results if die >= needs]
    strikes = (Strike(by=blow.attacker.id, at=blow.hit.victim.id, hits=die >= needs, shots=0) for blow, die in results)
    yield Note(text=f"{text}: {faces(dice)}, needing {needs}+. {counted(len(hits), 'hit')}.", strikes=tuple(strikes))
    spiked = [blow for blow, die in results if die == 1 and weapon.has("melee") and blow.hit.victim.has("spikes")]
    if spiked:
        yield Note(text=f"{counted(len(spiked), 'attacker')} caught on the spikes.")
    return [*hits, *(Hit(blow.attacker, SPIKES, blow.hit.victim, "assault") for blow in spiked)]
