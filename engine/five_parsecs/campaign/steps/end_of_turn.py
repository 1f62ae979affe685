"""Runs the shopping and events that end a turn (page 38), and ends a campaign that has no crew left."""

from functools import partial

from engine.campaign.asks import SideAction, ask_with_side_actions
from engine.five_parsecs.campaign.effects import effect_context
from engine.five_parsecs.campaign.ship_actions import ask_with_ship_actions, price_of, star_actions, too_dear
from engine.five_parsecs.campaign.state import CrewCampaign
from engine.five_parsecs.campaign.steps.transfers import departure_actions, return_actions, sister_game_of
from engine.five_parsecs.campaign.tables import TableEntry
from engine.play.asks import Option, Procedure
from engine.play.facts import Note

PRICE = 2
SHOP_TABLES = {"Buy a Low-Tech weapon": "low-tech", "Buy gear": "gear"}


def shop(campaign: CrewCampaign) -> Procedure[bool]:
    def buy(table: str) -> Procedure[None]:
        campaign.diary.done += ("shopping",)
        yield from effect_context(campaign).take(TableEntry(name="shopping", cost=PRICE, does={"find": table}))

    barred = "You have shopped this turn" if "shopping" in campaign.diary.done else too_dear(campaign, PRICE)
    purchases = [
        SideAction(None, label, partial(buy, table), price_of(PRICE), "plain", barred=barred)
        for label, table in SHOP_TABLES.items()
    ]
    reply = yield from ask_with_ship_actions(
        campaign,
        "There is no more shopping this turn." if barred else "Do your shopping.",
        [Option(key="events", label="On to the events", rank="main")],
        (*purchases, *departure_actions(campaign), *return_actions(campaign)),
        hint="" if barred else f"You can buy one item a turn, and roll to see what it is. {campaign.balance}",
    )
    return reply is not None


def campaign_event(campaign: CrewCampaign) -> Procedure[None]:
    return effect_context(campaign).roll_on("campaign event")


def character_event(campaign: CrewCampaign) -> Procedure[None]:
    return effect_context(campaign).apply({"character_event": 1})


def end_campaign(campaign: CrewCampaign) -> Procedure[None]:
    """Mark the campaign as ended, and wait. It goes on again if anybody joins the crew."""
    if not campaign.ended:
        has_moved = any(map(sister_game_of, campaign.characters.values()))
        campaign.rumors = 0
        campaign.ended = "what is left of the crew has gone to another game" if has_moved else "nobody is left"
        yield Note(text=f"The campaign ends: {campaign.ended}.")
    options = [Option(key="add", label="Add a character", form="character", rank="more")]
    actions = (*star_actions(campaign), *return_actions(campaign), *departure_actions(campaign))
    yield from ask_with_side_actions("ended", f"The campaign has ended: {campaign.ended}.", options, actions)
