"""The AI's plan for a vehicle (page 58)."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from engine.placing.shuffles import SHORTEST_PROPER_MOVE
from engine.play.wording import inches
from engine.squads.drives import STAY
from engine.squads.hulls import bearings
from engine.table.arrays import EPSILON, Bools, Floats, length
from engine.table.stances import spot_at
from engine.tactics.ai.assessment import Focus, best_fire, danger, focus_of
from engine.tactics.ai.place_ratings import PlaceRatings, main_gun
from engine.tactics.ai.plans import Plan
from engine.tactics.battlefield import Battlefield
from engine.tactics.ground.contact import gap_to_point
from engine.tactics.moving.drives import Drives
from engine.tactics.troops.units import Unit
from engine.tactics.troops.weapons import ARCS

TERRAIN_CLEARANCE = 6
ESCORT = 6
DROP_OFF = 15
BEHIND = 4
FACING_IT = 60
MAX_TRIES = 4


def should_get_out(field: Battlefield, squad: Unit, vehicle: Unit) -> bool:
    """Return whether a squad dismounts, as it does once its vehicle is fired on, stuck or within 15" of its goal."""
    focus = focus_of(field, vehicle)
    distance = gap_to_point(vehicle.combatants, focus.objective.at) if focus.objective else np.inf
    distance = min([distance, *(field.apart(vehicle, each) for each in field.enemies(vehicle)[:1])])
    is_stuck = vehicle.lead.profile.immobilised or vehicle.markers.was_idle or vehicle.markers.crewless
    is_under_fire = bool(vehicle.markers.attacked_by) or vehicle.markers.has_been_attacked
    return is_under_fire or is_stuck or distance <= field.far(DROP_OFF)


