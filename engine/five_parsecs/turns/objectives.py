"""Lets figures hold and carry objective markers. The book leaves these to the player, so the distances are ours."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from engine.five_parsecs.battlefield import Battlefield
from engine.five_parsecs.figures.combatant import Combatant
from engine.five_parsecs.turns.activations import FigureAction
from engine.play.asks import Procedure
from engine.play.facts import Set
from engine.play.game import Now
from engine.table.pieces import Objective

PICK_UP = 1
HOLD = 2


def objective_statuses(field: Battlefield) -> Iterator[str]:
    for objective in field.table.objectives:
        sides = {combatant.side for combatant in field.combatants if _gap(combatant, objective) <= HOLD}
        if objective.carrier and field.table.has(objective.carrier):
            yield f"{objective.label}: carried by {field.table.figure(objective.carrier).label}"
        elif sides:
            holder = "contested" if len(sides) > 1 else "held by you" if "player" in sides else "held by the enemy"
            yield f"{objective.label}: {holder}"


def objective_actions(field: Battlefield, combatant: Combatant) -> Iterator[FigureAction]:
    for objective in field.table.objectives:
        hand_over = partial(_hand_over, objective, combatant)
        if objective.carrier == combatant.id:
            yield FigureAction(f"Put down {objective.label}", hand_over)
        elif not objective.carrier and _gap(combatant, objective) <= PICK_UP:
            yield FigureAction(f"Pick up {objective.label}", hand_over, rank="plain")


def _hand_over(objective: Objective, combatant: Combatant, now: Now) -> Procedure[None]:
    takes = not objective.carrier
    changed = objective.model_copy(update={"carrier": combatant.id if takes else None, "at": combatant.figure.at})
    text = f"{combatant.label} {'picks up' if takes else 'puts down'} {objective.label}."
    yield Set.objective(now().table, changed, text)


def _gap(combatant: Combatant, objective: Objective) -> float:
    return float(combatant.outline.distance(np.array(objective.at)))
