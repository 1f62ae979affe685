"""Builds the views of a campaign that are sent to a tablet."""

from engine.campaign.asks import Fight
from engine.campaign.journal import journal, latest_lines
from engine.campaigns import CAMPAIGNS
from engine.play.asks import Rolling
from engine.replay.summary import outcome
from server.app import App
from server.battle.views import Json, dumped, keypad, undo_and_redo
from server.campaigns.service import Campaign, CampaignService
from server.collection.portraits import ids_with_portraits

MAX_NEWS = 60


def listing(campaigns: CampaignService) -> Json:
    titles = {name: rules.battles.title for name, rules in CAMPAIGNS.items()}
    listed = [
        each.heading.model_dump()
        | {"id": each.id, "game": titles.get(each.rules, each.rules), "is_binned": each.is_binned}
        for each in campaigns.store.campaigns.listings()
    ]
    return {"campaigns": listed, "games": titles}


def overview(app: App, campaign: Campaign) -> Json:
    campaigns = app.campaigns
    game, ask = campaign.game, campaign.game.ask
    prompt = {"key": ask.key, "text": ask.prompt, "hint": ask.hint, "warnings": ask.warnings, "reasons": ask.reasons}
    return undo_and_redo(game) | {
        "id": campaign.id,
        "revision": campaign.saved.revision,
        "heading": campaign.rules.heading(game.state).model_dump(),
        "prompt": prompt
        | {"options": dumped(ask.options), "dice": keypad(ask).model_dump() if isinstance(ask, Rolling) else None},
        "fight": _fight(campaigns, campaign),
        "news": latest_lines(game.log)[-MAX_NEWS:],
        "panels": dumped(campaign.rules.panels(campaigns.form_context_of(campaign))),
        "portraits": {"of": sorted(ids_with_portraits(app, "figure")), "version": app.settings.edition},
    }


def journal_of(campaigns: CampaignService, campaign: Campaign) -> Json:
    """Build the journal, with the latest turn first. Each battle is on the line that set it up."""
    battles, titles = campaign.battles, campaign.rules.step_list.titles
    turns = [
        {
            "turn": turn,
            "lines": [
                {"text": text, "step": titles.get(step, ""), "battle": _battle(campaigns, battles.pop(moment, None))}
                for moment, text, step in lines
            ],
        }
        for turn, lines in journal(campaign.game.log).items()
    ]
    return {"turns": turns[::-1]}


def _fight(campaigns: CampaignService, campaign: Campaign) -> Json | None:
    """Describe the battle that is to be fought now, or one that is on the table while the campaign asks for more."""
    ask, due = campaign.game.ask, campaign.battle_due
    if not (isinstance(ask, Fight) or (due and ask.yields_to_edits)):
        return None
    return {"battle": _battle(campaigns, due.id if due else None), "is_asked_for": isinstance(ask, Fight)}


def _battle(campaigns: CampaignService, battle: int | None) -> Json | None:
    if battle is None:
        return None
    standing = (listed := campaigns.store.battle_index.listing(battle)).card.standing
    return {"id": battle, "name": listed.name, "outcome": outcome(standing), "is_over": standing.result is not None}
