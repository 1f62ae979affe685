"""Dice that depend only on a seed and the roll's number, so that a resumed game rolls the same."""

from collections.abc import Sequence
from hashlib import blake2b
from typing import TypeVar

from engine.play.asks import Ask, Procedure, Roll
from engine.play.facts import Rolled

T = TypeVar("T")


def seeded(roll: Roll, seed: int, number: int) -> tuple[int, ...]:
    digests = (blake2b(f"{seed}/{number}/{die}".encode(), digest_size=8).digest() for die in range(roll.count))
    return tuple(int.from_bytes(digest) % roll.sides + 1 for digest in digests)


def break_tie(tied: Sequence[T], key: str, question: str) -> Procedure[T]:
    """Pick one of several equals with a D6, or with a die of their number when they do not divide a D6."""
    if len(tied) == 1:
        return tied[0]
    sides = 6 if 6 % len(tied) == 0 else len(tied)
    (die,) = yield from Roll(key=key, prompt=question, sides=sides)
    yield Rolled(sides=sides, dice=(die,), text=f"{question}: rolled {die} on a D{sides}.")
    return tied[(die - 1) * len(tied) // sides]


def roll_through(procedure: Procedure[T], seed: int) -> T:
    """The result of a procedure that asks for nothing but dice."""
    reply, rolls = None, 0
    while True:
        try:
            step = procedure.send(reply)
        except StopIteration as finished:
            result: T = finished.value
            return result
        if isinstance(step, Ask) and not isinstance(step, Roll):
            raise TypeError(f"dice cannot answer {step.key!r}")
        reply = seeded(step, seed, rolls) if isinstance(step, Roll) else None
        rolls += isinstance(step, Rolled)
