"""The strip of table between a viewer and a target, and which sheets, floors and areas can matter in it."""

from typing import NamedTuple

import numpy as np

from engine.table.arrays import EPSILON, NOTHING, Bools, Floats, Ints, batches, direction, length, ranges
from engine.table.shapes import CONTACT
from engine.table.sight.hiders import Hiders
from engine.table.stances import Stances

WAIST = 0.6
"""A figure looks over a lower wall that it touches, as if the wall came to this share of its height."""
MAX_AT_ONCE = 150_000
"""The most tests of a pair against a hider or a sheet in one batch, which bounds the memory in use."""


class Sheets(NamedTuple):
    """Each occluder that reaches into a corridor, beside the row of that pair."""

    pair: Ints
    occluder: Ints
    is_looked_over: Bools


class Passes(NamedTuple):
    """Each hider that a corridor comes near, beside the row of that pair."""

    pair: Ints
    hider: Ints


class Corridors(NamedTuple):
    sheets: Sheets
    """Those of a corridor that is shut are left out."""
    others: Passes
    """The areas, the round bodies, and the pieces with floors or undersides."""
    shut_by: Ints
    """For each pair, a hider that plainly stops every line, or NOTHING."""


def corridors(hiders: Hiders, viewers: Stances, targets: Stances, ignored: Bools | None) -> Corridors:
    """Find what lies between each viewer and its target, apart from the hiders that are `ignored` for that pair."""
    strips, sizes = Strips(viewers, targets), np.diff(hiders.first_occluders)
    is_other = hiders.has_more_than_sheets
    shut_by, sheets, others = np.full(len(viewers), NOTHING), [], []
    for rows in batches(np.full(len(viewers), len(hiders)), MAX_AT_ONCE):
        pair, hider = _passed(hiders, strips, rows, ignored)
        others.append((pair[is_other[hider]], hider[is_other[hider]]))
        for some in batches(np.bincount(pair - rows.start, sizes[hider]), MAX_AT_ONCE):
            chosen = slice(*np.searchsorted(pair, (rows.start + some.start, rows.start + some.stop)))
            if sizes[hider[chosen]].any():
                sheets.append(_sheets(hiders, strips, Passes(pair[chosen], hider[chosen]), shut_by))
    none = np.empty(0, dtype=int)
    return Corridors(
        Sheets(*map(np.concatenate, zip((none, none, none > 0), *sheets, strict=True))),
        Passes(*map(np.concatenate, zip((none, none), *others, strict=True))),
        shut_by,
    )


class Strips:
    """The corridor of each pair, in a frame of its own: how far on from the viewer, and how far off to the left."""

    def __init__(self, viewers: Stances, targets: Stances) -> None:
        self.viewers, self.targets = viewers, targets
        self.width = max(viewers.base.reach, targets.base.reach)
        """No line strays further than this from the centre line."""
        self.heading, self.span = direction(targets.at - viewers.at), length(targets.at - viewers.at)

    def locate(self, pair: Ints, points: Floats) -> tuple[Floats, Floats]:
        """Return how far on and how far off each point is, in the frame of the pair beside it."""
        cos, sin = self.heading[:, 0][pair], self.heading[:, 1][pair]
        dx, dy = (points[..., axis] - self.viewers.at[:, axis][pair] for axis in (0, 1))
        return cos * dx + sin * dy, cos * dy - sin * dx

    def holds(self, pair: Ints, start: tuple[Floats, Floats], end: tuple[Floats, Floats]) -> Bools:
        """Tell whether each located edge may reach into its corridor."""
        (start_on, start_off), (end_on, end_off), width = start, end, self.width
        is_abreast = (np.maximum(start_off, end_off) >= -width) & (np.minimum(start_off, end_off) <= width)
        is_between = (np.maximum(start_on, end_on) >= -width) & (
            np.minimum(start_on, end_on) <= self.span[pair] + width
        )
        return np.asarray(is_abreast & is_between)


def _passed(hiders: Hiders, strips: Strips, rows: slice, ignored: Bools | None) -> Passes:
    (centres, reaches), pairs = hiders.circles, np.arange(rows.start, rows.stop)[:, None]
    (on, off), room = strips.locate(pairs, centres), reaches + strips.width
    is_near = (np.abs(off) <= room) & (on >= -room) & (on <= strips.span[pairs] + room)
    pair, hider = np.nonzero(is_near if ignored is None else is_near & ~ignored[rows])
    pair += rows.start
    if hiders.bodies:
        is_apart = ~(hiders.stands_in(hider, strips.viewers[pair]) | hiders.stands_in(hider, strips.targets[pair]))
        pair, hider = pair[is_apart], hider[is_apart]
    return Passes(pair, hider)


