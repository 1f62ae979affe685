"""Where a figure comes to rest when a finger drops it."""

import numpy as np

from engine.table.arrays import length
from engine.table.footing import Surveyor
from engine.table.pieces import Figure, Table
from engine.table.records import InputError, Point, Position
from engine.table.scene import scene_of

SLIDE = 2.0


def resting_place(table: Table, figure: Figure, at: Point, level: float | None = None) -> Position:
    """The nearest place that holds its base, on the floor nearest `level`, or else on the top one."""
    scene = scene_of(table.terrain)
    others = [(scene.stance(other), 0.0) for other in table.figures if other.id != figure.id]
    slides = np.arange(-SLIDE, SLIDE + 0.01, 0.1).round(1)
    offsets = np.stack(np.meshgrid(slides, slides), axis=-1).reshape(-1, 2)
    footing = Surveyor(scene, table.size, scene.stance(figure), others).survey(offsets + at, on_grid=False)
    spot, floor = np.nonzero(footing.can_stop & np.isfinite(footing.z))
    if not len(spot):
        raise InputError(f"there is no room for {figure.label} there")
    z = footing.z[spot, floor]
    best = np.lexsort([-z if level is None else np.abs(z - level), length(offsets[spot])])[0]
    x, y = offsets[spot[best]] + at
    return round(float(x), 3), round(float(y), 3), round(float(z[best]), 3)
