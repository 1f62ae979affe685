"""The kinds of unit in the book, with their options, and the veteran skills."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, Literal

from engine.play.catalogue import Catalogue, NamedEntry, entries_of, read_data
from engine.squads.troops import UnitType
from engine.tactics.troops.abilities import ABILITIES, Ability
from engine.tactics.troops.lists import LIFEFORMS, VEHICLES, Rank
from engine.tactics.troops.spellings import ABILITY_NAMES, SPECIES_NAMES, VEHICLE_NAMES

Element = Literal["character", "troop", "weapon team", "specialist", "vehicle", "creature"]
Holder = Literal["squad", "sergeant", "individual", "gun crew", "vehicle"]

PACK = 5


class Upgrade(NamedEntry):
    points: int = 0
    who: Literal["all", "sergeant", "soldier", "bearer"] = "bearer"
    drops: tuple[str, ...] = ()
    adds: tuple[str, ...] = ()
    gives: Ability | None = None
    rank: Rank | None = None
    slot: str = ""
    most: int = 1


class Skill(NamedEntry):
    holder: Holder
    points: int
    raises: str | None = None
    saves: int | None = None
    is_for_one: bool = False

    @property
    def summary(self) -> str:
        if self.raises:
            return f"+1 {self.raises.replace('_', ' ').title()}{' for one figure' if self.is_for_one else ''}"
        if self.saves:
            return f"saves on {self.saves}+"
        return next(words for rule, words in ABILITIES.items() if rule == self.name.lower())


_UPGRADES = {name: entries_of(Upgrade, rows) for name, rows in read_data(__package__, "options.toml").items()}


class Template(NamedEntry):
    element: Element = "troop"
    called: str = ""
    type: UnitType = "squad"
    points: int = 0
    extra_speed: int = 0
    all: dict[str, Any] = {}
    figures: tuple[dict[str, Any], ...]

    @cached_property
    def upgrades(self) -> Catalogue[Upgrade]:
        """The options for this kind of unit. A vehicle shares those of the one that its name ends in."""
        is_crewed = self.element == "vehicle" and VEHICLES[self.name].crew
        lists = [name for name in _UPGRADES if self.name.lower().endswith(name.lower()) or name == self.element]
        if is_crewed:
            lists.append("crewed")
        return Catalogue("option", (each for name in lists for each in _UPGRADES[name]))

    @property
    def holders(self) -> tuple[Holder, ...]:
        """The lists of veteran skills that it can choose from."""
        if self.type == "squad":
            return ("squad", "sergeant") if self.figures[0].get("rank") == "sergeant" else ("squad",)
        lists: dict[UnitType, Holder] = {"individual": "individual", "weapon-team": "gun crew", "vehicle": "vehicle"}
        return (lists[self.type],)


class Force(NamedEntry):
    units: tuple[str, ...]


def _of_vehicles_and_creatures() -> Iterator[Template]:
    for each in VEHICLES:
        called = each.name if each.name[1].isupper() else each.name[0].lower() + each.name[1:]
        figure = {"vehicle": each.name, "base_mm": each.base_mm, "height": each.height}
        yield Template(
            name=each.name, element="vehicle", called=called, type="vehicle", points=each.points, figures=(figure,)
        )
    for beast in (each for each in LIFEFORMS if each.is_a_creature):
        is_solitary = beast.kill_points != 1
        figure = {"species": beast.name, "base_mm": beast.base_mm, "height": beast.height}
        yield Template(
            name=beast.name,
            element="creature",
            called=beast.name,
            type="individual" if is_solitary else "squad",
            figures=(figure | {"count": 1 if is_solitary else PACK},),
        )


TEMPLATES = Catalogue(
    "unit",
    [*entries_of(Template, read_data(__package__, "units.toml")), *_of_vehicles_and_creatures()],
    SPECIES_NAMES | VEHICLE_NAMES,
)
FORCES = Catalogue("force", entries_of(Force, read_data(__package__, "forces.toml")))
SPECIES = Catalogue("species", (each for each in LIFEFORMS if not each.is_a_creature), SPECIES_NAMES)
SKILLS = Catalogue(
    "skill",
    (
        Skill.model_validate({"name": name, "holder": holder} | row)
        for holder, rows in read_data(__package__, "skills.toml").items()
        for name, row in rows.items()
    ),
    ABILITY_NAMES,
)


def unit_count(name: str) -> float:
    """Return how many units it counts as, where an individual is half of one (page 62)."""
    return sum(0.5 if TEMPLATES[part].type == "individual" else 1 for part in name.split("+"))
