"""The AI's ratings of places, by the fire that a figure could give and would take at each."""

from collections import Counter
from functools import cached_property

import numpy as np

from engine.fubar.battlefield import Battlefield
from engine.fubar.firing.shot import Hit, concealment, hit_chance
from engine.fubar.ground.view import View
from engine.fubar.troops.combatant import Combatant
from engine.fubar.troops.units import Unit
from engine.fubar.troops.weapons import Weapon
from engine.placing.margins import Margins
from engine.table.arrays import Bools, Floats, Ints
from engine.table.stances import Stances

MAX_ENEMIES = 3
MARGIN = 0.2
"""The AI keeps this far inside a range, so that a miniature need not be put down exactly."""
WORST_COVER = 8


def exposure(field: Battlefield, watcher: Combatant, places: Stances) -> tuple[Bools, Bools]:
    """Return whether a watcher would see a figure at each place, and whether in the open."""
    view = field.sight_cache.view(watcher.stance, places, watcher.id)
    return view.sight, view.is_in_the_open


class PlaceRatings:
    """Rates places against the nearest enemies.

    Each is judged from its middle figure, and sight is taken to be mutual.
    """

    def __init__(self, field: Battlefield, unit: Unit, places: Stances) -> None:
        self._field, self._unit, self._places = field, unit, places
        self._views: dict[Unit, View] = {}
        for enemy in field.enemies(unit)[:MAX_ENEMIES]:
            middle = field.nearest(enemy, enemy)
            self._views[enemy] = field.sight_cache.view(middle.stance, places, middle.id, unit.lead.id)

    @cached_property
    def is_sheltered(self) -> Bools:
        """Whether each place is in cover from, or out of sight of, all those enemies."""
        is_open = [each.sight & (each.cover == 0) for each in self._views.values()]
        return np.asarray(~np.array(is_open, dtype=bool).reshape(-1, len(self._places)).any(axis=0))

    def sight_margins(self, margins: Margins) -> Floats:
        sights = np.array([each.sight for each in self._views.values()], dtype=bool)
        return margins.of(sights.reshape(-1, len(self._places)).sum(axis=0) > 0)

    @cached_property
    def danger(self) -> Floats:
        """The unsaved hits that the whole unit would expect to take at each place."""
        total, victim = np.zeros(len(self._places)), self._unit.combatants[-1]
        own_cover = int(self._unit.has("stealthy") or self._unit.is_of("Silmn"))
        for enemy, view in self._views.items():
            kinds = Counter(
                (arm.weapon, each.training.expertise) for each in enemy.combatants for arm in each.profile.arms
            )
            for (weapon, expertise), count in kinds.items():
                total += count * _expected_hits(weapon, expertise, victim, view, np.maximum(view.cover, own_cover))
        return total

    def fire_of(self, combatant: Combatant) -> Floats:
        """Return the unsaved hits that a figure expects on its best target from each place.

        The target is taken to have its present cover, or at most soft cover if it is hidden now.
        """
        field, best = self._field, np.zeros(len(self._places))
        for enemy, view in self._views.items():
            sighting = field.sighting(combatant, enemy)
            cover = sighting.cover if sighting.sight else min(sighting.cover, 1)
            cover += sum(concealment(enemy, cover, best_only=field.options.best_cover_only).values())
            for arm in combatant.profile.arms if not field.opponents(enemy) else ():
                hits = _expected_hits(arm.weapon, combatant.training.expertise, enemy.combatants[-1], view, cover)
                best = np.maximum(best, hits)
        return best


def _expected_hits(weapon: Weapon, expertise: int, victim: Combatant, view: View, cover: Ints | int) -> Floats:
    far, close = (weapon.dice(is_armoured=victim.is_armoured, is_close=each) for each in (False, True))
    has_a_shot = view.sight & (view.range <= weapon.range - MARGIN)
    dice = np.where(view.range <= weapon.close_range - MARGIN, close, far) * has_a_shot
    chances = np.array([hit_chance(expertise + each, expertise) for each in range(WORST_COVER + 1)])
    chance = chances[0 if weapon.has("ignores cover") else np.minimum(cover, WORST_COVER)]
    return np.asarray(dice * chance * Hit().gets_through(victim))
