"""The checks of a finished log that both games use."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence

import shapely

from engine.play.audit import facts_with_states, find_collisions, ground_covered, track_of
from engine.play.facts import Add, Fact, Move, Set
from engine.play.log import Entry
from engine.play.state import State
from engine.table.pieces import Figure, Table
from engine.table.terrain import Terrain

TOLERANCE = 0.2
ROUGH = 0.6
"""A path that runs more than this many inches inside rough ground has entered it."""


def audit_with(start: Table, log: Sequence[Entry], faults_of: Callable[[State, Fact], Iterable[str]]) -> Iterator[str]:
    """Report misplaced figures, and then a game's own faults of each fact, given the state before it."""
    yield from misplacements(start, log)
    for state, fact in facts_with_states(start, log):
        yield from (f"round {state.values.get('round', 0)}: {fault}" for fault in faults_of(state, fact))


def route_faults(figure: Figure, move: Move, extra: float = 0) -> Iterator[str]:
    """Report a move that starts elsewhere, or that costs less than its length and the `extra`."""
    if math.dist(move.path[0], figure.position) > TOLERANCE:
        yield "starts a move from somewhere else"
    if (move.cost or 0) < (least := ground_covered(move) + extra) - TOLERANCE:
        yield f'pays {move.cost}" for a route that costs at least {least:.2f}"'


def keeps_to_the_ground(move: Move) -> bool:
    return all(point[2] < TOLERANCE for point in move.path)


def enters(move: Move, rough: Iterable[Terrain]) -> bool:
    ground = shapely.union_all([shapely.Polygon(each.outline) for each in rough])
    return keeps_to_the_ground(move) and ground.intersection(track_of(move)).length > ROUGH


def misplacements(start: Table, log: Sequence[Entry]) -> Iterator[str]:
    """Report figures that come to rest where they cannot be. A squad is judged once all of it has moved."""
    unsettled: list[str] = []
    for state, fact in facts_with_states(start, log):
        table, number = state.table, state.values.get("round", 0)
        if isinstance(fact, Move) and fact.kind != "adjustment":
            unsettled.append(fact.figure)
        elif isinstance(fact, Add) and fact.figure:
            unsettled.append(fact.figure.id)
        elif not (isinstance(fact, Set) and (fact.figure or fact.table)) and fact.fact != "remove":
            for figure in (table.figure(each) for each in unsettled if table.has(each)):
                faults = find_collisions(table, Move(figure=figure.id, path=(figure.position,)))
                yield from (f"round {number}: {figure.id} {fault}" for fault in faults)
            unsettled.clear()


def collisions(table: Table, figure: Figure, move: Move) -> Iterator[str]:
    """Report what a move passes through, apart from the figure's own unit."""
    others = tuple(
        each for each in table.figures if each.id == figure.id or not figure.unit or each.unit != figure.unit
    )
    faults = find_collisions(table.model_copy(update={"figures": others}), move)
    return (fault for fault in faults if fault.startswith("passes"))
