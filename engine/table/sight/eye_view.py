"""One target as its viewer sees it, in enough detail to be drawn."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np

from engine.table.arrays import NOTHING, Bools, Floats, direction
from engine.table.records import Position
from engine.table.shapes import CONTACT
from engine.table.sight.hiders import Hiders
from engine.table.sight.rays import EVERY_LINE, HEIGHTS, Bits, Pattern, Rays, Walls, apparent_sizes, closest_view
from engine.table.sight.visibility import Cast, Sight
from engine.table.stances import Stances

COLUMNS = 64
FACE = np.column_stack([(np.arange(COLUMNS) + 0.5) * 2 / COLUMNS - 1, np.ones(COLUMNS)])
"""Columns of equal width, from the viewer's left to its right."""
NEARLY_ALL = 0.99


@dataclass(frozen=True, eq=False)
class EyeView:
    hiders: Hiders
    viewer: Stances
    target: Stances
    eye: Position
    columns: Floats
    """Where each column of the target's face stands, with the shape (COLUMNS, 2)."""
    is_hidden: Bools
    """By column, and by height from the feet to the top of the head."""
    is_faint: Bools
    """Likewise, what shows only through an area."""
    hidden_by: dict[int, float]
    """The share that each hider hides by itself, largest first."""
    seen_through: dict[int, float]
    """Likewise, the share that shows through each area."""
    is_seen: bool = True
    is_ruled_out: bool = False
    """Whether a line is clear, but the game's rules end it."""

    @cached_property
    def looked_over(self) -> frozenset[int]:
        """The pieces that the viewer touches. It looks over them wherever they are lower than it is."""
        near = self.hiders.scene.obstacles_near(self.viewer, CONTACT)
        touched = (each.indices.tolist() for each in near if each.is_within(CONTACT, self.viewer)[0])
        return frozenset(chain.from_iterable(touched))

    @property
    def ahead(self) -> Floats:
        return np.asarray(direction(self.target.at - self.viewer.at)[0])

    @property
    def gap(self) -> float:
        """How far ahead of the eye the target begins."""
        return float((self.target.at[0] - self.eye[:2]) @ self.ahead - self.target.base.extent(self.ahead))

    @property
    def setback(self) -> float:
        """How far the eye must draw back to take in the whole target."""
        return max(closest_view(self.target) - self.gap, 0)

    @property
    def hidden(self) -> float:
        """The share of the target that is out of sight. It is 1 only if there is no sight."""
        return self.share(self.is_hidden) if self.is_seen else 1

    def share(self, part: Bools) -> float:
        """Return how much of the target some part of its face looks."""
        sizes = apparent_sizes(self.viewer, self.target, np.array([[self.eye[:2]]]), self.columns[None])[0, 0]
        return min(float(np.average(part.mean(axis=1), weights=sizes)), NEARLY_ALL)


def eye_view(sight: Sight, row: int = 0, counted: Bools | None = None, *, from_the_centre: bool = False) -> EyeView:
    """Show a target from the spot where the counted hiders, and then all of them, hide the least."""
    if not sight.seen[row]:
        return blocked_view(sight, row, int(sight.hider[row]))
    spot, rows, everything = 0, np.array([row]), np.ones(len(sight.hiders), dtype=bool)
    counted = everything if counted is None else counted
    for cast in () if from_the_centre else sight.cast(rows, EVERY_LINE, everything):
        by_all, by_the_counted = cast.shares(~cast.shadows.is_faint), cast.shares(counted[cast.shadows.hider])
        spot = int(np.lexsort([by_all[0], by_the_counted[0]])[0])
    pattern = Pattern(EVERY_LINE.eyes[spot : spot + 1], FACE)
    for cast in sight.cast(rows, pattern, everything):
        view, is_solid = _unhindered(sight, row, cast.rays), ~cast.shadows.is_faint
        is_hidden, is_faint = (_unpacked(cast.overlay(chosen)) for chosen in (is_solid, ~is_solid))
        return replace(
            view,
            is_hidden=is_hidden,
            is_faint=is_faint & ~is_hidden,
            hidden_by=_shares(view, cast, is_solid),
            seen_through=_shares(view, cast, ~is_solid),
        )
    return _unhindered(sight, row)


def blocked_view(sight: Sight, row: int, hider: int) -> EyeView:
    """Show a target that is not seen, whether something is in the way or the game's rules end the line."""
    view, hidden_by = _unhindered(sight, row), {} if hider == NOTHING else {hider: 1.0}
    return replace(
        view, is_hidden=~view.is_hidden, hidden_by=hidden_by, is_seen=False, is_ruled_out=bool(sight.seen[row])
    )


def _shares(view: EyeView, cast: Cast, chosen: Bools) -> dict[int, float]:
    hiders = cast.shadows.hider
    parts = {hider: cast.overlay(chosen & (hiders == hider)) for hider in np.unique(hiders[chosen]).tolist()}
    shares = {hider: view.share(_unpacked(bits)) for hider, bits in parts.items() if bits.any()}
    return dict(sorted(shares.items(), key=lambda each: -each[1]))


def _unhindered(sight: Sight, row: int, rays: Rays | None = None) -> EyeView:
    viewer, target = sight.viewers[row : row + 1], sight.targets[row : row + 1]
    no_walls = Walls(np.empty(0, dtype=int), np.empty((0, 2)), np.empty((0, 2)), np.empty(0), np.empty(0))
    rays = rays or Rays(viewer, target, Pattern(EVERY_LINE.eyes[:1], FACE), no_walls)
    (x, y), nothing = rays.eye_spots[0, 0].tolist(), np.zeros((COLUMNS, HEIGHTS), dtype=bool)
    eye = x, y, float(viewer.eyes[0])
    return EyeView(sight.hiders, viewer, target, eye, rays.columns[0], nothing, nothing, {}, {})


def _unpacked(bits: Bits) -> Bools:
    return np.asarray((bits.reshape(-1, 1) >> np.arange(HEIGHTS, dtype=np.uint32)) & 1 == 1)
