"""An enemy's activation at the table: the order, the miniature's move, and the attack.

The player can change the table at any point, so an order that is on show is worked out again when they do.
"""

from engine.five_parsecs.attacks import Attack, choose_attack
from engine.five_parsecs.battlefield import Battlefield
from engine.five_parsecs.orders import Plan, moving, plan_activation
from engine.five_parsecs.profile import Profile
from engine.play.asks import Choose, Place, Procedure, unless_edited
from engine.play.facts import Move, Note, Set
from engine.play.game import Now
from engine.play.marks import Ghost, Mark
from engine.play.state import State
from engine.table.pieces import Figure, Table


def waiting_enemies(state: State) -> list[Figure]:
    return [figure for figure in state.table.figures if figure.side == "enemy" and not Profile.of(figure).acted]


def enemy_activation(now: Now) -> Procedure[None]:
    if not waiting_enemies(now()) and any(figure.side == "enemy" for figure in now().table.figures):
        yield from _new_round(now)
    plan, has_arrived = yield from _carry_out_move(now)
    actor = plan.actor
    attack = yield from _carry_out_attack(now, plan, has_arrived)
    stun = Profile.of(now().table.figure(actor.id)).stun
    yield Set(
        figure=actor.id,
        values={"acted": True, "moved": False, "fired": attack.action == "fire", "stun": max(stun - 1, 0)},
        text=f"{actor.label} has acted{', and loses a Stun marker' * (stun > 0)}.",
    )


def _new_round(now: Now) -> Procedure[None]:
    number = now().values["round"] + 1
    yield Set(values={"round": number}, text=f"Round {number} begins.")
    for figure in now().table.figures:
        yield Set(figure=figure.id, values={"acted": False, "moved": False})


def _carry_out_move(now: Now) -> Procedure[tuple[Plan, bool]]:
    """The plan as it last stood, and whether the figure went to its ghost. The player may put it anywhere."""
    planned_on = now().table
    plan = yield from plan_activation(planned_on, None)
    start = plan.actor
    yield _order(plan)
    while plan.route:
        ghost = plan.route.path[-1]
        ask = Place(key="move", prompt=plan.summary, figure=start.id, at=ghost, reasons=plan.reasons, marks=plan.marks)
        end = yield from unless_edited(ask)
        if end == ghost:
            yield from moving(start.id, plan.route, f"{start.label} {plan.move_phrase}.")
            return plan, True
        if end is not None:
            yield Move(figure=start.id, path=(end,), text=f"You overrule {start.label}'s move.")
            yield Set(figure=start.id, values={"moved": end[:2] != start.at})
            break
        if (table := _back_at_the_start(now().table, start)) != planned_on:
            planned_on, old = table, plan
            plan = yield from plan_activation(table, start.id)
            if (plan.summary, plan.marks) != (old.summary, old.marks):
                yield _order(plan)
    return plan, False


def _carry_out_attack(now: Now, plan: Plan, has_arrived: bool) -> Procedure[Attack]:
    actor, attack = plan.actor, plan.attack
    prompt, reasons, marks = plan.summary, plan.reasons, plan.marks
    is_as_planned = has_arrived or (not plan.route and now().table.figure(actor.id).at == actor.at)
    while True:
        if not is_as_planned:
            field = Battlefield(now().table)
            attack = yield from choose_attack(field, field.fighter(actor.id))
        if has_arrived or not is_as_planned:
            shown, (prompt, reasons) = prompt, (f"{actor.label} {attack.phrase}.", attack.reasons)
            marks = (*_ghost_reached(now().table.figure(actor.id), plan), *([attack.line] if attack.line else []))
            if prompt != shown:
                yield Note(text=prompt, reasons=reasons, marks=marks)
        ask = Choose(key="done", prompt=prompt, figure=actor.id, reasons=reasons, marks=marks, options={"done": "Done"})
        if (yield from unless_edited(ask)):
            return attack
        is_as_planned = False


def _order(plan: Plan) -> Note:
    return Note(text=plan.summary, reasons=plan.reasons, marks=plan.marks)


def _ghost_reached(figure: Figure, plan: Plan) -> list[Mark]:
    is_there = plan.route and figure.at == plan.route.path[-1][:2]
    return [Ghost(figure=figure.id, at=figure.at, arrived=True)] if is_there else []


def _back_at_the_start(table: Table, start: Figure) -> Table:
    """Trying the miniature in other spots does not change its order."""
    place = start.model_dump(include={"at", "heading", "elevation", "uncertainty"})
    return table.including(table.figure(start.id).model_copy(update=place))
