"""What has just happened on the table, for the page to show in motion."""

from collections.abc import Iterator
from itertools import islice
from typing import Literal

from engine.play.drawings import Vertex, vertex
from engine.play.facts import Add, Fact, Move, Note, Remove, Strike
from engine.play.game import Game
from engine.play.log import Entry
from engine.table.pieces import Figure, Side, Table
from engine.table.records import Frozen
from server.auth.audience import Audience

MAX_ENTRIES = 12
MAX_EVENTS = 40

EventKind = Literal["hit", "miss", "unresolved", "casualty", "shaken"]


class TableEvent(Frozen):
    entry: int
    number: int
    """Its place among the events of that entry of the log. The two tell a page whether it has shown it."""
    kind: EventKind
    at: Vertex
    radius: float
    side: Side
    """The side of the figure that it happened to."""
    fired_from: Vertex | None


def recent_events(game: Game, audience: Audience) -> tuple[TableEvent, ...]:
    """Return what the audience may know of the events since the last input, the earliest first."""
    events: list[TableEvent] = []
    for back, entry in enumerate(islice(audience.latest_entries(game), MAX_ENTRIES), 1):
        if any(map(_is_eventful, entry.facts)):
            index = game.version - back
            events[:0] = (
                TableEvent(
                    entry=index,
                    number=number,
                    kind=kind,
                    at=vertex(figure.at),
                    radius=round(figure.base.reach, 2),
                    side=figure.side,
                    fired_from=firer and vertex(firer.at),
                )
                for number, (kind, figure, firer) in enumerate(_events(entry, audience.state(game.states[index]).table))
            )
        if entry.cause != "begin":
            break
    return tuple(events[-MAX_EVENTS:])


def _is_eventful(fact: Fact) -> bool:
    return isinstance(fact, Remove) or (isinstance(fact, Note) and bool(fact.strikes or fact.shaken))


def _events(entry: Entry, before: Table) -> Iterator[tuple[EventKind, Figure, Figure | None]]:
    """Yield each event with its figure and any firer, where they stood at the time."""
    figures = {figure.id: figure for figure in before.figures}
    for fact in entry.facts:
        match fact:
            case Add(figure=Figure() as figure):
                figures[figure.id] = figure
            case Move() if fact.figure in figures:
                figures[fact.figure] = figures[fact.figure].model_copy(update={"at": fact.path[-1][:2]})
            case Remove(is_a_casualty=True) if fact.figure in figures:
                yield "casualty", figures[fact.figure], None
            case Note(is_a_plan=False):
                for strike in (each for each in fact.strikes if each.at in figures):
                    yield _outcome(strike), figures[strike.at], figures.get(strike.by) if strike.shots else None
                yield from (("shaken", figures[each], None) for each in fact.shaken if each in figures)


def _outcome(strike: Strike) -> EventKind:
    if strike.hits is None:
        return "unresolved"
    return "hit" if strike.hits else "miss"
