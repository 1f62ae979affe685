"""Loads the weapons and their fittings."""

from typing import Annotated, Literal, Self

from pydantic import ConfigDict, Field

from engine.five_parsecs.figures.spellings import OTHER_NAMES
from engine.play.catalogue import Catalogue, NamedEntry, entries_of, read_data
from engine.play.forms import form_field
from engine.play.wording import counted, that_hold
from engine.table.records import AnyCase, Name

Trait = Literal[
    "area",
    "focused",
    "heavy",
    "melee",
    "pistol",
    "terrifying",
    "dazzling",
    "hit and run",
    "re-rolls ones",
    "sixes hit twice",
    "sixes fire again",
    "stabilized",
]

BLADE_REACH = 2
"""The range of an assault or concealed blade, which is fired like a gun but is not rated as one."""


class Weapon(NamedEntry):
    model_config = ConfigDict(extra="ignore")

    name: Name = form_field("", "Name", validate_default=True)
    range: int = form_field(0, "Range in inches", "0 for a Melee weapon.", ge=0, le=200)
    shots: int = form_field(0, "Shots", ge=0, le=12)
    damage: int = form_field(0, "Damage", ge=0, le=20)
    hit_bonus: int = form_field(0, "Added to hit rolls", ge=-6, le=6)
    uses: int = form_field(0, "Uses in a battle", "0 for no limit.", ge=0, le=99)
    traits: tuple[Annotated[Trait, AnyCase], ...] = form_field((), "Traits", max_length=20)
    standing_bonus: Annotated[int, Field(ge=0, le=6)] = 0

    @property
    def is_gun(self) -> bool:
        return self.shots > 0 and self.range > 0

    @property
    def is_heavy(self) -> bool:
        return "heavy" in self.traits

    @property
    def summary(self) -> str:
        facts = {
            f'{self.range}"': self.range,
            counted(self.shots, "shot"): self.shots,
            f"Damage {self.damage}": "dazzling" not in self.traits,
            f"{self.hit_bonus:+} to hit": self.hit_bonus,
            f"{self.standing_bonus:+} to hit when still": self.standing_bonus,
        }
        return ", ".join([*that_hold(facts), *map(str.capitalize, self.traits)])

    @property
    def rating(self) -> tuple[bool, float]:
        """A sort key for sharing out weapons, which ranks ordinary guns above grenades and blades."""
        return self.is_gun and not self.uses and self.range > BLADE_REACH, self.range * self.shots * (2 + self.damage)

    def fitted_with(self, *fittings: "Fitting") -> Self:
        added = "range", "hit_bonus", "standing_bonus", "traits"
        sums = {field: sum((getattr(each, field) for each in fittings), getattr(self, field)) for field in added}
        return self.model_copy(update=sums) if fittings else self


class Fitting(NamedEntry):
    fits: Literal["gun", "long gun", "heavy"] = "gun"
    range: int = 0
    hit_bonus: int = 0
    standing_bonus: int = 0
    traits: tuple[Trait, ...] = ()
    is_permanent: bool = False

    @property
    def summary(self) -> str:
        gains = {
            f'+{self.range}" of range': self.range,
            f"{self.hit_bonus:+} to hit": self.hit_bonus,
            f"{self.standing_bonus:+} to hit when still": self.standing_bonus,
        }
        weapon = {"gun": "a gun", "long gun": "a gun that is no Pistol", "heavy": "a Heavy weapon"}[self.fits]
        return f"for {weapon}: {', '.join([*that_hold(gains), *self.traits])}"

    def suits(self, weapon: Weapon) -> bool:
        kinds = {"gun": True, "long gun": "pistol" not in weapon.traits, "heavy": weapon.is_heavy}
        return weapon.is_gun and (self.fits == "heavy" or not weapon.uses) and kinds[self.fits]


_DATA = read_data(__package__, "weapons.toml")
WEAPONS = Catalogue("weapon", entries_of(Weapon, _DATA["weapons"]), OTHER_NAMES)
FITTINGS = Catalogue("fitting", entries_of(Fitting, _DATA["fittings"]))
