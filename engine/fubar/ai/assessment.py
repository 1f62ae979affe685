"""The AI's assessment of a unit where it stands: its best fire, its best charge and its objective."""

import math
from dataclasses import replace
from typing import NamedTuple

from engine.fubar.armies.points import worth_of
from engine.fubar.battlefield import Battlefield
from engine.fubar.firing.plans import FirePlan, fire_plans
from engine.fubar.firing.shot import Shot
from engine.fubar.melee.blows import expected_hits
from engine.fubar.moving.infantry import charge_moves, chargers, may_reach
from engine.fubar.moving.paces import move_lengths
from engine.fubar.muster.scenario import HOLDS_WITHIN, can_hold, gap_to, units_at
from engine.fubar.orders import MOVE, Action, Orders
from engine.fubar.troops.units import Unit
from engine.play.wording import inches
from engine.squads.trips import Trip, facts_of
from engine.table.pieces import Objective

WORTHWHILE = 0.3
"""A shot is worth standing still for if it expects this many unsaved hits."""
ODDS_TO_CHARGE = 1.5
PER_HIT = 0.5
"""The share of a vehicle that an unsaved hit is taken to destroy."""


class Fire(NamedTuple):
    plan: FirePlan
    orders: Orders

    @property
    def worth(self) -> float:
        """The expected unsaved hits, with a hit on a vehicle counted as three."""
        return sum(shot.worth * (3 if shot.target.is_a_vehicle else 1) for shot in self.plan.shots)

    def ordered(self, *reasons: str, trips: tuple[Trip, ...] = ()) -> Orders:
        """Return the orders to make those trips and then fire, with these reasons before its own."""
        return replace(self.orders, trips=trips, reasons=(*reasons, *self.orders.reasons))


def best_fire(field: Battlefield, unit_id: str, *actions: Action) -> Fire | None:
    """Plan the fire that expects most unsaved hits, preferring the nearest target and never one in close combat.

    Weapons that would do more against armour fire at that instead.
    """
    unit = field.unit(unit_id)
    if "aim" in actions:
        unit = (field := field.after([unit.set(aiming=True)])).unit(unit_id)
    plan = next((each for each in fire_plans(field, unit) if not field.opponents(each.target)), None)
    if plan is None:
        return None
    armour, weapon_targets = [each for each in field.enemies(unit) if each.lead.is_armoured], {}
    for shot in plan.shots:
        others = (Shot(field, shot.firer, shot.arm, each, field.sighting(shot.firer, each)) for each in armour)
        if (best := max([shot, *others], key=_in_points)) is not shot:
            weapon_targets[shot.firer.id, shot.arm.slot] = best.target.id
    if weapon_targets and not (plan := FirePlan(field, unit, plan.target, weapon_targets)).at_the_target:
        plan = FirePlan(field, unit, plan.shots[0].target, weapon_targets)
    main = max(plan.at_the_target, key=lambda shot: shot.worth)
    reasons = [f"{plan.target.label} is the target that it can hurt most. {main.sighting.why}"]
    if weapon_targets and any(shot.target.id != plan.target.id for shot in plan.shots):
        reasons.append("Its anti-armour weapons fire at armour.")
    return Fire(plan, Orders(unit_id, (*actions, "shoot"), (), plan.target.id, weapon_targets, tuple(reasons)))


def _in_points(shot: Shot) -> float:
    victim = shot.target.combatants[-1]
    return shot.worth * worth_of(victim) * (PER_HIT if victim.is_a_machine else 1 / victim.profile.wounds)


def best_charge(
    field: Battlefield, unit: Unit, moves: int, *, odds: float = ODDS_TO_CHARGE, to_beat: float = 0
) -> Orders | None:
    """Plan a charge at the nearest enemy in reach that the unit expects to beat, counting fire On Guard."""
    if any(each.is_crew_served for each in unit.combatants):
        return None
    is_charging = not unit.markers.is_a_second_roll
    for target in (each for each in field.enemies(unit) if may_reach(field, unit, each, moves)):
        taken = expected_hits(target.combatants, unit)
        if expected_hits(chargers(unit), target, is_charging=is_charging) < max(odds * taken, to_beat):
            continue
        trips, arrives = charge_moves(field, chargers(unit), [target], moves)
        after = field.after(facts_of(trips))
        engaged = [each for trip in trips if after.contacts(each := after.combatant(trip.figure))]
        dealt = min(expected_hits(engaged, target, is_charging=is_charging), target.strength)
        if target.markers.on_guard and not target.markers.has_reacted:
            taken += FirePlan(field, target, unit, may_split=False).worth / 2
        if arrives and dealt > 0 and dealt >= max(odds * taken, to_beat):
            reason = f"In close combat it expects to cause {dealt:.1f} casualties, and to take {taken:.1f}."
            return Orders(unit.id, (*MOVE * (moves - 1), "charge"), trips, target.id, reasons=(reason,))
    return None


class Goal(NamedTuple):
    objective: Objective
    distance: float
    """The inches left until the unit is near enough to hold the objective."""
    turns_to_spare: int
    """The turns that are left over if the unit makes one move in each."""

    @property
    def is_held(self) -> bool:
        return self.distance <= 0

    @property
    def is_pressing(self) -> bool:
        """Whether the unit must hurry. One spare turn is kept for a failed activation."""
        return not self.is_held and self.turns_to_spare <= 1

    @property
    def reason(self) -> str:
        if self.is_held:
            return f"It is on {self.objective.label}."
        hurry = ", as time is short" if self.is_pressing else ""
        return f"It makes for {self.objective.label}, {inches(self.distance)} off{hurry}."


def goal_of(field: Battlefield, unit: Unit, turns_left: int) -> Goal | None:
    """Assign the unit an objective.

    Each goes to the nearest unit, squads first, and the units left over go to one that has an enemy near it.
    """
    friends = [each for each in (unit, *field.friends(unit)) if can_hold(each) and not each.lead.is_crew_served]
    if unit not in friends:
        return None
    gaps = {(each, objective.id): gap_to(each, objective) for each in friends for objective in field.table.objectives}
    assigned: dict[Unit, str] = {}
    for each, objective_id in sorted(
        gaps, key=lambda pair: gaps[pair] + (2 * HOLDS_WITHIN if len(pair[0]) == 1 else 0)
    ):
        if each not in assigned and objective_id not in assigned.values():
            assigned[each] = objective_id
    objectives = field.table.objectives
    contested = (each for each in objectives if any(field.are_foes(unit, other) for other in units_at(field, each)))
    wanted = (each for each in objectives if each.id == assigned[unit]) if unit in assigned else contested
    objective = min(wanted, key=lambda each: gaps[unit, each.id], default=None)
    if objective is None:
        return None
    distance = gaps[unit, objective.id] - HOLDS_WITHIN
    return Goal(objective, distance, turns_left - math.ceil(distance / max(move_lengths(unit, unit.lead, 1)[0], 1)))
