"""Lines of sight from spots over a viewer's base to upright columns on a target.

What is hidden of a column is held as one bit for each of 32 heights, so a flat line does the work of 32 rays.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.table.arrays import EPSILON, Bools, Floats, Ints, cross, direction, dot, left_of, segment_distance
from engine.table.stances import Stances

Bits = NDArray[np.uint32]

HEIGHTS = 32
WHOLE, HEAD = np.uint32(2**HEIGHTS - 1), np.uint32(1 << (HEIGHTS - 1))
GRAZE = 1e-4
"""The share of one of the heights that is allowed for rounding, as rays are followed in single precision."""
CLOSEST = 0.5

# Spots on a base: a share of its half-width to the left, and a share of its depth there towards the other figure.
EYES = np.array([(0, 0), (0, 1), (0, -1), *((side * aside, 1) for aside in (0.35, 0.7, 1) for side in (1, -1))])
FACE = np.array([(0, 1), *((side * aside, 1) for aside in np.linspace(0.1, 1, 10) for side in (1, -1))])
FAR_RIM = np.array([(0, -1), (0.7, -1), (-0.7, -1)])


class Pattern(NamedTuple):
    """The spots that lines run between."""

    eyes: Floats
    face: Floats
    far_rim: Floats = FAR_RIM[:0]
    """Of the target's far side, only the top of the head can ever be seen."""

    @property
    def columns(self) -> Floats:
        return np.concatenate([self.face, self.far_rim])

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.eyes), len(self.face) + len(self.far_rim)

    def is_clear(self, hidden: Bits) -> Bools:
        """Tell which columns show at all."""
        return np.asarray((~hidden & np.repeat([WHOLE, HEAD], [len(self.face), len(self.far_rim)])) != 0)

    def share(self, hidden: Bits) -> Floats:
        """Return how much of the target's face is hidden. The last axis, of the columns, goes."""
        is_face = np.arange(hidden.shape[-1]) < len(self.face)
        counts = _bits_set(hidden).astype(np.float32).reshape(-1, len(is_face)) @ is_face.astype(np.float32)
        return np.asarray(counts.reshape(hidden.shape[:-1]).astype(float) / (len(self.face) * HEIGHTS))


CENTRE_LINE = Pattern(EYES[:1], FACE[:1])
FROM_THE_CENTRE = Pattern(EYES[:1], FACE, FAR_RIM)
EVERY_LINE = Pattern(EYES, FACE, FAR_RIM)


class Walls(NamedTuple):
    """Upright sheets from `start` to `end`, each beside the row of a pair."""

    rows: Ints
    start: Floats
    end: Floats
    bottom: Floats
    top: Floats


class Crossings(NamedTuple):
    """Where endless lines meet edges. The arrays are by eye spot, column and row: numpy is quickest along the last."""

    hits: Bools
    share: Any
    """How far along the line, which is 0 at the eye and 1 at the column."""
    across: Any
    """How far along the edge."""
    is_from_the_right: Bools
    """Whether the line passes to the edge's left, which is into an outline."""


