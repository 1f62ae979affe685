"""Builds the views of a campaign that are sent to a tablet."""

from engine.campaign.asks import Fight
from engine.campaign.journal import Line, journal, latest_lines
from engine.campaign.rules import Heading, Panel
from engine.campaigns import CAMPAIGNS
from engine.replay.summary import outcome
from engine.table.records import Frozen
from server.app import App
from server.battle.view_models import BasePrompt
from server.battle.views import base_prompt, undo_and_redo
from server.campaigns.service import Campaign, CampaignService
from server.collection.close_ups import ids_with_close_ups
from server.portraits.lookup import CharacterPortrait

MAX_NEWS = 60


class ListedCampaign(Heading):
    id: int
    game: str
    is_binned: bool


class CampaignList(Frozen):
    campaigns: list[ListedCampaign]
    games: dict[str, str]


class CampaignBattle(Frozen):
    id: int
    name: str
    outcome: str
    is_over: bool


class DueFight(Frozen):
    """The battle that is to be fought now, or one that is on the table while the campaign asks for more."""

    battle: CampaignBattle | None
    is_asked_for: bool


class ShownRoll(Frozen):
    dice: tuple[int, ...]
    sides: int
    needs: int | None


class NewsLine(Frozen):
    text: str
    rolls: list[ShownRoll]


class CampaignView(Frozen):
    id: int
    revision: str
    undo: int | None
    redo: int | None
    heading: Heading
    prompt: BasePrompt
    fight: DueFight | None
    news: list[NewsLine]
    panels: tuple[Panel, ...]
    portraits: dict[str, CharacterPortrait]
    """By the subject of the tile."""
    with_pictures: list[str]
    """The miniatures that have close-ups."""
    edition: int


class JournalLine(NewsLine):
    step: str
    battle: CampaignBattle | None
    """The battle that this line set up."""


class JournalTurn(Frozen):
    turn: int
    lines: list[JournalLine]


class Journal(Frozen):
    turns: list[JournalTurn]
    """The latest comes first."""


def listing(campaigns: CampaignService) -> CampaignList:
    titles = {name: rules.battles.title for name, rules in CAMPAIGNS.items()}
    listed = [
        ListedCampaign(
            **dict(each.heading), id=each.id, game=titles.get(each.rules, each.rules), is_binned=each.is_binned
        )
        for each in campaigns.store.campaigns.listings()
    ]
    return CampaignList(campaigns=listed, games=titles)


def overview(app: App, campaign: Campaign) -> CampaignView:
    game, panels = campaign.game, app.campaigns.panels_of(campaign)
    undo, redo = undo_and_redo(game)
    return CampaignView(
        id=campaign.id,
        revision=campaign.saved.revision,
        undo=undo,
        redo=redo,
        heading=campaign.rules.heading(game.state),
        prompt=base_prompt(game.ask),
        fight=_fight(app.campaigns, campaign),
        news=[NewsLine(text=line.text, rolls=_rolls(line)) for line in latest_lines(game.log)[-MAX_NEWS:]],
        panels=panels,
        portraits=app.portraits.of_characters(campaign.id, panels),
        with_pictures=sorted(ids_with_close_ups(app, "figure")),
        edition=app.settings.edition,
    )


def journal_of(campaigns: CampaignService, campaign: Campaign) -> Journal:
    battles, titles = campaign.battles, campaign.rules.step_list.titles

    def shown(line: Line) -> JournalLine:
        battle = _battle(campaigns, battles.pop(line.moment, None))
        return JournalLine(text=line.text, rolls=_rolls(line), step=titles.get(line.step, ""), battle=battle)

    turns = [
        JournalTurn(turn=turn, lines=[shown(each) for each in lines])
        for turn, lines in journal(campaign.game.log).items()
    ]
    return Journal(turns=turns[::-1])


def _rolls(line: Line) -> list[ShownRoll]:
    return [ShownRoll(dice=each.dice, sides=each.sides, needs=each.needs) for each in line.rolls]


def _fight(campaigns: CampaignService, campaign: Campaign) -> DueFight | None:
    ask, due = campaign.game.ask, campaign.battle_due
    if not (isinstance(ask, Fight) or (due and ask.yields_to_edits)):
        return None
    return DueFight(battle=_battle(campaigns, due.id if due else None), is_asked_for=isinstance(ask, Fight))


def _battle(campaigns: CampaignService, battle: int | None) -> CampaignBattle | None:
    if battle is None:
        return None
    standing = (listed := campaigns.store.battle_index.listing(battle)).card.standing
    return CampaignBattle(id=battle, name=listed.name, outcome=outcome(standing), is_over=standing.result is not None)
