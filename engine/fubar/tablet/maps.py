"""The sight map, the threat map and the ground that a unit can reach."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from engine.fubar.battlefield import Battlefield
from engine.fubar.moving.drives import Drives
from engine.fubar.moving.infantry import march_of
from engine.fubar.moving.paces import free_to_move, moves_left
from engine.fubar.troops.combatant import Combatant
from engine.fubar.troops.units import Unit
from engine.play.marks import Mark, Shading
from engine.play.shading import Threat, shade_sight, shade_threats
from engine.squads.marks import reach_areas
from engine.table.arrays import Bools
from engine.table.stances import Stances


def _exposure(field: Battlefield, viewer: Combatant, places: Stances) -> tuple[Bools, Bools]:
    view = field.sight_cache.view(viewer.stance, places, viewer.id)
    return view.sight, view.sight & (view.cover == 0)


def sight_map(field: Battlefield, combatant: Combatant) -> Shading:
    return shade_sight(field.scene, field.table.size, partial(_exposure, field, combatant))


def threat_map(field: Battlefield) -> Shading:
    """Shade the ground under enemy fire. Each unit is judged by its figure with the longest range."""
    threats: list[Threat] = []
    for unit in field.enemies_of_blue:
        ranges = [(arm.weapon.range, each) for each in unit.combatants for arm in each.profile.arms]
        if ranges:
            reach, firer = max(ranges, key=lambda pair: pair[0])
            threats.append(Threat(firer.stance, reach, partial(_exposure, field, firer)))
    return shade_threats(field.scene, field.table.size, threats)


def reach_marks(field: Battlefield, unit: Unit) -> Iterator[Mark]:
    """Mark where some figure of the unit could end its move, with the best roll for difficult ground."""
    moves, movers = moves_left(unit), free_to_move(unit)
    if unit.is_a_vehicle and moves:
        drives = Drives(field, unit.lead, moves)
        yield from reach_areas(unit, drives.at[drives.is_one_move], drives.at, "Full speed")
    elif moves and movers:
        marches = [march_of(field, movers, each, guess=1) for each in sorted({1, moves})]
        near, far = (each.places.at[np.isfinite(each.running.min(axis=0))] for each in (marches[0], marches[-1]))
        yield from reach_areas(unit, near, far, "Two moves")
