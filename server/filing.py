"""Handing in a form, in a battle or a campaign."""

from collections.abc import Mapping

from pydantic import ValidationError

from engine.play.forms import Desk, Filing, Paperwork, Values
from engine.table.records import InputError, suggestion
from server.explaining import explain_form


def paperwork_in(forms: Mapping[str, Paperwork], name: str) -> Paperwork:
    if name not in forms:
        raise InputError(f"there is no form {name[:40]!r}; {suggestion(name[:40], forms)}")
    return forms[name]


def filed(paperwork: Paperwork, desk: Desk, values: Values | None) -> Filing:
    """With no values, its subject is deleted."""
    try:
        if values is not None:
            return paperwork.file(desk, values)
        if paperwork.delete:
            return paperwork.delete(desk)
    except ValidationError as failure:
        raise InputError(explain_form(failure, values, paperwork.form(desk).controls)) from None
    raise InputError("that cannot be deleted")
