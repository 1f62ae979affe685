"""Where a figure comes to rest when it is put down roughly."""

import math

import numpy as np
import shapely

from engine.table.arrays import Bools, Floats, length
from engine.table.features import SAME_LEVEL, Feature
from engine.table.footing import FloorFinder
from engine.table.pieces import Figure, Side, Table
from engine.table.records import InputError, Point, Position
from engine.table.scene import Scene, scene_of

SEARCHES = ((0.1, 0.02), (2.0, 0.1), (8.0, 0.25))
"""The radius and the spacing of each search for a place, in the order in which they are tried."""
ON_TOP = 0.15
"""A base whose centre is this near an obstacle was put on it. One that overlaps it by less was put against it."""
EDGE_MARGIN = 1.5
EDGE_SPACING = 2.5


def resting_place(table: Table, figure: Figure, at: Point, level: float | None = None) -> Position:
    """Find the nearest place that holds a figure's base, on the floor nearest `level`, or else on the top one.

    A figure that is put on top of an obstacle stays on the side that it came from, if there is room there.
    """
    scene = scene_of(table.terrain)
    obstacle = obstacle_at(table, at)
    others = [(scene.stance(other), 0.0) for other in table.figures if other.id != figure.id]
    floor_finder = FloorFinder(scene, table.size, scene.stance(figure), others)
    for reach, pitch in SEARCHES:
        slides = np.arange(-round(reach / pitch), round(reach / pitch) + 1) * pitch
        offsets = np.stack(np.meshgrid(slides, slides), axis=-1).reshape(-1, 2)
        footing = floor_finder.floors_at(offsets + at, on_grid=False)
        is_open = footing.can_stop & np.isfinite(footing.z)
        if level is not None:
            is_open &= ~_upstairs(scene, offsets + at, footing.z, level, figure.base.reach)
        if obstacle:
            is_on_its_side = is_open & ~_is_beyond(obstacle, figure.at, offsets + at)[:, None]
            is_open = is_on_its_side if is_on_its_side.any() else is_open
        spot, floor = np.nonzero(is_open)
        if len(spot):
            z = footing.z[spot, floor]
            best = np.lexsort([-z if level is None else np.abs(z - level), length(offsets[spot])])[0]
            x, y = offsets[spot[best]] + at
            return round(float(x), 4), round(float(y), 4), round(float(z[best]), 4)
    raise InputError(f"there is no room for {figure.label} there")


def obstacle_at(table: Table, at: Point) -> Feature | None:
    """Find the wall, tree or impassable piece that a base with this centre would be on top of."""
    obstacles = (each for each in scene_of(table.terrain).features if each.is_an_obstacle)
    return next((each for each in obstacles if each.footprint.distance(np.array([at]))[0] <= ON_TOP), None)


def why_shifted(table: Table, figure: Figure, at: Point, place: Position) -> tuple[str, ...]:
    """Tell the player, if an obstacle is why a figure that was put down `at` a point rests at another `place`."""
    obstacle = obstacle_at(table, at)
    if obstacle is None or math.dist(at, place[:2]) <= ON_TOP:
        return ()
    return (f"{figure.label} cannot stop on the {obstacle.piece.label}, so it is placed beside it, where shown.",)


def _is_beyond(obstacle: Feature, start: Point, spots: Floats) -> Bools:
    lines = shapely.linestrings(np.stack([np.broadcast_to(start, spots.shape), spots], axis=1))
    return np.asarray(shapely.intersects(lines, obstacle.footprint.shape))


def _upstairs(scene: Scene, spots: Floats, z: Floats, level: float, reach: float) -> Bools:
    """Tell which floors are storeys of a building above `level`.

    A base that overlaps a building's wall fits on its roof, which is not where a figure below was being put.
    """
    is_upstairs = np.zeros(z.shape, dtype=bool)
    for building in (each for each in scene.features if each.kind == "interior"):
        own = min(building.levels, key=lambda storey: abs(storey - level))
        is_above = (z > own + SAME_LEVEL) & np.isclose(z[..., None], building.levels).any(axis=-1)
        is_upstairs |= (building.footprint.distance(spots) <= reach)[:, None] & is_above
    return is_upstairs


def at_rest(table: Table, figure: Figure, level: float | None) -> Figure:
    """Return the figure at the resting place nearest to where it is."""
    x, y, z = resting_place(table, figure, figure.at, level)
    return figure.model_copy(update={"at": (x, y), "elevation": z})


def free_spot_on_edge(table: Table, side: Side) -> Point:
    """Find the free place nearest the middle of that side's edge."""
    width, depth = table.size
    y = EDGE_MARGIN if side == "player" else depth - EDGE_MARGIN
    columns = sorted(
        (EDGE_SPACING * number for number in range(1, int(width / EDGE_SPACING))), key=lambda x: abs(x - width / 2)
    )
    taken = [figure.at[0] for figure in table.figures if abs(figure.at[1] - y) < EDGE_SPACING]
    return next((x for x in columns if all(abs(x - other) > EDGE_SPACING / 2 for other in taken)), width / 2), y


def with_elevations(table: Table) -> Table:
    """Return the table with every figure's elevation filled in from what it stands on."""
    scene = scene_of(table.terrain)
    for figure in table.figures:
        table = table.including(figure.model_copy(update={"elevation": float(scene.stance(figure).feet[0])}))
    return table
