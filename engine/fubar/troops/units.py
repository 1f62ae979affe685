"""A unit: its figures, and the markers beside it."""

from collections.abc import Iterator
from functools import cached_property
from statistics import multimode
from typing import Annotated, Literal, get_args

from pydantic import BeforeValidator, Field

from engine.fubar.troops.combatant import Combatant
from engine.fubar.troops.levels import Level
from engine.fubar.troops.skills import Faction, Skill
from engine.play.facts import Set
from engine.squads.troops import Names, SquadMarkers, SquadOf
from engine.table.pieces import Side
from engine.table.records import AnyCase

Colour = Literal["Blue", "Red", "Green", "Gold"]
"""An army, with its own player and its own initiative."""
COLOURS: tuple[Colour, ...] = get_args(Colour)
SIDE_OF: dict[Colour, Side] = {"Blue": "player", "Red": "enemy", "Green": "player", "Gold": "enemy"}
ACTIONS = 2

Small = Annotated[int, Field(ge=0, le=100)]
Distance = Annotated[float, Field(ge=0, le=1000)]
Rolls = Annotated[tuple[Small, ...], Field(max_length=4)]


class ActivationState(SquadMarkers):
    """The fields of a unit that last for one activation."""

    actions: Annotated[int, Field(ge=0, le=ACTIONS)] = ACTIONS
    is_a_second_roll: bool = False
    """Whether it passed only its second roll, and so may only go On Guard or charge."""
    must_charge: bool = False
    """Whether it passed only by Bloodlust."""
    was_pinned: bool = False
    """Whether half of it or more was suppressed before the activation roll."""
    moves: Small = 0
    weapons_fired: Small = 0
    has_used_a_skill: bool = False
    gallop: Rolls = ()
    """The inches that mounted figures add to each move that is still to come."""
    haste: Small = 0
    """Inches that a commander adds to its next move."""
    rough: Rolls = ()
    """The inches that difficult ground takes off each action of the present move."""
    leap: tuple[Small, Small] | None = None
    """The height and length of its leap."""
    climbed: Distance = 0
    has_touched_the_ground: bool = False
    has_just_turned: bool = False
    """Whether a vehicle has to go straight before it turns again."""
    impulse: Distance | None = None
    """The length of a move that is no action: a flight, a pursuit, or moving up in close combat."""


class Markers(ActivationState):
    """This game's fields of a unit."""

    level: Annotated[Level, AnyCase] = "seasoned"
    army: Annotated[Colour, BeforeValidator(lambda word: str(word).strip().capitalize())] | None = None

    on_guard: bool = False
    has_reacted: bool = False
    aiming: bool = False
    extra_dice: Small = 0
    """Fire Points that a commander adds to its next shot. They last as an Aim does."""
    sneaking: bool = False
    hiding: bool = False
    retreating: bool = False
    fighting: Names = ()
    last_speed: Distance = 0
    has_had_a_repair: bool = False
    """Whether it has used the one repair attempt that needs no engineer."""


class Unit(SquadOf[Combatant, Markers]):
    @property
    def army(self) -> Colour:
        return self.markers.army or ("Blue" if self.side == "player" else "Red")

    @cached_property
    def leader(self) -> Combatant:
        """A character who has joined it, or else its first figure."""
        return next((each for each in self.combatants if each.profile.home), self.lead)

    @property
    def is_a_machine(self) -> bool:
        return all(each.is_a_machine for each in self.combatants)

    @property
    def is_a_character(self) -> bool:
        return len(self) == 1 and self.lead.is_a_character

    @property
    def is_airborne(self) -> bool:
        return self.lead.altitude > 0

    @property
    def is_at_the_controls(self) -> bool:
        """Whether it is a pilot aboard a vehicle, who has no activation of his own."""
        return self.markers.away == "aboard" and len(self) == 1 and self.lead.has("pilot")

    @property
    def has_acted(self) -> bool:
        return self.is_at_the_controls or self.markers.acted or any(each.profile.acted for each in self.combatants)

    @property
    def strength(self) -> int:
        """The number of its figures, with a team counted as several."""
        return sum(each.profile.wounds for each in self.combatants)

    @property
    def down(self) -> int:
        return sum(each.down for each in self.combatants)

    @property
    def suppression_limit(self) -> int:
        """The Suppression score of most of its own figures."""
        own = [each for each in self.combatants if not each.profile.home] or self.combatants
        return 0 if self.is_a_machine else max(multimode(each.training.suppression_limit for each in own))

    def clear_aims(self) -> Iterator[Set]:
        """Clear its snipers' Aims."""
        return (each.set(sighted=0) for each in self.combatants if each.profile.sighted)

    def has(self, skill: Skill) -> bool:
        """Return whether at least half of its figures have the skill."""
        return 2 * sum(each.has(skill) for each in self.combatants) >= len(self)

    def is_of(self, faction: Faction) -> bool:
        return 2 * sum(each.profile.faction == faction for each in self.combatants) >= len(self)
