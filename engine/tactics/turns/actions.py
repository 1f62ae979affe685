"""The actions that a unit can take once it has moved."""

from collections.abc import Callable
from typing import NamedTuple

from engine.play.asks import Procedure
from engine.play.game import Now
from engine.tactics.battlefield import Battlefield
from engine.tactics.troops.combatant import Combatant
from engine.tactics.troops.units import Unit

ActionHandler = Callable[[Now, Unit], Procedure[None]]
FOR_A_GOAL = "goal:"
"""The prefix of the key of an action that an objective calls for."""


class SpecialAction(NamedTuple):
    key: str
    label: str
    act: ActionHandler
    is_an_action: bool = False
    """Whether it uses the unit's action, and so cannot follow a Dash."""
    is_rare: bool = False
    task_of: str | None = None
    """The one figure that does it, while the rest of the unit fire."""
    barred: str = ""
    """Why it cannot work, if it cannot."""


def able_figures(unit: Unit) -> list[Combatant]:
    """Return the unit's figures that can handle things."""
    return [each for each in unit.combatants if not (each.is_a_vehicle or each.has("beast") or unit.markers.away)]


def task(
    key: str,
    label: str,
    by: Combatant,
    work: Callable[[Now, Combatant], Procedure[None]],
    *,
    is_an_action: bool = True,
    is_rare: bool = False,
    barred: str = "",
) -> SpecialAction:
    def act(now: Now, unit: Unit) -> Procedure[None]:
        if (field := Battlefield.of(now)).has(by.id):
            yield from work(now, field.combatant(by.id))

    return SpecialAction(key, label, act, is_an_action, is_rare, by.id, barred)
