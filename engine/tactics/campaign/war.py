"""The state of a campaign."""

from collections.abc import Collection
from itertools import chain, count
from string import ascii_uppercase
from typing import Annotated, Literal

from pydantic import Field

from engine.campaign.names import OFFICERS, UNITS
from engine.campaign.state import CampaignState
from engine.play.wording import counted
from engine.table.pieces import Side
from engine.table.records import InputError
from engine.tactics.armies.designs import Design, Enlisted
from engine.tactics.campaign.records import Briefing, CampaignSettings, Operation, Region, Report, Result, Veteran
from engine.tactics.progress import Advantage
from engine.tactics.troops.profile import Species

Step = Literal[
    "founding", "map", "new turn", "command", "battle", "aftermath", "story", "battle points", "combat", "orders",
    "raids", "redeployment", "cohesion", "zones", "commitment",
]  # fmt: skip
MAX_UNITS, MAX_OPERATIONS, MAX_REGIONS = 60, 6, 60


class War(CampaignState):
    points: Annotated[int, Field(ge=0)] = 0
    species: Species = "Human"
    enemy_species: Species = "Human"
    terms: CampaignSettings = CampaignSettings()
    step: Step = "founding"
    is_founded: bool = False
    units: dict[str, Veteran] = {}
    advantages: dict[Advantage, int] = {}
    operations: dict[str, Operation] = {}
    regions: dict[str, Region] = {}
    post: str | None = None
    """The id of the Zone that the player's force is in."""
    briefing: Briefing = Briefing()
    report: Report | None = None
    fought: int = 0
    """The number of battles in this turn."""
    last_result: Result = "draw"
    orders: dict[Side, int] = {}
    """The number of orders that a side has in this turn, if it is not one."""
    strike: Side | None = None
    """The side whose Critical Strike the next battle is."""
    may_act: bool = False
    """A player action can follow a story event."""

    @property
    def living(self) -> list[Veteran]:
        return [each for each in self.units.values() if not each.is_lost]

    @property
    def ongoing(self) -> list[Operation]:
        return [each for each in self.operations.values() if not each.result and self.terms.has_operations]

    def regions_of(self, operation: Operation) -> list[Region]:
        return [each for each in self.regions.values() if each.operation == operation.id]

    def zones(self, operation: Operation | None = None) -> list[Region]:
        """Return the Zones of one operation, or by default of all that are going on."""
        operations = [operation] if operation else self.ongoing
        return [region for each in operations for region in self.regions_of(each) if region.is_a_zone]

    @property
    def own_zone(self) -> Region | None:
        return next((each for each in self.zones() if each.id == self.post), None)

    def enlisted(self, veteran: Veteran, among: Collection[str] | None = None) -> Enlisted:
        """Return a unit as a battle needs it. It has its transport unless `among` leaves that out."""
        carrier, transport = self.units.get(veteran.design.transport), None
        if carrier and carrier is not veteran and (among is None or carrier.id in among):
            transport = Enlisted(design=carrier.design, roster=carrier.id, is_weakened=carrier.is_weakened)
        return Enlisted(
            design=veteran.design,
            carrier=transport,
            platoon=veteran.platoon,
            roster=veteran.id,
            is_weakened=veteran.is_weakened,
        )

    def enrol(self, design: Design, platoon: int) -> Veteran:
        """Add a unit to the roster, under a name that no other unit has."""
        if len(self.units) >= MAX_UNITS:
            raise InputError(f"a roster holds at most {MAX_UNITS} units")
        called = design.name or self._new_name(design)
        called, taken = f"{called[0].upper()}{called[1:]}", {each.name for each in self.units.values()}
        endings = chain([""], (f" {letter}" for letter in ascii_uppercase[1:]), (f" {number}" for number in count(2)))
        name = next(each for ending in endings if (each := called[: 45 if ending else None] + ending) not in taken)
        named = design.of(self.species).model_copy(update={"name": name})
        veteran = Veteran(id=self.new_id("unit"), design=named, platoon=platoon)
        self.units[veteran.id] = veteran
        return veteran

    def _new_name(self, design: Design) -> str:
        """Make up a name: a family name for an individual, and a call sign for any other unit."""
        is_one = design.template.type == "individual"
        words = OFFICERS if is_one else UNITS
        word = words.pick((part for each in self.units.values() for part in each.name.split()), self.name)
        kind = design.template.called or design.kind.lower()
        return f"{kind} {word}" if is_one else f"{word} {kind}"

    def spend(self, points: int) -> str:
        """Pay Campaign Points, and return the price as the end of a sentence."""
        if points > self.points:
            raise InputError(f"it costs {counted(points, 'Campaign Point')}, and you have {self.points}")
        self.points -= points
        return f", for {points} CP" if points else ""
