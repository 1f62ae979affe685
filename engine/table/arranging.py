"""Lays out the terrain that a player owns, by the books' advice.

Plenty of it, something in every square foot, the large pieces near the middle, no wide gaps or open lanes, and as much
cover for one side as for the other.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np
import shapely

from engine.table.arrays import Bools, Floats, left_of, unit_vectors
from engine.table.pieces import Size
from engine.table.terrain import Terrain

ENOUGH_FEATURES = 8 / 36**2
"""The features wanted for each square inch (Five Parsecs From Home, page 48)."""
WIDEST_GAP = 12
"""The widest open space wanted, as more takes over a round to cross (Five Parsecs: Tactics, page 72)."""
MIN_FEATURE_SIZE = 3
"""The inches across that a piece needs to count as a feature and not as scatter."""
MAX_PIECES = 60
AISLE, SIDE_MARGIN, EDGE_MARGIN, CORNER = 1.3, 0.75, 2.5, 3.4
"""The inches kept free between pieces, at the flanks, along the sides' own edges, and for the anchors."""
SHELTER = 1
SPOTS, SWEEPS = 120, 3
POINTS_A_SIDE, LANES_A_SIDE = 20, 12


class LayoutMeasures(NamedTuple):
    """The measures by which a layout is judged."""

    features: int
    near_share: float
    """The share of the sheltered ground that is in the player's half."""
    widest_gap: float
    open_lanes: float
    """The share of the straight lines from one side's edge to the other's that meet no cover."""
    bare_squares: int


class Arrangement(NamedTuple):
    terrain: tuple[Terrain, ...]
    merits: LayoutMeasures


def features_wanted(size: Size) -> int:
    return round(ENOUGH_FEATURES * size[0] * size[1])


def arrange(owned: Sequence[Terrain], size: Size, fill: float, seed: int) -> Arrangement:
    """Pick pieces until they cover the share `fill` of the table, and place them.

    The pieces are given about their own origins.
    """
    random, ground = np.random.default_rng(seed), _Ground(size)
    pieces = sorted(_picked(owned, size, fill, random), key=lambda piece: -_area(piece))
    choices = [spots for piece in pieces if (spots := _Spots(piece, ground, random)).count]
    taken: dict[_Spots, int] = {}
    for spots in choices * SWEEPS:
        taken.pop(spots, None)
        is_free = ~shapely.dwithin(spots.shapes[:, None], [each.shapes[row] for each, row in taken.items()], AISLE)
        costs = ground.cost(spots.effects.joined(ground.sum_of(taken))) + spots.off_centre_cost
        if is_free.all(axis=1).any():
            taken[spots] = int(np.where(is_free.all(axis=1), costs, np.inf).argmin())
    terrain = tuple(spots.placed(row) for spots, row in taken.items())
    return Arrangement(terrain, ground.merits(ground.sum_of(taken), sum(map(_is_a_feature, terrain))))


def _picked(owned: Sequence[Terrain], size: Size, fill: float, random: np.random.Generator) -> Iterator[Terrain]:
    room, features = fill * size[0] * size[1], 0
    for index in random.permutation(len(owned))[:MAX_PIECES]:
        piece = owned[index]
        if room > 0 or (_is_a_feature(piece) and features < features_wanted(size)):
            room, features = (
                room - _area(piece) - AISLE * shapely.Polygon(piece.outline).length / 4,
                features + _is_a_feature(piece),
            )
            yield piece


def _area(piece: Terrain) -> float:
    return float(shapely.Polygon(piece.outline).area)


def _is_a_feature(piece: Terrain) -> bool:
    return bool(2 * shapely.minimum_bounding_radius(shapely.Polygon(piece.outline)) >= MIN_FEATURE_SIZE)


class _Effects(NamedTuple):
    """The cover that one layout gives, or with a further first axis, that several give."""

    to_cover: Floats
    """The distance to cover from each of the ground's points."""
    blocks: Bools
    """Whether each lane is blocked."""
    occupies: Bools
    """Whether each square foot has a piece in it."""

    def joined(self, other: "_Effects") -> "_Effects":
        return _Effects(
            np.minimum(self.to_cover, other.to_cover), self.blocks | other.blocks, self.occupies | other.occupies
        )


