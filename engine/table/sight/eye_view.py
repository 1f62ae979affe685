"""One target as its viewer sees it, in enough detail to be drawn."""

from dataclasses import dataclass, replace

import numpy as np

from engine.table.arrays import NOTHING, Bools, Floats
from engine.table.records import Position
from engine.table.sight.hiders import Hiders
from engine.table.sight.rays import EVERY_LINE, HEIGHTS, Bits, Pattern, Rays, Walls
from engine.table.sight.visibility import Sight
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
    looked_over: frozenset[int]
    """The pieces that the viewer touches and looks over."""
    is_seen: bool

    @property
    def hidden(self) -> float:
        """The share of the target that is out of sight. It is 1 only if there is no sight."""
        return min(float(self.is_hidden.mean()), NEARLY_ALL) if self.is_seen else 1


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
        is_solid = ~cast.shadows.is_faint
        is_hidden, is_faint = (_unpacked(cast.overlay(chosen)) for chosen in (is_solid, ~is_solid))
        _, hiders, shares = cast.shares_by_hider(np.zeros(1, dtype=int), is_solid)
        owners = sight.hiders.occluders.owner[cast.sheets.occluder[cast.sheets.is_looked_over]]
        return replace(
            _unhindered(sight, row, cast.rays),
            is_hidden=is_hidden,
            is_faint=is_faint & ~is_hidden,
            hidden_by={int(hiders[each]): float(shares[each]) for each in np.argsort(-shares) if shares[each]},
            looked_over=frozenset(owners.tolist()),
        )
    return _unhindered(sight, row)


def blocked_view(sight: Sight, row: int, hider: int) -> EyeView:
    """Show a target that is not seen, whether something is in the way or the game's rules end the line."""
    view = _unhindered(sight, row)
    return replace(view, is_hidden=~view.is_hidden, hidden_by={} if hider == NOTHING else {hider: 1}, is_seen=False)


def _unhindered(sight: Sight, row: int, rays: Rays | None = None) -> EyeView:
    viewer, target = sight.viewers[row : row + 1], sight.targets[row : row + 1]
    no_walls = Walls(np.empty(0, dtype=int), np.empty((0, 2)), np.empty((0, 2)), np.empty(0), np.empty(0))
    rays = rays or Rays(viewer, target, Pattern(EVERY_LINE.eyes[:1], FACE), no_walls)
    (x, y), nothing = rays.eye_spots[0, 0].tolist(), np.zeros((COLUMNS, HEIGHTS), dtype=bool)
    eye = x, y, float(viewer.eyes[0])
    return EyeView(sight.hiders, viewer, target, eye, rays.columns[0], nothing, nothing, {}, frozenset(), is_seen=True)


def _unpacked(bits: Bits) -> Bools:
    return np.asarray((bits.reshape(-1, 1) >> np.arange(HEIGHTS, dtype=np.uint32)) & 1 == 1)
