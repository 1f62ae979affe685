"""The weapons, found by name however it is spelt."""

import re
import tomllib
from importlib.resources import files
from typing import Literal

from pydantic import NonNegativeInt

from engine.play.marks import Frozen
from engine.table.records import InputError, suggestion


class Weapon(Frozen):
    name: str
    range: NonNegativeInt = 0
    shots: NonNegativeInt = 0
    damage: NonNegativeInt
    traits: tuple[Literal["area", "focused", "heavy", "melee", "pistol", "terrifying"], ...] = ()

    @property
    def is_gun(self) -> bool:
        return self.shots > 0

    @property
    def is_heavy(self) -> bool:
        return "heavy" in self.traits

    @property
    def summary(self) -> str:
        reach = [f'{self.range}"'] if self.range else []
        shots = [f"{self.shots} shot{'s' * (self.shots > 1)}"] if self.shots else []
        return ", ".join([*reach, *shots, f"Damage {self.damage}", *map(str.capitalize, self.traits)])


def _spelling(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower()).removesuffix("s")


WEAPONS = {
    name: Weapon(name=name, **row)
    for name, row in tomllib.loads(files(__package__).joinpath("weapons.toml").read_text("utf-8")).items()
}
_BY_SPELLING = {_spelling(name): weapon for name, weapon in WEAPONS.items()}


def weapon_named(name: str) -> Weapon:
    """Letter case, spaces, hyphens and a plural s make no difference."""
    try:
        return _BY_SPELLING[_spelling(name)]
    except KeyError:
        raise InputError(f"unknown weapon {name[:80]!r}; {suggestion(name[:80], WEAPONS)}") from None
