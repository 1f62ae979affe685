"""The parts of the menu and the forms that both games share."""

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any

from pydantic_core import to_jsonable_python

from engine.play.facts import Set
from engine.play.forms import Control, Form, FormContext, FormHandler, FormResult, Link, Values, form_field
from engine.play.objectives import objective_links
from engine.play.vehicle_bodies import ORDINARY
from engine.squads.field import Field, FieldOf, U_co
from engine.squads.troops import SquadCombatant
from engine.table.pieces import Figure, Miniature, Unit
from engine.table.records import Frozen, InputError, Name


class NameFields(Frozen):
    name: Name = form_field("", "Name")
    unit: str = form_field("", "Unit", "Figures that are given the same unit fight together.", max_length=80)


def unit_on(field: FieldOf[SquadCombatant, U_co], context: FormContext) -> U_co:
    if (unit := field.get(context.subject)) is None:
        raise InputError("that unit is not in the battle")
    return unit


def unit_links(field: Field) -> Iterator[Link]:
    for unit in sorted(field.forces(), key=lambda each: each.side != "player"):
        yield Link(form="unit", label=unit.label, subject=unit.id, group="Units and their markers")
    yield from objective_links(field.table)


def figure_form(
    game: type[Field],
    sheet: Callable[[Miniature, Values], tuple[Control, ...]],
    filled_in: Callable[[Miniature, Values, Values], dict[str, Any]],
    hull: Callable[[Miniature, Unit | None], dict[str, Any]],
) -> FormHandler:
    """Build the form that edits a figure. It refuses an edit that would make the figure's unit invalid.

    A figure with no miniature, and the usual base for what it was, gets the usual base for what it becomes.
    """

    def form(context: FormContext) -> Form:
        figure = context.state.table.figure(context.subject or "")
        return Form(title=figure.label, button="Save", controls=sheet(figure, context.library))

    def submit(context: FormContext, values: Values) -> FormResult:
        figure = context.state.table.figure(context.subject or "")
        fields = filled_in(figure, context.library, values)
        was, now = (ORDINARY | hull(each, None) for each in (figure, Figure.model_validate(figure.as_json() | fields)))
        if was != now and not figure.miniature and figure.base_mm == was["base_mm"]:
            fields |= to_jsonable_python(now)
        edit = Set(figure=figure.id, values=fields, text=f"{fields['name']} has been edited.")
        game.on(context.state.table).after([edit])
        return FormResult(facts=(edit,), interrupts=fields["unit"] != figure.unit)

    return FormHandler(form, submit)


def library_links(context: FormContext, section: str, new: str, group: str) -> Iterator[Link]:
    """Yield the menu's entry that adds to a section of the player's library, and then one for each thing in it."""
    yield Link(form=section, label=new, group=group)
    yield from (Link(form=section, label=name, subject=name, group=group) for name in context.library.get(section, ()))


def check_in_library(names: Collection[str], context: FormContext) -> None:
    if context.subject and context.subject not in names:
        raise InputError(f"{context.subject[:80]!r} is no longer in your library")


def entry_form(context: FormContext, new: str, controls: Iterable[Control], **fields: Any) -> Form:
    """Build the form for an entry of the player's library. `new` is its title if there is no such entry yet."""
    title = context.subject or new
    return Form(title=title, button="Save", controls=tuple(controls), can_delete=bool(context.subject), **fields)
