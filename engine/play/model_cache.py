"""Reads a game's own models out of the plain fields that a state keeps, and remembers what it has read."""

import json
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Generic, TypeVar, cast

from pydantic import BaseModel

M = TypeVar("M", bound=BaseModel)
T = TypeVar("T")


class ByIdentity(Generic[T]):
    """A cache key that compares by identity, for an object that never changes and is slow or impossible to hash."""

    def __init__(self, thing: T) -> None:
        self.thing = thing

    def __hash__(self) -> int:
        return id(self.thing)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ByIdentity) and other.thing is self.thing


def read(model: type[M], fields: Mapping[str, Any]) -> M:
    """Build a model from fields, skipping those that are null or that it lacks.

    Equal fields give the very same object.
    """
    known = model.model_fields
    given = {key: value for key, value in fields.items() if key in known and value is not None}
    return cast(M, _by_value(model, json.dumps(given)))


def read_cached(model: type[M], fields: Mapping[str, Any]) -> M:
    """Do the same as `read`, but faster, for fields that are part of a state and so never change."""
    return cast(M, _by_identity(model, ByIdentity(fields)))


@lru_cache(maxsize=4096)
def _by_value(model: type[BaseModel], fields: str) -> BaseModel:
    return model.model_validate(json.loads(fields))


@lru_cache(maxsize=2048)
def _by_identity(model: type[BaseModel], fields: ByIdentity[Mapping[str, Any]]) -> BaseModel:
    return read(model, fields.thing)
