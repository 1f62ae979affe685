"""The catalogue that armies are built from: the book's entries and the player's own."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import Field

from engine.fubar.armies.designs import OWN, Army, Design, Lineup, key_of
from engine.fubar.armies.points import points_of
from engine.fubar.armies.rosters import ROSTERS
from engine.fubar.troops.weapons import WEAPONS, Weapon
from engine.play.catalogue import NamedEntry
from engine.table.records import Frozen, InputError, normalized_word

MAX_ENTRIES = 200
LibrarySection = Literal["weapons", "figures", "units", "armies"]
USED_BY: dict[LibrarySection, tuple[LibrarySection, ...]] = {
    "weapons": ("figures",),
    "figures": ("units", "armies"),
    "units": ("armies",),
}
PARTS: dict[LibrarySection, str] = {"figures": "weapons", "units": "figures", "armies": "units"}

T = TypeVar("T")

_WEAPONS = {each.name: each for each in WEAPONS} | {k: v for roster in ROSTERS for k, v in roster.own_weapons().items()}
_DESIGNS = {key: each for roster in ROSTERS for key, each in roster.designs().items()}
_LINEUPS = {key: each for roster in ROSTERS for key, each in roster.lineups().items()}
READY_MADE_PARTS: dict[LibrarySection, Mapping[str, NamedEntry]] = {"figures": _DESIGNS, "units": _LINEUPS}
READY_MADE = {key: each for roster in ROSTERS for key, each in roster.ready_made().items()}
FORMATIONS = {key: each.units for key, each in READY_MADE.items()}
FORMATIONS |= {key: each for roster in ROSTERS for key, each in roster.formations().items()}
"""The groups of units that are picked as one entry."""


class Library(Frozen):
    """The player's own entries, by name."""

    weapons: Annotated[dict[str, Weapon], Field(max_length=MAX_ENTRIES)] = {}
    figures: Annotated[dict[str, Design], Field(max_length=MAX_ENTRIES)] = {}
    units: Annotated[dict[str, Lineup], Field(max_length=MAX_ENTRIES)] = {}
    armies: Annotated[dict[str, Army], Field(max_length=MAX_ENTRIES)] = {}

    def replacing(self, section: LibrarySection, old: str | None, new: NamedEntry | None) -> Self:
        """Return the library with an entry added, changed or deleted.

        Entries that use it follow its new name, and stop it from being deleted.
        """
        sections: dict[str, dict[str, Any]] = {name: dict(entries) for name, entries in self}
        was_there = sections[section].pop(old or "", None) is not None
        if new:
            rivals = [*self.figures, *self.units] if section in ("figures", "units") else [*getattr(self, section)]
            taken = {normalized_word(each) for each in rivals if not (was_there and each == old)}
            if normalized_word(new.name) in taken:
                raise InputError(f"the name {new.name!r} is taken")
            sections[section][new.name] = new
        old_key = key_of(OWN, old or "")
        for user in USED_BY.get(section, ()) if was_there else ():
            for name, entry in sections[user].items():
                if old_key in (parts := getattr(entry, PARTS[user])):
                    if new is None:
                        raise InputError(f"{name} uses it; change that first")
                    renamed = tuple(key_of(OWN, new.name) if each == old_key else each for each in parts)
                    sections[user][name] = entry.model_copy(update={PARTS[user]: renamed})
        library = self.model_validate(sections)
        ArmyCatalogue(library).check()
        return library


class ArmyCatalogue:
    """Holds every weapon, figure, unit and army by its key, with the player's own first."""

    def __init__(self, library: Library) -> None:
        self.weapons = _own(library.weapons) | _WEAPONS
        self.designs = _own(library.figures) | _DESIGNS
        self.lineups = _own(library.units) | _LINEUPS
        self.armies = _own(library.armies) | READY_MADE

    @classmethod
    def of(cls, library: Mapping[str, Any]) -> Self:
        return cls(Library.model_validate(library))

    def check(self) -> None:
        for lineup in self.lineups.values():
            figures = [self.designs[each] for each in lineup.figures]
            machines = [each for each in figures if each.chassis != "none" or "gun team" in each.skills]
            if machines and len(figures) > 1:
                raise InputError(f"{machines[0].name} is a unit by itself, and so cannot be one of {lineup.name}")

    @property
    def units(self) -> list[str]:
        """The keys of everything that can be put in an army, roster by roster."""
        keys = [*self.lineups, *(key for key, each in self.designs.items() if each.stands_alone), *FORMATIONS]
        order = [OWN, *(each.name for each in ROSTERS)]
        return [key for roster in order for key in keys if key.startswith(key_of(roster, ""))]

    def units_in(self, army: Army) -> Iterator[str]:
        return (unit for key in army.units for unit in FORMATIONS.get(key, [key]))

    def figures_in(self, key: str) -> list[Design]:
        """Return the figures of a formation, a unit or a single figure's entry."""
        if key in self.designs:
            return [self.designs[key]]
        return [each for part in FORMATIONS.get(key) or self.lineups[key].figures for each in self.figures_in(part)]

    def weapons_of(self, design: Design) -> list[Weapon]:
        return [self.weapons[each] for each in design.weapons]

    def cost_of(self, design: Design) -> int:
        return points_of(design, design.level, self.weapons_of(design))

    def points(self, *keys: str) -> int:
        return sum(self.cost_of(design) for key in keys for design in self.figures_in(key))


def _own(entries: Mapping[str, T]) -> dict[str, T]:
    return {key_of(OWN, name): each for name, each in entries.items()}
