"""Builds the forms that edit a campaign's state."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, Generic, NamedTuple, TypeVar

from pydantic import BaseModel

from engine.campaign.state import Record, StateT
from engine.play.catalogue import by_distinct_label, one_of
from engine.play.conversion import ConvertedCharacter
from engine.play.forms import (
    HEADING_SEPARATOR,
    Control,
    Form,
    FormContext,
    FormHandler,
    FormResult,
    Values,
    controls_of,
)
from engine.play.wording import listed
from engine.table.records import InputError

Model = TypeVar("Model", bound=BaseModel)
RecordT = TypeVar("RecordT", bound=Record)

MAX_NUMBER = 100_000


class PendingEdit(NamedTuple, Generic[Model]):
    """A form's initial values, with the functions that save and delete its subject.

    Both functions change the campaign and return a line for the journal. If `save` returns none, the journal lists the
    fields that changed.
    """

    title: str
    old: Model
    save: Callable[[Model], str | None]
    choices: Mapping[str, Collection[str]] = {}
    delete: Callable[[], str] | None = None
    button: str = "Save"
    hidden: Collection[str] = ()
    first: Collection[str] = ()

    @property
    def controls(self) -> list[Control]:
        shown = (each for each in controls_of(self.old, self.choices) if each.field not in self.hidden)
        return sorted(shown, key=lambda each: each.field not in self.first)


def edit_form_handler(model: type[StateT], open_edit: Callable[[StateT, FormContext], PendingEdit[Any]]) -> FormHandler:
    """Build the handler of a form. Each request opens the edit afresh, on the campaign as it is then."""

    def form(context: FormContext) -> Form:
        edit = open_edit(model.of(context.state), context)
        return Form(title=edit.title, button=edit.button, controls=tuple(edit.controls), can_delete=bool(edit.delete))

    def submit(context: FormContext, values: Values) -> FormResult:
        campaign = model.of(context.state)
        edit = open_edit(campaign, context)
        new = _validated(edit, values)
        changes = _describe_changes(edit, new)
        return edit_result(campaign, context, edit.save(new) or changes)

    def delete(context: FormContext) -> FormResult:
        campaign = model.of(context.state)
        if not (remove := open_edit(campaign, context).delete):
            raise InputError("that cannot be deleted")
        return edit_result(campaign, context, remove())

    return FormHandler(form, submit, delete)


def subject_of(records: Mapping[str, RecordT], context: FormContext) -> RecordT | None:
    """Return the record that the form is editing, or None if it is making a new one."""
    if context.subject and context.subject not in records:
        raise InputError("that is no longer in the campaign")
    return records.get(context.subject or "")


def copy_controls(source: BaseModel, target: BaseModel) -> None:
    """Copy the fields that have form controls from the source to the target."""
    for control in controls_of(target):
        setattr(target, control.field, getattr(source, control.field))


def _validated(edit: PendingEdit[Model], values: Values) -> Model:
    controls = {each.field: each for each in edit.controls}
    if unknown := values.keys() - controls.keys():
        raise InputError(f"the form has no field {min(unknown)[:40]!r}")
    new = edit.old.model_validate(dict(edit.old) | dict(values))
    normalised: dict[str, object] = {}
    for field, control in controls.items():
        value, label = getattr(new, field), control.label
        if isinstance(value, int) and abs(value) > MAX_NUMBER:
            raise InputError(f"{label}: it must be at most {MAX_NUMBER:,}")
        if field in edit.choices and isinstance(value, tuple):
            normalised[field] = tuple(one_of(f"choice for “{label}”:", control.choices, each) for each in value)
        elif field in edit.choices and value != control.value:
            normalised[field] = one_of(f"choice for “{label}”:", control.choices, value)
    return new.model_copy(update=normalised)


def _describe_changes(edit: PendingEdit[Model], new: Model) -> str:
    def as_text(value: object) -> str:
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, list):
            return listed([str(each) for each in value]) or "none"
        return f"{value:g}" if isinstance(value, float) else str(value) or "nothing"

    values = new.model_dump(mode="json")
    changes = [
        f"{each.label}: {'changed' if each.is_long else f'{as_text(each.value)} → {as_text(values[each.field])}'}"
        for each in edit.controls
        if values[each.field] != each.value
    ]
    return f"{edit.title} is edited. {'; '.join(changes)}." if changes else ""


def edit_result(campaign: StateT, context: FormContext, text: str) -> FormResult:
    return FormResult(facts=tuple(campaign.facts_since(context.state, text)))


def labelled_visitors(context: FormContext, game: str) -> dict[str, ConvertedCharacter]:
    """List the other game's characters, each under a label of its own that gives its campaign and name."""
    visitors = by_distinct_label(context.visitors(), lambda each: f"{each.campaign}{HEADING_SEPARATOR}{each.name}")
    if not visitors:
        raise InputError(f"there is no {game} campaign with anyone in it")
    return visitors
