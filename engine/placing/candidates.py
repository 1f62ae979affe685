"""The places where a figure could end its move, and picking the best of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.placing.landmarks import is_at_a_landmark
from engine.table.approach import approach
from engine.table.arrays import EPSILON, Bools, Floats, Ints, length
from engine.table.footing import GRID
from engine.table.routes import DECIMALS, Route
from engine.table.stances import Stances
from engine.table.steps import Walker

STAY = 0
MAX_TRIES = 30
MIN_MOVE = 0.25
"""The shortest move that a hand could make with a miniature. Only a move into contact may be shorter."""
DETOUR = 0.5
"""How much further a figure goes for an equally good place that is easier to say."""


class LazyValues:
    """A value for each place, worked out only for those that are asked about."""

    def __init__(self, count: int, work_out: Callable[[Ints], Floats | Bools]) -> None:
        self._values, self._work_out = np.full(count, np.nan), work_out

    def __getitem__(self, rows: Ints) -> Floats:
        if len(unknown := rows[np.isnan(self._values[rows])]):
            self._values[unknown] = self._work_out(unknown)
        return self._values[rows]

    def then(self, change: Callable[[Floats], Floats | Bools]) -> "LazyValues":
        return LazyValues(len(self._values), lambda rows: change(self[rows]))

    def among(self, allowed: Bools) -> Bools:
        """Return the allowed places where the value is above zero."""
        kept = allowed.copy()
        kept[allowed] = self[np.flatnonzero(allowed)] > 0
        return kept


class Score(NamedTuple):
    """A value for each place, where higher is better. The reason is given when the chosen place scores above zero."""

    values: Floats | Bools | LazyValues
    reason: str | None = None


@dataclass(frozen=True)
class Choice:
    route: Route | None
    """The route to the place, or None for staying put."""
    reasons: tuple[str, ...]


class Candidates:
    """The places to choose from: staying put, each step of the cheapest route to a goal, and the grid in reach."""

    def __init__(self, walker: Walker, goal: Stances) -> None:
        self.allowance, self._scene = walker.allowance, walker.floor_finder.scene
        way = approach(walker, goal)
        mover, nav_grid = walker.floor_finder.mover, way.nav_grid
        self._reach = nav_grid.reach(walker.allowance)
        self._course = course = way.route
        self.can_arrive = way.arrives

        self._steps = np.empty(0, dtype=int)
        at, feet, cost = [mover.at], [mover.feet], [np.zeros_like(mover.feet)]
        if course:
            self._steps = np.flatnonzero(
                course.can_stop & (course.cost > 0) & (course.cost <= self.allowance + EPSILON)
            )
            at, feet, cost = (
                [*at, course.at[self._steps]],
                [*feet, course.z[self._steps]],
                [*cost, course.cost[self._steps]],
            )
        self._grid = np.flatnonzero((self._reach.nodes != nav_grid.start) & self._worth_judging(walker))
        grid = self._reach.places[self._grid]

        # Judged just as an order will give them, since the best place often lies on the very edge of cover.
        self.places = mover.elsewhere(
            np.concatenate([at[0], np.concatenate([*at[1:], grid.at]).round(DECIMALS)]),
            np.concatenate([*feet, grid.feet]).round(DECIMALS),
        )
        self.cost: Floats = np.concatenate([*cost, self._reach.cost[self._grid]])
        self.on_course: Floats = np.concatenate([*cost, np.zeros(len(grid))])
        """How far along the cheapest route each place is; 0 for those off it."""
        self._is_too_short = self.moves & (length(self.places.at - mover.at) < MIN_MOVE - EPSILON) & (self.cost < 1)
        if course and way.arrives:
            self._is_too_short &= self.on_course < course.total
        left = np.nan_to_num(way.remaining, posinf=1e3)
        self.headway: Floats = np.concatenate([*cost, left[nav_grid.start] - left[self._reach.nodes[self._grid]]])
        """How much of the way to the goal each place saves, counted round obstacles."""

    @property
    def moves(self) -> Bools:
        return self.cost > 0

    def best(self, allowed: Bools, scores: Sequence[Score]) -> Choice | None:
        """Choose the allowed place with the highest first score.

        Ties go to the next score, and at last to the nearest place, or to one at a landmark that is hardly further.
        """
        left = np.flatnonzero(allowed & ~self._is_too_short)
        for _ in range(min(len(left), MAX_TRIES)):
            rows = left
            for values in (score.values for score in scores):
                if len(rows) > 1:
                    tried = np.round(values[rows].astype(float), 4)
                    rows = rows[tried == tried.max()]
            place = self._handiest(rows)
            route = self._route(int(place[0]))
            if place[0] == STAY or (route and route.total <= self.allowance + EPSILON):
                return Choice(
                    route, tuple(score.reason for score in scores if score.reason and score.values[place][0] > 0)
                )
            left = left[left != place]
        return None

    def _handiest(self, rows: Ints) -> Ints:
        """Pick one of some equally good places. Nobody moves just to be at a landmark."""
        rows = rows[np.argsort(self.cost[rows].round(4), kind="stable")]
        near = rows[self.cost[rows] <= self.cost[rows[0]] + DETOUR]
        if len(near) == 1 or near[0] == STAY:
            return np.asarray(near[:1])
        return np.asarray(near[[np.argmax(is_at_a_landmark(self._scene, self.places[near]))]])

    def _worth_judging(self, walker: Walker) -> Bools:
        """Pick every other grid place each way, and all those beside a solid or at the end of the move."""
        places, scene = self._reach.places, walker.floor_finder.scene
        steps = np.rint((places.at - walker.floor_finder.mover.at) / GRID).astype(int)
        worthy = (steps % 2 == 0).all(axis=1) | (self._reach.cost > self.allowance - GRID / 2)
        for feature in (scene.features[index] for index in scene.near(places, GRID)):
            if feature.is_solid and not feature.slope:
                worthy |= np.abs(feature.walls.gap(places.base, places.at, within=GRID)) <= GRID
        return np.asarray(worthy)

    def _route(self, place: int) -> Route | None:
        if place == STAY:
            return None
        if self._course and place <= len(self._steps):
            return self._course.until(int(self._steps[place - 1]))
        return self._reach.route(int(self._grid[place - 1 - len(self._steps)]))
