"""The fields of a figure that this game reads. The defaults are a new character's (page 23)."""

import math
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, field_validator

from engine.five_parsecs.weapons import WEAPONS, Weapon, weapon_named
from engine.table.pieces import Miniature
from engine.table.records import AnyCase, InputError

Temper = Literal["cautious", "aggressive", "psycho", "tactical"]
Ability = Annotated[float, Field(ge=-10, le=50), AfterValidator(math.floor)]
"""Half points are for advancement, and are dropped in play."""


class Profile(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    reactions: Ability = 1
    speed: Annotated[Ability, Field(ge=0)] = 4
    combat_skill: Ability = 0
    toughness: Ability = 3
    weapons: Annotated[tuple[Weapon, ...], Field(max_length=20)] = (WEAPONS["rifle"],)
    ai: Annotated[Temper, AnyCase] = "tactical"
    stun: Annotated[int, Field(ge=0, le=99)] = 0
    moved: bool = False
    acted: bool = False
    fired: bool = False
    """Whether it fired in its last activation."""

    @classmethod
    def of(cls, figure: Miniature) -> Self:
        return cls.model_validate({key: value for key, value in figure.extras.items() if value is not None})

    @property
    def guns(self) -> tuple[Weapon, ...]:
        return tuple(weapon for weapon in self.weapons if weapon.is_gun)

    def weapon(self, name: str | None) -> Weapon | None:
        """Any weapon by name, carried or not; with no name, the first that is carried."""
        return weapon_named(name) if name else next(iter(self.weapons), None)

    @field_validator("weapons", mode="before")
    @classmethod
    def _look_up(cls, names: object) -> list[Weapon]:
        names = [names] if isinstance(names, str) else names
        if not isinstance(names, list | tuple) or not all(isinstance(name, str) for name in names):
            raise InputError('give a list of names, such as ["rifle"]')
        return [weapon_named(name) for name in names]
