"""True line of sight: what a viewer sees of a target past the solids.

The viewer's eye tries several spots over its base. The target is a row of upright columns, and each solid
casts a shadow on a column, held as one bit for each of 32 heights. So a flat line does the work of 32 rays.
Most pairs are settled by the first line tried, and only the others get them all.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.table.arrays import EPSILON, NOTHING, Bools, Floats, Ints, cross, direction, left_of, segment_distance
from engine.table.corridors import Corridors, corridors
from engine.table.lines import Lines
from engine.table.scene import Scene
from engine.table.stances import Stances

Shadows = NDArray[np.uint32]

HEIGHTS = 32
LOWEST = np.array([2**count - 1 for count in range(HEIGHTS + 1)], dtype=np.uint32)
BITS_SET = np.unpackbits(np.arange(2**16, dtype=np.uint16).view(np.uint8)).reshape(-1, 16).sum(axis=1, dtype=np.uint8)

# Spots on a base: a share of its half-width to the left, and a share of its depth there towards the other figure.
EYES = np.array([(0, 0), (0, 1), (0, -1), *((side * aside, 1) for aside in (0.35, 0.7, 1) for side in (1, -1))])
FACE = np.array([(0, 1), *((side * aside, 1) for aside in np.linspace(0.1, 1, 10) for side in (1, -1))])
FAR_RIM = np.array([(0, -1), (0.7, -1), (-0.7, -1)])
COLUMNS = np.concatenate([FACE, FAR_RIM])
# Of the target's far side, only the top of the head can ever be seen.
IN_VIEW = np.array([LOWEST[HEIGHTS]] * len(FACE) + [1 << (HEIGHTS - 1)] * len(FAR_RIM), dtype=np.uint32)
DETOUR = (np.abs(EYES[:, :1]) + np.abs(COLUMNS[:, 0])).ravel()

GRAZE = 1e-4
"""The share of one of the heights that is allowed for rounding, as rays are followed in single precision."""
LINES_AT_ONCE = 24_000
"""The size of a batch, chosen so that the working arrays stay in the processor's cache."""


class Sight(NamedTuple):
    """What is seen, for each pair of viewer and target."""

    seen: Bools
    """Whether any line at all is clear."""
    hider: Ints
    """The feature that hides the most, where no line is clear."""
    line: Lines
    """The centre line, or where a solid shuts that, the clear line closest to it."""


class HiddenShare(NamedTuple):
    share: Floats
    """The share of the target that is hidden from the viewer's best spot."""
    hider: Ints


def look(scene: Scene, viewers: Stances, targets: Stances) -> Sight:
    """Work out whether each viewer sees its target.

    Solids are opaque up to their top, and a line that only grazes a top is clear.
    """
    viewers, targets = viewers.paired_with(targets)
    between = corridors(scene, viewers, targets)
    sight = Sight(between.shut_by == NOTHING, between.shut_by, Lines.between(viewers, targets))
    doubtful = _in_doubt(scene, viewers, targets, between)
    if len(doubtful):
        centre = _Rays(scene, viewers, targets, between, doubtful, 1, 1)
        doubtful = doubtful[~centre.clear()[:, 0, 0]]
    if len(doubtful):
        rays = _Rays(scene, viewers, targets, between, doubtful, len(EYES), len(COLUMNS))
        clear = rays.clear().reshape(len(doubtful), -1)
        sight.seen[doubtful] = seen = clear.any(axis=1)
        sight.hider[doubtful] = rays.main_hider(np.zeros(len(doubtful), dtype=int))
        eye, column = np.divmod(np.where(clear[seen], DETOUR, np.inf).argmin(axis=1), len(COLUMNS))
        sight.line.start[doubtful[seen]] = rays.eye_spots[seen, eye]
        sight.line.end[doubtful[seen]] = rays.columns[seen, column]
    return sight


def measure_hidden_share(
    scene: Scene, viewers: Stances, targets: Stances, overlooked: Bools | None = None, matters: float = 0
) -> HiddenShare:
    """Work out how much of each target is hidden from its viewer.

    `overlooked` marks, for each pair, the features that do not count towards the share. They still block sight. A share
    below `matters` may not be the very least.
    """
    viewers, targets = viewers.paired_with(targets)
    between = corridors(scene, viewers, targets)
    result = HiddenShare((between.shut_by != NOTHING).astype(float), between.shut_by)
    doubtful = _in_doubt(scene, viewers, targets, between)
    for eyes in (1, len(EYES)):
        if len(doubtful):
            rays = _Rays(scene, viewers, targets, between, doubtful, eyes, len(COLUMNS))
            counts = (
                np.ones(len(rays.rows), dtype=bool)
                if overlooked is None
                else ~overlooked[doubtful[rays.rows], rays.owners]
            )
            shares = np.where(rays.clear().any(axis=2), _share(rays.shade if counts.all() else rays.overlay(counts)), 2)
            result.share[doubtful] = np.minimum(shares.min(axis=1), 1)
            result.hider[doubtful] = rays.main_hider(shares.argmin(axis=1), counts)
            doubtful = doubtful[result.share[doubtful] >= max(matters, EPSILON)]
    return result


