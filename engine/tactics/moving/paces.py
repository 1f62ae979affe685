"""The distances that figures may move, and the costs of terrain (pages 29 to 32)."""

from collections.abc import Collection
from dataclasses import replace
from enum import IntEnum, auto
from typing import NamedTuple

from engine.squads.trips import LEEWAY, Trip
from engine.table.footing import FloorFinder
from engine.table.scene import scene_of
from engine.table.steps import MoveCosts, Walker
from engine.tactics.battlefield import Battlefield
from engine.tactics.troops.combatant import Combatant

DASH, QUICK = 2, 4
REDEPLOYED = 6
MOUNTED_SPEED = 8
SHORT_CLIMB = 2
FREE_DROP = 1


class Gait(IntEnum):
    STILL = auto()
    WALK = auto()
    DASH = auto()
    FALL_BACK = auto()
    TOO_FAR = auto()


class Pace(NamedTuple):
    walk: float
    dash: float
    """The length of a Dash, or of a vehicle's Move Out."""

    def gait(self, trip: Trip) -> Gait:
        if not trip.goes_somewhere:
            return Gait.STILL
        cost = trip.cost - LEEWAY - trip.uncertainty
        if cost <= self.walk:
            return Gait.WALK
        if trip.is_slowed:
            return Gait.TOO_FAR
        return Gait.DASH if cost <= self.dash else Gait.FALL_BACK if cost <= 2 * self.walk else Gait.TOO_FAR


def pace(field: Battlefield, combatant: Combatant, *, hauls_a_gun: bool = False) -> Pace:
    profile = combatant.profile
    speed = field.far(MOUNTED_SPEED if combatant.has("cavalry") else profile.speed) / (2 if profile.stun else 1)
    if profile.immobilised or (combatant.is_a_vehicle and profile.is_spent):
        return Pace(0, 0)
    if hauls_a_gun or combatant.crewed_gun:
        crew = len(field.unit_of(combatant))
        return Pace(*[field.far(min(2 * crew, REDEPLOYED) if combatant.has("redeployment") else crew)] * 2)
    if profile.dismounted:
        return Pace(0, speed)
    if combatant.is_a_vehicle:
        return Pace(speed, 2 * speed)
    if burdens := field.burdens(combatant) & {"cumbersome", "human-sized"}:
        is_halved = "human-sized" in burdens and len(field.unit_of(combatant)) == 1
        return Pace(speed / 2, speed / 2) if is_halved else Pace(speed, speed)
    if combatant.has("leap", "quick feet"):
        return Pace(speed, 2 * speed)
    bonus = QUICK if combatant.has("quick") else DASH + combatant.has("loping run")
    return Pace(speed, speed + field.far(bonus) if speed and not combatant.has("mindless assault") else speed)


def move_costs(field: Battlefield, combatant: Combatant) -> MoveCosts:
    """Return a figure's costs for terrain, without the climbs that take a whole activation."""
    door, window, wall = (field.far(price - combatant.has("agile")) for price in (1, 2, 2))
    return MoveCosts(door, window, FREE_DROP, 1, 0, SHORT_CLIMB, wall, tallest_climb=SHORT_CLIMB)


def floor_finder(field: Battlefield, combatant: Combatant, may_touch: Collection[str] = ()) -> FloorFinder:
    """Build a figure's surveyor. It passes through its own unit, and keeps clear of enemies not in `may_touch`."""
    strangers = (each for each in field.combatants if each.unit != combatant.unit)
    others = [(each.stance, field.clearance(combatant, each, may_touch)) for each in strangers]
    ground = field.land.ground(is_agile=combatant.has("agile"), is_mounted=combatant.has("cavalry"))
    return FloorFinder(scene_of(()) if combatant.has("flying") else ground, field.table.size, combatant.stance, others)


def walker(field: Battlefield, combatant: Combatant, allowance: float, may_touch: Collection[str] = ()) -> Walker:
    return Walker(floor_finder(field, combatant, may_touch), move_costs(field, combatant), allowance)


def pushed_surveyor(field: Battlefield, combatant: Combatant) -> FloorFinder:
    """Build the surveyor for a figure that is pushed, which every obstacle stops."""
    others = [(other.stance, 0.0) for other in field.combatants if other.id != combatant.id]
    return replace(floor_finder(field, combatant), scene=field.land.scene, others=others)
