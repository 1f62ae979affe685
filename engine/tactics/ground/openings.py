"""The door or window that a shot leaves a building by (page 32)."""

import numpy as np
import shapely

from engine.table.arrays import length
from engine.table.features import SAME_LEVEL
from engine.table.scene import Scene
from engine.table.stances import Stances
from engine.table.terrain import Opening


def opening_on(scene: Scene, firer: Stances, line: shapely.LineString) -> Opening | None:
    """Return the opening of the firer's building that the line passes through. A gap in a low wall is none."""
    eye, sheets = firer.eyes[0], scene.occluders
    for index in scene.near(firer, 0):
        building = scene.features[int(index)]
        if not building.encloses(firer.at, firer.feet)[0]:
            continue
        is_wall = (sheets.owner == index) & (sheets.bottom <= eye)
        ends = (sheets.start, sheets.start_top), (sheets.end, sheets.end_top)
        jambs = np.concatenate([points[is_wall & (tops > eye)] for points, tops in ends])
        for gap, span in building.doorways:
            is_level = gap.sill <= eye - building.bottom <= (gap.top or np.inf)
            is_framed = (length(jambs[:, None] - np.array([gap.start, gap.end])) <= 2 * SAME_LEVEL).any()
            if is_level and is_framed and span.shape.distance(line) <= SAME_LEVEL:
                return gap
    return None
