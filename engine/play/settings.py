"""A game's options, which a table carries, and the form that changes them."""

from collections.abc import Collection
from functools import partial
from typing import Any, Self

from pydantic import BaseModel, ConfigDict

from engine.play.facts import Set
from engine.play.forms import Form, FormContext, FormHandler, FormResult, Values, controls_of, form_field
from engine.play.model_cache import read_cached
from engine.table.pieces import Table


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    @classmethod
    def of(cls, table: Table) -> Self:
        return read_cached(cls, table.options)

    def changed(self, text: str = "", **values: Any) -> Set:
        """Return the fact that stores these options, with any further changes, on the table."""
        new = self.model_validate(self.model_dump() | values)
        return Set(table=True, values={"options": new.model_dump(exclude_defaults=True)}, text=text)


def fields_in_group(name: str) -> Any:
    """Return a `form_field` function that puts its fields under one heading."""
    return partial(form_field, group=name)


def rare_fields_in_group(name: str) -> Any:
    """Return a `form_field` function that folds its fields away under one heading."""
    return partial(form_field, group=name, is_rare=True)


def options_form(model: type[Settings], restarts: Collection[str]) -> FormHandler:
    """Build the form for a game's options. A change to one of `restarts` drops the rest of the present step."""

    def form(context: FormContext) -> Form:
        return Form(title="Options", button="Save", controls=controls_of(model.of(context.state.table)))

    def submit(context: FormContext, values: Values) -> FormResult:
        old = model.of(context.state.table)
        new = model.model_validate(old.model_dump() | dict(values))
        interrupts = any(getattr(old, name) != getattr(new, name) for name in restarts)
        facts = () if new == old else (new.changed("The options have changed."),)
        return FormResult(facts=facts, interrupts=interrupts)

    return FormHandler(form, submit)
