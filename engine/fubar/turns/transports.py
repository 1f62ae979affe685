"""Passengers and pilots, and a flyer's height (Vehicles)."""

from collections.abc import Iterator

from engine.fubar.battlefield import COHESION, Battlefield
from engine.fubar.firing.shot import Hit
from engine.fubar.melee.fight import inflict_casualties
from engine.fubar.moving.steering import obstruction_at
from engine.fubar.orders import Action, Orders
from engine.fubar.troops.levels import CLIMBS
from engine.fubar.troops.units import Unit
from engine.fubar.turns.reactions import fire_on
from engine.play.asks import Procedure
from engine.play.facts import Fact
from engine.play.game import Now
from engine.play.wording import inches
from engine.squads.arrivals import ask_to_place
from engine.squads.transports import go_aboard, leave_the_vehicle, leave_the_wreck

STEP = 4
"""A flyer climbs or descends at most this far at a time."""
CEILING = 24


def has_room(field: Battlefield, vehicle: Unit, unit: Unit) -> bool:
    """Return whether a unit can board a vehicle.

    A character takes no place, and a pilot on his own can always take the controls.
    """
    if not vehicle.is_a_vehicle or unit.is_a_vehicle or unit.has("mounted") or field.are_foes(unit, vehicle):
        return False
    squads = sum(not each.is_a_character for each in (*field.passengers(vehicle), unit))
    return (len(unit) == 1 and unit.lead.has("pilot")) or 0 < vehicle.lead.profile.squads >= squads


def transports_for(field: Battlefield, unit: Unit) -> list[Unit]:
    near = field.friends(unit, COHESION) if not unit.down else []
    return [each for each in near if has_room(field, each, unit) and not each.is_airborne]


def boards(unit: Unit, vehicle: Unit) -> Iterator[Fact]:
    yield unit.set(hiding=False, sneaking=False, on_guard=False)
    yield from go_aboard(unit, vehicle)


def embark(now: Now, unit: Unit, orders: Orders) -> Procedure[None]:
    for vehicle in Battlefield.of(now).still_in_play([orders.target or ""]):
        yield from boards(unit, vehicle)


def disembark(now: Now, unit: Unit, orders: Orders) -> Procedure[None]:
    """Put the acting unit on the table, or the pilot of the acting vehicle."""
    field = Battlefield.of(now)
    rider = field.get(orders.target) or unit
    for vehicle in field.still_in_play([rider.markers.transport or ""]):
        yield from leave_the_vehicle(field, rider, vehicle)
        if rider.id != unit.id and not rider.markers.acted:
            yield rider.set(acted=True)
        yield from ask_to_place(f"Put {rider.label} on the table, where shown.", orders.reasons)
        yield from fire_on(now, rider.id, "has got out")


def bail_out(now: Now, unit: Unit) -> Procedure[None]:
    """Put the passengers of a wreck on the table. Each takes one hit, which cannot be taken as suppression."""
    yield from leave_the_wreck(Battlefield.of(now), now(), unit)
    yield from inflict_casualties(now, unit.id, [Hit()] * unit.strength)
    yield from ask_to_place(f"Put {unit.label} on the table, where shown.") if Battlefield.of(now).get(unit.id) else ()


def altitudes_for(field: Battlefield, unit: Unit) -> dict[Action, float]:
    """Return the altitudes that a flyer could go to now. It cannot land above half speed, or without room."""
    flyer, markers = unit.lead, unit.markers
    room = min(CLIMBS[flyer.profile.weight] - markers.climbed, STEP)
    if flyer.chassis != "flyer" or room <= 0 or flyer.is_immobilised:
        return {}
    heights: dict[Action, float] = {
        "climb": min(flyer.altitude + room, CEILING),
        "descend": max(flyer.altitude - room, 0),
    }
    may_land = markers.moves < 2 and not obstruction_at(field, flyer, flyer.figure.at, flyer.figure.heading)
    return {way: height for way, height in heights.items() if height != flyer.altitude and (height or may_land)}


def change_altitude(now: Now, unit: Unit, orders: Orders) -> Procedure[None]:
    old = unit.lead.altitude
    if (new := altitudes_for(Battlefield.of(now), unit).get(orders.actions[0])) is not None:
        verb = "takes off" if not old else "climbs" if new > old else "descends"
        phrase = f"{verb} to {inches(new)}" if new else "lands"
        touches = unit.markers.has_touched_the_ground or not (old and new)
        yield unit.lead.set(f"{unit.label} {phrase}.", altitude=new, moved=True)
        yield unit.set(climbed=unit.markers.climbed + abs(new - old), has_touched_the_ground=touches)
