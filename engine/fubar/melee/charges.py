"""A charge, from the defenders' fire to the first round (Close Combat)."""

from engine.fubar.battlefield import PILE_IN, Battlefield
from engine.fubar.firing.plans import FirePlan
from engine.fubar.melee.blows import expected_hits
from engine.fubar.melee.fight import fight
from engine.fubar.melee.free_moves import flee, move_up
from engine.fubar.moving.infantry import charge_moves, chargers
from engine.fubar.moving.paces import pace
from engine.fubar.moving.player_moves import MOVEMENT
from engine.fubar.orders import Orders
from engine.fubar.troops.units import Unit
from engine.fubar.turns.morale import passes_morale
from engine.fubar.turns.moves import place_halted_figures, roll_for_the_rough, start_moving
from engine.fubar.turns.reactions import can_react, fire_on_the_way
from engine.play.asks import Procedure
from engine.play.facts import Note
from engine.play.game import Now
from engine.play.wording import that_hold
from engine.squads.deciding import decide_yes_or_no
from engine.squads.directions import unit_directions
from engine.squads.guiding import guide
from engine.squads.trips import Trip, facts_of


def resolve_charge(now: Now, orders: Orders) -> Procedure[None]:
    unit, target = Battlefield.of(now).still_in_play([orders.unit, orders.target or ""])
    yield Note(text=f"{unit.label} charges {target.label}.")
    yield from start_moving(unit)
    trips, arrives = _charge_moves(now, orders)
    if (yield from roll_for_the_rough(now, unit, trips, orders.moves)):
        trips, arrives = _charge_moves(now, orders)
    is_countered = arrives and (yield from _counter_charges(now, unit, target))
    _, halted = yield from fire_on_the_way(now, unit.id, trips, is_a_charge=True)
    left = Battlefield.of(now).get(unit.id)
    if left and left.strength < unit.strength and not (yield from passes_morale(now, left)):
        yield from place_halted_figures(now, halted)
        yield from flee(now, left, [target])
    elif left:
        cannot_flee = target.is_a_vehicle or Battlefield.of(now).opponents(target)
        must_test = arrives and not (is_countered or cannot_flee) and _charge_moves(now, orders)[1]
        if arrives and cannot_flee:
            yield Note(text=f"{target.label} takes no morale test, as it cannot run from this charge.")
        if must_test and not (yield from passes_morale(now, target)):
            yield from flee(now, target, [left])
        trips = _charge_moves(now, orders)[0]
        # The target may have fled behind difficult ground.
        if not left.markers.rough and (yield from roll_for_the_rough(now, left, trips, orders.moves)):
            trips = _charge_moves(now, orders)[0]
        if trips:
            prompt = f"{unit.label} charges {target.label}."
            if not (field := Battlefield.of(now)).is_commanded(unit.side):
                prompt = unit_directions(field.table, left, trips, f"charges {target.label}")
            made = yield from guide(MOVEMENT, now, unit.id, trips, prompt, orders.reasons, is_a_charge=True)
            yield from facts_of(made)
        yield from place_halted_figures(now, halted)
        yield from _first_round(now, unit, target, is_countered=is_countered)


def _charge_moves(now: Now, orders: Orders) -> tuple[tuple[Trip, ...], bool]:
    field = Battlefield.of(now)
    unit, *targets = field.still_in_play([orders.unit, orders.target or ""])
    if not targets:
        return (), False
    trips, arrives = charge_moves(field, chargers(unit), targets, orders.moves)
    if arrives or unit.markers.rough:
        return trips, arrives
    return charge_moves(field, chargers(unit), targets, orders.moves, guess=0)


def _counter_charges(now: Now, unit: Unit, target: Unit) -> Procedure[bool]:
    field = Battlefield.of(now)
    if not (can_react(field, target) and chargers(target)):
        return False
    gain = expected_hits(target.combatants, unit, is_charging=True) - expected_hits(target.combatants, unit)
    ask = {
        "key": "counter-charge",
        "prompt": f"{unit.label} is charging {target.label}, which is On Guard.",
        "hint": "If it counter-charges, it skips the morale test and gets +1 in the fight. If it stands, it may fire.",
        "figure": target.lead.id,
    }
    is_advised = gain > FirePlan(field, target, unit, may_split=False).worth
    is_countered = yield from decide_yes_or_no(
        field, target.side, "Counter-charge", "Stand", is_advised=is_advised, **ask
    )
    if is_countered:
        yield target.set(
            f"{target.label} counter-charges, so it takes no morale test.", on_guard=False, has_reacted=True
        )
    return is_countered


def _first_round(now: Now, unit: Unit, target: Unit, *, is_countered: bool) -> Procedure[None]:
    field = Battlefield.of(now)
    attackers = [each for own in field.still_in_play([unit.id]) for each in own.combatants]
    if not (is_countered or any(other.unit == target.id for each in attackers for other in field.contacts(each))):
        if field.get(target.id):
            yield Note(text="The charge falls short.")
        return
    yield from move_up(now, target.id, [unit.id], pace(field, target.lead, 1).clear if is_countered else PILE_IN)
    charging = that_hold({unit.id: not unit.markers.is_a_second_roll, target.id: is_countered})
    yield from fight(now, [unit.id, target.id], charging)
