"""One figure's sight of another, past the terrain and the other figures."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from engine.play.rulings import Ruling
from engine.squads.hulls import bearings
from engine.table.arrays import NOTHING, Floats
from engine.table.sight.eye_view import EyeView
from engine.table.sight.hiders import Hiders
from engine.table.stances import Stances
from engine.table.terrain import Opening
from engine.tactics.ground.view import View
from engine.tactics.options import Options
from engine.tactics.troops.combatant import Combatant

REAR_ARC = 90


class Sighting(NamedTuple):
    range: float
    sight: bool
    cover: bool
    why: str
    bearing: float
    """The target's bearing, in degrees to the left of the firer's heading."""
    is_from_behind: bool
    rise: float
    """How far the firer stands above the target."""
    has_a_wall: bool
    scatter: str | None
    """The piece that would deflect a shot."""
    eye_view: Callable[[], EyeView]
    opening: Callable[[], Opening | None] = lambda: None
    """Finds the door or window that the shot leaves by."""

    def ruled(self, ruling: Ruling) -> "Sighting":
        seen = self._replace(sight=ruling != "blocked", why=f"{ruling.capitalize()}, by your ruling.")
        return (
            seen._replace(cover=True)
            if ruling == "in cover"
            else seen._replace(cover=False, has_a_wall=False, scatter=None)
        )


def range_between(one: Stances, two: Stances, options: Options) -> Floats:
    return np.maximum(one.gap_to(two), 0) if options.flat_range else one.range_to(two)


def sightings(
    hiders: Hiders, options: Options, pairs: Sequence[tuple[Combatant, Combatant]], firers: Stances, targets: Stances
) -> Iterator[Sighting]:
    """Yield the sighting for each pair of figures, as if they stood at those places. All figures are among `hiders`."""
    ends = np.array([(one.index, two.index) for one, two in pairs])
    is_an_end = (np.arange(len(hiders.bodies)) == ends[..., None]).any(axis=1)
    view = View(hiders, firers, targets, options, hiders.mask(False, is_an_end))
    ranges = range_between(firers, targets, options)
    headings = np.array([[each.figure.heading for each in pair] for pair in pairs])
    there, back = bearings(firers.at, headings[:, 0], targets.at), bearings(targets.at, headings[:, 1], firers.at)
    for row, (_, target) in enumerate(pairs):
        cover, why = bool(view.cover[row]), view.why(row)
        if cover and target.has("cavalry") and not view.hides_legs[row]:
            cover, why = False, "In the open: nothing hides the whole of the mount's legs."
        is_deflected = cover and options.deflection and view.scatter[row] != NOTHING
        yield Sighting(
            float(ranges[row]),
            bool(view.sight[row]),
            cover,
            why,
            float(there[row]),
            bool(abs(back[row]) >= 180 - REAR_ARC / 2),
            float(firers.feet[row] - targets.feet[row]),
            bool(cover and view.has_a_wall[row]),
            hiders.scene.features[view.scatter[row]].piece.id if is_deflected else None,
            partial(view.eye_view, row),
            partial(view.opening, row),
        )
