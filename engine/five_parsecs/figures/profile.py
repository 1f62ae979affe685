"""The fields of a figure that this game reads. The defaults are a new character's (page 23)."""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from engine.five_parsecs.figures.items import ITEMS, SPECIES, Effect, Item
from engine.five_parsecs.figures.spellings import OTHER_NAMES
from engine.five_parsecs.figures.weapons import FITTINGS, WEAPONS, Fitting, Weapon
from engine.play.catalogue import Catalogue
from engine.play.fields import checked_fields
from engine.play.model_cache import read, read_cached
from engine.table.pieces import Figure, Miniature
from engine.table.records import AnyCase, InputError, Name

AiType = Literal["cautious", "aggressive", "psycho", "tactical"]
AbilityScore = Annotated[float, Field(ge=-10, le=50)]
Sheet = dict[str, Any]
"""A figure's fields as JSON, usually without its id and place. `Profile` reads them."""
GUEST = "old friend"
"""The role of a figure that helps for one battle."""

GEAR: Catalogue[Item | Fitting | Weapon] = Catalogue("gear", [*ITEMS, *FITTINGS, *WEAPONS], OTHER_NAMES)
"""Everything that can be named as gear. The book lists grenades and blades there, so weapons are included."""


def figure_fields(**values: Any) -> Sheet:
    """Return values for the rules to put on a figure, as JSON. A misspelt name raises a TypeError."""
    return checked_fields(values, Profile, Figure)


def _listed(entries: object) -> list[Any]:
    entries = [entries] if isinstance(entries, str) else entries
    if not isinstance(entries, list | tuple) or not all(isinstance(entry, str | dict) for entry in entries):
        raise InputError('give a list of names, such as ["rifle"]')
    return list(entries)


def _weapon(entry: str | dict[str, Any]) -> Weapon | dict[str, Any]:
    """Read a weapon from its name, with any fittings as in "rifle + seeker sight", or from its full description."""
    if isinstance(entry, dict):
        return entry
    name, *fittings = entry.split("+")
    return WEAPONS[name].fitted_with(*(FITTINGS[each] for each in fittings))


class Profile(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    reactions: AbilityScore = 1
    speed: Annotated[AbilityScore, Field(ge=0)] = 4
    combat_skill: AbilityScore = 0
    toughness: AbilityScore = 3
    tech: AbilityScore = 0
    hit_bonus: Annotated[int, Field(ge=-6, le=6)] = 0
    weapons: Annotated[
        tuple[Weapon, ...], Field(max_length=20), BeforeValidator(lambda names: [*map(_weapon, _listed(names))])
    ] = (WEAPONS["rifle"],)
    gear: Annotated[
        tuple[Item | Fitting | Weapon, ...],
        Field(max_length=20),
        BeforeValidator(lambda names: [GEAR[str(name)] for name in _listed(names)]),
    ] = ()
    species: Annotated[Item, BeforeValidator(lambda name: SPECIES[str(name)])] = SPECIES["human"]
    ai: Annotated[AiType, AnyCase] = "tactical"
    leader: bool = False
    character: Annotated[str, Field(max_length=80)] | None = None
    """The id of its character in a campaign."""
    past: Annotated[tuple[Name, ...], Field(max_length=3)] = ()
    """The background, motivation and class of one who was rolled up during a battle."""
    role: Annotated[str, Field(max_length=100)] = ""
    """A label that sets it apart from the rest of its side, such as "Boss"."""
    quarrels: Annotated[tuple[str, ...], Field(max_length=50)] = ()
    """The ids of friends that it has fallen out with, and so will fire past."""

    stun: Annotated[int, Field(ge=0, le=99)] = 0
    used: tuple[str, ...] = ()
    """The name of an item or weapon, once for each use of it in this battle."""
    kills: Annotated[int, Field(ge=0)] = 0
    fell: int | None = None
    """The round in which it became a casualty."""

    # This round
    quick: bool = False
    holding: bool = False
    acted: bool = False
    paralysed: bool = False
    terrified: bool = False

    # This activation
    moved: bool = False
    rushed: bool = False
    """Whether it has moved in a way that forbids firing."""
    boosted: bool = False
    attacked_with: tuple[str, ...] = ()
    balked: tuple[str, ...] = ()
    """The targets, or the grenade, for which it failed the roll to fire near a friend."""

    # Its last activation
    fired: bool = False
    on_the_move: bool = False

    @staticmethod
    def of(figure: Miniature) -> "Profile":
        return read_cached(Profile, figure.extras)

    @staticmethod
    def read(fields: Mapping[str, Any]) -> "Profile":
        return read(Profile, fields)

    @cached_property
    def usable_weapons(self) -> tuple[Weapon, ...]:
        """Its weapons that have uses left. A fitting that is listed as gear goes on the best weapon that it suits."""
        weapons = [*self.weapons, *(each for each in self.gear if isinstance(each, Weapon))]
        for fitting in (each for each in self.gear if isinstance(each, Fitting)):
            if best := max(filter(fitting.suits, weapons), key=lambda weapon: weapon.rating, default=None):
                weapons[weapons.index(best)] = best.fitted_with(fitting)
        supply = Counter(weapon.name for weapon in weapons for _ in range(weapon.uses))
        return tuple(
            weapon for weapon in weapons if not weapon.uses or self.used.count(weapon.name) < supply[weapon.name]
        )

    @cached_property
    def guns(self) -> tuple[Weapon, ...]:
        return tuple(weapon for weapon in self.usable_weapons if weapon.is_gun)

    @cached_property
    def items(self) -> tuple[Item, ...]:
        """Its species, and its items that are not spent."""
        items = [self.species, *(each for each in self.gear if isinstance(each, Item))]
        for name in self.used:
            for spent in [item for item in items if item.once and item.name == name][:1]:
                items.remove(spent)
        return tuple(items)

    @cached_property
    def _effects(self) -> dict[Effect, float]:
        lasting = [ITEMS[name].once_used for name in self.used if name in ITEMS]
        totals: dict[Effect, float] = {}
        for effects in (*(item.effects for item in {item.name: item for item in self.items}.values()), *lasting):
            for effect, amount in effects.items():
                totals[effect] = totals.get(effect, 0) + amount
        return totals

    def effect(self, effect: Effect) -> float:
        """Return the total amount of an effect. A second copy of an item adds nothing."""
        return self._effects.get(effect, 0)

    def sources(self, effect: Effect) -> list[str]:
        return [item.name for item in self.items if effect in item.effects]

    def weapon(self, name: str | None) -> Weapon | None:
        """Find a weapon by name, whether or not the figure carries it. With no name, return its first."""
        if not name:
            return next(iter(self.usable_weapons), None)
        carried = Catalogue("weapon", reversed(self.usable_weapons), OTHER_NAMES)
        return carried[name] if name in carried else WEAPONS[name]
