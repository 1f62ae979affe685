"""A figure's route: walked in small steps to find its exact cost, and pulled straight."""

from dataclasses import dataclass, fields, replace
from itertools import groupby, pairwise

import numpy as np

from engine.table.arrays import EPSILON, NOTHING, Bools, Floats, Ints, direction, length, segment_distance
from engine.table.footing import GRID, KERB
from engine.table.records import Position
from engine.table.steps import Walker

STRIDE = 0.05
DECIMALS = 4


@dataclass(frozen=True, eq=False)
class Route:
    """A path with one row for each small step. The costs are running totals."""

    at: Floats
    z: Floats
    cost: Floats
    effort: Floats
    """The cost with difficult ground charged evenly, so that the efforts of a route's parts add up."""
    can_stop: Bools
    turns: Bools
    owner: Ints
    opening: Ints
    difficult: Bools

    def until(self, step: int) -> "Route":
        return Route(*(getattr(self, field.name)[: step + 1] for field in fields(self)))

    def since(self, step: int) -> "Route":
        rest = Route(*(getattr(self, field.name)[step:] for field in fields(self)))
        return replace(rest, cost=rest.cost - rest.cost[0], effort=rest.effort - rest.effort[0])

    @property
    def total(self) -> float:
        return float(self.cost[-1])

    @property
    def in_difficult(self) -> float:
        return float((length(np.diff(self.at, axis=0)) * (self.difficult[:-1] & self.difficult[1:])).sum())

    @property
    def longest_stretch(self) -> float:
        """The most that it costs to get from one stopping place to the next."""
        return float(np.diff([0, *self.cost[self.can_stop], self.total]).max())

    @property
    def waypoints(self) -> Floats:
        kept = self.turns.copy()
        kept[[0, -1]] = True
        return np.column_stack([self.at[kept], self.z[kept]])

    @property
    def path(self) -> tuple[Position, ...]:
        return tuple((x, y, z) for x, y, z in self.waypoints.round(DECIMALS).tolist())

    def surfaces(self) -> list[int]:
        """List the features whose tops it walks on, in order, with NOTHING for the table."""
        return [owner for owner, _ in groupby(np.where(self.z > KERB, self.owner, NOTHING).tolist())]

    def openings(self) -> list[str]:
        passed = self.opening[1:][self.opening[:-1] * self.opening[1:] < 0]
        return ["door" if abs(code) == 1 else "window" for code in passed]


def walk(walker: Walker, waypoints: Floats) -> Route | None:
    """Follow straight legs from the first waypoint's height, or give None if something bars the way.

    Later heights follow from the terrain, except that a leg straight up or down takes a ladder.
    """
    legs = [waypoints[:1]]
    for start, end in pairwise(waypoints):
        strides = np.arange(STRIDE, float(length(end - start)) - STRIDE / 10, STRIDE)[:, None]
        between = start[:2] + strides * direction(end[:2] - start[:2])
        legs.append(np.vstack([np.column_stack([between, np.zeros(len(between))]), end]))
    points = np.concatenate(legs)
    turns = np.zeros(len(points), dtype=bool)
    turns[np.cumsum([len(leg) for leg in legs]) - 1] = True

    at = points[:, :2]
    footing = walker.floor_finder.floors_at(at, on_grid=False)
    # Just past an edge, a base could still be up or already down. At the end it is on the floor that was meant.
    if (is_meant := np.abs(footing.z[-1] - points[-1, 2]) <= KERB).any():
        footing.z[-1, ~is_meant] = np.inf
    runs = length(np.diff(at, axis=0))
    prices, landings, _ = walker.steps(footing.take(slice(-1)), footing.take(slice(1, None)), runs)
    nearest_floor = np.abs(footing.z - points[:, 2:]).argmin(axis=1)
    for rung in np.flatnonzero((runs < EPSILON) & footing.ladder[1:, 0]):
        landings[rung] = nearest_floor[rung + 1]
        prices[rung] = walker.move_costs.climbing(
            np.abs(np.nan_to_num(footing.z[rung], posinf=1e3) - points[rung + 1, 2])
        )

    floors = [int(nearest_floor[0])]
    for landing in landings.tolist():
        floors.append(landing[floors[-1]])
    walked_on = footing.take((np.arange(len(at)), np.array(floors)))
    plain = np.cumsum([0, *prices[np.arange(len(runs)), floors[:-1]]])
    if not np.isfinite(plain[-1] + walked_on.z[0]):
        return None
    in_difficult = np.cumsum([0, *(runs * (walked_on.difficult[:-1] * 0.5 + walked_on.difficult[1:] * 0.5))])
    cost, effort = walker.move_costs.total(plain, in_difficult), plain + in_difficult * walker.move_costs.difficult_rate
    return Route(
        at,
        walked_on.z,
        cost,
        effort,
        walked_on.can_stop,
        turns,
        walked_on.owner,
        walked_on.opening,
        walked_on.difficult,
    )


