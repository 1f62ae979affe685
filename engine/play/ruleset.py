"""All that the application knows about a game."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, Protocol, TypeVar

from pydantic import BaseModel, JsonValue, ValidationError

from engine.play.asks import Ask, Procedure
from engine.play.facts import Fact
from engine.play.forms import Control, Desk, Link, Paperwork, Values
from engine.play.game import Now
from engine.play.log import Entry, Narrator
from engine.play.marks import Frozen, Mark
from engine.play.state import State
from engine.table.pieces import Figure, Miniature, Table
from engine.table.records import Point, Position


class Measurement(Frozen):
    range: float
    in_range: bool
    sight: bool
    cover: bool
    to_hit: int | None
    hit_chance: float | None
    casualty_chance: float | None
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
    heading: float


class Order(Frozen):
    actor: str
    action: str
    target: str | None
    weapon: str | None
    moves: tuple[OrderedMove, ...]
    summary: str
    reasons: tuple[str, ...]


class Inspection(Frozen):
    """What a tap on a figure shows."""

    profile: dict[str, str]
    weapons: dict[str, str]
    weapon: str | None
    notes: tuple[str, ...]
    marks: tuple[Mark, ...]


class Overlay(Frozen):
    """Something to look at, which changes nothing."""

    title: str
    lines: tuple[str, ...]
    marks: tuple[Mark, ...]


class Offer(Frozen):
    """An edit that the rules allow at any time."""

    key: str
    label: str
    facts: tuple[Fact, ...]


class RuleSet(Narrator, Protocol):
    name: str
    title: str
    fields: Collection[str]
    """The fields that it reads, beyond those of the table file itself."""
    options: type[BaseModel]
    """What a table's `options` may hold."""
    forms: Mapping[str, Paperwork]

    def check(self, figure: Miniature) -> None:
        """Raise a pydantic ValidationError if the figure cannot play this game."""

    def next_step(self, now: Now) -> Procedure[None]:
        """Between steps, all that matters is in the state."""

    def offers(self, state: State) -> Iterable[Offer]: ...

    def as_casualty(self, state: State, victim: Figure) -> Iterable[Fact]:
        """What follows when the player takes a figure off as a loss."""

    def restored(self, figure: Figure) -> Figure:
        """A figure that was taken off, as it comes back."""

    def are_alike(self, one: Figure, other: Figure) -> bool:
        """Whether their miniatures can change places: on a ghost, or as a casualty."""

    def controls(self, figure: Figure) -> Iterable[Control]: ...

    def sheet(self, figure: Miniature, library: Values) -> Iterable[Control]:
        """What a roster says of a figure in this game, its name first."""

    def filled_in(self, figure: Miniature, library: Values, values: Values) -> dict[str, Any]:
        """The fields that a figure has with these changes to its sheet. It may raise a pydantic ValidationError."""

    def links(self, desk: Desk) -> Iterable[Link]: ...

    def measure(self, table: Table, source: str, target: str, weapon: str | None) -> Measurement: ...

    def inspect(self, table: Table, figure: str, weapon: str | None) -> Inspection: ...

    def order(self, table: Table, actor: str | None) -> Procedure[Order]:
        """What the solo AI would do next. It asks for nothing but dice, and changes nothing."""

    def preview(self, table: Table) -> Overlay:
        """What every enemy would do now."""

    def threats(self, table: Table) -> Overlay: ...

    def secrets(self, state: State) -> Overlay | None:
        """What only a Game Master may see. None in a game that has no such thing."""

    def what_if(self, table: Table, figure: str, place: Position) -> Overlay: ...

    def opening(self, table: Table, scenario: str | None) -> Iterable[Fact]:
        """The edit that sets up a simulated battle."""

    def stand_in(self, state: State, ask: Ask[Any]) -> JsonValue:
        """A passable player's answer."""

    def audit(self, start: Table, log: Sequence[Entry]) -> Iterable[str]:
        """Each breach of the rules in a battle that nobody overruled."""


Piece = TypeVar("Piece", bound=Miniature)


def can_play(miniature: Miniature, rules: RuleSet) -> bool:
    try:
        rules.check(miniature)
    except ValidationError:
        return False
    return True


def as_played(miniature: Piece, rules: RuleSet) -> Piece:
    """One collection serves every game. A miniature with another game's profile has this one's basic profile."""
    if can_play(miniature, rules):
        return miniature
    return miniature.model_validate({key: each for key, each in miniature.as_json().items() if key not in rules.fields})
