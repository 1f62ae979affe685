"""The route and cost of a move to where a player put a figure."""

import math
from collections.abc import Iterator
from dataclasses import replace

from engine.fubar.battlefield import Battlefield
from engine.fubar.moving.infantry import TARIFF, flies, follow, walker
from engine.fubar.moving.paces import moves_for, pace
from engine.fubar.moving.steering import drive_to
from engine.fubar.troops.combatant import Combatant
from engine.fubar.troops.units import ACTIONS
from engine.placing.squad_moves import ROUGH_GROUND_TOLERANCE
from engine.play.asks import Placement
from engine.play.wording import inches
from engine.squads.pending_moves import Movement, no_way, straight_trip
from engine.squads.trips import Trip
from engine.table.arrays import ground_length
from engine.table.chosen_routes import in_the_way_of_flight, route_through

SCALING = 2
"""The cost of an inch up a sheer face."""
AVOIDING_ROUGH = replace(TARIFF, difficult_stretch=ROUGH_GROUND_TOLERANCE, difficult_extra=5)
CLIMBING = replace(TARIFF, tallest_climb=math.inf)


def judge(field: Battlefield, put: Placement) -> Trip:
    combatant = field.combatant(put.figure)
    if combatant.is_a_vehicle:
        return drive_to(field, combatant, put)
    unit, straight = field.unit_of(combatant), straight_trip(field, put)
    if flies(unit, combatant) or not straight.goes_somewhere:
        trip = _leap(field, combatant, straight)
    else:
        reach, ways = pace(field, combatant, ACTIONS), []
        for way in _on_foot(field, combatant, straight):
            ways.append(way)
            if reach.allows(way):
                break
        trip = min(ways, key=lambda way: way.cost, default=no_way(combatant, straight))
    return replace(trip, heading=put.heading, uncertainty=put.uncertainty)


def _on_foot(field: Battlefield, combatant: Combatant, straight: Trip) -> Iterator[Trip]:
    """Yield routes in order of preference: round difficult ground if that takes no more actions, over a large obstacle,
    and up a sheer face.
    """
    reach = pace(field, combatant, ACTIONS)
    plain = walker(field, combatant, reach.clear, [each.id for each in field.units()])
    if route := route_through(plain, [straight.end]):
        direct = Trip.along(combatant.id, route)
        detour = direct.is_slowed and route_through(replace(plain, move_costs=AVOIDING_ROUGH), [straight.end])
        trip = Trip.along(combatant.id, detour) if detour else direct
        is_as_quick = moves_for(field, [trip]) == moves_for(field, [direct]) and reach.allows(trip)
        yield trip if is_as_quick and not trip.is_slowed else direct
    if route := route_through(replace(plain, move_costs=CLIMBING), [straight.end]):
        yield replace(Trip.along(combatant.id, route), is_slowed=True)
    if combatant.has("mountaineer") and (rise := abs(straight.end[2] - straight.path[0][2])):
        yield replace(straight, cost=round(ground_length(straight.path) + SCALING * rise, 2), conditions=("scaled",))


def _leap(field: Battlefield, combatant: Combatant, straight: Trip) -> Trip:
    leap = field.unit_of(combatant).markers.leap
    if not leap or combatant.has("ignores terrain"):
        return straight
    obstacle = in_the_way_of_flight(field.scene, combatant.stance, straight.path, leap[0])
    warning = f"{combatant.label} leaps {inches(leap[0])} high, which does not clear the {obstacle}."
    return replace(straight, cost=round(ground_length(straight.path), 2), warnings=(warning,) if obstacle else ())


MOVEMENT = Movement(Battlefield.of, judge, follow)
