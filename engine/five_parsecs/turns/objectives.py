"""Holding and carrying objective markers. The book leaves these to the player, so the distances are ours."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from engine.five_parsecs.battlefield import Battlefield
from engine.five_parsecs.figures.fighter import Fighter
from engine.five_parsecs.turns.activations import Deed
from engine.play.asks import Procedure
from engine.play.facts import Set
from engine.play.game import Now
from engine.table.pieces import Objective

PICK_UP = 1
HOLD = 2


def holdings(field: Battlefield) -> Iterator[str]:
    for objective in field.table.objectives:
        sides = {fighter.figure.side for fighter in field.fighters if _gap(fighter, objective) <= HOLD}
        if objective.carrier and field.table.has(objective.carrier):
            yield f"{objective.label}: carried by {field.table.figure(objective.carrier).label}"
        elif sides:
            holder = "contested" if len(sides) > 1 else "held by you" if "player" in sides else "held by the enemy"
            yield f"{objective.label}: {holder}"


def handling(field: Battlefield, fighter: Fighter) -> Iterator[Deed]:
    for objective in field.table.objectives:
        if objective.carrier == fighter.id:
            yield Deed(f"Put down {objective.label}", partial(_hand_over, objective, fighter, False))
        elif not objective.carrier and _gap(fighter, objective) <= PICK_UP:
            yield Deed(f"Pick up {objective.label}", partial(_hand_over, objective, fighter, True), rank="plain")


def _hand_over(objective: Objective, fighter: Fighter, takes: bool, now: Now) -> Procedure[None]:
    changed = objective.model_copy(update={"carrier": fighter.id if takes else None, "at": fighter.figure.at})
    text = f"{fighter.label} {'picks up' if takes else 'puts down'} {objective.label}."
    yield Set.objective(now().table, changed, text)


def _gap(fighter: Fighter, objective: Objective) -> float:
    return float(fighter.outline.distance(np.array(objective.at)))
