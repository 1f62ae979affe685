"""Base contact between figures."""

import numpy as np
import shapely

from engine.table.arrays import EPSILON, Bools, Floats
from engine.table.scene import Scene
from engine.table.shapes import CONTACT
from engine.table.sight.visibility import is_in_sight
from engine.table.stances import Stances

CONTACT_STEP = 0.6
"""The most that two touching bases differ in height, as they do on a hillside."""


def touching(scene: Scene, one: Stances, other: Stances) -> Bools:
    """Tell which pairs are in base contact.

    A gap of exactly CONTACT counts. Figures on the two sides of a thin wall do not touch.
    """
    one, other = one.paired_with(other)
    close = (one.gap_to(other) <= CONTACT + EPSILON) & (np.abs(one.feet - other.feet) <= CONTACT_STEP)
    if close.any():
        close[close] = is_in_sight(scene, one[close], other[close])
    return close


def spots_touching(mover: Stances, target: Stances, count: int = 96) -> Floats:
    """Return centres, evenly spread round the target, at which the mover's base just touches it."""
    cores = (mover.base.corners[:, None] + target.base.corners).reshape(-1, 2) + target.at[0]
    reach = mover.base.radius + target.base.radius + CONTACT / 5
    ring = shapely.MultiPoint(cores).convex_hull.buffer(reach, quad_segs=32).exterior
    return shapely.get_coordinates(shapely.line_interpolate_point(ring, np.arange(count) / count, normalized=True))
