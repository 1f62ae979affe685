"""The record of a battle: what was put in, and the facts that came of it."""

from typing import Literal

from pydantic import JsonValue

from engine.play.facts import Fact
from engine.play.marks import Frozen
from engine.table.pieces import Table

LOG_FORMAT = "tablesight-log/1"


class Entry(Frozen):
    cause: Literal["begin", "answer", "edit", "interrupt"]
    key: str | None = None
    answer: JsonValue = None
    facts: tuple[Fact, ...] = ()
    edits: int = 0
    """How many of the facts, from the first, came from outside the rules."""
    waiting: bool = False
    """Whether a step was still under way after this entry."""


class Replay(Frozen):
    """A whole battle as a file."""

    format: Literal["tablesight-replay/1"] = "tablesight-replay/1"
    rules: str
    seed: int
    start: Table
    log: tuple[Entry, ...]
