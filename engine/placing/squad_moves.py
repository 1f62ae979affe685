"""The places that the figures of a squad can reach, found on one grid for them all."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from engine.placing.formations import Facing, FormationSearch
from engine.placing.headway import grid_extent, way_left
from engine.placing.margins import Margins, fringe_of
from engine.placing.regrouping import regroup
from engine.placing.shuffles import are_shuffles
from engine.table.arrays import EPSILON, NOTHING, Bools, Floats, Ints, length
from engine.table.footing import GRID, KERB
from engine.table.nav_grid import NavGrid
from engine.table.records import InputError
from engine.table.routes import DECIMALS, Route, straighten
from engine.table.stances import Stances
from engine.table.steps import Walker

MIN_MOVE = 0.6
"""The shortest move worth asking for. A miniature that is nearer its ghost is as good as on it already."""
ROUGH_GROUND_TOLERANCE = 0.25
"""A figure that runs may clip this much rough ground."""
MAX_TRIES = 4
MAX_SQUAD = 100


class Mover(NamedTuple):
    walker: Walker
    """The figure, with no squadmates among its obstacles. Its allowance is its run, which rough ground bars."""
    walk: float


class Outcome(NamedTuple):
    places: Ints
    routes: list[Route | None]
    """Each figure's route, or None for one that stays."""
    strays: int


def check_squad_size(figures: int) -> None:
    if figures > MAX_SQUAD:
        raise InputError(f"a unit of {figures} figures is too large to plan for; the limit is {MAX_SQUAD}")


