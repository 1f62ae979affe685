"""The effects that change who is in the crew, and how they get on."""

from collections.abc import Callable
from functools import partial
from typing import Literal

from engine.five_parsecs.campaign.effect_context import EffectContext, EffectFunction, pick_at_random, pick_character
from engine.five_parsecs.campaign.new_characters import JOINING_RULES, join
from engine.five_parsecs.campaign.records import Character
from engine.five_parsecs.campaign.state import MAX_CREW
from engine.play.asks import Procedure
from engine.play.dice import one_die
from engine.play.facts import Note

Bond = Literal["friends", "rivals", "quarrels"]


def set_bond(bond: Bond, one: Character, other: Character, *, holds: bool = True) -> None:
    for each, partner in ((one, other), (other, one)):
        others = tuple(kept for kept in getattr(each, bond) if kept != partner.id)
        setattr(each, bond, (*others, partner.id) if holds else others)


def _newcomer(context: EffectContext, kind: str) -> Procedure[None]:
    if context.campaign.has_room_in_crew:
        yield from join(context, JOINING_RULES[kind])
    else:
        yield Note(text=f"The ship has only {MAX_CREW} berths.")


def _xp_for_all(context: EffectContext, xp: int) -> Procedure[None]:
    for character in context.campaign.aboard:
        yield context.campaign.give_xp(character, xp)


def _character_event(context: EffectContext, _: int) -> Procedure[None]:
    if aboard := context.campaign.aboard:
        yield from context._replace(who=(yield from pick_at_random(aboard, "Whose event it is"))).roll_on(
            "character event"
        )


def _new_leader(context: EffectContext, reactions: float) -> Procedure[None]:
    campaign = context.campaign
    old = campaign.characters.get(campaign.leader or "", campaign.acting_leader)
    if not (others := [each for each in campaign.aboard if each is not old]):
        yield Note(text="There is nobody else to lead.")
        return
    new = yield from pick_character(f"Who takes over from {old.name}?", others)
    campaign.leader = new.id
    yield Note(text=f"{new.name} leads the crew now.")
    yield campaign.change_ability(new, "reactions", reactions)
    if (yield from one_die("old leader", f"{old.name} leaves on a 1.", needs=2)) == 1:
        yield from campaign.remove_from_crew(old, "left, on losing the lead", with_kit=True)


def _with_another(
    effect: Callable[[EffectContext, Character, int], Procedure[None]], context: EffectContext, amount: int
) -> Procedure[None]:
    if others := [each for each in context.campaign.aboard if each is not context.who]:
        yield from effect(context, (yield from pick_at_random(others, "With whom")), amount)
    else:
        yield Note(text="There is nobody else aboard.")


def _fight(context: EffectContext, other: Character, turns: int) -> Procedure[None]:
    pair, totals = (context.who, other), []
    for each in pair:
        totals.append(
            (yield from one_die("fight", f"{each.name} fights.")) + int(context.campaign.score(each, "combat_skill"))
        )
    set_bond("quarrels", *pair)
    yield Note(text=f"{context.who.name} fights {other.name}: {totals[0]} against {totals[1]}.")
    yield from (
        context.campaign.send_to_sick_bay(each, turns)
        for each, total in zip(pair, totals, strict=True)
        if total == min(totals)
    )


def _friendship(context: EffectContext, other: Character, xp: int) -> Procedure[None]:
    set_bond("friends", context.who, other)
    set_bond("rivals", context.who, other, holds=False)
    yield Note(text=f"{context.who.name} and {other.name} are friends now.")
    yield context.campaign.give_xp(context.who, xp)
    yield context.campaign.give_xp(other, xp)


def _rivalry(context: EffectContext, other: Character, _: int) -> Procedure[None]:
    if other.id in context.who.friends:
        yield Note(text=f"{context.who.name} and {other.name} are friends, so nothing comes of it.")
        return
    set_bond("rivals", context.who, other)
    set_bond("quarrels", context.who, other)
    yield Note(text=f"{context.who.name} and {other.name} will not share a job.")


EFFECTS: dict[str, EffectFunction] = {
    "newcomer": _newcomer,
    "xp_for_all": _xp_for_all,
    "character_event": _character_event,
    "new_leader": _new_leader,
    "fight": partial(_with_another, _fight),
    "friendship": partial(_with_another, _friendship),
    "rivalry": partial(_with_another, _rivalry),
}
