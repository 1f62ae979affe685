"""Marks the AI's slow work, so that it can be done on another thread, or before it is needed.

A planner is a function of its arguments alone. They are compared by value, so pass tables, states and ids.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar, TypeVarTuple

from engine.play.asks import Ask, Procedure, Steps
from engine.play.facts import Fact
from engine.play.state import State

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


@dataclass(frozen=True, kw_only=True)
class Thought(Ask[T]):
    """Asks for the result of the AI's work. No player answers it, and it leaves nothing in the log."""

    key: str = "thinking"
    prompt: str = "Thinking…"
    question: tuple[object, ...]
    """All that the result depends on."""
    work: Callable[[], T]


class Plans:
    """Gives a game the results of its thoughts, and remembers none."""

    def __init__(self, *, in_background: bool = False) -> None:
        self.in_background = in_background
        """Whether the game stops at a plan that is not ready, until its `think_on` is called."""

    def is_ready(self, thought: Thought[Any]) -> bool:
        return False

    def result(self, thought: Thought[T]) -> T:
        return thought.work()


def think(planner: Callable[[*Arguments], T], *arguments: *Arguments) -> Procedure[T]:
    """Return what the planner makes of these arguments."""
    return (yield from Thought(question=(planner, arguments), work=partial(planner, *arguments)))


def think_with_dice(planner: Callable[[*Arguments], Procedure[T]], *arguments: *Arguments) -> Procedure[T]:
    """Run a planner that may ask for dice. Each stretch of its work between two of them is one thought."""
    steps, replies_given = Steps(planner(*arguments)), 0

    def work(replies: tuple[object, ...]) -> tuple[Ask[Any] | Fact | None, Any]:
        nonlocal steps, replies_given
        if replies_given == len(replies):  # It is being tried again, after a failure.
            steps, replies_given = Steps(planner(*arguments)), 0
        # Earlier stretches may have been answered from a cache, and then this run has to catch up.
        new_replies, replies_given = replies[replies_given:], len(replies)
        for steps.reply in new_replies:
            item = next(steps, None)
        return item, None if item else steps.result

    replies: tuple[object, ...] = (None,)
    while True:
        result: T
        item, result = yield from Thought(question=(planner, arguments, replies), work=partial(work, replies))
        if item is None:
            return result
        replies += ((yield item),)


def without_rolls(state: State) -> State:
    """Leave out the count of dice rolled, which no planner reads, so that more states compare as equal."""
    return replace(state, rolls=0)
