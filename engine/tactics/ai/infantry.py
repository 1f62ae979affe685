"""Where a unit on foot goes, and what it does there (pages 56 to 58)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from engine.placing.formations import Facing
from engine.play.asks import Procedure
from engine.play.game import Now
from engine.play.wording import counted
from engine.table.arrays import HAIR, Floats
from engine.table.stances import Stances
from engine.tactics.ai.ground import Ground
from engine.tactics.ai.outlook import CLOSE, ai_roll, best_fire, by_priority, danger, focus_of, is_astray
from engine.tactics.ai.plans import Action, Plan
from engine.tactics.battlefield import Battlefield
from engine.tactics.firing.plans import FirePlan
from engine.tactics.firing.targeting import huddled_with
from engine.tactics.ground.contact import WIDEST_BARRICADE, contacts, gap_to_point, spot_at
from engine.tactics.moving.paces import pace
from engine.tactics.moving.squads import March, charge
from engine.tactics.moving.trips import Gait, Trip, facts_of
from engine.tactics.muster.missions import is_on
from engine.tactics.troops.units import Unit
from engine.tactics.turns.blows import blows_of

ENGAGES_WITHIN = 24
ARRIVED = 2
FIRST, SECOND = 200, 10
"""The weights of what a position is chosen for. A step's length, or an inch of headway, weighs about 1."""
COVER_ON_THE_WAY = 0.75
"""Inches of headway that a figure gives up to end in cover."""


