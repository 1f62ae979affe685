"""The AI's plan for a unit on foot (pages 56 to 58)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely

from engine.placing.formations import Facing
from engine.placing.margins import balanced
from engine.play.asks import Procedure
from engine.play.game import Now
from engine.squads.marches import March
from engine.squads.trips import Trip
from engine.table.arrays import EPSILON, Bools, Floats
from engine.table.records import Point
from engine.table.stances import Stances, spot_at
from engine.tactics.ai.assessment import CLOSE, ai_roll, best_fire, by_priority, danger, focus_of, has_no_handler
from engine.tactics.ai.place_ratings import PlaceRatings, count_in_cover
from engine.tactics.ai.plans import Action, Plan
from engine.tactics.battlefield import Battlefield
from engine.tactics.firing.plans import FireOptions, FirePlan
from engine.tactics.firing.targeting import target_group
from engine.tactics.ground.contact import contacts, gap_to_point
from engine.tactics.moving.paces import Gait, pace
from engine.tactics.moving.squads import charge, march_of, may_reach
from engine.tactics.scenarios.markers import are_on, is_on
from engine.tactics.troops.units import Unit
from engine.tactics.turns.blows import blows_of

ENGAGES_WITHIN = 24
ARRIVED = 2
PRIMARY_WEIGHT, SECONDARY_WEIGHT = 200, 10
"""The weights of the first and second aims of a position. An inch of progress weighs about 1."""
SUPPORT = 1.5
"""Cover matters this many times more for the support weapon."""
MARGIN_WEIGHT = 3
"""The weight of being well inside cover, and of being well clear of losing a shot."""
COVER_ON_THE_WAY = 1.25
"""A figure gives up this many inches of progress to end well inside cover."""
CLEAR_LINE = 3
"""And this many to stay out of its squadmates' lines of fire."""


class Position(NamedTuple):
    trips: tuple[Trip, ...]
    shots: int
    covered: int
    """How many of the figures are in cover."""


