"""The charge into a close assault, for either side."""

from collections.abc import Mapping
from functools import lru_cache

from engine.play.asks import Choose, Option, Procedure
from engine.play.facts import Note
from engine.play.game import Now
from engine.play.marks import Line
from engine.squads.directions import unit_directions
from engine.squads.guiding import guide
from engine.table.records import Point
from engine.tactics.battlefield import Battlefield
from engine.tactics.firing.targeting import target_group
from engine.tactics.moving.player_moves import MOVEMENT
from engine.tactics.moving.squads import charge
from engine.tactics.troops.units import Unit
from engine.tactics.turns import overwatch
from engine.tactics.turns.activation import carry_out
from engine.tactics.turns.assault import assault
from engine.tactics.turns.fear import pass_fear_tests


def launch_an_assault(
    now: Now,
    unit_id: str,
    target_id: str,
    destinations: Mapping[str, Point] | None = None,
    reasons: tuple[str, ...] = (),
) -> Procedure[bool]:
    """Charge a target, and return whether the activation is over.

    It is not if nobody can get there, or if Overwatch fired first.
    """
    field = Battlefield.of(now)
    unit, target = field.get(unit_id), field.get(target_id)
    if not (unit and target):
        return False
    able = [each for each in unit.combatants if not each.crewed_gun]
    trips = charge(field, able, target_group(field, target), destinations=destinations) if able else ()
    if not trips:
        yield Note(text=f"{unit.label} cannot reach {target.label}.")
        return False
    if (yield from overwatch.before_a_move(now, unit_id, trips)):
        return False
    passed = yield from pass_fear_tests(now, able, target)
    if len(passed) < len(able):
        able = [each for each in able if each.id in passed]
        trips = charge(field, able, target_group(field, target), destinations=destinations) if able else ()
        if trips and field.is_commanded(unit.side) and not (yield from _goes_on(unit, len(able))):
            trips = ()
    if trips:
        prompt = f"{unit.label} assaults {target.label}."
        yield Note(text=prompt, reasons=reasons, is_a_plan=True)
        if not field.is_commanded(unit.side):
            prompt = unit_directions(field.table, unit, trips, f"assaults {target.label}")
        victim = field.nearest(target, unit)
        line = Line(role="melee", start=trips[0].end[:2], end=victim.figure.at, target=victim.id, label="assault")
        made = yield from guide(MOVEMENT, now, unit_id, trips, prompt, reasons, (line,), is_a_charge=True)
        yield from carry_out(now, unit_id, made, fight)
    else:
        yield from carry_out(now, unit_id, ())
    return True


@lru_cache(maxsize=8)
def can_arrive(field: Battlefield, unit_id: str, target_id: str) -> bool:
    """Tell whether a charge would bring any of the unit's figures into contact."""
    able = [each for each in field.unit(unit_id).combatants if not each.crewed_gun]
    return bool(able and charge(field, able, target_group(field, field.unit(target_id))))


def fight(now: Now, unit: Unit) -> Procedure[None]:
    yield from assault(now, unit.id)


def _goes_on(unit: Unit, passed: int) -> Procedure[bool]:
    options = (
        Option(key="on", label="Go in", rank="main"),
        Option(key="off", label="Call it off", detail="It does nothing else."),
    )
    return (
        yield from Choose(key="nerve", prompt=f"Only {passed} of {unit.label} dare to charge.", options=options)
    ) == "on"
