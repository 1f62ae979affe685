"""The form that starts a quick battle."""

from typing import Literal

from engine.five_parsecs.figures.profile import Sheet, figure_fields
from engine.five_parsecs.muster.forces import Muster
from engine.five_parsecs.progress import Progress
from engine.five_parsecs.tablet.library import CustomProfile, Library
from engine.play.catalogue import Catalogue
from engine.play.forms import Form, FormContext, FormHandler, FormResult, Values, controls_of, form_field
from engine.table.pieces import Miniature
from engine.table.records import Frozen, InputError

ROLLED = "rolled for"
EMPTY_CREW_ERRORS = {
    "the profiles picked below": "pick at least one profile; “New profile” in the menu makes one",
    "the last battle's": "there has been no battle yet",
    "the collection's": "the collection has no crew",
}


class QuickBattle(Frozen):
    crew: Literal[
        "the figures on the table",
        "the collection's",
        "the last battle's",
        "five, rolled for",
        "six, rolled for",
        "the profiles picked below",
    ] = form_field("five, rolled for", "Your crew")
    profiles: tuple[str, ...] = form_field((), "Profiles", max_length=20)
    odd_balls: int = form_field(0, "Odd-ball characters in a rolled crew", ge=0, le=2)
    opposition: str = form_field(ROLLED, "The enemy")
    enemies: int = form_field(0, "How many", "0 to roll for it.", ge=0, le=30)


def _form(context: FormContext) -> Form:
    library = Library.on(context)
    available = {
        "the figures on the table": any(figure.side == "player" for figure in context.state.table.figures),
        "the collection's": context.crew,
        "five, rolled for": True,
        "six, rolled for": True,
        "the last battle's": context.veterans,
        "the profiles picked below": library.profiles,
    }
    crews = [crew for crew, is_there in available.items() if is_there]
    oppositions = (ROLLED, *library.all_oppositions)
    choices = {"crew": crews, "profiles": library.profiles, "opposition": oppositions}
    default = QuickBattle.model_validate({"crew": crews[0]})
    controls = (each for each in controls_of(default, choices) if each.field != "profiles" or library.profiles)
    return Form(title="Quick battle", button="Deploy", controls=tuple(controls))


def _sheet(figure: Miniature, *also: str) -> Sheet:
    fields = figure.model_dump(mode="json", include={*CustomProfile.model_fields, *also})
    return fields | figure_fields(name=figure.label)


def _start(context: FormContext, values: Values) -> FormResult:
    wanted, library = QuickBattle.model_validate(values), Library.on(context)
    if Progress.of(context.state).round:
        raise InputError("this battle has begun; start a new one first")
    picked = tuple(library.sheet(Catalogue("profile", library.profiles.values())[name]) for name in wanted.profiles)
    collection = (_sheet(each, *each.body) | figure_fields(miniature=each.id) for each in context.crew)
    crews: dict[str, tuple[Sheet, ...] | int] = {
        "five, rolled for": 5,
        "six, rolled for": 6,
        "the profiles picked below": picked,
        "the last battle's": tuple(map(_sheet, context.veterans)),
        "the collection's": tuple(collection),
    }
    if (crew := crews.get(wanted.crew)) == ():
        raise InputError(EMPTY_CREW_ERRORS[wanted.crew])
    oppositions = Catalogue("opposition", library.all_oppositions.values())
    opposition = None if wanted.opposition == ROLLED else oppositions[wanted.opposition]
    muster = Muster(crew=crew, odd_balls=wanted.odd_balls, opposition=opposition, enemies=wanted.enemies)
    return FormResult(facts=(Progress.set(phase="muster", muster=muster),), interrupts=True)


QUICK_BATTLE = FormHandler(_form, _start)
