"""An enemy's activation at the table: the order, the miniature's move, and the attack."""

from engine.five_parsecs.attacks import choose_attack
from engine.five_parsecs.battlefield import Battlefield
from engine.five_parsecs.orders import Plan, moving, plan_activation
from engine.five_parsecs.profile import Profile
from engine.play.asks import Choose, Place, Procedure
from engine.play.facts import Move, Note, Set
from engine.play.game import Now
from engine.play.marks import Ghost, Mark
from engine.table.pieces import Table
from engine.table.routes import Route


def enemy_activation(now: Now) -> Procedure[None]:
    enemies = [Profile.of(figure) for figure in now().table.figures if figure.side == "enemy"]
    if enemies and all(enemy.acted for enemy in enemies):
        yield from _new_round(now)

    before = now().table
    plan = yield from plan_activation(before, None)
    actor, attack = plan.actor, plan.attack
    prompt, reasons, marks = plan.summary, plan.reasons, plan.marks
    yield Note(text=prompt, reasons=reasons, marks=marks)

    if plan.route:
        arrived = yield from _move(now, plan, plan.route)
        if not arrived or _setting(now().table, actor.id) != _setting(before, actor.id):
            field = Battlefield(now().table)
            attack = yield from choose_attack(field, field.fighter(actor.id))
        ghost: tuple[Mark, ...] = (Ghost(figure=actor.id, at=plan.route.path[-1][:2], arrived=True),) * arrived
        prompt, reasons = f"{actor.label} {attack.phrase}.", attack.reasons
        marks = (*ghost, attack.line) if attack.line else ghost
        yield Note(text=prompt, reasons=reasons, marks=marks)

    yield from Choose(
        key="done", prompt=prompt, figure=actor.id, reasons=reasons, marks=marks, options={"done": "Done"}
    )
    stun = Profile.of(now().table.figure(actor.id)).stun
    yield Set(
        figure=actor.id,
        values={"acted": True, "moved": False, "fired": attack.action == "fire", "stun": max(stun - 1, 0)},
        text=f"{actor.label} has acted{', and loses a Stun marker' * (stun > 0)}.",
    )


def _move(now: Now, plan: Plan, route: Route) -> Procedure[bool]:
    """Whether the figure went where it was told. The player may put it anywhere."""
    actor, ghost = plan.actor, route.path[-1]
    end = yield from Place(
        key="move", prompt=plan.summary, figure=actor.id, at=ghost, reasons=plan.reasons, marks=plan.marks
    )
    if end == ghost:
        yield from moving(actor.id, route, f"{actor.label} {plan.move_phrase}.")
        return True
    yield Move(figure=actor.id, path=(end,), text=f"You overrule {actor.label}'s move.")
    yield Set(figure=actor.id, values={"moved": end[:2] != actor.at})
    return False


def _new_round(now: Now) -> Procedure[None]:
    number = now().values["round"] + 1
    yield Set(values={"round": number}, text=f"Round {number} begins.")
    for figure in now().table.figures:
        yield Set(figure=figure.id, values={"acted": False, "moved": False})


def _setting(table: Table, actor: str) -> object:
    """Everything but the actor."""
    return table.terrain, [figure for figure in table.figures if figure.id != actor]
