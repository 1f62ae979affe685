"""The AI's assessment of a unit's targets, its focus and its risk (pages 56 and 57)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from engine.play.asks import Procedure
from engine.play.game import Now
from engine.play.wording import inches
from engine.table.arrays import EPSILON
from engine.table.pieces import Objective
from engine.tactics.battlefield import Battlefield
from engine.tactics.firing.hits import Hit, weak_spot
from engine.tactics.firing.plans import FireOptions, FirePlan, fire_plans
from engine.tactics.firing.shot import Shot
from engine.tactics.ground.contact import gap_to_point
from engine.tactics.objective_fields import MarkerFields
from engine.tactics.rolling import d6
from engine.tactics.scenarios.markers import goals_of, is_on, objective_held
from engine.tactics.troops.units import Unit
from engine.tactics.troops.weapons import BARE_HANDS

CLOSE = 12
NEAR_AN_OBJECTIVE = 18
HANDLER = 12


def ai_roll(now: Now, question: str) -> Procedure[tuple[bool, str]]:
    """Make an AI roll, and return whether it picks the bolder course, with the roll in words."""
    die = yield from d6(now, "ai", question)
    return die >= 4, f"{question} The AI roll is {die}: {'yes' if die >= 4 else 'no'}."


def can_harm(field: Battlefield, unit: Unit, target: Unit) -> bool:
    """Return whether any weapon of the unit could harm the target, at any range."""
    victim = min(target.combatants, key=lambda each: each.profile.toughness)
    weapons = list({arm.weapon.name: arm.weapon for each in unit.combatants for arm in each.profile.arms}.values())
    if not (unit.is_a_vehicle or victim.is_a_vehicle):
        weapons.append(BARE_HANDS)
    usable = [each for each in weapons if victim.is_a_vehicle or not each.is_only_for_vehicles]
    if any(Hit(victim, weapon).can_harm for weapon in usable):
        return True
    needs_a_weak_spot = any(Hit(victim, weapon, is_on_a_weak_spot=True).can_harm for weapon in usable)
    is_in_view = needs_a_weak_spot and victim.is_a_vehicle and not unit.markers.away
    return is_in_view and bool(weak_spot(field.sighting(field.nearest(unit, target), victim), victim))


def by_priority(field: Battlefield, unit: Unit, targets: Sequence[Unit]) -> list[Unit]:
    """Rank the targets that a unit can harm: those within 12", then its own kind of target, each nearest first."""
    nearest_first = sorted(targets, key=lambda each: field.apart(unit, each))
    harmable = [each for each in nearest_first if can_harm(field, unit, each)]
    close = [each for each in harmable if field.apart(unit, each) <= field.far(CLOSE) + EPSILON]
    rest = [each for each in harmable if each not in close]
    return [*close, *sorted(rest, key=lambda each: each.is_a_vehicle != prefers_vehicles(unit))]


def prefers_vehicles(unit: Unit) -> bool:
    return unit.is_a_vehicle or unit.is_a_gun_crew


@dataclass(frozen=True)
class Focus:
    reason: str
    target: Unit | None = None
    objective: Objective | None = None
    is_holding: bool = False
    is_pressing: bool = False
    """Whether the target is close or has attacked the unit."""


def focus_of(field: Battlefield, unit: Unit, *, heeds_objectives: bool = True) -> Focus:
    ranked = by_priority(field, unit, field.enemies(unit))
    close = [each for each in ranked[:1] if field.apart(unit, each) <= field.far(CLOSE) + EPSILON]
    attackers = [each for each in ranked if each.id in unit.markers.attacked_by]
    target, is_pressing = next(iter([*close, *attackers, *ranked]), None), bool(close or attackers)
    if heeds_objectives and (held := objective_held(field, unit)):
        return Focus(f"It holds an objective, {_name_of(held)}.", target, held, True, is_pressing)
    if attackers and target:
        why = "has attacked it" if target is attackers[0] else "is the closest enemy that it can harm"
        return Focus(f"{target.label} {why}.", target, is_pressing=True)
    goals = goals_of(field, unit) if heeds_objectives else []
    if field.options.spread_out:
        goals = [goal for goal in goals if not any(is_on(field, friend, goal) for friend in field.friends(unit))]
    goal = min(goals, key=lambda each: gap_to_point(unit.combatants, each.at), default=None)
    is_own_goal = goal and MarkerFields.of(goal).goal and unit.side == "player"
    distance = gap_to_point(unit.combatants, goal.at) if goal else math.inf
    if goal and (is_own_goal or distance <= field.far(NEAR_AN_OBJECTIVE) + EPSILON):
        why = f"The nearest objective, {_name_of(goal)}, is {inches(distance)} away."
        return Focus(why, target, goal, is_pressing=is_pressing)
    if target:
        kind = "closest enemy that it can harm" if close else "nearest target that suits it"
        return Focus(f"{target.label} is the {kind}.", target, is_pressing=is_pressing)
    return Focus("It can harm nobody, so it makes for an objective." if goal else "It can harm nobody.", objective=goal)


def best_fire(field: Battlefield, unit: Unit, focus: Focus, fire_options: FireOptions | None = None) -> FirePlan | None:
    """Choose among the legal targets: the focus if it is pressing, or else the best shot of the first priority."""
    plans = [
        plan for plan in fire_plans(field, unit, fire_options) if any(each.is_of_use for each in plan.at_the_target)
    ]

    def score(plan: FirePlan) -> tuple[bool, bool, bool, float]:
        is_the_focus = focus.is_pressing and focus.target is not None and plan.target.id == focus.target.id
        holds_the_goal = focus.objective is not None and is_on(field, plan.target, focus.objective)
        suits_it = plan.target.is_a_vehicle == prefers_vehicles(unit)
        return is_the_focus, holds_the_goal, suits_it, round(plan.worth, 3)

    return max(plans, key=score, default=None)


def danger(field: Battlefield, unit: Unit) -> tuple[Unit | None, str] | None:
    """Return the enemy that puts a unit at risk and the reason, or None if it is not at risk."""
    enemies = field.enemies(unit)
    if not unit.is_a_vehicle and unit.suppression >= len(unit):
        watchers = (each for each in enemies if field.sees(each, unit))
        return next(chain(watchers, enemies), None), "It is pinned by Suppression."
    for enemy in (each for each in enemies if not can_harm(field, unit, each) and can_harm(field, each, unit)):
        field.survey(enemy.combatants, unit.combatants)
        shots = [
            Shot(field, firer, each, arm, field.sighting(firer, each))
            for firer in enemy.combatants for arm in firer.profile.guns for each in unit.combatants
        ]  # fmt: skip
        harmful = (shot for shot in shots if shot.in_range and shot.sighting.sight and shot.hit.can_harm)
        seen = {shot.target: shot.sighting.cover for shot in harmful}
        if 2 * sum(seen.values()) < len(seen):
            return enemy, f"It is in the open to {enemy.label}, which it cannot harm."
    return None


def has_no_handler(field: Battlefield, unit: Unit) -> bool:
    """Return whether a unit is dogs with nobody near to handle them (page 169)."""
    handlers = (each for each in field.friends(unit, field.far(HANDLER)) if not each.has("beast"))
    return all(each.has("good boy") for each in unit.combatants) and not any(handlers)


def _name_of(objective: Objective) -> str:
    return "an unknown marker" if objective.label == "?" else f"the one marked “{objective.label}”"
