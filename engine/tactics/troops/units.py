"""A unit: its figures, and the markers beside it."""

from collections.abc import Iterable
from statistics import multimode
from typing import Annotated, Literal

from pydantic import Field

from engine.play.facts import Set
from engine.squads.troops import Names, SquadMarkers, SquadOf
from engine.table.records import Name, Point
from engine.tactics.troops.abilities import Ability
from engine.tactics.troops.combatant import Combatant

ALERT = 3
Clarity = Literal["glimpsed", "seen"]
"""How well a unit is spotted: within the Observation range for an Uncertain target, or a Hidden one (page 39)."""


Deployment = Literal["conventional", "concealed", "drop", "teleport", "reserve", "flexible reserve", "active reserve"]
Entry = Literal["its own edge", "the left flank", "the right flank"]
Temper = Literal["calm", "friendly", "berserk"]


class Markers(SquadMarkers):
    """This game's fields of a unit."""

    points: Annotated[int, Field(ge=0, le=100_000)] = 0
    worth: Annotated[int, Field(ge=0, le=100)] = 0
    """Victory points for destroying it in an Engagement."""

    delaying: bool = False
    has_delayed: bool = False
    suppression: Annotated[int, Field(ge=0, le=1000)] = 0
    attacked_by: Names = ()
    has_been_attacked: bool = False
    """Whether it was attacked in an earlier round."""
    has_losses: bool = False
    burned: bool = False
    gave_ground: bool = False
    """Whether it has Fallen Back or Retreated this round, and so holds no objective."""
    overwatch: bool = False
    watchers: Names = ()
    """The figures that are on Overwatch, if only some are."""
    skulking: bool = False
    uncertain: bool = False
    spotted: dict[Name, Clarity] = {}
    jammed: bool = False
    ranged_on: Point | None = None
    picked_up: Names = ()
    """The Team weapons that have changed hands."""

    crewless: bool = False
    crew_of: Name | None = None

    orders: Literal["defend", "await", "go"] | None = None
    goal: Point | None = None
    was_idle: bool = False
    is_a_specialist: bool = False
    is_the_commander: bool = False
    platoon: Annotated[int, Field(ge=0, le=1000)] = 0
    squad: Name | None = None
    """The squad that it was part of before a Skirmish."""
    roster: Name | None = None
    """Its id in a campaign."""
    deployment: Deployment = "conventional"
    entry: Entry = "its own edge"
    due: Annotated[int, Field(ge=0, le=1000)] = 0
    """The minute at which it arrives, if that is not rolled for."""
    is_sent_for: bool = False
    is_held_up: bool = False
    """Whether it would have arrived but for an Interdiction."""
    is_secret: bool = False
    got_away: bool = False
    hidden: bool = False
    """Whether it is Hidden until it fires."""
    is_braced: bool = False
    """Whether it went on Overwatch without moving."""
    confused: bool = False
    is_being_helped: bool = False
    is_scrambled: bool = False
    is_marked: bool = False
    """Whether Targeting Guidance has marked it."""
    was_hit: bool = False
    has_killed: bool = False
    temper: Temper | None = None
    tamer: Name | None = None


class Unit(SquadOf[Combatant, Markers]):
    @property
    def is_an_individual(self) -> bool:
        return self.lead.is_an_individual

    @property
    def gunner(self) -> Combatant | None:
        return next((combatant for combatant in self.combatants if combatant.crewed_gun), None)

    @property
    def is_a_gun_crew(self) -> bool:
        return self.markers.type == "weapon-team" or self.gunner is not None

    @property
    def has_acted(self) -> bool:
        return self.markers.acted or any(combatant.profile.acted for combatant in self.combatants)

    @property
    def has_moved(self) -> bool:
        return any(combatant.profile.moved for combatant in self.combatants)

    @property
    def is_hidden(self) -> bool:
        return self.markers.skulking or self.markers.hidden

    @property
    def is_cut_off(self) -> bool:
        return self.markers.jammed or self.markers.is_scrambled

    @property
    def suppression(self) -> int:
        return self.markers.suppression if any(combatant.can_be_suppressed for combatant in self.combatants) else 0

    def has(self, *abilities: Ability) -> bool:
        """Return whether most of its figures have any of those abilities."""
        return 2 * sum(combatant.has(*abilities) for combatant in self.combatants) > len(self)

    def score(self, name: Literal["reactions", "training", "observation"]) -> int:
        """Return the score that most of its figures have, plus what its sergeant adds."""
        skills = {"reactions": self.includes("tactics"), "observation": ALERT if self.includes("alert") else 0}
        return int(max(multimode(getattr(each.profile, name) for each in self.combatants))) + skills.get(name, 0)

    def includes(self, *abilities: Ability) -> bool:
        """Return whether any of its figures has any of those abilities."""
        return any(combatant.has(*abilities) for combatant in self.combatants)

    def only(self, combatants: Iterable[Combatant]) -> "Unit":
        """Return the unit as if it had only those figures."""
        return Unit(self.id, self.label, self.side, self.markers, tuple(combatants))

    def attacked(self, by: "Unit") -> Set:
        return self.set(attacked_by=[*dict.fromkeys([*self.markers.attacked_by, by.id])])

    def suppressed_by(self, change: int, text: str = "") -> Set:
        return self.set(text, suppression=max(0, self.markers.suppression + change))
