"""The ways to leave the battle unbeaten: by the table's edge, or by Evac."""

from collections.abc import Iterator

import shapely

from engine.play.asks import Procedure
from engine.play.facts import Fact, Note, Remove
from engine.play.game import Now
from engine.table.pieces import Figure, Table
from engine.tactics.battlefield import Battlefield
from engine.tactics.components.items import carried_off
from engine.tactics.objective_fields import MarkerFields
from engine.tactics.scenarios.markers import IN_CONTACT, carried_by, goals_of
from engine.tactics.troops.units import Unit
from engine.tactics.turns.actions import FOR_A_GOAL, SpecialAction


def get_away(now: Now, unit: Unit, text: str) -> Iterator[Fact]:
    field = Battlefield.of(now)
    for item in carried_by(field, unit):
        yield from carried_off(now, item, unit.side, "")
    yield Note(text=text)
    for passengers in field.passengers(unit):
        yield passengers.set(away=None, waiting=[], got_away=True)
    yield unit.set(got_away=True)
    for each in unit.combatants:
        yield each.set(got_away=True, stowed=True)
        yield Remove(figure=each.id)


def is_at_an_edge(table: Table, figure: Figure) -> bool:
    return bool(shapely.box(0, 0, *table.size).exterior.distance(figure.base.polygon(figure.at)) <= IN_CONTACT)


def exit_actions(field: Battlefield, unit: Unit) -> Iterator[SpecialAction]:
    """Offer to leave the table, once one of the unit's figures is at an edge."""
    if any(is_at_an_edge(field.table, each.figure) for each in unit.combatants):
        exits = [each for each in goals_of(field, unit) if MarkerFields.of(each).exit]
        near = field.table.size[1] / 4
        is_wanted = any(MarkerFields.of(each).figure or abs(each.at[1] - unit.centre[1]) < near for each in exits)
        yield SpecialAction(f"{FOR_A_GOAL if is_wanted else ''}leave", "Leave the table", _leave, is_rare=not is_wanted)


def _leave(now: Now, unit: Unit) -> Procedure[None]:
    yield from get_away(now, unit, f"{unit.label} leaves the table.")