class SquadReach:
    """The places that a squad can move to: the figures' own, then the `special` ones, then some of the grid's.

    Last comes a fringe that nobody can reach. It shows what a miniature would lose by being put a little too far.
    """

    def __init__(
        self,
        movers: Sequence[Mover],
        may_stop: Callable[[Stances], Bools],
        goal: Stances | None = None,
        special: Stances | None = None,
    ) -> None:
        check_squad_size(len(movers))
        self._movers, self._goal = movers, goal
        self._own = Stances.joined([mover.walker.floor_finder.mover for mover in movers])
        walks, runs = np.array([(mover.walk, mover.walker.allowance) for mover in movers]).T[..., None]
        widest = max((mover.walker for mover in movers), key=lambda walker: walker.floor_finder.mover.base.reach)
        body = widest.floor_finder.mover
        nav_grid = self._nav_grid = NavGrid(widest, grid_extent(body.at[0], self._own.at, float(runs.max()), goal))

        off_grid = Stances.joined([self._own, special]) if special else self._own
        beside = nav_grid.nearest_nodes(off_grid)
        slack = np.where(beside == NOTHING, np.inf, length(nav_grid.stances(beside).at - off_grid.at))
        sources, lead = np.maximum(beside[: len(movers)], 0), slack[: len(movers), None]
        self._searches = (
            nav_grid.search_from(sources, walks.max()),
            nav_grid.search_from(sources, runs.max(), on_easy_ground=True),
        )

        spare = np.array(
            [
                limit - lead - search.effort[:, nav_grid.stops]
                for limit, search in zip((walks, runs), self._searches, strict=True)
            ]
        )
        least = np.where(spare >= 0, spare, np.inf).min(axis=(0, 1))
        grid, least = nav_grid.stops[np.isfinite(least)], least[np.isfinite(least)]
        grid = grid[self._worth_judging(nav_grid.stances(grid), least < GRID / 2)]
        on_grid = nav_grid.stances(grid)

        in_reach = body.elsewhere(
            np.concatenate([off_grid.at, on_grid.at.round(DECIMALS)]),
            np.concatenate([off_grid.feet, on_grid.feet.round(DECIMALS)]),
        )
        fringe = fringe_of(widest.floor_finder.scene, in_reach)
        self.places = Stances.joined([in_reach, fringe])
        self._nodes = np.concatenate([beside, grid, np.full(len(fringe), NOTHING)])
        self.is_special = np.zeros(len(self.places), dtype=bool)
        self.is_special[len(movers) : len(off_grid)] = True
        tail = np.concatenate([slack, np.zeros(len(grid)), np.full(len(fringe), np.inf)])
        tail[~may_stop(self.places)] = np.inf
        self.walking, running = (
            self._within(lead + search.effort[:, self._nodes] + tail, limit)
            for limit, search in zip((walks, runs), self._searches, strict=True)
        )
        self.running: Floats = np.minimum(self.walking, running)
        """Like `walking`, the cost by figure and place, which is infinite out of reach."""

    @cached_property
    def margins(self) -> Margins:
        return Margins(self._nav_grid.walker.floor_finder.scene, self.places, standing=len(self._movers))

    @cached_property
    def way_left(self) -> Floats:
        assert self._goal is not None
        return way_left(self._nav_grid, self._nodes, self.places, self._goal, near_enough=1)

    @cached_property
    def is_shuffle(self) -> Bools:
        """Whether each figure would only shuffle to each place. A move into contact is no shuffle."""
        return are_shuffles(self._own, self.places) & ~self.is_special

    def gains(self, *measures: Floats | Ints | Bools) -> Bools:
        """Tell, by figure and place, whether any of the measures is higher there than where the figure stands."""
        tables = (np.broadcast_to(each, self.walking.shape).astype(float) for each in measures)
        return np.asarray(np.any([table > table.diagonal()[:, None] for table in tables], axis=0))

    def form_up(
        self,
        values: Floats,
        link: float,
        company: Sequence[Stances] = (),
        facing: Facing | None = None,
        needless: Bools | Literal[False] = False,
    ) -> Outcome:
        """Choose the best formation and its routes, from values by figure and place.

        `needless` marks the shuffles to avoid. A squad that stands still need not hold together.
        """
        values, staying = values.copy(), np.arange(len(self._movers))
        bases = [mover.walker.floor_finder.mover.base for mover in self._movers]
        for _ in range(MAX_TRIES):
            search = FormationSearch(self.places, bases, values, link, self._own.at, company, facing)
            formation = regroup(search, np.broadcast_to(needless, values.shape))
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
        costs = np.where((costs <= limits + EPSILON) & ~is_too_short, costs, np.inf)
        costs[:, :count] = np.where(np.eye(count, dtype=bool), 0, np.inf)
        return costs

    def _worth_judging(self, places: Stances, is_far: Bools) -> Bools:
        """Pick every other place each way, and all those beside a solid or at the end of somebody's move."""
        floor_finder = self._nav_grid.walker.floor_finder
        steps = np.rint((places.at - floor_finder.mover.at) / GRID).astype(int)
        worthy = (steps % 2 == 0).all(axis=1) | (is_far & (steps.sum(axis=1) % 2 == 0))
        for feature in (floor_finder.scene.features[index] for index in floor_finder.scene.near(places, GRID)):
            if feature.is_solid and not feature.slope:
                worthy |= np.abs(feature.walls.gap(places.base, places.at, within=GRID)) <= GRID
        return np.asarray(worthy)

    def _route(self, figure: int, place: int) -> Route | None:
        if place == figure:
            return None
        (walker, limit), is_a_run = self._movers[figure], np.isinf(self.walking[figure, place])
        if is_a_run:
            wary = replace(walker.move_costs, difficult_stretch=ROUGH_GROUND_TOLERANCE, difficult_extra=1)
            walker, limit = replace(walker, move_costs=wary), walker.allowance
        start, end = (np.r_[self.places.at[each], self.places.feet[each]] for each in (figure, place))
        corners = self._searches[int(is_a_run)].waypoints(figure, int(self._nodes[place]))
        points = np.vstack([start, corners, end])
        route = straighten(walker, points[np.r_[True, np.abs(np.diff(points, axis=0)).max(axis=1) > 1e-3]])
        is_good = route and route.total <= limit + EPSILON and route.can_stop[-1] and abs(route.z[-1] - end[2]) <= KERB
        return route if is_good and route and not (is_a_run and route.in_difficult >= ROUGH_GROUND_TOLERANCE) else None
