"""The AI's choice of a unit to activate, and of its orders."""

from collections.abc import Sequence

from engine.fubar.ai.assessment import Goal, best_charge, best_fire, goal_of
from engine.fubar.ai.infantry import InfantryPlanner
from engine.fubar.ai.simple import simple_orders
from engine.fubar.ai.vehicles import drive_orders
from engine.fubar.battlefield import Battlefield
from engine.fubar.firing.plans import fire_plans
from engine.fubar.melee.rounds import is_outmatched
from engine.fubar.moving.paces import move_lengths
from engine.fubar.orders import Orders
from engine.fubar.progress import Progress
from engine.fubar.troops.units import ACTIONS, Unit
from engine.fubar.turns.command_points import commander_in, hosts_for
from engine.fubar.turns.morale import activation_target
from engine.fubar.turns.skill_actions import repairs_for
from engine.placing.squad_moves import check_squad_size
from engine.play.asks import Procedure
from engine.play.state import State
from engine.play.thinking import think, without_rolls
from engine.play.wording import first_that_holds

WORTH_A_PUSH = 1.2
"""The AI Pushes a unit whose shot expects this many unsaved hits."""
DROP_OFF = 9


def is_simple(field: Battlefield, unit: Unit) -> bool:
    return (field.options.advice_style if unit.side == "player" else field.options.enemy_style) == "simple"


def next_unit(field: Battlefield, units: Sequence[Unit]) -> tuple[Unit, Unit | None]:
    """Return the unit to activate next, and the character that joins it, if any.

    The likeliest to activate comes first, since a failure passes play, then one with a shot, and then the nearest.
    Passengers wait for their vehicle.
    """

    def precedence(unit: Unit) -> tuple[bool, float]:
        return bool(unit.markers.away), 0 if is_simple(field, unit) else -activation_target(field, unit).chance

    ranks = {each: precedence(each) for each in units}
    likeliest = [each for each in units if ranks[each] == min(ranks.values())]
    likeliest.sort(key=lambda unit: min((field.apart(unit, each) for each in field.enemies(unit)), default=0))
    unit = next((each for each in likeliest if each.markers.away is None and fire_plans(field, each)), likeliest[0])
    pairs = ((host, character) for character in units for host in hosts_for(field, character)[:1])
    return next((pair for pair in pairs if unit in pair), (unit, None))


def think_of_orders(state: State, unit: Unit) -> Procedure[Orders]:
    """Do as `orders_for` does, as a thought of the battle in play."""
    return think(_orders_in, without_rolls(state), unit.id)


def _orders_in(state: State, unit_id: str) -> Orders:
    (unit,) = Battlefield.on(state.table).still_in_play([unit_id])
    return orders_for(state, unit)


def orders_for(state: State, unit: Unit) -> Orders:
    check_squad_size(len(unit))
    field, progress = Battlefield.on(state.table), Progress.of(state)
    turns_left = field.options.turns - max(progress.round, 1) + 1
    if unit.markers.away:
        return _as_passengers(field, unit, turns_left)
    if opponents := field.opponents(unit):
        is_losing = is_outmatched(field, unit, opponents) and not is_simple(field, unit)
        reason = "It is outmatched in close combat." if is_losing else "It fights on."
        return Orders(unit.id, ("retreat" if is_losing else "done",), reasons=(reason,))
    if unit.markers.must_charge or unit.markers.actions < ACTIONS:
        return _restricted_orders(field, unit)
    if is_simple(field, unit):
        return simple_orders(field, unit)
    goal = goal_of(field, unit, turns_left)
    if special := _command(field, unit, progress, turns_left) or _repair(field, unit, goal):
        return special
    return drive_orders(field, unit, goal) if unit.is_a_vehicle else InfantryPlanner(field, unit, goal).orders()


def _restricted_orders(field: Battlefield, unit: Unit) -> Orders:
    markers = unit.markers
    if markers.must_charge:
        return best_charge(field, unit, markers.actions, odds=0) or Orders(unit.id, ("done",))
    has_fought = markers.weapons_fired or markers.on_guard or markers.has_used_a_skill
    charge = not (has_fought or is_simple(field, unit)) and best_charge(field, unit, 1)
    fire = not (has_fought or markers.is_a_second_roll) and best_fire(field, unit.id)
    return charge or (fire and fire.orders) or Orders(unit.id, ("done" if has_fought else "guard",))


def _as_passengers(field: Battlefield, unit: Unit, turns_left: int) -> Orders:
    vehicle = field.unit(unit.markers.transport or "")
    goal, near = goal_of(field, vehicle, turns_left), [field.apart(vehicle, each) for each in field.enemies(vehicle)]
    is_late = turns_left < field.options.turns - 1
    reasons = {
        "Its vehicle is damaged.": vehicle.lead.profile.damage,
        "It has been carried far enough.": not goal or goal.distance <= DROP_OFF or is_late,
        "The enemy is close.": min(near, default=99) <= 2 * DROP_OFF,
    }
    if (reason := first_that_holds(reasons)) and not vehicle.is_airborne:
        return Orders(unit.id, ("disembark",), reasons=(reason,))
    return Orders(unit.id, ("done",), reasons=("It stays aboard.",))


def _command(field: Battlefield, unit: Unit, progress: Progress, turns_left: int) -> Orders | None:
    """Spend a Command Point to rally a unit, or to Push one that has a very good shot or a last objective to reach."""
    if not commander_in(unit, of_others=True) or len(progress.active) > 1:
        return None
    own = (each for each in field.units() if each.army == unit.army and each is not unit)
    others = [each for each in own if not field.opponents(each)]
    if fleeing := next((each for each in others if each.markers.retreating and len(each) > 2), None):
        return Orders(unit.id, ("rally",), target=fleeing.id, reasons=("It is retreating.",))
    for each in (each for each in others if turns_left == 1 and each.has_acted and not each.down):
        goal = goal_of(field, each, turns_left)
        if goal and 0 < goal.distance <= sum(move_lengths(each, each.lead, ACTIONS)):
            return Orders(unit.id, ("push",), target=each.id, reasons=(goal.reason,))
    shots = {each.id: fire.worth for each in others if (fire := best_fire(field, each.id, "aim"))}
    best = max(shots, key=lambda each: shots[each], default=None)
    if best and shots[best] >= WORTH_A_PUSH * min(turns_left / 2, 1):
        return Orders(unit.id, ("push",), target=best, reasons=("It has a very good shot.",))
    return None


def _repair(field: Battlefield, unit: Unit, goal: Goal | None) -> Orders | None:
    job = next((each for each in repairs_for(field, unit) if each.expert), None)
    if job and not (goal and goal.is_pressing) and not best_fire(field, unit.id):
        return Orders(unit.id, ("repair", "guard"), target=job.machine.id, reasons=("It has nothing to fire at.",))
    return None
