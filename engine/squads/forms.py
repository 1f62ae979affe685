"""The parts of the forms for figures and units that any game of squads has."""

from collections.abc import Callable, Iterator
from typing import Any

from engine.play.facts import Set
from engine.play.forms import Control, Desk, Filing, Form, Link, Paperwork, Values, asked
from engine.play.marks import Frozen
from engine.squads.field import Field, FieldOf, U_co
from engine.squads.troops import Soldier
from engine.table.pieces import Miniature
from engine.table.records import InputError, Name


class Named(Frozen):
    name: Name = asked("", "Name")
    unit: str = asked("", "Unit", "Figures with the same one fight together.", max_length=80)


def unit_on(field: FieldOf[Soldier, U_co], desk: Desk) -> U_co:
    if (unit := field.get(desk.subject)) is None:
        raise InputError("that unit is not in the battle")
    return unit


def unit_links(field: Field) -> Iterator[Link]:
    for unit in sorted(field.forces(), key=lambda each: each.side != "player"):
        yield Link(form="unit", label=unit.label, subject=unit.id, group="Units and their markers")
    yield Link(form="objective", label="Add an objective", group="Objectives")
    for objective in field.table.objectives:
        yield Link(form="objective", label=objective.label, subject=objective.id, group="Objectives")


def figure_form(
    game: type[Field],
    sheet: Callable[[Miniature, Values], tuple[Control, ...]],
    filled_in: Callable[[Miniature, Values, Values], dict[str, Any]],
) -> Paperwork:
    """An edit that would leave its unit making no sense is refused."""

    def form(desk: Desk) -> Form:
        figure = desk.state.table.figure(desk.subject or "")
        return Form(title=figure.label, button="Save", controls=sheet(figure, desk.library))

    def file(desk: Desk, values: Values) -> Filing:
        figure = desk.state.table.figure(desk.subject or "")
        fields = filled_in(figure, desk.library, values)
        edit = Set(figure=figure.id, values=fields, text=f"{fields['name']} has been edited.")
        game.on(desk.state.table).after([edit])
        return Filing(facts=(edit,), interrupts=fields["unit"] != figure.unit)

    return Paperwork(form, file)
