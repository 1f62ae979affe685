"""The table, shaded by sight and danger, and the ground that a unit can reach."""

from collections.abc import Iterator

import numpy as np

from engine.fubar.battlefield import Battlefield
from engine.fubar.moving.drives import Drives
from engine.fubar.moving.infantry import march_of
from engine.fubar.moving.paces import free_to_move, moves_left
from engine.fubar.troops.combatant import Combatant
from engine.fubar.troops.units import Unit
from engine.play.marks import Mark, Shading
from engine.play.shading import Cells
from engine.squads.marks import reach_of

CELL = 0.5
THREAT_CELL = 1


def sight_map(field: Battlefield, combatant: Combatant) -> Shading:
    cells = Cells(field.scene, field.table.size, CELL)
    view = field.lookout.view(combatant.stance, cells.places, combatant.id)
    return cells.shade("sight", view.sight & (view.cover == 0), view.sight)


def threat_map(field: Battlefield) -> Shading:
    """Each unit is taken to be its figure with the longest reach."""
    cells = Cells(field.scene, field.table.size, THREAT_CELL)
    in_the_open, at_all = np.zeros((2, len(cells.places)), dtype=bool)
    for unit in field.blues_foes:
        reaches = {
            each: max(arm.weapon.range for arm in each.profile.arms) for each in unit.combatants if each.profile.arms
        }
        for firer in sorted(reaches, key=lambda each: -reaches[each])[:1]:
            view = field.lookout.view(firer.stance, cells.places, firer.id)
            is_under_fire = view.sight & (view.range <= reaches[firer])
            at_all |= is_under_fire
            in_the_open |= is_under_fire & (view.cover == 0)
    return cells.shade("threat", in_the_open, at_all)


def reach_marks(field: Battlefield, unit: Unit) -> Iterator[Mark]:
    """Where some figure of it could end, with the best of luck in difficult ground."""
    moves, movers = moves_left(unit), free_to_move(unit)
    if unit.is_a_vehicle and moves:
        drives = Drives(field, unit.lead, moves)
        yield from reach_of(unit, drives.at[drives.is_one_move], drives.at, "Full speed")
    elif moves and movers:
        marches = [march_of(field, movers, each, guess=1) for each in sorted({1, moves})]
        near, far = (each.places.at[np.isfinite(each.running.min(axis=0))] for each in (marches[0], marches[-1]))
        yield from reach_of(unit, near, far, "Two moves")
