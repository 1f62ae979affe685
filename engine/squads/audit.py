"""The checks of a finished log that both games use."""

from collections.abc import Iterator, Sequence

from engine.play.audit import facts_with_states, find_collisions
from engine.play.facts import Add, Move, Set
from engine.play.log import Entry
from engine.table.pieces import Figure, Table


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
