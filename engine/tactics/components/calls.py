"""The base of what the player can call for from the menu at any time."""

from abc import abstractmethod
from functools import lru_cache
from typing import ClassVar

from engine.play.asks import Procedure
from engine.play.game import Now
from engine.play.state import State
from engine.table.records import Frozen, Point
from engine.tactics.battlefield import Battlefield
from engine.tactics.turns.picking_points import pick_a_point

TESTS, ORACLES, ON_THE_TABLE, SECRETS = "Tests and trackers", "Tables to roll on", "Put on the table", "Hidden things"
A_TAP = "where I tap"


class Call(Frozen):
    """A small form, and the procedure that runs once it is filled in.

    A field named `figure`, `other`, `unit`, `feature` or `place` holds the id of one, and is picked by its name.
    """

    title: ClassVar[str]
    group: ClassVar[str] = TESTS
    button: ClassVar[str] = "Roll"

    @classmethod
    def choices(cls, state: State) -> dict[str, dict[str, str]]:
        """Return each field's values, with their labels. The call is not on offer if a field has none."""
        known = _pickable(Battlefield.on(state.table))
        return {name: each for name, each in known.items() if name in cls.model_fields}

    @abstractmethod
    def run(self, now: Now) -> Procedure[None]: ...


def tapped(now: Now, what: str) -> Procedure[Point | None]:
    """Ask where on the table something goes. It returns None if the player cancels."""
    return pick_a_point(now, None, f"Tap where {what} goes.")


@lru_cache(maxsize=2)
def _pickable(field: Battlefield) -> dict[str, dict[str, str]]:
    figures = {each.id: each.label for each in field.combatants}
    features = {each.piece.id: each.piece.label for each in field.land.features}
    return {
        "figure": figures,
        "other": dict(reversed(figures.items())),
        "unit": {each.id: each.label for each in field.units()},
        "feature": features,
        "place": {A_TAP: A_TAP} | features,
    }
