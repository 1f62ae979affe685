"""Weapons: the book's sixteen, and what a roster's or a player's own may do."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BeforeValidator

from engine.play.catalogue import Catalogue, NamedEntry, entries_of, lookup_key, read_data
from engine.play.forms import form_field
from engine.play.settings import rare_fields_in_group
from engine.play.wording import counted, inches, that_hold
from engine.squads.troops import OneOrMore
from engine.table.records import AnyCase, Name

Trait = Literal[
    "ignores cover", "crew-served", "mortar", "howitzer", "fires blind", "missile", "arc", "rear only", "reloads"
]
_less_usual = rare_fields_in_group("Less usual")
OTHER_SPELLINGS = {
    "Pistol/Revolver": "Pistol",
    "Revolver": "Pistol",
    "Grenades, thrown": "Grenades",
    "Hvy Cannon": "Heavy cannon",
    "SMG": "Sub-machine gun",
    "LMG": "Light machine gun",
    "HMG": "Heavy machine gun",
    "RPG": "Rocket-propelled grenade",
}


class Weapon(NamedEntry):
    name: Name = form_field("", "Name", validate_default=True)
    range: float = form_field(24, "Range", gt=0, le=200)
    points: int = form_field(1, "Fire Points", ge=0, le=12)
    heavy_points: int = form_field(0, "Fire Points against heavy armour", ge=0, le=12)
    traits: Annotated[tuple[Annotated[Trait, AnyCase], ...], OneOrMore] = form_field(
        (), "Rules", "A mortar uses any friend's sight, and a howitzer needs none. Firing blind is at -2 or -4.",
        max_length=12,
    )  # fmt: skip
    close_range: float = _less_usual(0, "Close range", ge=0, le=200)
    close_bonus: int = _less_usual(0, "Fire Points added at close range", ge=-12, le=12)
    close_heavy_bonus: int = _less_usual(0, "And against heavy armour", ge=-12, le=12)
    flyer_bonus: int = _less_usual(0, "Fire Points added against flyers", ge=0, le=12)
    soft_penalty: int = _less_usual(0, "Taken off each die against soft targets", ge=0, le=6)
    shots: int = _less_usual(0, "Shots in a battle", "0 for any number.", ge=0, le=20)

    def has(self, trait: Trait) -> bool:
        return trait in self.traits

    def dice(self, *, is_armoured: bool, is_close: bool = False, is_a_flyer: bool = False) -> int:
        points, bonus = (self.heavy_points, self.close_heavy_bonus) if is_armoured else (self.points, self.close_bonus)
        return max(points + bonus * is_close + self.flyer_bonus * is_a_flyer, 0)

    @property
    def summary(self) -> str:
        close = "/".join(str(self.dice(is_armoured=each, is_close=True)) for each in (False, True))
        parts = {
            inches(self.range): True,
            f"{self.points}/{self.heavy_points} FP": True,
            f"{close} within {inches(self.close_range)}": self.close_range,
            f"+{self.flyer_bonus} against flyers": self.flyer_bonus,
            f"-{self.soft_penalty} to hit soft targets": self.soft_penalty,
            counted(self.shots, "shot"): self.shots,
        }
        return ", ".join([*that_hold(parts), *self.traits])

    @property
    def as_carried(self) -> str | dict[str, Any]:
        """The weapon as a figure stores it: by name if it is the book's, and otherwise in full, so that the battle
        needs no roster.
        """
        is_the_books = self.name in WEAPONS and WEAPONS[self.name] == self
        return self.name if is_the_books else self.model_dump(mode="json", exclude_defaults=True)


class Arm(NamedTuple):
    weapon: Weapon
    slot: int
    """The weapon's index in the figure's list."""


WEAPONS = Catalogue("weapon", entries_of(Weapon, read_data(__package__, "weapons.toml")))


def weapon_called(name: str) -> Weapon:
    return WEAPONS[next((own for other, own in OTHER_SPELLINGS.items() if lookup_key(other) == lookup_key(name)), name)]


def rejoined(names: Iterable[str]) -> list[str]:
    """Rejoin a name such as "Grenades, thrown", which was split at its comma."""
    whole, printed = list[str](), {lookup_key(each): each for each in OTHER_SPELLINGS}
    for name in names:
        if whole and (joined := printed.get(lookup_key(whole[-1] + name))):
            whole[-1] = joined
        else:
            whole.append(name)
    return whole


AnyWeapon = Annotated[Weapon, BeforeValidator(lambda given: weapon_called(given) if isinstance(given, str) else given)]
