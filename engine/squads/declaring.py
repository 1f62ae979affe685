"""A volley that has been declared and not yet rolled, which the player can look at and rule on as a whole."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, Generic, Protocol, TypeVar

from engine.play.asks import Ask, Option, Procedure, Steps
from engine.play.facts import Fact, Note
from engine.play.looks import Look
from engine.play.marks import Mark
from engine.play.rulings import RULINGS, Ruling, ruling_note
from engine.squads.troops import Squad

RULING_OPTIONS = tuple(Option(key=each, label=f"Count it as {each}", rank="more") for each in RULINGS)
HIT_ROLLS = "hit", "targeting"
LOOK_AT = "look:"
"""The prefix of the key of an option that puts another target on the shot's card."""


class Plan(Protocol):
    @property
    def unit(self) -> Squad: ...

    @property
    def target(self) -> Squad: ...


P = TypeVar("P", bound=Plan)
T = TypeVar("T")


class DeclaredVolleyOf(ABC, Generic[P]):
    def __init__(self, plan: P) -> None:
        self.plan = plan
        """The plan as it stands after the player's rulings. It may have another target now, or no shots."""

    @property
    @abstractmethod
    def has_shots(self) -> bool: ...

    @staticmethod
    @abstractmethod
    def look_at(plan: P) -> Look: ...

    @abstractmethod
    def _marks(self) -> Iterable[Mark]: ...

    @abstractmethod
    def _planned_again(self, ruling: Ruling) -> P: ...

    @abstractmethod
    def _taken_back(self) -> Iterable[Fact]:
        """Undo what the volley has set before its first dice."""

    def shown_on(self, ask: Ask[T]) -> Ask[T]:
        """Give an ask the volley's picture, and the options for a ruling. Fire from off the table has neither."""
        if self.plan.unit.markers.away:
            return ask
        return replace(ask, look=partial(self.look_at, self.plan), options=(*ask.options, *RULING_OPTIONS))

    def rule(self, ruling: Ruling) -> Iterator[Note]:
        yield ruling_note(self.plan.unit.label, self.plan.target.label, ruling)
        self.plan = self._planned_again(ruling)

    def asking(
        self,
        procedure: Procedure[T],
        if_blocked: str | None = None,
        reworded: Callable[[P], Mapping[str, str]] = lambda _: {},
    ) -> Procedure[T]:
        """Run a procedure whose asks announce the volley, and take any rulings that are given there.

        If one leaves no shot, `if_blocked` answers the ask. Otherwise it is asked again, with the `reworded` fields.
        """
        steps, first, first_marks = Steps(procedure), self.plan, tuple(self._marks())

        def revised(ask: Ask[Any]) -> Ask[Any]:
            if self.plan is first:
                return ask
            others = tuple(mark for mark in ask.marks if mark not in first_marks)
            marks = others if others == ask.marks else (*others, *self._marks())
            words: dict[str, Any] = {**reworded(self.plan)}
            return replace(ask, marks=marks, reasons=self.look_at(self.plan).sightlines[0].reasons, **words)

        for step in steps:
            steps.reply = yield self.shown_on(revised(step)) if isinstance(step, Ask) else step
            while isinstance(step, Ask) and steps.reply in RULINGS:
                yield from self.rule(steps.reply)
                is_settled = if_blocked and not self.has_shots
                steps.reply = if_blocked if is_settled else (yield self.shown_on(revised(step)))
        return steps.result

    def firing(self, fire: Callable[[P], Procedure[T]]) -> Procedure[T | None]:
        """Resolve the volley. A ruling in place of its first dice starts it again, or ends it with None."""
        while True:
            steps, has_asked = Steps(fire(self.plan)), False
            for step in steps:
                is_open = isinstance(step, Ask) and not has_asked and step.key in HIT_ROLLS
                has_asked |= isinstance(step, Ask)
                steps.reply = yield self.shown_on(step) if is_open and isinstance(step, Ask) else step
                if is_open and steps.reply in RULINGS:
                    break
            else:
                return steps.result
            yield from self._taken_back()
            yield from self.rule(steps.reply)
            if not self.has_shots:
                yield self.held_fire()
                return None

    def held_fire(self) -> Note:
        return Note(text=f"{self.plan.unit.label} holds its fire.")


def look_options(enemies: Iterable[Squad], declared: DeclaredVolleyOf[Any] | None) -> list[Option]:
    """Offer a look at each of the enemies that is not on the shot's card already."""
    others = (each for each in enemies if not (declared and each.id == declared.plan.target.id))
    return [Option(key=f"{LOOK_AT}{each.id}", label=f"Look at {each.label}", rank="more") for each in others]
