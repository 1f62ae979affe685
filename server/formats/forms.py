"""Revises and submits forms, in a battle or a campaign."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from pydantic import JsonValue, ValidationError

from engine.play.forms import Form, FormContext, FormHandler, FormResult, Values
from engine.table.records import Frozen, InputError, Name, suggestion
from server.formats.errors import explain_form


def form_handler(forms: Mapping[str, FormHandler], name: str) -> FormHandler:
    if name not in forms:
        raise InputError(f"there is no form {name[:40]!r}; {suggestion(name[:40], forms)}")
    return forms[name]


class FormValues(Frozen):
    """A form that is still being filled in."""

    subject: Name | None = None
    values: dict[str, JsonValue] = {}


@contextmanager
def explained(handler: FormHandler, context: FormContext, values: Values | None) -> Iterator[None]:
    """Turn a ValidationError into an InputError that uses the form's own labels."""
    try:
        yield
    except ValidationError as failure:
        raise InputError(explain_form(failure, values, handler.form(context).controls)) from None


def revised(handler: FormHandler, context: FormContext, values: Values) -> Form:
    with explained(handler, context, values):
        return handler.revise(context, values) if handler.revise else handler.form(context)


def submit_form(handler: FormHandler, context: FormContext, values: Values | None) -> FormResult:
    """Submit a form's values. With None for the values, delete the form's subject."""
    with explained(handler, context, values):
        if values is not None:
            return handler.submit(context, values)
        if handler.delete:
            return handler.delete(context)
    raise InputError("that cannot be deleted")
