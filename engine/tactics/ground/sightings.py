"""One figure's sight of another, past the terrain and the other figures."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from engine.squads.hulls import bearings
from engine.table.arrays import NOTHING, Floats, Ints
from engine.table.screens import screening
from engine.table.stances import Stances
from engine.tactics.ground.landscape import Landscape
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


def range_between(one: Stances, two: Stances, options: Options) -> Floats:
    return np.maximum(one.gap_to(two), 0) if options.flat_range else one.range_to(two)


def sightings(
    land: Landscape,
    options: Options,
    everyone: Sequence[Combatant],
    pairs: Sequence[tuple[Combatant, Combatant]],
    firers: Stances,
    targets: Stances,
) -> Iterator[Sighting]:
    """Yield the sighting for each pair of figures, as if they stood at those places."""
    view, own = View(land, firers, targets, options), np.array([(one.index, two.index) for one, two in pairs])
    crowd = screening(firers, targets, [each.stance for each in everyone], own)
    is_screened = crowd.is_hidden | (crowd.is_centre_hidden & options.centre_line_blocks)
    vehicles = [each for each in everyone if each.is_a_vehicle]
    hulls = screening(firers, targets, [each.stance for each in vehicles], _among(vehicles, own))
    ranges, headings = (
        range_between(firers, targets, options),
        np.array([[each.figure.heading for each in pair] for pair in pairs]),
    )
    there, back = bearings(firers.at, headings[:, 0], targets.at), bearings(targets.at, headings[:, 1], firers.at)
    for row, (_, target) in enumerate(pairs):
        sight, cover, why = bool(view.sight[row]), bool(view.cover[row]), view.why(row)
        if sight and is_screened[row]:
            sight, cover, why = False, False, f"Hidden behind {everyone[crowd.body[row]].label}."
        elif sight and not cover and hulls.is_partly_hidden[row]:
            cover, why = True, f"In cover: partly hidden by {vehicles[hulls.body[row]].label}."
        elif cover and target.has("cavalry") and not view.hides_legs[row]:
            cover, why = False, "In the open: nothing hides the whole of the mount's legs."
        is_deflected = cover and options.deflection and view.scatter[row] != NOTHING
        yield Sighting(
            float(ranges[row]),
            sight,
            cover,
            why,
            float(there[row]),
            bool(abs(back[row]) >= 180 - REAR_ARC / 2),
            float(firers.feet[row] - targets.feet[row]),
            bool(cover and view.has_a_wall[row]),
            land.scene.features[view.scatter[row]].piece.id if is_deflected else None,
        )


def _among(some: Sequence[Combatant], indices: Ints) -> Ints:
    renumbered = np.full(indices.shape, NOTHING)
    for number, combatant in enumerate(some):
        renumbered[indices == combatant.index] = number
    return renumbered
