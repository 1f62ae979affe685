"""True line of sight: what a viewer sees of a target past the solids.

The viewer's eye tries several spots over its base. The target is a row of upright columns, and each solid
casts a shadow on a column, held as one bit for each of 32 heights. So a flat line does the work of 32 rays.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.table.arrays import (
    HAIR,
    NOTHING,
    Bools,
    Floats,
    Ints,
    cross,
    direction,
    dot,
    left_of,
    length,
    segment_distance,
)
from engine.table.features import Fences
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

BATCH = 256


@dataclass(frozen=True, eq=False)
class Sight:
    """For each pair of viewer and target."""

    seen: Bools
    """Whether any line at all is clear."""
    hidden: Floats
    """The share of the target that is hidden from the viewer's best spot."""
    hider: Ints
    """The feature that hides the most."""
    line: Lines
    """The centre line, or where a solid shuts that, the clear line closest to it."""


class _Pairs(NamedTuple):
    eye_spots: Floats
    columns: Floats
    eyes: Floats
    feet: Floats
    height: float


def look(scene: Scene, viewers: Stances, targets: Stances, overlooked: Bools | None = None) -> Sight:
    """Solids are opaque up to their top; a line that only grazes a top is clear.

    `overlooked` marks, for each pair, the features that do not count towards `hidden`. They still block sight.
    """
    viewers, targets = viewers.paired_with(targets)
    count = len(viewers)
    if overlooked is None:
        overlooked = np.zeros((count, len(scene.features)), dtype=bool)
    sight = Sight(np.ones(count, dtype=bool), np.zeros(count), np.full(count, NOTHING), Lines.between(viewers, targets))
    fences, owners = scene.fences
    pair, fence, shuts = _fences_between(scene, viewers, targets)
    sight.seen[pair[shuts]] = False
    sight.hider[pair[shuts]] = owners[fence[shuts]]

    in_doubt = np.zeros(count, dtype=bool)
    in_doubt[pair] = True
    for _, z in scene.decks:
        in_doubt |= _parted_by(z, viewers.eyes, targets.feet, targets.height)
    doubtful = np.flatnonzero(in_doubt & sight.seen)
    for batch in (doubtful[first : first + BATCH] for first in range(0, len(doubtful), BATCH)):
        chosen = np.isin(pair, batch)
        rows, sheets = np.searchsorted(batch, pair[chosen]), Fences(*(part[fence[chosen]] for part in fences))
        pairs = _lay_out(viewers[batch], targets[batch], rows, sheets)
        cast = [(rows, owners[fence[chosen]], _fence_shadows(pairs, rows, sheets)), *_deck_shadows(scene, pairs)]
        _judge(sight, batch, pairs, overlooked[batch], *map(np.concatenate, zip(*cast, strict=True)))
    sight.hidden[~sight.seen] = 1
    return sight


def _fences_between(scene: Scene, viewers: Stances, targets: Stances) -> tuple[Ints, Ints, Bools]:
    """Each pair and fence where the fence reaches into the corridor between the two, and if it shuts it whole."""
    fences, owners = scene.fences
    width = max(viewers.base.reach, targets.base.reach)
    passed = segment_distance(scene.centres, viewers.at[:, None], targets.at[:, None]) <= scene.reaches + width
    pair, fence = np.nonzero(passed[:, owners])
    along, span = direction(targets.at - viewers.at)[pair], length(targets.at - viewers.at)[pair]
    start, end = fences.start[fence] - viewers.at[pair], fences.end[fence] - viewers.at[pair]
    (start_on, start_off), (end_on, end_off) = ((dot(along, point), cross(along, point)) for point in (start, end))
    left, right = np.maximum(start_off, end_off), np.minimum(start_off, end_off)
    near, far = np.minimum(start_on, end_on), np.maximum(start_on, end_on)
    lowest, highest = np.minimum(viewers.eyes, targets.feet)[pair], np.maximum(viewers.eyes, targets.heads)[pair]
    bottom, tops = fences.bottom[fence], (fences.start_top[fence], fences.end_top[fence])

    reaches = (left >= -width) & (right <= width) & (far >= -width) & (near <= span + width)
    reaches &= (np.maximum(*tops) > lowest) & (bottom < highest)
    shuts = (left > width) & (right < -width) & (near > width) & (far < span - width)
    shuts &= (np.minimum(*tops) > highest) & (bottom <= lowest)
    return pair[reaches], fence[reaches], shuts[reaches]


def _lay_out(viewers: Stances, targets: Stances, rows: Ints, fences: Fences) -> _Pairs:
    along = direction(targets.at - viewers.at)
    return _Pairs(
        _spots(viewers, along, EYES, rows, fences),
        _spots(targets, -along, COLUMNS, rows, fences),
        viewers.eyes,
        targets.feet,
        targets.height,
    )


def _spots(stances: Stances, facing: Floats, pattern: Floats, rows: Ints, fences: Fences) -> Floats:
    facing = facing[:, None]
    aside = pattern[:, 0] * stances.base.extent(left_of(facing)) * (1 - HAIR)
    back, front = stances.base.chord(facing, aside)
    ahead = (front + back + pattern[:, 1] * (front - back)) / 2
    offsets = ahead[..., None] * facing + aside[..., None] * left_of(facing)

    # A base that the camera puts a little way into a wall must not see, or be seen, from the other side.
    beside = (fences.start_top > stances.feet[rows] + stances.height / 2) & (fences.bottom < stances.heads[rows])
    start, end = fences.start - stances.at[rows], fences.end - stances.at[rows]
    start, end, spokes = start[beside, None], end[beside, None], offsets[rows[beside]]
    hits, share, _ = _crossings(np.zeros(2), spokes, start, end)
    room = np.ones(offsets.shape[:2])
    np.minimum.at(room, rows[beside], np.where(hits & (share > 0) & (share <= 1), 0.99 * share, 1))
    return np.asarray(stances.at[:, None] + offsets * room[..., None])


