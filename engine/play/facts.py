"""The closed set of things that can happen. Each carries its result, so replaying one needs no rules."""

from collections.abc import Iterable
from typing import Annotated, Literal, Self

from pydantic import Field, JsonValue

from engine.play.marks import Mark
from engine.table.pieces import Figure, Objective, Side, Table
from engine.table.records import Frozen, Position
from engine.table.terrain import Terrain

MoveKind = Literal["move", "forced", "adjustment"]
"""Why a figure moved: of its own accord, pushed or sent by a rule, or put somewhere from outside the rules."""


class BaseFact(Frozen):
    text: str = ""
    """What the player reads. It is empty for a fact that is only book-keeping."""


class Add(BaseFact):
    """A figure, or else a terrain piece, is put on the table, in place of any with its id."""

    fact: Literal["add"] = "add"
    figure: Figure | None = None
    terrain: Terrain | None = None


class Remove(BaseFact):
    fact: Literal["remove"] = "remove"
    figure: str
    is_a_casualty: bool = False
    by: str | None = None


class Move(BaseFact):
    fact: Literal["move"] = "move"
    figure: str
    path: Annotated[tuple[Position, ...], Field(min_length=1)]
    kind: MoveKind = "move"
    cost: float | None = None
    heading: float | None = None
    uncertainty: float = 0


class Set(BaseFact):
    """Fields take new values: those of a figure, a unit or the table, and otherwise those of the battle."""

    fact: Literal["set"] = "set"
    figure: str | None = None
    unit: str | None = None
    table: bool = False
    values: dict[str, JsonValue]

    @classmethod
    def objective(cls, table: Table, objective: Objective, text: str) -> Self:
        """Add an objective, in place of any that has its id."""
        return cls.objectives({each.id: each for each in (*table.objectives, objective)}.values(), text)

    @classmethod
    def objectives(cls, objectives: Iterable[Objective], text: str = "") -> Self:
        """Replace all the objectives."""
        return cls(table=True, values={"objectives": [each.as_json() for each in objectives]}, text=text)

    @classmethod
    def figures(cls, figures: Iterable[Figure], text: str) -> Self:
        """Replace all the figures. Those left out are not casualties, and cannot be put back."""
        return cls(table=True, values={"figures": [figure.as_json() for figure in figures]}, text=text)

    @classmethod
    def terrain(cls, pieces: Iterable[Terrain], text: str) -> Self:
        """Replace all the terrain."""
        return cls(table=True, values={"terrain": [piece.as_json() for piece in pieces]}, text=text)


class Rolled(BaseFact):
    fact: Literal["roll"] = "roll"
    key: str
    figure: str | None = None
    sides: Annotated[int, Field(ge=1, le=1_000_000)]
    needs: Annotated[int, Field(ge=-1_000_000, le=1_000_000)] | None = None
    """A die that shows this or more is good for the figure."""
    dice: tuple[int, ...]


class Strike(Frozen):
    """One figure's shots or blows at another, and how many of them hit."""

    by: str
    at: str
    hits: Annotated[int, Field(ge=0, le=1000)] | None
    """The number of hits, or None if the players resolved the attack themselves."""
    shots: Annotated[int, Field(ge=0, le=1000)] = 1
    """The number of shots, which is 0 in close combat."""


class Note(BaseFact):
    fact: Literal["note"] = "note"
    is_a_plan: bool = False
    """It says what is about to be done, which may yet turn out otherwise."""
    reasons: tuple[str, ...] = ()
    marks: tuple[Mark, ...] = ()
    strikes: tuple[Strike, ...] = ()
    shaken: Annotated[tuple[str, ...], Field(exclude_if=lambda ids: not ids)] = ()
    """The figures that have failed a morale test."""
    side: Annotated[Side | None, Field(exclude_if=lambda side: side is None)] = None
    """Whose roll it tells of, when a whole side rolled."""


Fact = Annotated[Add | Remove | Move | Set | Rolled | Note, Field(discriminator="fact")]
