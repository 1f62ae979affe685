"""Advice on a move that the player is trying."""

from typing import NamedTuple

from engine.play.marks import Mark


class Advice(NamedTuple):
    """One sentence on what a small change to the move would gain, with a mark at each place that it means."""

    text: str
    marks: tuple[Mark, ...]
