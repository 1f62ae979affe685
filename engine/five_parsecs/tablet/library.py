"""The player's own weapons, profiles and enemies."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import Field

from engine.five_parsecs.figures.items import ITEMS, SPECIES
from engine.five_parsecs.figures.profile import AiType, Sheet
from engine.five_parsecs.figures.weapons import FITTINGS, WEAPONS, Weapon
from engine.five_parsecs.muster.oppositions import NONE, OPPOSITIONS, Opposition
from engine.play.catalogue import NamedEntry, lookup_key
from engine.play.forms import FormContext, form_field
from engine.table.records import AnyCase, Frozen, InputError, Name

MAX_ENTRIES = 200
LibrarySection = Literal["weapons", "profiles", "oppositions"]


class CustomProfile(NamedEntry):
    """A profile as a form shows it, with weapons, gear and species given by name."""

    name: Name = form_field("", "Name", validate_default=True)
    reactions: float = form_field(1, "Reactions", "Half points are dropped in play.", step=0.5)
    speed: float = form_field(4, "Speed", step=0.5)
    combat_skill: float = form_field(0, "Combat Skill", step=0.5)
    toughness: float = form_field(3, "Toughness", step=0.5)
    tech: float = form_field(0, "Tech", step=0.5)
    hit_bonus: int = form_field(0, "Added to its hit rolls")
    weapons: tuple[str, ...] = form_field(("rifle",), "Weapons")
    gear: tuple[str, ...] = form_field((), "Gear", "A sight or stabilizer goes on the best weapon that it suits.")
    species: str = form_field("human", "Odd-ball", "Its bonuses are added to the scores above.")
    leader: bool = form_field(False, "Leader")
    ai: Annotated[AiType, AnyCase] = form_field("tactical", "Behaviour as an enemy")


class Library(Frozen):
    weapons: Annotated[dict[str, Weapon], Field(max_length=MAX_ENTRIES)] = {}
    profiles: Annotated[dict[str, CustomProfile], Field(max_length=MAX_ENTRIES)] = {}
    oppositions: Annotated[dict[str, Opposition], Field(max_length=MAX_ENTRIES)] = {}

    @classmethod
    def on(cls, context: FormContext) -> Self:
        return cls.model_validate(context.library)

    @property
    def choices(self) -> dict[str, tuple[str, ...]]:
        """The choices for each form field that names a weapon, gear or a species."""
        weapons = (*self.weapons, *WEAPONS.names)
        return {
            "weapons": weapons,
            "weapon": weapons,
            "specialist": (NONE, *weapons),
            "gear": tuple(sorted((*ITEMS.names, *FITTINGS.names))),
            "species": SPECIES.names,
        }

    @property
    def all_oppositions(self) -> dict[str, Opposition]:
        """The player's own enemy types with their weapons in full, and then the book's."""

        def armed(opposition: Opposition) -> Opposition:
            carried = self.weapons.keys() & {opposition.weapon, opposition.specialist}
            own = {name: self.weapons[name].model_dump(mode="json") for name in sorted(carried)}
            return opposition.model_copy(update={"own_weapons": own})

        own = {name: armed(each) for name, each in self.oppositions.items()}
        return own | {name: OPPOSITIONS[name] for name in sorted(OPPOSITIONS.names)}

    def oppositions_with(self, current: Opposition | None) -> dict[str, Opposition]:
        """List every enemy type for a form, with the current one first, even if it has since been deleted."""
        return ({current.name: current} if current else {}) | self.all_oppositions

    def sheet(self, character: CustomProfile, known: Mapping[str, Any] | None = None) -> Sheet:
        """Make a figure's fields. The player's own weapons are described in full, so that a battle needs no library."""
        own = {**(known or {}), **{name: weapon.model_dump(mode="json") for name, weapon in self.weapons.items()}}
        return character.model_dump(mode="json") | {"weapons": [own.get(name, name) for name in character.weapons]}

    def replacing(self, section: LibrarySection, old: str | None, new: NamedEntry | None) -> Self:
        entries = {name: entry for name, entry in getattr(self, section).items() if name != old}
        if new:
            in_the_book = {"weapons": WEAPONS.names, "oppositions": OPPOSITIONS.names}.get(section, ())
            if lookup_key(new.name) in map(lookup_key, (*in_the_book, *entries)):
                raise InputError(f"the name {new.name!r} is taken")
            entries[new.name] = new
        library = type(self).model_validate(dict(self) | {section: entries})
        library._check_weapons()
        return library

    def _check_weapons(self) -> None:
        carried = [(each.name, name) for each in self.profiles.values() for name in each.weapons]
        carried += [(each.name, name) for each in self.oppositions.values() for name in (each.weapon, each.specialist)]
        for bearer, name in carried:
            if name not in (NONE, *self.weapons) and name.partition("+")[0] not in WEAPONS:
                raise InputError(f"{bearer} carries the {name}, which would not be among the weapons")
