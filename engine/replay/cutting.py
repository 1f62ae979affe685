"""Cuts a log into takes: the setting-up, and then one for each activation or other happening."""

import math
from collections.abc import Sequence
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
    has_a_plan: bool = False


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
    for moment, entry in enumerate(log[start:end], start + 1):
        take, actor = takes[-1], _actor(entry)
        if take.is_told and (entry.cause == "begin" or (actor and take.actor and actor != take.actor)):
            takes.append(take := Take(take.end, take.end))
        take.end, take.actor = moment, take.actor or actor
        is_packing_away = is_over and entry.cause == "edit"
        facts = () if is_packing_away else entry.facts
        take.is_told |= any(map(is_told, facts)) or (take.has_a_plan and entry.cause == "answer")
        take.has_a_plan |= any(map(is_a_plan, entry.facts))
        if any(isinstance(fact, Add | Remove) or (isinstance(fact, Move) and is_told(fact)) for fact in facts):
            take.changes.append(moment)
        is_over = bool(entry.standing.result) if entry.standing else is_over
    return [take for take in takes if take.is_told]


def is_a_plan(fact: Fact) -> bool:
    return isinstance(fact, Note) and fact.is_a_plan


def is_told(fact: Fact) -> bool:
    if isinstance(fact, Move):
        return fact.kind != "adjustment" or math.dist(fact.path[0], fact.path[-1]) > A_KNOCK
    return not is_a_plan(fact) and bool(fact.text or (isinstance(fact, Note) and fact.strikes))


def _actor(entry: Entry) -> str | None:
    for fact in entry.facts:
        if isinstance(fact, Move) and fact.kind == "move":
            return fact.figure
        if isinstance(fact, Note) and fact.strikes:
            return fact.strikes[0].by
    return None
