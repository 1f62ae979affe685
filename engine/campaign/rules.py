"""The interface between the application and a game's campaign rules."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from random import Random
from typing import Any, NamedTuple, Protocol

from pydantic import JsonValue

from engine.campaign.state import CampaignState
from engine.play.asks import Ask, Procedure
from engine.play.conversion import ConvertedCharacter
from engine.play.facts import Fact
from engine.play.forms import FormContext, FormHandler, Link, Printout, Values
from engine.play.game import Now
from engine.play.log import Entry
from engine.play.ruleset import RuleSet
from engine.play.state import State
from engine.table.pieces import Figure, Side, Table
from engine.table.records import Frozen

FOUNDING, RESULT = "founding", "result"
"""The names of the form that starts a campaign, and of the form for a battle that was played elsewhere."""
NO_BATTLE_DUE = "the campaign is not waiting for a battle"
BATTLE_UNDONE = "that battle has been taken back to before the campaign set it up; enter its result instead"


class Heading(Frozen):
    name: str
    turn: int
    steps: tuple[str, ...]
    step: str
    summary: str
    ended: str | None


class StepList(NamedTuple):
    """The steps of a campaign, as they are shown to the player."""

    titles: Mapping[str, str]
    """The title for each value of the campaign's `step`. Several steps may share a title."""
    setup_steps: Collection[str]
    """The steps that come before the first turn."""
    battle_steps: Collection[str]
    """The steps that the campaign can be at while its battle is on the table."""

    def awaits_a_result(self, state: State) -> bool:
        return state.values.get("step") in self.battle_steps and not state.values.get("report")

    def heading(self, campaign: CampaignState, step: str, summary: str) -> Heading:
        return Heading(
            name=campaign.name,
            turn=0 if step in self.setup_steps else campaign.turn,
            steps=tuple(dict.fromkeys(title for each, title in self.titles.items() if each not in self.setup_steps)),
            step=self.titles[step],
            summary=summary,
            ended=campaign.ended,
        )


class Chip(Frozen):
    """A small label on a campaign's page. A tap shows its detail, the ask's buttons for it, and its form."""

    subject: str | None = None
    label: str
    detail: str = ""
    form: str | None = None
    is_faded: bool = False


class Tile(Chip):
    scores: dict[str, str] = {}
    badges: tuple[str, ...] = ()
    chips: tuple[Chip, ...] = ()
    links: tuple[Link, ...] = ()
    miniature: str | None = None
    takes_a_portrait: bool = False


class Hex(Chip):
    """A region of a map. Row 0 is at the bottom, and odd rows are half a hex to the right."""

    column: int
    row: int
    side: Side | None
    lines: tuple[str, ...]
    is_contested: bool


class Panel(Frozen):
    title: str
    tiles: tuple[Tile, ...]
    hexes: tuple[Hex, ...] = ()
    links: tuple[Link, ...] = ()


class CampaignRules(Protocol):
    battles: RuleSet
    step_list: StepList
    forms: Mapping[str, FormHandler]

    def next_step(self, now: Now) -> Procedure[None]: ...

    def heading(self, state: State) -> Heading: ...

    def panels(self, context: FormContext) -> Iterable[Panel]: ...

    def printout(self, context: FormContext) -> Printout: ...

    def export_characters(self, state: State) -> Iterable[ConvertedCharacter]:
        """List the characters that another game's campaign can import."""

    def subject_of(self, figure: Figure, table: Table) -> str | None:
        """Return the id of the character or unit that a figure in one of the campaign's battles stands for."""

    def is_a_replacement(self, old: JsonValue, new: JsonValue) -> bool:
        """Tell whether a change to a character's or unit's stored record puts another in its place."""

    def opening(self, context: FormContext) -> Iterable[Fact]:
        """Make the edit that sets up the campaign's next battle on a new table."""

    def debrief(self, context: FormContext, at_set_up: State, battle: State) -> Iterable[Fact]:
        """Make the edit that brings that battle's result into the campaign.

        `at_set_up` is the campaign as it was when the battle was set up. Only what the battle changed since then is
        applied, so that edits made in the meantime stand.
        """

    def stand_in(self, state: State, ask: Ask[Any]) -> JsonValue:
        """Answer any ask except a `Fight` as a simulated player."""

    def random_result(self, state: State, chance: Random) -> Values:
        """Make up random values for the result form."""

    def audit(self, log: Sequence[Entry]) -> Iterable[str]:
        """List the faults in the log of a campaign that nobody edited."""


def link_to(form: str, label: str, subject: str | None = None) -> Link:
    return Link(form=form, label=label, group="", subject=subject)
