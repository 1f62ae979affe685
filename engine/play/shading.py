"""The table as square cells, with an ordinary figure imagined in the middle of each."""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

import numpy as np

from engine.play.marks import Shading
from engine.play.ruleset import Overlay
from engine.table.arrays import EPSILON, Bools
from engine.table.pieces import Figure, Size
from engine.table.scene import Scene
from engine.table.stances import Stances

ORDINARY_FIGURE = Figure(id="trooper", side="enemy", at=(-9, -9), elevation=0)
"""An ordinary figure, to be imagined anywhere."""


SIGHT_CELL = 0.5
THREAT_CELL = 1

Exposure = Callable[[Stances], tuple[Bools, Bools]]
"""A game's sight rule for one viewer. For each place, it returns whether a figure is seen and whether in the open."""


class Threat(NamedTuple):
    firer: Stances
    range: float
    exposure: Exposure


def shade_sight(scene: Scene, size: Size, exposure: Exposure) -> Shading:
    cells = _Cells(scene, size, SIGHT_CELL)
    return cells.shade("sight", *exposure(cells.places))


def threat_map(scene: Scene, size: Size, threats: Iterable[Threat]) -> Overlay:
    """Shade each cell by its worst exposure to any firer that has the range."""
    cells = _Cells(scene, size, THREAT_CELL)
    seen, in_the_open = np.zeros((2, len(cells.places)), dtype=bool)
    for firer, reach, exposure in threats:
        rows = np.flatnonzero((firer.range_to(cells.places) <= reach + EPSILON) & ~in_the_open)
        if len(rows):
            is_seen, is_open = exposure(cells.places[rows])
            seen[rows] |= is_seen
            in_the_open[rows] |= is_open
    key = "Red is in the open to some enemy where it stands now, and amber in cover from all who can fire there."
    return Overlay(title="Where the enemy can fire", lines=(key,), marks=(cells.shade("threat", seen, in_the_open),))


class _Cells:
    def __init__(self, scene: Scene, size: Size, cell: float) -> None:
        self._cell = cell
        columns, rows = (np.arange(cell / 2, side, cell) for side in size)
        self._shape = len(rows), len(columns)
        at = np.stack(np.meshgrid(columns, rows), axis=-1).reshape(-1, 2)
        self.places: Stances = scene.stance(ORDINARY_FIGURE).elsewhere(at, scene.surface_at(at))

    def shade(self, role: Literal["sight", "threat"], seen: Bools, in_the_open: Bools) -> Shading:
        letters = np.where(in_the_open, "o", np.where(seen, "c", "h")).reshape(self._shape)
        return Shading(role=role, cell=self._cell, rows=tuple("".join(row) for row in letters.tolist()))
