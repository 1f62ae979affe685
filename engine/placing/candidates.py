"""The places where a figure could end its move, and picking the best of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.table.approach import approach
from engine.table.arrays import HAIR, Bools, Floats
from engine.table.network import Network
from engine.table.routes import DECIMALS, Route
from engine.table.stances import Stances
from engine.table.steps import Walker

STAY = 0
MOST_TRIES = 30


class Score(NamedTuple):
    """Higher is better. The reason is given when the chosen place scores above zero."""

    values: Floats | Bools
    reason: str | None = None


@dataclass(frozen=True)
class Choice:
    route: Route | None
    """None for staying put."""
    reasons: tuple[str, ...]


class Candidates:
    """Staying put, then each step of the cheapest route to a goal, then the grid places within reach."""

    def __init__(self, walker: Walker, goal: Stances) -> None:
        self.allowance = walker.allowance
        mover, network = walker.surveyor.mover, Network(walker)
        self._reach = network.reach(walker.allowance)
        way = approach(network, goal)
        self._course = course = way.route
        self.can_arrive = way.arrives

        self._steps = np.empty(0, dtype=int)
        at, feet, cost = [mover.at], [mover.feet], [np.zeros_like(mover.feet)]
        if course:
            self._steps = np.flatnonzero(course.can_stop & (course.cost > 0) & (course.cost <= self.allowance + HAIR))
            at, feet, cost = (
                [*at, course.at[self._steps]],
                [*feet, course.z[self._steps]],
                [*cost, course.cost[self._steps]],
            )
        self._grid = np.flatnonzero(self._reach.nodes != network.start)
        grid = self._reach.places[self._grid]

        # Judged just as an order will give them, since the best place often lies on the very edge of cover.
        self.places = mover.elsewhere(
            np.concatenate([at[0], np.concatenate([*at[1:], grid.at]).round(DECIMALS)]),
            np.concatenate([*feet, grid.feet]).round(DECIMALS),
        )
        self.cost: Floats = np.concatenate([*cost, self._reach.cost[self._grid]])
        self.on_course: Floats = np.concatenate([*cost, np.zeros(len(grid))])
        """How far along the cheapest route each place is; 0 for those off it."""
        left = np.nan_to_num(way.remaining, posinf=1e3)
        self.headway: Floats = np.concatenate([*cost, left[network.start] - left[self._reach.nodes[self._grid]]])
        """How much of the way to the goal each place saves, counted round obstacles."""

    @property
    def moves(self) -> Bools:
        return self.cost > 0

    def best(self, allowed: Bools, scores: Sequence[Score]) -> Choice | None:
        """The allowed place with the highest first score, ties going to the next score and at last to the nearest."""
        rows = np.flatnonzero(allowed)
        keys = [self.cost[rows], *(-np.round(score.values[rows].astype(float), 4) for score in reversed(scores))]
        for place in rows[np.lexsort(keys)][:MOST_TRIES]:
            route = self._route(int(place))
            if place == STAY or (route and route.total <= self.allowance + HAIR):
                return Choice(
                    route, tuple(score.reason for score in scores if score.reason and score.values[place] > 0)
                )
        return None

    def _route(self, place: int) -> Route | None:
        if place == STAY:
            return None
        if self._course and place <= len(self._steps):
            return self._course.until(int(self._steps[place - 1]))
        return self._reach.route(int(self._grid[place - 1 - len(self._steps)]))
