"""A campaign's log, as the player reads it."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.play.facts import Set
from engine.play.log import Entry


class Line(NamedTuple):
    moment: int
    """The number of its entry in the log, from 0."""
    text: str
    step: str
    """That the books were at."""


def journal(log: Sequence[Entry]) -> dict[int, list[Line]]:
    """By turn."""
    turns: dict[int, list[Line]] = {}
    turn, step = 0, ""
    for moment, entry in enumerate(log):
        for fact in entry.facts:
            if isinstance(fact, Set) and isinstance(number := fact.values.get("turn"), int):
                turn = number
            if fact.text:
                turns.setdefault(turn, []).append(Line(moment, fact.text, step))
            if isinstance(fact, Set) and "step" in fact.values:
                step = str(fact.values["step"])
    return turns


def news(log: Sequence[Entry]) -> list[str]:
    """All that has been said since the last thing that the player did, other than dice, which had something to show."""
    lines: list[str] = []
    for entry in reversed(log):
        lines[:0] = [fact.text for fact in entry.facts if fact.text]
        if lines and entry.cause != "begin" and not isinstance(entry.answer, list) and entry.answer != "roll":
            break
    return lines
