"""The cheapest way into base contact with another figure, over as many moves as it takes."""

from dataclasses import dataclass

import numpy as np

from engine.table.arrays import Floats, direction, length
from engine.table.contact import CONTACT_STEP, spots_touching, touching
from engine.table.nav_grid import MAX_EXTENT, NavGrid
from engine.table.records import Position
from engine.table.routes import DECIMALS, Route, straighten, tighten, walk
from engine.table.stances import Stances
from engine.table.steps import Walker

DETOUR_PER_INCH_NEARER = 50
"""Inches of walking that are worth one inch nearer a figure that cannot be reached."""
HORIZON = 36
"""The way to a figure that is further off is worked out only this far. The rest is taken to be open."""
SIDEWAYS = 12
"""A way is first looked for within this distance of the straight line."""


@dataclass(frozen=True, eq=False)
class Approach:
    nav_grid: NavGrid
    route: Route | None
    remaining: Floats
    """The effort left from each of the grid's nodes."""
    arrives: bool
    """Whether the route ends in contact, or at the horizon. If there is no way, it only goes as near as it can."""


def approach(walker: Walker, target: Stances) -> Approach:
    """Find the way on a grid that holds the whole of one move. The grid is widened only if there is no way on it."""
    start, spots = walker.floor_finder.mover.at[0], _contact_spots(walker, target)
    offset = target.at[0] - start
    ahead = direction(offset) * min(float(length(offset)), HORIZON)
    room = max(SIDEWAYS, walker.allowance + 1)
    nav_grid = NavGrid(walker, np.maximum([-ahead, ahead], 0) + room)
    if way := _all_the_way(nav_grid, target, spots):
        return way
    if (nav_grid.extent < np.minimum([start, walker.floor_finder.size - start], MAX_EXTENT)).any():
        nav_grid = NavGrid(walker)
        way = _all_the_way(nav_grid, target, spots)
    return way or _as_near_as_can_be(nav_grid, target)


def _all_the_way(nav_grid: NavGrid, target: Stances, spots: Stances) -> Approach | None:
    walker = nav_grid.walker
    if not nav_grid.covers(target.at[0]):
        gaps = nav_grid.stances(nav_grid.stops).gap_to(target)
        is_beyond = gaps <= walker.floor_finder.mover.gap_to(target)[0] - HORIZON
        remaining, waypoints = nav_grid.way_to(nav_grid.stops[is_beyond])
        return None if waypoints is None else Approach(nav_grid, straighten(walker, waypoints), remaining, True)

    remaining, waypoints = nav_grid.way_to(nav_grid.nodes_beside(spots))
    # The grid misses narrow gaps and charges for every bit of difficult ground, so a straight line may do better.
    routes = [_ending_at(walker, nav_grid.waypoints(np.array([nav_grid.start])), spots)] if len(spots) else []
    if waypoints is not None:
        routes.append(_by_way_of(walker, waypoints, spots))
    possible = [route for route in routes if route and route.longest_stretch <= walker.allowance]
    if possible or (waypoints is not None and routes[-1]):
        return Approach(nav_grid, min(possible, key=lambda route: route.total, default=routes[-1]), remaining, True)
    return None


def _as_near_as_can_be(nav_grid: NavGrid, target: Stances) -> Approach:
    nodes, efforts = nav_grid.reachable()
    nearest = (nav_grid.stances(nodes).range_to(target) + efforts / DETOUR_PER_INCH_NEARER).argmin()
    remaining, waypoints = nav_grid.way_to(nodes[[nearest]])
    return Approach(nav_grid, None if waypoints is None else straighten(nav_grid.walker, waypoints), remaining, False)


def nearest_contact(walker: Walker, target: Stances, point: Floats) -> Position | None:
    """Find the place nearest to a point at which the mover's base would touch the target's."""
    spots = _contact_spots(walker, target)
    if not len(spots):
        return None
    x, y, z = _nearest(spots, point).round(DECIMALS).tolist()
    return x, y, z


def _contact_spots(walker: Walker, target: Stances) -> Stances:
    floor_finder = walker.floor_finder
    ring = spots_touching(floor_finder.mover, target)
    footing = floor_finder.floors_at(ring, on_grid=False)
    spot, floor = np.nonzero(footing.can_stop & (np.abs(footing.z - target.feet[0]) <= CONTACT_STEP))
    spots = floor_finder.mover.elsewhere(ring[spot], footing.z[spot, floor])
    return spots[touching(floor_finder.scene, spots, target)]


def _nearest(spots: Stances, point: Floats) -> Floats:
    ends = np.column_stack([spots.at, spots.feet])
    return np.asarray(ends[np.linalg.norm(ends - point, axis=1).argmin()])


def _ending_at(walker: Walker, waypoints: Floats, spots: Stances) -> Route | None:
    """Walk through the waypoints, and then straight to the nearest spot."""
    end = _nearest(spots, waypoints[-1])
    route = walk(walker, np.vstack([waypoints, end]))
    return route if route and route.can_stop[-1] and abs(route.z[-1] - end[2]) <= CONTACT_STEP else None


def _by_way_of(walker: Walker, waypoints: Floats, spots: Stances) -> Route | None:
    route = straighten(walker, np.vstack([waypoints, _nearest(spots, waypoints[-1])]))
    if route is None:
        return straighten(walker, waypoints)
    is_close = route.total <= 2 * walker.allowance
    squarely = _ending_at(walker, route.waypoints[:-1], spots) if is_close else None
    return tighten(walker, squarely if squarely and squarely.total < route.total else route)
