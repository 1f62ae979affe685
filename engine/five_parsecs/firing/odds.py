"""Defines what an attack's dice do, and computes their exact odds."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from math import comb, prod
from typing import Literal, NamedTuple, Self

from engine.five_parsecs.figures.combatant import Combatant
from engine.five_parsecs.figures.items import Effect
from engine.five_parsecs.figures.weapons import Weapon
from engine.play.dice import chance_of

Chances = Mapping[int, float]
"""The probability of each number of hits."""
HitKind = Literal["shot", "blast", "strike", "mishap"]

NEGLIGIBLE = 1e-14
SAVES: dict[Effect, tuple[HitKind, ...]] = {"dodges_on": ("shot", "blast", "strike"), "deflects_on": ("shot", "blast")}


def hit_kind_of(weapon: Weapon) -> HitKind:
    return "blast" if "area" in weapon.traits else "shot"


def die_faces(*, rerolls_ones: bool) -> dict[int, float]:
    """Return the chance that a D6 ends on each face."""
    return {face: (0 if face == 1 else 1 / 6) + 1 / 36 if rerolls_ones else 1 / 6 for face in range(1, 7)}


@dataclass(frozen=True)
class HitEffect:
    """The saves and damage roll that apply to a hit on one figure (page 14)."""

    saves: tuple[tuple[str, int], ...]
    """The name of each item that may stop the hit, with the roll that it needs."""
    kills_on: int
    rolls_ignored: int
    casualties_ignored: int

    @classmethod
    def to(cls, victim: Combatant, damage: int, hit_kind: HitKind, by: Combatant | None = None) -> Self:
        profile, options = victim.profile, victim.options
        needs = victim.toughness - damage + (int(profile.effect("blast_shield")) if hit_kind == "blast" else 0)
        if by and by.is_enemy and options.over_toughness:
            needs += 1
        return cls(
            saves=tuple(
                (name, int(profile.effect(save)))
                for save, hit_kinds in SAVES.items()
                for name in profile.sources(save)[:1]
                if hit_kind in hit_kinds
            ),
            kills_on=min(needs, 6) if options.six_always_kills else needs,
            rolls_ignored=sum(name not in profile.used for name in profile.sources("ignores_a_damage_roll")),
            casualties_ignored=len(profile.sources("ignores_a_casualty") + profile.sources("stunned_instead")),
        )

    def casualty_chance(self, hits: Chances) -> float:
        lands = prod(1 - chance_of(needs) for _, needs in self.saves)
        return sum(
            of_hits * of_landed * of_kills
            for count, of_hits in hits.items()
            for landed, of_landed in binomial(count, lands)
            for kills, of_kills in binomial(max(landed - self.rolls_ignored, 0), chance_of(self.kills_on))
            if kills > self.casualties_ignored
        )


def binomial(tries: int, chance: float) -> Iterator[tuple[int, float]]:
    return ((won, comb(tries, won) * chance**won * (1 - chance) ** (tries - won)) for won in range(tries + 1))


@dataclass(frozen=True)
class HitRoll:
    """One weapon's dice against one target."""

    weapon: Weapon
    needs: int
    is_aimed: bool

    @property
    def rerolls_ones(self) -> bool:
        return self.needs > 1 and (self.is_aimed or "re-rolls ones" in self.weapon.traits)

    def hits(self, die: int) -> int:
        if die < self.needs:
            return 0
        return 2 if die == 6 and "sixes hit twice" in self.weapon.traits else 1

    def fires_again(self, die: int) -> bool:
        return die == 6 and "sixes fire again" in self.weapon.traits

    @property
    def chance(self) -> float:
        """The chance that one die hits."""
        return sum(chance for die, chance in die_faces(rerolls_ones=self.rerolls_ones).items() if self.hits(die))

    @property
    def all_shots(self) -> Chances:
        faces = die_faces(rerolls_ones=self.rerolls_ones)
        done: dict[int, float] = defaultdict(float)
        going = {(self.weapon.shots, 0): 1.0}
        while going:
            following: dict[tuple[int, int], float] = defaultdict(float)
            for ((left, hits), chance), (die, of_die) in product(going.items(), faces.items()):
                following[left - 1 + self.fires_again(die), hits + self.hits(die)] += chance * of_die
            for (left, hits), chance in following.items():
                done[hits] += 0 if left else chance
            going = {key: chance for key, chance in following.items() if key[0] > 0 and chance > NEGLIGIBLE}
        return done


class Brawler(NamedTuple):
    """One side of a Brawl (page 13)."""

    modifiers: Mapping[str, int]
    damage: int
    rerolls_ones: bool

    @classmethod
    def of(cls, combatant: Combatant, against: Combatant) -> "Brawler":
        profile = combatant.profile
        blades = [weapon for weapon in profile.usable_weapons if "melee" in weapon.traits]
        pistols = [weapon for weapon in profile.usable_weapons if "pistol" in weapon.traits]
        modifiers = {
            "Combat Skill": combatant.score("combat_skill"),
            "Melee weapon": 1 if blades else 0,
            "no Melee weapon or Pistol": 0 if blades or pistols else -1,
            "a big target": int(against.profile.effect("easier_to_strike")) if blades else 0,
        }
        return cls(
            {name: amount for name, amount in modifiers.items() if amount},
            max((weapon.damage for weapon in (*blades, *pistols)), default=0),
            any("re-rolls ones" in blade.traits or profile.effect("rerolls_melee_ones") for blade in blades),
        )

    @property
    def bonus(self) -> int:
        return sum(self.modifiers.values())

    def hits_taken(self, die: int, other: "Brawler", other_die: int) -> int:
        """Count a hit each for failing to beat the other's total, for its own 1, and for the other's 6."""
        return [die + self.bonus <= other_die + other.bonus, die == 1, other_die == 6].count(True)

    def hits_from(self, other: "Brawler") -> Chances:
        taken: dict[int, float] = defaultdict(float)
        mine, theirs = (die_faces(rerolls_ones=each.rerolls_ones).items() for each in (self, other))
        for (die, of_die), (other_die, of_other) in product(mine, theirs):
            taken[self.hits_taken(die, other, other_die)] += of_die * of_other
        return taken
