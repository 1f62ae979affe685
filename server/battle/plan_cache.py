"""Remembers the AI's latest plans, so that one made ahead, or before an undo, is not worked out again."""

from concurrent.futures import Future
from threading import Lock
from typing import Any, TypeVar

from engine.play.thinking import Plans, Thought

T = TypeVar("T")
MAX_PLANS = 16


class PlanCache(Plans):
    """Any thread may use it. A plan that another thread is working on is awaited."""

    def __init__(self, *, in_background: bool) -> None:
        super().__init__(in_background=in_background)
        self._lock = Lock()
        self._plans: list[tuple[object, Future[Any]]] = []
        """Each question with its plan, the last used last."""

    def is_ready(self, thought: Thought[Any]) -> bool:
        with self._lock:
            return (plan := self._find(thought)) is not None and plan.done()

    def result(self, thought: Thought[T]) -> T:
        plan: Future[T] = Future()
        with self._lock:
            known = self._find(thought)
            # The plan in use is asked for again by each look ahead, so guesses do not push it out.
            others = (each for each in self._plans if each[1] is not known)
            self._plans = [*others, (thought.question, known or plan)][-MAX_PLANS:]
        if known:
            return known.result()
        try:
            plan.set_result(thought.work())
        except Exception as failure:
            plan.set_exception(failure)
        return plan.result()

    def _find(self, thought: Thought[T]) -> Future[T] | None:
        """Find the plan for an equal question. One that failed is not counted, so it is tried again."""
        equal = (plan for question, plan in self._plans if question == thought.question)
        return next((plan for plan in equal if not (plan.done() and plan.exception())), None)
