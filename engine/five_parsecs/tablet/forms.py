"""The menu, and the forms for the options and the player's own entries."""

from collections.abc import Iterator
from functools import partial

from engine.five_parsecs.figures.profile import Profile
from engine.five_parsecs.figures.weapons import Weapon
from engine.five_parsecs.muster.oppositions import Opposition
from engine.five_parsecs.options import Options
from engine.five_parsecs.progress import Progress
from engine.five_parsecs.tablet.figure_forms import ADD_FIGURE, EDIT_FIGURE
from engine.five_parsecs.tablet.library import CustomProfile, Library, LibrarySection
from engine.five_parsecs.tablet.quick_battle import QUICK_BATTLE
from engine.play.catalogue import NamedEntry
from engine.play.forms import Form, FormContext, FormHandler, FormResult, Link, Values, controls_of
from engine.play.objectives import OBJECTIVE, objective_links
from engine.play.settings import options_form
from engine.table.records import InputError

LIBRARY_SECTIONS: dict[LibrarySection, tuple[str, type[NamedEntry]]] = {
    "weapons": ("weapon", Weapon),
    "profiles": ("profile", CustomProfile),
    "oppositions": ("enemy", Opposition),
}


def links(context: FormContext) -> Iterator[Link]:
    library = Library.on(context)
    yield Link(form="options", label="Options", group="This battle")
    if not ((progress := Progress.of(context.state)).round or progress.mission):
        yield Link(form="quick-battle", label="Quick battle", group="This battle")
    yield Link(form="add-figure", label="Add a figure", group="This battle")
    yield from objective_links(context.state.table)
    for section, (word, _) in LIBRARY_SECTIONS.items():
        group = f"Your own {'enemies' if word == 'enemy' else section}"
        yield Link(form=section, label=f"New {word}", group=group)
        yield from (Link(form=section, label=name, subject=name, group=group) for name in getattr(library, section))


def _entry_form(section: LibrarySection, context: FormContext) -> Form:
    (word, model), library = LIBRARY_SECTIONS[section], Library.on(context)
    entry = getattr(library, section).get(context.subject)
    controls = controls_of(entry or model.model_construct(name=""), library.choices)
    title = entry.name if entry else f"A new {word}"
    return Form(title=title, button="Save", controls=controls, can_delete=bool(entry))


def _save_entry(section: LibrarySection, context: FormContext, values: Values | None = None) -> FormResult:
    entry = None if values is None else LIBRARY_SECTIONS[section][1].model_validate(values)
    library = Library.on(context).replacing(section, context.subject, entry)
    if isinstance(entry, Weapon) and not (entry.is_gun or {"melee", "dazzling"} & {*entry.traits}):
        raise InputError("give it a range and shots, or else the Melee trait")
    if isinstance(entry, CustomProfile):
        Profile.model_validate(library.sheet(entry))
    return FormResult(library=library.model_dump(mode="json"))


FORMS: dict[str, FormHandler] = {
    "options": options_form(Options, restarts=("referee", "opponent")),
    "quick-battle": QUICK_BATTLE,
    "add-figure": ADD_FIGURE,
    "figure": EDIT_FIGURE,
    "objective": OBJECTIVE,
    **{
        section: FormHandler(
            partial(_entry_form, section), partial(_save_entry, section), partial(_save_entry, section)
        )
        for section in LIBRARY_SECTIONS
    },
}
