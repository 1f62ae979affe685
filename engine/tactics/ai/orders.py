"""The AI's choice of a unit to activate, and of its plan (pages 55 to 58)."""

from collections.abc import Sequence
from dataclasses import replace

from engine.placing.squad_moves import check_squad_size
from engine.play.asks import Procedure
from engine.play.game import Now
from engine.play.sides import other
from engine.play.state import State
from engine.play.thinking import think_with_dice, without_rolls
from engine.tactics.ai.infantry import InfantryPlanner
from engine.tactics.ai.plans import Plan
from engine.tactics.ai.vehicles import VehiclePlanner
from engine.tactics.battlefield import Battlefield
from engine.tactics.components.hooks import with_hazards_closed
from engine.tactics.troops.units import Unit


def next_unit(field: Battlefield, units: Sequence[Unit], activations: int) -> Unit:
    """Pick the unit nearest the other side's edge, except on the second activation, which goes to the furthest."""
    nearest_first = sorted(units, key=lambda unit: field.depth(unit, other(unit.side)))
    return nearest_first[-1 if activations == 1 else 0]


def think_of_a_plan(now: Now, unit: Unit) -> Procedure[Plan]:
    """Do as `plan_for` does, as thoughts of the battle in play."""
    return think_with_dice(_plan_in, without_rolls(now()), unit.id)


def _plan_in(state: State, unit_id: str) -> Procedure[Plan]:
    (unit,) = Battlefield.on(state.table).still_in_play([unit_id])
    return plan_for(lambda: state, unit)


def plan_for(now: Now, unit: Unit) -> Procedure[Plan]:
    check_squad_size(len(unit))
    avoiding_hazards = with_hazards_closed(now(), unit)
    now = now if avoiding_hazards is now() else lambda: avoiding_hazards
    field = Battlefield.of(now)
    unit = field.get(unit.id) or unit
    if unit.is_a_vehicle:
        return VehiclePlanner(field, unit).plan()
    plan = yield from InfantryPlanner(now, unit).plan()
    if unit.has("smash") and any(len(trip.path) > 2 for trip in plan.trips):
        return _first_leg(plan)
    return plan


def _first_leg(plan: Plan) -> Plan:
    """Cut a plan down to its first straight leg, for a creature that cannot turn."""
    trips = tuple(replace(trip, path=trip.path[:2]) for trip in plan.trips[:1])
    return replace(plan, action="none", trips=trips, target=None, fire=None)
