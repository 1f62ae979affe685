"""All that the application knows about a game."""

from collections.abc import Collection
from typing import Protocol

from pydantic import JsonValue

from engine.play.asks import Procedure
from engine.play.facts import Fact
from engine.play.game import Now
from engine.play.marks import Frozen, Mark
from engine.play.state import State
from engine.table.pieces import Figure, Miniature, Table
from engine.table.records import Point


class Measurement(Frozen):
    range: float
    in_range: bool
    sight: bool
    cover: bool
    to_hit: int | None
    hit_chance: float | None
    close_call: bool
    weapon: str | None
    summary: str
    reasons: tuple[str, ...]


class OrderedMove(Frozen):
    figure: str
    path: tuple[Point, ...]
    heights: tuple[float, ...]
    """What the figure stands on at each point of the path."""
    cost: float


class Order(Frozen):
    actor: str
    action: str
    target: str | None
    weapon: str | None
    moves: tuple[OrderedMove, ...]
    summary: str
    reasons: tuple[str, ...]


class Control(Frozen):
    """A field that the player can set on a figure: a switch for a bool, a counter for an int, or a choice."""

    field: str
    label: str
    value: JsonValue
    choices: tuple[str, ...] = ()


class Inspection(Frozen):
    """What a tap on a figure shows."""

    profile: dict[str, str]
    weapons: dict[str, str]
    weapon: str | None
    marks: tuple[Mark, ...]


class Upcoming(Frozen):
    """What the next step would be."""

    is_possible: bool
    text: str


class RuleSet(Protocol):
    name: str
    title: str
    fields: Collection[str]
    """The fields that it reads, beyond those of the table file itself."""

    def check(self, figure: Miniature) -> None:
        """Raise a pydantic ValidationError if the figure cannot play this game."""

    def badges(self, figure: Figure) -> tuple[str, ...]:
        """A word or two for each of the figure's conditions."""

    def controls(self, figure: Figure) -> tuple[Control, ...]: ...

    def measure(self, table: Table, source: str, target: str, weapon: str | None) -> Measurement: ...

    def inspect(self, table: Table, figure: str, weapon: str | None) -> Inspection: ...

    def order(self, table: Table, actor: str | None) -> Procedure[Order]:
        """What the solo AI would do next. It asks for nothing but dice, and changes nothing."""

    def after_moving(self, figure: Figure) -> tuple[Fact, ...]:
        """What follows when a player moves a figure without an order."""

    def upcoming(self, state: State) -> Upcoming: ...

    def next_step(self, now: Now) -> Procedure[None]: ...
