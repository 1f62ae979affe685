"""The AI's orders for a vehicle."""

import numpy as np

from engine.fubar.ai.assessment import WORTHWHILE, Goal, best_fire
from engine.fubar.ai.place_ratings import PlaceRatings
from engine.fubar.battlefield import Battlefield
from engine.fubar.moving.drives import Drives
from engine.fubar.moving.paces import moves_left
from engine.fubar.orders import Action, Orders
from engine.fubar.troops.units import Unit
from engine.squads.drives import STAY
from engine.squads.hulls import bearings
from engine.squads.trips import facts_of
from engine.table.arrays import Floats
from engine.table.stances import Stances, spot_at

MAX_TRIES = 4
STAND_OFF = 10
"""A vehicle that is only looking for a shot comes no nearer to an enemy than this."""


def drive_orders(field: Battlefield, unit: Unit, goal: Goal | None) -> Orders:
    vehicle, why = unit.lead, (goal.reason,) if goal else ()
    has_landed = vehicle.chassis == "flyer" and not vehicle.altitude
    if has_landed and not unit.markers.climbed and not vehicle.is_immobilised:
        return Orders(unit.id, ("climb",))
    is_empty = bool(vehicle.profile.unloaded)
    ready = field.after([vehicle.set(unloaded=[])]) if is_empty else field
    standing = best_fire(ready, unit.id, "reload" if is_empty else "aim")
    is_needed = bool(goal and not goal.is_held and (goal.is_pressing or field.passengers(unit)))
    stays = not moves_left(unit) or bool(goal and goal.is_held)
    if standing and (stays or (standing.worth >= WORTHWHILE and not is_needed)):
        return standing.ordered("It stands, to fire everything.")
    watch = Orders(unit.id, ("reload" if is_empty else "aim", "guard"), reasons=(*why, "It has no shot, and watches."))
    if stays or not (enemies := field.enemies(unit)):
        return watch
    drives = Drives(field, vehicle, moves_left(unit))
    angle_to_enemy = np.abs(bearings(drives.at, drives.headings, enemies[0].centre)) / 90
    if not is_needed and (hunt := _move_to_a_shot(field, unit, drives, angle_to_enemy)):
        return hunt
    destination = spot_at(goal.objective.at if goal else enemies[0].centre)
    penalty = angle_to_enemy / 2
    if not goal and field.sighting(vehicle, enemies[0]).sight:
        penalty += 2 * np.maximum(STAND_OFF - drives.places.range_to(destination), 0)
    pose = nearest_pose(drives, destination, penalty)
    if pose == STAY:
        return standing.orders if standing else watch
    return move_orders(field, unit, drives, pose, why or ("It closes with the enemy.",))


def nearest_pose(drives: Drives, goal: Stances, penalty: Floats | float = 0) -> int:
    left = drives.distance_left(goal)
    return int((left + penalty + drives.cost / 50 + 0.25 * (np.arange(len(left)) != STAY)).argmin())


def move_orders(field: Battlefield, unit: Unit, drives: Drives, pose: int, reasons: tuple[str, ...]) -> Orders:
    """Return the orders to drive to a pose. At half speed or less, the vehicle also fires or goes On Guard."""
    trips = drives.trips(pose)
    if drives.is_one_move[pose] and (fire := best_fire(field.after(facts_of(trips)), unit.id, "move")):
        return fire.ordered(*reasons, trips=trips)
    second: Action = "guard" if drives.is_one_move[pose] else "move"
    return Orders(unit.id, ("move", second), trips, reasons=reasons)


def _move_to_a_shot(field: Battlefield, unit: Unit, drives: Drives, angle_to_enemy: Floats) -> Orders | None:
    """Plan a move at half speed to where the vehicle has a shot, with its front to the enemy."""
    poses = np.flatnonzero(drives.is_one_move)
    ratings = PlaceRatings(field, unit, drives.places[poses])
    fire = ratings.fire_of(unit.lead)
    values = fire - ratings.danger / 2 - angle_to_enemy[poses] / 4 - drives.cost[poses] / 100
    scores = np.where(fire > 0, values, -np.inf)
    for row in np.argsort(-scores, kind="stable")[: min(MAX_TRIES, int((fire > 0).sum()))]:
        trips = drives.trips(int(poses[row]))
        shot = best_fire(field.after(facts_of(trips)), unit.id, "move") if trips else None
        if shot and shot.worth >= WORTHWHILE / 2:
            return shot.ordered("At half speed it gets a shot.", trips=trips)
    return None
