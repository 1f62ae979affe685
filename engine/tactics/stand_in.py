"""A player for simulated battles.

It activates its units in the AI's order, asks what the AI would do with each, and does that. Otherwise it takes every
main button, so it always fires on Overwatch. It keeps no reserves and spends no story points.
"""

from typing import Any

from pydantic import JsonValue

from engine.play.asks import ARRIVED, ROLL, Ask, Rolling
from engine.play.state import State
from engine.tactics.ai.orders import next_unit
from engine.tactics.battlefield import Battlefield
from engine.tactics.progress import Progress
from engine.tactics.turns.commanded import ADVISE


def stand_in(state: State, ask: Ask[Any]) -> JsonValue:
    if isinstance(ask, Rolling):
        return ROLL
    if ask.ghosts:
        return ARRIVED if len(ask.ghosts) > 1 else ask.ghosts[0].model_dump(mode="json")
    keys = {option.key: option.rank for option in ask.options}
    if ask.key == "phase":
        field, progress = Battlefield.on(state.table), Progress.of(state)
        units = [each for each in field.forces(progress.side) if f"unit:{each.id}" in keys]
        return f"unit:{next_unit(field, units, progress.activations).id}"
    return ADVISE if ADVISE in keys and not ask.reasons else next(key for key, rank in keys.items() if rank == "main")
