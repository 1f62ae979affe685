"""Starts a turn, and lets the crew travel to another world (page 32)."""

import math

from engine.five_parsecs.campaign.effects import effect_context
from engine.five_parsecs.campaign.records import TurnState
from engine.five_parsecs.campaign.ship_actions import ask_with_ship_actions
from engine.five_parsecs.campaign.state import CrewCampaign
from engine.five_parsecs.campaign.steps.transfers import crew_transfer_actions, return_actions, roll_for_pursuit
from engine.play.asks import Option, Procedure
from engine.play.facts import Note
from engine.play.wording import counted, listed, that_hold

FARE, FUEL_SAVES = 5, 2


def start_turn(campaign: CrewCampaign) -> Procedure[None]:
    last_turn, campaign.diary, campaign.encounter, campaign.report = campaign.diary, TurnState(), None, None
    campaign.turn += 1
    yield Note(text=f"Turn {campaign.turn}, on {campaign.world}.")
    for character in campaign.crew:
        if character.away and f"{character.id} left" not in last_turn.done:
            character.away -= 1
            if not character.away:
                yield Note(text=f"{character.name} is back.")
                yield from effect_context(campaign, character).apply({"xp": "1D6", "roll": "loot"})
    for item in campaign.goods_for("income"):
        yield campaign.add_credits(1, f"from the {item.name}")


def travel(campaign: CrewCampaign) -> Procedure[bool]:
    fuel = campaign.goods_for("fuel")[: math.ceil(FARE / FUEL_SAVES)]
    fare = max(FARE - FUEL_SAVES * len(fuel), 0)
    price = f"{counted(fare, 'Credit')}{' and your fuel' if fuel else ''}"
    barred = f"It costs {price}, and you have {campaign.credits}" if fare > campaign.credits else ""
    options = [
        Option(key="stay", label=f"Stay on {campaign.world}", rank="main"),
        Option(key="travel", label="Travel to a new world", detail=price, barred=barred),
    ]
    enemies = [each.title for each in campaign.current_enemies]
    caveats = {
        f"If you travel, each Enemy follows on 5+: {listed(enemies)}.": enemies,
        "If you travel, your Patrons stay behind.": campaign.patrons,
    }
    reasons = that_hold(caveats)
    actions = *crew_transfer_actions(campaign), *return_actions(campaign)
    reply = yield from ask_with_ship_actions(campaign, "Do you stay or travel?", options, actions, reasons=reasons)
    if reply == "travel":
        yield from map(campaign.use_up, fuel)
        yield campaign.add_credits(-fare, "for the journey")
        yield from _arrive(campaign)
    return reply is not None


def _arrive(campaign: CrewCampaign) -> Procedure[None]:
    campaign.worlds += 1
    campaign.name_the_world()
    campaign.patrons, campaign.is_hosted = {}, False
    yield Note(text=f"You reach {campaign.world}.")
    yield from roll_for_pursuit(campaign)
    for cargo in campaign.goods_for("cargo"):
        yield campaign.discard(cargo, "Sold")
        yield from effect_context(campaign).apply({"credits": "1D6"})
