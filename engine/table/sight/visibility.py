"""Whether each viewer sees its target, and how much of it is hidden.

Most pairs are settled by what plainly lies between them, or by the centre line. Only the others get every line.
"""

import math
from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from typing import NamedTuple, Self

import numpy as np

from engine.table.arrays import NOTHING, Bools, Floats, Ints, batches, length
from engine.table.lines import Lines
from engine.table.scene import Scene
from engine.table.sight.areas import area_shadows, shut_by_areas, touched
from engine.table.sight.corridors import Passes, Sheets, Strips, corridors
from engine.table.sight.hiders import Blocking, Hiders
from engine.table.sight.rays import CENTRE_LINE, EVERY_LINE, FROM_THE_CENTRE, HEAD, Bits, Pattern, Rays, Walls
from engine.table.sight.shadows import Shadows, cylinder_shadows, deck_shadows, is_parted_by, merged, sheet_shadows
from engine.table.stances import Stances

SLIVER = 0.05
"""A hidden share below this gives no cover in any game."""
MAX_LINES_AT_ONCE = 1_000_000
DETOUR = (np.abs(EVERY_LINE.eyes[:, :1]) + np.abs(EVERY_LINE.columns[:, 0])).ravel()
"""How far each line is from the centre line."""


class Hidden(NamedTuple):
    """How much of each target is hidden from one spot over its viewer's base."""

    share: Floats
    hider: Ints
    """The hider that hides the most, or NOTHING."""
    largest: Floats
    """The share that it hides by itself."""

    @classmethod
    def nothing(cls, count: int) -> Self:
        return cls(np.zeros(count), np.full(count, NOTHING), np.zeros(count))


