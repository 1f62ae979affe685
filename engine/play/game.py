"""Runs a rule set's procedures one step at a time, and keeps the log."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from pydantic import JsonValue

from engine.play.asks import Ask, Procedure, Roll
from engine.play.dice import seeded
from engine.play.facts import Fact, Note
from engine.play.log import Entry
from engine.play.state import State
from engine.table.pieces import Table
from engine.table.records import InputError

Now: TypeAlias = Callable[[], State]
"""The state as it is now. An edit may change it while a procedure waits, so look again after each ask."""

RULES_CHANGED = "The step that was under way no longer plays out as recorded, so it has been taken back."


class Game:
    def __init__(
        self, next_step: Callable[[Now], Procedure[None]], start: Table, seed: int, log: Sequence[Entry] = ()
    ) -> None:
        self.log: list[Entry] = []
        self.states = [State(start)]
        """The state at each version: the start, then one after each entry."""
        self.state = self.states[0]
        self.ask: Ask[Any] | None = None
        self.rolled_back = False
        """Whether the log that was given had to be rewritten. The last entry then replaces all that followed."""
        self._next_step, self._seed = next_step, seed
        self._step: Procedure[None] | None = None
        self._resume(log)

    @property
    def version(self) -> int:
        return len(self.log)

    def is_ahead_of(self, version: int) -> bool:
        """Whether anything has happened since, counting a step that broke off with an error."""
        return self.version > version or (version > 0 and self.log[-1].waiting and self.ask is None)

    def begin(self) -> None:
        """Start whatever the rules have next."""
        if self.ask:
            raise InputError("finish or cancel the present step first")
        self._step = self._next_step(lambda: self.state)
        self._record(cause="begin", facts=self._run(self._step, None))

    def answer(self, answer: JsonValue) -> None:
        if not (self.ask and self._step):
            raise InputError("nothing is waiting for an answer")
        key = self.ask.key
        self._record(cause="answer", key=key, answer=answer, facts=self._run(self._step, self.ask.read(answer)))

    def edit(self, facts: Sequence[Fact]) -> None:
        """Change the battle from outside the rules. A step about a figure that has left the table ends."""
        self.state = self.state.after(facts)
        if self.ask and self.ask.figure not in (None, *(figure.id for figure in self.state.table.figures)):
            self._step = self.ask = None
        revisions = self._run(self._step, None) if self._step and self.ask and self.ask.yields_to_edits else []
        self._record(cause="edit", facts=[*facts, *revisions], edits=len(facts))

    def cancel(self) -> None:
        """Drop the rest of the present step. What has happened in it stands."""
        if not self.ask:
            raise InputError("there is no step to cancel")
        self._step = self.ask = None
        self._record(cause="cancel", facts=[Note(text="The order is cancelled.")])

    def _run(self, step: Procedure[None], reply: object) -> list[Fact]:
        """Carry on to the next ask that dice cannot answer. A procedure that fails leaves the state as it was."""
        facts: list[Fact] = []
        try:
            while True:
                item = step.send(reply)
                if isinstance(item, Roll):
                    reply = seeded(item, self._seed, self.state.rolls)
                elif isinstance(item, Ask):
                    self.ask = item
                    return facts
                else:
                    self.state, reply = self.state.after([item]), None
                    facts.append(item)
        except StopIteration:
            self._step = self.ask = None
            return facts
        except Exception:
            self._rewind(self.version)
            raise

    def _record(self, **fields: Any) -> None:
        self.log.append(Entry(**fields, waiting=self.ask is not None))
        self.states.append(self.state)

    def _rewind(self, version: int) -> None:
        del self.log[version:], self.states[version + 1 :]
        self.state = self.states[-1]
        self._step = self.ask = None

    def _resume(self, log: Sequence[Entry]) -> None:
        """Finished steps are only facts. One still under way is run again on its logged answers."""
        begun = [version for version, entry in enumerate(log) if entry.cause == "begin"]
        settled = begun[-1] if log and log[-1].waiting else len(log)
        for entry in log[:settled]:
            self.state = self.state.after(entry.facts)
            self.log.append(entry)
            self.states.append(self.state)
        if not all(self._repeats(entry) for entry in log[settled:]):
            self._rewind(settled)
            self.rolled_back = True
            edits = [fact for entry in log[settled:] for fact in entry.facts[: entry.edits]]
            self.edit([*edits, Note(text=RULES_CHANGED)])

    def _repeats(self, entry: Entry) -> bool:
        try:
            if entry.cause == "begin":
                self.begin()
            elif entry.cause == "answer":
                self.answer(entry.answer)
            else:
                self.edit(entry.facts[: entry.edits])
        except InputError:
            return False
        return self.log[-1].model_dump_json() == entry.model_dump_json()
