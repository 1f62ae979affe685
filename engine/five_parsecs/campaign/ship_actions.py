"""Offers the actions that most steps allow: using and repairing items, Advances, and two Stars of the Story."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from engine.campaign.asks import SideAction, ask_with_side_actions, pick
from engine.five_parsecs.campaign.effects import effect_context
from engine.five_parsecs.campaign.effects.character import ADVANCE, ADVANCE_XP, raisable_abilities, take_advance
from engine.five_parsecs.campaign.records import Character, InventoryItem
from engine.five_parsecs.campaign.state import CrewCampaign
from engine.play.asks import Option, Procedure
from engine.play.facts import Note
from engine.play.wording import counted

LATER = "Later"


def ask_with_ship_actions(
    campaign: CrewCampaign, prompt: str, options: Iterable[Option], actions: Iterable[SideAction], **fields: Any
) -> Procedure[str | None]:
    """Ask a step's own question, and also offer the actions that every step has."""
    actions = *actions, *_item_actions(campaign), *_character_actions(campaign), *star_actions(campaign)
    return ask_with_side_actions(campaign.step, prompt, options, actions, **fields)


def price_of(credits: int) -> str:
    """Write a price for a button, which has none if it is free."""
    return counted(credits, "Credit") if credits else ""


def too_dear(campaign: CrewCampaign, credits: int) -> str:
    """Say that the crew cannot afford a price, or return "" if it can."""
    return f"It costs {price_of(credits)}, and you have {campaign.credits}" if credits > campaign.credits else ""


def spend_xp(campaign: CrewCampaign, character: Character) -> Procedure[None]:
    while character.xp >= ADVANCE_XP:
        prompt = f"{character.name} has {character.xp} XP. Spend {ADVANCE_XP} to raise which score by {ADVANCE:g}?"
        ability = yield from pick("advance", prompt, {**raisable_abilities(campaign, character), LATER: None})
        if not ability or character.xp < ADVANCE_XP:
            return
        character.xp -= ADVANCE_XP
        yield take_advance(campaign, character, ability)


def pay_for_repairs(campaign: CrewCampaign, character: Character) -> Procedure[None]:
    cost, character.repairs = character.repairs, 0
    yield campaign.add_credits(-cost, f"to repair {character.name}")


def star_actions(campaign: CrewCampaign) -> Iterator[SideAction]:
    def use_star(star: str, does: dict[str, str]) -> Procedure[None]:
        campaign.spend_star(star)
        yield Note(text="A Star of the Story is used.")
        yield from effect_context(campaign).apply(does)

    if campaign.options.star_rainy_day:
        fund = partial(use_star, "star_rainy_day", {"credits": "1D6"})
        yield SideAction(None, "★ Rainy day fund", fund, "Once only: gain 1D6 Credits", "more")
    if campaign.options.star_mate and campaign.has_room_in_crew:
        mate = partial(use_star, "star_mate", {"newcomer": "recruit"})
        yield SideAction(None, "★ Did you ever meet my mate?", mate, "Once only: a new character joins", "more")


def _item_actions(campaign: CrewCampaign) -> Iterator[SideAction]:
    for item in campaign.transferable_items:
        context = replace(effect_context(campaign), using=item)
        for use in item.good.uses if item.good and item.works else ():
            if not context.missing_requirement(use):
                yield SideAction(item.id, use.name, partial(context.take, use), price_of(use.cost))
        if (cost := item.repair_cost) and not item.is_destroyed:
            repair = partial(_repair, campaign, item)
            yield SideAction(item.id, "Repair", repair, price_of(cost), barred=too_dear(campaign, cost))


def _character_actions(campaign: CrewCampaign) -> Iterator[SideAction]:
    for each in campaign.aboard:
        if each.xp >= ADVANCE_XP:
            yield SideAction(each.id, "Advance", partial(spend_xp, campaign, each), f"{ADVANCE_XP} XP")
        if each.repairs:
            repair, barred = partial(pay_for_repairs, campaign, each), too_dear(campaign, each.repairs)
            yield SideAction(each.id, "Repair", repair, price_of(each.repairs), "plain", barred=barred)


def _repair(campaign: CrewCampaign, item: InventoryItem) -> Procedure[None]:
    cost, item.repair_cost = item.repair_cost, 0
    yield campaign.add_credits(-cost, f"to repair the {item.title}")
