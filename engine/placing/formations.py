"""Giving each figure of a squad a place, so that they hold together and score as well as they can."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.table.arrays import Bools, Floats, Ints, cross, direction, dot, length
from engine.table.shapes import Base
from engine.table.stances import Stances

CLEARANCE = 0.03
FINGER_ROOM = 0.45
"""The gap left between bases for fingers and tabs. A squad stands closer only for a reason."""
CROWDING = 0.3
BESIDE_A_LINE = 0.15
"""The gap kept between a base and a squadmate's line of fire."""
WELL_BESIDE_A_LINE = 0.75
"""The gap that is kept where there is room, so that a miniature put down a little way off blocks no shot."""
SEEDS_APART = 1.5


class Formation(NamedTuple):
    places: tuple[int, ...]
    """The index of each figure's place."""
    strays: int
    """How many could not be linked to the rest."""
    value: float


def best_of(formations: Iterable[Formation]) -> Formation | None:
    return max(formations, key=lambda each: (-each.strays, each.value), default=None)


class Facing(NamedTuple):
    """A point towards which they should not stand one behind another."""

    point: Floats
    worth: float
    """What it costs a figure to be in line with another."""

    def masked(self, figures: Stances) -> Bools:
        """Tell which of the figures have another of them in the way."""
        offsets, ahead = figures.at - figures.at[:, None], direction(self.point - figures.at)[:, None]
        is_in_line = np.abs(cross(offsets, ahead)) < figures.base.inradius
        return np.asarray((is_in_line & (dot(offsets, ahead) > 0)).any(axis=1))


@dataclass(frozen=True, eq=False)
class FormationSearch:
    """The search for a squad's best formation.

    A formation is grown from a seed: each next figure takes its best place within a link of those before it.
    """

    places: Stances
    bases: Sequence[Base]
    values: Floats
    """The value of each place to each figure, by figure and place. It is minus infinity where one cannot go."""
    link: float
    starts: Floats
    company: Sequence[Stances] = ()
    """Those of the squad who already stand somewhere."""
    facing: Facing | None = None

    def best(self) -> Formation | None:
        return best_of(self.grown())

    def grown(self) -> Iterator[Formation]:
        """Yield the formation from each seed that has room for one."""
        return filter(None, (self._grow(figure, place) for figure, place in self._seeds()))

    def _seeds(self) -> Iterator[tuple[int, int | None]]:
        """Yield good places for the first figure and for the worst off, and places that most can get to."""
        if self.company:
            yield int(length(self.starts - self.company[0].at).argmin()), None
            return
        worst_off = int(self.values.max(axis=1).argmin())
        crowd = np.isfinite(self.values).sum(axis=0)
        central = int(length(self.starts - self.starts.mean(axis=0)).argmin())
        is_popular = crowd >= crowd[np.isfinite(self.values[central])].max(initial=0)
        popular = np.where(is_popular, self.values[central], -np.inf)
        searches = (0, self.values[0], 6), (worst_off, self.values[worst_off], 3), (central, popular, 2)
        for figure, values, count in searches:
            left = values.copy()
            for _ in range(count if len(self.bases) > 1 else 1):
                if np.isfinite(left[place := int(left.argmax())]):
                    yield figure, place
                    left[length(self.places.at - self.places.at[place]) < SEEDS_APART] = -np.inf

    def _grow(self, first: int, seed: int | None) -> Formation | None:
        spacing = _Spacing(self.places, self.bases, self.facing)
        for squadmate in self.company:
            spacing.take(squadmate.base, squadmate.at[0], float(squadmate.feet[0]))
        chosen, strays, value = [0] * len(self.bases), 0, 0.0
        for figure in self._chain(first):
            base = self.bases[figure]
            clear, link = spacing.gaps[base]
            scores = np.where(clear >= CLEARANCE, self.values[figure], -np.inf)
            scores -= CROWDING * (clear < FINGER_ROOM) + spacing.obstruction
            linked = np.where(link <= self.link, scores, -np.inf)
            if figure == first and seed is not None:
                place = seed
            elif not np.isfinite(linked[place := int(linked.argmax())]):
                place, strays = int(np.where(np.isfinite(scores), link, np.inf).argmin()), strays + 1
            if not np.isfinite(scores[place]):
                return None
            chosen[figure], value = place, value + float(scores[place])
            spacing.take(base, self.places.at[place], float(self.places.feet[place]))
        return Formation(tuple(chosen), strays, value)

    def _chain(self, first: int) -> Ints:
        """Order the figures by how near they start to the first, so that each can follow the one before."""
        return np.argsort(
            length(self.starts - self.starts[first]) - (np.arange(len(self.starts)) == first), kind="stable"
        )


class _Spacing:
    """How each place lies to the figures that have been placed so far."""

    def __init__(self, places: Stances, bases: Sequence[Base], facing: Facing | None) -> None:
        self._places, self._facing = places, facing
        self.gaps = {base: np.full((2, len(places)), np.inf) for base in bases}
        """For each base, the least and the most that its gap to the nearest figure can be."""
        self.obstruction = np.zeros(len(places))

    def take(self, base: Base, at: Floats, feet: float) -> None:
        offsets = self._places.at - at
        apart = length(offsets)
        between = apart - _half_widths(base, offsets)
        between[1] += np.abs(self._places.feet - feet)
        for other, gaps in self.gaps.items():
            np.minimum(gaps, between - _half_widths(other, offsets), out=gaps)
        if self._facing is not None:
            beside = np.abs(cross(offsets, direction(self._facing.point - at))) - base.inradius
            cost = np.select([beside < BESIDE_A_LINE, beside < WELL_BESIDE_A_LINE], [self._facing.worth, CROWDING])
            np.maximum(self.obstruction, cost, out=self.obstruction)


def gaps_between(figures: Stances, bases: Sequence[Base]) -> Floats:
    """Return the least and the most that the gap can be between each two figures, with shape (2, figures, figures)."""
    offsets = figures.at - figures.at[:, None]
    widths = (_half_widths(base, row) for base, row in zip(bases, offsets, strict=True))
    halves = np.stack([np.broadcast_to(each, (2, len(bases))) for each in widths], axis=1)
    gaps = length(offsets) - halves - halves.swapaxes(1, 2)
    gaps[1] += np.abs(figures.feet - figures.feet[:, None])
    return np.asarray(gaps)


def _half_widths(base: Base, offsets: Floats) -> Floats:
    """Return how far any part of a base reaches towards each offset, and how far its rim is on that very line."""
    if base.is_round:
        return np.full((2, 1), base.radius)
    along = direction(offsets)
    return np.stack([base.extent(along), base.chord(along, 0.0)[1]])
