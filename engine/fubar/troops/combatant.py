"""A figure in a battle."""

from dataclasses import dataclass

from engine.fubar.troops.levels import HANDLING, LEVELS, Chassis, Handling, Level, Training
from engine.fubar.troops.profile import Profile, Sheet
from engine.fubar.troops.skills import Skill
from engine.play.facts import Set
from engine.squads.troops import SquadCombatant

CRUISING = 4
"""The altitude of a flyer that has not been given one."""
ARMOURED_FROM = 5


def training_of(sheet: Sheet, level: Level) -> Training:
    """Return a profile's scores, using its level's for any that it leaves blank."""
    own = sheet.activation, sheet.expertise, sheet.suppression_limit, sheet.command_points
    return Training(*(usual if given is None else given for given, usual in zip(own, LEVELS[level], strict=True)))


def is_armoured(sheet: Sheet, *, is_a_vehicle: bool) -> bool:
    by_its_save = is_a_vehicle and (sheet.save or 6) <= ARMOURED_FROM
    return by_its_save if sheet.armoured == "by its save" else sheet.armoured == "yes"


def altitude_of(profile: Profile) -> float:
    if profile.chassis != "flyer":
        return 0
    return CRUISING if profile.altitude is None else profile.altitude


@dataclass(frozen=True, eq=False)
class Combatant(SquadCombatant):
    profile_model = Profile

    profile: Profile
    level: Level
    training: Training
    """Its scores. A piloted vehicle has its pilot's."""
    save: int | None
    is_a_character: bool

    def has(self, *skills: Skill) -> bool:
        """Return whether it has any of those skills."""
        return any(skill in self.profile.skills for skill in skills)

    @property
    def chassis(self) -> Chassis:
        return "tracked" if self.is_a_vehicle and self.profile.chassis == "none" else self.profile.chassis

    @property
    def handling(self) -> Handling:
        own = self.profile.speed, self.profile.turning
        usual = HANDLING[self.chassis][self.profile.weight]
        return Handling(*(book if given is None else given for given, book in zip(own, usual, strict=True)))

    @property
    def altitude(self) -> float:
        return altitude_of(self.profile)

    @property
    def is_a_machine(self) -> bool:
        """Whether it takes vehicle damage in place of casualties and suppression."""
        return self.is_a_vehicle or self.has("gun team")

    @property
    def is_immobilised(self) -> bool:
        return "immobilised" in self.profile.damage

    @property
    def is_armoured(self) -> bool:
        return is_armoured(self.profile, is_a_vehicle=self.is_a_vehicle)

    @property
    def is_crew_served(self) -> bool:
        return not self.is_a_vehicle and any(arm.weapon.has("crew-served") for arm in self.profile.arms)

    @property
    def longest_range(self) -> float:
        return max((arm.weapon.range for arm in self.profile.arms), default=0)

    @property
    def down(self) -> int:
        """How many of the figures that it counts as are suppressed."""
        profile = self.profile
        return 0 if self.is_a_machine else profile.wounds if profile.suppressed else min(profile.pinned, profile.wounds)

    @property
    def is_suppressed(self) -> bool:
        return self.down == self.profile.wounds

    @property
    def command_points(self) -> int:
        """The Command Points that it has left. Only a character gets its level's without paying for them."""
        full = self.training.command_points if self.is_a_character else 0
        given = self.profile.command_points
        return max((full if given is None else given) - self.profile.command_spent, 0)

    def set_strength(self, wounds: int, down: int) -> Set:
        values = {"wounds": wounds, "suppressed": down >= wounds, "pinned": down if down < wounds else 0}
        return self.set(**{name: each for name, each in values.items() if each != getattr(self.profile, name)}, text="")
