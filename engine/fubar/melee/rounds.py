"""The later turns of a close combat, and withdrawal from it."""

from collections.abc import Iterator

from engine.fubar.battlefield import Battlefield
from engine.fubar.melee.blows import expected_hits
from engine.fubar.melee.fight import engage, fight
from engine.fubar.melee.free_moves import flee, move_up, pursue
from engine.fubar.troops.units import Unit
from engine.fubar.turns.morale import passes_activation, recover
from engine.play.asks import Procedure
from engine.play.facts import Fact, Note
from engine.play.game import Now
from engine.play.wording import listed
from engine.squads.deciding import decide_yes_or_no

OUTMATCHED = 1.5


def is_outmatched(field: Battlefield, unit: Unit, opponents: list[Unit]) -> bool:
    taken = sum(expected_hits(each.combatants, unit) for each in opponents)
    return taken >= OUTMATCHED * expected_hits(unit.combatants, opponents[0])


def next_combat(field: Battlefield) -> list[Unit]:
    """Return all the units of a close combat that has not been fought in this turn."""
    units = [each for each in field.units() if not each.has_acted and field.opponents(each)][:1]
    for unit in units:
        units += [each for each in field.opponents(unit) if each not in units]
    return units


def fight_on(now: Now, units: list[Unit]) -> Procedure[None]:
    """Fight another round of a close combat, which is those units' activation for the turn."""
    ids = [each.id for each in units]
    yield Note(text=f"{listed([each.label for each in units])} are in close combat.")
    yield from (each.set(acted=True) for each in units)
    for unit in (each for unit_id in ids for each in Battlefield.of(now).still_in_play([unit_id])):
        field = Battlefield.of(now)
        if opponents := field.opponents(unit):
            ask = {"key": "withdraw", "prompt": f"Does {unit.label} try to get away?", "figure": unit.lead.id}
            is_advised = is_outmatched(field, unit, opponents)
            tries = yield from decide_yes_or_no(
                field, unit.side, "Try to withdraw", "Fight on", is_advised=is_advised, **ask
            )
            if tries and (yield from passes_activation(now, unit, "to withdraw")):
                yield from recover(now, unit.id)
                yield from withdraw(now, unit.id)
    for unit_id in ids:
        yield from recover(now, unit_id)
    for unit in (each for unit_id in ids for each in Battlefield.of(now).still_in_play([unit_id])):
        yield from move_up(now, unit.id, [each.id for each in Battlefield.of(now).opponents(unit)])
    yield from _disengage(Battlefield.of(now).still_in_play(ids), ids)
    yield from fight(now, ids)


def withdraw(now: Now, unit_id: str) -> Procedure[None]:
    field = Battlefield.of(now)
    unit = field.unit(unit_id)
    opponents = field.opponents(unit)
    yield from _disengage([unit], [each.id for each in opponents])
    yield from _disengage(opponents, [unit_id])
    yield from flee(now, unit, opponents)
    for opponent in (each for other in opponents for each in Battlefield.of(now).still_in_play([other.id])):
        field = Battlefield.of(now)
        if field.opponents(opponent):
            continue
        ask = {"key": "follow", "prompt": f"Does {opponent.label} go after {unit.label}?", "figure": opponent.lead.id}
        tries = yield from decide_yes_or_no(
            field, opponent.side, "Follow", "Let it go", is_advised=not is_outmatched(field, opponent, [unit]), **ask
        )
        if tries and (yield from passes_activation(now, opponent, "to follow")):
            yield from pursue(now, opponent, unit_id)
    field = Battlefield.of(now)
    for runner in field.still_in_play([unit_id]):
        catchers = field.opponents(runner)
        yield Note(text=f"{runner.label} {'is caught' if catchers else 'gets away'}.")
        yield from engage(runner, [each.id for each in catchers])
        yield from (fact for each in catchers for fact in engage(each, [unit_id]))


def end_broken_combats(field: Battlefield) -> Iterator[Fact]:
    """End each close combat in which losses have left the two sides out of reach."""
    for unit in (each for each in field.units() if each.markers.fighting):
        if parted := [each for each in unit.markers.fighting if field.get(each) not in field.opponents(unit)]:
            yield from _disengage([unit], parted)


def _disengage(units: list[Unit], others: list[str]) -> Iterator[Fact]:
    for unit in (each for each in units if each.markers.fighting):
        yield unit.set(fighting=[each for each in unit.markers.fighting if each not in others])