def _in_doubt(scene: Scene, viewers: Stances, targets: Stances, between: Corridors) -> Ints:
    in_doubt = np.zeros(len(viewers), dtype=bool)
    in_doubt[between.pair] = True
    for _, z in scene.decks:
        in_doubt |= _parted_by(z, viewers.eyes, targets.feet, targets.height)
    return np.flatnonzero(in_doubt & (between.shut_by == NOTHING))


def _parted_by(z: float, eyes: Floats, feet: Floats, height: float) -> Bools:
    return np.asarray((np.minimum(eyes, feet) < z) & (z < np.maximum(eyes, feet + height)))


class _Rays:
    """The shadows for some of the pairs, on the first `columns` columns from the first `eyes` eye spots."""

    def __init__(
        self, scene: Scene, viewers: Stances, targets: Stances, between: Corridors, pairs: Ints, eyes: int, columns: int
    ) -> None:
        self._scene, self._viewers, self._targets = scene, viewers[pairs], targets[pairs]
        numbers = np.full(len(viewers), NOTHING)
        numbers[pairs] = np.arange(len(pairs))
        chosen = numbers[between.pair] != NOTHING
        rows, occluder = numbers[between.pair[chosen]], between.occluder[chosen]
        along = direction(self._targets.at - self._viewers.at)
        self.eye_spots = self._spots(self._viewers, along, EYES[:eyes], rows, occluder)
        self.columns = self._spots(self._targets, -along, COLUMNS[:columns], rows, occluder)
        self._eyes, self._columns = (
            np.ascontiguousarray((points - self._viewers.at[:, None]).T, dtype=np.float32)
            for points in (self.eye_spots, self.columns)
        )

        cast = [(rows, scene.occluders.owner[occluder], self._occluder_shadows(rows, occluder)), *self._deck_shadows()]
        self.rows: Ints = np.concatenate([each[0] for each in cast])
        self.owners: Ints = np.concatenate([each[1] for each in cast])
        self._shadows: Shadows = np.concatenate([each[2] for each in cast]) if scene.decks else cast[0][2]

    def overlay(self, counts: Bools | None = None) -> Shadows:
        """Combine the shadows that count into one array by pair, eye spot and column."""
        total = np.zeros((len(self._viewers), *self._shadows.shape[1:]), dtype=np.uint32)
        casts = np.argsort(self.rows, kind="stable")
        casts = casts if counts is None else casts[counts[casts]]
        ranks = np.arange(len(casts)) - np.searchsorted(self.rows[casts], self.rows[casts])
        for rank in range(ranks.max(initial=-1) + 1):
            layer = casts[ranks == rank]
            total[self.rows[layer]] |= self._shadows[layer]
        return total

    @cached_property
    def shade(self) -> Shadows:
        return self.overlay()

    def clear(self) -> Bools:
        return np.asarray((~self.shade & IN_VIEW[: self.columns.shape[1]]) != 0)

    def main_hider(self, eye: Ints, counts: Bools | bool = True) -> Ints:
        """Return the feature that hides the most from that eye spot."""
        shares = _share(self._shadows[np.arange(len(self.rows)), eye[self.rows]]) * counts
        features = len(self._scene.features)
        main_hider = np.bincount(self.rows * features + self.owners, shares, len(eye) * features).reshape(-1, features)
        return np.where(main_hider.any(axis=1), main_hider.argmax(axis=1), NOTHING)

    def _spots(self, stances: Stances, facing: Floats, pattern: Floats, rows: Ints, occluder: Ints) -> Floats:
        facing, occluders = facing[:, None], self._scene.occluders
        aside = pattern[:, 0] * stances.base.extent(left_of(facing)) * (1 - GRAZE)
        back, front = stances.base.chord(facing, aside)
        ahead = (front + back + pattern[:, 1] * (front - back)) / 2
        offsets = ahead[..., None] * facing + aside[..., None] * left_of(facing)

        # A base that the camera puts a little way into a wall must not see, or be seen, from the other side.
        beside = (occluders.start_top[occluder] > stances.feet[rows] + stances.height / 2) & (
            occluders.bottom[occluder] < stances.heads[rows]
        )
        start, end = (
            points[occluder[beside]] - stances.at[rows[beside]] for points in (occluders.start, occluders.end)
        )
        overlaps = segment_distance(np.zeros(2), start, end) < stances.base.reach
        if overlaps.any():
            rows, start, end = rows[beside][overlaps], start[overlaps, None], end[overlaps, None]
            start_side, end_side = cross(offsets[rows], start), cross(offsets[rows], end)
            hits = (start_side > 0) != (end_side > 0)
            share = cross(start, end - start) / np.where(hits, end_side - start_side, 1)
            room = np.ones(offsets.shape[:2])
            np.minimum.at(room, rows, np.where(hits & (share > 0) & (share <= 1), 0.99 * share, 1))
            offsets *= room[..., None]
        return np.asarray(stances.at[:, None] + offsets)

    def _crossings(self, rows: Ints, start: Floats, end: Floats) -> tuple[Bools, Any, Any]:
        """Tell whether each endless line from an eye spot to a column meets an edge, and how far along each.

        The arrays are by eye spot, column and row, as numpy is quickest along the last axis.
        """
        eyes = self._eyes.take(rows, axis=2)[:, :, None]
        ray_x, ray_y = self._columns.take(rows, axis=2)[:, None] - eyes
        (start_x, start_y), (end_x, end_y) = (
            (point - self._viewers.at[rows]).T.astype(np.float32)[:, None, None] - eyes for point in (start, end)
        )
        start_side, end_side = ray_x * start_y - ray_y * start_x, ray_x * end_y - ray_y * end_x
        spread = end_side - start_side
        spread[spread == 0] = 1
        return (start_side > 0) != (end_side > 0), (start_x * end_y - start_y * end_x) / spread, -start_side / spread

    def _below(self, rows: Ints, z: Any, share: Any) -> Shadows:
        """Return the target's heights that are under a ray through height `z`, `share` of the way there."""
        scale, eyes = (HEIGHTS - 1) / self._targets.height, self._viewers.eyes[rows]
        rise = ((z - eyes) * scale).astype(np.float32)
        level = ((eyes - self._targets.feet[rows]) * scale + 1 - GRAZE).astype(np.float32)
        reached = np.minimum(np.maximum(level + rise / np.maximum(share, np.float32(EPSILON)), 0), HEIGHTS)
        return np.asarray(LOWEST.take(reached.astype(np.intp)))

    def _occluder_shadows(self, rows: Ints, occluder: Ints) -> Shadows:
        occluders, shape = self._scene.occluders, (self.eye_spots.shape[1], self.columns.shape[1])
        shadows, eyes = np.empty((len(rows), *shape), dtype=np.uint32), self._viewers.eyes[rows]
        is_plain = occluders.start_top[occluder] == occluders.end_top[occluder]
        is_plain &= occluders.bottom[occluder] < np.minimum(eyes, self._targets.feet[rows]) + EPSILON
        is_tall = is_plain & (occluders.start_top[occluder] > np.maximum(eyes, self._targets.heads[rows]) + EPSILON)
        step = LINES_AT_ONCE // (shape[0] * shape[1])
        for alike in map(np.flatnonzero, (is_tall, is_plain & ~is_tall, ~is_plain)):
            for batch in (alike[first : first + step] for first in range(0, len(alike), step)):
                these, sheets = rows[batch], occluder[batch]
                hits, share, across = self._crossings(these, occluders.start[sheets], occluders.end[sheets])
                top, cast = occluders.start_top[sheets], LOWEST[HEIGHTS]
                if not is_plain[batch[0]]:
                    top = top + across * (occluders.end_top[sheets] - top)
                    cast = self._below(these, top, share) & ~self._below(these, occluders.bottom[sheets], share)
                elif not is_tall[batch[0]]:
                    cast = self._below(these, top, share)
                shadows[batch] = (cast * (hits & (share > 0) & (share < 1))).transpose(2, 0, 1)
        return shadows

    def _deck_shadows(self) -> Iterator[tuple[Ints, Ints, Shadows]]:
        """Yield the shadows of floors, roofs and undersides.

        A ray meets one if it has crossed the outline an odd number of times on reaching its height.
        """
        viewers, targets = self._viewers, self._targets
        for index, z in self._scene.decks:
            outline = self._scene.features[index].footprint
            passes = (
                segment_distance(outline.centre, viewers.at, targets.at)
                <= outline.reach + viewers.base.reach + targets.base.reach
            )
            rows = np.flatnonzero(passes & _parted_by(z, viewers.eyes, targets.feet, targets.height))
            shadows = np.zeros((self.eye_spots.shape[1], self.columns.shape[1], len(rows)), dtype=np.uint32)
            for start, end in zip(outline.starts, outline.ends, strict=True) if len(rows) else ():
                hits, share, _ = self._crossings(rows, start, end)
                shadows ^= (self._below(rows, z, share) ^ self._below(rows, z, 1.0)) * (hits & (share < 1))
            yield rows, np.full(len(rows), index), shadows.transpose(2, 0, 1)


def _share(shadows: Shadows) -> Floats:
    """Return how much of the target's face is in shadow."""
    halves = np.ascontiguousarray(shadows[..., : len(FACE)]).view(np.uint16)
    return np.asarray(BITS_SET.take(halves).sum(axis=-1, dtype=np.uint16) / (len(FACE) * HEIGHTS))
