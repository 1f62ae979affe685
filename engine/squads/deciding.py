"""Choices that fall to a player or to the AI. The AI's own choice is the main button."""

from typing import Any

from pydantic import JsonValue

from engine.play.asks import ARRIVED, ROLL, Ask, Choose, Option, Procedure, Rolling
from engine.squads.field import Field
from engine.table.pieces import Side


def decide(field: Field, side: Side, ask: Choose) -> Procedure[str]:
    if field.is_commanded(side) and len(ask.options) > 1:
        return (yield from ask)
    return str(obvious_answer(ask))


def agree(field: Field, side: Side, yes: str, no: str, *, is_wise: bool, **ask: Any) -> Procedure[bool]:
    options = (
        Option(key="yes", label=yes, rank="main" if is_wise else "plain"),
        Option(key="no", label=no, rank="plain" if is_wise else "main"),
    )
    return (yield from decide(field, side, Choose(**ask, options=options))) == "yes"


def obvious_answer(ask: Ask[Any]) -> JsonValue:
    """The dice are rolled, the figures are on their ghosts, or the main button is pressed."""
    if isinstance(ask, Rolling):
        return ROLL
    if ask.ghosts:
        return ARRIVED if len(ask.ghosts) > 1 else ask.ghosts[0].model_dump(mode="json")
    return next(option.key for option in ask.options if option.rank == "main")
