"""A figure shoved along the ground."""

from typing import NamedTuple

import numpy as np

from engine.table.arrays import Floats, direction
from engine.table.footing import KERB, FloorFinder
from engine.table.records import Position
from engine.table.routes import DECIMALS, STRIDE


class Slide(NamedTuple):
    end: Position
    distance: float


def slide(floor_finder: FloorFinder, towards: Floats, distance: float) -> Slide:
    """Push a figure in a straight line, stopping short of solids, figures, the table's edge and drops.

    Slopes and difficult ground do not slow it.
    """
    mover = floor_finder.mover
    along = np.linspace(0, distance, max(1, round(distance / STRIDE)) + 1)
    points = mover.at[0] + along[:, None] * direction(towards)
    footing = floor_finder.floors_at(points, on_grid=False)
    z, reached = float(mover.feet[0]), 0
    for step in range(1, len(points)):
        floor = int(np.abs(footing.z[step] - z).argmin())
        if abs(footing.z[step, floor] - z) > KERB + STRIDE or not footing.can_stop[step, floor]:
            break
        z, reached = float(footing.z[step, floor]), step
    x, y = points[reached].round(DECIMALS).tolist()
    return Slide((x, y, round(z, DECIMALS)), float(along[reached]))
