"""An AI figure's activation at the table: the order, the miniature's move, and the attack.

The player can change the table at any point, so an order that is on show is worked out again when they do.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from engine.five_parsecs.ai.attacks import Intent, choose_attack
from engine.five_parsecs.ai.orders import Plan, moving, plan_activation
from engine.five_parsecs.battlefield import Battlefield
from engine.five_parsecs.combat.attack import Attack
from engine.five_parsecs.combat.volley import Volley
from engine.five_parsecs.figures.profile import Profile
from engine.five_parsecs.firing.aim import numbers_to_hit
from engine.five_parsecs.firing.shot import Shot
from engine.five_parsecs.turns.activations import finish
from engine.five_parsecs.turns.fighting import carry_out, rulings
from engine.five_parsecs.turns.snap_fire import under_fire
from engine.play.asks import Choose, Menu, Option, Place, Procedure, Put, unless_edited
from engine.play.facts import Note, Set
from engine.play.game import Now
from engine.play.marks import Ghost, Mark
from engine.table.routes import Route

OVERRULE = "overrule"


def enemy_activation(now: Now) -> Procedure[None]:
    plan = yield from plan_activation(now().table, None)
    actor = plan.actor.id
    yield _order(plan)
    was_stopped = False
    if plan.route:
        plan, was_stopped = yield from _move(now, plan)
    sheds_stun = was_stopped or Profile.of(plan.actor).stun > 0
    yield from _attack(now, plan)
    yield from finish(now, actor, sheds_stun=sheds_stun)


def _move(now: Now, plan: Plan) -> Procedure[tuple[Plan, bool]]:
    """The plan as it last stood, and whether snap fire stopped the figure."""
    actor, offered, tried = plan.actor, None, None
    while route := plan.route:
        planned_on, put = now().table, None
        if route.path != offered:
            offered = route.path
            onwards = yield from under_fire(now, actor.id, route)
            if onwards is None:
                return plan, True
            route, put = onwards
        is_under_way = route is not plan.route
        while True:
            ask = _ghost(plan, route, tried)
            reply = put or (yield from ask if is_under_way else unless_edited(ask))
            if not isinstance(reply, Put) or reply.at == route.path[-1]:
                break
            put, tried = None, reply
        if isinstance(reply, Put):
            yield from moving(actor.id, route, f"{actor.label} {'goes on' if is_under_way else plan.move_phrase}.")
            break
        if reply == OVERRULE:
            if tried:
                yield tried.move((route.path[0], tried.at), "adjustment")
            yield Set(
                figure=actor.id,
                values={"moved": bool(tried or is_under_way)},
                text=f"You overrule {actor.label}'s move.",
            )
            break
        if now().table != planned_on:
            old, plan = plan, (yield from plan_activation(now().table, actor.id))
            if (plan.summary, plan.marks) != (old.summary, old.marks):
                yield _order(plan)
    return plan, False


def _ghost(plan: Plan, route: Route, tried: Put | None) -> Place:
    actor, end = plan.actor, route.path[-1]
    return Place(
        key="order",
        prompt=plan.summary,
        figure=actor.id,
        reasons=plan.reasons,
        marks=replace(plan, route=route).marks,
        movers=(actor.id,),
        ghost=end,
        trying=(tried.adjustment(actor),) if tried else (),
        options=(Option(key=OVERRULE, label="Leave it where it is", rank="plain" if tried else "more"),),
    )


def _attack(now: Now, plan: Plan) -> Procedure[None]:
    """As planned if nothing has changed, and otherwise chosen again from where the figure really stands."""
    actor, has_been_seen = plan.actor, plan.route is not None
    intent = plan.attack if plan.table_after == now().table else None
    while now().table.has(actor.id) and not Profile.of(now().table.figure(actor.id)).attacked_with:
        field = Battlefield.of(now)
        intent = intent or (yield from choose_attack(field, field.fighter(actor.id)))
        if intent.attack is None and has_been_seen:
            return
        order = replace(plan, attack=intent)
        shown: dict[str, Any] = {
            "prompt": f"{actor.label} {intent.phrase}." if has_been_seen else order.summary,
            "reasons": intent.reasons if has_been_seen else order.reasons,
            "marks": (*_arrival(plan, field), *intent.marks),
        }
        if intent.attack is None or field.options.referee:
            done = Option(key="done", label="Done" if intent.attack else "Next", rank="main")
            if (yield from unless_edited(Choose(key="done", figure=actor.id, options=(done,), **shown))):
                yield Set(figure=actor.id, values={"attacked_with": [intent.weapon] if intent.weapon else []})
                return
            intent = None
            continue
        attack = intent.attack
        menu = _overrulings(attack)
        reply = yield from unless_edited(attack.attempt(options=menu.options, **shown))
        if isinstance(reply, str) and reply in menu:
            if not (overruled := menu[reply]):
                yield Note(text=f"You rule that {actor.label} does not attack.")
                return
            intent = Intent(Volley(overruled()))
            continue
        if reply is not None:
            yield from carry_out(now, attack, reply)
            has_been_seen = True
        intent = None


def _overrulings(attack: Attack) -> Menu[Callable[[], Shot] | None]:
    menu: Menu[Callable[[], Shot] | None] = Menu()
    if isinstance(attack, Volley):
        shot = attack.shot
        at = partial(Shot, shot.field, shot.firer)
        for ruling, label, rank in rulings(shot):
            menu.add(partial(shot.ruled, ruling), ruling, label, rank=rank)
        for other in numbers_to_hit(shot.field, shot.firer, [attack.weapon]):
            if other is not shot.target:
                menu.add(partial(at, other, shot.weapon), f"at:{other.id}", f"Fire at {other.label}", rank="more")
    menu.add(None, "no attack", "No attack", rank="more")
    return menu


def _arrival(plan: Plan, field: Battlefield) -> list[Mark]:
    figure = field.table.figure(plan.actor.id)
    is_there = plan.route and figure.position == plan.route.path[-1]
    return [Ghost(figure=figure.id, at=figure.at, role="arrived")] if is_there else []


def _order(plan: Plan) -> Note:
    return Note(is_a_plan=True, text=plan.summary, reasons=plan.reasons, marks=plan.marks)
