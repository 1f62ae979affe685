"""A player for simulated battles.

It activates its units in the AI's order, asks what the AI would do with each, and does that. Otherwise it takes every
main button, so it always fires on Overwatch. It keeps no reserves and spends no story points.
"""

from typing import Any

from pydantic import JsonValue

from engine.play.asks import Ask
from engine.play.state import State
from engine.squads.deciding import obvious_answer
from engine.tactics.ai.orders import next_unit
from engine.tactics.battlefield import Battlefield
from engine.tactics.progress import Progress
from engine.tactics.turns.commanded import ADVISE


def stand_in(state: State, ask: Ask[Any]) -> JsonValue:
    keys = [option.key for option in ask.options]
    if ask.key == "phase":
        field, progress = Battlefield.on(state.table), Progress.of(state)
        units = [each for each in field.forces(progress.side) if f"unit:{each.id}" in keys]
        return f"unit:{next_unit(field, units, progress.activations).id}"
    return ADVISE if ADVISE in keys and not ask.reasons else obvious_answer(ask)
