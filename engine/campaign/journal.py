"""Turns a campaign's log into the lines that the player reads."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.play.facts import Set
from engine.play.log import Entry


class Line(NamedTuple):
    moment: int
    """The index of its entry in the log."""
    text: str
    step: str
    """The step that the campaign was at."""


def journal(log: Sequence[Entry]) -> dict[int, list[Line]]:
    """Group the log's lines of text by campaign turn."""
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


def latest_lines(log: Sequence[Entry]) -> list[str]:
    """List the lines since the player's last action that produced any. A roll of the dice is not an action."""
    lines: list[str] = []
    for entry in reversed(log):
        lines[:0] = [fact.text for fact in entry.facts if fact.text]
        if lines and entry.cause != "begin" and not isinstance(entry.answer, list) and entry.answer != "roll":
            break
    return lines
