"""The form for an objective marker, which is the same in every game."""

from collections.abc import Iterator
from itertools import count

from engine.play.facts import Set
from engine.play.forms import Form, FormContext, FormHandler, FormResult, Link, Values, controls_of, form_field
from engine.table.pieces import MAX_OBJECTIVES, Objective, Table
from engine.table.records import Frozen, InputError, Name


class Marker(Frozen):
    name: Name = form_field("Objective", "Name", "A new one appears in the middle of the table. Drag it to its place.")


def objective_links(table: Table) -> Iterator[Link]:
    yield Link(form="objective", label="Add an objective", group="Objectives")
    for objective in table.objectives:
        yield Link(form="objective", label=objective.label, subject=objective.id, group="Objectives")


def _subject(context: FormContext) -> Objective | None:
    return next((each for each in context.state.table.objectives if each.id == context.subject), None)


def _form(context: FormContext) -> Form:
    old = _subject(context)
    controls = controls_of(Marker(name=old.label) if old else Marker())
    return Form(title="An objective", button="Save" if old else "Add", controls=controls, can_delete=bool(old))


def _submit(context: FormContext, values: Values) -> FormResult:
    name, table = Marker.model_validate(values).name, context.state.table
    if old := _subject(context):
        renamed = old.model_copy(update={"name": name})
        return FormResult(facts=(Set.objective(table, renamed, f"{old.label} is now {name}."),))
    if len(table.objectives) >= MAX_OBJECTIVES:
        raise InputError(f"a table holds at most {MAX_OBJECTIVES} objectives")
    taken = {each.id for each in table.objectives}
    number = next(number for number in count(1) if f"objective-{number}" not in taken)
    at = table.size[0] / 2 + (number - 1) % 3 * 2, table.size[1] / 2
    new = Objective(id=f"objective-{number}", name=name, at=at)
    return FormResult(facts=(Set.objective(table, new, f"{name} is placed."),))


def _delete(context: FormContext) -> FormResult:
    kept = [each for each in context.state.table.objectives if each.id != context.subject]
    return FormResult(facts=(Set.objectives(kept, "An objective is taken away."),))


OBJECTIVE = FormHandler(_form, _submit, _delete)
