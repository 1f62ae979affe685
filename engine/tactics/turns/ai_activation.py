"""The activation of a unit that the AI commands."""

from engine.play.asks import Procedure
from engine.play.facts import Note
from engine.play.game import Now
from engine.squads.guiding import FIRE, confirm_fire, guide
from engine.squads.trips import Trip
from engine.tactics.ai.orders import think_of_a_plan
from engine.tactics.ai.plans import Plan
from engine.tactics.battlefield import Battlefield
from engine.tactics.firing.declaring import DeclaredVolley
from engine.tactics.moving.player_moves import MOVEMENT
from engine.tactics.support.calling import call, caller_of, wanted_by_the_ai
from engine.tactics.turns import activation, overwatch
from engine.tactics.turns.actions import ActionHandler
from engine.tactics.turns.activation import carry_out, fire_at
from engine.tactics.turns.charging import launch_an_assault

ACTS: dict[str, ActionHandler] = {"regroup": activation.regroup, "overwatch": activation.watch}


def follow_orders(now: Now, unit_id: str) -> Procedure[None]:
    """Plan and carry out the AI's activation. It plans again if Overwatch fires before it moves."""
    while unit := (field := Battlefield.of(now)).get(unit_id):
        if (caller := caller_of(now, field, unit)) and (asset := wanted_by_the_ai(caller)):
            yield from call(now, caller, asset)
        plan = yield from think_of_a_plan(now, unit)
        if plan.action == "melee" and plan.target:
            if (yield from launch_an_assault(now, unit_id, plan.target.id, reasons=plan.reasons)):
                return
        elif not (yield from overwatch.before_a_move(now, unit_id, plan.trips)):
            yield from _carry_out(now, plan)
            return
    yield from activation.finish(now)


def _carry_out(now: Now, plan: Plan) -> Procedure[None]:
    unit, is_idle = plan.unit, not plan.trips and plan.action == "none"
    yield Note(text=plan.summary, reasons=plan.reasons, is_a_plan=not is_idle)
    plan, trips = yield from _show_with_its_fire(now, plan)
    if unit.is_a_vehicle and is_idle != unit.markers.was_idle:
        yield unit.set(was_idle=is_idle)
    if plan.ends_its_orders:
        yield unit.set(orders=None, goal=None)
    act = fire_at(plan.fire.target.id, plan.fire.fire_options) if plan.fire else ACTS.get(plan.action)
    yield from carry_out(now, unit.id, trips, act)


def _show_with_its_fire(now: Now, plan: Plan) -> Procedure[tuple[Plan, list[Trip]]]:
    """Show the order, and return it as the player's rulings leave it, with the moves that were made."""
    if not plan.fire:
        return plan, (yield from _show(now, plan))
    declared = DeclaredVolley(plan.fire)
    trips = yield from declared.asking(
        _show(now, plan),
        None if plan.trips else FIRE,
        lambda fire: {"prompt": plan.with_fire(fire).directions(now().table)},
    )
    if not declared.has_shots:
        yield declared.held_fire()
    return plan.with_fire(declared.plan), trips


def _show(now: Now, plan: Plan) -> Procedure[list[Trip]]:
    if plan.trips:
        prompt = plan.directions(now().table)
        return (yield from guide(MOVEMENT, now, plan.unit.id, plan.trips, prompt, plan.reasons, plan.fire_marks))
    if plan.action == "fire":
        yield from confirm_fire(plan.unit, plan.summary, plan.reasons, plan.fire_marks)
    return []
