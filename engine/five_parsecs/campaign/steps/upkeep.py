"""Runs upkeep, dismissals and the sick bay (page 33)."""

from collections.abc import Iterator
from functools import partial

from engine.campaign.asks import SideAction, confirm, pick
from engine.five_parsecs.campaign.records import Character, InventoryItem
from engine.five_parsecs.campaign.ship_actions import LATER, ask_with_ship_actions, pay_for_repairs
from engine.five_parsecs.campaign.state import CrewCampaign
from engine.play.asks import Option, Procedure
from engine.play.dice import one_die
from engine.play.facts import Note
from engine.play.wording import counted, listed

NOTHING = "nothing"
MAX_SICK_TURNS_AFTER_MILESTONE = 5

Wage = int | InventoryItem | None
"""A character's pay: a number of Credits, an item, or None for no pay."""


def upkeep(campaign: CrewCampaign) -> Procedure[bool]:
    if "appetites" not in campaign.diary.done:
        yield from _roll_extra_upkeep(campaign)
    wages = _wages(campaign)
    total = sum(wage for wage in wages.values() if isinstance(wage, int))
    unpaid = [campaign.characters[each].name for each, wage in wages.items() if wage is None]
    reply = yield from ask_with_ship_actions(
        campaign,
        "Pay the crew.",
        [Option(key="pay", label=f"Pay {counted(total, 'Credit')}" if total else "Go on", rank="main")],
        _wage_actions(campaign, wages),
        hint=f"{campaign.balance} You can pay anyone with an item from the stash instead.",
        warnings=(f"Unpaid, so they will do no job this turn: {listed(unpaid)}.",) if unpaid else (),
    )
    if reply is None:
        return False
    campaign.free_wages, campaign.is_hosted = 0, False
    campaign.diary.idle = tuple(each for each, wage in wages.items() if wage is None)
    yield campaign.add_credits(-total, "in upkeep") if total else Note(text="No Credits are paid in upkeep.")
    for each, wage in wages.items():
        if isinstance(wage, InventoryItem):
            yield campaign.discard(wage, f"Paid to {campaign.characters[each].name}")
    if unpaid:
        yield Note(text=f"Unpaid: {listed(unpaid)}.")
    return True


def sick_bay(campaign: CrewCampaign) -> Procedure[None]:
    if campaign.friend and campaign.friend.sick_bay:
        campaign.friend.sick_bay -= 1
    for each in campaign.crew:
        if 0 < each.repairs <= campaign.credits:
            repair = f"Repair for {counted(each.repairs, 'Credit')}"
            if (yield from confirm("repairs", f"{each.name} is out of action.", repair, LATER)):
                yield from pay_for_repairs(campaign, each)
        if not each.sick_bay:
            continue
        each.sick_bay -= 1
        if each.has_had_a_milestone:
            each.sick_since_then += 1
        campaign.diary.idle += (each.id,)
        if each.sick_since_then > MAX_SICK_TURNS_AFTER_MILESTONE:
            yield from campaign.remove_from_crew(each, "moved on, after too long in sick bay")
        elif not each.sick_bay:
            yield Note(text=f"{each.name} leaves the sick bay, in time to fight but not for a job.")


def _roll_extra_upkeep(campaign: CrewCampaign) -> Procedure[None]:
    campaign.diary.done += ("appetites",)
    for each in _earners(campaign):
        if needs := int(campaign.effect(each, "eats_double_on")):
            die = yield from one_die("appetite", f"{each.name} costs 1 Credit more on {needs}+.")
            if die >= needs:
                campaign.diary.hungry += (each.id,)
            cost = "1 Credit more" if die >= needs else "nothing extra"
            yield Note(text=f"{each.name} costs {cost} to feed this turn (rolled {die}; it is more on {needs}+).")


def _earners(campaign: CrewCampaign) -> list[Character]:
    healthy = [each for each in campaign.aboard if not each.sick_bay]
    return [each for each in healthy if not (each.needs_no_pay or campaign.effect(each, "needs_no_pay"))]


def _wages(campaign: CrewCampaign) -> dict[str, Wage]:
    """Work out each character's pay. Free upkeep covers the most expensive first, and Credits are paid until gone."""
    diary, credits_left = campaign.diary, campaign.credits
    earners = sorted(_earners(campaign), key=lambda each: each.id not in diary.hungry)
    wages: dict[str, Wage] = {}
    for each in () if campaign.is_hosted else earners[campaign.free_wages :]:
        cost, instead = 2 if each.id in diary.hungry else 1, diary.wages.get(each.id)
        item = campaign.things.get(instead or "")
        if item and not item.holder:
            wages[each.id] = item
        elif instead == NOTHING or cost > credits_left:
            wages[each.id] = None
        else:
            wages[each.id], credits_left = cost, credits_left - cost
    return wages


def _spare_items(campaign: CrewCampaign) -> dict[str, InventoryItem]:
    promised = campaign.diary.wages.values()
    return campaign.labelled(each for each in campaign.stash if each.is_tradable and each.id not in promised)


def _wage_actions(campaign: CrewCampaign, wages: dict[str, Wage]) -> Iterator[SideAction]:
    def set_wage(character: Character, instead: str | None) -> Procedure[None]:
        campaign.diary.wages.pop(character.id, None)
        if instead == "item":
            instead = (
                yield from pick("wage", f"Which item do you pay {character.name} with?", _spare_items(campaign))
            ).id
        campaign.diary.wages |= {character.id: instead} if instead else {}

    for each in campaign.aboard:
        if each.id in wages:
            wage, price = wages[each.id], counted(2 if each.id in campaign.diary.hungry else 1, "Credit")
            yield SideAction(each.id, price, partial(set_wage, each, None), rank="plain", chosen=isinstance(wage, int))
            if isinstance(wage, InventoryItem) or _spare_items(campaign):
                what = wage.title if isinstance(wage, InventoryItem) else ""
                yield SideAction(each.id, "An item", partial(set_wage, each, "item"), what, "plain", chosen=bool(what))
            yield SideAction(each.id, "No pay", partial(set_wage, each, NOTHING), rank="plain", chosen=wage is None)
        yield SideAction(each.id, "Dismiss", partial(_dismiss, campaign, each), "You keep one of their items")


def _dismiss(campaign: CrewCampaign, character: Character) -> Procedure[None]:
    if items := campaign.labelled(each for each in campaign.carried_by(character) if not each.is_bound):
        kept = yield from pick("keep", f"Which of {character.name}'s items do you keep?", items)
        kept.holder = None
        yield Note(text=f"Into the stash: {kept.label}.")
    yield from campaign.remove_from_crew(character, "dismissed")
