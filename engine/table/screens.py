"""Figures and hulls in the way of a line of sight. They are judged apart from the terrain."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from engine.table.arrays import (
    EPSILON,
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
from engine.table.grouping import grouped
from engine.table.stances import Stances

ACROSS = np.linspace(-0.999, 0.999, 7)
"""Lines run from each of these shares of the viewer's half-width to each of the target's."""
BITS = (1 << np.arange(len(ACROSS) ** 2)).reshape(len(ACROSS), -1)
EVERY_LINE, CENTRE_LINE = BITS.sum(), BITS[len(ACROSS) // 2, len(ACROSS) // 2]
KNEES = 0.25


class Screening(NamedTuple):
    """How far other bodies hide the target, for each pair of viewer and target."""

    is_hidden: Bools
    is_centre_hidden: Bools
    is_partly_hidden: Bools
    """Whether some of the target is hidden from wherever on its base the viewer looks."""
    body: Ints
    """The index of one of the bodies in the way."""


def screening(viewers: Stances, targets: Stances, bodies: Sequence[Stances], own: Ints) -> Screening:
    """Work out how far the bodies hide each target from its viewer.

    `own` has two columns: which of the bodies, if any, is each pair's viewer and its target.
    """
    viewers, targets = viewers.paired_with(targets)
    heads, legs = np.zeros((2, len(viewers)), dtype=np.int64)
    screener = np.full(len(viewers), NOTHING)
    for numbers, batch in _batches(bodies):
        room = batch.base.reach + max(viewers.base.reach, targets.base.reach)
        is_near = segment_distance(batch.at, viewers.at[:, None], targets.at[:, None]) < room
        pair, body = np.nonzero(is_near & (numbers != own[:, :1]) & (numbers != own[:, 1:]))
        if len(pair):
            over_heads, over_legs = _stopped(viewers[pair], targets[pair], batch[body])
            np.bitwise_or.at(heads, pair, over_heads)
            np.bitwise_or.at(legs, pair, over_legs)
            screener[pair[over_legs > 0]] = numbers[body[over_legs > 0]]
    from_each_spot = (legs[:, None] & BITS.sum(axis=1)) > 0
    return Screening(heads == EVERY_LINE, (heads & CENTRE_LINE) > 0, from_each_spot.all(axis=1), screener)


def _batches(bodies: Sequence[Stances]) -> Iterator[tuple[Ints, Stances]]:
    alike = grouped(range(len(bodies)), lambda number: (bodies[number].base, bodies[number].height))
    return ((np.array(numbers), Stances.joined([bodies[each] for each in numbers])) for numbers in alike)


def _stopped(viewers: Stances, targets: Stances, bodies: Stances) -> tuple[Ints, Ints]:
    """Return, as bits, the lines to the target's head that each body stops, and those to its knees."""
    left = left_of(direction(targets.at - viewers.at))
    eyes, aims = (
        each.at[:, None] + ACROSS[:, None] * (left * each.base.extent(left)[:, None])[:, None]
        for each in (viewers, targets)
    )
    run, offset = aims[:, None] - eyes[:, :, None], (bodies.at[:, None] - eyes)[:, :, None]
    along, span = direction(run), np.maximum(length(run), EPSILON)
    enters, leaves = (
        np.clip((dot(along, offset) + end) / span, 0, 1) for end in bodies.base.chord(along, -cross(along, offset))
    )

    def stopped(z: Floats) -> Ints:
        eye, rise = viewers.eyes[:, None, None], (z - viewers.eyes)[:, None, None]
        first, last = eye + enters * rise, eye + leaves * rise
        is_level = np.minimum(first, last) <= bodies.heads[:, None, None]
        is_level &= np.maximum(first, last) >= bodies.feet[:, None, None]
        return np.asarray((BITS * (is_level & (leaves - enters > EPSILON))).sum(axis=(1, 2)))

    return stopped(targets.heads), stopped(targets.feet + KNEES * targets.height)
