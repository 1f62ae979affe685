"""Taming beasts, and their going berserk (page 131)."""

from collections.abc import Iterator
from functools import partial

from engine.play.asks import Procedure
from engine.play.facts import Fact, Note
from engine.play.game import Now
from engine.play.sides import other
from engine.table.arrays import EPSILON
from engine.tactics.battlefield import Battlefield
from engine.tactics.moving.squads import may_reach
from engine.tactics.rolling import two_d6
from engine.tactics.scenarios.goal_rules import characters
from engine.tactics.scenarios.markers import IN_CONTACT
from engine.tactics.troops.combatant import Combatant
from engine.tactics.troops.units import Unit
from engine.tactics.turns.actions import SpecialAction, task
from engine.tactics.turns.skill_tests import take_a_test, why_hopeless

BERSERK_ON = 2
CALMED_WITHIN = 6
CALMED_ON, BEFRIENDED_ON = 7, 6


def check_tempers(now: Now) -> Procedure[None]:
    for unit in Battlefield.of(now).units():
        markers = unit.markers
        if unit.has("barely tamed") and markers.temper != "berserk":
            strain = bool(markers.attacked_by) + markers.was_hit + markers.has_killed
            prompt = f"{unit.label} goes berserk on {BERSERK_ON + strain} or less."
            total = yield from two_d6(now, "temper", prompt, unit.lead)
            if total - strain <= BERSERK_ON:
                yield unit.set(f"{unit.label} rolls {total}, and goes berserk.", temper="berserk", tamer=None)
            else:
                yield Note(text=f"{unit.label} rolls {total}, and keeps its temper.")


def is_moved_by_the_ai(unit: Unit) -> bool:
    """Say whether the AI moves this beast, whichever side it is on."""
    return unit.markers.temper in ("berserk", "friendly")


def order_a_beast(now: Now, unit: Unit) -> Iterator[Fact]:
    """Give a berserk or friendly beast its orders.

    A berserk one counts as the enemy of the nearest unit in sight, and a friendly one stays near its tamer.
    """
    field = Battlefield.of(now)
    others = (each for each in field.units() if each.id != unit.id)
    nearest = min(others, key=lambda each: (not field.sees(unit, each), field.apart(unit, each)), default=None)
    if unit.markers.temper == "berserk" and nearest:
        yield from (each.set(side=other(nearest.side)) for each in unit.combatants)
        yield unit.set(attacked_by=[nearest.id])
    elif (tamer := field.get(unit.markers.tamer)) and not tamer.markers.away:
        is_needed = any(may_reach(field, unit, each) for each in field.enemies(unit))
        yield unit.set(orders=None if is_needed else "go", goal=tamer.centre.round(2).tolist())


def taming_actions(field: Battlefield, unit: Unit) -> Iterator[SpecialAction]:
    for tamer in characters([unit]):
        for beast in (each for each in field.units() if each.has("wild")):
            temper, gap = beast.markers.temper, field.apart(unit, beast)
            if temper is None and gap <= field.far(CALMED_WITHIN) + EPSILON and field.sees(unit, beast):
                label, barred = (
                    f"Calm {beast.label}: Savvy test, {CALMED_ON}+",
                    why_hopeless(field, tamer, CALMED_ON, "other"),
                )
                yield task(f"tame:{beast.id}", label, tamer, partial(_tame, beast=beast), barred=barred)
            elif (temper == "calm" and gap <= IN_CONTACT) or (temper == "friendly" and beast.markers.tamer == unit.id):
                label = f"{'Befriend' if temper == 'calm' else 'Train'} {beast.label}: Savvy test, {BEFRIENDED_ON}+"
                yield task(f"tame:{beast.id}", label, tamer, partial(_tame, beast=beast))


def _tame(now: Now, by: Combatant, beast: Unit) -> Procedure[None]:
    temper = beast.markers.temper
    if not (yield from take_a_test(now, by, "savvy", BEFRIENDED_ON if temper else CALMED_ON, "other")):
        return
    combatants = [each for each in Battlefield.of(now).combatants if each.unit == beast.id]
    if temper is None:
        yield beast.set(f"{beast.label} is calm.", temper="calm", acted=True)
    elif temper == "calm":
        yield beast.set(f"{beast.label} is friendly, and follows {by.label}.", temper="friendly", tamer=by.unit)
        yield from (each.set(side=by.side) for each in combatants)
    else:
        yield beast.set(f"{beast.label} is loyal.", temper=None, tamer=None, orders=None)
        for each in combatants:
            yield each.set(abilities=[*(rule for rule in each.profile.abilities if rule != "wild"), "barely tamed"])