def _sheets(hiders: Hiders, strips: Strips, passes: Passes, shut_by: Ints) -> Sheets:
    """List the sheets that matter, and note in `shut_by` the corridors that they shut."""
    occluders, viewers, targets, width = hiders.occluders, strips.viewers, strips.targets, strips.width
    firsts = hiders.first_occluders[passes.hider]
    counts = hiders.first_occluders[passes.hider + 1] - firsts
    pair = np.repeat(passes.pair, counts)
    occluder = ranges(firsts, counts)
    start, end = (strips.locate(pair, points.take(occluder, axis=0)) for points in (occluders.start, occluders.end))
    kept = np.flatnonzero(strips.holds(pair, start, end))
    pair, occluder = pair[kept], occluder[kept]
    start_on, start_off, end_on, end_off = (each[kept] for each in (*start, *end))

    span, eyes, heads = strips.span[pair], viewers.eyes[pair], targets.heads[pair]
    lowest, owner = np.minimum(eyes, targets.feet[pair]), occluders.owner[occluder]
    bottom, start_top, end_top = occluders.bottom[occluder], occluders.start_top[occluder], occluders.end_top[occluder]
    low, high = np.minimum(start_top, end_top), np.maximum(start_top, end_top)
    is_looked_over = _is_looked_over(hiders, viewers, pair, owner, bottom, (low, high))
    may_shut = hiders.blocks[owner] & (bottom <= lowest) & ~is_looked_over

    rise, scale = heads - eyes, 1 / np.maximum(span, EPSILON)
    lead = np.sign(rise) * width

    def bars_the_way(on: Floats) -> Bools:
        """Tell whether each sheet stops every ray that meets it so far on."""
        # Of all the rays that pass here, none is higher than this.
        share = ((on + lead) * scale).clip(0, 1)
        is_tall = low > eyes + share * rise + EPSILON
        return np.asarray((on > width) & (on < span - width) & is_tall & may_shut)

    def bars_the_side(off: float) -> Bools:
        crosses = (start_off > off) != (end_off > off)
        across = (off - start_off) / np.where(crosses, end_off - start_off, 1)
        return np.asarray(crosses & bars_the_way(start_on + across * (end_on - start_on)))

    # A corridor is shut by a chain of sheets that runs from one side to the other, or by a convex solid that does.
    left, right, body = bars_the_side(width), bars_the_side(-width), occluders.body[occluder]
    is_joined = bars_the_way(start_on)
    is_joined[1:] &= bars_the_way(end_on)[:-1] & (pair[1:] == pair[:-1])
    is_joined[1:] &= (start_on[1:] == end_on[:-1]) & (start_off[1:] == end_off[:-1])
    keys = np.where(body == NOTHING, -1 - np.cumsum(~is_joined), pair * len(hiders) + body)
    shuts = np.flatnonzero(right)[np.isin(keys[right], keys[left])]
    # Where a pair is repeated, the last value stays, so the nearest goes last.
    start_side, end_side = start_off[shuts] + width, end_off[shuts] + width
    shuts = shuts[np.argsort((start_side * end_on[shuts] - end_side * start_on[shuts]) / (end_side - start_side))]
    shut_by[pair[shuts]] = owner[shuts]

    rows = np.flatnonzero((high > lowest) & (bottom < np.maximum(eyes, heads)) & (shut_by[pair] == NOTHING))
    rows = rows[is_looked_over[rows] | _can_be_outermost(hiders, strips, pair[rows], occluder[rows], lowest[rows])]
    return Sheets(pair[rows], occluder[rows], is_looked_over[rows])


def _is_looked_over(
    hiders: Hiders, viewers: Stances, pair: Ints, owner: Ints, bottom: Floats, tops: tuple[Floats, Floats]
) -> Bools:
    """Tell which sheets come between the viewer's waist and head, and belong to an obstacle that it touches."""
    scene, feet = hiders.scene, viewers.feet[pair]
    low, high = tops
    is_so = (low < feet + viewers.height - EPSILON) & (high > feet + WAIST * viewers.height + EPSILON)
    is_so &= (owner < hiders.first_body) & (bottom < feet + WAIST * viewers.height)
    rows = np.flatnonzero(is_so)
    obstacles = scene.obstacle_numbers[owner[rows]] if len(rows) else rows
    for number in np.unique(obstacles):
        obstacle, some = scene.obstacles[number], rows[obstacles == number]
        is_so[some] = not obstacle.parts[0].feature.slope and obstacle.is_within(CONTACT, viewers[pair[some]])
    return np.asarray(is_so)


def _can_be_outermost(hiders: Hiders, strips: Strips, pair: Ints, occluder: Ints, lowest: Floats) -> Bools:
    """Tell which occluders can be part of a solid's silhouette.

    An edge between two faces that are both turned to the viewer, or both away, hides nothing that others do not. The
    near edge of a flat top is kept if the target is close to the solid, as it may have been put a little way into it.
    """
    occluders, viewers, (centres, reaches) = hiders.occluders, strips.viewers, hiders.circles
    owner = occluders.owner[occluder]
    far_side = strips.locate(pair, centres.take(owner, axis=0))[0] + reaches[owner]
    is_well_beyond = far_side < strips.span[pair] - strips.width
    (x, y), z = viewers.at[pair].T, viewers.eyes[pair]
    is_within, is_behind = np.ones((2, len(pair)), dtype=bool)
    for a, b, c, d in occluders.faces.take(occluder, axis=0).transpose(1, 2, 0):
        clearance, doubt = a * x + b * y + c * z + d, viewers.base.reach * np.sqrt(a * a + b * b) + EPSILON
        is_within &= (clearance > doubt) & ((c > 0) | is_well_beyond)
        is_behind &= clearance < -doubt
    return np.asarray(~(is_within | is_behind) | (occluders.bottom[occluder] > lowest + EPSILON))
