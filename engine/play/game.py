"""Runs a rule set's procedures one step after another, and keeps the log. There is always an ask waiting.

That ask may be a `Thought`. The log's last entry is then unfinished, and is replaced when the AI has thought.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from typing import Any, Self, TypeAlias

from pydantic import JsonValue

from engine.play.asks import ROLL, Ask, Attempt, Dice, Procedure, Roll, Rolling
from engine.play.dice import are_entered, seeded
from engine.play.facts import Fact, Move, Note, Remove, Rolled, Set
from engine.play.log import Entry, Narrator
from engine.play.state import State
from engine.play.thinking import Plans, Thought
from engine.table.pieces import Table
from engine.table.records import InputError

Now: TypeAlias = Callable[[], State]
"""Returns the present state. An edit may change it while a procedure waits, so call this again after each ask."""

RULES_CHANGED = "The step that was under way no longer plays out as recorded, so it has been taken back."


class StepDroppedError(Exception):
    """Raised in a waiting procedure when an edit ends its step. One that catches it may yield some last facts."""


class Game:
    def __init__(
        self,
        next_step: Callable[[Now], Procedure[None]],
        start: Table,
        seed: int,
        history: Sequence[Entry] = (),
        head: int | None = None,
        narrator: Narrator | None = None,
        plans: Plans | None = None,
    ) -> None:
        """Start a game, or resume one from its history. The entries after the first `head` have been undone."""
        self.log: list[Entry] = []
        self.undone: list[Entry] = []
        self.states = [State(start)]
        """The state at each version: the start, then one after each entry."""
        self.state = self.states[0]
        self._next_step, self._seed, self._narrator = next_step, seed, narrator
        self._plans = plans or Plans()
        self._waiting: tuple[Procedure[None], Ask[Any]] | None = None
        self._is_overruling = False
        """Dice were entered where the product would have rolled, so those that follow from them are entered too."""
        self._resume(history, len(history) if head is None else head)

    @property
    def version(self) -> int:
        return len(self.log)

    @property
    def history(self) -> list[Entry]:
        return [*self.log, *self.undone]

    @property
    def ask(self) -> Ask[Any]:
        assert self._waiting
        return self._waiting[1]

    @property
    def shown(self) -> State:
        """The state with whatever the player is trying."""
        return self.state.after(self.ask.trying)

    @property
    def is_broken(self) -> bool:
        """Whether a procedure has failed. What is in the log stands, and a new game can be opened on it."""
        return self._waiting is None

    @property
    def is_thinking(self) -> bool:
        return self._waiting is not None and isinstance(self._waiting[1], Thought)

    def think_on(self) -> None:
        """Carry on from the thought that the game has stopped at. It may stop again at another."""
        self._finish_thought()
        self._run_until_asked()

    def finish_thinking(self) -> None:
        """Do here and now whatever thinking is left."""
        while self.is_thinking:
            self.think_on()

    def fork(self) -> Self:
        """Return a copy that shares nothing but the plans. Call its `go_to` first, which runs its last step again."""
        fork = copy(self)
        fork.log, fork.states, fork._waiting, fork._narrator = list(self.log), list(self.states), None, None
        return fork

    def answer(self, answer: JsonValue) -> None:
        self.finish_thinking()
        if self._waiting:
            self.ask.refuse_if_barred(answer)
        self._answer(answer)
        self._run_until_asked()

    def edit(self, facts: Sequence[Fact], *, interrupts: bool = False) -> None:
        """Change the battle from outside the rules. To interrupt drops the rest of the present step."""
        self.finish_thinking()
        self._edit(facts, interrupts)
        self._run_until_asked()

    def go_to(self, version: int) -> None:
        """Undo or redo, to the last moment up to that version at which the game was waiting."""
        history = self.history
        pauses = self.pauses
        self._resume(history, max((pause for pause in pauses if pause <= version), default=pauses[0]))

    @property
    def pauses(self) -> list[int]:
        """The versions at which the game was waiting for an answer, including those that have been undone."""
        return [version for version, entry in enumerate(self.history, 1) if entry.waiting]

    def _run_until_asked(self) -> None:
        self.undone = []
        while True:
            if not self._waiting:
                self._begin()
            elif isinstance(ask := self.ask, Thought) and (not self._plans.in_background or self._plans.is_ready(ask)):
                self._finish_thought()
            else:
                return

    def _finish_thought(self) -> None:
        """Run on from a thought, and record the last entry again with the facts that follow."""
        facts = self._run_past_thought()
        entry = self.log.pop()
        self.states.pop()
        self._record(
            cause=entry.cause, key=entry.key, answer=entry.answer, edits=entry.edits, facts=[*entry.facts, *facts]
        )
        if self.log[-1] == entry:
            self.log[-1] = entry  # So that it need not be saved again.

    def _run_past_thought(self) -> list[Fact]:
        assert self._waiting
        step, thought = self._waiting
        assert isinstance(thought, Thought)
        self._waiting = None
        return self._run(step, self._plans.result(thought))

    def _begin(self) -> None:
        self._record(cause="begin", facts=self._start_step())

    def _start_step(self) -> list[Fact]:
        self._is_overruling = False
        return self._run(self._next_step(lambda: self.state), None)

    def _answer(self, answer: JsonValue) -> None:
        if not self._waiting:
            raise InputError("nothing is waiting for an answer")
        step, ask = self._waiting
        self._record(cause="answer", key=ask.key, answer=answer, facts=self._reply(step, ask, answer))

    def _reply(self, step: Procedure[None], ask: Ask[Any], answer: JsonValue) -> list[Fact]:
        reply = self._seeded(ask) if isinstance(ask, Rolling) and answer == ROLL else ask.read(answer)
        if isinstance(ask, Attempt):
            self._is_overruling = isinstance(answer, list) and not are_entered(self.state.table, ask.side)
        rolled = [self._roll(ask, reply)] if isinstance(ask, Rolling) and isinstance(reply, tuple) else []
        return [*rolled, *self._run(step, reply)]

    def _edit(self, facts: Sequence[Fact], interrupts: bool) -> None:
        self.state = self.state.after(facts)
        revisions = []
        if self._waiting:
            step, ask = self._waiting
            gone = _removed_by(facts)
            if interrupts or (ask.figure in gone and gone >= {ghost.figure for ghost in ask.ghosts}):
                revisions = self._drop(step)
            elif ask.yields_to_edits:
                revisions = self._run(step, None)
            elif gone and not self._run_again_without(gone):
                revisions = self._drop(step)
        self._record(cause="interrupt" if interrupts else "edit", facts=[*facts, *revisions], edits=len(facts))

    def _drop(self, step: Procedure[None]) -> list[Fact]:
        """End a step early, and give the last facts that it yields."""
        self._waiting = None
        try:
            first = step.throw(StepDroppedError())
        except (StepDroppedError, StopIteration):
            return []
        facts = [item for item in (first, *step) if not isinstance(item, Ask)]
        self.state = self.state.after(facts)
        return facts

    def _run_again_without(self, gone: set[str]) -> bool:
        """Try to carry on the present step without some figures, which its procedure may be holding on to.

        The step is run again from its start as if they had never been there. If the same things happen, that run
        takes over, and the dice that have been rolled stand.
        """
        state, waiting, is_overruling = self.state, self._waiting, self._is_overruling
        begun = max(version for version, entry in enumerate(self.log) if entry.cause == "begin")
        entries, is_the_same = self.log[begun:], False
        gone = gone | _removed_by([fact for entry in entries for fact in entry.facts[: entry.edits]])
        with suppress(InputError):
            self.state = self.states[begun].after(Remove(figure=figure) for figure in sorted(gone))
            is_the_same = all(self._repeats_without(entry, gone) for entry in entries)
        self.state = state
        if is_the_same and waiting and _subject(self.ask) == _subject(waiting[1]):
            return True
        self._waiting, self._is_overruling = waiting, is_overruling
        return False

    def _repeats_without(self, entry: Entry, gone: set[str]) -> bool:
        assert self._waiting
        step, ask = self._waiting
        if entry.cause == "begin":
            facts = self._start_step()
        elif entry.cause == "answer":
            if ask.key != entry.key:
                return False
            facts = self._reply(step, ask, entry.answer)
        else:
            edits = entry.facts[: entry.edits]
            self.state = self.state.after(
                fact for fact in edits if not (isinstance(fact, Move | Remove | Set) and fact.figure in gone)
            )
            facts = self._run(step, None) if ask.yields_to_edits else []
        while self.is_thinking:
            facts += self._run_past_thought()
        return not self.is_broken and _comparable(facts) == _comparable(entry.facts[entry.edits :])

    def _run(self, step: Procedure[None], reply: object) -> list[Fact]:
        """Run a step up to its next ask that needs a player, and return the facts that it yielded."""
        facts: list[Fact] = []
        self._waiting = None
        while True:
            try:
                item = step.send(reply)
            except StopIteration:
                return facts
            if isinstance(item, Roll) and not self._is_by_hand(item):
                reply = self._seeded(item)
                facts.append(self._roll(item, reply))
            elif isinstance(item, Ask):
                self._waiting = step, item
                return facts
            else:
                self.state, reply = self.state.after([item]), None
                facts.append(item)

    def _is_by_hand(self, roll: Roll) -> bool:
        return are_entered(self.state.table, roll.side) or (self._is_overruling and roll.side is not None)

    def _seeded(self, roll: Rolling[Any]) -> Dice:
        return seeded(roll, self._seed, self.state.rolls)

    def _roll(self, roll: Rolling[Any], dice: Dice) -> Rolled:
        fact = Rolled(key=roll.key, figure=roll.roller or roll.figure, sides=roll.sides, needs=roll.needs, dice=dice)
        self.state = self.state.after([fact])
        return fact

    def _record(self, **fields: Any) -> None:
        self.log.append(Entry(**fields, **self._narration(), waiting=self._waiting is not None))
        self.states.append(self.state)

    def _narration(self) -> dict[str, Any]:
        """Return the standing and the badges for a new log entry, as far as they have changed."""
        if not (narrator := self._narrator):
            return {}
        standing = narrator.standing(self.state)
        told = next((entry.standing for entry in reversed(self.log) if entry.standing), None)
        before = narrator.badges(self.states[-1].table) if self.log else {}
        badges = {figure: now for figure, now in narrator.badges(self.state.table).items() if now != before.get(figure)}
        return {"standing": None if standing == told else standing, "badges": badges}

    def _rewind(self, version: int) -> None:
        del self.log[version:], self.states[version + 1 :]
        self.state, self._waiting = self.states[-1], None

    def _resume(self, history: Sequence[Entry], head: int) -> None:
        """Rebuild the game from a log.

        Finished steps only have their facts applied, and the one under way is run again on its logged answers.
        """
        log = history[:head]
        begun = [version for version, entry in enumerate(log) if entry.cause == "begin"]
        settled = begun[-1] if log and log[-1].waiting else len(log)
        self._rewind(min(settled, self.version))
        for entry in log[self.version : settled]:
            self.state = self.state.after(entry.facts)
            self.log.append(entry)
            self.states.append(self.state)
        if not all(self._repeats(entry, is_last=entry is history[-1]) for entry in log[settled:]):
            self._rewind(settled)
            edits = [fact for entry in log[settled:] for fact in entry.facts[: entry.edits]]
            self.edit([*_that_apply(edits, self.state), Note(text=RULES_CHANGED)])
        elif self._waiting and not self.is_thinking:
            self.log[:], self.undone = log, list(history[head:])
        else:
            self.log[:] = log
            self._run_until_asked()

    def _repeats(self, entry: Entry, *, is_last: bool) -> bool:
        """Play a logged entry's input again, and tell whether it had the same effect.

        A history's last entry may have been saved while the AI was thinking, and the game then stops at that thought.
        """
        try:
            if entry.cause == "begin":
                self._begin()
            elif entry.cause == "answer":
                self._answer(entry.answer)
            else:
                self._edit(entry.facts[: entry.edits], entry.cause == "interrupt")
            while self.is_thinking and not (is_last and _has_caught_up(self.log[-1], entry)):
                self._finish_thought()
        except InputError:
            return False
        return self.log[-1].is_played_like(entry)


def _has_caught_up(again: Entry, logged: Entry) -> bool:
    """Tell whether an entry that is being played again has got as far as the one in the log."""
    return len(again.facts) == len(logged.facts) and again.is_played_like(logged)


def _that_apply(edits: Sequence[Fact], state: State) -> Iterator[Fact]:
    """Leave out the edits of what is no longer there, such as a figure brought on by a step that is taken back."""
    for edit in edits:
        with suppress(InputError):
            state = state.after([edit])
            yield edit


def _removed_by(facts: Sequence[Fact]) -> set[str]:
    return {fact.figure for fact in facts if isinstance(fact, Remove)}


def _subject(ask: Ask[Any]) -> tuple[str, str | None]:
    return ask.key, ask.figure


def _comparable(facts: Sequence[Fact]) -> list[str]:
    """Put facts in a form to compare, without their explanations, which may mention any figure."""
    return [fact.model_dump_json(exclude={"reasons", "marks"}) for fact in facts]
