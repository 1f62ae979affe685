"""Choices that fall to a player or to the AI. The AI's own choice is the main button."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, TypeVar

from engine.play.asks import Choose, Menu, Option, Place, Placement, Procedure, obvious_answer, unless_edited
from engine.squads.field import Field, FieldOf
from engine.squads.pending_moves import is_a_nudge
from engine.squads.troops import Squad
from engine.table.pieces import Side
from engine.table.records import InputError

U = TypeVar("U", bound=Squad)


def choose(key: str, prompt: str, labels: Mapping[Any, str], main: object = None, **ask: Any) -> Choose:
    """Build a choice with a button for each label, under its key as text. An empty label is left out."""
    buttons = (
        Option(key=str(each), label=label, rank="main" if each == main else "plain")
        for each, label in labels.items()
        if label
    )
    return Choose(key=key, prompt=prompt, options=tuple(buttons), **ask)


def decide(field: Field, side: Side, ask: Choose) -> Procedure[str]:
    if field.is_commanded(side) and len(ask.options) > 1:
        return (yield from ask)
    return str(obvious_answer(ask))


def decide_yes_or_no(field: Field, side: Side, yes: str, no: str, *, is_advised: bool, **ask: Any) -> Procedure[bool]:
    question = choose(labels={"yes": yes, "no": no}, main="yes" if is_advised else "no", **ask)
    return (yield from decide(field, side, question)) == "yes"


def named_actor(field: FieldOf[Any, U], actor: str | None, waiting: Collection[U]) -> U | None:
    """Return the unit that `actor` names, or None to let the AI pick one of those waiting."""
    if not (actor or waiting):
        raise InputError("no enemy unit is left to act; name one with --actor")
    return field.unit_of(field.named(actor)[0]) if actor else None


def pick_a_unit(
    field: Field,
    units: Sequence[Squad],
    menu: Menu[Callable[[], Procedure[None]]],
    activate: Callable[[Placement], Procedure[None]],
    **ask: Any,
) -> Procedure[None]:
    """Ask which unit acts next. The player picks from the menu, or moves a figure of one of those units."""
    movers = tuple(each.id for unit in units if not unit.markers.away for each in unit.combatants)
    reply = yield from unless_edited(Place(movers=movers, options=menu.options, **ask))
    if isinstance(reply, Placement) and is_a_nudge(field, reply):
        yield reply.adjustment(field.combatant(reply.figure).figure)
    elif isinstance(reply, Placement):
        yield from activate(reply)
    elif reply:
        yield from menu[reply]()
