"""The player's steps in setting up and in deployment."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from shapely.geometry.base import BaseGeometry

from engine.play.asks import Ask, Menu, Option, Place, Placement, Procedure, unless_edited
from engine.play.facts import Fact, Move
from engine.play.marks import Area
from engine.play.wording import listed
from engine.squads.field import Field
from engine.squads.marks import cohesion_gaps
from engine.squads.pending_moves import NUDGE, leads
from engine.squads.setting_down import PlaceScore, set_down
from engine.squads.troops import Squad

DONE = "done"

DeploymentMenu = Menu[Callable[[], Iterable[Ask[Any] | Fact]]]


def lay_out(field: Field, prompt: str, forms: Sequence[Option], *, can_start: bool) -> Procedure[bool]:
    """Ask one step of setting up, and return whether the battle starts with the figures on the table.

    The first of the forms must be the one that picks other forces.
    """
    start = Option(key="start", label="Start with these", rank="main")
    options = (start, *forms) if can_start else (forms[0].model_copy(update={"rank": "main"}), *forms[1:])
    movers = tuple(each.id for each in field.combatants)
    reply = yield from unless_edited(
        Place(key="setup", prompt=prompt, movers=movers, marks=tuple(cohesion_gaps(field)), options=options)
    )
    if isinstance(reply, Placement):
        yield reply.settled(field.table).adjustment(field.table.figure(reply.figure))
    return reply == start.key


def deployment_menu() -> DeploymentMenu:
    menu = DeploymentMenu()
    menu.add(tuple, DONE, "Done", rank="main")
    return menu


def adjust_deployment(
    field: Field,
    units: Sequence[Squad],
    area: BaseGeometry,
    menu: DeploymentMenu,
    worth: Callable[[str], PlaceScore],
    warnings: tuple[str, ...] = (),
) -> Procedure[bool]:
    """Ask one step in the deployment of some units that are on the table, and return whether they are done."""
    side, bounds = units[0].side, area.buffer(NUDGE)
    outside = [each.label for each in units if not all(bounds.covers(one.outline()) for one in each.combatants)]
    names = listed([each.label for each in units])
    reply = yield from unless_edited(
        Place(
            key="deploy",
            prompt=f"Deploy {names}." if field.is_commanded(side) else f"The enemy deploys {names}.",
            hint="Put them where shown, and then move any within the zone." if field.is_commanded(side) else "",
            warnings=(*([f"Outside the zone: {listed(outside)}."] if outside else []), *warnings),
            movers=tuple(one.id for each in units for one in each.combatants),
            marks=(
                Area.of(area, "deployment" if side == "player" else "enemy-deployment", ""),
                *cohesion_gaps(field, units),
            ),
            options=menu.options,
        )
    )
    if isinstance(reply, Placement):
        yield from _shift(field, reply, worth(field.combatant(reply.figure).unit))
    elif reply:
        yield from menu[reply]()
    return reply == DONE


def _shift(field: Field, put: Placement, worth: PlaceScore) -> Iterator[Fact]:
    """Move a deployed figure. Figures with no miniature go with the one that leads them."""
    combatant = field.combatant(put.figure)
    unit = field.unit_of(combatant)
    rest = [each.id for each in unit.combatants if not (each.figure.miniature or each is combatant)]
    is_led = rest and leads(field, combatant) and np.hypot(*np.subtract(put.at[:2], combatant.figure.at)) > 1
    move = (put if is_led else put.settled(field.table)).adjustment(combatant.figure).model_copy(update={"text": ""})
    yield move
    if is_led:
        field = field.after([move])
        for figure in set_down(field, [field.combatant(each) for each in rest], put.at[:2], worth):
            yield Move(figure=figure.id, path=(figure.position,), kind="adjustment")
