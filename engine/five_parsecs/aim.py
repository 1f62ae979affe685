"""Whether a shot is allowed and what it needs (pages 13 and 19), for many places at once."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

import numpy as np

from engine.five_parsecs.battlefield import Battlefield, Fighter
from engine.five_parsecs.view import View
from engine.five_parsecs.weapons import Weapon
from engine.table.arrays import HAIR, NOTHING, Bools, Floats, Ints
from engine.table.contact import CONTACT, touching
from engine.table.lines import Lines
from engine.table.stances import Stances

POINT_BLANK = 3
CLOSE_RANGE = 6
CLOSE_IN_OPEN, IN_OPEN, IN_COVER = 3, 5, 6


class Bar(Enum):
    """Why a shot is not allowed."""

    NO_SIGHT = auto()
    NO_GUN = auto()
    OUT_OF_RANGE = auto()
    BRAWLING = auto()
    STUNNED_AND_MOVED = auto()
    FRIEND_IN_THE_WAY = auto()
    OPPONENT_TOO_CLOSE = auto()


@dataclass(frozen=True, eq=False)
class Firer:
    """A fighter about to shoot from each of some places."""

    field: Battlefield
    fighter: Fighter
    places: Stances
    moved: Bools

    @classmethod
    def standing(cls, field: Battlefield, fighter: Fighter) -> "Firer":
        return cls(field, fighter, fighter.stance, np.array([fighter.profile.moved]))

    @cached_property
    def brawling(self) -> Ints:
        """The opponent in base contact, as an index into the fighters."""
        found = np.full(len(self.places), NOTHING)
        for index, other, rows in self._opponents_within(POINT_BLANK):
            found[rows[touching(self.field.scene, self.places[rows], other.stance)]] = index
        return found

    @cached_property
    def pressed_by(self) -> Ints:
        """A visible opponent within 3"."""
        found = np.full(len(self.places), NOTHING)
        for index, other, rows in self._opponents_within(POINT_BLANK):
            found[rows[View(self.field.scene, self.places[rows], other.stance).sight]] = index
        return found

    def _opponents_within(self, distance: float) -> list[tuple[int, Fighter, Ints]]:
        return [
            (index, other, rows)
            for index, other in enumerate(self.field.fighters)
            if other.opposes(self.fighter)
            and len(rows := np.flatnonzero(self.places.range_to(other.stance) <= distance + HAIR))
        ]


class Aim:
    """A firer's places, paired with a target's."""

    def __init__(self, firer: Firer, places: Stances, target: Fighter | None = None) -> None:
        self.firer, self.target = firer, target
        self.range = firer.places.range_to(places)
        self.view = View(firer.field.scene, firer.places, places)
        self.friend, self.screen = self._figures_in_the_way(places)
        self.sight = self.view.sight
        self.cover: Bools = self.view.cover | (self.sight & (self.screen != NOTHING))

    @classmethod
    def at(cls, target: Fighter, firer: Firer) -> "Aim":
        return cls(firer, target.stance, target)

    @property
    def needed(self) -> Ints:
        """The target number, before modifiers."""
        return np.where(self.cover, IN_COVER, np.where(self.range <= CLOSE_RANGE + HAIR, CLOSE_IN_OPEN, IN_OPEN))

    def in_range(self, weapon: Weapon | None) -> Bools:
        reach = weapon.range if weapon and weapon.range else -1
        return self.range <= reach + HAIR

    def modifiers(self, weapon: Weapon) -> dict[str, Floats]:
        """What is added to the die."""
        return {
            "Combat Skill": np.array([self.firer.fighter.profile.combat_skill], dtype=float),
            "Heavy weapon after moving": -1.0 * (self.firer.moved & weapon.is_heavy),
        }

    def bars(self, weapon: Weapon | None) -> dict[Bar, Bools]:
        firer, has_gun = self.firer, bool(weapon and weapon.is_gun)
        return {
            Bar.NO_SIGHT: ~self.sight,
            Bar.NO_GUN: np.array([not has_gun]),
            Bar.OUT_OF_RANGE: ~self.in_range(weapon) & has_gun,
            Bar.BRAWLING: firer.brawling != NOTHING,
            Bar.STUNNED_AND_MOVED: firer.moved & (firer.fighter.profile.stun > 0),
            Bar.FRIEND_IN_THE_WAY: self.friend != NOTHING,
            Bar.OPPONENT_TOO_CLOSE: (firer.pressed_by != NOTHING) & (self.range > POINT_BLANK + HAIR),
        }

    def to_hit(self, weapon: Weapon | None) -> Floats:
        """What the die must show; infinite where the shot is not allowed."""
        barred = np.any(np.broadcast_arrays(*self.bars(weapon).values()), axis=0)
        bonus = sum(self.modifiers(weapon).values()) if weapon else 0
        return np.where(barred, np.inf, self.needed - bonus)

    def _figures_in_the_way(self, places: Stances) -> tuple[Ints, Ints]:
        """A friend, and an opponent, whose body the line from the firer's eye to the target's middle passes through."""
        firers, targets = self.firer.places.paired_with(places)
        friend, screen = np.full((2, len(firers)), NOTHING)
        seen = np.flatnonzero(self.view.sight)
        heights = np.stack([firers.eyes, targets.feet + targets.height / 2], axis=1)
        lines = Lines(firers.at, targets.at, heights, heights)[seen]
        fighters = self.firer.field.fighters
        centres = np.array([fighter.figure.at for fighter in fighters])
        for index, rows in lines.near(centres, np.array([fighter.stance.base.reach for fighter in fighters])):
            other = fighters[index]
            if other in (self.firer.fighter, self.target):
                continue
            hit = lines[rows].through(other.outline, other.stance.feet[0], other.stance.heads[0]).happens
            if self.target is None:
                # An imagined target on the spot of a real figure stands for that figure.
                hit &= targets[seen[rows]].gap_to(other.stance) > -CONTACT
            (screen if other.opposes(self.firer.fighter) else friend)[seen[rows[hit]]] = index
        return friend, screen


def hit_chance(to_hit: float) -> float:
    """For one die. No roll hits or misses automatically."""
    return min(max((7 - to_hit) / 6, 0.0), 1.0)