class Rays:
    """The lines of a pattern, for each pair of viewer and target."""

    def __init__(self, viewers: Stances, targets: Stances, pattern: Pattern, walls: Walls) -> None:
        self.viewers, self.targets, self.pattern = viewers, targets, pattern
        along = direction(targets.at - viewers.at)
        self.eye_spots = _spots(viewers, along, pattern.eyes, walls)
        self.columns = _spots(targets, -along, pattern.columns, walls)
        self._eyes, self._columns = (
            (points.T - viewers.at.T.copy()[:, None]).astype(np.float32, order="C")
            for points in (self.eye_spots, self.columns)
        )

    def share(self, hidden: Bits, spots: tuple[Ints, Ints] | slice = slice(None)) -> Floats:
        """Return how much of each target looks hidden, by row and eye spot, or from the given row and spot of each."""
        if self.targets.base.is_round:
            return self.pattern.share(hidden)
        face = np.argsort(self.pattern.face[:, 0])
        sizes = apparent_sizes(self.viewers, self.targets, self.eye_spots, self.columns[:, face])[spots]
        return np.asarray((_bits_set(hidden[..., face]) * sizes).sum(axis=-1) / (HEIGHTS * sizes.sum(axis=-1)))

    def lengths(self, rows: Ints) -> Any:
        x, y = self._columns.take(rows, axis=2)[:, None] - self._eyes.take(rows, axis=2)[:, :, None]
        return np.sqrt(x * x + y * y)

    def crossings(self, rows: Ints, start: Floats, end: Floats) -> Crossings:
        """Find where the lines of each row meet the edge beside it."""
        eyes = self._eyes.take(rows, axis=2)[:, :, None]
        ray_x, ray_y = self._columns.take(rows, axis=2)[:, None] - eyes
        (start_x, start_y), (end_x, end_y) = (
            (point - self.viewers.at[rows]).T.astype(np.float32)[:, None, None] - eyes for point in (start, end)
        )
        start_side, end_side = ray_x * start_y - ray_y * start_x, ray_x * end_y - ray_y * end_x
        spread, starts_left = end_side - start_side, start_side > 0
        spread[spread == 0] = 1
        share = (start_x * end_y - start_y * end_x) / spread
        return Crossings(starts_left != (end_side > 0), share, -start_side / spread, starts_left)

    def through_circles(self, rows: Ints, centres: Floats, radii: Floats) -> tuple[Any, Any]:
        """Return the shares of the way, from 0 to 1, at which the lines of each row enter and leave its circle.

        They are equal for a line that misses it.
        """
        eyes = self._eyes.take(rows, axis=2)[:, :, None]
        ray_x, ray_y = self._columns.take(rows, axis=2)[:, None] - eyes
        x, y = (centres - self.viewers.at[rows]).T.astype(np.float32)[:, None, None] - eyes
        square = np.maximum(ray_x * ray_x + ray_y * ray_y, np.float32(EPSILON))
        half = np.sqrt(np.maximum(radii.astype(np.float32) ** 2 * square - (ray_x * y - ray_y * x) ** 2, 0))
        middle = ray_x * x + ray_y * y
        return np.clip((middle - half) / square, 0, 1), np.clip((middle + half) / square, 0, 1)

    def below(self, rows: Ints, z: Any, share: Any) -> Bits:
        """Return the target's heights that are under a ray through height `z`, `share` of the way there."""
        scale, eyes = (HEIGHTS - 1) / self.targets.height, self.viewers.eyes[rows]
        rise = ((z - eyes) * scale).astype(np.float32)
        level = ((eyes - self.targets.feet[rows]) * scale + 1 - GRAZE).astype(np.float32)
        reached = (level + rise / np.clip(share, np.float32(EPSILON), np.float32(np.inf))).clip(0, HEIGHTS)
        return np.asarray(WHOLE >> (HEIGHTS - reached.astype(np.int32)).view(np.uint32))


def apparent_sizes(viewers: Stances, targets: Stances, eye_spots: Floats, columns: Floats) -> Floats:
    """Return how large each column looks, by row, eye spot and column. They must run from left to right.

    A hull's flank that is far off or seen edge on counts for little.
    """
    ahead = direction(targets.at - viewers.at)
    gaps = dot(targets.at[:, None] - eye_spots, ahead[:, None]) - targets.base.extent(ahead)[:, None]
    offsets, ahead = columns[:, None] - eye_spots[:, :, None], ahead[:, None, None]
    depths = dot(offsets, ahead) + np.maximum(closest_view(targets) - gaps, 0)[..., None]
    return np.asarray(np.maximum(np.gradient(cross(offsets, ahead) / depths, axis=-1), EPSILON) / depths)


def closest_view(targets: Stances) -> float:
    """Return the least distance from which the whole of a target can be taken in."""
    return max(CLOSEST, targets.base.inradius)


def _bits_set(bits: Bits) -> Bits:
    """Count the bits of each word, by summing them in twos, fours and bytes. numpy 1 has no `bitwise_count`."""
    twos = bits - ((bits >> 1) & 0x55555555)
    fours = (twos & 0x33333333) + ((twos >> 2) & 0x33333333)
    return np.asarray((((fours + (fours >> 4)) & 0x0F0F0F0F) * 0x01010101) >> 24, dtype=np.uint32)


def _spots(stances: Stances, facing: Floats, pattern: Floats, walls: Walls) -> Floats:
    # By axis, spot and row, as numpy is quickest along the last.
    base, left = stances.base, left_of(facing)
    aside = pattern[:, :1] * (base.radius if base.is_round else base.extent(left)) * (1 - GRAZE)
    back, front = base.chord(facing[:1] if base.is_round else facing, aside)
    ahead = (front + back + pattern[:, 1:] * (front - back)) / 2
    offsets = (ahead * facing.T.copy()[:, None] + aside * left.T.copy()[:, None]).T

    # A base that the camera puts a little way into a wall must not see, or be seen, from the other side.
    beside = (walls.top > stances.feet[walls.rows] + stances.height / 2) & (walls.bottom < stances.heads[walls.rows])
    rows = walls.rows[beside]
    start, end = (points[beside] - stances.at[rows] for points in (walls.start, walls.end))
    overlaps = segment_distance(np.zeros(2), start, end) < stances.base.reach
    if overlaps.any():
        rows, start, end = rows[overlaps], start[overlaps, None], end[overlaps, None]
        start_side, end_side = cross(offsets[rows], start), cross(offsets[rows], end)
        hits = (start_side > 0) != (end_side > 0)
        share = cross(start, end - start) / np.where(hits, end_side - start_side, 1)
        room = np.ones(offsets.shape[:2])
        np.minimum.at(room, rows, np.where(hits & (share > 0) & (share <= 1), 0.99 * share, 1))
        offsets *= room[..., None]
    return np.asarray((offsets.T + stances.at.T.copy()[:, None]).T)
