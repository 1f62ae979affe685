"""The commands of the campaign pages."""

from abc import abstractmethod
from typing import Annotated

from pydantic import JsonValue, StringConstraints

from engine.campaign.rules import FOUNDING
from engine.campaign.state import MAX_TEXT, PLACEHOLDER_TABLE
from engine.campaigns import campaign_rules
from engine.play.facts import Note, Set
from engine.play.game import Game
from engine.table.records import Frozen, InputError, Name
from server.app import App
from server.battle.preferences import GamePreferences
from server.campaigns.campaign_file import import_campaign
from server.campaigns.service import Campaign
from server.collection.close_ups import take_missing_close_ups
from server.command import Command, Id
from server.formats.files import about
from server.formats.forms import form_handler, submit_form
from server.library.resuming import resume
from server.portraits.commands import SetCharacterPortrait

SET_UP = "The battle is set up on the table."


class CampaignId(Frozen):
    campaign: int


class CreateCampaign(Command):
    """Starts a campaign, with the options of that game's last battle."""

    rules: Name
    values: dict[str, JsonValue]

    def run(self, app: App) -> CampaignId:
        rules = campaign_rules(self.rules)
        name, seed = rules.battles.name, app.session.setup.new_seed()
        game = Game(rules.next_step, PLACEHOLDER_TABLE, seed)
        options = Set(table=True, values={"options": GamePreferences(app.store.settings, name).options})
        result = submit_form(
            rules.forms[FOUNDING], app.campaigns.context(name, game.state.after([options])), self.values
        )
        game.edit([options, *result.facts])
        return CampaignId(campaign=app.store.campaigns.create(name, seed, game.log, rules.heading(game.state)))


class Import(Command):
    ticket: Name

    def run(self, app: App) -> CampaignId:
        upload = app.uploads.take(self.ticket, "campaign")
        with about(upload.name):
            return CampaignId(campaign=import_campaign(app.store, upload.read()))


class Bin(Command):
    campaign: Id
    is_binned: bool = True

    def run(self, app: App) -> None:
        app.store.campaigns.bin(self.campaign, is_binned=self.is_binned)


class Purge(Command):
    campaign: Id

    def run(self, app: App) -> None:
        app.store.campaigns.purge(self.campaign)


class ReturnFromBattle(Command):
    """Returns from the battle on the table to its campaign, and records the result if that is still awaited."""

    def run(self, app: App) -> CampaignId:
        battle = app.session.battle_id
        if (owner := app.store.campaigns.owner_of(battle)) is None:
            raise InputError("no campaign is waiting for this battle")
        with app.campaigns.opened(owner) as campaign:
            if (due := campaign.battle_due) and due.id == battle:
                _record_result(app, campaign)
        return CampaignId(campaign=owner)


class CampaignCommand(Command):
    campaign: Id
    revision: str
    """The revision that the player was looking at."""

    def run(self, app: App) -> None:
        with app.campaigns.opened(self.campaign, self.revision) as campaign:
            self.play(app, campaign)

    @abstractmethod
    def play(self, app: App, campaign: Campaign) -> None: ...


class Answer(CampaignCommand):
    answer: JsonValue

    def play(self, app: App, campaign: Campaign) -> None:
        campaign.game.answer(self.answer)


class GoTo(CampaignCommand):
    """Undoes or redoes, as far as that moment."""

    moment: int

    def play(self, app: App, campaign: Campaign) -> None:
        campaign.game.go_to(self.moment)


class SubmitForm(CampaignCommand):
    """Submits a form. With None for the values, it deletes the form's subject."""

    form: str
    subject: Name | None = None
    values: dict[str, JsonValue] | None

    def play(self, app: App, campaign: Campaign) -> None:
        handler = form_handler(campaign.rules.forms, self.form)
        if facts := submit_form(handler, app.campaigns.form_context_of(campaign, self.subject), self.values).facts:
            campaign.game.edit(facts)


class WriteJournal(CampaignCommand):
    """Adds the player's own words to the journal."""

    text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_TEXT)]

    def play(self, app: App, campaign: Campaign) -> None:
        campaign.game.edit([Note(text=self.text)])


class GoToBattle(CampaignCommand):
    """Sets up the turn's battle on the present terrain, or resumes it. Any other battle stays in the library."""

    afresh: bool = False

    def play(self, app: App, campaign: Campaign) -> None:
        session = app.session
        if (due := campaign.battle_due) and not self.afresh:
            if due.id != session.battle_id:
                resume(app, due.id)
            return
        take_missing_close_ups(app)
        opening = list(campaign.rules.opening(app.campaigns.form_context_of(campaign)))
        with app.setup_lock, session.acting():
            session.start_afresh(rules=campaign.rules.battles)
            session.game.edit(opening, interrupts=True)
            campaign.link(campaign.game.version, session.battle_id)
            campaign.game.edit([Note(text=SET_UP)])
            campaign.save()


class TakeResult(CampaignCommand):
    def play(self, app: App, campaign: Campaign) -> None:
        _record_result(app, campaign)


def _record_result(app: App, campaign: Campaign) -> None:
    if (due := campaign.battle_due) is None:
        raise InputError("no battle has been set up for this turn")
    take_missing_close_ups(app)
    replay = app.store.battles.get(due.id).replay
    end = replay.final_state()
    campaign.game.edit(list(campaign.rules.debrief(app.campaigns.form_context_of(campaign), due.at_set_up, end)))


COMMANDS: dict[str, type[Command]] = {
    "create": CreateCampaign,
    "import": Import,
    "bin": Bin,
    "purge": Purge,
    "come-home": ReturnFromBattle,
    "answer": Answer,
    "go-to": GoTo,
    "file": SubmitForm,
    "set-portrait": SetCharacterPortrait,
    "write": WriteJournal,
    "go-to-battle": GoToBattle,
    "take-result": TakeResult,
}
