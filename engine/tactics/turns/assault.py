"""A close assault, in its five steps (pages 40 and 41)."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial

import numpy as np

from engine.play.asks import Procedure
from engine.play.facts import Move, Note
from engine.play.game import Now
from engine.play.wording import inches
from engine.squads.deciding import choose
from engine.squads.guiding import guide
from engine.squads.pending_moves import short_move
from engine.squads.trips import Trip
from engine.table.arrays import direction, left_of
from engine.table.sliding import slide
from engine.tactics.battlefield import Battlefield
from engine.tactics.firing.damage import inflict
from engine.tactics.ground.contact import contacts
from engine.tactics.moving.paces import Pace, pushed_surveyor
from engine.tactics.moving.player_moves import MOVEMENT
from engine.tactics.moving.squads import charge
from engine.tactics.troops.units import Unit
from engine.tactics.turns.blows import strike

COUNTER_MOVE = 2
BACKING_UP = 1
BACKING_ANGLES = 0, 40, -40, 80, -80


def opponents(field: Battlefield, unit: Unit) -> list[Unit]:
    """Return the units that a unit is in contact with."""
    found = (field.unit_of(contact.opponent) for each in unit.combatants for contact in contacts(field, each))
    return list({each.id: each for each in found}.values())


def assault(now: Now, attacker_id: str) -> Procedure[None]:
    field = Battlefield.of(now)
    attacker = field.get(attacker_id)
    if attacker is None or not (struck := opponents(field, attacker)):
        yield Note(text="Nobody is in contact, so there is no assault.")
        return
    for unit in struck:
        yield unit.attacked(attacker)
        if unit.markers.skulking:
            yield unit.set(skulking=False)
    defenders = [unit.id for unit in struck if not unit.is_a_vehicle]
    stunned = [each.id for each in attacker.combatants if each.profile.stun]
    attack = partial(strike, now, is_activated=True, stunned=stunned)
    yield from inflict(now, (yield from attack([attacker], heeds_suppression=True)))
    for defender in defenders:
        yield from _counter_move(now, defender, attacker_id)
    yield from inflict(now, (yield from strike(now, _left(now, defenders), heeds_suppression=True)))
    in_contact = (each for unit in _left(now, [attacker_id]) for each in opponents(Battlefield.of(now), unit))
    if any(each.id in defenders for each in in_contact):
        yield Note(text="The fight goes on, with both sides striking at once.")
        hits = yield from attack(_left(now, [attacker_id]), heeds_suppression=False)
        yield from inflict(now, [*hits, *(yield from strike(now, _left(now, defenders), heeds_suppression=False))])
    yield from _back_up(now, [attacker_id, *defenders])
    for unit in _left(now, [attacker_id, *defenders] if defenders else []):
        if unit.suppression:
            yield unit.suppressed_by(-1, f"{unit.label} sheds a Suppression marker.")


def _left(now: Now, ids: Collection[str]) -> list[Unit]:
    return Battlefield.of(now).still_in_play(ids)


def _counter_move(now: Now, defender_id: str, attacker_id: str) -> Procedure[None]:
    field = Battlefield.of(now)
    defender, attacker = field.get(defender_id), field.get(attacker_id)
    if not (defender and attacker):
        return
    limit = Pace(*[field.far(COUNTER_MOVE)] * 2)
    free = [each for each in defender.combatants if not (contacts(field, each) or each.crewed_gun)]
    trips: Sequence[Trip] = charge(field, free, [attacker], limit) if free else ()
    choice = "close"
    if field.is_commanded(defender.side):
        own_move = f"Move them myself, up to {inches(limit.walk)}"
        labels = {"close": "Close in" if trips else "", "stand": "Stand and fight", "move": own_move}
        prompt, main = f"{defender.label} may move before it strikes back.", "close" if trips else "stand"
        marks = tuple(trip.trail(role="allowed") for trip in trips)
        choice = yield from choose("counter", prompt, labels, main, figure=defender.lead.id, marks=marks)
    if choice == "move":
        trips = yield from short_move(MOVEMENT, now, defender_id, limit.walk)
    elif choice == "close" and trips:
        trips = yield from guide(MOVEMENT, now, defender_id, trips, f"{defender.label} closes in.", is_a_charge=True)
    for trip in trips if choice != "stand" else ():
        yield Move(figure=trip.figure, path=trip.path, kind="forced")


def _back_up(now: Now, units: Collection[str]) -> Iterator[Move]:
    """Move each figure that is still in contact an inch away, if it can."""
    field = Battlefield.of(now)
    survivors = (each for unit in _left(now, units) for each in unit.combatants)
    engaged = {each.id: found for each in survivors if (found := contacts(field, each))}
    for number, (figure, found) in enumerate(engaged.items()):
        combatant = Battlefield.of(now).combatant(figure)
        away = np.sum([direction(np.subtract(combatant.figure.at, each.opponent.figure.at)) for each in found], axis=0)
        ways = (np.cos(turn) * away + np.sin(turn) * left_of(away) for turn in np.radians(BACKING_ANGLES))
        slides = (slide(pushed_surveyor(Battlefield.of(now), combatant), way, BACKING_UP) for way in ways)
        end, distance = max(slides, key=lambda each: each.distance)
        if distance and not combatant.crewed_gun:
            text = "The survivors back away from each other." if number == 0 else ""
            yield Move(figure=figure, path=(combatant.figure.position, end), kind="forced", text=text)
