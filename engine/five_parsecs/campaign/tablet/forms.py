"""The campaign's forms. Between them, any value can be edited."""

from functools import partial

from engine.campaign.editing import PendingEdit, copy_controls, editor, subject_of, visitors_at
from engine.campaign.rules import FOUNDING, RESULT
from engine.five_parsecs.campaign.conversion import converted
from engine.five_parsecs.campaign.effects.contacts import make_a_patron, make_an_enemy
from engine.five_parsecs.campaign.ledger import MAX_CREW, Ledger
from engine.five_parsecs.campaign.steps.founding import ROLLED, Plan
from engine.five_parsecs.campaign.tables import CHARTS
from engine.five_parsecs.campaign.tablet.battle_forms import encounter_form, result_form
from engine.five_parsecs.campaign.tablet.crew_forms import character_form, item_form
from engine.five_parsecs.figures.items import SPECIES
from engine.five_parsecs.options import Options
from engine.five_parsecs.tablet.library import Library
from engine.play.forms import FormContext, FormHandler, form_field
from engine.play.marks import Frozen
from engine.play.settings import options_form
from engine.table.records import InputError

MAX_CONTACTS = 200


class Grudge(Frozen):
    opposition: str = form_field("Gang", "Who they are")
    extra: int = form_field(0, "Added to their number", "1 for a nemesis.", ge=0, le=10)
    is_here: bool = form_field(True, "Still after you", "Or else they are settled with, or left behind.")


class Visit(Frozen):
    who: str = form_field("", "Who", "That campaign keeps them too, until you strike them off.", is_always_sent=True)


class Favour(Frozen):
    name: str = form_field("a local gang", "Who they are")


def _founding(books: Ledger, context: FormContext) -> PendingEdit[Plan]:
    def save(plan: Plan) -> str:
        if books.step != "founding" or books.plan:
            raise InputError("this campaign has its crew already")
        miniatures = tuple((each.id, each.name or "") for each in context.crew[:6])
        books.name, books.plan = plan.name, plan.model_dump(mode="json") | {"miniatures": [*map(list, miniatures)]}
        books.settings = {key: value for key, value in books.settings.items() if not key.startswith("star_")}
        return f"{plan.name} is founded."

    return PendingEdit(
        "A new campaign", Plan(), save, {"odd_balls": (ROLLED, *SPECIES.names[1:])}, button="Make the crew"
    )


def _books(books: Ledger, context: FormContext) -> PendingEdit[Ledger]:
    def save(new: Ledger) -> None:
        copy_controls(new, books)

    return PendingEdit(books.name, books, save)


def _enemy(books: Ledger, context: FormContext) -> PendingEdit[Grudge]:
    old = subject_of(books.enemies, context)
    known = ({old.name: old.opposition} if old else {}) | Library.on(context).all_oppositions

    def save(new: Grudge) -> str | None:
        _insist_on_room(books, is_new=not old)
        text = None if old else make_an_enemy(books, known[new.opposition]).text
        enemy = old or list(books.enemies.values())[-1]
        enemy.opposition, enemy.extra, enemy.is_here = known[new.opposition], new.extra, new.is_here
        return text

    if not old:
        return PendingEdit("A new Enemy", Grudge(), save, {"opposition": known})
    grudge = Grudge(opposition=old.name, extra=old.extra, is_here=old.is_here)
    return PendingEdit(
        old.name, grudge, save, {"opposition": known}, lambda: f"Struck off: {books.enemies.pop(old.id).name}."
    )


def _patron(books: Ledger, context: FormContext) -> PendingEdit[Favour]:
    old, choices = subject_of(books.patrons, context), {"name": CHARTS["patron"].names}

    def save(new: Favour) -> str:
        _insist_on_room(books, is_new=not old)
        books.patrons.pop(context.subject or "", None)
        return make_a_patron(books, new.name).text

    if not old:
        return PendingEdit("A new Patron", Favour(), save, choices)
    return PendingEdit(
        old.name, Favour(name=old.name), save, choices, lambda: f"Struck off: {books.patrons.pop(old.id).name}."
    )


def _visitor(books: Ledger, context: FormContext) -> PendingEdit[Visit]:
    visitors = visitors_at(context, "Tactics")

    def save(new: Visit) -> str:
        if not books.has_a_berth:
            raise InputError(f"a crew has at most {MAX_CREW} characters")
        visitor = visitors[new.who]
        character = converted(books, visitor, Library.on(context).weapons)
        return visitor.arrival(f"{character.name} joins the crew, from {visitor.campaign}.")

    return PendingEdit("From Tactics", Visit(who=next(iter(visitors))), save, {"who": visitors}, button="Bring aboard")


def _insist_on_room(books: Ledger, *, is_new: bool) -> None:
    if is_new and len(books.enemies) + len(books.patrons) >= MAX_CONTACTS:
        raise InputError(f"a campaign holds at most {MAX_CONTACTS} Enemies and Patrons")


FORMS: dict[str, FormHandler] = {
    FOUNDING: editor(Ledger, _founding),
    RESULT: editor(Ledger, result_form),
    "encounter": editor(Ledger, encounter_form),
    "books": editor(Ledger, _books),
    "character": editor(Ledger, character_form),
    "arrival": editor(Ledger, partial(character_form, arrives=True)),
    "visitor": editor(Ledger, _visitor),
    "item": editor(Ledger, item_form),
    "enemy": editor(Ledger, _enemy),
    "patron": editor(Ledger, _patron),
    "options": options_form(Options, restarts=()),
}
