"""A figure in a battle."""

from collections.abc import Iterable
from dataclasses import dataclass

from engine.squads.troops import SquadCombatant
from engine.tactics.troops.abilities import Ability
from engine.tactics.troops.profile import Profile
from engine.tactics.troops.weapons import Arm, Trait

LIGHTEST_ARMOR = 7
"""The Toughness from which a vehicle is no longer light (page 143)."""


@dataclass(frozen=True, eq=False)
class Combatant(SquadCombatant):
    profile_model = Profile

    profile: Profile
    is_an_individual: bool

    def has(self, *abilities: Ability) -> bool:
        """Return whether it has any of those abilities."""
        return any(ability in self.profile.rules for ability in abilities)

    def carries(self, *traits: Trait) -> bool:
        """Return whether it has a usable weapon with any of those traits."""
        return any(arm.weapon.has(*traits) for arm in self.profile.arms)

    @property
    def stands_out(self) -> bool:
        """Whether it is a sergeant or an individual, as some special rules require."""
        return self.is_an_individual or self.profile.rank in ("sergeant", "major", "epic")

    @property
    def is_light(self) -> bool:
        return self.is_a_vehicle and self.profile.toughness < LIGHTEST_ARMOR

    @property
    def is_exposed(self) -> bool:
        return self.is_light or (self.is_a_vehicle and self.profile.exposed)

    @property
    def pivots(self) -> int:
        """How often a vehicle can turn in one move."""
        return 1 + self.is_light + self.has("driving")

    @property
    def can_be_suppressed(self) -> bool:
        return not (self.is_a_vehicle or self.has("hero", "beast"))

    @property
    def morale_bonus(self) -> int:
        return self.profile.morale + self.has("determined") + self.has("disciplined")

    @property
    def crewed_gun(self) -> Arm | None:
        """The Crewed weapon that it carries, if any. That figure stands for the gun."""
        return None if self.is_a_vehicle else next((arm for arm in self.profile.arms if arm.weapon.has("crewed")), None)

    def save(self, *, is_under_fire: bool, others: Iterable[int] = ()) -> int | None:
        """Return its Saving Throw. Several saves combine as the best of them, improved by one (page 36)."""
        foresees = is_under_fire and self.has("premonition") and self.stands_out
        saves = [*self.profile.saves, *others, *([6] if self.has("hero") else []), *([6] if foresees else [])]
        return min(saves) - (len(saves) > 1) if saves else None
