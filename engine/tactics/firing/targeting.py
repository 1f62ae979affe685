"""The rules for which units a unit may fire at (pages 33, 38 and 42)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.table.arrays import EPSILON
from engine.table.sight.eye_view import EyeView
from engine.tactics.battlefield import COHERENCY, Battlefield
from engine.tactics.ground.contact import gap_to_point
from engine.tactics.ground.sightings import Sighting
from engine.tactics.ground.view import HIGHER
from engine.tactics.troops.combatant import Combatant
from engine.tactics.troops.units import Unit
from engine.tactics.troops.weapons import Arm

OFF_MAP = 12


@dataclass(frozen=True)
class VisibleTarget:
    """An enemy unit that some firers can see."""

    unit: Unit
    distance: float
    is_in_cover: bool
    """Whether at least half of its visible figures are in cover."""
    is_below: bool


def visible_targets(field: Battlefield, firers: Sequence[Combatant]) -> list[VisibleTarget]:
    """Return the enemy units that the firers can see, nearest first."""
    if not firers:
        return []
    own = field.unit_of(firers[0])
    enemies = field.enemies_if_present(own)
    field.survey(firers, [each for unit in enemies for each in unit.combatants])
    found, guns = [], [arm for each in firers for arm in each.profile.guns]
    for unit in enemies:
        lines = ([field.sighting(firer, each) for firer in firers] for each in unit.combatants)
        in_sight = ([line for line in each if line.sight] for each in lines)
        nearest = (min(each, key=lambda line: line.range) for each in in_sight if each)
        seen = [line for line in nearest if any(is_spotted(field, own, unit, line, arm) for arm in guns)]
        if seen:
            closest = min(seen, key=lambda line: line.range)
            is_in_cover = 2 * sum(line.cover for line in seen) >= len(seen)
            found.append(VisibleTarget(unit, closest.range, is_in_cover, closest.rise >= HIGHER - EPSILON))
    return sorted(found, key=lambda each: each.distance)


def legal_targets(field: Battlefield, firers: Sequence[Combatant]) -> list[Unit]:
    """Return the units that the firers may target.

    For infantry and vehicles separately, these are the closest, the closest in the open if that one is in cover, and
    from high ground the second closest.
    """
    seen, legal = visible_targets(field, firers), []
    if seen and (firers[0].has("target selection") or (field.options.free_targeting and firers[0].side == "player")):
        return [each.unit for each in seen]
    for is_a_vehicle in (False, True):
        kind = [each for each in seen if each.unit.is_a_vehicle == is_a_vehicle]
        legal += [*kind[:1], *(each for each in kind[1:2] if each.is_below)]
        if kind and kind[0].is_in_cover:
            legal += [each for each in kind if not each.is_in_cover][:1]
    allowed = {unit.id for each in legal for unit in target_group(field, each.unit)}
    return [each.unit for each in seen if each.unit.id in allowed]


def target_group(field: Battlefield, unit: Unit) -> list[Unit]:
    """Return a unit and the infantry within 1" of it, which are fired at as one."""
    return [unit, *(each for each in field.friends(unit, COHERENCY) if not (each.is_a_vehicle or unit.is_a_vehicle))]


def is_in_the_dark(field: Battlefield, target: Unit) -> bool:
    return field.is_dim and not target.markers.is_marked


def is_spotted(field: Battlefield, unit: Unit, target: Unit, sighting: Sighting, arm: Arm) -> bool:
    clarity = unit.markers.spotted.get(target.id)
    if not target.is_hidden:
        return not target.markers.uncertain and (bool(clarity) or not is_in_the_dark(field, target))
    if arm.weapon.has("area"):
        reports = (each.markers.spotted.get(target.id) for each in in_touch_with(field, unit))
        return bool(clarity) or "seen" in reports
    return clarity == "seen" or (clarity == "glimpsed" and not sighting.cover)


def in_touch_with(field: Battlefield, unit: Unit) -> list[Unit]:
    return [] if unit.is_cut_off else [each for each in field.friends(unit) if not each.is_cut_off]


def indirect_targets(field: Battlefield, unit: Unit) -> list[Unit]:
    """Return the targets that a friend can see for the unit's indirect fire."""
    if not any(each.carries("indirect fire") and not each.profile.moved for each in unit.combatants):
        return []
    spotters = in_touch_with(field, unit)
    return [target for target in field.enemies(unit) if any(field.sees(spotter, target) for spotter in spotters)]


def indirect_sighting(field: Battlefield, firer: Combatant, target: Combatant) -> Sighting:
    """Return the sighting for indirect fire.

    From off the map, the range is 12" plus that from the middle of the edge.
    """
    if field.unit_of(firer).markers.away:
        edge = np.array(field.table.size) * (0.5, firer.side == "enemy")
        distance = gap_to_point((target,), edge) + field.far(OFF_MAP)
    else:
        distance = float(field.ranges(firer)[target.index])

    def from_the_gun() -> EyeView:
        return field.sighting(firer, target).eye_view()

    return Sighting(distance, True, False, "Seen by a spotter.", 0, False, 0, False, None, from_the_gun)
