"""Answers for the player in simulated battles.

It moves each figure as the AI would move an enemy of that figure's behaviour, Tactical unless the table says
otherwise. A quick figure with no shot holds for snap fire. It takes every main button, so it fires at the best
odds, and it uses no item or Star.
"""

from typing import Any

from pydantic import JsonValue

from engine.five_parsecs.ai.behaviours import choose_move
from engine.five_parsecs.battlefield import Battlefield
from engine.five_parsecs.firing.aim import numbers_to_hit
from engine.five_parsecs.progress import Progress
from engine.five_parsecs.turns.activation_preview import is_a_nudge
from engine.play.asks import Ask, Moving, Placement, Rolling, obvious_answer
from engine.play.state import State


def stand_in(state: State, ask: Ask[Any]) -> JsonValue:
    if isinstance(ask, Rolling) or ask.ghosts:
        return obvious_answer(ask)
    if isinstance(ask, Moving) and ask.key == "phase":
        return _activate(state, ask.movers[0])
    return "hold" if any(option.key == "hold" for option in ask.options) else obvious_answer(ask)


def _activate(state: State, figure: str) -> JsonValue:
    field = Battlefield(state.table)
    combatant = field.combatant(figure)
    guns = combatant.profile.guns
    would_hold = Progress.of(state).phase == "quick" and guns and not numbers_to_hit(field, combatant, guns)
    route = None if would_hold else choose_move(field, combatant).route
    if route is None or is_a_nudge(state.table, put := Placement(figure=figure, at=route.path[-1])):
        return f"act:{figure}"
    return put.model_dump(mode="json")