class InfantryPlanner:
    def __init__(self, now: Now, unit: Unit) -> None:
        self._now, self._unit, self._field = now, unit, Battlefield.of(now)
        self._focus = focus_of(self._field, unit)
        # The support weapon is placed first, and so has the pick of the places.
        self._figures = sorted(unit.combatants, key=lambda each: not each.carries("team", "crewed"))
        self._weights = np.array([[SUPPORT if each.carries("team", "crewed") else 1] for each in self._figures])

    def plan(self) -> Procedure[Plan]:
        unit, field, focus, markers = self._unit, self._field, self._focus, self._unit.markers
        if risk := danger(field, unit):
            return (yield from self._take_cover(*risk))
        if has_no_handler(field, unit):
            reasons = ("With no handler near, it guards its place.",)
            return self._charge(focus.target, reasons) or Plan(unit, "none", reasons)
        if markers.orders == "defend":
            return self._stand("It has orders to defend its position.", "overwatch")
        if markers.orders == "go" and markers.goal:
            return self._obey(markers.goal)
        if _is_static(unit):
            return self._stand("It keeps to its position.", "overwatch")
        if focus.objective and not focus.is_holding:
            barring = by_priority(field, unit, field.enemies(unit)) if _is_for_melee(unit) else []
            assault = self._charge(next(iter(barring), None), (focus.reason,))
            return assault or self._head_for(focus.objective.at, focus.reason)
        if focus.target and not focus.is_holding:
            return (yield from self._attack(focus.target))
        may_watch = field.options.overwatch and any(each.profile.guns for each in unit.combatants)
        is_shaken = unit.suppression > field.training(unit) and not focus.is_holding
        return self._stand(focus.reason, "regroup" if is_shaken else "overwatch" if may_watch else "none")

    def _stand(self, reason: str, otherwise: Action) -> Plan:
        if fire := self._fire_after(()):
            return Plan.firing(self._unit, fire, (reason,))
        return Plan(self._unit, otherwise, (reason, "It has no shot."))

    def _obey(self, goal: Point) -> Plan:
        plan = self._head_for(goal, "It has orders to move.")
        _, moved = self._field.after_moving(self._unit, plan.trips)
        return replace(plan, ends_its_orders=not plan.trips or gap_to_point(moved.combatants, goal) <= ARRIVED)

    def _take_cover(self, enemy: Unit | None, reason: str) -> Procedure[Plan]:
        field, unit = self._field, self._unit
        shelter = _nearest_shelter(field, unit)
        march = march_of(field, self._figures, shelter)
        cover, margin = self._cover_from(march, enemy)
        safety = PRIMARY_WEIGHT * cover + MARGIN_WEIGHT * margin
        best = _position(march, safety, cover)
        if enemy and best.covered < len(unit):
            on_the_way = march.way_left * (cover == 0) if shelter else 0
            dash = _position(march, safety - on_the_way, cover, may_dash=True)
            best = dash if dash.covered > best.covered or not best.covered else best
        after, moved = self._field.after_moving(self._unit, best.trips)
        covered = count_in_cover(after, moved, after.unit(enemy.id)) if enemy and best.covered else 0
        outcome = f"{covered} of {len(unit)} will be in cover." if covered else "No cover is in reach."
        plan = self._moving(best.trips, (reason, outcome))
        close = (each for each in after.enemies(moved) if after.apart(moved, each) <= field.far(CLOSE) + EPSILON)
        may_fire = not plan.is_a_dash and any(after.sees(moved, each) for each in close)
        if not (fire := self._fire_after(best.trips) if may_fire else None):
            return plan
        fires, roll = yield from ai_roll(self._now, "Does it fire at the enemy close by?")
        reasons = (*plan.reasons, roll)
        return Plan.firing(unit, fire, reasons, best.trips) if fires else replace(plan, reasons=reasons)

    def _head_for(self, goal: Point, reason: str) -> Plan:
        """Plan a move towards a goal: a walk and fire if it will have a worthwhile shot, and otherwise a Dash."""
        field, focus = self._field, self._focus
        march = march_of(field, self._figures, spot_at(goal))
        cover, margin = self._cover_from(march, focus.target)
        values = COVER_ON_THE_WAY * cover * margin - march.way_left
        useful = march.gains(cover)
        if focus.objective and focus.objective.at == goal and not focus.is_holding:
            arrives, nearest = are_on(field, march.places, focus.objective), march.way_left[: len(values)].argmin()
            values[nearest] += PRIMARY_WEIGHT * arrives
            useful[nearest] |= arrives
        if focus.target and not _is_for_melee(self._unit):
            trips, _ = march.best(values, may_run=False, facing=Facing(focus.target.centre, CLEAR_LINE), useful=useful)
            after, moved = self._field.after_moving(self._unit, trips)
            if fire := self._fire_after(trips):
                holds_it = focus.objective is not None and is_on(after, fire.target, focus.objective)
                if holds_it or after.apart(moved, fire.target) <= field.far(ENGAGES_WITHIN) + EPSILON:
                    return Plan.firing(self._unit, fire, (reason, "It has a shot on the way."), trips)
        return self._move_at_full_speed(march, values, useful, reason, "It has nothing to fire at on the way.")

    def _attack(self, target: Unit) -> Procedure[Plan]:
        field, unit, reason = self._field, self._unit, self._focus.reason
        march = march_of(field, self._figures, field.nearest(target, unit).stance)
        ratings = PlaceRatings(field, unit, march.places, target)
        shots = np.array([ratings.shots(each) for each in self._figures], float)
        cover, margin = self._weights * ratings.is_covered, march.margins.of(ratings.is_covered)
        approach = COVER_ON_THE_WAY * cover * margin - march.way_left
        is_in_reach = bool(shots[np.isfinite(march.walking)].any())
        if is_in_reach:
            facing = Facing(target.centre, 2 * SECONDARY_WEIGHT)
            kinds, kind_of = np.unique(shots > 0, axis=0, return_inverse=True)
            margin = balanced(margin, np.array([march.margins.of(each) for each in kinds])[kind_of])
            best, rolls = yield from self._firing_position(march, shots, cover, MARGIN_WEIGHT * margin, facing)
        else:
            best, rolls = _position(march, approach, cover, facing=Facing(target.centre, CLEAR_LINE)), []
        fire = self._fire_after(best.trips)
        if assault := self._charge(target, (reason,), fire.worth if fire else 0):
            return assault
        if fire and (is_in_reach or not _is_for_melee(unit)):
            covered = count_in_cover(fire.field, fire.unit, fire.field.unit(target.id))
            outcome = f"{len(fire.at_the_target)} of {len(unit)} will have a shot, and {covered} will be in cover."
            return Plan.firing(unit, fire, (reason, *rolls, outcome), best.trips)
        return self._move_at_full_speed(march, approach, march.gains(cover), reason, "It cannot get a shot by walking.")

    def _firing_position(
        self, march: March, shots: Floats, cover: Floats, bonus: Floats, facing: Facing
    ) -> Procedure[tuple[Position, list[str]]]:
        """Choose a firing position, and return it with the AI roll if one decided between shots and cover."""
        clear_lines = facing._replace(worth=PRIMARY_WEIGHT)
        bold = _position(
            march, PRIMARY_WEIGHT * shots + SECONDARY_WEIGHT * cover + bonus, cover, shots, facing=clear_lines
        )
        if bold.covered == len(self._unit) or not (shots * cover)[np.isfinite(march.walking)].any():
            return bold, []
        safe = _position(march, SECONDARY_WEIGHT * shots + PRIMARY_WEIGHT * cover + bonus, cover, shots, facing=facing)
        if not safe.shots or safe.covered <= bold.covered:
            return bold, []
        if safe.shots >= bold.shots:
            return safe, []
        is_bold, roll = yield from ai_roll(self._now, "Does it leave cover for more shots?")
        return bold if is_bold else safe, [roll]

    def _move_at_full_speed(self, march: March, values: Floats, useful: Bools, reason: str, why_no_fire: str) -> Plan:
        trips, _ = march.best(values, may_run=True, useful=useful)
        plan = self._moving(trips, (reason, why_no_fire))
        may_fire = self._unit.has("guerillas") or not plan.is_a_dash
        fire = self._fire_after(trips, FireOptions(is_dashing=plan.is_a_dash)) if may_fire else None
        return replace(Plan.firing(self._unit, fire, (reason,), trips), is_a_dash=plan.is_a_dash) if fire else plan

    def _charge(self, target: Unit | None, reasons: tuple[str, ...], to_beat: float = 0) -> Plan | None:
        """Plan an assault, if a Dash reaches the target and it would do more harm than `to_beat`."""
        field, unit = self._field, self._unit
        if target is None or not may_reach(field, unit, target):
            return None
        trips = charge(field, unit.combatants, target_group(field, target))
        after, moved = self._field.after_moving(self._unit, trips)
        engaged = ((each, contacts(after, each)) for each in moved.combatants if trips and not each.profile.stun)
        worth = sum(blow.worth for each, found in engaged if found for blow in blows_of(after, each, found, Counter()))
        reasons += ("An assault is its likeliest way to do damage.",)
        return Plan(unit, "melee", reasons, trips, target, is_a_dash=True) if worth > to_beat else None

    def _moving(self, trips: tuple[Trip, ...], reasons: tuple[str, ...]) -> Plan:
        """Plan a move without fire. A Suppressed unit also regroups if it only walks."""
        field, unit = self._field, self._unit
        is_a_dash = any(pace(field, field.combatant(trip.figure)).gait(trip) > Gait.WALK for trip in trips)
        regroups = unit.suppression and not (is_a_dash or (unit.gunner and trips))
        return Plan(unit, "regroup" if regroups else "none", reasons, trips, is_a_dash=is_a_dash)

    def _fire_after(self, trips: Sequence[Trip], fire_options: FireOptions | None = None) -> FirePlan | None:
        return best_fire(*self._field.after_moving(self._unit, trips), self._focus, fire_options)

    def _cover_from(self, march: March, enemy: Unit | None) -> tuple[Floats, Floats]:
        """Weigh cover from an enemy, by figure and place, and grade each place's margin."""
        if enemy is None:
            return np.zeros(march.walking.shape), np.zeros(len(march.places))
        ratings = PlaceRatings(self._field, self._unit, march.places, enemy)
        return self._weights * ratings.is_covered, march.margins.of(ratings.is_covered)


