"""The forms that add a figure to the battle, and edit one there or in a roster."""

from typing import Any

from engine.five_parsecs.figures.profile import Profile
from engine.five_parsecs.muster.new_figures import new_figure
from engine.five_parsecs.tablet.library import CustomProfile, Library
from engine.play.facts import Add, Set
from engine.play.forms import Control, Form, FormContext, FormHandler, FormResult, Values, controls_of, form_field
from engine.table.pieces import MAX_FIGURES, Miniature, Side
from engine.table.records import Frozen, InputError, suggestion

NEW_CHARACTER = "a new character"


class NewFigureFields(Frozen):
    profile: str = form_field(NEW_CHARACTER, "Profile", "You can edit it afterwards.")
    name: str = form_field("", "Name", max_length=70)
    side: Side = form_field("player", "Side")


def _ready_made(library: Library) -> dict[str, dict[str, Any]]:
    return (
        {NEW_CHARACTER: {"name": "Newcomer"}}
        | {name: each.ready_made() for name, each in library.all_oppositions.items()}
        | {name: library.sheet(character) for name, character in library.profiles.items()}
    )


def _new_figure_form(context: FormContext) -> Form:
    controls = controls_of(NewFigureFields(), {"profile": _ready_made(Library.on(context))})
    return Form(title="Add a figure", button="Add", controls=controls)


def _add_figure(context: FormContext, values: Values) -> FormResult:
    wanted, sheets = NewFigureFields.model_validate(values), _ready_made(Library.on(context))
    if wanted.profile not in sheets:
        raise InputError(f"there is no profile {wanted.profile[:80]!r}; {suggestion(wanted.profile[:80], sheets)}")
    if len(context.state.table.figures) >= MAX_FIGURES:
        raise InputError(f"a table holds at most {MAX_FIGURES} figures")
    picked = sheets[wanted.profile]
    figure = new_figure(context.state, picked | {"name": wanted.name.strip() or picked["name"]}, wanted.side)
    return FormResult(facts=(Add(figure=figure, text=f"{figure.label} joins the battle."),))


class FigureFields(CustomProfile):
    side: Side = form_field("player", "Side")
    quarrels: tuple[str, ...] = form_field((), "Has quarrelled with", "It will fire past them, and near them.")
    keep: bool = form_field(False, "Keep it among your own profiles")


def sheet(figure: Miniature, library: Values) -> tuple[Control, ...]:
    return controls_of(_character(figure)[0], Library.model_validate(library).choices)


def filled_in(figure: Miniature, library: Values, values: Values) -> dict[str, Any]:
    old, carried = _character(figure)
    new = CustomProfile.model_validate(old.model_dump() | dict(values))
    fields = Library.model_validate(library).sheet(new, carried)
    Profile.model_validate(fields)
    return fields


def _character(figure: Miniature) -> tuple[CustomProfile, dict[str, Any]]:
    """Return the figure's form values, and its stored entry for each weapon by name."""
    profile = Profile.of(figure)
    listed = figure.extras.get("weapons")
    entries = [listed] if isinstance(listed, str) else ["rifle"] if listed is None else listed
    names = [
        entry if isinstance(entry, str) and "+" in entry else weapon.name
        for entry, weapon in zip(entries, profile.weapons, strict=True)
    ]
    fields = profile.model_dump(include=set(CustomProfile.model_fields) - {"weapons", "gear", "species"}) | {
        "name": figure.label,
        "weapons": names,
        "gear": [each.name for each in profile.gear],
        "species": profile.species.name,
    }
    return CustomProfile.model_validate(fields), dict(zip(names, entries, strict=True))


def _as_edited(context: FormContext) -> tuple[FigureFields, dict[str, Any], dict[str, str]]:
    """Return the figure's form values, its stored weapon entries by name, and its friends' ids by name."""
    table = context.state.table
    figure = table.figure(context.subject or "")
    character, carried = _character(figure)
    friends = {other.label: other.id for other in table.figures if other.side == figure.side and other is not figure}
    quarrels = [label for label, other in friends.items() if other in Profile.of(figure).quarrels]
    return FigureFields.model_validate(dict(character) | {"side": figure.side, "quarrels": quarrels}), carried, friends


def _figure_form(context: FormContext) -> Form:
    current, _, friends = _as_edited(context)
    controls = controls_of(current, Library.on(context).choices | {"quarrels": friends})
    shown = tuple(each for each in controls if each.field != "quarrels" or friends)
    return Form(title=current.name, button="Save", controls=shown)


def _save_figure(context: FormContext, values: Values) -> FormResult:
    (old, carried, friends), library = _as_edited(context), Library.on(context)
    new = FigureFields.model_validate(old.model_dump() | dict(values))
    fields = library.sheet(new, carried) | {"quarrels": [friends[name] for name in new.quarrels if name in friends]}
    del fields["keep"]
    Profile.model_validate(fields)
    character = CustomProfile.model_validate(new.model_dump(include=set(CustomProfile.model_fields)))
    figure = context.state.table.figure(context.subject or "")
    edit = Set(figure=figure.id, values=fields, text=f"{new.name} has been edited.")
    kept = library.replacing("profiles", new.name, character).model_dump(mode="json") if new.keep else None
    return FormResult(facts=(edit,), interrupts=new.side != old.side, library=kept)


ADD_FIGURE = FormHandler(_new_figure_form, _add_figure)
EDIT_FIGURE = FormHandler(_figure_form, _save_figure)
