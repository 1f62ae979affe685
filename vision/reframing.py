"""Moves anchors, terrain and figures to a table of another size, or to one seen from another edge."""

from collections.abc import Iterable

import numpy as np

from engine.table.arrays import Floats
from engine.table.pieces import OVERHANG, Size, Table
from engine.table.records import Point
from engine.table.terrain import Terrain
from vision.kit import Kit


def resized(kit: Kit, size: Size, print_scale: float | None = None) -> Kit:
    """Return the kit for another table size or print scale.

    Each anchor stays with its corner. A shrunken card puts its tag that much nearer to the corner.
    """
    scale = print_scale or kit.print_scale

    def moved(at: Point) -> Point:
        is_far = np.greater(at, np.divide(kit.size, 2))
        old_corner, new_corner = np.where(is_far, kit.size, 0), np.where(is_far, size, 0)
        x, y = (new_corner + (at - old_corner) * scale / kit.print_scale).round(4).tolist()
        return x, y

    anchors = [anchor.model_copy(update={"at": moved(anchor.at)}) for anchor in kit.anchors]
    return kit.changed(size=size, anchors=anchors, print_scale=scale)


def carried_over(terrain: Iterable[Terrain], old: Size, size: Size) -> list[Terrain]:
    """Return the pieces for a table of the new size.

    A piece stays where it is unless a side that has shrunk leaves it hanging over. Then it is moved in, or left out if
    it is too long to fit.
    """
    carried = []
    for piece in terrain:
        low, high = np.min(piece.outline, axis=0), np.max(piece.outline, axis=0)
        is_over = np.less(size, old) & (high > np.add(size, OVERHANG))
        if not is_over.any():
            carried.append(piece)
        elif not (is_over & (high - low > np.add(size, 2 * OVERHANG))).any():
            carried.append(_moved(piece, np.where(is_over, np.maximum(size - high, -low - OVERHANG), 0)))
    return carried


def spread(piece: Terrain, old: Size, size: Size) -> Terrain:
    """Move a piece so that its middle is the same share of the way across the new table."""
    return _moved(piece, np.mean(piece.outline, axis=0) * (np.divide(size, old) - 1))


def spread_figures(table: Table, size: Size) -> Table:
    """Give the table a new size, with its figures and objectives the same share of the way across it as before."""
    if size == table.size:
        return table

    def scaled(point: Point) -> Point:
        x, y = np.clip(np.multiply(point, size) / table.size, 0, size).round(4).tolist()
        return x, y

    figures = tuple(each.model_copy(update={"at": scaled(each.at), "elevation": None}) for each in table.figures)
    objectives = tuple(each.model_copy(update={"at": scaled(each.at)}) for each in table.objectives)
    return table.model_copy(update={"size": size, "figures": figures, "objectives": objectives})


def stretched(piece: Terrain, old: Size, size: Size) -> Terrain:
    """Scale a piece's place and shape with the table, so that it covers the same part of a picture of the table."""

    def scaled(point: Point) -> Point:
        return round(point[0] * size[0] / old[0], 4), round(point[1] * size[1] / old[1], 4)

    at, heading = piece.pose
    return piece.reshaped(scaled).model_copy(update={"at": list(scaled(at)), "heading": heading})


def _moved(piece: Terrain, by: Floats) -> Terrain:
    at, heading = piece.pose
    x, y = (at + by).round(4).tolist()
    return piece.picked_up().placed((x, y), heading, piece.elevation)


def from_the_next_edge(kit: Kit) -> Kit:
    """Return the kit for a player who has walked round to what was the right-hand edge."""
    moved = (each.model_copy(update={"at": seen_from_the_next_edge(each.at, kit.size)}) for each in kit.anchors)
    anchors = [each.model_copy(update={"heading": (each.heading - 90) % 360}) for each in moved]
    objectives = [each.model_copy(update={"at": seen_from_the_next_edge(each.at, kit.size)}) for each in kit.objectives]
    return kit.changed(size=kit.size[::-1], anchors=anchors, objectives=objectives)


def seen_from_the_next_edge(at: Point, size: Size) -> Point:
    return at[1], round(size[0] - at[0], 4)
