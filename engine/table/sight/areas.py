"""How woods and other areas hide a target, judged on every line as solids are."""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from engine.table.arrays import NOTHING, Bools, Ints
from engine.table.features import Feature
from engine.table.lines import ANY_HEIGHT, Lines
from engine.table.obstacles import Part
from engine.table.shapes import Outline
from engine.table.sight.corridors import Passes, Strips
from engine.table.sight.hiders import Hiders
from engine.table.sight.rays import WHOLE, Rays
from engine.table.sight.shadows import Shadows

ROUNDING = 1e-3
OFF_THE_EDGE = np.array([3.1e-4, 1.7e-4])
"""Outlines are moved by this much, so that an eye which is exactly on one is plainly inside or outside."""


class _Stretch(NamedTuple):
    """How the lines of some rows run through one area. The arrays are by row, eye spot and column."""

    rows: Ints
    part: Part
    inches: Any
    ends_inside: Any


def touched(hiders: Hiders, strips: Strips, passes: Passes) -> Bools:
    """Tell which of the passes are not of an area that lies wholly outside the corridor."""
    is_so = np.ones(len(passes.pair), dtype=bool)
    for part, chosen in _areas(hiders, passes):
        rows, outline = passes.pair[chosen], part.feature.footprint
        is_so[chosen] = _edges_in(strips, rows, outline).any(axis=1) | outline.contains(strips.viewers.at[rows])
    return is_so


def shut_by_areas(hiders: Hiders, strips: Strips, passes: Passes) -> Ints:
    """Return for each pair an area that plainly stops every line, or NOTHING.

    Wherever the centre line is further inside an area than the corridor is wide, all the other lines are inside too.
    """
    viewers, targets, rule = strips.viewers, strips.targets, hiders.areas
    shut_by, used = np.full(len(viewers), NOTHING), np.zeros(len(viewers))
    for part, chosen in _areas(hiders, passes):
        if rule.can_stop(part.feature) and (core := _inset(part.feature, strips.width)):
            rows = np.unique(passes.pair[chosen])
            here, there = viewers[rows], targets[rows]
            ends = viewers.base.reach, np.maximum(strips.span[rows, None] - targets.base.reach, viewers.base.reach)
            start, end = (here.at + strips.heading[rows] * on for on in ends)
            inches = Lines.of(start, end, here, there).through(core, *_heights(hiders, part.feature)).inside
            used[rows] += inches / (rule.depth(part.feature) + 2 * ROUNDING)
            shuts = (used[rows] > 1) & (inches > 0)
            if not rule.is_seen_through:
                shuts |= (inches > ROUNDING) & (part.feature.footprint.gap(there.base, there.at, within=0) > 0)
            shut_by[rows[shuts]] = part.nearest(there.at[shuts])
    return shut_by


def area_shadows(rays: Rays, hiders: Hiders, passes: Passes) -> Iterator[Shadows]:
    """Yield for each area the lines that it helps to stop, and as a faint shadow those that pass right through."""
    if not (areas := list(_areas(hiders, passes))):
        return
    rule, strips = hiders.areas, Strips(rays.viewers, rays.targets)
    stretches = [_stretch(rays, strips, hiders, part, np.unique(passes.pair[chosen])) for part, chosen in areas]
    used = np.zeros((len(rays.viewers), *rays.pattern.shape), dtype=np.float32)
    for rows, part, inches, _ in stretches:
        used[rows] += inches / (rule.depth(part.feature) + ROUNDING)
    for rows, part, inches, ends_inside in stretches:
        is_entered, piece = inches > ROUNDING, part.nearest(rays.targets.at[rows])
        is_through = is_entered & ~ends_inside
        is_too_deep = is_entered & (used[rows] > 1) & (rule.depth(part.feature) < math.inf)
        is_stopped = is_too_deep if rule.is_seen_through else is_too_deep | is_through
        for lines, is_faint in ((is_stopped, False), (is_through & ~is_stopped, True)):
            if lines.any():
                yield Shadows.of(rows, piece, WHOLE * lines, is_faint=is_faint)


def _areas(hiders: Hiders, passes: Passes) -> Iterator[tuple[Part, Bools]]:
    """Yield each area that is passed, and which of the passes are of it. Pieces pushed together come as one."""
    scene, done = hiders.scene, set[int]()
    for index in np.unique(passes.hider[passes.hider < hiders.first_body]).tolist():
        if index not in done and scene.features[index].is_an_area:
            part = next(each for each in scene.obstacle_of(index).parts if index in each.members)
            done.update(part.members)
            yield part, (passes.hider[:, None] == list(part.members)).any(axis=1)


def _edges_in(strips: Strips, rows: Ints, outline: Outline) -> Bools:
    """Tell, by row and edge, whether the edge may reach into the corridor."""
    pairs = rows[:, None]
    return strips.holds(pairs, strips.locate(pairs, outline.starts), strips.locate(pairs, outline.ends))


def _stretch(rays: Rays, strips: Strips, hiders: Hiders, part: Part, rows: Ints) -> _Stretch:
    """Measure each line inside an area: all of it if it starts there, and more or less at each edge that it crosses."""
    outline = part.feature.footprint
    starts, ends = outline.starts + OFF_THE_EDGE, outline.ends + OFF_THE_EDGE
    # With the rows that have most edges first, those that have one more to go are always a slice.
    is_near = _edges_in(strips, rows, outline)
    order = np.argsort(-is_near.sum(axis=1), kind="stable")
    rows, (row, edge) = rows[order], np.nonzero(is_near[order])
    viewers, targets = rays.viewers[rows], rays.targets[rows]
    level = Lines.of(viewers.at, targets.at, viewers, targets).shares_between(*_heights(hiders, part.feature))
    first, last = np.array(level, dtype=np.float32)
    count = np.zeros((*rays.pattern.shape, len(rows)), dtype=np.int8)
    count += outline.contains(rays.eye_spots[rows] - OFF_THE_EDGE).T[:, None]
    inside = count * (last - first)
    ranks = np.arange(len(row)) - np.searchsorted(row, row)
    for rank in range(ranks.max(initial=-1) + 1):
        edges = edge[ranks == rank]
        these = slice(len(edges))
        hits, share, _, is_entering = rays.crossings(rows[these], starts[edges], ends[edges])
        change = (hits & (share > 0) & (share < 1)) * (2 * is_entering.view(np.int8) - 1)
        count[..., these] += change
        inside[..., these] += change * (last[these] - np.minimum(np.maximum(share, first[these]), last[these]))
    return _Stretch(rows, part, *(each.transpose(2, 0, 1).copy() for each in (inside * rays.lengths(rows), count > 0)))


def _heights(hiders: Hiders, feature: Feature) -> tuple[float, float]:
    return (feature.bottom, feature.top) if hiders.areas.is_seen_over else ANY_HEIGHT


@lru_cache(maxsize=512)
def _inset(feature: Feature, distance: float) -> Outline | None:
    shape = feature.footprint.shape.buffer(-distance - ROUNDING, join_style="mitre")
    return None if shape.is_empty else Outline(shape)
