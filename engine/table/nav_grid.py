"""The navigation grid, which is laid out from the mover's own centre with a node for each floor of each cell."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from scipy.sparse import coo_matrix, csr_matrix
from scipy.sparse.csgraph import dijkstra

from engine.table.arrays import EPSILON, NOTHING, Bools, Floats, Ints, cross, dot, length
from engine.table.footing import GRID, Footing
from engine.table.routes import Route, straighten
from engine.table.stances import Stances
from engine.table.steps import Walker

NEIGHBOURS = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]
KNIGHT_MOVES = [(dx, dy) for dx in (-2, -1, 1, 2) for dy in (-2, -1, 1, 2) if abs(dx) != abs(dy)]
BORDER = 2

Edges = tuple[Ints, Ints, Floats, Bools]
"""Each edge's source, target and effort, and whether it is a climb that may not fit into one move."""


@dataclass(frozen=True, eq=False)
class Reach:
    """The grid places where a move can end. Their costs can be some 3% above those of the exact routes."""

    nav_grid: "NavGrid"
    allowance: float
    nodes: Ints
    cost: Floats
    came_from: Ints

    @property
    def places(self) -> Stances:
        return self.nav_grid.stances(self.nodes)

    def route(self, place: int) -> Route | None:
        chain = _follow(self.came_from, int(self.nodes[place]))
        return straighten(self.nav_grid.walker, self.nav_grid.waypoints(chain[::-1]))

    def area(self) -> shapely.Geometry:
        """Return the ground that the base can end on. It is grown by an inch and shrunk, to smooth the grid away."""
        mover = self.nav_grid.walker.floor_finder.mover
        at = self.places.at
        at = at[np.lexsort(at.T)]
        breaks = np.flatnonzero(length(np.diff(at, axis=0)) > 1.1 * GRID)
        rows = np.stack([at[np.r_[0, breaks + 1]], at[np.r_[breaks, -1]]], axis=1) if len(at) else mover.at[[[0, 0]]]
        strips = shapely.buffer(shapely.linestrings(rows), mover.base.inradius + 1, quad_segs=8)
        spare = self.allowance - self.cost
        outermost = shapely.points(self.places.at[spare < GRID])
        last_steps = shapely.buffer(outermost, mover.base.inradius + 1 + spare[spare < GRID], quad_segs=8)
        smoothed = shapely.union_all(strips).union(shapely.union_all(last_steps)).buffer(-1).simplify(0.02)
        # Smoothing fills in narrow obstacles. One with a walkway over it has places above it, and stays filled.
        obstacles = (each.footprint for each in self.nav_grid.walker.floor_finder.scene.features if each.is_an_obstacle)
        return smoothed.difference(shapely.union_all([each.shape for each in obstacles if not each.contains(at).any()]))


@dataclass(frozen=True, eq=False)
class ShortestPaths:
    """The cheapest ways from several sources, as arrays by source and node."""

    nav_grid: "NavGrid"
    effort: Floats
    came_from: Ints

    def waypoints(self, source: int, node: int) -> Floats:
        return self.nav_grid.waypoints(_follow(self.came_from[source], node)[::-1])


