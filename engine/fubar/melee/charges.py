"""A charge, from the defenders' fire to the first round (Close Combat)."""

from engine.fubar.battlefield import PILE_IN, Battlefield
from engine.fubar.firing.plans import FirePlan
from engine.fubar.melee.blows import expected_toll
from engine.fubar.melee.fight import fight
from engine.fubar.melee.scrambles import flee, move_up
from engine.fubar.moving.infantry import chargers, way_in
from engine.fubar.moving.judging import MOVEMENT
from engine.fubar.moving.paces import pace
from engine.fubar.orders import Orders
from engine.fubar.troops.units import Unit
from engine.fubar.turns.moves import roll_for_the_rough, set_off, settle
from engine.fubar.turns.nerve import holds_its_nerve
from engine.fubar.turns.reactions import can_react, fire_on_the_way
from engine.play.asks import Procedure
from engine.play.facts import Note
from engine.play.game import Now
from engine.play.wording import that_hold
from engine.squads.deciding import agree
from engine.squads.guiding import guide
from engine.squads.trips import Trip, facts_of


def charge_home(now: Now, orders: Orders) -> Procedure[None]:
    unit, target = Battlefield.of(now).still_in_play([orders.unit, orders.target or ""])
    yield Note(text=f"{unit.label} charges {target.label}.")
    yield from set_off(unit)
    trips, arrives = _way(now, orders)
    if (yield from roll_for_the_rough(now, unit, trips, orders.moves)):
        trips, arrives = _way(now, orders)
    meets_it = arrives and (yield from _counter_charges(now, unit, target))
    _, halted = yield from fire_on_the_way(now, unit.id, trips, is_a_charge=True)
    left = Battlefield.of(now).get(unit.id)
    if left and left.strength < unit.strength and not (yield from holds_its_nerve(now, left)):
        yield from settle(now, halted)
        yield from flee(now, left, [target])
    elif left:
        is_held_fast = target.is_a_vehicle or Battlefield.of(now).opponents(target)
        must_test = arrives and not (meets_it or is_held_fast) and _way(now, orders)[1]
        if must_test and not (yield from holds_its_nerve(now, target)):
            yield from flee(now, target, [left])
        trips = _way(now, orders)[0]
        # The target may have fled behind difficult ground.
        if not left.markers.rough and (yield from roll_for_the_rough(now, left, trips, orders.moves)):
            trips = _way(now, orders)[0]
        if trips:
            prompt = f"{unit.label} charges {target.label}."
            yield from facts_of(
                (yield from guide(MOVEMENT, now, unit.id, trips, prompt, orders.reasons, is_a_charge=True))
            )
        yield from settle(now, halted)
        yield from _clash(now, unit, target, meets_it=meets_it)


def _way(now: Now, orders: Orders) -> tuple[tuple[Trip, ...], bool]:
    field = Battlefield.of(now)
    unit, *quarry = field.still_in_play([orders.unit, orders.target or ""])
    if not quarry:
        return (), False
    trips, arrives = way_in(field, chargers(unit), quarry, orders.moves)
    return (
        (trips, arrives)
        if arrives or unit.markers.rough
        else way_in(field, chargers(unit), quarry, orders.moves, guess=0)
    )


def _counter_charges(now: Now, unit: Unit, target: Unit) -> Procedure[bool]:
    field = Battlefield.of(now)
    if not (can_react(field, target) and chargers(target)):
        return False
    gain = expected_toll(target.combatants, unit, is_charging=True) - expected_toll(target.combatants, unit)
    ask = {
        "key": "counter-charge",
        "prompt": f"{unit.label} is charging {target.label}, which is On Guard.",
        "hint": "A counter-charge takes no morale test, and has +1 too. Otherwise it may fire.",
        "figure": target.lead.id,
    }
    is_wise = gain > FirePlan(field, target, unit, may_split=False).worth
    meets_it = yield from agree(field, target.side, "Counter-charge", "Stand", is_wise=is_wise, **ask)
    if meets_it:
        yield target.set(f"{target.label} counter-charges.", on_guard=False, has_reacted=True)
    return meets_it


def _clash(now: Now, unit: Unit, target: Unit, *, meets_it: bool) -> Procedure[None]:
    field = Battlefield.of(now)
    attackers = [each for own in field.still_in_play([unit.id]) for each in own.combatants]
    if not (meets_it or any(other.unit == target.id for each in attackers for other in field.contacts(each))):
        if field.get(target.id):
            yield Note(text="The charge falls short.")
        return
    yield from move_up(now, target.id, [unit.id], pace(field, target.lead, 1).clear if meets_it else PILE_IN)
    charging = that_hold({unit.id: not unit.markers.is_a_second_roll, target.id: meets_it})
    yield from fight(now, [unit.id, target.id], charging)
