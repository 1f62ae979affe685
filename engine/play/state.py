"""A battle at one moment: plain data, changed only by applying facts."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any, TypeVar, assert_never

from engine.play.facts import Add, Fact, Move, Note, Remove, Rolled, Set
from engine.table.pieces import Figure, Table
from engine.table.terrain import Terrain

Piece = TypeVar("Piece", Figure, Terrain)


@dataclass(frozen=True)
class State:
    table: Table
    removed: tuple[Figure, ...] = ()
    rolls: int = 0
    values: Mapping[str, Any] = field(default_factory=lambda: {"round": 1})

    def after(self, facts: Iterable[Fact]) -> "State":
        return reduce(_apply, facts, self)


def _apply(state: State, fact: Fact) -> State:
    table = state.table
    match fact:
        case Add():
            if fact.terrain:
                state = _with_table(state, terrain=_put(table.terrain, fact.terrain))
            if fact.figure:
                state = _with_table(state, figures=_put(table.figures, fact.figure))
                state = replace(state, removed=_without(state.removed, fact.figure.id))
            return state
        case Remove():
            state = replace(state, removed=_put(state.removed, table.figure(fact.figure)))
            return _with_table(state, figures=_without(table.figures, fact.figure))
        case Move():
            x, y, z = fact.path[-1]
            turned = {} if fact.heading is None else {"heading": fact.heading}
            return _with_figure(state, fact.figure, {"at": (x, y), "elevation": z, **turned})
        case Set(figure=str(figure)):
            return _with_figure(state, figure, fact.values)
        case Set():
            return replace(state, values={**state.values, **fact.values})
        case Rolled():
            return replace(state, rolls=state.rolls + 1)
        case Note():
            return state
        case _:
            assert_never(fact)


def _with_table(state: State, **parts: object) -> State:
    return replace(state, table=state.table.model_copy(update=parts))


def _with_figure(state: State, figure_id: str, values: Mapping[str, Any]) -> State:
    changed = Figure.model_validate({**state.table.figure(figure_id).as_json(), **values})
    return _with_table(state, figures=_put(state.table.figures, changed))


def _put(pieces: tuple[Piece, ...], new: Piece) -> tuple[Piece, ...]:
    return tuple(({piece.id: piece for piece in pieces} | {new.id: new}).values())


def _without(figures: tuple[Figure, ...], figure_id: str) -> tuple[Figure, ...]:
    return tuple(figure for figure in figures if figure.id != figure_id)