class Foot:
    def __init__(self, now: Now, unit: Unit) -> None:
        self._now, self._unit, self._field = now, unit, Battlefield.of(now)
        self._focus = focus_of(self._field, unit)
        # The support weapon is placed first, and so has the pick of the places.
        self._troopers = sorted(
            unit.troopers, key=lambda each: not any(arm.weapon.has("team", "crewed") for arm in each.profile.arms)
        )

    def plan(self) -> Procedure[Plan]:
        unit, field, focus, markers = self._unit, self._field, self._focus, self._unit.markers
        if risk := danger(field, unit):
            return (yield from self._take_cover(*risk))
        if is_astray(field, unit):
            reason = "With no handler near, it guards its place."
            return self._charge(focus.target, (reason,)) or Plan(unit, "none", (reason,))
        if markers.orders == "go" and markers.goal and not self._is_static:
            plan = self._head_for(spot_at(markers.goal), "It has orders to move.")
            return replace(
                plan,
                ends_its_orders=not plan.trips
                or gap_to_point(self._after(plan.trips)[1].troopers, markers.goal) <= ARRIVED,
            )
        if self._is_static or markers.orders == "defend":
            return self._stand(
                "It has orders to defend its position." if markers.orders else "It keeps to its position.",
                may_watch=True,
            )
        if focus.is_holding:
            return self._stand(focus.reason, may_watch=field.options.overwatch)
        if focus.objective:
            barring = by_priority(field, unit, field.enemies(unit))[:1] * self._is_for_melee
            return self._charge(next(iter(barring), None), (focus.reason,)) or self._head_for(
                spot_at(focus.objective.at), focus.reason
            )
        if focus.target:
            return (yield from self._attack(focus.target))
        return self._stand(focus.reason, may_watch=field.options.overwatch)

    @property
    def _is_static(self) -> bool:
        unit, arms = self._unit, self._unit.lead.profile.arms
        is_a_sniper = unit.is_an_individual and bool(arms) and arms[0].weapon.name == "Sniper rifle"
        return unit.gunner is not None or unit.markers.type == "weapon-team" or is_a_sniper

    @property
    def _is_for_melee(self) -> bool:
        """Most of it has Melee weapons, and no gun that reaches far."""
        arms = [each.profile.arms for each in self._unit.troopers]
        fighters = sum(
            any(arm.weapon.has("melee") for arm in own) and all(arm.weapon.range <= CLOSE for arm in own)
            for own in arms
        )
        return 2 * fighters > len(arms)

    def _after(self, trips: Sequence[Trip]) -> tuple[Battlefield, Unit]:
        after = self._field.after(facts_of(trips)) if trips else self._field
        return after, after.get(self._unit.id) or self._unit

    def _fire_after(self, trips: Sequence[Trip]) -> FirePlan | None:
        return best_fire(*self._after(trips), self._focus)

    def _moving(self, trips: tuple[Trip, ...], reasons: tuple[str, ...], otherwise: Action = "none") -> Plan:
        """It takes that action too, if it has only walked."""
        field, unit = self._field, self._unit
        is_a_dash = any(trip.gait(pace(field, field.trooper(trip.figure))) > Gait.WALK for trip in trips)
        may_act = not (is_a_dash or (unit.gunner and trips))
        return Plan(unit, otherwise if may_act else "none", reasons, trips, is_a_dash=is_a_dash)

    def _idle_action(self, *, may_watch: bool) -> Action:
        is_armed = any(each.profile.guns for each in self._unit.troopers)
        return (
            "regroup"
            if self._unit.suppression > self._field.training(self._unit)
            else "overwatch"
            if may_watch and is_armed
            else "none"
        )

    def _stand(self, reason: str, *, may_watch: bool) -> Plan:
        if fire := self._fire_after(()):
            return Plan.firing(self._unit, fire, (reason,))
        action = "overwatch" if self._is_static else self._idle_action(may_watch=may_watch)
        return Plan(self._unit, action, (reason, "It has no shot."))

    def _cover_from(self, march: March, enemy: Unit | None) -> Floats:
        """By figure and place. It matters more for the support weapon."""
        if enemy is None:
            return np.zeros((len(self._troopers), len(march.places)))
        return self._weights * Ground(self._field, self._unit, march.places, enemy).is_covered

    @property
    def _weights(self) -> Floats:
        return np.array(
            [[1 + 0.5 * any(arm.weapon.has("team") for arm in each.profile.arms)] for each in self._troopers]
        )

    def _take_cover(self, enemy: Unit | None, reason: str) -> Procedure[Plan]:
        field, unit = self._field, self._unit
        here = shapely.Point(unit.centre)
        shelter = min(field.land.landmarks, key=lambda each: each.footprint.shape.distance(here), default=None)
        goal = spot_at(np.array(shapely.shortest_line(shelter.footprint.shape, here).coords[0])) if shelter else None
        march = March(field, self._troopers, goal)
        cover, rows = self._cover_from(march, enemy), np.arange(len(unit))
        trips, places = march.best(FIRST * cover, may_dash=False)
        if enemy and not cover[rows, places].all():
            dashes, further = march.best(FIRST * cover - (march.way_left if goal else 0) * (cover == 0), may_dash=True)
            is_better = cover[rows, further].sum() > cover[rows, places].sum() or not cover[rows, places].any()
            trips, places = (dashes, further) if is_better else (trips, places)
        covered = int((cover[rows, places] > 0).sum())
        reasons: tuple[str, ...] = (
            reason,
            f"{counted(covered, 'figure')} of {len(unit)} will be in cover." if covered else "No cover is in reach.",
        )
        plan = self._moving(trips, reasons, "regroup" if unit.suppression else "none")
        after, moved = self._after(trips)
        is_threatened = any(
            after.apart(moved, each) <= field.far(CLOSE) + HAIR and after.sees(moved, each)
            for each in after.enemies(moved)
        )
        if is_threatened and not plan.is_a_dash and (fire := self._fire_after(trips)):
            fires, roll = yield from ai_roll(self._now, "Does it fire at the enemy close by?")
            return (
                Plan.firing(unit, fire, (*reasons, roll), trips) if fires else replace(plan, reasons=(*reasons, roll))
            )
        return plan

    def _head_for(self, goal: Stances, reason: str) -> Plan:
        """It walks and fires if it will have a worthwhile shot, and otherwise Dashes."""
        field, focus = self._field, self._focus
        march = March(field, self._troopers, goal)
        values = COVER_ON_THE_WAY * self._cover_from(march, focus.target) - march.way_left
        if not self._is_for_melee and focus.target:
            trips, _ = march.best(values, may_dash=False, facing=Facing(focus.target.centre, COVER_ON_THE_WAY))
            after, moved = self._after(trips)
            if fire := self._fire_after(trips):
                holds_it = focus.objective is not None and is_on(after, fire.target, focus.objective)
                if holds_it or after.apart(moved, fire.target) <= field.far(ENGAGES_WITHIN) + HAIR:
                    return Plan.firing(self._unit, fire, (reason, "It has a shot on the way."), trips)
        return self._rush(march, values, (reason, "It has nothing to fire at on the way."))

    def _rush(self, march: March, values: Floats, reasons: tuple[str, ...]) -> Plan:
        trips, _ = march.best(values, may_dash=True)
        plan = self._moving(trips, reasons, "regroup" if self._unit.suppression else "none")
        fire = None if plan.is_a_dash else self._fire_after(trips)
        return Plan.firing(self._unit, fire, reasons[:1], trips) if fire else plan

    def _charge(self, target: Unit | None, reasons: tuple[str, ...], to_beat: float = 0) -> Plan | None:
        """If a Dash gets it there, and it would do more harm than that."""
        field, unit = self._field, self._unit
        reach = max(pace(field, each).dash for each in unit.troopers) + WIDEST_BARRICADE
        if target is None or field.apart(unit, target) > reach:
            return None
        trips = charge(field, unit.troopers, huddled_with(field, target))
        after, moved = self._after(trips)
        engaged = ((each, contacts(after, each)) for each in moved.troopers if trips and not each.profile.stun)
        worth = sum(blow.worth for each, found in engaged if found for blow in blows_of(after, each, found, Counter()))
        if worth <= to_beat:
            return None
        return Plan(
            unit, "melee", (*reasons, "An assault is its likeliest way to do damage."), trips, target, is_a_dash=True
        )

    def _attack(self, target: Unit) -> Procedure[Plan]:
        field, unit, reason = self._field, self._unit, self._focus.reason
        march = March(field, self._troopers, field.nearest(target, unit).stance)
        ground, rows = Ground(field, unit, march.places, target), np.arange(len(unit))
        shots, cover = np.array([ground.shots(each) for each in self._troopers]), self._weights * ground.is_covered
        is_in_reach = bool(shots[np.isfinite(march.walking)].any())
        facing = Facing(target.centre, 2 * SECOND if is_in_reach else COVER_ON_THE_WAY)
        approach = COVER_ON_THE_WAY * cover - march.way_left
        trips, places = march.best(
            FIRST * shots + SECOND * cover if is_in_reach else approach, may_dash=False, facing=facing
        )
        reasons: tuple[str, ...] = (reason,)
        if is_in_reach and not cover[rows, places].all() and (shots * cover)[np.isfinite(march.walking)].any():
            safer, hidden = march.best(SECOND * shots + FIRST * cover, may_dash=False, facing=facing)
            gives_up_shots = 0 < shots[rows, hidden].sum() < shots[rows, places].sum()
            if shots[rows, hidden].any() and (cover[rows, hidden] > 0).sum() > (cover[rows, places] > 0).sum():
                is_bold, roll = (
                    (yield from ai_roll(self._now, "Does it leave cover for more shots?"))
                    if gives_up_shots
                    else (False, "")
                )
                trips, places = (trips, places) if is_bold else (safer, hidden)
                reasons += (roll,) * bool(roll)
        fire = self._fire_after(trips)
        if assault := self._charge(target, (reason,), fire.worth if fire else 0):
            return assault
        if fire and not (self._is_for_melee and not is_in_reach):
            covered = int((cover[rows, places] > 0).sum())
            where = (
                f"{counted(len(fire.at_the_target), 'figure')} will have a shot, and {covered} of {len(unit)} cover."
            )
            return Plan.firing(unit, fire, (*reasons, where), trips)
        return self._rush(march, approach, (reason, "It cannot get a shot by walking."))
