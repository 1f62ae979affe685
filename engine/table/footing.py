"""Where one figure's base can be: the floors at each point that its body fits on.

A base rests on the highest thing under any part of it. So each solid counts as wider by the size of the
base, and a figure is on a wall or roof from the moment that its base overlaps it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np

from engine.table.arrays import EPSILON, NOTHING, Bools, Floats, Ints, cross, direction, dot, length, rows_near
from engine.table.features import SAME_LEVEL, Feature
from engine.table.records import InputError
from engine.table.scene import Scene
from engine.table.shapes import Base
from engine.table.stances import Stances
from engine.table.walls import LOW_WALL

GRID = 0.25
KERB = 0.1
"""The highest rise that a base slides over without climbing."""
BRUSH = 0.03
"""How far a base may brush into something on its way past."""
BALANCE = 0.1
"""How far in from a roof's edge the centre of a base must be to stay there."""
LADDER_REACH = 0.4
LEDGE = 0.35
"""A ruin's floor is climbed to with the centre of the base this near to its edge."""
NARROWEST_LANE = 0.2
TOUCH = 0.005
MAX_FLOORS = 48
NEARBY = 0.5
"""An obstacle further than this from the base makes no difference."""


class Footing(NamedTuple):
    """The floors at some points, with a row for each point and a column for each floor, lowest first.

    `z` is infinite where there is no such floor.
    """

    z: Floats
    ceiling: Floats
    owner: Ints
    can_stop: Bools
    difficult: Bools
    ladder: Bools
    opening: Ints
    """A code that is 1 in a doorway and 2 in a window, and negative on the outer side of the wall."""
    is_a_wall: Bools
    """Whether it is the top of a wall, which is climbed over."""

    def take(self, rows: Ints | slice | tuple[Ints, Ints]) -> "Footing":
        columns = (column.take(rows, axis=0) if isinstance(rows, np.ndarray) else column[rows] for column in self)
        return Footing(*columns)  # type: ignore[arg-type]


class _Floor(NamedTuple):
    rows: Ints
    z: Floats
    owner: int
    stable: Bools
    is_a_wall: bool = False


class _Obstacle(NamedTuple):
    rows: Ints
    gap: Floats
    low: float
    high: Floats
    bars_climbers: bool = False
    """Nobody passes over it by way of a wall, however high."""


