"""Handing in a form, in a battle or a campaign."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from pydantic import JsonValue, ValidationError

from engine.play.forms import Desk, Filing, Form, Paperwork, Values
from engine.play.marks import Frozen
from engine.table.records import InputError, Name, suggestion
from server.explaining import explain_form


def paperwork_in(forms: Mapping[str, Paperwork], name: str) -> Paperwork:
    if name not in forms:
        raise InputError(f"there is no form {name[:40]!r}; {suggestion(name[:40], forms)}")
    return forms[name]


class Draft(Frozen):
    """A form that is still being filled in."""

    subject: Name | None = None
    values: dict[str, JsonValue] = {}


@contextmanager
def explained(paperwork: Paperwork, desk: Desk, values: Values | None) -> Iterator[None]:
    """What is wrong with the values is told by the form's own labels."""
    try:
        yield
    except ValidationError as failure:
        raise InputError(explain_form(failure, values, paperwork.form(desk).controls)) from None


def revised(paperwork: Paperwork, desk: Desk, values: Values) -> Form:
    with explained(paperwork, desk, values):
        return paperwork.revise(desk, values) if paperwork.revise else paperwork.form(desk)


def filed(paperwork: Paperwork, desk: Desk, values: Values | None) -> Filing:
    """With no values, its subject is deleted."""
    with explained(paperwork, desk, values):
        if values is not None:
            return paperwork.file(desk, values)
        if paperwork.delete:
            return paperwork.delete(desk)
    raise InputError("that cannot be deleted")