class NavGrid:
    def __init__(self, walker: Walker, within: float | Floats = np.inf) -> None:
        """Build the grid, as far as `within` extends: one distance all round, or [[left, near], [right, far]]."""
        self.walker = walker
        start, size = walker.floor_finder.mover.at[0], np.array(walker.floor_finder.size)
        before, after = np.ceil(np.clip([start, size - start], 0, within) / GRID).astype(int) + BORDER
        self._shape = tuple(before + after + 1)
        self._at: Floats = start + (np.indices(self._shape).reshape(2, -1).T - before) * GRID
        self._footing = walker.floor_finder.floors_at(self._at, on_grid=True)
        self._floors = self._footing.z.shape[1]
        cell = int(np.ravel_multi_index(tuple(before), self._shape))
        floor = int(np.abs(self._footing.z[cell] - walker.floor_finder.mover.feet[0]).argmin())
        self.start = cell * self._floors + floor
        sources, targets, efforts, is_too_long = zip(*self._edges(), strict=True)
        self._sources, self._targets = (np.concatenate(each, dtype=np.int32) for each in (sources, targets))
        self._efforts, self._is_too_long = np.concatenate(efforts), np.concatenate(is_too_long)

    @cached_property
    def _backwards(self) -> "csr_matrix[np.float64]":
        return self._graph(np.where(self._is_too_long, np.inf, self._efforts), self._targets, self._sources)

    def _graph(self, efforts: Floats, sources: Ints, targets: Ints) -> "csr_matrix[np.float64]":
        links = coo_matrix((np.asarray(efforts, np.float64), (sources, targets)), shape=(self._footing.z.size,) * 2)
        # No link is listed twice, and looking for any would take as long as the search.
        links.has_canonical_format = True
        return links.tocsr()

    def stances(self, nodes: Ints) -> Stances:
        return self.walker.floor_finder.mover.elsewhere(self._at[nodes // self._floors], self._footing.z.ravel()[nodes])

    def waypoints(self, chain: Ints) -> Floats:
        """Convert a chain of nodes to points in space, without those in the middle of a straight stretch."""
        places = self.stances(chain)
        arriving, leaving = np.diff(places.at, axis=0)[:-1], np.diff(places.at, axis=0)[1:]
        turns = np.ones(len(chain), dtype=bool)
        turns[1:-1] = (np.abs(cross(arriving, leaving)) > EPSILON) | (dot(arriving, leaving) < EPSILON)
        return np.column_stack([places.at, places.feet])[turns]

    def reach(self, allowance: float) -> Reach:
        move_costs = self.walker.move_costs
        limit = allowance + move_costs.difficult_extra + EPSILON
        is_near = np.repeat(length(self._at - self._at[self.start // self._floors]) <= limit, self._floors)
        near = np.flatnonzero(is_near.take(self._sources))
        graph = self._graph(self._efforts[near], self._sources[near], self._targets[near])
        effort, came_from = dijkstra(graph, indices=self.start, limit=limit, return_predecessors=True)
        nodes = np.flatnonzero(np.isfinite(effort))
        in_difficult = self._difficult_lengths(nodes, came_from)
        cost = move_costs.total(effort[nodes] - in_difficult * move_costs.difficult_rate, in_difficult)
        ends = (cost <= allowance + EPSILON) & self._footing.can_stop.ravel()[nodes]
        return Reach(self, allowance, nodes[ends], cost[ends], came_from)

    def search_from(self, sources: Ints, limit: float, *, on_easy_ground: bool = False) -> ShortestPaths:
        """Search from each of several nodes, for figures that are all shaped like the mover."""
        cells = self._at[sources // self._floors]
        is_open = ((self._at >= cells.min(axis=0) - limit) & (self._at <= cells.max(axis=0) + limit)).all(axis=1)
        is_open = np.repeat(is_open, self._floors) & ~(self._footing.difficult.ravel() & on_easy_ground)
        near = np.flatnonzero(is_open.take(self._sources) & is_open.take(self._targets))
        graph = self._graph(self._efforts[near], self._sources[near], self._targets[near])
        return ShortestPaths(self, *dijkstra(graph, indices=sources, limit=limit + EPSILON, return_predecessors=True))

    @cached_property
    def stops(self) -> Ints:
        return np.flatnonzero(np.isfinite(self._footing.z) & self._footing.can_stop)

    def nearest_nodes(self, places: Stances) -> Ints:
        """Return the nearest node to each place on its floor, or NOTHING if none is beside it."""
        nearest = np.rint((places.at - self._at[0]) / GRID).astype(int)[:, None] + [(0, 0), *NEIGHBOURS, *KNIGHT_MOVES]
        cells = np.ravel_multi_index((nearest[..., 0], nearest[..., 1]), self._shape, mode="clip")
        gaps = length(self._at[cells] - places.at[:, None])[..., None]
        is_beside = (np.abs(self._footing.z[cells] - places.feet[:, None, None]) <= GRID) & (gaps <= 3 * GRID)
        gaps = np.where(is_beside, gaps, np.inf).reshape(len(places), -1)
        neighbour, floor = np.divmod(gaps.argmin(axis=1), self._floors)
        nodes = cells[np.arange(len(places)), neighbour] * self._floors + floor
        return np.where(np.isfinite(gaps.min(axis=1)), nodes, NOTHING)

    def way_to(self, goals: Ints) -> tuple[Floats, Floats | None]:
        """Return the effort from each node to the nearest goal, and the waypoints from the start.

        The way may take any number of moves.
        """
        if not len(goals):
            return np.full(self._footing.z.size, np.inf), None
        remaining, onwards, _ = dijkstra(self._backwards, indices=goals, min_only=True, return_predecessors=True)
        return remaining, self.waypoints(_follow(onwards, self.start)) if np.isfinite(remaining[self.start]) else None

    def reachable(self) -> tuple[Ints, Floats]:
        """Return the start and every stopping place that any number of moves can reach, and the effort to each."""
        effort = dijkstra(self._backwards.T.tocsr(), indices=self.start)
        nodes = np.r_[self.start, np.flatnonzero(np.isfinite(effort) & self._footing.can_stop.ravel())]
        return nodes, effort[nodes]

    def nodes_beside(self, spots: Stances) -> Ints:
        nearest = np.rint((spots.at - self._at[0]) / GRID).astype(int)[:, None] + [(0, 0), *NEIGHBOURS]
        cells = np.ravel_multi_index((nearest[..., 0], nearest[..., 1]), self._shape, mode="clip")
        spot, neighbour, floor = np.nonzero(np.abs(self._footing.z[cells] - spots.feet[:, None, None]) <= GRID)
        return np.unique(cells[spot, neighbour] * self._floors + floor)

    def _edges(self) -> Iterator[Edges]:
        footing, floors, rate = self._footing, self._floors, self.walker.move_costs.difficult_rate
        cells = np.arange(len(self._at)).reshape(self._shape)[BORDER:-BORDER, BORDER:-BORDER].ravel()
        cells = cells[np.isfinite(footing.z[cells, 0])]
        # Most cells have one plain floor. Steps among those cost their length, and only the others need pricing.
        plain = (np.isfinite(footing.z).sum(axis=1) == 1) & (footing.opening[:, 0] == 0)
        level = np.where(plain, footing.z[:, 0], np.nan)
        drag = 1 + rate * footing.difficult[:, 0]

        def beside(dx: int, dy: int) -> Ints:
            return np.asarray(cells + (dx * self._shape[1] + dy))

        even = {move: level[beside(*move)] == level[cells] for move in NEIGHBOURS + KNIGHT_MOVES}
        for dx, dy in KNIGHT_MOVES:
            even[dx, dy] &= even[int(dx / 2), int(dy / 2)] & even[np.sign(dx), np.sign(dy)]
        for move, chosen in even.items():
            here, there = cells[chosen], beside(*move)[chosen]
            yield (
                here * floors,
                there * floors,
                GRID * np.hypot(*move) * (drag[here] + drag[there]) / 2,
                np.zeros(len(here), dtype=bool),
            )

        is_open = np.isfinite(footing.z[:, 0])
        uneven = {move: cells[~even[move] & is_open[beside(*move)]] for move in NEIGHBOURS}
        here = np.concatenate([*uneven.values()])
        there = np.concatenate([each + dx * self._shape[1] + dy for (dx, dy), each in uneven.items()])
        runs = np.repeat([GRID * np.hypot(*move) for move in NEIGHBOURS], [*map(len, uneven.values())])
        prices, landings, is_too_long = self.walker.steps(footing.take(here), footing.take(there), runs)
        step, floor = np.nonzero(np.isfinite(prices))
        sources, targets = here[step] * floors + floor, there[step] * floors + landings[step, floor]
        difficult = footing.difficult.ravel()[sources] * 0.5 + footing.difficult.ravel()[targets] * 0.5
        yield sources, targets, prices[step, floor] + runs[step] * difficult * rate, is_too_long[step, floor]
        yield from self._ladders(footing)

    def _ladders(self, footing: Footing) -> Iterator[Edges]:
        cells, upper = np.nonzero(footing.ladder[:, 1:] & np.isfinite(footing.z[:, 1:]))
        rise = footing.z[cells, upper + 1] - footing.z[cells, upper]
        price = self.walker.move_costs.climbing(rise)
        climbed = (rise > EPSILON) & np.isfinite(price)
        lower = (cells * self._floors + upper)[climbed]
        for ends in ((lower, lower + 1), (lower + 1, lower)):
            yield *ends, price[climbed], price[climbed] > self.walker.allowance

    def _difficult_lengths(self, nodes: Ints, came_from: Ints) -> Floats:
        """Sum how far the way to each node runs in difficult ground, by pointer jumping up the tree."""
        parents = np.where(came_from[nodes] < 0, nodes, came_from[nodes])
        difficult = self._footing.difficult.ravel()
        runs = length(self.stances(nodes).at - self.stances(parents).at)
        lengths: Floats = runs * (difficult[nodes] * 0.5 + difficult[parents] * 0.5)
        back = np.searchsorted(nodes, parents)
        while (back != back[back]).any():
            lengths, back = lengths + lengths[back], back[back]
        return lengths


def _follow(links: Ints, node: int) -> Ints:
    chain = [node]
    while links[chain[-1]] >= 0:
        chain.append(int(links[chain[-1]]))
    return np.array(chain)
