"""Checks the fields that the rules set, so that a misspelt one is an error and not a value that nothing reads.

A fact that is read from a log is not checked, as it may hold fields that the rules no longer have.
"""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Self, cast

from pydantic import BaseModel, JsonValue
from pydantic_core import to_jsonable_python

from engine.play.facts import Set
from engine.play.model_cache import ByIdentity
from engine.play.state import State
from engine.table.records import Frozen, suggestion


def checked_fields(values: Mapping[str, Any], *models: type[BaseModel]) -> dict[str, JsonValue]:
    """Return the values as JSON, or raise a TypeError if one is a field of none of the models."""
    for name in values:
        if not any(name in model.model_fields for model in models):
            known = [field for model in models for field in model.model_fields]
            raise TypeError(f"{models[0].__name__} has no field {name!r}; {suggestion(name, known)}")
    return {name: to_jsonable_python(value) for name, value in values.items()}


class BaseProgress(Frozen):
    """The battle's own values, such as the round, the phase and whose turn it is. Each game lists its own."""

    @classmethod
    def of(cls, state: State) -> Self:
        return cast(Self, _progress(cls, ByIdentity(state.values)))

    @classmethod
    def set(cls, text: str = "", **values: Any) -> Set:
        return Set(values=checked_fields(values, cls), text=text)


@lru_cache(maxsize=8)
def _progress(model: type[BaseProgress], values: ByIdentity[Mapping[str, Any]]) -> BaseProgress:
    return model.model_validate(values.thing)
