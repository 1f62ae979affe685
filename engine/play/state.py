"""A battle at one moment: plain data, changed only by applying facts."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any, assert_never

from engine.play.facts import Add, Fact, Move, Note, Remove, Rolled, Set
from engine.table.pieces import Figure, Table, Unit


@dataclass(frozen=True)
class State:
    table: Table
    removed: tuple[Figure, ...] = ()
    rolls: int = 0
    values: Mapping[str, Any] = field(default_factory=dict)

    def after(self, facts: Iterable[Fact]) -> "State":
        return reduce(_apply, facts, self)


def _apply(state: State, fact: Fact) -> State:
    table = state.table
    match fact:
        case Add(figure=Figure() as figure):
            removed = tuple(other for other in state.removed if other.id != figure.id)
            return replace(state, table=table.including(figure), removed=removed)
        case Add():
            terrain = {piece.id: piece for piece in (*table.terrain, fact.terrain) if piece}
            return replace(state, table=table.model_copy(update={"terrain": tuple(terrain.values())}))
        case Remove():
            table = _update_carried(table, fact.figure, {"carrier": None})
            return replace(state, table=table.without(fact.figure), removed=(*state.removed, table.figure(fact.figure)))
        case Move():
            x, y, z = fact.path[-1]
            turned = {} if fact.heading is None else {"heading": fact.heading}
            state = replace(state, table=_update_carried(table, fact.figure, {"at": (x, y)}))
            place = {"at": (x, y), "elevation": z, "uncertainty": fact.uncertainty}
            return _with_figure(state, fact.figure, place | turned)
        case Set(figure=str(figure_id)):
            return _with_figure(state, figure_id, fact.values)
        case Set(unit=str(unit_id)):
            units = {unit.id: unit for unit in table.units}
            known = units[unit_id].as_json() if unit_id in units else {"id": unit_id}
            units[unit_id] = Unit.model_validate(known | fact.values)
            return replace(state, table=table.model_copy(update={"units": tuple(units.values())}))
        case Set(table=True):
            checked = Table.model_validate({"size": table.size, **fact.values})
            changes = {key: new for key, new in checked if key in fact.values}
            return replace(state, table=table.model_copy(update=changes))
        case Set():
            return replace(state, values={**state.values, **fact.values})
        case Rolled():
            return replace(state, rolls=state.rolls + 1)
        case Note():
            return state
        case _:
            assert_never(fact)


def _update_carried(table: Table, carrier: str, values: Mapping[str, Any]) -> Table:
    """Update the objectives that a figure carries."""
    objectives = tuple(each.model_copy(update=values) if each.carrier == carrier else each for each in table.objectives)
    return table.model_copy(update={"objectives": objectives})


def _with_figure(state: State, figure_id: str, values: Mapping[str, Any]) -> State:
    changed = Figure.model_validate({**state.table.figure(figure_id).as_json(), **values})
    return replace(state, table=state.table.including(changed))
