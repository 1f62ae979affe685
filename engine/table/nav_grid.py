"""The navigation grid, which is laid out from the mover's own centre with a node for each floor of each cell."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from scipy.sparse import coo_matrix, csr_matrix
from scipy.sparse.csgraph import dijkstra

from engine.table.arrays import EPSILON, NOTHING, Bools, Floats, Ints, batches, cross, dot, length
from engine.table.footing import GRID, FloorFinder, Footing
from engine.table.routes import Route, straighten
from engine.table.stances import Stances
from engine.table.steps import Walker

NEIGHBOURS = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]
KNIGHT_MOVES = [(dx, dy) for dx in (-2, -1, 1, 2) for dy in (-2, -1, 1, 2) if abs(dx) != abs(dy)]
BORDER = 2
MAX_EXTENT = 48
"""No grid reaches further than this from the mover, in any direction."""
MAX_CELLS_AT_ONCE = 24_000
MAX_STEPS_AT_ONCE = 100_000
"""The most pairs of floors that are priced in one batch."""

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
    """Nodes are numbered cell by cell, lowest first. One more comes last, which has no floor and stands for NOTHING."""

    def __init__(self, walker: Walker, within: float | Floats = MAX_EXTENT) -> None:
        """Build the grid, as far as `within` extends: one distance all round, or [[left, near], [right, far]]."""
        self.walker, mover = walker, walker.floor_finder.mover
        start, size = mover.at[0], np.array(walker.floor_finder.size)
        self.extent: Floats = np.clip([start, size - start], 0, np.minimum(within, MAX_EXTENT))
        before, after = np.ceil(self.extent / GRID).astype(int) + BORDER
        self._shape = tuple(before + after + 1)
        self._centres: Floats = start + (np.indices(self._shape).reshape(2, -1).T - before) * GRID
        self._floor_counts, self._footing = _find_floors(walker.floor_finder, self._centres)
        self._first_nodes = np.cumsum(self._floor_counts, dtype=np.int32) - self._floor_counts
        self._at: Floats = np.vstack([np.repeat(self._centres, self._floor_counts, axis=0), start])
        own = self._nodes_in(np.asarray(np.ravel_multi_index(tuple(before), self._shape)))
        self.start = int(own[np.abs(self._footing.z[own] - mover.feet[0]).argmin()]) % len(self)
        sources, targets, efforts, is_too_long = zip(*self._edges(), strict=True)
        self._sources, self._targets = (np.concatenate(each, dtype=np.int32) for each in (sources, targets))
        self._efforts, self._is_too_long = np.concatenate(efforts), np.concatenate(is_too_long)

    def __len__(self) -> int:
        return len(self._at)

    def covers(self, point: Floats) -> bool:
        return bool((point >= self._centres[0]).all() and (point <= self._centres[-1]).all())

    @cached_property
    def _backwards(self) -> "csr_matrix[np.float64]":
        return self._graph(np.where(self._is_too_long, np.inf, self._efforts), self._targets, self._sources)

    def _graph(self, efforts: Floats, sources: Ints, targets: Ints) -> "csr_matrix[np.float64]":
        links = coo_matrix((np.asarray(efforts, np.float64), (sources, targets)), shape=(len(self), len(self)))
        # No link is listed twice, and looking for any would take as long as the search.
        links.has_canonical_format = True
        return links.tocsr()

    def stances(self, nodes: Ints) -> Stances:
        return self.walker.floor_finder.mover.elsewhere(self._at[nodes], self._footing.z[nodes])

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
        is_near = length(self._at - self._at[self.start]) <= limit
        near = np.flatnonzero(is_near.take(self._sources))
        graph = self._graph(self._efforts[near], self._sources[near], self._targets[near])
        (effort,), (came_from,) = dijkstra(graph, indices=[self.start], limit=limit, return_predecessors=True)
        nodes = np.flatnonzero(np.isfinite(effort))
        in_difficult = self._difficult_lengths(nodes, came_from)
        cost = move_costs.total(effort[nodes] - in_difficult * move_costs.difficult_rate, in_difficult)
        ends = (cost <= allowance + EPSILON) & self._footing.can_stop[nodes]
        return Reach(self, allowance, nodes[ends], cost[ends], came_from)

    def search_from(self, sources: Ints, limit: float, *, on_easy_ground: bool = False) -> ShortestPaths:
        """Search from each of several nodes, for figures that are all shaped like the mover."""
        cells = self._at[sources]
        is_open = ((self._at >= cells.min(axis=0) - limit) & (self._at <= cells.max(axis=0) + limit)).all(axis=1)
        is_open &= ~(self._footing.difficult & on_easy_ground)
        near = np.flatnonzero(is_open.take(self._sources) & is_open.take(self._targets))
        graph = self._graph(self._efforts[near], self._sources[near], self._targets[near])
        return ShortestPaths(self, *dijkstra(graph, indices=sources, limit=limit + EPSILON, return_predecessors=True))

    @cached_property
    def stops(self) -> Ints:
        return np.flatnonzero(self._footing.can_stop)

    def nearest_nodes(self, places: Stances) -> Ints:
        """Return the nearest node to each place on its floor, or NOTHING if none is beside it."""
        nodes = self._nodes_round(places, [*NEIGHBOURS, *KNIGHT_MOVES])
        gaps = length(self._at[nodes] - places.at[:, None])
        gaps[(nodes == NOTHING) | (gaps > 3 * GRID)] = np.inf
        return np.where(np.isfinite(gaps.min(axis=1)), nodes[np.arange(len(places)), gaps.argmin(axis=1)], NOTHING)

    def way_to(self, goals: Ints) -> tuple[Floats, Floats | None]:
        """Return the effort from each node to the nearest goal, and the waypoints from the start.

        The way may take any number of moves.
        """
        if not len(goals):
            return np.full(len(self), np.inf), None
        remaining, onwards, _ = dijkstra(self._backwards, indices=goals, min_only=True, return_predecessors=True)
        return remaining, self.waypoints(_follow(onwards, self.start)) if np.isfinite(remaining[self.start]) else None

    def reachable(self) -> tuple[Ints, Floats]:
        """Return the start and every stopping place that any number of moves can reach, and the effort to each."""
        (effort,) = dijkstra(self._backwards.T.tocsr(), indices=[self.start])
        nodes = np.r_[self.start, np.flatnonzero(np.isfinite(effort) & self._footing.can_stop)]
        return nodes, effort[nodes]

    def nodes_beside(self, spots: Stances) -> Ints:
        nodes = self._nodes_round(spots, NEIGHBOURS)
        return np.unique(nodes[nodes != NOTHING])

    def _nodes_round(self, places: Stances, moves: list[tuple[int, int]]) -> Ints:
        """List for each place the nodes on its floor, in its cell and those a move away. NOTHING fills the rows."""
        nearest = np.rint((places.at - self._centres[0]) / GRID).astype(int)[:, None] + [(0, 0), *moves]
        nodes = self._nodes_in(np.ravel_multi_index((nearest[..., 0], nearest[..., 1]), self._shape, mode="clip"))
        nodes = np.hstack([*nodes.swapaxes(0, 1)])
        return np.where(np.abs(self._footing.z[nodes] - places.feet[:, None]) <= GRID, nodes, NOTHING)

    def _nodes_in(self, cells: Ints) -> Ints:
        """List each cell's nodes along a new last axis. NOTHING fills the rows."""
        counts = self._floor_counts[cells][..., None]
        floors = np.arange(counts.max(initial=1), dtype=np.int32)
        return np.where(floors < counts, self._first_nodes[cells][..., None] + floors, NOTHING)

    def _edges(self) -> Iterator[Edges]:
        footing, counts, firsts = self._footing, self._floor_counts, self._first_nodes
        cells = np.arange(len(counts)).reshape(self._shape)[BORDER:-BORDER, BORDER:-BORDER].ravel()
        cells = cells[counts[cells] > 0]
        # Most cells have one plain floor. Steps among those cost their length, and only the others need pricing.
        level = np.where((counts == 1) & (footing.opening[firsts] == 0), footing.z[firsts], np.nan)
        drag = 1 + self.walker.move_costs.difficult_rate * footing.difficult

        def beside(dx: int, dy: int) -> Ints:
            return np.asarray(cells + (dx * self._shape[1] + dy))

        even = {move: level[beside(*move)] == level[cells] for move in NEIGHBOURS + KNIGHT_MOVES}
        for dx, dy in KNIGHT_MOVES:
            even[dx, dy] &= even[int(dx / 2), int(dy / 2)] & even[np.sign(dx), np.sign(dy)]
        for move, chosen in even.items():
            here, there = firsts[cells[chosen]], firsts[beside(*move)[chosen]]
            yield here, there, GRID * np.hypot(*move) * (drag[here] + drag[there]) / 2, np.zeros(len(here), dtype=bool)

        uneven = {move: cells[~even[move] & (counts[beside(*move)] > 0)] for move in NEIGHBOURS}
        here = np.concatenate([*uneven.values()])
        there = np.concatenate([each + dx * self._shape[1] + dy for (dx, dy), each in uneven.items()])
        runs = np.repeat([GRID * np.hypot(*move) for move in NEIGHBOURS], [*map(len, uneven.values())])
        depths = np.maximum(counts[here], counts[there])
        for depth in np.unique(depths):
            alike = np.flatnonzero(depths == depth)
            for batch in batches(depths[alike] ** 2, MAX_STEPS_AT_ONCE):
                rows = alike[batch]
                yield from self._steps(self._nodes_in(here[rows]), self._nodes_in(there[rows]), runs[rows])
        yield from self._ladders()

    def _steps(self, here: Ints, there: Ints, runs: Floats) -> Iterator[Edges]:
        """Price the steps between pairs of cells, which are given as their nodes."""
        footing, rate = self._footing, self.walker.move_costs.difficult_rate

        def edges(sources: Ints, targets: Ints, runs: Floats, prices: Floats, is_too_long: Bools) -> Edges:
            difficult = footing.difficult[sources] * 0.5 + footing.difficult[targets] * 0.5
            return sources, targets, prices + runs * difficult * rate, is_too_long

        if here.shape == there.shape:
            # Within a building, each storey simply carries on.
            is_even = ((footing.z[here] == footing.z[there]) & (footing.opening[here] == 0)).all(axis=1)
            lengths = np.repeat(runs[is_even], here.shape[1])
            yield edges(here[is_even].ravel(), there[is_even].ravel(), lengths, lengths, np.zeros(len(lengths), bool))
            here, there, runs = here[~is_even], there[~is_even], runs[~is_even]
        prices, landings, is_too_long = self.walker.steps(footing.take(here), footing.take(there), runs)
        taken = step, _ = np.nonzero(np.isfinite(prices))
        yield edges(here[taken], there[step, landings[taken]], runs[step], prices[taken], is_too_long[taken])

    def _ladders(self) -> Iterator[Edges]:
        has_one_below = self._footing.ladder.copy()
        has_one_below[self._first_nodes] = False
        upper = np.flatnonzero(has_one_below)
        rise = self._footing.z[upper] - self._footing.z[upper - 1]
        price = self.walker.move_costs.climbing(rise)
        climbed = (rise > EPSILON) & np.isfinite(price)
        for ends in ((upper[climbed] - 1, upper[climbed]), (upper[climbed], upper[climbed] - 1)):
            yield *ends, price[climbed], price[climbed] > self.walker.allowance

    def _difficult_lengths(self, nodes: Ints, came_from: Ints) -> Floats:
        """Sum how far the way to each node runs in difficult ground, by pointer jumping up the tree."""
        parents = np.where(came_from[nodes] < 0, nodes, came_from[nodes])
        difficult = self._footing.difficult
        runs = length(self.stances(nodes).at - self.stances(parents).at)
        lengths: Floats = runs * (difficult[nodes] * 0.5 + difficult[parents] * 0.5)
        back = np.searchsorted(nodes, parents)
        while (back != back[back]).any():
            lengths, back = lengths + lengths[back], back[back]
        return lengths


def _find_floors(floor_finder: FloorFinder, centres: Floats) -> tuple[Ints, Footing]:
    """Return how many floors each cell has, and all those floors in a row, with one at the end that is not there."""
    counts, found = [], []
    for band in np.array_split(centres, len(centres) // MAX_CELLS_AT_ONCE + 1):
        footing = floor_finder.floors_at(band, on_grid=True)
        exists = np.isfinite(footing.z)
        counts.append(exists.sum(axis=1, dtype=np.int32))
        found.append([column[exists] for column in footing])
    missing = [np.zeros(1, column.dtype) for column in found[0]]
    floors = Footing(*map(np.concatenate, zip(*found, missing, strict=True)))
    floors.z[NOTHING] = np.inf
    return np.concatenate(counts), floors


def _follow(links: Ints, node: int) -> Ints:
    chain = [node]
    while links[chain[-1]] >= 0:
        chain.append(int(links[chain[-1]]))
    return np.array(chain)
