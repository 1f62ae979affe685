"""The table as square cells, with an ordinary figure imagined in the middle of each."""

import math
from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

import numpy as np

from engine.play.marks import Shading
from engine.play.ruleset import Overlay
from engine.table.arrays import EPSILON, Bools, Ints
from engine.table.pieces import Figure, Size
from engine.table.scene import Scene
from engine.table.stances import Stances

ORDINARY_FIGURE = Figure(id="trooper", side="enemy", at=(-9, -9), elevation=0)
"""An ordinary figure, to be imagined anywhere."""


SIGHT_CELL = 0.5
THREAT_CELL = 1
FINEST_UP_TO = 72 * 48
"""The square inches of the largest table that has cells of those sizes. A larger one has a multiple of them."""
MAX_CELLS_AT_ONCE = 5_500

Exposure = Callable[[Stances], tuple[Bools, Bools]]
"""A game's sight rule for one viewer. For each place, it returns whether a figure is seen and whether in the open."""


class Threat(NamedTuple):
    firer: Stances
    range: float
    exposure: Exposure


def shade_sight(scene: Scene, size: Size, exposure: Exposure) -> Shading:
    cells = _Cells(scene, size, SIGHT_CELL)
    cells.expose(np.arange(len(cells.places)), exposure)
    return cells.shade("sight")


def threat_map(scene: Scene, size: Size, threats: Iterable[Threat]) -> Overlay:
    """Shade each cell by its worst exposure to any firer that has the range."""
    cells = _Cells(scene, size, THREAT_CELL)
    for firer, reach, exposure in threats:
        cells.expose(np.flatnonzero((firer.range_to(cells.places) <= reach + EPSILON) & ~cells.in_the_open), exposure)
    key = "In red areas, an enemy has a clear shot. In amber areas, you have cover from every enemy that can fire."
    return Overlay(title="Where the enemy can fire", lines=(key,), marks=(cells.shade("threat"),))


class _Cells:
    def __init__(self, scene: Scene, size: Size, cell: float) -> None:
        self._cell = cell = cell * math.ceil(math.sqrt(math.prod(size) / FINEST_UP_TO))
        columns, rows = (np.arange(cell / 2, side, cell) for side in size)
        self._shape = len(rows), len(columns)
        at = np.stack(np.meshgrid(columns, rows), axis=-1).reshape(-1, 2)
        self.places: Stances = scene.stance(ORDINARY_FIGURE).elsewhere(at, scene.surface_at(at))
        self.seen, self.in_the_open = np.zeros((2, len(at)), dtype=bool)

    def expose(self, cells: Ints, exposure: Exposure) -> None:
        """Add what one viewer sees of those cells."""
        for first in range(0, len(cells), MAX_CELLS_AT_ONCE):
            rows = cells[first : first + MAX_CELLS_AT_ONCE]
            is_seen, is_open = exposure(self.places[rows])
            self.seen[rows] |= is_seen
            self.in_the_open[rows] |= is_open

    def shade(self, role: Literal["sight", "threat"]) -> Shading:
        letters = np.where(self.in_the_open, "o", np.where(self.seen, "c", "h")).reshape(self._shape)
        return Shading(role=role, cell=self._cell, rows=tuple("".join(row) for row in letters.tolist()))
