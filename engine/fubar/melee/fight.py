"""One round of close combat."""

from collections.abc import Collection, Iterator, Sequence

from engine.fubar.battlefield import Battlefield
from engine.fubar.firing.damage import hit_vehicle
from engine.fubar.firing.losses import Split, apply_losses, roll_saves
from engine.fubar.firing.shot import Hit, facing_of
from engine.fubar.melee.blows import Timing, blow_of
from engine.fubar.rolling import successes
from engine.fubar.troops.units import Unit
from engine.play.asks import Procedure
from engine.play.facts import Fact, Note, Strike
from engine.play.game import Now
from engine.play.wording import counted
from engine.table.grouping import grouped

STRIKES = {Timing.FIRST: "strikes first", Timing.TOGETHER: "strikes", Timing.LAST: "strikes last"}


def fight(now: Now, units: Collection[str], chargers: Collection[str] = ()) -> Procedure[None]:
    """Fight one round, in which each figure of those units strikes at an enemy among them that it touches."""
    field = Battlefield.of(now)
    combatants = (each for unit in field.still_in_play(units) for each in unit.combatants)
    contacts = ((each, [other for other in field.contacts(each) if other.unit in units]) for each in combatants)
    engaged = [(each, others) for each, others in contacts if others]
    for unit in field.still_in_play(units):
        yield from engage(unit, {other.unit for each, others in engaged if each.unit == unit.id for other in others})
    yield from exchange(now, [(each.id, others[0].id) for each, others in engaged], chargers)


def engage(unit: Unit, opponents: Collection[str]) -> Iterator[Fact]:
    if opponents:
        fighting = sorted({*opponents, *unit.markers.fighting})
        yield unit.set(fighting=fighting, hiding=False, sneaking=False, on_guard=False, aiming=False)
        yield from unit.clear_aims()


def exchange(now: Now, pairs: Sequence[tuple[str, str]], chargers: Collection[str] = ()) -> Procedure[None]:
    """Resolve the attacks of each pair of striker and opponent.

    Simultaneous attacks are all rolled before any falls.
    """
    start, exposed = Battlefield.of(now), {figure for pair in pairs for figure in pair}
    blows = [
        (striker, victim, blow_of(striker, victim, is_charging=striker.unit in chargers))
        for striker, victim in (map(start.combatant, pair) for pair in pairs)
    ]
    for timing in Timing:
        field, hits = Battlefield.of(now), dict[str, list[Hit]]()
        due = (each for each in blows if each[2].timing == timing and field.has(each[0].id) and field.get(each[1].unit))
        armed = (each for each in due if each[2].dice)
        for alike in grouped(armed, lambda each: (each[0].unit, each[1].unit, each[2].needs)):
            (first, victim, blow), dice = alike[0], [each[:2] for each in alike for _ in range(each[2].dice)]
            what = f"{start.unit_of(first).label} {STRIKES[timing]}"
            if blow.causes:
                what += f" ({', '.join(blow.causes)})"
            count, words = yield from successes(now, "blows", what, first, len(dice), blow.needs)
            strikes = (
                Strike(by=one.id, at=two.id, hits=int(row < count), shots=0) for row, (one, two) in enumerate(dice)
            )
            yield Note(text=f"{what}: {words}. {counted(count, 'hit')}.", strikes=tuple(strikes))
            hits.setdefault(victim.unit, []).extend(Hit(one, facing_of(two, one)) for one, two in dice[:count])
        for unit, taken in hits.items():
            yield from inflict_casualties(now, unit, taken, exposed)


def inflict_casualties(now: Now, unit_id: str, hits: Sequence[Hit], exposed: Collection[str] = ()) -> Procedure[None]:
    """Resolve hits that cannot be taken as suppression."""
    if not (hits and (unit := Battlefield.of(now).get(unit_id))):
        return
    if unit.is_a_machine:
        yield from hit_vehicle(now, unit.lead.id, hits)
    elif unsaved := (yield from roll_saves(now, unit, hits, exposed)):
        for victim in Battlefield.of(now).still_in_play([unit_id]):
            yield from apply_losses(victim, Split(0, min(len(unsaved), victim.strength)), unsaved, exposed)
