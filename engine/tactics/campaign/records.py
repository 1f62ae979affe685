"""The records that a campaign stores: its settings, units, regions, operations and battles."""

from typing import Annotated, Any, Literal

from pydantic import Field

from engine.campaign.state import CampaignModel, Record
from engine.play.forms import form_field
from engine.play.settings import fields_in_group
from engine.table.pieces import Side
from engine.table.records import Name
from engine.tactics.armies.designs import Design, Enlisted
from engine.tactics.muster.setting_up import BY_COUNT
from engine.tactics.progress import Force
from engine.tactics.scenarios.scenario import Kind, Scenario

Special = Literal["none", "Defensible", "Critical", "Urban", "Resource", "Inhospitable"]
Result = Literal["player", "enemy", "draw"]
MAX_INHOSPITABLE_STRENGTH = 2
MAX_STRENGTH = 20

_war, _options = map(fields_in_group, ("The operational system", "Its options"))


class CampaignSettings(CampaignModel):
    """The settings with which the campaign is played."""

    battles_a_turn: int = form_field(1, "Battles in a turn", "You can always fight more, or fewer.", ge=1, le=10)
    story_pace: int = form_field(3, "Battles between story events", "0 for no story events.", ge=0, le=20)
    has_operations: bool = _war(True, "Fight a war on a map")
    cohesion: int = _war(
        5,
        "Each side's Cohesion",
        "A side loses the war when this runs out: 3 makes a short war, and 10 a long one. 0 rolls for it.",
        ge=0,
        le=12,
    )
    regions: int = _war(15, "Regions", "The map grows if it must, to both sides' Cohesion plus 3.", ge=5, le=48)
    special_regions: bool = _options(True, "Special regions")
    assaults: bool = _options(
        False, "Assaults", "The stronger army may roll an extra die, but loses 1 Army Strength unless it wins."
    )
    is_quiet: bool = _options(False, "Only one side has orders in a turn")
    battle_scale: bool = _options(
        False, "Larger battles count for more", "A Skirmish win is worth half a point, and a Grand Battle 1.5."
    )


class Veteran(Record):
    """A unit on the roster. Its design's `transport` is the id of another such unit."""

    design: Design
    platoon: int = 0
    rest: int = 0
    """The number of battles that it must sit out."""
    is_weakened: bool = False
    is_lost: bool = False
    may_refit: bool = False
    """It can refit at no cost, as a replacement or after a rest."""
    battles: int = 0

    @property
    def name(self) -> str:
        return self.design.label

    @property
    def is_fit(self) -> bool:
        return not (self.rest or self.is_lost)


class Region(Record):
    name: Name
    operation: str
    column: Annotated[int, Field(ge=0, le=20)]
    row: Annotated[int, Field(ge=0, le=20)]
    links: tuple[str, ...] = ()
    """The ids of regions that it borders without touching them."""
    holder: Side | None = None
    special: Special = "none"
    defense: int = 0
    strength: dict[Side, int] = {}
    """Each side's Army Strength, while it is an Operational Zone."""
    points: dict[Side, float] = {}
    """Each side's Player Battle Points."""
    wins: dict[Side, float] = {}
    """The battles that each side has won on the table in this turn."""

    @property
    def is_a_zone(self) -> bool:
        return bool(self.strength)

    def is_linked_to(self, other: "Region") -> bool:
        return other.id in self.links or self.id in other.links

    def army(self, side: Side) -> int:
        return self.strength.get(side, 0)

    def is_full(self, side: Side) -> bool:
        return self.army(side) >= self._limit

    def reinforce(self, side: Side, change: int) -> None:
        if self.is_a_zone:
            self.strength[side] = min(max(self.army(side) + change, 0), self._limit)

    @property
    def _limit(self) -> int:
        return MAX_INHOSPITABLE_STRENGTH if self.special == "Inhospitable" else MAX_STRENGTH

    @property
    def strengths(self) -> str:
        return f"Your Army Strength is {self.army('player')}, and theirs {self.army('enemy')}."

    @property
    def score(self) -> str:
        return f"{self.army('player')} to {self.army('enemy')}"


class Operation(Record):
    name: Name
    cohesion: dict[Side, int] = {"player": 5, "enemy": 5}
    owed: dict[Side, int] = {}
    """Changes to Cohesion that wait for the end of the turn."""
    victors: tuple[Side, ...] = ()
    """The sides that have won a Zone in this turn."""
    focus: str | None = None
    result: Result | None = None


class Briefing(CampaignModel):
    """The plan for the next battle. It carries over to the one after, apart from its Support."""

    scenario: Scenario = Scenario(kind="Evolving Objective")
    opposition: dict[str, Any] = {}
    """The values that the player entered for the scenario and the enemy."""
    theirs: Force = BY_COUNT
    benched: tuple[str, ...] = ()
    extras: tuple[Enlisted, ...] = ()
    """The units from outside the roster, in a core campaign."""
    support: tuple[str, ...] = ()


class Report(CampaignModel):
    result: Result
    victory_points: int | None
    fielded: tuple[str, ...]
    destroyed: tuple[str, ...]
    scenario: Kind | None = None
    """The scenario that was played on the table. For an entered result it is None, and the briefing's counts."""
