"""Ground that a unit can Hide in."""

import numpy as np

from engine.fubar.battlefield import Battlefield
from engine.fubar.ground.grades import modifier_of
from engine.fubar.ground.view import BEHIND
from engine.fubar.troops.units import Unit
from engine.table.arrays import Bools
from engine.table.stances import Stances


def at_cover(field: Battlefield, places: Stances) -> Bools:
    """Return whether each place is in an area or beside a solid piece, wherever the enemy may be."""
    is_near = np.zeros(len(places), dtype=bool)
    for feature in (field.scene.features[index] for index in field.scene.near(places, BEHIND)):
        if modifier_of(feature.piece) and feature.is_solid:
            is_near |= (feature.footprint.gap(places.base, places.at, BEHIND) <= BEHIND) & (
                feature.top > places.feet + 0.2
            )
        elif modifier_of(feature.piece):
            is_near |= feature.encloses(places.at, places.feet)
    return is_near


def is_by_cover(field: Battlefield, unit: Unit) -> bool:
    return 2 * sum(bool(at_cover(field, each.stance)[0]) for each in unit.combatants) >= len(unit)
