"""Splits a log into segments: the setting-up, and then one for each activation or other event."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from engine.play.facts import Add, Fact, Move, Note, Remove
from engine.play.log import Entry

SMALL_ADJUSTMENT = 1
"""The longest adjustment, in inches, that is not worth telling."""


@dataclass
class Segment:
    """The log entries after moment `start`, up to moment `end`."""

    start: int
    end: int
    actor: str | None = None
    changes: list[int] = field(default_factory=list)
    """The moments at which it changed the table."""
    is_told: bool = False
    plan: Note | None = None
    """The order that was carried out in it."""


def segments_of(log: Sequence[Entry]) -> list[Segment]:
    """Split a log into segments.

    Entries with nothing to tell join the next segment, and at the end of the log they belong to none.
    """
    begun = end_of_setup(log)
    return [Segment(0, begun, is_told=True), *_segments_after(log, begun)]


def end_of_setup(log: Sequence[Entry]) -> int:
    """Return the moment at which the setting-up ends."""
    return next((n for n, entry in enumerate(log) if entry.standing and entry.standing.round), len(log))


def latest_changes(log: Sequence[Entry]) -> list[int]:
    """Return the moments at which the table changed, in the last segment that changed it.

    No segment runs on into another step of the rules, so only the end of the log is read.
    """
    begun, end = end_of_setup(log), len(log)
    for start in (n for n in reversed(range(begun, end)) if n == begun or log[n].cause == "begin"):
        if changed := [segment.changes for segment in _segments_after(log, start, end) if segment.changes]:
            return changed[-1]
        end = start
    return []


def _segments_after(log: Sequence[Entry], start: int, end: int | None = None) -> list[Segment]:
    standing = next(filter(None, (log[n].standing for n in reversed(range(start)))), None)
    segments, is_over = [Segment(start, start)], bool(standing and standing.result)
    for moment, (entry, plan) in enumerate(_with_plans(log[start:end]), start + 1):
        segment, actor = segments[-1], _actor(entry)
        if segment.is_told and (entry.cause == "begin" or (actor and segment.actor and actor != segment.actor)):
            segments.append(segment := Segment(segment.end, segment.end))
        segment.end, segment.actor = moment, segment.actor or actor
        is_after_the_end = is_over and entry.cause == "edit"
        facts = () if is_after_the_end else entry.facts
        segment.is_told |= any(map(is_told, facts)) or plan is not None
        segment.plan = plan or segment.plan
        if any(isinstance(fact, Add | Remove) or (isinstance(fact, Move) and is_told(fact)) for fact in facts):
            segment.changes.append(moment)
        is_over = bool(entry.standing.result) if entry.standing else is_over
    return [segment for segment in segments if segment.is_told]


def _with_plans(log: Sequence[Entry]) -> Iterator[tuple[Entry, Note | None]]:
    """Pair each entry with the order that it starts to carry out, if any.

    An order is carried out once the rules tell of something after it, or its step runs to the end. One that is
    replaced before that, or whose step an edit drops, never happened.
    """
    pending = None
    for entry in log:
        carried_out, is_new = None, False
        for fact in entry.facts[entry.edits :]:
            if isinstance(fact, Note) and fact.is_a_plan:
                pending, is_new = fact, True
            elif pending and is_told(fact):
                carried_out, pending = pending, None
        if not entry.waiting:
            if pending and (is_new or entry.cause == "answer"):
                carried_out = pending
            pending = None
        yield entry, carried_out


def is_told(fact: Fact) -> bool:
    """Tell whether a fact belongs in the story of the battle."""
    if isinstance(fact, Move):
        return fact.kind != "adjustment" or math.dist(fact.path[0], fact.path[-1]) > SMALL_ADJUSTMENT
    if isinstance(fact, Note):
        return not fact.is_a_plan and bool(fact.text or fact.strikes)
    return bool(fact.text)


def _actor(entry: Entry) -> str | None:
    for fact in entry.facts:
        if isinstance(fact, Move) and fact.kind == "move":
            return fact.figure
        if isinstance(fact, Note) and fact.strikes:
            return fact.strikes[0].by
    return None