def straighten(walker: Walker, waypoints: Floats) -> Route | None:
    """Return the cheapest of the given route, a straight line to its end, and the route without needless turns."""
    straight = _leg(walker, waypoints[0], waypoints[-1])
    if straight and straight.total <= length(waypoints[-1] - waypoints[0]) + EPSILON:
        return straight
    original = walk(walker, waypoints)
    if original is None:
        return straight
    corners, efforts = original.waypoints, original.effort[original.turns]

    def shortcut(first: int, last: int, to_beat: float) -> float | None:
        leg = _leg(walker, corners[first], corners[last])
        return float(leg.effort[-1]) if leg and leg.effort[-1] <= to_beat + STRIDE / 2 else None

    def split(first: int, last: int) -> dict[int, float]:
        """Return the corners to keep after `first`, each with the effort of the leg that ends there."""
        to_beat = float(efforts[last] - efforts[first])
        effort = to_beat if last == first + 1 else shortcut(first, last, to_beat)
        if effort is not None:
            return {last: effort}
        strays = segment_distance(corners[first + 1 : last], corners[first], corners[last])
        middle = first + 1 + int(strays.argmax())
        return split(first, middle) | split(middle, last)

    kept = [(0, 0.0)]
    for corner, effort in split(0, len(corners) - 1).items():
        merged = shortcut(kept[-2][0], corner, kept[-1][1] + effort) if len(kept) > 1 else None
        if merged is not None:
            kept.pop()
        kept.append((corner, effort if merged is None else merged))
    shortened = walk(walker, corners[[corner for corner, _ in kept]])
    return min(
        (route for route in (straight, shortened, original) if route),
        key=lambda route: route.total + len(route.waypoints) * STRIDE / 10,
    )


def tighten(walker: Walker, route: Route) -> Route:
    """Pull each turn of the first move in from its grid point, as far as the terrain allows."""
    for turn in range(1, len(route.waypoints) - 1):
        if route.cost[route.turns][turn] > walker.allowance:
            break
        corners = route.waypoints
        before, corner, after = corners[turn - 1 : turn + 2, :2]
        inwards = direction(direction(before - corner) + direction(after - corner))
        for pull in (GRID, GRID / 2, GRID / 4) if min(length(before - corner), length(after - corner)) > GRID else ():
            corners = route.waypoints
            corners[turn, :2] += pull * inwards
            tighter = walk(walker, corners)
            if tighter and tighter.total < route.total and tighter.longest_stretch <= route.longest_stretch + STRIDE:
                route = tighter if abs(tighter.z[-1] - route.z[-1]) <= KERB else route
    return route


def _leg(walker: Walker, start: Floats, end: Floats) -> Route | None:
    """Walk in a straight line, and return the route if it ends on the level that was meant."""
    route = walk(walker, np.stack([start, end]))
    is_good = route and abs(route.z[-1] - end[2]) <= KERB and route.longest_stretch <= walker.allowance + EPSILON
    return route if is_good else None
