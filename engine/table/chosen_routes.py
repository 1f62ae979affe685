"""The route that a figure is taken to have followed to a place that a player chose."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from engine.table.arrays import EPSILON, Floats, length
from engine.table.footing import KERB
from engine.table.nav_grid import NavGrid
from engine.table.records import Position
from engine.table.routes import Route, straighten, tighten, walk
from engine.table.scene import Scene
from engine.table.stances import Stances
from engine.table.steps import Walker


def route_through(walker: Walker, stops: Sequence[Position]) -> Route | None:
    """Find the cheapest route through each of the stops in turn."""
    legs, mover = [], walker.floor_finder.mover
    for stop in np.array(stops):
        leg = _leg(replace(walker, floor_finder=replace(walker.floor_finder, mover=mover)), stop)
        if leg is None:
            return None
        legs.append(leg)
        mover = mover.elsewhere(leg.at[-1:], leg.z[-1:])
    if len(legs) == 1:
        return legs[0]
    return walk(walker, np.vstack([legs[0].waypoints, *(leg.waypoints[1:] for leg in legs[1:])]))


def _leg(walker: Walker, end: Floats) -> Route | None:
    mover = walker.floor_finder.mover
    start = np.r_[mover.at[0], mover.feet[0]]
    distance = float(length(end - start))
    routes = [walk(walker, np.stack([start, end]))]
    if not (routes[0] and routes[0].total <= distance + EPSILON and abs(routes[0].z[-1] - end[2]) <= KERB):
        nav_grid = NavGrid(walker, within=distance + walker.allowance)
        _, waypoints = nav_grid.way_to(nav_grid.nodes_beside(mover.elsewhere(end[None, :2], end[2:])))
        found = None if waypoints is None else straighten(walker, np.vstack([waypoints, end]))
        routes.append(found and tighten(walker, found))
    arriving = (route for route in routes if route and abs(route.z[-1] - end[2]) <= KERB)
    return min(arriving, key=lambda route: route.total, default=None)


def in_the_way_of_flight(scene: Scene, mover: Stances, path: Sequence[Position], ceiling: float) -> str | None:
    """Name a piece that a flight along the path cannot clear, if there is one.

    That is a solid that rises more than `ceiling` above the start, or a roof over either end.
    """
    line = shapely.LineString([point[:2] for point in path])
    highest = mover.feet[0] + ceiling + KERB
    for feature in scene.plain_parts:
        if feature.is_solid and feature.bottom < highest:
            is_roofed = feature.piece.roof and min(path[0][2], path[-1][2]) < feature.top - KERB
            is_indoors = feature.encloses(np.array(path)[:, :2], np.array(path)[:, 2]).any()
            shape = feature.footprint.shape.boundary if feature.kind == "interior" else feature.footprint.shape
            if (feature.top > highest or (is_roofed and is_indoors)) and line.intersects(shape):
                return feature.piece.label
    return None
