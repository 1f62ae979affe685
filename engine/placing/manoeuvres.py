"""The places that the figures of a squad can reach, found on one grid for them all."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.placing.formations import Drill, Facing
from engine.placing.headway import extent, way_left
from engine.table.arrays import HAIR, NOTHING, Bools, Floats, Ints, length
from engine.table.footing import GRID, KERB
from engine.table.network import Network
from engine.table.routes import DECIMALS, Route, straighten
from engine.table.stances import Stances
from engine.table.steps import Walker

MIN_MOVE = 0.6
"""The shortest move worth asking for. A miniature that is nearer its ghost is as good as on it already."""
BRUSH_WITH_ROUGH = 0.25
"""A figure that runs may clip this much rough ground."""
MAX_TRIES = 4


class Mover(NamedTuple):
    walker: Walker
    """The figure, with no squadmates among its obstacles. Its allowance is its run, which rough ground bars."""
    walk: float


class Outcome(NamedTuple):
    places: Ints
    routes: list[Route | None]
    """Each figure's route, or None for one that stays."""
    strays: int


class Manoeuvre:
    """The places that a squad can move to: the figures' own, then the `special` ones, then some of the grid's."""

    def __init__(
        self,
        movers: Sequence[Mover],
        may_stop: Callable[[Stances], Bools],
        goal: Stances | None = None,
        special: Stances | None = None,
    ) -> None:
        self._movers, self._goal = movers, goal
        self._own = Stances.joined([mover.walker.surveyor.mover for mover in movers])
        walks, runs = np.array([(mover.walk, mover.walker.allowance) for mover in movers]).T[..., None]
        widest = max((mover.walker for mover in movers), key=lambda walker: walker.surveyor.mover.base.reach)
        body = widest.surveyor.mover
        network = self._network = Network(widest, extent(body.at[0], self._own.at, float(runs.max()), goal))

        off_grid = Stances.joined([self._own, special]) if special else self._own
        beside = network.nearest_nodes(off_grid)
        slack = np.where(beside == NOTHING, np.inf, length(network.stances(beside).at - off_grid.at))
        sources, lead = np.maximum(beside[: len(movers)], 0), slack[: len(movers), None]
        self._searches = (
            network.search_from(sources, walks.max()),
            network.search_from(sources, runs.max(), on_easy_ground=True),
        )

        spare = np.array(
            [
                limit - lead - search.effort[:, network.stops]
                for limit, search in zip((walks, runs), self._searches, strict=True)
            ]
        )
        least = np.where(spare >= 0, spare, np.inf).min(axis=(0, 1))
        grid, least = network.stops[np.isfinite(least)], least[np.isfinite(least)]
        grid = grid[self._worth_judging(network.stances(grid), least < GRID / 2)]
        on_grid = network.stances(grid)

        self._nodes = np.concatenate([beside, grid])
        self.places = body.elsewhere(
            np.concatenate([off_grid.at, on_grid.at.round(DECIMALS)]),
            np.concatenate([off_grid.feet, on_grid.feet.round(DECIMALS)]),
        )
        self.is_special = np.zeros(len(self.places), dtype=bool)
        self.is_special[len(movers) : len(off_grid)] = True
        tail = np.where(may_stop(self.places), np.concatenate([slack, np.zeros(len(grid))]), np.inf)
        self.walking, running = (
            self._within(lead + search.effort[:, self._nodes] + tail, limit)
            for limit, search in zip((walks, runs), self._searches, strict=True)
        )
        self.running: Floats = np.minimum(self.walking, running)
        """Like `walking`, the cost by figure and place, which is infinite out of reach."""

    @cached_property
    def way_left(self) -> Floats:
        assert self._goal is not None
        return way_left(self._network, self._nodes, self.places, self._goal, near_enough=1)

    def form_up(
        self, values: Floats, link: float, company: Sequence[Stances] = (), facing: Facing | None = None
    ) -> Outcome:
        """Choose the best formation and its routes, from values by figure and place.

        A squad that stands still need not hold together.
        """
        values, staying = values.copy(), np.arange(len(self._movers))
        bases = [mover.walker.surveyor.mover.base for mover in self._movers]
        for _ in range(MAX_TRIES):
            formation = Drill(self.places, bases, values, link, self._own.at, company, facing).best()
            if formation is None or (not company and formation.value <= values[staying, staying].sum()):
                break
            places = np.array(formation.places)
            routes = [self._route(figure, place) for figure, place in enumerate(formation.places)]
            stuck = [figure for figure, route in enumerate(routes) if route is None and places[figure] != figure]
            if not stuck:
                return Outcome(places, routes, formation.strays)
            for figure in stuck:
                is_there = length(self.places.at - self.places.at[places[figure]]) < 2 * GRID
                values[figure, is_there & (np.arange(len(is_there)) != figure)] = -np.inf
        return Outcome(staying, [None] * len(staying), 0)

    def _within(self, costs: Floats, limits: Floats) -> Floats:
        count = len(self._movers)
        is_too_short = (length(self.places.at - self._own.at[:, None]) < MIN_MOVE) & ~self.is_special
        costs = np.where((costs <= limits + HAIR) & ~is_too_short, costs, np.inf)
        costs[:, :count] = np.where(np.eye(count, dtype=bool), 0, np.inf)
        return costs

    def _worth_judging(self, places: Stances, is_far: Bools) -> Bools:
        """Pick every other place each way, and all those beside a solid or at the end of somebody's move."""
        surveyor = self._network.walker.surveyor
        steps = np.rint((places.at - surveyor.mover.at) / GRID).astype(int)
        worthy = (steps % 2 == 0).all(axis=1) | (is_far & (steps.sum(axis=1) % 2 == 0))
        for feature in (surveyor.scene.features[index] for index in surveyor.scene.near(places, GRID)):
            if feature.is_solid and not feature.slope:
                worthy |= np.abs(feature.walls.gap(places.base, places.at, within=GRID)) <= GRID
        return np.asarray(worthy)

    def _route(self, figure: int, place: int) -> Route | None:
        if place == figure:
            return None
        (walker, limit), is_a_run = self._movers[figure], np.isinf(self.walking[figure, place])
        if is_a_run:
            wary = replace(walker.tariff, difficult_stretch=BRUSH_WITH_ROUGH, difficult_extra=1)
            walker, limit = replace(walker, tariff=wary), walker.allowance
        start, end = (np.r_[self.places.at[each], self.places.feet[each]] for each in (figure, place))
        corners = self._searches[int(is_a_run)].waypoints(figure, int(self._nodes[place]))
        points = np.vstack([start, corners, end])
        route = straighten(walker, points[np.r_[True, np.abs(np.diff(points, axis=0)).max(axis=1) > 1e-3]])
        is_good = route and route.total <= limit + HAIR and route.can_stop[-1] and abs(route.z[-1] - end[2]) <= KERB
        return route if is_good and route and not (is_a_run and route.in_difficult >= BRUSH_WITH_ROUGH) else None
