"""The summary of a battle that the library lists. It is stored beside the log, so that listing opens no log."""

from collections.abc import Sequence
from typing import Self

from engine.play.log import Entry, Standing
from engine.play.state import State
from engine.replay.steps import INITIAL_STANDING
from engine.table.pieces import Side, Size
from engine.table.records import Frozen, Point

MAX_CORNERS = 12


class BattleSummary(Frozen):
    standing: Standing
    cast: tuple[str, ...]
    size: Size
    terrain: tuple[tuple[str, tuple[Point, ...]], ...]
    """The kind of each piece, and its rough outline."""
    figures: tuple[tuple[Side, Point], ...]
    name: str = ""
    """What the battle is called, unless the player has named it."""
    damage: str | None = None
    """What the battle lost when the database was damaged. It is shown until the battle is played on."""

    @classmethod
    def of(cls, log: Sequence[Entry], state: State) -> Self:
        table = state.table
        return cls(
            standing=next((entry.standing for entry in reversed(log) if entry.standing), INITIAL_STANDING),
            cast=tuple(figure.label for figure in (*table.figures, *state.removed)),
            size=table.size,
            terrain=tuple((piece.kind, _rough(piece.outline)) for piece in table.terrain),
            figures=tuple((figure.side, *_rough([figure.at])) for figure in table.figures),
        )


def _rough(points: Sequence[Point]) -> tuple[Point, ...]:
    return tuple((round(x, 1), round(y, 1)) for x, y in points[:: -(-len(points) // MAX_CORNERS)])