def _position(
    march: March,
    values: Floats,
    cover: Floats,
    shots: Floats | None = None,
    *,
    may_dash: bool = False,
    facing: Facing | None = None,
) -> Position:
    useful = march.gains(cover) if shots is None else march.gains(cover, shots)
    trips, places = march.best(values, may_run=may_dash, facing=facing, useful=useful)
    taken = np.arange(len(places)), places
    fired = shots[taken][~facing.masked(march.places[np.array(places)])].sum() if facing and shots is not None else 0
    return Position(trips, int(fired), int(np.count_nonzero(cover[taken])))


def _is_static(unit: Unit) -> bool:
    is_a_sniper = unit.is_an_individual and unit.lead.profile.weapons[:1] == ("Sniper rifle",)
    return unit.is_a_gun_crew or is_a_sniper


def _is_for_melee(unit: Unit) -> bool:
    """Return whether most of a unit has Melee weapons and no gun that reaches far."""
    kits = [[arm.weapon for arm in each.profile.arms] for each in unit.combatants]
    combatants = [any(each.has("melee") for each in kit) and all(each.range <= CLOSE for each in kit) for kit in kits]
    return 2 * sum(combatants) > len(unit)


def _nearest_shelter(field: Battlefield, unit: Unit) -> Stances | None:
    ways = [shapely.shortest_line(each.footprint.shape, shapely.Point(unit.centre)) for each in field.land.landmarks]
    return spot_at(np.array(min(ways, key=lambda way: way.length).coords[0])) if ways else None