@dataclass(frozen=True, eq=False)
class FloorFinder:
    """Finds the floors that one figure fits on, among the terrain and the other figures."""

    scene: Scene
    size: tuple[float, float]
    mover: Stances
    others: Sequence[tuple[Stances, float]]
    """The other figures, each with the distance to keep from it."""
    leap: float = 0
    """The widest gap between raised surfaces that the mover can cross, without stopping."""

    @cached_property
    def margin(self) -> float:
        """The gap kept between grid points and obstacles, so that a step between two does not cut a corner."""
        half_step = GRID / np.sqrt(2)
        bulge = min(half_step, half_step**2 / (2 * max(self.mover.base.radius, EPSILON)))
        return float(max(0.02, 1.1 * bulge - BRUSH))

    def floors_at(self, points: Floats, *, on_grid: bool) -> Footing:
        """Find the floors at points of shape (n, 2). Points `on_grid` keep `margin` clear of obstacles."""
        points = np.asfortranarray(np.concatenate([self.mover.at, points]))
        slack = 0.0 if on_grid else self.margin + BRUSH
        features, others = self._near(points[1:])
        floors = [_Floor(np.arange(len(points)), np.zeros(len(points)), NOTHING, np.ones(len(points), dtype=bool))]
        obstacles = [*self._table_edge(points), *self._figures(points, others)]
        for index, feature in features:
            parts = list(self._parts(index, feature, points, slack))
            floors += [part for part in parts if isinstance(part, _Floor)]
            obstacles += [part for part in parts if isinstance(part, _Obstacle)]

        for chasm in self.scene.chasms(self.leap) if self.leap else ():
            rows = chasm.outline.rows_within(points)
            floors.append(
                _Floor(rows, np.full(len(rows), chasm.z), chasm.higher_feature, np.zeros(len(rows), dtype=bool))
            )

        footing = _stack(points, [floor for floor in floors if len(floor.rows)])
        for obstacle in obstacles:
            if len(obstacle.rows):
                self._obstruct(footing, obstacle, slack)
        for _, feature in features:
            self._mark(footing, feature, points, slack)
        return _lowest_first(footing.take(slice(1, None)))

    @property
    def _reach(self) -> float:
        return self.mover.base.reach + 2 * self.margin + LADDER_REACH + 0.25

    @cached_property
    def _circles(self) -> tuple[Floats, Floats]:
        """The centre and radius of a circle round each feature and then each figure.

        Beyond its circle, it makes no difference.
        """
        centres = np.concatenate([self.scene.centres, *(other.at for other, _ in self.others)])
        reaches = np.array([*self.scene.reaches, *(other.base.reach + clearance for other, clearance in self.others)])
        return centres, reaches + self._reach

    def _near(self, points: Floats) -> tuple[list[tuple[int, Feature]], list[tuple[Stances, float]]]:
        """Return the features and figures that come near some run of the points."""
        (centres, reaches), runs = self._circles, np.arange(0, len(points), max(16, len(points) // 16))
        low, high = np.minimum.reduceat(points, runs)[:, None], np.maximum.reduceat(points, runs)[:, None]
        near = np.flatnonzero((length(np.clip(centres, low, high) - centres) <= reaches).any(axis=0)).tolist()
        features = self.scene.features
        return (
            [(index, features[index]) for index in near if index < len(features)],
            [self.others[index - len(features)] for index in near if index >= len(features)],
        )

    def _table_edge(self, points: Floats) -> Iterator[_Obstacle]:
        room = np.minimum(points, np.array(self.size) - points) - self.mover.base.extent(np.eye(2))
        yield _obstacle(np.minimum(room[:, 0], room[:, 1]), -1, np.inf)

    def _figures(self, points: Floats, others: Sequence[tuple[Stances, float]]) -> Iterator[_Obstacle]:
        for other, clearance in others:
            rows = rows_near(points, other.at[0], other.base.reach + clearance + self.mover.base.reach + NEARBY)
            if len(rows):
                gap = other.base.gap(self.mover.base, points[rows] - other.at[0]) - clearance
                yield _Obstacle(rows, gap, other.feet[0], np.full(len(rows), other.heads[0]), bars_climbers=True)

    def _parts(self, index: int, feature: Feature, points: Floats, slack: float) -> Iterator[_Floor | _Obstacle]:
        piece, base = feature.piece, self.mover.base
        if not feature.is_solid and not piece.impassable:
            return
        if piece.impassable or feature.kind == "individual":
            gap = feature.footprint.gap(base, points, within=NEARBY)
            yield _obstacle(gap, feature.bottom, max(feature.top, feature.bottom + 2 * KERB))
            return
        if feature.is_uneven:
            yield from self._uneven_walls(index, feature, points, slack)
        elif feature.kind == "interior":
            yield from self._walls(feature, points, slack)
        if feature.is_uneven or feature.kind == "interior":
            yield from self._upper_floors(index, feature, points, slack)
            return
        gap = feature.footprint.gap(base, points, within=NEARBY)
        rows = np.flatnonzero(gap < NEARBY)
        inward = -(gap[rows] + base.radius if base.is_round else feature.footprint.distance(points[rows]))
        top = feature.top_at(points[rows])
        solid = _Obstacle(rows, gap[rows], feature.bottom, top)
        over = solid.gap < self._gap_to_keep(solid) + slack
        stable = (inward >= BALANCE) | (top <= feature.bottom + SAME_LEVEL)
        yield solid
        yield _Floor(rows[over], top[over], index, stable[over] & (feature.kind == "block"), feature.kind == "linear")

    def _upper_floors(self, index: int, feature: Feature, points: Floats, slack: float) -> Iterator[_Floor | _Obstacle]:
        """Yield a building's floors and roof. Those of a ruin have edges, as a roof has."""
        base = self.mover.base
        for outline, levels in groupby(feature.levels[1:], feature.deck):
            gap = outline.gap(base, points, within=NEARBY)
            rows = np.flatnonzero(gap < NEARBY)
            inward = -(gap[rows] + base.radius if base.is_round else outline.distance(points[rows]))
            for z in levels:
                has_edges = z == feature.top or feature.is_a_ruin
                over = gap[rows] < self.margin + slack if has_edges else inward >= 0
                yield _Floor(rows[over], np.full(over.sum(), z), index, inward[over] >= BALANCE)
                overhead = gap[rows[over]] if has_edges else np.full(over.sum(), -np.inf)
                yield _Obstacle(rows[over], overhead, z, np.full(over.sum(), z))

    def _uneven_walls(self, index: int, feature: Feature, points: Floats, slack: float) -> Iterator[_Floor | _Obstacle]:
        """Yield each section as an obstacle, and its top as a floor where it can be climbed over."""
        base, storeys = self.mover.base, _storeys(feature) or [(feature.bottom, feature.top)]
        is_walled = np.ones((len(storeys), len(points)), dtype=bool)
        for number, (storey, ceiling) in enumerate(storeys):
            for lane, _, _ in self._lanes(feature, storey, ceiling, points, slack):
                is_walled[number, lane] = False
        highest = min(feature.bottom + LOW_WALL, feature.top - 2 * EPSILON) if feature.levels else feature.top
        for outline, run, _ in feature.sections:
            gap = outline.gap(base, points, within=NEARBY)
            if not len(rows := np.flatnonzero(gap < NEARBY)):
                continue
            along = direction(run.end - run.start)
            top = np.maximum(*(run.top_at(points[rows] + side * base.extent(along) * along) for side in (1, -1)))
            for (storey, ceiling), stands in zip(storeys, is_walled[:, rows], strict=True):
                stands &= top > storey
                yield _Obstacle(rows[stands], gap[rows[stands]], storey, np.minimum(top[stands], ceiling))
            over = gap[rows] < self._gap_to_keep(_Obstacle(rows, gap[rows], feature.bottom, top)) + slack
            over &= is_walled[0, rows] & (top > feature.bottom + KERB) & (top <= highest + EPSILON)
            yield _Floor(rows[over], top[over], index, np.zeros(over.sum(), dtype=bool), is_a_wall=True)

    def _walls(self, feature: Feature, points: Floats, slack: float) -> Iterator[_Obstacle]:
        gap = feature.walls.gap(self.mover.base, points, within=NEARBY)
        for storey, ceiling in _storeys(feature):
            open_gap = gap.copy()
            for lane, _, _ in self._lanes(feature, storey, ceiling, points, slack):
                open_gap[lane] = np.inf
            yield _obstacle(open_gap, storey, ceiling)

    def _lanes(
        self, feature: Feature, storey: float, ceiling: float, points: Floats, slack: float
    ) -> Iterator[tuple[Ints, int, Bools]]:
        """Yield the points in each of a storey's openings, its code, and at which points a base fits through.

        However narrow the opening, its lane is wide enough to hold a row of grid points. Off the grid it flares to
        either side of the wall, as a step into it from one grid point to the next cuts the corner.
        """
        for gap in feature.openings:
            if storey - EPSILON <= feature.bottom + gap.sill < ceiling - EPSILON:
                start, end = np.array(gap.start), np.array(gap.end)
                near = rows_near(points, (start + end) / 2, float(length(end - start)) / 2 + self._reach + GRID)
                along, offsets = direction(end - start), points[near] - (start + end) / 2
                aside, out = np.abs(dot(along, offsets)), np.abs(cross(along, offsets))
                spare = float(length(end - start) / 2 - self.mover.base.extent(along))
                lane = aside <= max(spare, NARROWEST_LANE) + np.minimum(out, GRID if slack > 0 else 0)
                rows = np.flatnonzero(lane & (out <= self.mover.base.reach + self.margin + 0.1))
                yield near[rows], 1 if gap.kind == "door" else 2, (aside[rows] <= spare) & (gap.kind == "door")

    def _gap_to_keep(self, obstacle: _Obstacle) -> float:
        """Return the gap to keep from an obstacle. A figure that starts closer than that may still walk away."""
        starts_near = len(obstacle.rows) > 0 and obstacle.rows[0] == 0
        if starts_near and obstacle.low < self.mover.heads[0] and obstacle.high[0] > self.mover.feet[0] + KERB:
            return min(self.margin, float(obstacle.gap[0]) - EPSILON)
        return self.margin

    def _obstruct(self, footing: Footing, obstacle: _Obstacle, slack: float) -> None:
        rows, z = obstacle.rows, footing.z[obstacle.rows]
        overhead = obstacle.low >= z + self.mover.height
        level = ~overhead & (obstacle.high[:, None] > z + KERB)
        if obstacle.bars_climbers:
            level |= (
                ~overhead & footing.is_a_wall[rows] & (self.scene.bottoms[footing.owner[rows]] < obstacle.high[:, None])
            )
        overlaps = (obstacle.gap < self._gap_to_keep(obstacle) - slack)[:, None]
        footing.z[rows] = np.where(level & overlaps, np.inf, z)
        footing.ceiling[rows] = np.minimum(footing.ceiling[rows], np.where(overhead & overlaps, obstacle.low, np.inf))
        footing.can_stop[rows] &= ~(level & (obstacle.gap < -TOUCH)[:, None])

    def _mark(self, footing: Footing, feature: Feature, points: Floats, slack: float) -> None:
        """Note the feature's difficult ground, ladders and openings on the floors that they touch."""
        if feature.piece.difficult:
            rows = feature.footprint.rows_within(points)
            z = footing.z[rows]
            highest = (
                feature.top + KERB if feature.kind == "block" else max(feature.top - EPSILON, feature.bottom + KERB)
            )
            footing.difficult[rows] |= (z >= feature.bottom - KERB) & (z <= highest)
        for ladder in np.array(feature.piece.ladders):
            footing.ladder[length(points - ladder) <= self.mover.base.reach + LADDER_REACH] = True
        for storey, _ in _storeys(feature)[1:] if feature.is_a_ruin and feature.piece.climbable else ():
            footing.ladder[np.abs(feature.deck(storey).gap(Base(), points, within=LEDGE)) <= LEDGE] = True
        for storey, ceiling in _storeys(feature) if feature.openings else ():
            for rows, code, fits in self._lanes(feature, storey, ceiling, points, slack):
                here = np.abs(footing.z[rows] - storey) <= SAME_LEVEL
                side = np.where(feature.footprint.contains(points[rows]), code, -code)[:, None]
                footing.opening[rows] = np.where(here, side, footing.opening[rows])
                wedged = ~fits & (feature.walls.gap(self.mover.base, points[rows]) < -TOUCH)
                footing.can_stop[rows] &= ~(here & wedged[:, None])


def _lowest_first(footing: Footing) -> Footing:
    """Sort each point's floors by height. Most points have only the table, and are skipped."""
    raised = (
        np.flatnonzero(np.isfinite(footing.z[:, 1:]).any(axis=1)) if footing.z.shape[1] > 1 else np.empty(0, dtype=int)
    )
    order = np.argsort(footing.z[raised], axis=1, kind="stable")
    most_floors = int(np.isfinite(footing.z[raised]).sum(axis=1).max(initial=1))
    for column in footing:
        column[raised] = column[raised[:, None], order]
    return Footing(*(np.ascontiguousarray(column[:, :most_floors]) for column in footing))  # type: ignore[arg-type]


def _storeys(feature: Feature) -> list[tuple[float, float]]:
    floors = [z for z in feature.levels if z < feature.top]
    return list(zip(floors, [*floors[1:], feature.top], strict=False))


def _obstacle(gap: Floats, low: float, high: float) -> _Obstacle:
    rows = np.flatnonzero(gap < NEARBY)
    return _Obstacle(rows, gap[rows], low, np.full(len(rows), high))


def _stack(points: Floats, floors: list[_Floor]) -> Footing:
    depths = np.bincount(np.concatenate([floor.rows for floor in floors]))
    count, _ = shape = len(points), int(depths.max())
    if depths.max() > MAX_FLOORS:
        x, y = points[depths.argmax()]
        raise InputError(f"more than {MAX_FLOORS} floors and tops of terrain lie over one spot, at ({x:.0f}, {y:.0f})")
    flags = np.zeros((4, *shape), dtype=bool)
    footing = Footing(
        np.full(shape, np.inf),
        np.full(shape, np.inf),
        np.full(shape, NOTHING),
        flags[0],
        flags[1],
        flags[2],
        np.zeros(shape, dtype=np.int8),
        flags[3],
    )
    used = np.zeros(count, dtype=int)
    for floor in floors:
        footing.z[floor.rows, used[floor.rows]] = floor.z
        footing.owner[floor.rows, used[floor.rows]] = floor.owner
        footing.is_a_wall[floor.rows, used[floor.rows]] = floor.is_a_wall
        used[floor.rows] += 1
    # Where two roofs of one height meet, a base that is stable on either is stable on both.
    footing.can_stop[:] = footing.z <= KERB
    for floor in floors[1:]:
        rows = floor.rows[floor.stable]
        footing.can_stop[rows] |= np.abs(footing.z[rows] - floor.z[floor.stable, None]) <= KERB
    return footing
