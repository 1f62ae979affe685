"""A figure in play: its profile with its items and the options counted in, and what it may still do."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from engine.five_parsecs.figures.profile import Profile
from engine.five_parsecs.figures.weapons import Weapon
from engine.five_parsecs.options import Options
from engine.play.combatant import BaseCombatant
from engine.play.facts import Set
from engine.table.shapes import Outline


@dataclass(frozen=True, eq=False)
class Combatant(BaseCombatant):
    profile_model = Profile

    profile: Profile
    options: Options

    @property
    def is_enemy(self) -> bool:
        return self.side == "enemy"

    @property
    def is_player_controlled(self) -> bool:
        """Whether a player controls it, and not the AI."""
        return not self.is_enemy or self.options.opponent != "solo"

    @cached_property
    def outline(self) -> Outline:
        return Outline(self.stance.base.polygon(self.figure.at))

    def opposes(self, other: "Combatant") -> bool:
        return self.side != other.side

    def has_quarrelled_with(self, other: "Combatant") -> bool:
        """Say whether the two have quarrelled (page 19). Only the members of a crew can."""
        is_a_crew = not self.is_enemy or self.options.opponent == "two crews"
        return is_a_crew and (other.id in self.profile.quarrels or self.id in other.profile.quarrels)

    def cares_for(self, other: "Combatant") -> bool:
        """Say whether it must pass a test to catch the other in a blast (page 19)."""
        return not (self.opposes(other) or self.has_quarrelled_with(other))

    def range_to(self, other: "Combatant") -> float:
        return float(self.stance.range_to(other.stance)[0])

    def score(self, ability: Literal["reactions", "combat_skill", "toughness", "tech"]) -> int:
        """Return an ability's score with items counted in. Half points are dropped in play."""
        return math.floor(float(getattr(self.profile, ability)) + self.profile.effect(ability))

    @property
    def toughness(self) -> int:
        when_still = 0 if self.is_on_the_move else int(self.profile.effect("toughness_when_still"))
        return self.score("toughness") + when_still + (1 if self.is_enemy and self.options.tough_enemies else 0)

    @property
    def is_on_the_move(self) -> bool:
        return self.profile.moved or self.profile.on_the_move

    @property
    def can_be_stunned(self) -> bool:
        return not (self.profile.effect("never_stunned") or (self.is_enemy and self.options.enemies_ignore_stun))

    @property
    def may_only_move_or_attack(self) -> bool:
        """Whether it is Stunned or holding, and so cannot both move and attack (pages 9 and 10)."""
        return self.profile.stun > 0 or self.profile.holding

    @property
    def may_move(self) -> bool:
        profile = self.profile
        if not profile.attacked_with:
            return not profile.moved
        last = next((weapon for weapon in profile.usable_weapons if weapon.name == profile.attacked_with[-1]), None)
        return bool(last and "hit and run" in last.traits) and not (profile.moved or self.may_only_move_or_attack)

    @property
    def may_fight(self) -> bool:
        """Whether it still has its combat action."""
        profile = self.profile
        return not (profile.attacked_with or profile.rushed or (profile.moved and self.may_only_move_or_attack))

    @property
    def ready_guns(self) -> tuple[Weapon, ...]:
        """The guns that it can still fire this turn. After its first attack, that is at most a second pistol."""
        profile = self.profile
        if not profile.attacked_with:
            return profile.guns
        pistols = [gun for gun in profile.guns if "pistol" in gun.traits]
        fired = next((gun for gun in pistols if profile.attacked_with == (gun.name,)), None)
        if not (fired and profile.effect("second_pistol")):
            return ()
        pistols.remove(fired)
        return tuple(pistols)

    def using(self, name: str, text: str = "") -> Set:
        return self.set(text, used=[*self.profile.used, name])
