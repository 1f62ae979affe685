"""The uses of Command Points, and characters joining and leaving units (Commanders and Characters)."""

from collections.abc import Iterator

from engine.fubar.battlefield import COHESION, Battlefield
from engine.fubar.orders import Orders
from engine.fubar.rolling import commands_others, roll, spend_a_point
from engine.fubar.troops.combatant import Combatant
from engine.fubar.troops.units import Unit
from engine.fubar.turns.activation import begin
from engine.play.asks import Procedure
from engine.play.facts import Fact
from engine.play.game import Now
from engine.play.wording import inches

SHARED_STATES = {"army", "hiding", "sneaking", "aiming", "retreating", "fighting", "on_guard", "has_reacted"}


def commander_in(unit: Unit, *, of_others: bool = False) -> Combatant | None:
    able = (each for each in unit.combatants if each.command_points and (commands_others(each) or not of_others))
    return None if unit.markers.away else min(able, key=commands_others, default=None)


def _spend(unit: Unit, purpose: str, *, of_others: bool = False) -> Procedure[None]:
    if commander := commander_in(unit, of_others=of_others):
        yield from spend_a_point(commander, purpose)


def push_on(now: Now, unit: Unit, orders: Orders) -> Procedure[None]:
    for target in Battlefield.of(now).still_in_play([orders.target or ""]):
        yield from _spend(unit, f"to Push {target.label}", of_others=True)
        yield target.set(on_guard=False)
        if not target.markers.away:
            yield from (each.set(moved=False) for each in target.combatants if each.profile.moved)
        yield from begin(now, target.id)


def rally(now: Now, unit: Unit, orders: Orders) -> Procedure[None]:
    for target in Battlefield.of(now).still_in_play([orders.target or ""]):
        yield from _spend(unit, f"to rally {target.label}", of_others=True)
        yield target.set(retreating=False)


def hurry(now: Now, unit: Unit, orders: Orders) -> Procedure[None]:
    yield from _spend(unit, f"to hurry {unit.label} along")
    (die,) = yield from roll(now, "haste", "How many inches are added to its next move?", unit.leader)
    yield unit.set(f"Its next move is {inches(die)} longer.", haste=min(unit.markers.haste + die, 100))


def focus_fire(now: Now, unit: Unit, orders: Orders) -> Procedure[None]:
    yield from _spend(unit, "for a Fire Point")
    yield unit.set(extra_dice=min(unit.markers.extra_dice + 1, 100))


def do_a_feat(now: Now, unit: Unit, orders: Orders) -> Procedure[None]:
    yield from _spend(unit, "on a feat that the players agree")


def hosts_for(field: Battlefield, character: Unit) -> list[Unit]:
    """Return the units in cohesion that a character could activate with, nearest first."""
    near = field.friends(character, COHESION) if character.is_a_character and not character.markers.away else []
    own = (each for each in near if each.army == character.army and not (each.has_acted or each.is_a_machine))
    return [each for each in own if not each.is_a_character]


def joins(character: Unit, host: Unit) -> Iterator[Fact]:
    lead = character.lead
    yield lead.set(f"{character.label} joins {host.label}.", unit=host.id, home=character.id, level=lead.level)


def leaves(unit: Unit, character: Combatant) -> Iterator[Fact]:
    """Separate a character from a unit. It keeps the markers that it had as one of the unit."""
    states = unit.markers.model_dump(mode="json", include=SHARED_STATES)
    yield unit.markers.set(str(character.profile.home), **states, acted=unit.has_acted, type="individual")
    yield character.set(f"{character.label} is on its own.", unit=character.profile.home, home=None)


def detachments(field: Battlefield) -> Iterator[Fact]:
    """Separate the characters that have nobody of their unit left in cohesion."""
    for character in (each for each in field.combatants if each.profile.home):
        unit = field.unit_of(character)
        own = (each for each in unit.combatants if not each.profile.home)
        if not any(field.ranges(character)[each.index] <= COHESION + 1e-3 for each in own):
            yield from leaves(unit, character)
