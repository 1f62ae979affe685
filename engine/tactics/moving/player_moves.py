"""The route and cost of a move to where a player put a figure."""

import math
from dataclasses import replace

import numpy as np

from engine.play.asks import Placement
from engine.play.wording import inches, that_hold
from engine.squads.pending_moves import Movement, no_way, straight_trip
from engine.squads.trips import LEEWAY, Condition, Trip
from engine.table.arrays import ground_length, length
from engine.table.chosen_routes import route_through
from engine.table.headings import heading_towards
from engine.table.records import Position
from engine.table.steps import Walker
from engine.tactics.battlefield import Battlefield
from engine.tactics.moving.driving import drive_to
from engine.tactics.moving.paces import FREE_DROP, SHORT_CLIMB, pace, walker
from engine.tactics.moving.squads import follow
from engine.tactics.troops.combatant import Combatant

BESIDE_A_CLIMB = 2.5
"""A climb may include this many inches along the ground, to reach the wall and clear its top."""
AT_A_LADDER = 1.5
LANDING = 1
WHOLE_ACTIVATION: tuple[Condition, ...] = ("is_spent",)


def judge(field: Battlefield, put: Placement) -> Trip:
    combatant = field.combatant(put.figure)
    if combatant.is_a_vehicle:
        return drive_to(field, combatant, put)
    straight = straight_trip(field, put)
    if combatant.has("flying", "smash") or not straight.goes_somewhere:
        trip = straight
    else:
        trip = _on_foot(field, combatant, straight.end) or no_way(combatant, straight)
    heading = put.heading
    if heading is None and trip.goes_somewhere and field.options.facing:
        heading = heading_towards(*trip.path[-2:])
    return replace(trip, heading=heading, uncertainty=put.uncertainty)


def _on_foot(field: Battlefield, combatant: Combatant, end: Position) -> Trip | None:
    """Return a plain move if there is one, or else a glide, a climb that takes the activation, or last a jump."""
    dash = pace(field, combatant).dash
    plain = walker(field, combatant, dash, [unit.id for unit in field.units()])
    route = route_through(plain, [end])
    trips = [route and Trip.along(combatant.id, route)]
    if (not route or route.total > dash + LEEWAY) and abs(end[2] - combatant.stance.feet[0]) > FREE_DROP:
        jump, climb = _jump(plain, combatant, end), _climb(field, plain, combatant, end)
        trips = [*([jump, climb] if combatant.has("winged") else [climb, jump]), *trips]
    possible = [trip for trip in trips if trip]
    allowed = [trip for trip in possible if not trip.warnings and trip.cost <= dash + LEEWAY]
    return next(iter(allowed or possible), None)


def _climb(field: Battlefield, plain: Walker, combatant: Combatant, end: Position) -> Trip | None:
    climbing = replace(plain.move_costs, tallest_climb=math.inf)
    route = route_through(replace(plain, move_costs=climbing, allowance=30), [end])
    if route is None or (height := float(np.abs(rises := np.diff(route.z)).max())) <= SHORT_CLIMB:
        return None
    ladders = np.array([ladder for piece in field.table.terrain for ladder in piece.ladders]).reshape(-1, 2)
    by_ladder = (length(ladders - route.at[np.abs(rises).argmax()]) <= AT_A_LADDER).any()
    speed = pace(field, combatant).walk
    faults = {
        f"can climb {inches(speed * (1.5 if by_ladder else 1))}": height > speed * (1.5 if by_ladder else 1) + LEEWAY,
        f"must start beside a climb of over {inches(SHORT_CLIMB)}": ground_length(route.path) > BESIDE_A_CLIMB,
    }
    warnings = tuple(f"{combatant.label} {fault}." for fault in that_hold(faults))
    return Trip(combatant.id, route.path, speed, conditions=WHOLE_ACTIVATION, warnings=warnings)


def _jump(plain: Walker, combatant: Combatant, end: Position) -> Trip | None:
    route = route_through(replace(plain, move_costs=replace(plain.move_costs, free_drop=math.inf)), [end])
    if route is None or (fall := round(float(-np.diff(route.z).min(initial=0)), 2)) <= FREE_DROP:
        return None
    edge = int(np.diff(route.z).argmin())
    afterwards, glides = route.total - float(route.cost[edge]), combatant.has("winged")
    is_too_far = afterwards > (fall if glides else LANDING) + LEEWAY
    warnings = (f"{combatant.label} stops where it lands.",) if is_too_far else ()
    trip = replace(Trip.along(combatant.id, route), warnings=warnings)
    if glides:
        return replace(trip, cost=round(float(route.cost[edge]), 2))
    return replace(trip, conditions=WHOLE_ACTIVATION, fall=fall)


MOVEMENT = Movement(Battlefield.of, judge, follow)
