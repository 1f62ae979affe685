"""The AI's ratings of places, by their shots at an enemy unit and their cover from it."""

from functools import cached_property

import numpy as np

from engine.table.arrays import EPSILON, Bools, Floats, Ints
from engine.table.stances import Stances
from engine.tactics.battlefield import Battlefield
from engine.tactics.firing.hits import Hit
from engine.tactics.firing.shot import MINIMUM_RANGE
from engine.tactics.ground.sightings import range_between
from engine.tactics.troops.combatant import Combatant
from engine.tactics.troops.units import Unit
from engine.tactics.troops.weapons import Arm

MARGIN = 0.1
"""The AI keeps this far inside a range, so that a miniature need not be put down exactly."""


def exposure(field: Battlefield, watcher: Combatant, places: Stances, mover: Unit | None = None) -> tuple[Bools, Bools]:
    """Return whether a watcher would see a figure at each place, and whether in the open.

    Of the other figures, only vehicles block the view.
    """
    others = (each for each in field.combatants if each.unit not in (watcher.unit, mover and mover.id))
    view = field.view(watcher.stance, places, [each for each in others if each.is_a_vehicle])
    return view.sight, view.sight & ~(view.hides_legs if mover and mover.has("cavalry") else view.cover)


def count_in_cover(field: Battlefield, unit: Unit, enemy: Unit) -> int:
    """Count the unit's figures that none of the enemy's sees in the open."""
    field.survey(enemy.combatants, unit.combatants)
    sightings = ([field.sighting(watcher, each) for watcher in enemy.combatants] for each in unit.combatants)
    return sum(all(line.cover or not line.sight for line in lines) for lines in sightings)


def main_gun(combatant: Combatant, target: Unit) -> Arm | None:
    """Return the weapon that would do the target most harm, apart from grenades."""
    victim = min(target.combatants, key=lambda each: each.profile.toughness)
    guns = (arm for arm in combatant.profile.guns if not arm.is_thrown)
    worth = {
        arm: arm.weapon.shots * Hit(victim, arm.weapon).expected * (0.8 if arm.weapon.has("pistol") else 1)
        for arm in guns
        if victim.is_a_vehicle or not arm.weapon.is_only_for_vehicles
    }
    return max((arm for arm in worth if worth[arm]), key=lambda arm: worth[arm], default=None)


class PlaceRatings:
    """Rates places against an enemy unit, judged from its nearest figure and from the one furthest from that."""

    def __init__(self, field: Battlefield, unit: Unit, places: Stances, enemy: Unit) -> None:
        self._field, self._unit, self._places, self._enemy = field, unit, places, enemy
        nearest = field.nearest(enemy, unit)
        furthest = max(enemy.combatants, key=lambda each: field.ranges(nearest)[each.index])
        self._watchers = list(dict.fromkeys([nearest, furthest]))

    @cached_property
    def _views(self) -> list[tuple[Bools, Bools]]:
        return [exposure(self._field, each, self._places, self._unit) for each in self._watchers]

    @cached_property
    def is_covered(self) -> Bools:
        """Whether each place is in cover or out of sight."""
        return np.asarray(~np.any([is_open for _, is_open in self._views], axis=0))

    @cached_property
    def ranges(self) -> Floats:
        return np.array([range_between(each.stance, self._places, self._field.options) for each in self._watchers])

    def shots(self, combatant: Combatant) -> Ints:
        arm = main_gun(combatant, self._enemy)
        if arm is None:
            return np.zeros(len(self._places), dtype=int)
        far = self._field.far
        reach = far(arm.weapon.range) / (2 if combatant.has("cavalry") else 1)
        least = far(MINIMUM_RANGE) + MARGIN if arm.weapon.has("minimum range") else 0
        in_range = (self.ranges <= reach - MARGIN) & (self.ranges > least - EPSILON)
        if in_range.any():
            in_range &= [is_seen for is_seen, _ in self._views]
        return np.asarray(arm.weapon.shots * in_range.any(axis=0))