def _crossings(origin: Floats, aim: Floats, start: Floats, end: Floats) -> tuple[Bools, Floats, Floats]:
    """Whether the endless line from `origin` through `aim` meets an edge, and how far along each of them."""
    ray = aim - origin
    start_side, end_side = cross(ray, start - origin), cross(ray, end - origin)
    hits = (start_side > 0) != (end_side > 0)
    spread = np.where(hits, end_side - start_side, 1)
    return hits, cross(start - origin, end - start) / spread, -start_side / spread


def _below(pairs: _Pairs, rows: Ints, z: Floats | float, share: Floats | float) -> Shadows:
    """The target's heights that are under the ray from the eye through height `z`, `share` of the way there."""
    eyes, feet = pairs.eyes[rows, None, None], pairs.feet[rows, None, None]
    reached = eyes - feet + (z - eyes) / np.maximum(share, HAIR)
    return LOWEST[np.clip(np.ceil(reached * ((HEIGHTS - 1) / pairs.height) - HAIR), 0, HEIGHTS).astype(np.intp)]


def _fence_shadows(pairs: _Pairs, rows: Ints, fences: Fences) -> Shadows:
    start, end, bottom, start_top, end_top = (part[:, None, None] for part in fences)
    hits, share, across = _crossings(pairs.eye_spots[rows, :, None], pairs.columns[rows, None], start, end)
    top = start_top + across * (end_top - start_top)
    shadows = _below(pairs, rows, top, share) & ~_below(pairs, rows, bottom, share)
    return shadows * (hits & (share > 0) & (share < 1))


def _parted_by(z: float, eyes: Floats, feet: Floats, height: float) -> Bools:
    return np.asarray((np.minimum(eyes, feet) < z) & (z < np.maximum(eyes, feet + height)))


def _deck_shadows(scene: Scene, pairs: _Pairs) -> list[tuple[Ints, Ints, Shadows]]:
    """A ray meets a deck if it has crossed the outline an odd number of times on reaching the deck's height."""
    cast: list[tuple[Ints, Ints, Shadows]] = []
    for index, z in scene.decks:
        outline = scene.features[index].footprint
        rows = np.flatnonzero(_parted_by(z, pairs.eyes, pairs.feet, pairs.height))
        shadows = np.zeros((len(rows), len(EYES), len(COLUMNS)), dtype=np.uint32)
        for start, end in zip(outline.starts, outline.ends, strict=True):
            hits, share, _ = _crossings(pairs.eye_spots[rows, :, None], pairs.columns[rows, None], start, end)
            shadows ^= (_below(pairs, rows, z, share) ^ _below(pairs, rows, z, 1.0)) * (hits & (share < 1))
        cast.append((rows, np.full(len(rows), index), shadows))
    return cast


def _judge(
    sight: Sight, batch: Ints, pairs: _Pairs, overlooked: Bools, rows: Ints, owners: Ints, shadows: Shadows
) -> None:
    """Fill in the verdicts for one batch from the shadows that fall on it."""
    everyone = np.arange(len(batch))
    counts = ~overlooked[rows, owners]
    clear = (~_overlay(len(batch), rows, shadows) & IN_VIEW) != 0
    hidden = _share(_overlay(len(batch), rows[counts], shadows[counts]))
    best_eye = np.where(clear.any(axis=2), hidden, 2).argmin(axis=1)
    seen = clear.any(axis=(1, 2))
    sight.seen[batch], sight.hidden[batch] = seen, hidden[everyone, best_eye]

    blame = np.zeros(overlooked.shape)
    np.add.at(blame, (rows, owners), _share(shadows[np.arange(len(rows)), best_eye[rows]]) * (counts | ~seen[rows]))
    sight.hider[batch] = np.where(blame.any(axis=1), blame.argmax(axis=1), NOTHING)

    shut = seen & ~clear[:, 0, 0]
    eye, column = np.divmod(np.where(clear[shut].reshape(-1, len(DETOUR)), DETOUR, np.inf).argmin(axis=1), len(COLUMNS))
    sight.line.start[batch[shut]] = pairs.eye_spots[shut, eye]
    sight.line.end[batch[shut]] = pairs.columns[shut, column]


def _overlay(count: int, rows: Ints, shadows: Shadows) -> Shadows:
    total = np.zeros((count, len(EYES), len(COLUMNS)), dtype=np.uint32)
    if len(rows):
        order = np.argsort(rows, kind="stable")
        shaded, firsts = np.unique(rows[order], return_index=True)
        total[shaded] = np.bitwise_or.reduceat(shadows[order], firsts)
    return total


def _share(shadows: Shadows) -> Floats:
    """How much of the target's face is in shadow."""
    halves = np.ascontiguousarray(shadows[..., : len(FACE)]).view(np.uint16)
    return np.asarray(BITS_SET[halves].sum(axis=-1) / (len(FACE) * HEIGHTS))
