"""A player for simulated battles.

It activates its units in the AI's order, asks what the AI would do with each, and does that. Otherwise it takes every
main button, which is the AI's own choice.
"""

from typing import Any

from pydantic import JsonValue

from engine.fubar.ai.planning import next_unit
from engine.fubar.battlefield import Battlefield
from engine.fubar.progress import Progress
from engine.fubar.turns.initiative import pick_key, ready
from engine.fubar.turns.player_activation import ADVISE, FOLLOW_ADVICE
from engine.play.asks import Ask, obvious_answer
from engine.play.state import State


def stand_in(state: State, ask: Ask[Any]) -> JsonValue:
    keys = [option.key for option in ask.options]
    if ask.key == "pick":
        field = Battlefield.on(state.table)
        return pick_key(*next_unit(field, ready(field, Progress.of(state).order[0])))
    if ask.key == "deploy":
        return next((key for key in keys if key.startswith("join:")), obvious_answer(ask))
    return ADVISE if ADVISE in keys and FOLLOW_ADVICE not in keys else obvious_answer(ask)
