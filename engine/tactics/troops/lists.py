"""The book's lifeforms and vehicles."""

from typing import Any, Literal, get_args

from engine.play.catalogue import Catalogue, NamedEntry, entries_of, read_data
from engine.tactics.troops.abilities import Ability
from engine.tactics.troops.spellings import SPECIES_NAMES, VEHICLE_NAMES

Rank = Literal["civilian", "military", "sergeant", "major", "epic"]
Drive = Literal["wheeled", "tracked", "walker", "drifter"]
Score = int | tuple[int, int, int, int, int]

SCORES = "speed", "reactions", "combat_skill", "toughness", "kill_points", "savvy", "training"
CREWS: dict[Rank, dict[str, int]] = {
    "military": {"reactions": 2, "combat_skill": 1, "savvy": 0, "training": 1},
    "civilian": {"reactions": 1, "combat_skill": 0, "savvy": 1, "training": 0},
}


def of_rank(score: Score, rank: Rank) -> int:
    return score if isinstance(score, int) else score[get_args(Rank).index(rank)]


class Lifeform(NamedEntry):
    abilities: tuple[Ability, ...]
    speed: Score
    reactions: Score
    combat_skill: Score
    toughness: Score
    kill_points: Score
    savvy: Score
    training: Score
    points: Score
    weapons: tuple[str, ...] = ("Military rifle",)
    attacks: int = 1
    base_mm: float = 25
    height: float = 1.25
    is_ruthless: bool = False
    """Whether it may fire where its own troops would be hit (page 35)."""
    as_printed: dict[str, Score] = {}

    @property
    def is_a_creature(self) -> bool:
        return "beast" in self.abilities

    def profile(self, rank: Rank) -> dict[str, Any]:
        scores = {name: of_rank(getattr(self, name), rank) for name in SCORES}
        return scores | {"weapons": self.weapons, "attacks": self.attacks}


class Vehicle(NamedEntry):
    speed: int
    drive: Drive
    toughness: int
    kill_points: int
    crew: int
    capacity: int = 0
    weapons: tuple[str, ...]
    points: int
    base_mm: tuple[float, float]
    height: float
    as_printed: dict[str, Score] = {}

    def profile(self, rank: Rank) -> dict[str, Any]:
        own = self.model_dump(include={"speed", "drive", "toughness", "kill_points", "crew", "capacity", "weapons"})
        return own | CREWS.get(rank, CREWS["military"])


LIFEFORMS = Catalogue("species", entries_of(Lifeform, read_data(__package__, "lifeforms.toml")), SPECIES_NAMES)
VEHICLES = Catalogue("vehicle", entries_of(Vehicle, read_data(__package__, "vehicles.toml")), VEHICLE_NAMES)
