"""How far it is to a goal, counted round obstacles."""

import numpy as np

from engine.table.arrays import Floats, Ints, direction
from engine.table.nav_grid import NavGrid
from engine.table.stances import Stances

HORIZON = 16
"""Obstacles further off than this make no difference yet."""
SIDEWAYS = 6
NO_WAY = 1000


def grid_extent(start: Floats, points: Floats, reach: float, goal: Stances | None) -> Floats:
    """Return the extent of a grid from `start` that holds all within reach of the points.

    With a goal, it also holds the first part of the way there.
    """
    corners = [points - reach, points + reach]
    if goal is not None:
        offset = goal.at[0] - start
        far = start + direction(offset) * min(float(np.hypot(*offset)), HORIZON)
        corners += [np.array([start, far]) + side * SIDEWAYS for side in (-1, 1)]
    offsets = np.concatenate(corners) - start
    return np.array([-offsets.min(axis=0), offsets.max(axis=0)])


def way_left(nav_grid: NavGrid, nodes: Ints, places: Stances, goal: Stances, near_enough: float) -> Floats:
    """Return the distance to the goal from each place, which is at or beside the node in the same row.

    Where there is no way, the distance is greater than that of any way.
    """
    gaps = np.maximum(nav_grid.stances(nav_grid.stops).gap_to(goal), 0)
    start = float(nav_grid.walker.floor_finder.mover.gap_to(goal)[0])
    radius = max(near_enough, start - HORIZON + 2, gaps.min(initial=np.inf) + 0.3)
    remaining = nav_grid.way_to(nav_grid.stops[gaps <= radius])[0][nodes]
    straight = places.range_to(goal)
    return np.where(np.isfinite(remaining) & (nodes >= 0), remaining + np.minimum(straight, radius), NO_WAY + straight)
