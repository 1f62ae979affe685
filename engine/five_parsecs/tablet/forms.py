"""The menu, and the forms for the options and the player's own entries."""

from collections.abc import Iterator
from functools import partial

from engine.five_parsecs.figures.profile import Profile
from engine.five_parsecs.figures.weapons import Weapon
from engine.five_parsecs.muster.oppositions import Opposition
from engine.five_parsecs.options import Options
from engine.five_parsecs.progress import Progress
from engine.five_parsecs.tablet.figure_forms import ADD_FIGURE, EDIT_FIGURE
from engine.five_parsecs.tablet.library import Character, Library, Shelf
from engine.five_parsecs.tablet.quick_battle import QUICK_BATTLE
from engine.play.catalogue import Listed
from engine.play.forms import Desk, Filing, Form, Link, Paperwork, Values, controls_of
from engine.play.objectives import OBJECTIVE
from engine.play.settings import options_form
from engine.table.records import InputError

SHELVES: dict[Shelf, tuple[str, type[Listed]]] = {
    "weapons": ("weapon", Weapon),
    "profiles": ("profile", Character),
    "oppositions": ("enemy", Opposition),
}


def links(desk: Desk) -> Iterator[Link]:
    table, library = desk.state.table, Library.on(desk)
    yield Link(form="options", label="Options", group="This battle")
    if not ((progress := Progress.of(desk.state)).round or progress.mission):
        yield Link(form="quick-battle", label="Quick battle", group="This battle")
    yield Link(form="add-figure", label="Add a figure", group="This battle")
    yield Link(form="objective", label="Add an objective", group="Objectives")
    for objective in table.objectives:
        yield Link(form="objective", label=objective.label, subject=objective.id, group="Objectives")
    for shelf, (word, _) in SHELVES.items():
        group = f"Your own {'enemies' if word == 'enemy' else shelf}"
        yield Link(form=shelf, label=f"New {word}", group=group)
        yield from (Link(form=shelf, label=name, subject=name, group=group) for name in getattr(library, shelf))


def _entry_form(shelf: Shelf, desk: Desk) -> Form:
    (word, model), library = SHELVES[shelf], Library.on(desk)
    entry = getattr(library, shelf).get(desk.subject)
    controls = controls_of(entry or model.model_construct(name=""), library.choices)
    return Form(
        title=entry.name if entry else f"A new {word}", button="Save", controls=controls, can_delete=bool(entry)
    )


def _file_entry(shelf: Shelf, desk: Desk, values: Values | None = None) -> Filing:
    entry = None if values is None else SHELVES[shelf][1].model_validate(values)
    library = Library.on(desk).replacing(shelf, desk.subject, entry)
    if isinstance(entry, Weapon) and not (entry.is_gun or {"melee", "dazzling"} & {*entry.traits}):
        raise InputError("give it a range and shots, or else the Melee trait")
    if isinstance(entry, Character):
        Profile.model_validate(library.sheet(entry))
    return Filing(library=library.model_dump(mode="json"))


FORMS: dict[str, Paperwork] = {
    "options": options_form(Options, restarts=("referee", "opponent")),
    "quick-battle": QUICK_BATTLE,
    "add-figure": ADD_FIGURE,
    "figure": EDIT_FIGURE,
    "objective": OBJECTIVE,
    **{
        shelf: Paperwork(partial(_entry_form, shelf), partial(_file_entry, shelf), partial(_file_entry, shelf))
        for shelf in SHELVES
    },
}
