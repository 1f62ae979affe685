"""The table, shaded by how an ordinary figure standing in the middle of each cell would be seen."""

import numpy as np

from engine.five_parsecs.battlefield import Battlefield
from engine.five_parsecs.figures.combatant import Combatant
from engine.five_parsecs.firing.aim import Aim, Firer
from engine.play.marks import Shading
from engine.play.shading import Cells
from engine.table.arrays import HAIR, NOTHING

CELL = 0.5
THREAT_CELL = 1


def sight_map(field: Battlefield, combatant: Combatant) -> Shading:
    cells = Cells(field.scene, field.table.size, CELL)
    aim = Aim(Firer.standing(field, combatant), cells.places)
    return cells.shade("sight", aim.sight & ~aim.cover, aim.sight)


def threat_map(field: Battlefield) -> Shading:
    """Where some enemy has sight and range from where it stands."""
    cells = Cells(field.scene, field.table.size, THREAT_CELL)
    in_the_open, at_all = np.zeros((2, len(cells.places)), dtype=bool)
    for enemy in field.side("enemy"):
        reach = max((gun.range for gun in enemy.profile.guns), default=-1)
        rows = np.flatnonzero((enemy.stance.range_to(cells.places) <= reach + HAIR) & ~in_the_open)
        if len(rows):
            aim = Aim(Firer.standing(field, enemy), cells.places[rows])
            has_a_line = aim.sight & (aim.friend == NOTHING)
            at_all[rows] |= has_a_line
            in_the_open[rows] |= has_a_line & ~aim.cover
    return cells.shade("threat", in_the_open, at_all)
