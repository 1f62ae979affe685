"""What the player can do to a campaign from the tablet."""

from abc import abstractmethod
from typing import Annotated

from pydantic import JsonValue, StringConstraints

from engine.campaign.books import MAX_TEXT, OFF_THE_TABLE
from engine.campaign.rules import FOUNDING
from engine.campaigns import campaign_rules
from engine.play.facts import Note, Set
from engine.play.game import Game
from engine.play.marks import Frozen
from engine.play.state import State
from engine.table.records import InputError, Name
from server.battle.preferences import GamePreferences
from server.battle.views import Json
from server.campaigns.campaign_file import import_campaign
from server.campaigns.service import Campaign, CampaignService
from server.collection.portraits import take_missing_portraits
from server.formats.files import about
from server.formats.forms import filed, form_handler
from server.library.library import Id
from server.library.resuming import resume

SET_UP = "The battle is set up on the table."


class Request(Frozen):
    @abstractmethod
    def run(self, campaigns: CampaignService) -> Json | None: ...


class Found(Request):
    """It starts with the options of the game's last battle."""

    rules: Name
    values: dict[str, JsonValue]

    def run(self, campaigns: CampaignService) -> Json:
        rules = campaign_rules(self.rules)
        name, seed = rules.battles.name, campaigns.app.session.new_seed()
        game = Game(rules.next_step, OFF_THE_TABLE, seed)
        options = Set(table=True, values={"options": GamePreferences(campaigns.store.settings, name).options})
        filing = filed(rules.forms[FOUNDING], campaigns.context(name, game.state.after([options])), self.values)
        game.edit([options, *filing.facts])
        return {"campaign": campaigns.shelf.create(name, seed, game.log, rules.heading(game.state))}


class Import(Request):
    ticket: Name

    def run(self, campaigns: CampaignService) -> Json:
        upload = campaigns.app.uploads.take(self.ticket, "campaign")
        with about(upload.name):
            return {"campaign": import_campaign(campaigns.store, upload.read())}


class Bin(Request):
    campaign: Id
    is_binned: bool = True

    def run(self, campaigns: CampaignService) -> None:
        campaigns.shelf.bin(self.campaign, is_binned=self.is_binned)


class Purge(Request):
    campaign: Id

    def run(self, campaigns: CampaignService) -> None:
        campaigns.shelf.purge(self.campaign)


class ComeHome(Request):
    """From the battle that is on the table, to its campaign, with the result if that is still wanted."""

    def run(self, campaigns: CampaignService) -> Json:
        battle = campaigns.app.session.battle_id
        if (owner := campaigns.shelf.owner_of(battle)) is None:
            raise InputError("no campaign is waiting for this battle")
        with campaigns.opened(owner) as campaign:
            if (due := campaign.battle_due) and due.id == battle:
                _debrief(campaigns, campaign)
        return {"campaign": owner}


class Act(Request):
    campaign: Id
    revision: str
    """The one that the player was looking at."""

    def run(self, campaigns: CampaignService) -> None:
        with campaigns.opened(self.campaign, self.revision) as campaign:
            self.play(campaigns, campaign)

    @abstractmethod
    def play(self, campaigns: CampaignService, campaign: Campaign) -> None: ...


class Answer(Act):
    answer: JsonValue

    def play(self, campaigns: CampaignService, campaign: Campaign) -> None:
        campaign.game.answer(self.answer)


class GoTo(Act):
    """Undo or redo."""

    moment: int

    def play(self, campaigns: CampaignService, campaign: Campaign) -> None:
        campaign.game.go_to(self.moment)


class File(Act):
    """With no values, its subject is deleted."""

    form: str
    subject: Name | None = None
    values: dict[str, JsonValue] | None

    def play(self, campaigns: CampaignService, campaign: Campaign) -> None:
        handler = form_handler(campaign.rules.forms, self.form)
        if facts := filed(handler, campaigns.form_context_of(campaign, self.subject), self.values).facts:
            campaign.game.edit(facts)


class Write(Act):
    """The player's own words, in the journal."""

    text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_TEXT)]

    def play(self, campaigns: CampaignService, campaign: Campaign) -> None:
        campaign.game.edit([Note(text=self.text)])


class GoToBattle(Act):
    """It is set up on the terrain that is there, or else taken up again. Any other battle waits in the library."""

    afresh: bool = False

    def play(self, campaigns: CampaignService, campaign: Campaign) -> None:
        session = campaigns.app.session
        if (due := campaign.battle_due) and not self.afresh:
            if due.id != session.battle_id:
                resume(campaigns.app, due.id)
            return
        take_missing_portraits(campaigns.app)
        opening = list(campaign.rules.opening(campaigns.form_context_of(campaign)))
        with campaigns.app.busy, session.acting():
            session.start_afresh(rules=campaign.rules.battles)
            session.game.edit(opening, interrupts=True)
            campaign.link(campaign.game.version, session.battle_id)
            campaign.game.edit([Note(text=SET_UP)])
            campaign.save()


class TakeResult(Act):
    def play(self, campaigns: CampaignService, campaign: Campaign) -> None:
        _debrief(campaigns, campaign)


def _debrief(campaigns: CampaignService, campaign: Campaign) -> None:
    if (due := campaign.battle_due) is None:
        raise InputError("no battle has been set up for this turn")
    take_missing_portraits(campaigns.app)
    replay = campaigns.store.battles.get(due.id).replay
    end = State(replay.start).after(fact for entry in replay.log for fact in entry.facts)
    campaign.game.edit(list(campaign.rules.debrief(campaigns.form_context_of(campaign), due.at_set_up, end)))


REQUESTS: dict[str, type[Request]] = {
    "found": Found,
    "import": Import,
    "bin": Bin,
    "purge": Purge,
    "come-home": ComeHome,
    "answer": Answer,
    "go-to": GoTo,
    "file": File,
    "write": Write,
    "go-to-battle": GoToBattle,
    "take-result": TakeResult,
}
