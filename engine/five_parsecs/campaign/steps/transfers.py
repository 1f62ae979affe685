"""Moves characters to and from the sister games (pages 56 and 57). They keep their scores and equipment."""

from collections.abc import Iterator
from functools import partial

from engine.campaign.asks import SideAction, pick
from engine.five_parsecs.campaign.records import Character, InventoryItem
from engine.five_parsecs.campaign.ship_actions import price_of
from engine.five_parsecs.campaign.state import CrewCampaign
from engine.five_parsecs.muster.characters import ORIGINS
from engine.play.asks import Procedure, Roll
from engine.play.dice import one_die
from engine.play.facts import Note
from engine.play.wording import counted

GANGS, SALVAGE, BUG_HUNT = SISTER_GAMES = "Gang Warfare", "Salvage Crew", "Bug Hunt"
LICENSE, POSTAGE, FOLLOWS_ON = 20, 1, 5
ENLISTS_ON, VETERAN_SKILL, MAX_APPLICATIONS = 7, 1.5, 2


def fare_from(game: str) -> int:
    return 1 if game == GANGS else 0


def sister_game_of(character: Character) -> str | None:
    return next((game for game in SISTER_GAMES if character.gone == _gone_to(game)), None)


def roll_for_pursuit(campaign: CrewCampaign) -> Procedure[None]:
    for enemy in campaign.current_enemies:
        die = yield from one_die("pursuit", f"{enemy.title}: they follow you on {FOLLOWS_ON}+.", needs=FOLLOWS_ON)
        enemy.is_here = die >= FOLLOWS_ON
        outcome = "follow you" if enemy.is_here else "stay behind"
        yield Note(text=f"{enemy.title}: they {outcome} (rolled {die}; they follow on {FOLLOWS_ON}+).")


def crew_transfer_actions(campaign: CrewCampaign) -> Iterator[SideAction]:
    for game in (GANGS, SALVAGE):
        send = partial(_send_whole_crew, campaign, game)
        yield SideAction(None, f"Take the whole crew to {game}", send, "It ends this campaign", "more")


def return_actions(campaign: CrewCampaign) -> Iterator[SideAction]:
    for each in campaign.characters.values():
        if (game := sister_game_of(each)) and fare_from(game) <= campaign.credits and campaign.has_room_in_crew:
            price = price_of(fare_from(game))
            yield SideAction(each.id, "Bring back", partial(_bring_back, campaign, each, game), price, "plain")


def departure_actions(campaign: CrewCampaign) -> Iterator[SideAction]:
    """Offer to send characters and items to other games. It is called after the battle's XP has been collected."""
    for each in campaign.aboard:
        for game, price in ((GANGS, ""), (SALVAGE, f"{LICENSE} Credits, or a loan")):
            yield SideAction(each.id, f"Send to {game}", partial(_send, campaign, each, game), price)
        if each.applications < MAX_APPLICATIONS and f"{each.id} applied" not in campaign.diary.done:
            is_a_veteran = campaign.scores(each)["combat_skill"] >= VETERAN_SKILL
            needs = ENLISTS_ON - [has_a_military_past(each), is_a_veteran, campaign.has_served_the_state].count(True)
            enlist = partial(_enlist, campaign, each, needs)
            yield SideAction(each.id, f"Enlist for {BUG_HUNT}", enlist, f"{needs}+ on 2D6")
    for item in campaign.stash:
        if campaign.credits >= POSTAGE and not item.is_bound:
            yield SideAction(item.id, "Mail it to another campaign", partial(_mail, campaign, item), price_of(POSTAGE))


def _gone_to(game: str) -> str:
    return f"gone to {game}"


def _send(campaign: CrewCampaign, character: Character, game: str) -> Procedure[None]:
    if game == SALVAGE:
        yield from _buy_a_license(campaign)
    character.gone = _gone_to(game)
    yield Note(text=f"{character.name} has {character.gone}.")
    yield from campaign.replace_lost_leader()


def _buy_a_license(campaign: CrewCampaign) -> Procedure[None]:
    ways = {f"Pay {LICENSE} Credits": True} if campaign.credits >= LICENSE else {}
    if (yield from pick("license", "How is the Salvage License paid for?", ways | {"With a loan": False})):
        yield campaign.add_credits(-LICENSE, "for a Salvage License")
    else:
        yield Note(text=f"The Salvage License is bought with a loan of {LICENSE} Credits, under that game's rules.")


def _send_whole_crew(campaign: CrewCampaign, game: str) -> Procedure[None]:
    if game == SALVAGE:
        yield from _buy_a_license(campaign)
        for enemy in campaign.current_enemies:
            enemy.is_here = False
    yield from roll_for_pursuit(campaign)
    for character in campaign.crew:
        character.gone = _gone_to(game)
    yield Note(text=f"The crew has {_gone_to(game)}, with {counted(campaign.credits, 'Credit')}.")


def has_a_military_past(character: Character) -> bool:
    pasts = zip((ORIGINS[0], ORIGINS[2]), (character.background, character.calling), strict=True)
    return any(name in chart and chart[name].is_military for chart, name in pasts)


def _enlist(campaign: CrewCampaign, character: Character, needs: int) -> Procedure[None]:
    total = sum((yield from Roll(key="enlist", prompt=f"{character.name} is accepted on {needs}+.", count=2)))
    campaign.diary.done += (f"{character.id} applied",)
    if total < needs:
        character.applications += 1
    outcome = "accepted" if total >= needs else "turned down"
    yield Note(text=f"{character.name} is {outcome} (rolled {total}, needing {needs}+).")
    if total >= needs:
        yield from _send(campaign, character, BUG_HUNT)


def _bring_back(campaign: CrewCampaign, character: Character, game: str) -> Procedure[None]:
    if fare := fare_from(game):
        yield campaign.add_credits(-fare)
    character.gone = None
    yield Note(text=f"{character.name} is back from {game}.")
    yield from campaign.replace_lost_leader()


def _mail(campaign: CrewCampaign, item: InventoryItem) -> Procedure[None]:
    yield campaign.discard(item, "Mailed")
    yield campaign.add_credits(-POSTAGE)