class Sight:
    """What is seen, for each pair of viewer and target.

    Solids are opaque up to their top, and a line that only grazes a top is clear. `ignored` marks, by pair and hider,
    those that are to be left out. A body is also left out where the viewer or the target stands in it.
    """

    def __init__(self, hiders: Hiders, viewers: Stances, targets: Stances, ignored: Bools | None = None) -> None:
        self.hiders = hiders
        self.viewers, self.targets = viewers, targets = viewers.paired_with(targets)
        ignored = None if ignored is None else np.broadcast_to(ignored, (len(viewers), len(hiders)))
        self._sheets, self._others, self.hider = corridors(hiders, viewers, targets, ignored)
        """Where the target is not seen, the hider that hides the most."""
        self._narrow_down()
        self.seen: Bools = self.hider == NOTHING
        self._detours: list[tuple[Ints, Floats, Floats]] = []
        self._is_centre_stopped = np.zeros(len(viewers), dtype=bool)
        self._stopped = Hidden.nothing(len(viewers))
        """Where the centre line is stopped, what is hidden by all that can stop a line."""
        for cast in self.cast(np.flatnonzero(self.seen), CENTRE_LINE):
            self._try_the_centre_line(cast)
        for cast in self.cast(np.flatnonzero(self.seen & self._is_centre_stopped), EVERY_LINE):
            self._try_every_line(cast)

    @cached_property
    def centre_line(self) -> Lines:
        return Lines.between(self.viewers, self.targets)

    @cached_property
    def clear_line(self) -> Lines:
        """The centre line, or where that is stopped, the clear line closest to it."""
        if not self._detours:
            return self.centre_line
        lines = self.centre_line[np.arange(len(self.seen))]
        for rows, start, end in self._detours:
            lines.start[rows], lines.end[rows] = start, end
        return lines

    def hidden(self, rows: Ints, counted: Bools | bool = True) -> Hidden:
        """Work out how much of each of those targets the counted hiders hide, from the viewer's best spot.

        `counted` is by hider, or by row and hider. A share below SLIVER may not be the very least.
        """
        if not len(rows):
            return Hidden.nothing(0)
        counted, is_direct = np.broadcast_to(counted, (len(rows), len(self.hiders))), ~self._is_centre_stopped[rows]
        result, numbers = Hidden.nothing(len(rows)), _numbering(rows, len(self.seen))
        near = self._near(rows, counted)[2]
        if not len(near):
            return result
        result = self.hidden_from_the_centre(rows, counted & is_direct[:, None])
        again = result.share >= SLIVER
        again[numbers[near]] |= ~is_direct[numbers[near]]
        if len(known := np.flatnonzero(again & ~is_direct & self.seen[rows])):
            known = np.setdiff1d(known, numbers[self._near(rows[known], counted[known] != self._stoppers)[2]])
            for column, stopped in zip(result, self._stopped, strict=True):
                column[known] = stopped[rows[known]]
            again[known] = False
        for cast in self.cast(rows[again], EVERY_LINE, counted[again] | self._stoppers):
            these = numbers[cast.rows]
            counts = counted[these[cast.shadows.pair], cast.shadows.hider]
            shares = cast.shares(counts)
            result.share[these] = np.minimum(shares.min(axis=1), 1)
            result.hider[these], result.largest[these] = cast.main_hider(shares.argmin(axis=1), counts)
        return result

    def hidden_from_the_centre(self, rows: Ints, counted: Bools) -> Hidden:
        """Work out how much of each of those targets the counted hiders hide, from over the middle of the base."""
        result = Hidden.nothing(len(rows))
        if not (len(self._sheets.pair) or len(self._others.pair)):
            return result
        numbers = _numbering(rows, len(self.seen))
        for cast in self.cast(rows, FROM_THE_CENTRE, counted):
            these, counts = numbers[cast.rows], np.ones(len(cast.shadows.pair), dtype=bool)
            result.share[these] = cast.rays.share(cast.overlay(counts))[:, 0]
            result.hider[these], result.largest[these] = cast.main_hider(np.zeros_like(these), counts)
        return result

    def cast(self, rows: Ints, pattern: Pattern, wanted: Bools | None = None) -> Iterator["Cast"]:
        """Cast the shadows of the wanted hiders, in batches, for those of the rows that have any near their lines.

        `wanted` is by hider, or by row and hider. By default it is those that can stop a line.
        """
        if not len(rows):
            return
        sheets, others, pairs = self._near(rows, self._stoppers if wanted is None else wanted)
        loads = np.bincount(pairs)
        rows, sheet_pairs, other_pairs = np.flatnonzero(loads), pairs[: len(sheets)], pairs[len(sheets) :]
        for batch in batches(loads[rows] * math.prod(pattern.shape), MAX_LINES_AT_ONCE):
            these, ends = rows[batch], (rows[batch.start], rows[batch.stop - 1] + 1)
            chosen, (pair, occluder, is_looked_over) = sheets[slice(*np.searchsorted(sheet_pairs, ends))], self._sheets
            some_sheets = Sheets(np.searchsorted(these, pair[chosen]), occluder[chosen], is_looked_over[chosen])
            pair, hider = (column[others[slice(*np.searchsorted(other_pairs, ends))]] for column in self._others)
            yield Cast(self, these, pattern, some_sheets, Passes(np.searchsorted(these, pair), hider))

    def _near(self, rows: Ints, wanted: Bools) -> tuple[Ints, Ints, Ints]:
        """Pick the sheets and the other passes that those rows want, and list the pair of each."""
        numbers, picked = _numbering(rows, len(self.seen)), []
        for pair, hider in ((self._sheets.pair, self._sheet_owners), self._others):
            some = np.flatnonzero(numbers[pair] != NOTHING)
            picked.append(some[wanted[hider[some]] if wanted.ndim == 1 else wanted[numbers[pair[some]], hider[some]]])
        sheets, others = picked
        return sheets, others, np.concatenate([self._sheets.pair[sheets], self._others.pair[others]])

    @cached_property
    def _sheet_owners(self) -> Ints:
        return np.asarray(self.hiders.occluders.owner[self._sheets.occluder])

    @cached_property
    def _stoppers(self) -> Bools:
        stoppers, features = self.hiders.blocks.copy(), self.hiders.scene.features
        for index in np.unique(self._others.hider).tolist():
            if index < len(features) and features[index].is_an_area:
                stoppers[index] = self.hiders.areas.can_stop(features[index])
        return stoppers

    def _narrow_down(self) -> None:
        """Drop the floors and areas that no line can meet, and note the corridors that areas shut."""
        if not len(self._others.pair):
            return
        decks, strips = self.hiders.scene.decks, Strips(self.viewers, self.targets)
        pair, hider = passes = Passes(*(column[self.hider[self._others.pair] == NOTHING] for column in self._others))
        matters = touched(self.hiders, strips, passes)
        for index in decks.keys() & hider.tolist():
            eyes, feet = self.viewers.eyes[rows := pair[hider == index]], self.targets.feet[rows]
            parted = [is_parted_by(z, eyes, feet, self.targets.height) for z in decks[index]]
            matters[hider == index] = np.any(parted, axis=0)
        self._others = Passes(pair[matters], hider[matters])
        self.hider = np.maximum(self.hider, shut_by_areas(self.hiders, strips, self._others))

    def _try_the_centre_line(self, cast: "Cast") -> None:
        shadows = cast.shadows
        denies = (self.hiders.blocking[shadows.hider] == Blocking.CENTRE_LINE) & (shadows.bits[:, 0, 0] & HEAD != 0)
        rows = cast.rows[shadows.pair[denies]]
        self.seen[rows], self.hider[rows] = False, shadows.hider[denies]
        self._is_centre_stopped[cast.rows] = ~cast.is_clear[:, 0, 0]

    def _try_every_line(self, cast: "Cast") -> None:
        rows, clear = cast.rows, cast.is_clear.reshape(len(cast.rows), -1)
        self.seen[rows] = seen = np.asarray(clear.any(axis=1))
        shares = cast.shares(np.ones_like(cast.stops))
        hider, largest = cast.main_hider(shares.argmin(axis=1), cast.stops | seen[cast.shadows.pair])
        self.hider[rows[~seen]] = hider[~seen]
        for column, found in zip(self._stopped, (np.minimum(shares.min(axis=1), 1), hider, largest), strict=True):
            column[rows] = found
        eye, column = np.divmod(np.where(clear[seen], DETOUR, np.inf).argmin(axis=1), EVERY_LINE.shape[1])
        self._detours.append((rows[seen], cast.rays.eye_spots[seen, eye], cast.rays.columns[seen, column]))


