"""The table, shaded by sight and danger, and the ground that a unit can reach."""

from collections.abc import Iterator

import numpy as np

from engine.play.marks import Mark, Shading
from engine.play.shading import Cells
from engine.squads.marks import reach_of
from engine.table.arrays import HAIR
from engine.tactics.ai.ground import exposure
from engine.tactics.battlefield import Battlefield
from engine.tactics.moving.drives import Drives
from engine.tactics.moving.squads import march_of
from engine.tactics.troops.combatant import Combatant
from engine.tactics.troops.units import Unit

CELL = 0.5
THREAT_CELL = 1


def sight_map(field: Battlefield, combatant: Combatant) -> Shading:
    cells = Cells(field.land.scene, field.table.size, CELL)
    is_seen, is_open = exposure(field, combatant, cells.places)
    return cells.shade("sight", is_open, is_seen)


def threat_map(field: Battlefield) -> Shading:
    """Each unit is taken to be its figure with the longest reach."""
    cells = Cells(field.land.scene, field.table.size, THREAT_CELL)
    in_the_open, at_all = np.zeros((2, len(cells.places)), dtype=bool)
    for unit in field.units("enemy"):
        reach, firer = max(
            ((arm.weapon.range, each.index) for each in unit.combatants for arm in each.profile.guns), default=(-1, 0)
        )
        rows = np.flatnonzero(
            (field.combatants[firer].stance.range_to(cells.places) <= field.far(reach) + HAIR) & ~in_the_open
        )
        if len(rows):
            is_seen, is_open = exposure(field, field.combatants[firer], cells.places[rows])
            at_all[rows] |= is_seen
            in_the_open[rows] |= is_open
    return cells.shade("threat", in_the_open, at_all)


def reach_marks(field: Battlefield, unit: Unit) -> Iterator[Mark]:
    """Where some figure of it could end."""
    if unit.markers.away:
        return
    if unit.is_a_vehicle:
        drives = Drives(field, unit.lead)
        at, rings = drives.at, (drives.may_fire, drives.cost >= 0)
    else:
        march = march_of(field, unit.combatants)
        at, rings = march.places.at, (np.isfinite(march.walking.min(axis=0)), np.isfinite(march.running.min(axis=0)))
    yield from reach_of(unit, at[rings[0]], at[rings[1]], "Move Out" if unit.is_a_vehicle else "Dash")
