"""A scenario: one of the book's four, with whatever the player has added to it (pages 74 to 83)."""

from collections.abc import Sequence
from typing import Literal, get_args

from engine.play.forms import form_field
from engine.play.settings import fields_in_group, rare_fields_in_group
from engine.table.records import Frozen, Name
from engine.tactics.armies.designs import Enlisted

Kind = Literal["Battle", "Skirmish", "Grand Battle", "Evolving Objective", "Objectives of my own"]
Mission = Literal[
    "Engagement", "Vital Ground", "Hold the Field", "Recon in Force", "Break Point", "Search and Retrieve"
]
Unchosen = Literal["rolled for after deployment", "rolled for before deployment"]
Peril = Literal[
    "marked minefield", "hidden minefield", "smoke cloud", "gas cloud", "chemical spill", "dangerous terrain",
    "locked doors", "hidden item", "confused enemy", "concealed enemy",
]  # fmt: skip
Lighting = Literal["normal", "limited", "dawn", "dusk"]
LIGHTING_HELP = "Dawn lasts two rounds, and dusk falls in the fourth."
SupportNumber = Literal["4+", "5+", "6+", "7+", "8+", "9+", "10+"]
KINDS: tuple[Kind, ...] = get_args(Kind)
MISSIONS: tuple[Mission, ...] = get_args(Mission)
ROUNDS: dict[Kind, int] = {"Skirmish": 6, "Grand Battle": 5}
NEUTRAL_ZONES: dict[Kind, int] = {"Skirmish": 18, "Grand Battle": 30}
DEFAULT_NEUTRAL_ZONE = 24
MAX_SKIRMISHERS = 15

_objectives = fields_in_group("Objectives")
_setup, _support, _parts = map(rare_fields_in_group, ("Setting up", "Support", "Components"))


class Scenario(Frozen):
    name: str = form_field("", "Name", max_length=50)
    kind: Kind = form_field("Battle", "Played as", redraws=True)
    briefing: str = form_field("", "Briefing", max_length=200)
    mission: Literal[Unchosen, Mission] = _objectives("rolled for after deployment", "The objective")
    more_sites: int = _objectives(0, "More objectives to find", ge=0, le=6)
    secondary: bool = _objectives(False, "Roll for a secondary objective", "Two in a Grand Battle.")
    goals: tuple[Name, ...] = _objectives(
        (), "Your objectives", "Each is worth 1 victory point.", repeats=True, max_length=10
    )
    enemy_goals: tuple[Name, ...] = _objectives(
        (), "The enemy's objectives", "For a game of two sides.", repeats=True, max_length=10
    )
    rounds: int = _setup(0, "Rounds", "0 for the usual length.", ge=0, le=50)
    neutral_zone: int = _setup(0, "Inches between the two sides", "0 for the usual distance.", ge=0, le=120)
    reserves: Literal["allowed", "none", "a third, after 10 minutes"] = _setup("allowed", "Reserves")
    is_piecemeal: bool = _setup(False, "Reinforcements arrive one at a time")
    support: tuple[Name, ...] = _support((), "Yours", max_length=18)
    enemy_support: tuple[Name, ...] = _support((), "The enemy's", max_length=18)
    support_numbers: tuple[SupportNumber, ...] = _support(
        ("6+", "7+", "8+"),
        "Called on",
        "Each side's options take these in order, and any more take the last.",
        repeats=True,
        min_length=1,
        max_length=18,
    )
    visibility: Lighting = _parts("normal", "Visibility", LIGHTING_HELP)
    perils: tuple[Peril, ...] = _parts(
        (), "Placed at random", "To place one yourself, use the menu in the battle.", repeats=True, max_length=20
    )
    charges: int = _parts(0, "Demolition charges that you carry", ge=0, le=30)

    @property
    def title(self) -> str:
        return self.name or self.kind

    @property
    def last_round(self) -> int | None:
        return self.rounds or ROUNDS.get(self.kind)

    @property
    def ends_by_the_clock(self) -> bool:
        return not self.last_round and self.kind != "Evolving Objective"

    @property
    def is_won_by_goals(self) -> bool:
        return self.kind not in ("Battle", "Grand Battle")

    @property
    def separation(self) -> int:
        return self.neutral_zone or NEUTRAL_ZONES.get(self.kind, DEFAULT_NEUTRAL_ZONE)


def unfit_for_a_skirmish(units: Sequence[Enlisted]) -> str | None:
    """Return the reason why a force cannot fight a Skirmish, or None if it can."""
    designs = [part.design for unit in units for part in unit.parts]
    if heavy := next((each for each in designs if each.template.type in ("vehicle", "weapon-team")), None):
        return f"a Skirmish has no vehicles or weapon teams, and this force has the {heavy.label}"
    if (figures := sum(len(each.figures()) for each in designs)) > MAX_SKIRMISHERS:
        return f"a Skirmish has at most {MAX_SKIRMISHERS} figures a side, and this force has {figures}"
    return None
