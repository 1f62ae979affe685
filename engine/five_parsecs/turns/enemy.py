"""Runs an AI figure's activation at the table: the order, the miniature's move, and the attack.

The player can change the table at any point, so an order that is on show is worked out again when they do.
A die that has settled a tie is not rolled again.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, Literal

from engine.five_parsecs.ai.attacks import AttackPlan, best_gun, choose_attack
from engine.five_parsecs.ai.orders import Plan, move_facts, plan_activation
from engine.five_parsecs.battlefield import Battlefield
from engine.five_parsecs.combat.attack import Attack
from engine.five_parsecs.combat.brawl import Brawl
from engine.five_parsecs.combat.volley import Volley
from engine.five_parsecs.figures.combatant import Combatant
from engine.five_parsecs.figures.profile import Profile, figure_fields
from engine.five_parsecs.firing.aim import numbers_to_hit
from engine.five_parsecs.firing.shot import Shot
from engine.five_parsecs.progress import Progress, fallen
from engine.five_parsecs.turns.activations import finish_activation
from engine.five_parsecs.turns.attacks import resolve_attack, rulings
from engine.five_parsecs.turns.snap_fire import offer_snap_fire
from engine.play.asks import Ask, Choose, Menu, Option, Place, Placement, Procedure, unless_edited
from engine.play.facts import Note, Set
from engine.play.game import Now
from engine.play.kept_dice import keeping_dice, rolling_once
from engine.play.marks import Ghost, Mark
from engine.play.rulings import RULINGS, ruling_note
from engine.play.thinking import think_with_dice
from engine.table.routes import Route

Moved = Literal["as ordered", "stopped", "overruled"]
OVERRULE, ALLOW_SHOT = "overrule", "query"
TIES = ("actor", "target", "opponent")


def enemy_activation(now: Now) -> Procedure[None]:
    yield from keeping_dice(now, f"round {Progress.of(now()).round}", TIES, rolling_once(TIES, _activate(now)))


def _activate(now: Now) -> Procedure[None]:
    plan = yield from think_with_dice(plan_activation, now().table, None)
    actor = plan.actor.id
    yield _order_note(plan)
    plan, moved = yield from _move(now, plan)
    sheds_stun = moved == "stopped" or Profile.of(plan.actor).stun > 0
    yield from _attack(now, plan, moved)
    yield from finish_activation(now, actor, sheds_stun=sheds_stun)


def _move(now: Now, plan: Plan) -> Procedure[tuple[Plan, Moved | None]]:
    """Ask for the planned move, and return the final plan and how the figure moved. That is None if it stays put."""
    actor, offered, tried = plan.actor, None, None
    while route := plan.route:
        planned_on, put = now().table, None
        if route.path != offered:
            offered = route.path
            remaining = yield from offer_snap_fire(now, actor.id, route)
            if remaining is None:
                return plan, "stopped"
            route, put = remaining
        is_under_way = route is not plan.route
        while True:
            ask = _move_ask(plan, route, tried)
            reply = put or (yield from ask if is_under_way else unless_edited(ask))
            if not isinstance(reply, Placement) or reply.at == route.path[-1]:
                break
            put, tried = None, reply
        if isinstance(reply, Placement) or reply == ALLOW_SHOT:
            yield from move_facts(actor.id, route, f"{actor.label} {'goes on' if is_under_way else plan.move_phrase}.")
            return plan, "overruled" if reply == ALLOW_SHOT else "as ordered"
        if reply == OVERRULE:
            if tried:
                yield tried.move((route.path[0], tried.at), "adjustment")
            moved = figure_fields(moved=bool(tried or is_under_way))
            yield Set(figure=actor.id, values=moved, text=f"You overrule {actor.label}'s move.")
            return plan, "overruled"
        if now().table != planned_on:
            old, plan = plan, (yield from think_with_dice(plan_activation, now().table, actor.id))
            if (plan.summary, plan.marks) != (old.summary, old.marks):
                yield _order_note(plan)
    return plan, None


def _move_ask(plan: Plan, route: Route, tried: Placement | None) -> Place:
    actor, end = plan.actor, route.path[-1]
    options = [Option(key=OVERRULE, label="Leave it where it is", rank="plain" if tried else "more")]
    if plan.attack.attack is None and Profile.of(actor).guns:
        options.append(Option(key=ALLOW_SHOT, label="It has a shot from the ghost", rank="more"))
    return Place(
        key="order",
        prompt=plan.directions,
        figure=actor.id,
        reasons=plan.reasons,
        marks=replace(plan, route=route).marks,
        look=plan.attack.look,
        movers=(actor.id,),
        ghosts=(Placement(figure=actor.id, at=end),),
        trying=(tried.adjustment(actor),) if tried else (),
        options=tuple(options),
    )


def _attack(now: Now, plan: Plan, moved: Moved | None) -> Procedure[None]:
    """Make the planned attack. If the table has changed, choose again from where the figure really stands."""
    actor, skips_confirmation = plan.actor, moved in ("as ordered", "stopped")
    attack_plan = plan.attack if plan.table_after == now().table else None
    logged, unseen = plan, set[str]()
    while now().table.has(actor.id) and not Profile.of(now().table.figure(actor.id)).attacked_with:
        field = Battlefield.of(now)
        attack_plan = attack_plan or (yield from choose_attack(field, field.combatant(actor.id), unseen))
        attack, order = attack_plan.attack, replace(plan, attack=attack_plan)
        if order.summary != logged.summary:
            yield _order_note(logged := order)
        if attack is None and skips_confirmation and not attack_plan.holds_fire:
            return
        menu = _override_menu(field, field.combatant(actor.id), attack)
        shown: dict[str, Any] = {
            "prompt": f"{actor.label} {attack_plan.phrase}." if moved else order.summary,
            "reasons": attack_plan.reasons if moved else order.reasons,
            "marks": (*_arrival(plan, field), *attack_plan.marks),
            "look": attack_plan.look,
        }
        done = Option(key="done", label="Done" if attack else "Next", rank="main")
        ask: Ask[Any] = Choose(key="done", figure=actor.id, options=(done, *menu.options), **shown)
        if attack and not field.options.referee:
            ask = attack.attempt(options=menu.options, **shown)
        reply = yield from unless_edited(ask)

        # A referee may well mark the casualty before saying that the attack is done.
        is_resolved = attack and field.options.referee and _has_fallen(now, attack.target)
        if reply == done.key or is_resolved:
            if attack:
                yield attack.unresolved_note()
            yield field.combatant(actor.id).set(attacked_with=[attack_plan.weapon] if attack_plan.weapon else [])
            return
        if isinstance(reply, str) and reply in menu:
            if not (overruled := menu[reply]):
                yield Note(text=f"You rule that {actor.label} does not attack.")
                return
            shot = overruled()
            if reply in RULINGS and shot.ruling:
                yield ruling_note(actor.label, shot.target.label, shot.ruling)
            if shot.ruling == "blocked":
                unseen.add(shot.target.id)
            attack_plan = None if shot.ruling == "blocked" else AttackPlan(Volley(shot))
            continue
        if attack and reply is not None:
            yield from resolve_attack(now, attack, reply)
            skips_confirmation = True
        attack_plan = None


def _has_fallen(now: Now, combatant: Combatant) -> bool:
    return any(figure.id == combatant.id for figure, _ in fallen(now(), combatant.side))


def _override_menu(field: Battlefield, actor: Combatant, attack: Attack | None) -> Menu[Callable[[], Shot] | None]:
    """Build the menu for overruling an AI's attack. A refused shot can be allowed, at a target in cover."""
    menu: Menu[Callable[[], Shot] | None] = Menu()
    if isinstance(attack, Volley):
        for ruling, label, rank in rulings(attack.shot):
            menu.add(partial(attack.shot.ruled, ruling), ruling, label, rank=rank)
    if not isinstance(attack, Brawl) and (guns := actor.ready_guns):
        legal = numbers_to_hit(field, actor, guns)
        for other in field.opponents(actor):
            if other in legal:
                shot, label = partial(Shot, field, actor, other, best_gun(legal[other])), f"Fire at {other.label}"
            else:
                longest = max(guns, key=lambda gun: gun.range)
                shot, label = partial(Shot, field, actor, other, longest, "in cover"), f"Allow a shot at {other.label}"
            if other.id != (attack and attack.target.id):
                menu.add(shot, f"at:{other.id}", label, rank="more")
    if attack:
        menu.add(None, "no attack", "No attack", rank="more")
    return menu


def _arrival(plan: Plan, field: Battlefield) -> list[Mark]:
    figure = field.table.figure(plan.actor.id)
    is_there = plan.route and figure.position == plan.route.path[-1]
    return [Ghost(figure=figure.id, at=figure.at, role="arrived")] if is_there else []


def _order_note(plan: Plan) -> Note:
    return Note(is_a_plan=True, text=plan.summary, reasons=plan.reasons, marks=plan.marks)
