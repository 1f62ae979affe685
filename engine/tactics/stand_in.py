"""A player for simulated battles.

It activates its units in the AI's order, asks what the AI would do with each, and does that, or whatever an objective
calls for where that leaves it. Otherwise it takes every main button, so it always fires on Overwatch. It keeps no
reserves, spends no story points, and breaks off an Evolving Objective battle after eight rounds.
"""

from typing import Any

from pydantic import JsonValue

from engine.play.asks import Ask, obvious_answer
from engine.play.state import State
from engine.tactics.ai.orders import next_unit
from engine.tactics.battlefield import Battlefield
from engine.tactics.progress import Progress
from engine.tactics.scenarios.sequence import BREAK_OFF
from engine.tactics.turns.actions import FOR_A_GOAL
from engine.tactics.turns.player_activation import ADVISE

BREAK_OFF_ROUND = 8


def stand_in(state: State, ask: Ask[Any]) -> JsonValue:
    keys = [option.key for option in ask.options if not option.barred]
    if ask.key == "phase":
        field, progress = Battlefield.on(state.table), Progress.of(state)
        units = [each for each in field.forces(progress.side) if f"unit:{each.id}" in keys]
        return f"unit:{next_unit(field, units, progress.activations).id}"
    if ask.key == BREAK_OFF and Progress.of(state).round >= BREAK_OFF_ROUND:
        return BREAK_OFF
    if ADVISE in keys and not ask.reasons:
        return ADVISE
    return next((each for each in keys if each.startswith(FOR_A_GOAL)), None) or obvious_answer(ask)
