"""The effects of a vehicle's move: collisions, and infantry in its path (Vehicles; Vehicle Damage)."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from engine.fubar.battlefield import Battlefield
from engine.fubar.firing.damage import hit_vehicle
from engine.fubar.firing.shot import Hit, facing_of
from engine.fubar.ground.grades import HARD, modifier_of
from engine.fubar.melee.fight import exchange, inflict_casualties
from engine.fubar.moving.steering import REVERSING, TURN_TOLERANCE, first_in_the_way, ground_under
from engine.fubar.rolling import roll, take_a_test
from engine.fubar.troops.combatant import Combatant
from engine.fubar.turns.morale import activation_target
from engine.play.asks import Procedure
from engine.play.facts import Fact, Move, Note
from engine.play.game import Now
from engine.play.wording import counted, inches
from engine.squads.hulls import swept_area
from engine.squads.trips import Trip
from engine.table.grouping import grouped
from engine.table.headings import heading_towards, turn_between
from engine.table.resting import resting_place

MOMENTUM = 4
"""Each this many inches of speed lower the number that an impact must beat by one."""


def drive(now: Now, trip: Trip) -> Procedure[None]:
    field = Battlefield.of(now)
    vehicle = field.combatant(trip.figure)
    unit, crash = field.unit_of(vehicle), first_in_the_way(field, vehicle, trip)
    speed = trip.length + (unit.markers.last_speed if unit.markers.moves else 0)
    made = _stopped_at(field, trip, crash.distance) if crash else trip
    yield from made.facts
    has_turned = abs(turn_between(vehicle.figure.heading, made.heading or 0)) > TURN_TOLERANCE
    yield unit.set(last_speed=round(speed, 2), has_just_turned=has_turned and made.length < vehicle.handling.turning)
    yield from _run_down(now, vehicle, made) if vehicle.profile.blows or not vehicle.altitude else ()
    if crash and now().table.has(vehicle.id):
        yield Note(text=f"{vehicle.label} runs into {crash.name}.")
        if isinstance(crash.obstacle, Combatant):
            yield from _collide(now, vehicle.id, speed, crash.obstacle)
        else:
            yield from _hit_something(now, vehicle.id, speed, crash.name, modifier_of(crash.obstacle.piece))


def crash_land(now: Now, flyer: Combatant) -> Procedure[None]:
    yield flyer.set(f"{flyer.label} comes down hard.", altitude=0)
    speed = Battlefield.of(now).unit_of(flyer).markers.last_speed
    yield from _hit_something(now, flyer.id, speed, "the ground", HARD)


def _stopped_at(field: Battlefield, trip: Trip, distance: float) -> Trip:
    *way, end = trip.path_for(distance)
    heading, is_backing = field.combatant(trip.figure).figure.heading, trip.cost > trip.length * REVERSING - 0.1
    heading = heading if is_backing or not distance else heading_towards(way[-1], end)
    z = float(ground_under(field, np.array([end[:2]]))[0])
    return replace(trip, path=(*way, (*end[:2], z)), cost=round(distance, 2), heading=heading)


def _impact(now: Now, name: str, roller: Combatant, save: int, speed: float) -> Procedure[int]:
    """Roll for an impact, and return the number of hits that it deals."""
    number = save - int(speed // MOMENTUM)
    (die,) = yield from roll(now, "collision", f"The impact of {name}, to beat {number}.", roller)
    yield Note(text=f"At {inches(speed)}, {name} rolls {die} against {number}: {counted(max(die - number, 0), 'hit')}.")
    return max(die - number, 0)


def _hit_something(now: Now, figure: str, speed: float, name: str, cover: int) -> Procedure[None]:
    if (field := Battlefield.of(now)).options.collisions:
        hits = yield from _impact(now, name, field.combatant(figure), 7 - cover, speed)
        yield from hit_vehicle(now, figure, [Hit(facing="front")] * hits)


def _collide(now: Now, figure: str, speed: float, other: Combatant) -> Procedure[None]:
    """Resolve a collision between two vehicles. The other has the speed of its last activation."""
    field = Battlefield.of(now)
    vehicle, blows = field.combatant(figure), []
    pairs = (vehicle, other, speed), (other, vehicle, field.unit_of(other).markers.last_speed)
    for one, two, own_speed in pairs if field.options.collisions else ():
        hits = yield from _impact(now, one.label, one, one.save or 6, own_speed)
        blows.append((two.id, [Hit(one, facing_of(two, one))] * hits))
    for victim, dealt in blows:
        yield from hit_vehicle(now, victim, dealt)


def _run_down(now: Now, vehicle: Combatant, trip: Trip) -> Procedure[None]:
    """Resolve a vehicle's path through infantry.

    Friends always get out of the way, and a flyer that can fight attacks without running anybody down.
    """
    field, track = Battlefield.of(now), swept_area(vehicle, trip)
    low = (each for each in field.combatants if each.stance.feet[0] < vehicle.stance.heads[0])
    in_the_path = [each for each in low if not each.is_a_vehicle and each.outline().intersects(track)]
    victims = [each for each in in_the_path if field.is_a_foe(vehicle, each)]
    for caught in () if vehicle.altitude else grouped(victims, lambda each: each.unit):
        unit = field.unit_of(caught[0])
        needs = activation_target(field, unit).number
        die = yield from take_a_test(now, "dodge", f"{unit.label} gets out of the way", unit.leader, needs)
        yield Note(text=f"{unit.label} rolls {die}, and {'gets out of the way' if die >= needs else 'is run down'}.")
        if die < needs:
            yield from inflict_casualties(now, unit.id, [Hit(vehicle)] * len(caught), [each.id for each in caught])
    if vehicle.profile.blows and (left := [each for each in victims if now().table.has(each.id)]):
        pairs = [(vehicle.id, left[0].id), *((each.id, vehicle.id) for each in left)]
        yield from exchange(now, pairs)
    yield from _step_aside(now, in_the_path)


def _step_aside(now: Now, combatants: Sequence[Combatant]) -> Iterator[Fact]:
    for each in (each for each in combatants if now().table.has(each.id)):
        aside = resting_place(now().table, each.figure, each.figure.at, each.figure.elevation)
        if aside != each.figure.position:
            yield Move(figure=each.id, path=(each.figure.position, aside), kind="forced")
