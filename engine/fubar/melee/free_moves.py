"""Moves that take no action: moving up in close combat, flight and pursuit."""

from collections.abc import Callable, Sequence

from engine.fubar.battlefield import PILE_IN, Battlefield
from engine.fubar.moving.infantry import charge_moves, march_of
from engine.fubar.moving.paces import free_to_move
from engine.fubar.moving.player_moves import MOVEMENT
from engine.fubar.rolling import roll
from engine.fubar.troops.combatant import Combatant
from engine.fubar.troops.units import Unit
from engine.play.asks import Procedure
from engine.play.facts import Note
from engine.play.game import Now
from engine.play.wording import inches
from engine.squads.guiding import guide
from engine.squads.trips import Trip, facts_of
from engine.table.arrays import length


def _free_move(
    now: Now,
    unit_id: str,
    distance: float,
    plot: Callable[[Battlefield, Unit], Sequence[Trip]],
    phrase: str,
    *,
    closes: bool,
) -> Procedure[None]:
    unit = Battlefield.of(now).get(unit_id)
    if unit is None:
        return
    stays = Note(text=f"{unit.label} could go {inches(distance)}, but stays where it is.")
    if unit.is_a_vehicle or unit.lead.is_immobilised:
        yield stays
        return
    yield unit.set(impulse=distance)
    field = Battlefield.of(now)
    if trips := plot(field, field.unit_of(unit.lead)):
        yield Note(text=(text := f"{unit.label} {phrase}."))
        made = yield from guide(MOVEMENT, now, unit_id, trips, text, is_a_charge=closes)
        yield from facts_of(made)
        yield unit.set(hiding=False, sneaking=False)
        yield from unit.clear_aims()
    else:
        yield stays
    yield unit.set(impulse=None)


def move_up(
    now: Now, unit_id: str, opponents: Sequence[str], distance: float = PILE_IN, phrase: str = "moves up"
) -> Procedure[None]:
    """Move into contact the figures that are within that distance of an opponent and not yet touching one."""

    def plot(field: Battlefield, unit: Unit) -> Sequence[Trip]:
        targets = field.still_in_play(opponents)
        victims = [each.index for other in targets for each in other.combatants]

        def is_due(each: Combatant) -> bool:
            return bool(victims) and field.ranges(each)[victims].min() <= distance and not field.contacts(each)

        trips, arrives = charge_moves(field, [*filter(is_due, free_to_move(unit))], targets, 1)
        return trips if arrives else ()

    yield from _free_move(now, unit_id, distance, plot, phrase, closes=True)


def pursue(now: Now, unit: Unit, target_id: str) -> Procedure[None]:
    (die,) = yield from roll(now, "pursuit", f"How many inches does {unit.label} follow?", unit.leader)

    def plot(field: Battlefield, unit: Unit) -> Sequence[Trip]:
        quarry = field.still_in_play([target_id])
        return charge_moves(field, free_to_move(unit), quarry, 1)[0] if quarry else ()

    yield from _free_move(now, unit.id, die, plot, f"follows {inches(die)}", closes=True)


def flee(now: Now, unit: Unit, threats: Sequence[Unit]) -> Procedure[None]:
    """Move a unit D6" away from the threats. Suppressed figures stay."""
    (die,) = yield from roll(now, "flight", f"How many inches does {unit.label} fall back?", unit.leader)

    def plot(field: Battlefield, unit: Unit) -> Sequence[Trip]:
        if not (threats and (movers := free_to_move(unit))):
            return ()
        march = march_of(field, movers, 1, targets=field.still_in_play(each.id for each in threats))
        enemies = [each.figure.at for other in threats for each in other.combatants]
        return march.exactly(length(march.places.at[:, None] - enemies).min(axis=1))

    yield from _free_move(now, unit.id, die, plot, f"falls back {inches(die)}", closes=False)
