"""The start of a unit's activation, wherever the unit is."""

from engine.play.asks import Placement, Procedure
from engine.play.facts import Note
from engine.play.game import Now
from engine.play.kept_dice import keeping_dice
from engine.squads.arrivals import ask_to_place, come_on
from engine.squads.deciding import decide_yes_or_no
from engine.tactics.ai.vehicles import should_get_out
from engine.tactics.battlefield import Battlefield
from engine.tactics.components.beasts import is_moved_by_the_ai, order_a_beast
from engine.tactics.components.concealment import concealed, reveal
from engine.tactics.components.confusion import roll_to_recover
from engine.tactics.muster.reserves import entry_point
from engine.tactics.progress import Progress
from engine.tactics.scenarios.areas import edge_of
from engine.tactics.troops.units import Unit
from engine.tactics.turns import activation
from engine.tactics.turns.ai_activation import follow_orders
from engine.tactics.turns.assault import opponents
from engine.tactics.turns.charging import fight
from engine.tactics.turns.observation import SECRET_TEST
from engine.tactics.turns.player_activation import PlayerActivation
from engine.tactics.turns.transports import get_out

ROLLS_BEFORE_ACTING = ("repair", "observation", SECRET_TEST, "ai", "fear")


def activate(now: Now, first: Placement | None = None) -> Procedure[None]:
    """Activate the first of the active units. If an edit makes it start again, its dice so far stand."""
    progress = Progress.of(now())
    occasion = f"{progress.active[0]} in round {progress.round}"
    yield from keeping_dice(now, occasion, ROLLS_BEFORE_ACTING, _activate(now, first))


def _activate(now: Now, first: Placement | None) -> Procedure[None]:
    progress = Progress.of(now())
    unit = Battlefield.of(now).get(progress.active[0])
    if unit is None or progress.is_committed or (unit.has_acted and not progress.is_a_bonus):
        yield from activation.finish(now)
        return
    is_waiting = unit.markers.away in ("aboard", "in reserve", "concealed")
    stays_away = is_waiting and not (yield from _comes_on(now, unit))
    if stays_away or (unit.markers.confused and not (yield from roll_to_recover(now, unit))):
        yield from activation.carry_out(now, unit.id, ())
        return
    yield from order_a_beast(now, unit) if is_moved_by_the_ai(unit) else ()
    yield from activation.begin(now, Battlefield.of(now).get(unit.id) or unit)
    field = Battlefield.of(now)
    unit = field.get(unit.id) or unit
    if not (unit.is_a_vehicle or unit.markers.away) and any(not each.is_a_vehicle for each in opponents(field, unit)):
        yield Note(text=f"{unit.label} is in contact with the enemy, and must fight.")
        yield from activation.carry_out(now, unit.id, (), fight)
    elif field.is_commanded(unit.side) and not is_moved_by_the_ai(unit):
        yield from PlayerActivation(now, unit.id, first).run()
    else:
        yield from follow_orders(now, unit.id)


def _comes_on(now: Now, unit: Unit) -> Procedure[bool]:
    """Offer to bring a unit onto the table, and return whether it may then act.

    Unloading a gun takes the activation.
    """
    field = Battlefield.of(now)
    vehicle = field.get(unit.markers.transport) if unit.markers.away == "aboard" else None
    hideout = next((feature for each, feature in concealed(now()) if each.id == unit.id), None)
    if not (vehicle or hideout) and unit.side in Progress.of(now()).interdicted:
        yield Note(text=f"{unit.label} is held up.")
        return False
    if field.is_commanded(unit.side):
        yes = "Get out" if vehicle else "Come out" if hideout else "Come on"
        no = "Stay aboard" if vehicle else "Stay concealed" if hideout else "Stay in reserve"
        prompt = f"{unit.label} is {unit.markers.away}."
        comes = yield from decide_yes_or_no(field, unit.side, yes, no, is_advised=True, key="away", prompt=prompt)
    else:
        comes = vehicle is None or should_get_out(field, unit, vehicle)
    if not comes:
        return False
    if hideout:
        yield from reveal(now, unit, hideout, "")
        return True
    field = Battlefield.of(now)
    was_deployed = unit.markers.deployment == "conventional"
    point = (unit.centre[0], edge_of(field.table, unit.side)) if was_deployed else entry_point(field, unit)
    yield from (get_out(field, unit, vehicle) if vehicle else come_on(field, unit, point, f"{unit.label} comes on."))
    yield from ask_to_place(f"Put {unit.label} on the table, where shown.")
    return not (vehicle and unit.gunner)
