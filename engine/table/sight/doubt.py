"""The small changes to a table that must leave a verdict as it is, if it is not to be a close call."""

from functools import lru_cache, partial

import numpy as np
import shapely

from engine.table.arrays import Floats, unit_vectors
from engine.table.pieces import Figure, Table
from engine.table.records import Point
from engine.table.stances import Stances
from engine.table.terrain import PartFloor, Terrain
from engine.table.walls import SNAP

FIGURE_DOUBT = 0.05
TERRAIN_DOUBT = 0.02
"""The inches by which any figure, any edge of a piece and the top of any wall may be out.

A piece's own uncertainty is added to that of its edges.
"""


def doubt_about(*figures: Figure) -> float:
    """Return how far these figures may be from where they are recorded, in relation to each other."""
    return FIGURE_DOUBT + sum(each.uncertainty for each in figures)


def nudges(firer: Figure, target: Figure, directions: int = 16) -> Floats:
    """Return the steps by which to try moving either figure. Two of each length run along the line of fire."""
    dx, dy = np.subtract(target.at, firer.at)
    steps = unit_vectors(directions, float(np.arctan2(dy, dx)))
    return np.concatenate([size * steps for size in sorted({FIGURE_DOUBT, doubt_about(firer, target)})])


def nudged(firer: Stances, target: Stances, steps: Floats) -> tuple[Stances, Stances]:
    """Pair two figures as they stand, then with the firer moved by each step, and then with the target moved."""
    firers, targets = (
        stance.elsewhere(stance.at + np.vstack([[0, 0], *shifts]), np.repeat(stance.feet, 1 + 2 * len(steps)))
        for stance, shifts in ((firer, (steps, 0 * steps)), (target, (0 * steps, steps)))
    )
    return firers, targets


def with_terrain_in_doubt(table: Table) -> list[Table]:
    """Return the table with every piece as large as it may be, and with every piece as small."""
    return [table.model_copy(update={"terrain": each}) for each in _resized(table.terrain) if each != table.terrain]


@lru_cache(maxsize=2)
def _resized(terrain: tuple[Terrain, ...]) -> list[tuple[Terrain, ...]]:
    return [tuple(_grown(piece, sign) for piece in terrain) for sign in (1, -1)]


def _grown(piece: Terrain, sign: int) -> Terrain:
    """Make a piece larger or smaller by its doubt: its outline, its part floors and the tops of its walls."""
    if piece.crest or piece.marker:
        return piece
    margin = sign * (TERRAIN_DOUBT + piece.uncertainty)
    outline = _widened(piece.outline, margin)
    floors = tuple(
        each.model_copy(update={"outline": _widened(each.outline, margin)}) if isinstance(each, PartFloor) else each
        for each in piece.floors
    )
    if piece.kind == "interior" and piece.walls:
        piece = piece.reshaped(partial(_carried, shapely.Polygon(piece.outline), shapely.Polygon(outline)))
    return _raised(piece, sign * TERRAIN_DOUBT).model_copy(update={"outline": outline, "floors": floors})


def _widened(corners: tuple[Point, ...], margin: float) -> tuple[Point, ...]:
    """Move an outline's edges outwards, or inwards as far as it can bear."""
    old = shapely.Polygon(corners)
    new = old.buffer(max(margin, -0.8 * old.area / old.length), join_style="mitre")
    return tuple((x, y) for x, y in new.exterior.coords[:-1]) if new and isinstance(new, shapely.Polygon) else corners


def _raised(piece: Terrain, rise: float) -> Terrain:
    """Raise a linear piece, and any broken wall. What is missing stays missing, and what is whole stays whole."""
    height = piece.height + rise if piece.kind == "linear" and piece.height > TERRAIN_DOUBT else piece.height

    def raised(z: float) -> float:
        return height if z == piece.height else min(z + rise, height) if z > TERRAIN_DOUBT else z

    walls = (
        each.model_copy(update={"top": tuple((share, raised(z)) for share, z in each.top)}) for each in piece.walls
    )
    return piece.model_copy(update={"height": height, "walls": tuple(walls)})


def _carried(old: shapely.Polygon, new: shapely.Polygon, point: Point) -> Point:
    """Move a point that lies on an outline along with it, so that walls still meet."""
    spot = shapely.Point(point)
    for one, other in (shapely.extract_unique_points([old, new]), (old.exterior, new.exterior)):
        if one.distance(spot) <= SNAP:
            x, y = shapely.shortest_line(other, spot).coords[0]
            return x, y
    return point
