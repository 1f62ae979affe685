"""The sample profiles and the seven rosters. The ready-made armies are ours."""

from typing import Any

from engine.fubar.armies.designs import Army, Design, Lineup, key_of
from engine.fubar.troops.skills import Faction
from engine.fubar.troops.weapons import Weapon
from engine.play.catalogue import NamedEntry, read_data
from engine.table.records import Frozen

FILES = "samples", "silmn-15", "nathi-15", "first-ones-15", "marines-15", "silmn-28", "nathi-28", "border-worlds-28"
PLATOONS = range(2, 5)
"""The numbers of platoons that a company may have."""

Counts = dict[str, int]


class Organisation(Frozen):
    platoon_leader: str
    squads: int
    """The number of squads in a platoon."""
    extras: tuple[str, ...] = ()
    """The squads that do not count towards a platoon."""
    headquarters: Counts


class Roster(NamedEntry):
    """One of the book's rosters, as its file has it. A figure is a veteran unless the file says otherwise."""

    faction: Faction = "none"
    weapons: dict[str, dict[str, Any]]
    figures: dict[str, dict[str, Any]]
    squads: dict[str, Counts]
    organisation: Organisation | None = None
    armies: dict[str, Counts]

    @property
    def is_small(self) -> bool:
        return self.name.endswith("15mm")

    def key(self, name: str) -> str:
        return key_of(self.name, name)

    def keys(self, counts: Counts) -> tuple[str, ...]:
        return tuple(self.key(name) for name, count in counts.items() for _ in range(count))

    def own_weapons(self) -> dict[str, Weapon]:
        return {self.key(name): Weapon.model_validate({"name": name} | row) for name, row in self.weapons.items()}

    def designs(self) -> dict[str, Design]:
        def design(name: str, row: dict[str, Any]) -> Design:
            weapons = [self.key(each) if each in self.weapons else each for each in row["weapons"]]
            usual = {"name": name, "level": "veteran", "faction": self.faction}
            return Design.model_validate(usual | row | {"weapons": weapons})

        return {self.key(name): design(name, row) for name, row in self.figures.items()}

    def lineups(self) -> dict[str, Lineup]:
        return {self.key(name): Lineup(name=name, figures=self.keys(row)) for name, row in self.squads.items()}

    def formations(self) -> dict[str, tuple[str, ...]]:
        """Return the units of a typical platoon and of the smallest company."""
        if not (typical := self.organisation):
            return {}
        platoon = self.keys({next(iter(self.squads)): typical.squads, typical.platoon_leader: 1})
        return {
            self.key("Platoon"): platoon,
            self.key("Company"): platoon * PLATOONS[0] + self.keys(typical.headquarters),
        }

    def ready_made(self) -> dict[str, Army]:
        armies = {name: self.keys(row) for name, row in self.armies.items()}
        armies |= {"Platoon": (self.key("Platoon"),)} if self.organisation else {}
        return {self.key(name): self.army(f"{self.name} {name.lower()}", units) for name, units in armies.items()}

    def army(self, name: str, units: tuple[str, ...]) -> Army:
        return Army(name=name, units=units, miniatures="15 mm" if self.is_small else "28 mm")


ROSTERS = [Roster.model_validate(read_data(__package__, f"lists/{file}.toml")) for file in FILES]
