"""The parts of a figure's card and badges that both games share."""

from collections.abc import Callable, Mapping

from engine.play.log import Badges
from engine.play.wording import that_hold
from engine.squads.field import FieldOf, U_co
from engine.squads.troops import T_co

NEAR_TARGETS = 4
"""A card draws a line to this many of the nearest enemy units, even where it has no shot."""


def badges_of(
    field: FieldOf[T_co, U_co],
    of_figure: Callable[[T_co], Mapping[str, object]],
    of_unit: Callable[[U_co], Mapping[str, object]],
) -> Badges:
    """Give each figure the badges whose conditions hold. A unit's badges go on its first figure."""
    badges = {each.id: that_hold(of_figure(each)) for each in field.combatants}
    for unit in field.units():
        is_loaded = unit.is_a_vehicle and field.passengers(unit)
        badges[unit.lead.id] = (*that_hold({**of_unit(unit), "loaded": is_loaded}), *badges[unit.lead.id])
    return badges
