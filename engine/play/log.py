"""The record of a battle: what was put in, and the facts that came of it."""

from typing import Annotated, Literal, Protocol

from pydantic import Field, JsonValue

from engine.play.facts import Fact, Note
from engine.play.state import State
from engine.table.pieces import Table
from engine.table.records import Frozen, Name

LOG_FORMAT = "tablesight-log/1"

Badges = dict[str, tuple[str, ...]]


class Standing(Frozen):
    """How far the battle has got: its round, its phase and any result."""

    round: Annotated[int, Field(ge=0, le=100_000)]
    phase: str
    notes: tuple[str, ...]
    is_setting_up: bool
    """Whether the battle is being set up, so that any miniature that is put on the table joins in."""
    result: str | None
    title: str = ""
    """What to call the battle, until the player names it."""
    may_measure: bool = True


class Narrator(Protocol):
    """Puts into the log what a viewer needs and only the rules can tell."""

    def standing(self, state: State) -> Standing: ...

    def badges(self, table: Table) -> Badges:
        """Return a word or two for each condition of each figure. A unit's go with its first figure."""


class Entry(Frozen):
    """One input to the game, and the facts that followed from it."""

    cause: Literal["begin", "answer", "edit", "interrupt"]
    key: str | None = None
    answer: JsonValue = None
    facts: tuple[Fact, ...] = ()
    edits: int = 0
    """How many of the facts, from the first, came from outside the rules."""
    waiting: bool = False
    """Whether a step was still under way after this entry."""
    standing: Standing | None = None
    """The new standing, if it has changed."""
    badges: Badges = {}
    """The new badges of the figures whose badges have changed."""

    def is_played_like(self, other: "Entry") -> bool:
        """Tell whether two entries had the same input and effect. Their wording may differ between versions."""
        return self._effect() == other._effect()

    def _effect(self) -> list[str]:
        changes = (fact.model_dump_json(exclude={"text"}) for fact in self.facts if not isinstance(fact, Note))
        return [self.model_dump_json(exclude={"facts", "standing", "badges"}), *changes]


class Replay(Frozen):
    """A whole battle."""

    rules: Name
    seed: Annotated[int, Field(gt=-(2**63), lt=2**63)]
    start: Table
    log: tuple[Entry, ...]

    def final_state(self) -> State:
        """Apply every fact in the log to the start."""
        return State(self.start).after(fact for entry in self.log for fact in entry.facts)
