"""The strip of table between a viewer and a target, and which occluders can matter in it."""

from typing import NamedTuple

import numpy as np

from engine.table.arrays import EPSILON, NOTHING, Bools, Floats, Ints, direction, length
from engine.table.scene import Scene
from engine.table.stances import Stances


class Corridors(NamedTuple):
    pair: Ints
    """The rows of the pairs, in ascending order and repeated for each of their occluders."""
    occluder: Ints
    """Beside `pair`, each occluder that reaches into a corridor that is not shut."""
    shut_by: Ints
    """For each pair, a feature that plainly stops every line, or NOTHING."""


def corridors(scene: Scene, viewers: Stances, targets: Stances) -> Corridors:
    occluders, width = scene.occluders, max(viewers.base.reach, targets.base.reach)
    heading, spans = direction(targets.at - viewers.at), length(targets.at - viewers.at)
    pair, occluder = _passed(scene, viewers.at, heading, spans, width)

    # In each corridor's own frame: how far on from the viewer, and how far off to the left.
    (cos, sin), (x, y) = heading[pair].T, viewers.at[pair].T
    ends = [(points[:, 0][occluder] - x, points[:, 1][occluder] - y) for points in (occluders.start, occluders.end)]
    start_off, end_off = (cos * dy - sin * dx for dx, dy in ends)
    kept = np.flatnonzero((np.maximum(start_off, end_off) >= -width) & (np.minimum(start_off, end_off) <= width))
    start_on, end_on = (cos[kept] * dx[kept] + sin[kept] * dy[kept] for dx, dy in ends)
    pair, occluder, start_off, end_off = pair[kept], occluder[kept], start_off[kept], end_off[kept]

    span, eyes, heads = spans[pair], viewers.eyes[pair], targets.heads[pair]
    lowest = np.minimum(eyes, targets.feet[pair])
    bottom, start_top, end_top = occluders.bottom[occluder], occluders.start_top[occluder], occluders.end_top[occluder]
    reaches = (np.maximum(start_on, end_on) >= -width) & (np.minimum(start_on, end_on) <= span + width)
    reaches &= (np.maximum(start_top, end_top) > lowest) & (bottom < np.maximum(eyes, heads))

    def bars_the_edge(off: float) -> Bools:
        crosses = (start_off > off) != (end_off > off)
        across = (off - start_off) / np.where(crosses, end_off - start_off, 1)
        on = start_on + across * (end_on - start_on)
        # Of all the rays that pass here, none is higher than this.
        share = np.clip((on + np.sign(heads - eyes) * width) / np.maximum(span, EPSILON), 0, 1)
        is_tall = np.minimum(start_top, end_top) > eyes + share * (heads - eyes) + EPSILON
        return np.asarray(crosses & (on > width) & (on < span - width) & is_tall & (bottom <= lowest))

    left, right = bars_the_edge(width), bars_the_edge(-width)
    shuts, body = left & right, occluders.body[occluder]
    barred = np.zeros((len(viewers), len(scene.features) + 1), dtype=bool)
    barred[pair[left], body[left]] = True
    shuts |= right & (body != NOTHING) & barred[pair, body]
    shut_by = np.full(len(viewers), NOTHING)
    shut_by[pair[shuts]] = occluders.owner[occluder[shuts]]

    rows = np.flatnonzero(reaches & (shut_by[pair] == NOTHING))
    rows = rows[_can_be_outermost(scene, viewers, pair[rows], occluder[rows], lowest[rows])]
    return Corridors(pair[rows], occluder[rows], shut_by)


def _passed(scene: Scene, starts: Floats, heading: Floats, spans: Floats, width: float) -> tuple[Ints, Ints]:
    """List each pair with every occluder of each feature that it comes near."""
    firsts = np.searchsorted(scene.occluders.owner, np.arange(len(scene.features) + 1))
    solids = np.flatnonzero(np.diff(firsts))
    dx, dy = (scene.centres[solids, axis] - starts[:, axis, None] for axis in (0, 1))
    cos, sin, room = heading[:, :1], heading[:, 1:], scene.reaches[solids] + width
    on = cos * dx + sin * dy
    pair, solid = np.nonzero((np.abs(cos * dy - sin * dx) <= room) & (on >= -room) & (on <= spans[:, None] + room))
    counts = np.diff(firsts)[solids][solid]
    return np.repeat(pair, counts), np.arange(counts.sum()) + np.repeat(
        firsts[solids][solid] - np.cumsum(counts) + counts, counts
    )


def _can_be_outermost(scene: Scene, viewers: Stances, pair: Ints, occluder: Ints, lowest: Floats) -> Bools:
    """Tell which occluders can be part of a solid's silhouette.

    An edge between two faces that are both turned to the viewer, or both away, hides nothing that others do not. The
    near edge of a flat top is kept all the same, for a target that has been put a little way into the solid.
    """
    occluders = scene.occluders
    (x, y), z = viewers.at[pair].T, viewers.eyes[pair]
    is_within, is_behind = np.ones((2, len(pair)), dtype=bool)
    for a, b, c, d in occluders.faces.transpose(1, 2, 0).take(occluder, axis=2):
        clearance, doubt = a * x + b * y + c * z + d, viewers.base.reach * np.sqrt(a * a + b * b) + EPSILON
        is_within &= (clearance > doubt) & (c > 0)
        is_behind &= clearance < -doubt
    return np.asarray(~(is_within | is_behind) | (occluders.bottom[occluder] > lowest + EPSILON))