class Cast:
    """The shadows on a pattern of lines, for some rows of a `Sight`."""

    def __init__(self, sight: Sight, rows: Ints, pattern: Pattern, sheets: Sheets, others: Passes) -> None:
        self.rows, self._hiders = rows, sight.hiders
        hiders, occluders = sight.hiders, sight.hiders.occluders
        owner = occluders.owner[sheets.occluder]
        is_a_wall = hiders.blocks[owner] & (owner < hiders.first_body)
        edges = (occluders.start, occluders.end, occluders.bottom, hiders.sheet_tops)
        walls = Walls(sheets.pair[is_a_wall], *(column[sheets.occluder[is_a_wall]] for column in edges))
        self.rays = rays = Rays(sight.viewers[rows], sight.targets[rows], pattern, walls)
        more = (shadows(rays, hiders, others) for shadows in (cylinder_shadows, deck_shadows, area_shadows))
        self.shadows = Shadows.joined(chain([sheet_shadows(rays, hiders, sheets)], *more))
        self.stops: Bools = hiders.blocks[self.shadows.hider] & ~self.shadows.is_faint
        """Whether each shadow stops the lines in it."""

    def overlay(self, chosen: Bools) -> Bits:
        return self.shadows.overlay(chosen, len(self.rows))

    @cached_property
    def _stopped(self) -> Bits:
        return self.overlay(self.stops)

    @cached_property
    def is_clear(self) -> Bools:
        """Whether each line gets through, by row, eye spot and column."""
        return self.rays.pattern.is_clear(self._stopped)

    def shares(self, counts: Bools) -> Floats:
        """Return the share that the counted shadows hide, by row and eye spot. It is 2 where no line gets through."""
        hidden = self._stopped if np.array_equal(counts, self.stops) else self.overlay(counts)
        return np.where(self.is_clear.any(axis=2), self.rays.share(hidden), 2)

    def _shares_by_hider(self, eye: Ints, counts: Bools) -> tuple[Ints, Ints, Floats]:
        """List the row, the hider and the share that it hides by itself, from each row's given eye spot."""
        (pair, hider, bits, _), count = self.shadows, len(self._hiders)
        chosen = np.flatnonzero(counts)
        keys, numbers = np.unique(pair[chosen] * count + hider[chosen], return_inverse=True)
        each = merged(numbers, bits[chosen, eye[pair[chosen]]], np.arange(len(chosen)), len(keys))
        row, hider = np.divmod(keys, count)
        return row, hider, self.rays.share(each, (row, eye[row]))

    def main_hider(self, eye: Ints, counts: Bools) -> tuple[Ints, Floats]:
        """Return for each row the hider that hides the most from that eye spot, or the nearest such, and how much."""
        row, hider, share = self._shares_by_hider(eye, counts)
        order = np.lexsort([-length(self._hiders.circles[0][hider] - self.rays.viewers.at[row]), share])
        main, largest = np.full(len(self.rows), NOTHING), np.zeros(len(self.rows))
        # Where a row is repeated, the last value stays.
        main[row[order]], largest[row[order]] = np.where(share > 0, hider, NOTHING)[order], share[order]
        return main, largest


def is_in_sight(scene: Scene, viewers: Stances, targets: Stances) -> Bools:
    """Tell whether any line is clear of the solid pieces."""
    return Sight(Hiders(scene), viewers, targets).seen


def _numbering(rows: Ints, count: int) -> Ints:
    """Return for each of `count` rows its place among those given, or NOTHING."""
    numbers = np.full(count, NOTHING)
    numbers[rows] = np.arange(len(rows))
    return numbers
