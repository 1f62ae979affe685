"""The sight map, the threat map and the ground that a unit can reach."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from engine.play.marks import Mark, Shading
from engine.play.shading import Threat, shade_sight, shade_threats
from engine.squads.marks import reach_areas
from engine.tactics.ai.place_ratings import exposure
from engine.tactics.battlefield import Battlefield
from engine.tactics.moving.drives import Drives
from engine.tactics.moving.squads import march_of
from engine.tactics.troops.combatant import Combatant
from engine.tactics.troops.units import Unit


def sight_map(field: Battlefield, combatant: Combatant) -> Shading:
    return shade_sight(field.scene, field.table.size, partial(exposure, field, combatant))


def threat_map(field: Battlefield) -> Shading:
    """Shade the ground under enemy fire. Each unit is judged by its figure with the longest range."""
    threats: list[Threat] = []
    for unit in field.units("enemy"):
        ranges = [(arm.weapon.range, each) for each in unit.combatants for arm in each.profile.guns]
        if ranges:
            reach, firer = max(ranges, key=lambda pair: (pair[0], pair[1].index))
            threats.append(Threat(firer.stance, field.far(reach), partial(exposure, field, firer)))
    return shade_threats(field.scene, field.table.size, threats)


def reach_marks(field: Battlefield, unit: Unit) -> Iterator[Mark]:
    """Mark where some figure of the unit could end its move."""
    if unit.markers.away:
        return
    if unit.is_a_vehicle:
        drives = Drives(field, unit.lead)
        at, rings = drives.at, (drives.may_fire, drives.cost >= 0)
    else:
        march = march_of(field, unit.combatants)
        at, rings = march.places.at, (np.isfinite(march.walking.min(axis=0)), np.isfinite(march.running.min(axis=0)))
    yield from reach_areas(unit, at[rings[0]], at[rings[1]], "Move Out" if unit.is_a_vehicle else "Dash")
