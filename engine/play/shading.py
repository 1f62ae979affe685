"""The table as square cells, with an ordinary figure imagined in the middle of each."""

from typing import Literal

import numpy as np

from engine.play.marks import Shading
from engine.table.arrays import Bools
from engine.table.pieces import Figure, Size
from engine.table.scene import Scene
from engine.table.stances import Stances

TROOPER = Figure(id="trooper", side="enemy", at=(-9, -9), elevation=0)
"""An ordinary figure, to be imagined anywhere."""


class Cells:
    def __init__(self, scene: Scene, size: Size, cell: float) -> None:
        self._cell = cell
        columns, rows = (np.arange(cell / 2, side, cell) for side in size)
        self._shape = len(rows), len(columns)
        at = np.stack(np.meshgrid(columns, rows), axis=-1).reshape(-1, 2)
        self.places: Stances = scene.stance(TROOPER).elsewhere(at, scene.surface_at(at))

    def shade(self, role: Literal["sight", "threat"], in_the_open: Bools, at_all: Bools) -> Shading:
        letters = np.where(in_the_open, "o", np.where(at_all, "c", "h")).reshape(self._shape)
        return Shading(role=role, cell=self._cell, rows=tuple("".join(row) for row in letters.tolist()))
