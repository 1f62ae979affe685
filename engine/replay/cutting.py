"""Cuts a log into takes: the setting-up, and then one for each activation or other happening."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from engine.play.facts import Add, Fact, Move, Note, Remove
from engine.play.log import Entry

A_KNOCK = 1
"""An adjustment of up to this many inches is not worth telling."""


@dataclass
class Take:
    """The entries after moment `start`, up to moment `end`."""

    start: int
    end: int
    actor: str | None = None
    changes: list[int] = field(default_factory=list)
    """The moments at which it changed the table."""
    is_told: bool = False
    plan: Note | None = None
    """The order that was carried out in it."""


def takes_of(log: Sequence[Entry]) -> list[Take]:
    """Entries with nothing to tell join the next take. At the end of the log they belong to none."""
    begun = beginning_of(log)
    return [Take(0, begun, is_told=True), *_takes_after(log, begun)]


def beginning_of(log: Sequence[Entry]) -> int:
    """The moment at which the setting-up ends."""
    return next((n for n, entry in enumerate(log) if entry.standing and entry.standing.round), len(log))


def latest_changes(log: Sequence[Entry]) -> list[int]:
    """Of the last take that has any. No take runs on into another step, so only the end of the log is cut."""
    begun, end = beginning_of(log), len(log)
    for start in (n for n in reversed(range(begun, end)) if n == begun or log[n].cause == "begin"):
        if changed := [take.changes for take in _takes_after(log, start, end) if take.changes]:
            return changed[-1]
        end = start
    return []


def _takes_after(log: Sequence[Entry], start: int, end: int | None = None) -> list[Take]:
    standing = next(filter(None, (log[n].standing for n in reversed(range(start)))), None)
    takes, is_over = [Take(start, start)], bool(standing and standing.result)
    for moment, (entry, plan) in enumerate(_with_plans(log[start:end]), start + 1):
        take, actor = takes[-1], _actor(entry)
        if take.is_told and (entry.cause == "begin" or (actor and take.actor and actor != take.actor)):
            takes.append(take := Take(take.end, take.end))
        take.end, take.actor = moment, take.actor or actor
        is_packing_away = is_over and entry.cause == "edit"
        facts = () if is_packing_away else entry.facts
        take.is_told |= any(map(is_told, facts)) or plan is not None
        take.plan = plan or take.plan
        if any(isinstance(fact, Add | Remove) or (isinstance(fact, Move) and is_told(fact)) for fact in facts):
            take.changes.append(moment)
        is_over = bool(entry.standing.result) if entry.standing else is_over
    return [take for take in takes if take.is_told]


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
    if isinstance(fact, Move):
        return fact.kind != "adjustment" or math.dist(fact.path[0], fact.path[-1]) > A_KNOCK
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
