"""Dice that depend only on a seed and the roll's number, so that a resumed game rolls the same."""

import math
from collections.abc import Callable, Sequence
from hashlib import blake2b
from typing import Any, Literal, TypeVar

from engine.play.asks import Ask, Attempt, Dice, Option, Procedure, Roll, Rolling, Steps
from engine.play.facts import Fact
from engine.play.marks import Mark
from engine.play.state import State
from engine.play.wording import counted
from engine.table.pieces import Figure, Side, Table
from engine.table.records import Point

T = TypeVar("T")
DiceMode = Literal["rolled for me", "my own dice"]
SUCCESSES = {
    "hit": ("hit", "hits"),
    "blows": ("hit", "hits"),
    "confirm": ("hit", "hits"),
    "save": ("save", "saves"),
    "damage": ("damaging hit", "damaging hits"),
}
"""What one success and several are called, by the roll's key."""


def are_entered(table: Table, side: Side | None) -> bool:
    """Tell whether the player rolls real dice for that side."""
    mode: DiceMode = "my own dice"
    return side is not None and table.options.get(f"{side}_dice") == mode


def seeded(roll: Rolling[Any], seed: int, number: int) -> Dice:
    """Return the dice that a battle with this seed gets for its roll of that number."""
    digests = (blake2b(f"{seed}/{number}/{die}".encode(), digest_size=8).digest() for die in range(roll.count))
    return tuple(int.from_bytes(digest) % roll.sides + 1 for digest in digests)


def chance_of(needs: int) -> float:
    """Return the chance of that number or more on a D6. No face always fails or always succeeds."""
    return min(max(7 - needs, 0), 6) / 6


def one_die(
    key: str, prompt: str, figure: Figure | None = None, needs: int | None = None, sides: int = 6
) -> Procedure[int]:
    """Roll one die, which belongs to the figure's side if a figure is given."""
    owner, side = (figure.id, figure.side) if figure else (None, None)
    (die,) = yield from Roll(key=key, prompt=prompt, figure=owner, side=side, needs=needs, sides=sides)
    return die


def dice_or_count(
    table: Table, roll: Roll, most: int | None = None, hint: str = "", marks: tuple[Mark, ...] = ()
) -> Procedure[Dice | int]:
    """Ask for dice, but let a player with a handful of real ones give just how many succeeded."""
    most = roll.count if most is None else most
    if most < 2 or not are_entered(table, roll.side):
        return (yield from roll)
    words = SUCCESSES.get(roll.key, ("success", "successes"))
    outcomes = tuple(Option(key=str(number), label=counted(number, *words)) for number in range(most + 1))
    fields: dict[str, Any] = {**vars(roll), "hint": hint, "marks": marks}
    reply = yield from Attempt(**fields, outcomes=outcomes)
    return reply if isinstance(reply, tuple) else int(str(reply))


def break_tie(tied: Sequence[T], key: str, question: str) -> Procedure[T]:
    """Pick one of several equals with a D6, or with a die of their number when they do not divide a D6."""
    if len(tied) == 1:
        return tied[0]
    sides = 6 if 6 % len(tied) == 0 else len(tied)
    die = yield from one_die(key, question, sides=sides)
    return tied[(die - 1) * len(tied) // sides]


def random_direction() -> Procedure[Point]:
    """Roll a D12, read it as a clock face, and return that direction as a unit vector."""
    angle = (yield from one_die("direction", "Which direction, as on a clock face?", sides=12)) * math.tau / 12
    return math.sin(angle), math.cos(angle)


def run_with_seeded_dice(procedure: Procedure[T], seed: int) -> T:
    """Run a procedure that asks for nothing but dice, on seeded dice, and return its result."""
    steps, rolls = Steps(procedure), 0
    for step in steps:
        if isinstance(step, Roll):
            steps.reply, rolls = seeded(step, seed, rolls), rolls + 1
        elif isinstance(step, Ask):
            raise TypeError(f"dice cannot answer {step.key!r}")
    return steps.result


def dry_run(
    procedure: Callable[[Callable[[], State]], Procedure[T]], table: Table, facts: list[Fact] | None = None
) -> Procedure[T]:
    """Run a procedure on a battle of its own. Its facts are not logged, but are added to `facts` if that is given."""
    state = State(table)
    steps = Steps(procedure(lambda: state))
    for step in steps:
        if isinstance(step, Ask):
            steps.reply = yield step
        else:
            state = state.after([step])
            if facts is not None:
                facts.append(step)
    return steps.result
