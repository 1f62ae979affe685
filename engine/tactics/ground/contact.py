"""Contact between figures, and with terrain features (pages 14 and 40)."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from engine.squads.setting_down import PlaceScore
from engine.table.arrays import EPSILON, Bools, Floats
from engine.table.contact import CONTACT_STEP, touching
from engine.table.features import Feature
from engine.table.lines import Lines
from engine.table.records import Point
from engine.table.stances import Stances, spot_at
from engine.tactics.battlefield import Battlefield
from engine.tactics.ground.landscape import Landscape
from engine.tactics.troops.combatant import Combatant
from engine.tactics.troops.units import Unit

INSIDE_SCORE = 6
"""A figure is placed up to this many inches further off to be in a feature."""
WIDEST_BARRICADE = 0.6
MAX_WALL_GAP = 0.4
BESIDE = 0.5
"""A base with tabs counts as touching a hull, a marker or a wall within this distance."""


class Contact(NamedTuple):
    opponent: Combatant
    is_across_a_wall: bool


def across_a_wall(land: Landscape, one: Stances, two: Stances) -> Bools:
    """Return whether each pair stand opposite each other at a narrow barricade."""
    one, two = one.paired_with(two)
    lines, walled = Lines.between(one, two), np.zeros(len(one))
    for wall in land.walls:
        walled += lines.through(wall.footprint, wall.bottom, wall.top).inside * (wall.top < one.heads)
    is_level = np.abs(one.feet - two.feet) <= CONTACT_STEP
    return is_level & (walled > EPSILON) & (walled <= WIDEST_BARRICADE) & (lines.length - walled <= MAX_WALL_GAP)


def meets(land: Landscape, one: Stances, two: Stances) -> Bools:
    return touching(land.solids, one, two) | across_a_wall(land, one, two)


def contacts(field: Battlefield, combatant: Combatant) -> list[Contact]:
    is_near = field.ranges(combatant) <= WIDEST_BARRICADE + MAX_WALL_GAP
    near = (other for other in field.combatants if is_near[other.index] and other.side != combatant.side)
    return [
        Contact(other, bool(across_a_wall(field.land, combatant.stance, other.stance)[0]))
        for other in near
        if meets(field.land, combatant.stance, other.stance)[0]
    ]


def is_in(feature: Feature, places: Stances) -> Bools:
    """Return whether each place is in a feature, or touches one that cannot be entered (page 77)."""
    can_be_entered = feature.kind in ("area", "field", "interior") and not feature.piece.impassable
    if can_be_entered:
        return feature.footprint.contains(places.at)
    return feature.footprint.gap(places.base, places.at, within=BESIDE) <= BESIDE


def occupies(unit: Unit, feature: Feature) -> bool:
    return any(is_in(feature, combatant.stance)[0] for combatant in unit.combatants)


def gap_to_point(combatants: Iterable[Combatant], point: Floats | tuple[float, float]) -> float:
    spot = spot_at(point)
    return min(float(combatant.stance.gap_to(spot)[0]) for combatant in combatants)


def placement_in(feature: Feature) -> tuple[Point, PlaceScore]:
    """Return the point and the scoring that set a unit down in a feature, or against it."""
    middle = feature.footprint.shape.representative_point()
    return (middle.x, middle.y), lambda places: INSIDE_SCORE * is_in(feature, places).astype(float)