class VehiclePlanner:
    def __init__(self, field: Battlefield, unit: Unit) -> None:
        self._field, self._unit, self._drives = field, unit, Drives(field, unit.lead)
        self._is_allowed = self._clear_of_terrain()

    def plan(self) -> Plan:
        field, unit = self._field, self._unit
        focus = focus_of(field, unit, heeds_objectives=False)
        squad = next((each for each in field.forces(unit.side) if each.markers.transport == unit.id), None)
        if (risk := danger(field, unit)) and risk[0]:
            is_covered = PlaceRatings(field, unit, self._drives.places, risk[0]).is_covered
            return self._best(100 * is_covered - self._drives.cost, focus, (risk[1],), anywhere=True)
        if unit.markers.orders == "defend":
            reasons = ("It has orders to defend its position.",)
            return self._from([STAY], focus, reasons) or Plan(unit, "overwatch", reasons)
        if unit.markers.orders == "go" and (goal := unit.markers.goal):
            headway = -self._drives.distance_left(spot_at(goal))
            plan = self._best(headway, focus, ("It has orders to move.",), anywhere=True)
            return replace(plan, ends_its_orders=not plan.trips or gap_to_point(unit.combatants, goal) < ESCORT)
        if squad:
            return self._carry(squad, focus) if squad.markers.away == "aboard" else self._escort(squad)
        if focus.target is None:
            return Plan(unit, "none", (focus.reason,))
        return self._attack(focus, focus.target)

    def _attack(self, focus: Focus, target: Unit) -> Plan:
        from_here = self._from([STAY], focus, (focus.reason,))
        is_on_target = from_here is not None and from_here.target is not None and from_here.target.id == target.id
        poses = self._firing_poses(target, may_close=not is_on_target)
        plan = self._from(poses, focus, (focus.reason, "It fires from as far off as it can."), target) or from_here
        if plan:
            return plan
        headway = -self._drives.distance_left(self._field.nearest(target, self._unit).stance)
        return self._best(headway, focus, (focus.reason, "It cannot get a shot and still fire."))

    def _firing_poses(self, target: Unit, *, may_close: bool) -> list[int]:
        """Return the best few poses to fire from, which are far off and face the target."""
        unit, drives = self._unit, self._drives
        poses, gun = np.flatnonzero(drives.may_fire & self._is_allowed), main_gun(unit.lead, target)
        bearing = bearings(drives.at[poses], drives.headings[poses], target.centre)
        right, left = ARCS.get(gun.mount, (-180, 180)) if gun else (0, 0)
        has_a_shot = PlaceRatings(self._field, unit, self._drives.places[poses], target).shots(unit.lead) > 0
        bases = shapely.union_all([each.outline() for each in target.combatants])
        ranges = shapely.distance(drives.hulls[poses], bases)
        penalty = SHORTEST_PROPER_MOVE + drives.cost[poses] / 10 + np.abs(bearing) / 30
        penalty[np.abs(bearing) > FACING_IT] += 100
        scores = ranges - penalty * (poses != STAY)
        is_good = has_a_shot & (bearing >= right) & (bearing <= left) & (may_close | (scores > scores[STAY]))
        return [int(pose) for pose in poses[is_good][np.argsort(-scores[is_good], kind="stable")][:MAX_TRIES]]

    def _carry(self, squad: Unit, own: Focus) -> Plan:
        field, unit = self._field, self._unit
        focus = focus_of(field, unit)
        enemy = focus.target or next(iter(field.enemies(unit)), None)
        goal = spot_at(focus.objective.at) if focus.objective else enemy.lead.stance if enemy else None
        if goal is None:
            return Plan(unit, "none", (f"It has nowhere to take {squad.label}.",))
        overshoot = np.maximum(field.far(DROP_OFF) - BEHIND - self._drives.places.range_to(goal), 0)
        reasons = f"It is carrying {squad.label} forward.", focus.reason
        return self._best(-self._drives.distance_left(goal) - 2 * overshoot, own, reasons)

    def _escort(self, squad: Unit) -> Plan:
        field, unit = self._field, self._unit
        station = np.add(squad.centre, (0, field.far(BEHIND) * (-1 if unit.side == "player" else 1)))
        is_behind = (self._drives.at[:, 1] - squad.centre[1]) * (station[1] - squad.centre[1]) > 0
        is_there = is_behind & (length(self._drives.at - squad.centre) <= field.far(ESCORT))
        threat = focus_of(field, squad, heeds_objectives=False)
        scores = np.where(is_there, 100 - self._drives.cost, -length(self._drives.at - station))
        focus = Focus(threat.reason, threat.target, is_pressing=True)
        return self._best(scores, focus, (f"It keeps behind {squad.label}, and fires at what threatens it.",))

    def _from(
        self, poses: Sequence[int], focus: Focus, reasons: tuple[str, ...], target: Unit | None = None
    ) -> Plan | None:
        """Plan fire from the first of those poses that has a shot."""
        for pose in poses:
            trips = self._drives.trips(pose)
            fire = best_fire(*self._field.after_moving(self._unit, trips), focus)
            if fire and (target is None or fire.target.id == target.id):
                return Plan.firing(self._unit, fire, reasons, trips)
        return None

    def _best(self, scores: Floats, focus: Focus, reasons: tuple[str, ...], *, anywhere: bool = False) -> Plan:
        drives = self._drives
        scores = scores - drives.cost / 50 - np.abs(drives.turn) / 500 - 0.25 * (drives.cost + np.abs(drives.turn) > 0)
        pose = int(np.where(self._is_allowed | anywhere, scores, -np.inf).argmax())
        if pose != scores.argmax():
            clearance = inches(self._field.far(TERRAIN_CLEARANCE))
            reasons += (f"With no infantry near, it stays {clearance} from the terrain ahead.",)
        firing = self._from([pose], focus, reasons) if drives.may_fire[pose] else None
        return firing or Plan(self._unit, "none", reasons, drives.trips(pose), is_a_dash=not drives.may_fire[pose])

    def _clear_of_terrain(self) -> Bools:
        """Return whether each pose stays 6" from terrain ahead.

        The limit lapses with an escort, or after an idle round.
        """
        field, unit, hulls = self._field, self._unit, self._drives.hulls
        is_allowed, limit = np.ones(len(hulls), dtype=bool), field.far(TERRAIN_CLEARANCE)
        riders = [*field.passengers(unit), *field.friends(unit, field.far(ESCORT))]
        if unit.markers.was_idle or any(not each.is_a_vehicle for each in riders):
            return is_allowed
        forward = 1 if unit.side == "player" else -1
        for feature in field.land.features:
            if feature.kind != "individual" and forward * (feature.footprint.centre[1] - unit.centre[1]) > 0:
                reach = limit + feature.footprint.reach + unit.lead.stance.base.reach
                near = np.flatnonzero(length(self._drives.at - feature.footprint.centre) < reach)
                gaps = shapely.distance(hulls[np.r_[0, near]], feature.footprint.shape)
                is_allowed[near] &= gaps[1:] >= min(limit, gaps[0]) - EPSILON
        return is_allowed
