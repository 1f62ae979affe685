"""What a procedure can ask for. The tablet, the camera, seeded dice and tests all answer the same asks.

A procedure is a generator: it takes an answer with `answer = yield from SomeAsk(...)`, and states what
happened with `yield some_fact`.
"""

from abc import ABC, abstractmethod
from collections.abc import Generator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeAlias, TypeVar, cast

from pydantic import TypeAdapter, ValidationError

from engine.play.facts import Fact
from engine.play.marks import Mark
from engine.table.records import InputError, Position

T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class Ask(ABC, Generic[T]):
    key: str
    """Names the question, so that a logged answer is never given to another one."""
    prompt: str
    figure: str | None = None
    reasons: tuple[str, ...] = ()
    marks: tuple[Mark, ...] = ()
    yields_to_edits: bool = False

    def __iter__(self) -> Generator["Ask[Any]", Any, T]:
        return cast(T, (yield self))

    @abstractmethod
    def read(self, answer: object) -> T:
        """The answer as the procedure wants it, or an InputError."""


Procedure: TypeAlias = Generator[Ask[Any] | Fact, Any, T]


def unless_edited(ask: Ask[T]) -> Procedure[T | None]:
    """The answer, or None as soon as the table is changed from outside the rules, so that the ask can be revised."""
    return (yield from replace(ask, yields_to_edits=True))


@dataclass(frozen=True, kw_only=True)
class Roll(Ask[tuple[int, ...]]):
    count: int = 1
    sides: int = 6

    def read(self, answer: object) -> tuple[int, ...]:
        dice = tuple(answer) if isinstance(answer, list | tuple) else ()
        if len(dice) != self.count or any(die not in range(1, self.sides + 1) for die in dice):
            raise InputError(f"give {self.count} dice, each from 1 to {self.sides}")
        return dice


@dataclass(frozen=True, kw_only=True)
class Choose(Ask[str]):
    options: Mapping[str, str]
    """Each answer, and the words on its button."""

    def read(self, answer: object) -> str:
        if not isinstance(answer, str) or answer not in self.options:
            raise InputError(f"the answer must be one of: {', '.join(self.options)}")
        return answer


@dataclass(frozen=True, kw_only=True)
class Place(Ask[Position]):
    """Put a figure there. The answer is where it went, which may be somewhere else."""

    figure: str
    at: Position

    def read(self, answer: object) -> Position:
        try:
            return TypeAdapter(Position).validate_python(answer)
        except ValidationError:
            raise InputError("the answer must be a place: [x, y, height]") from None
