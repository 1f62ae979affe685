"""The shadows that solids and bodies cast on a target, as if the viewer's eye were a lamp."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, Self

import numpy as np

from engine.table.arrays import EPSILON, Bools, Floats, Ints
from engine.table.sight.corridors import WAIST, Passes, Sheets
from engine.table.sight.hiders import Hiders
from engine.table.sight.rays import WHOLE, Bits, Rays

LINES_AT_ONCE = 24_000
"""The size of a batch, chosen so that the working arrays stay in the processor's cache."""


class Shadows(NamedTuple):
    """Any number of shadows, each of one hider on the target of one pair."""

    pair: Ints
    hider: Ints
    bits: Bits
    """By shadow, eye spot and column."""
    is_faint: Bools
    """Whether the target shows through it, as it does through a strip of wood."""

    @classmethod
    def of(cls, pair: Ints, hider: Ints | int, bits: Bits, *, is_faint: bool = False) -> Self:
        return cls(pair, np.broadcast_to(hider, len(pair)), bits, np.full(len(pair), is_faint))

    @classmethod
    def joined(cls, several: Iterable[Self]) -> Self:
        first, *others = several
        return cls(*map(np.concatenate, zip(first, *others, strict=True))) if others else first

    def overlay(self, chosen: Bools, pairs: int) -> Bits:
        """Lay the chosen shadows over each other. The result is by pair, eye spot and column."""
        return merged(self.pair, self.bits, np.flatnonzero(chosen), pairs)


def merged(keys: Ints, bits: Bits, rows: Ints, count: int) -> Bits:
    """Combine some rows of bits into one for each key below `count`."""
    # With the keys that have most rows first, those that have one more to go are always a slice.
    sizes = np.bincount(keys[rows], minlength=count)
    order, rows = np.argsort(-sizes, kind="stable"), rows[np.argsort(keys[rows], kind="stable")]
    firsts, total = (np.cumsum(sizes) - sizes)[order], np.zeros((count, *bits.shape[1:]), dtype=np.uint32)
    for rank in range(sizes.max(initial=0)):
        left = np.count_nonzero(sizes > rank)
        total[:left] |= bits.take(rows[firsts[:left] + rank], axis=0)
    return total.take(np.argsort(order), axis=0)


def sheet_shadows(rays: Rays, hiders: Hiders, sheets: Sheets) -> Shadows:
    (rows, occluder, is_looked_over), occluders = sheets, hiders.occluders
    viewers, targets, shape = rays.viewers, rays.targets, rays.pattern.shape
    ceiling = np.where(is_looked_over, viewers.feet[rows] + WAIST * viewers.height, np.inf)
    is_level = occluders.start_top[occluder] == occluders.end_top[occluder]
    start_top, end_top = (
        np.minimum(top[occluder], np.where(is_level, ceiling, np.inf))
        for top in (occluders.start_top, occluders.end_top)
    )
    eyes, bottom = viewers.eyes[rows], occluders.bottom[occluder]
    is_plain = (start_top == end_top) & (bottom < np.minimum(eyes, targets.feet[rows]) + EPSILON)
    is_tall = is_plain & (start_top > np.maximum(eyes, targets.heads[rows]) + EPSILON)
    bits, step = np.empty((len(rows), *shape), dtype=np.uint32), LINES_AT_ONCE // (shape[0] * shape[1])
    for alike in map(np.flatnonzero, (is_tall, is_plain & ~is_tall, ~is_plain)):
        for batch in (alike[first : first + step] for first in range(0, len(alike), step)):
            these, edges = rows[batch], occluder[batch]
            hits, share, across, _ = rays.crossings(these, occluders.start[edges], occluders.end[edges])
            top, cast = start_top[batch], np.asarray(WHOLE)
            if not is_plain[batch[0]]:
                top = top + across * (end_top[batch] - top)
                top = np.where(top < viewers.feet[these] + viewers.height, np.minimum(top, ceiling[batch]), top)
                cast = rays.below(these, top, share) & ~rays.below(these, bottom[batch], share)
            elif not is_tall[batch[0]]:
                cast = rays.below(these, top, share)
            bits[batch] = (cast * (hits & (share > 0) & (share < 1))).transpose(2, 0, 1)
    return Shadows.of(rows, occluders.owner[occluder], bits)


def cylinder_shadows(rays: Rays, hiders: Hiders, passes: Passes) -> Iterator[Shadows]:
    """Yield the shadows of the bodies on round bases."""
    rows, bodies = (column[passes.hider >= hiders.first_body] for column in passes)
    if len(rows):
        radius, feet, head = hiders.sizes[:, bodies]
        enters, leaves = rays.through_circles(rows, hiders.circles[0][bodies], radius)
        under_the_head = rays.below(rows, head, enters) | rays.below(rows, head, leaves)
        under_the_feet = rays.below(rows, feet, enters) & rays.below(rows, feet, leaves)
        yield Shadows.of(rows, bodies, ((under_the_head & ~under_the_feet) * (leaves > enters)).transpose(2, 0, 1))


def deck_shadows(rays: Rays, hiders: Hiders, passes: Passes) -> Iterator[Shadows]:
    """Yield the shadows of floors, roofs and undersides.

    A ray meets one if it has crossed the outline an odd number of times on reaching its height.
    """
    for index in sorted(hiders.scene.decks.keys() & passes.hider.tolist()):
        feature, near = hiders.scene.features[index], passes.pair[passes.hider == index]
        for z in hiders.scene.decks[index]:
            if len(
                rows := near[is_parted_by(z, rays.viewers.eyes[near], rays.targets[near].feet, rays.targets.height)]
            ):
                bits, beyond = np.zeros((*rays.pattern.shape, len(rows)), dtype=np.uint32), rays.below(rows, z, 1.0)
                for start, end in feature.deck(z).edges:
                    hits, share, *_ = rays.crossings(rows, start, end)
                    bits ^= (rays.below(rows, z, share) ^ beyond) * (hits & (share < 1))
                # A ray that runs straight up or down crosses no edge.
                if (is_upright := rays.lengths(rows) == 0).any():
                    is_upright &= feature.deck(z).contains(rays.eye_spots[rows]).T[:, None]
                    bits ^= (rays.below(rows, z, 0.0) ^ beyond) * is_upright
                yield Shadows.of(rows, index, bits.transpose(2, 0, 1))


def is_parted_by(z: float, eyes: Floats, feet: Floats, height: float) -> Bools:
    """Tell whether any ray from an eye to a target passes through that height."""
    return np.asarray((np.minimum(eyes, feet) < z) & (z < np.maximum(eyes, feet + height)))
