"""The table, shaded by how an ordinary figure standing in the middle of each cell would be seen."""

from typing import Literal

import numpy as np

from engine.five_parsecs.battlefield import TROOPER, Battlefield
from engine.five_parsecs.figures.fighter import Fighter
from engine.five_parsecs.firing.aim import Aim, Firer
from engine.play.marks import Shading
from engine.table.arrays import HAIR, NOTHING, Bools
from engine.table.stances import Stances

CELL = 0.5
THREAT_CELL = 1


class _Cells:
    def __init__(self, field: Battlefield, cell: float) -> None:
        self._cell = cell
        columns, rows = (np.arange(cell / 2, side, cell) for side in field.table.size)
        self._shape = len(rows), len(columns)
        at = np.stack(np.meshgrid(columns, rows), axis=-1).reshape(-1, 2)
        self.places: Stances = field.scene.stance(TROOPER).elsewhere(at, field.scene.surface_at(at))

    def shade(self, role: Literal["sight", "threat"], in_the_open: Bools, at_all: Bools) -> Shading:
        letters = np.where(in_the_open, "o", np.where(at_all, "c", "h")).reshape(self._shape)
        return Shading(role=role, cell=self._cell, rows=tuple("".join(row) for row in letters.tolist()))


def sight_map(field: Battlefield, fighter: Fighter) -> Shading:
    cells = _Cells(field, CELL)
    aim = Aim(Firer.standing(field, fighter), cells.places)
    return cells.shade("sight", aim.sight & ~aim.cover, aim.sight)


def threat_map(field: Battlefield) -> Shading:
    """Where some enemy has sight and range from where it stands."""
    cells = _Cells(field, THREAT_CELL)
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
