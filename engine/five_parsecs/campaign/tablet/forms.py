"""The list of the campaign's forms, and the smaller ones. Between them, they can edit any value."""

from functools import partial

from engine.campaign.editing import PendingEdit, copy_controls, edit_form_handler, labelled_visitors, subject_of
from engine.campaign.rules import FOUNDING, RESULT
from engine.five_parsecs.campaign.conversion import import_character
from engine.five_parsecs.campaign.effects.contacts import add_enemy, add_patron
from engine.five_parsecs.campaign.records import Enemy, Patron
from engine.five_parsecs.campaign.state import MAX_CREW, CrewCampaign
from engine.five_parsecs.campaign.steps.crew_creation import ROLLED, CrewPlan
from engine.five_parsecs.campaign.tables import CHARTS
from engine.five_parsecs.campaign.tablet.battle_forms import encounter_form, result_form
from engine.five_parsecs.campaign.tablet.crew_forms import character_form, item_form
from engine.five_parsecs.figures.items import SPECIES
from engine.five_parsecs.options import Options
from engine.five_parsecs.tablet.library import Library
from engine.play.forms import FormContext, FormHandler, form_field
from engine.play.settings import options_form
from engine.table.records import Frozen, InputError

MAX_CONTACTS = 200


class ContactFields(Frozen):
    called: str = form_field("", "Name", "A new one is given a name if you leave this empty.", max_length=50)


class EnemyFields(ContactFields):
    opposition: str = form_field("Gang", "Who they are")
    extra: int = form_field(0, "Extra figures in battle", "A nemesis has 1.", ge=0, le=10)
    is_here: bool = form_field(True, "Still after you", "Untick this if you have made peace or left them behind.")


class VisitorFields(Frozen):
    who: str = form_field(
        "", "Who", "They also stay in the other campaign until you remove them there.", is_always_sent=True
    )


class PatronFields(ContactFields):
    name: str = form_field("a local gang", "Who they are")


def _founding(campaign: CrewCampaign, context: FormContext) -> PendingEdit[CrewPlan]:
    def save(plan: CrewPlan) -> str:
        if campaign.step != "founding" or campaign.plan:
            raise InputError("this campaign has its crew already")
        miniatures = [[each.id, each.name or ""] for each in context.crew[:6]]
        campaign.name, campaign.plan = plan.name, plan.model_dump(mode="json") | {"miniatures": miniatures}
        campaign.settings = {key: value for key, value in campaign.settings.items() if not key.startswith("star_")}
        return f"{plan.name} is founded."

    choices = {"odd_balls": (ROLLED, *SPECIES.names[1:])}
    return PendingEdit("A new campaign", CrewPlan(), save, choices, button="Make the crew")


def _totals(campaign: CrewCampaign, context: FormContext) -> PendingEdit[CrewCampaign]:
    return PendingEdit(campaign.name, campaign, partial(copy_controls, target=campaign))


def _enemy(campaign: CrewCampaign, context: FormContext) -> PendingEdit[EnemyFields]:
    old = subject_of(campaign.enemies, context)
    known = Library.on(context).oppositions_with(old.opposition if old else None)

    def save(new: EnemyFields) -> str | None:
        _check_contact_limit(campaign, is_new=not old)
        called = _own_name(campaign, new, old)
        text = None if old else add_enemy(campaign, known[new.opposition], called).text
        enemy = old or list(campaign.enemies.values())[-1]
        enemy.opposition, enemy.extra, enemy.is_here = known[new.opposition], new.extra, new.is_here
        enemy.called = called or enemy.called
        return text

    if not old:
        return PendingEdit("A new Enemy", EnemyFields(), save, {"opposition": known})
    fields = EnemyFields(called=old.called, opposition=old.name, extra=old.extra, is_here=old.is_here)
    return PendingEdit(old.label, fields, save, {"opposition": known}, partial(_strike_off, campaign.enemies, old.id))


def _patron(campaign: CrewCampaign, context: FormContext) -> PendingEdit[PatronFields]:
    old, choices = subject_of(campaign.patrons, context), {"name": CHARTS["patron"].names}

    def save(new: PatronFields) -> str | None:
        _check_contact_limit(campaign, is_new=not old)
        called = _own_name(campaign, new, old)
        if not old:
            return add_patron(campaign, new.name, called).text
        old.name, old.called = new.name, called or old.called
        return None

    if not old:
        return PendingEdit("A new Patron", PatronFields(), save, choices)
    fields = PatronFields(called=old.called, name=old.name)
    return PendingEdit(old.label, fields, save, choices, partial(_strike_off, campaign.patrons, old.id))


def _visitor(campaign: CrewCampaign, context: FormContext) -> PendingEdit[VisitorFields]:
    visitors = labelled_visitors(context, "Tactics")

    def save(new: VisitorFields) -> str:
        if not campaign.has_room_in_crew:
            raise InputError(f"a crew has at most {MAX_CREW} characters")
        visitor = visitors[new.who]
        character = import_character(campaign, visitor, Library.on(context).weapons)
        return visitor.arrival(f"{character.name} joins the crew, from {visitor.campaign}.")

    fields = VisitorFields(who=next(iter(visitors)))
    return PendingEdit("From Tactics", fields, save, {"who": visitors}, button="Bring aboard")


def _own_name(campaign: CrewCampaign, new: ContactFields, old: Enemy | Patron | None) -> str:
    """Return the name that was typed, unless another Enemy or Patron has it."""
    called = new.called.strip()
    if called and called in campaign.contact_names and not (old and old.called == called):
        raise InputError(f"the name {called!r} is taken")
    return called


def _strike_off(contacts: dict[str, Enemy] | dict[str, Patron], key: str) -> str:
    return f"Struck off: {contacts.pop(key).label}."


def _check_contact_limit(campaign: CrewCampaign, *, is_new: bool) -> None:
    if is_new and len(campaign.enemies) + len(campaign.patrons) >= MAX_CONTACTS:
        raise InputError(f"a campaign holds at most {MAX_CONTACTS} Enemies and Patrons")


FORMS: dict[str, FormHandler] = {
    FOUNDING: edit_form_handler(CrewCampaign, _founding),
    RESULT: edit_form_handler(CrewCampaign, result_form),
    "encounter": edit_form_handler(CrewCampaign, encounter_form),
    "books": edit_form_handler(CrewCampaign, _totals),
    "character": edit_form_handler(CrewCampaign, character_form),
    "arrival": edit_form_handler(CrewCampaign, partial(character_form, arrives=True)),
    "visitor": edit_form_handler(CrewCampaign, _visitor),
    "item": edit_form_handler(CrewCampaign, item_form),
    "enemy": edit_form_handler(CrewCampaign, _enemy),
    "patron": edit_form_handler(CrewCampaign, _patron),
    "options": options_form(Options, restarts=()),
}
