"""A hit, and the odds of what it does (pages 36, 51 and 52)."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np

from engine.play.dice import chance_of
from engine.table.arrays import Floats
from engine.tactics.ground.sightings import Sighting
from engine.tactics.troops.abilities import Ability
from engine.tactics.troops.combatant import Combatant
from engine.tactics.troops.weapons import Weapon

ROOF = 3
SURVIVES_ON = 5


def inborn_saves(victim: Combatant) -> list[int]:
    """Return the saves that a figure's species has against gas and poison."""
    saves: dict[Ability, list[int]] = {"resilient": [3], "genetically enhanced": [5, 5]}
    return [save for ability in saves if victim.has(ability) for save in saves[ability]]


def weak_spot(sighting: Sighting, target: Combatant) -> str | None:
    if target.is_a_vehicle and sighting.is_from_behind:
        return "rear"
    is_above = sighting.rise >= ROOF - 1e-6 and target.profile.drive != "walker"
    return "roof" if target.is_a_vehicle and is_above else None


@dataclass(frozen=True)
class Hit:
    """A hit on a figure. It holds the figures as they were when it was scored."""

    victim: Combatant
    weapon: Weapon
    by: Combatant | None = None
    kind: Literal["fire", "assault", "hazard", "poison"] = "fire"
    is_on_a_weak_spot: bool = False
    is_on_the_tracks: bool = False
    settled: int | None = None
    """The Kill Points that it costs, if its dice have all been rolled already."""

    @property
    def save(self) -> int | None:
        inborn = inborn_saves(self.victim) if self.kind == "poison" else []
        best = self.victim.save(is_under_fire=self.kind == "fire", others=inborn)
        return None if self.weapon.has("ignores saves") else best

    @property
    def can_harm(self) -> bool:
        is_useless = self.weapon.is_harmless or (self.victim.is_a_vehicle and self.weapon.has("weak"))
        return not is_useless and self.needs <= 6

    @property
    def is_at_the_crew(self) -> bool:
        return self.victim.is_exposed and self._to_beat_toughness > 6

    @property
    def needs(self) -> int:
        """The number that each damage die needs."""
        return 6 if self.is_at_the_crew else self._to_beat_toughness

    @property
    def dice(self) -> int:
        if not self.can_harm or self.is_at_the_crew:
            return int(self.can_harm)
        return (self.victim.is_a_vehicle and self.weapon.dice_on_vehicles) or self.weapon.dice

    @property
    def can_be_critical(self) -> bool:
        return self.victim.is_a_vehicle and not (self.is_at_the_crew or self.is_on_the_tracks)

    @property
    def losses(self) -> Floats:
        """The chance of each number of Kill Points lost, up to all that it has."""
        victim = self.victim
        most = 1 if self.is_on_the_tracks else victim.profile.kill_points
        spared = 1 - (1 - chance_of(self.save or 7)) * (1 - chance_of(SURVIVES_ON) if victim.has("survivor") else 1)
        return _losses(most, self.dice, self.needs, spared, self.can_be_critical, victim.has("made of meat"))

    @property
    def expected(self) -> float:
        return float(self.losses @ np.arange(len(self.losses)))

    @property
    def _to_beat_toughness(self) -> int:
        bonus = self.weapon.has("piercing") + self.is_on_a_weak_spot if self.victim.is_a_vehicle else 0
        return self.victim.profile.toughness + 1 - self.weapon.damage - bonus


def combined_losses(one: Floats, two: Floats) -> Floats:
    """Add two distributions of Kill Points lost, capped at the most that the first allows."""
    both = np.convolve(one, two)
    return np.append(both[: len(one) - 1], both[len(one) - 1 :].sum())


def unharmed(most: int) -> Floats:
    return np.append(1.0, np.zeros(most))


@lru_cache(maxsize=1024)
def _losses(most: int, dice: int, needs: int, spared: float, can_be_critical: bool, bleeds: bool) -> Floats:
    wound, die = combined_losses(unharmed(most), np.array([0, 5 / 6, 1 / 6] if bleeds else [0, 1.0])), unharmed(most)
    chance, six = chance_of(needs), can_be_critical / 6
    for _ in range(most + 1):
        die = (1 - chance) * unharmed(most) + (chance - six) * wound + six * combined_losses(wound, die)
    total = unharmed(most)
    for _ in range(dice):
        total = combined_losses(total, die)
    return np.asarray(spared * unharmed(most) + (1 - spared) * total)
