"""Turns a campaign's log into the lines that the player reads."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.play.facts import Rolled, Set
from engine.play.log import Entry


class Line(NamedTuple):
    moment: int
    """The index of its entry in the log."""
    text: str
    step: str
    """The step that the campaign was at."""
    turn: int
    rolls: tuple[Rolled, ...]
    """The dice that the step has rolled since its last line."""


def journal(log: Sequence[Entry]) -> dict[int, list[Line]]:
    """Group the log's lines of text by campaign turn."""
    turns: dict[int, list[Line]] = {}
    for line in _lines(log):
        turns.setdefault(line.turn, []).append(line)
    return turns


def latest_lines(log: Sequence[Entry]) -> list[Line]:
    """List the lines since the player's last action that produced any. A roll of the dice is not an action."""
    lines = list(_lines(log))
    moments = reversed(range(lines[-1].moment + 1 if lines else 0))
    since = next((moment for moment in moments if _is_an_action(log[moment])), 0)
    return [line for line in lines if line.moment >= since]


def _is_an_action(entry: Entry) -> bool:
    return entry.cause != "begin" and not isinstance(entry.answer, list) and entry.answer != "roll"


def _lines(log: Sequence[Entry]) -> Iterator[Line]:
    turn, step, rolls = 0, "", list[Rolled]()
    for moment, entry in enumerate(log):
        if entry.cause == "begin":
            rolls = []
        for index, fact in enumerate(entry.facts):
            if isinstance(fact, Rolled):
                rolls.append(fact)
            if isinstance(fact, Set) and isinstance(number := fact.values.get("turn"), int):
                turn = number
            if fact.text and index < entry.edits:
                yield Line(moment, fact.text, step, turn, ())
            elif fact.text:
                yield Line(moment, fact.text, step, turn, tuple(rolls))
                rolls = []
            if isinstance(fact, Set) and "step" in fact.values:
                step = str(fact.values["step"])