@dataclass(frozen=True)
class _Ground:
    """The points, lanes and square feet at which a layout is measured."""

    size: Size

    @cached_property
    def points(self) -> Floats:
        xs, ys = (self._middles(side, 2 * round(POINTS_A_SIDE * side / max(self.size) / 2 + 0.4)) for side in self.size)
        return np.array(list(product(xs, ys)))

    @cached_property
    def lanes(self) -> Floats:
        xs = self._middles(self.size[0], LANES_A_SIDE)
        return np.array([((near, 0), (far, self.size[1])) for near, far in product(xs, xs)])

    @cached_property
    def squares(self) -> Floats:
        xs, ys = (np.linspace(0, side, max(1, round(side / 12)) + 1) for side in self.size)
        return np.array(
            [(xs[i], ys[j], xs[i + 1], ys[j + 1]) for i, j in product(range(len(xs) - 1), range(len(ys) - 1))]
        )

    @cached_property
    def usable(self) -> shapely.Geometry:
        width, depth = self.size
        corners = shapely.MultiPoint(list(product((0, width), (0, depth)))).buffer(CORNER, cap_style="square")
        return shapely.box(SIDE_MARGIN, EDGE_MARGIN, width - SIDE_MARGIN, depth - EDGE_MARGIN) - corners

    def sum_of(self, taken: "dict[_Spots, int]") -> _Effects:
        bare = (
            np.full(len(self.points), max(self.size)),
            np.zeros(len(self.lanes), bool),
            np.zeros(len(self.squares), bool),
        )
        total = _Effects(*bare)
        for spots, row in taken.items():
            total = total.joined(_Effects(*(each[row] for each in spots.effects)))
        return total

    def cost(self, effects: _Effects) -> Floats:
        exposure = np.square(effects.to_cover / (WIDEST_GAP / 2)).mean(axis=-1)
        too_wide = np.maximum(self._widest_gap(effects) / WIDEST_GAP - 1, 0)
        unfairness = np.abs(self._near_share(effects) - 0.5)
        bare = (~effects.blocks).mean(axis=-1) + (~effects.occupies).mean(axis=-1)
        return np.asarray(exposure + too_wide + 4 * unfairness + bare)

    def merits(self, effects: _Effects, features: int) -> LayoutMeasures:
        share, gap = float(self._near_share(effects)), float(self._widest_gap(effects))
        return LayoutMeasures(features, share, gap, float((~effects.blocks).mean()), int((~effects.occupies).sum()))

    def _near_share(self, effects: _Effects) -> Floats:
        sheltered = np.clip(1 + SHELTER - effects.to_cover, 0, 1) + 1e-9
        return np.asarray(sheltered[..., self.points[:, 1] < self.size[1] / 2].sum(axis=-1) / sheltered.sum(axis=-1))

    def _widest_gap(self, effects: _Effects) -> Floats:
        """Return the diameter of the largest circle on the table with no cover in it."""
        to_edge = np.minimum(self.points, self.size - self.points).min(axis=1)
        return np.asarray(2 * np.minimum(effects.to_cover, to_edge).max(axis=-1))

    @staticmethod
    def _middles(side: float, count: int) -> Floats:
        return (np.arange(count) + 0.5) * side / count


class _Spots:
    """Places where one piece might go, and what it would do for the table in each."""

    def __init__(self, piece: Terrain, ground: _Ground, random: np.random.Generator) -> None:
        self._piece = piece
        at, turns = random.uniform(0, ground.size, (4 * SPOTS, 2)).round(2), random.integers(24, size=4 * SPOTS)
        along, outline = unit_vectors(24)[turns, None], np.array(piece.outline)
        shapes = np.asarray(shapely.polygons(at[:, None] + outline[:, :1] * along + outline[:, 1:] * left_of(along)))
        rows = np.flatnonzero(shapely.covers(ground.usable, shapes))[:SPOTS]
        self.count, self.shapes, self._at, self._headings = len(rows), shapes[rows], at[rows], 15 * turns[rows]

        shapes = self.shapes[:, None]
        shapely.prepare(shapes)
        gives_cover = piece.kind != "field" and not piece.elevation
        middles = shapely.get_coordinates(shapely.centroid(self.shapes))
        is_within = (middles[:, None] >= ground.squares[:, :2]) & (middles[:, None] < ground.squares[:, 2:])
        self.effects = _Effects(
            shapely.distance(shapes, shapely.points(ground.points)) + (0 if gives_cover else max(ground.size)),
            shapely.intersects(shapes, shapely.linestrings(ground.lanes)) & gives_cover,
            np.asarray(is_within.all(axis=2)),
        )
        off_centre = np.square(2 * middles / ground.size - 1).sum(axis=1)
        self.off_centre_cost = off_centre * (10 * _area(piece) / (ground.size[0] * ground.size[1])) ** 2 * 3

    def placed(self, row: int) -> Terrain:
        x, y = self._at[row].tolist()
        return self._piece.placed((x, y), float(self._headings[row]), self._piece.elevation)
