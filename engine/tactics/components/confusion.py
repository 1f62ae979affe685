"""Confusion (pages 121 and 122)."""

from collections.abc import Iterator

from engine.play.asks import Procedure
from engine.play.facts import Fact
from engine.play.game import Now
from engine.table.arrays import EPSILON
from engine.tactics.battlefield import Battlefield
from engine.tactics.scenarios.goal_rules import characters
from engine.tactics.troops.combatant import Combatant
from engine.tactics.troops.units import Unit
from engine.tactics.turns.skill_tests import take_a_test

SHAKEN_OFF_ON = 6
ALARMED_WITHIN, HELPED_WITHIN = 8, 2


def roll_to_recover(now: Now, unit: Unit, helper: Combatant | None = None) -> Procedure[bool]:
    is_clear = yield from take_a_test(now, helper or unit.lead, "training", SHAKEN_OFF_ON, "other")
    yield unit.set(f"{unit.label} is {'no longer' if is_clear else 'still'} confused.", confused=not is_clear)
    return is_clear


def end_confusion_near_enemies(field: Battlefield) -> Iterator[Fact]:
    for unit in (each for each in field.units() if each.markers.confused):
        near = (each for each in field.enemies(unit) if field.apart(unit, each) <= field.far(ALARMED_WITHIN) + EPSILON)
        if unit.markers.attacked_by or any(field.sees(unit, each) for each in near):
            yield unit.set(f"{unit.label} is jolted out of its confusion.", confused=False)


def help_the_confused(now: Now, unit_id: str) -> Procedure[None]:
    field = Battlefield.of(now)
    units = (each for each in field.still_in_play([unit_id]) if not (each.markers.away or each.markers.confused))
    for helper in characters(units):
        near = field.friends(field.unit_of(helper), field.far(HELPED_WITHIN))
        if unit := next((each for each in near if each.markers.confused and not each.markers.is_being_helped), None):
            yield unit.set(is_being_helped=True)
            yield from roll_to_recover(now, unit, helper)
