"""The effects of a unit's orders, whoever gave them."""

from collections.abc import Callable

from engine.fubar.battlefield import Battlefield
from engine.fubar.firing.declaring import DeclaredVolley
from engine.fubar.firing.plans import FirePlan, fire_plans
from engine.fubar.firing.volley import volley
from engine.fubar.marks import fire_marks
from engine.fubar.melee.charges import resolve_charge
from engine.fubar.melee.rounds import withdraw
from engine.fubar.orders import Action, Orders
from engine.fubar.troops.units import Unit
from engine.fubar.turns import command_points, skill_actions, transports
from engine.fubar.turns.moves import make_the_move
from engine.fubar.turns.reactions import fire_on
from engine.play.asks import Procedure
from engine.play.facts import Note
from engine.play.game import Now
from engine.play.wording import inches
from engine.squads.guiding import FIRE, confirm_fire

ActionHandler = Callable[[Now, Unit, Orders], Procedure[None]]


def carry_out(now: Now, orders: Orders, *, is_ordered: bool) -> Procedure[None]:
    """Carry out a unit's orders. The AI's orders are shown first, and take the whole activation."""
    field = Battlefield.of(now)
    unit = field.unit(orders.unit)
    if is_ordered and orders.cost:
        yield Note(text=orders.summary(field), reasons=orders.reasons, is_a_plan=orders.actions != ("done",))
    if is_ordered and not orders.trips and (plan := orders.fire_plan(field)):
        orders = yield from _confirm_fire(field, orders, plan)
    is_all = (is_ordered and orders.cost) or "charge" in orders.actions
    yield unit.set(actions=0 if is_all else max(unit.markers.actions - orders.cost, 0))
    yield from unit.clear_aims() if {*orders.actions} - {"aim", "shoot", "done"} and orders.cost else ()
    if orders.trips and "charge" not in orders.actions:
        orders = yield from make_the_move(now, orders, is_ordered=is_ordered)
    for action in orders.actions:
        if action in HANDLERS and (left := Battlefield.of(now).get(unit.id)):
            yield from HANDLERS[action](now, left, orders)


def _confirm_fire(field: Battlefield, orders: Orders, plan: FirePlan) -> Procedure[Orders]:
    declared, ask = (
        DeclaredVolley(plan),
        confirm_fire(plan.unit, orders.summary(field), orders.reasons, tuple(fire_marks(plan))),
    )
    yield from declared.asking(ask, FIRE, lambda ruled: {"prompt": orders.with_fire(ruled).summary(field)})
    return orders.with_fire(declared.plan)


def _shoot(now: Now, unit: Unit, orders: Orders) -> Procedure[None]:
    """Fire at the target. If that was lost on the way and need not be declared, fire at the best one left."""
    field = Battlefield.of(now).ruled(orders.rulings)
    target, is_bound = field.get(orders.target), field.options.declare_first and field.is_commanded(unit.side)
    keeps_moving = unit.markers.actions > 0
    plan = target and FirePlan(
        field, unit, target, orders.weapon_targets, may_split=not is_bound, keeps_moving=keeps_moving
    )
    if not (is_bound or (plan and plan.at_the_target)):
        plan = next(iter(fire_plans(field, unit, keeps_moving=keeps_moving)), None)
    yield unit.set(weapons_fired=max(len(plan.shots) if plan else 0, 1))
    if plan and plan.shots:
        if (yield from volley(now, plan)):
            yield from fire_on(now, unit.id, "has fired")
    else:
        distance = f" {target.label} is {inches(field.apart(unit, target))} away." if target else ""
        yield Note(text=f"{unit.label} has no shot.{distance}")


def _aim(now: Now, unit: Unit, orders: Orders) -> Procedure[None]:
    yield unit.set(f"{unit.label} aims.", aiming=True)
    yield from (each.set(sighted=min(each.profile.sighted + 1, 200)) for each in unit.combatants if each.has("sniper"))


def _go_on_guard(now: Now, unit: Unit, orders: Orders) -> Procedure[None]:
    yield unit.set(f"{unit.label} goes On Guard.", on_guard=True)


def _sneak(now: Now, unit: Unit, orders: Orders) -> Procedure[None]:
    if not unit.markers.sneaking:
        yield unit.set(f"{unit.label} is Sneaking.", sneaking=True)


def _hide(now: Now, unit: Unit, orders: Orders) -> Procedure[None]:
    yield unit.set(f"{unit.label} Hides.", hiding=True)


def _reload(now: Now, unit: Unit, orders: Orders) -> Procedure[None]:
    yield Note(text=f"{unit.label} reloads.")
    yield from (each.set(unloaded=[]) for each in unit.combatants if each.profile.unloaded)


HANDLERS: dict[Action, ActionHandler] = {
    "shoot": _shoot,
    "aim": _aim,
    "guard": _go_on_guard,
    "sneak": _sneak,
    "hide": _hide,
    "reload": _reload,
    "charge": lambda now, unit, orders: resolve_charge(now, orders),
    "retreat": lambda now, unit, orders: withdraw(now, unit.id),
    "embark": transports.embark,
    "disembark": transports.disembark,
    "climb": transports.change_altitude,
    "descend": transports.change_altitude,
    "repair": skill_actions.repair,
    "breach": skill_actions.blow_a_hole,
    "leap": skill_actions.roll_to_leap,
    "push": command_points.push_on,
    "rally": command_points.rally,
    "hurry": command_points.hurry,
    "focus": command_points.focus_fire,
    "feat": command_points.do_a_feat,
}
