"""The steering of vehicles, by turns of 45 degrees with a straight run between them (Vehicles)."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from engine.fubar.battlefield import Battlefield
from engine.fubar.troops.combatant import Combatant
from engine.play.asks import Placement
from engine.play.wording import inches, that_hold
from engine.squads.hulls import HULL_MARGIN, LINE_TOLERANCE, forwards, hulls, is_no_place_to_stop, swept_area
from engine.squads.trips import Trip
from engine.table.arrays import EPSILON, Floats, cross, dot, ground_length
from engine.table.features import Feature
from engine.table.headings import heading_towards, turn_between
from engine.table.records import Point, Position

TURN = 45
TURN_TOLERANCE = 10
"""A hull that was put down this many degrees askew has not turned."""
STEPS_OVER = {"wheeled": 0.25, "tracked": 1, "hover": 1, "walker": 1.5}
REVERSING = 2
"""The cost of an inch in reverse."""
COLLISION_STEP = 0.1


def is_barrier(feature: Feature, vehicle: Combatant) -> bool:
    piece, is_aloft = feature.piece, vehicle.chassis in ("hover", "flyer")
    if vehicle.has("ignores terrain") or piece.marker or feature.slope or feature.bottom >= vehicle.stance.heads[0]:
        return False
    if not feature.is_solid:
        return piece.impassable and not is_aloft
    return piece.height > STEPS_OVER.get(vehicle.chassis, vehicle.altitude - feature.bottom) + EPSILON


def slows(feature: Feature, vehicle: Combatant) -> bool:
    """Return whether a feature slows the vehicle, as cover and rough ground do."""
    piece = feature.piece
    flies_over = vehicle.altitude >= feature.top > 0
    if vehicle.has("ignores terrain") or piece.marker or flies_over or is_barrier(feature, vehicle):
        return False
    if vehicle.chassis in ("hover", "flyer"):
        return piece.kind == "area" or (piece.difficult and not vehicle.altitude)
    return piece.difficult or piece.kind == "area" or (feature.is_solid and not feature.slope and not feature.bottom)


def bends(heading: float, turn: float, spacing: float) -> list[Floats]:
    """Return the points at which a vehicle turns, as offsets from where it starts."""
    points: list[Floats] = [np.zeros(2)]
    for step in range(1, math.ceil(abs(turn) / TURN - EPSILON) if spacing else 0):
        points.append(points[-1] + spacing * forwards(heading + math.copysign(TURN * step, turn)))
    return points


def path_through(field: Battlefield, vehicle: Combatant, points: list[Floats]) -> tuple[Position, ...]:
    """Return a path through the points at the height of the table or a hill, without a flyer's altitude."""
    at = np.array(points).round(4)
    path = [vehicle.figure.position]
    for (x, y), z in zip(at.tolist(), ground_under(field, at).tolist(), strict=True):
        if math.dist((x, y), path[-1][:2]) > 0.01:
            path.append((x, y, z))
    return path[0], *(path[1:] or path)


def ground_under(field: Battlefield, at: Floats) -> Floats:
    heights = np.zeros(len(at))
    for hill in (each for each in field.scene.plain_parts if each.slope):
        over = hill.footprint.rows_within(at)
        heights[over] = np.maximum(heights[over], hill.top_at(at[over]))
    return heights.round(4)


def drive_to(field: Battlefield, vehicle: Combatant, put: Placement) -> Trip:
    """Return the shortest trip there that turns, goes straight and turns again, or that reverses."""
    start, offset = np.array(vehicle.figure.at), np.subtract(put.at[:2], vehicle.figure.at)
    way = min(_ways(vehicle, offset, put.heading), key=lambda each: each.cost + each.error, default=None)
    usual = way.heading if way else heading_towards(vehicle.figure.at, put.at)
    heading = usual if put.heading is None else put.heading
    path = path_through(field, vehicle, [start + each for each in (way.points if way else [offset])])
    cost = round(way.cost if way else ground_length(path), 2)
    trip = Trip(vehicle.id, path, cost, round(heading % 360, 1), put.uncertainty, conditions=("moved",))
    track, crash = swept_area(vehicle, trip), first_in_the_way(field, vehicle, trip)
    sets_out = heading_towards(*path[:2]) if trip.length else heading
    turns_at_once = TURN_TOLERANCE < abs(turn_between(vehicle.figure.heading, sets_out)) < 180 - TURN_TOLERANCE
    is_too_tight = not way or (turns_at_once and field.unit_of(vehicle).markers.has_just_turned)
    perch = obstruction_at(field, vehicle, trip.end[:2], trip.heading or 0)
    faults = {
        f"cannot get there with {inches(vehicle.handling.turning)} between turns of {TURN} degrees": is_too_tight,
        f"cannot stop on {perch}": perch and not crash,
        f"would run into {crash and crash.name}": crash,
    }
    is_slowed = any(slows(each, vehicle) and each.footprint.shape.intersects(track) for each in field.scene.plain_parts)
    warnings = tuple(f"{vehicle.label} {fault}." for fault in that_hold(faults))
    return replace(trip, is_slowed=is_slowed, warnings=warnings)


def obstruction_at(field: Battlefield, vehicle: Combatant, at: Point, heading: float) -> str | None:
    """Name what leaves a vehicle no room at a pose. Infantry count only if it is airborne, as it pushes them aside."""
    (hull,) = shapely.buffer(hulls(vehicle, np.array([at]), np.array([heading])), -LINE_TOLERANCE / 2)
    no_stopping = (each for each in field.scene.plain_parts if is_no_place_to_stop(each))
    others = (each for each in field.combatants if each.id != vehicle.id and (vehicle.altitude or each.altitude))
    for feature in no_stopping:
        if feature.bottom < vehicle.figure.height and feature.footprint.shape.intersects(hull):
            return f"the {feature.piece.label}"
    return next((each.label for each in others if each.outline().intersects(hull)), None)


class _Way(NamedTuple):
    points: list[Floats]
    heading: float
    cost: float
    error: float


def _ways(vehicle: Combatant, offset: Floats, wanted: float | None) -> Iterator[_Way]:
    old, spacing = vehicle.figure.heading, vehicle.handling.turning
    back, aside = -float(dot(offset, forwards(old))), abs(float(cross(offset, forwards(old))))
    if back > 0 and aside <= LINE_TOLERANCE and (wanted is None or abs(turn_between(old, wanted)) <= TURN):
        yield _Way([offset], old, REVERSING * back, aside)
    for turn in range(-5 * TURN, 5 * TURN + 1):
        heading = old + turn
        last = 0 if wanted is None else turn_between(heading, wanted)
        before, after = bends(old, turn, spacing), bends(heading, last, spacing)
        straight = offset - after[-1] - before[-1]
        along, aside = float(dot(straight, forwards(heading))), abs(float(cross(straight, forwards(heading))))
        least_run = spacing if min(abs(turn), abs(last)) > TURN_TOLERANCE else 0
        if aside <= LINE_TOLERANCE and along >= least_run - LINE_TOLERANCE / 2:
            points = [*before, *(before[-1] + straight + each for each in after)]
            yield _Way(points, heading, ground_length([each.tolist() for each in points]), aside + abs(turn) / 1000)


def poses_along(trip: Trip, step: float) -> tuple[Floats, Floats, Floats]:
    """Sample a path at each step, and return the points, the headings and the distances travelled."""
    at, headings, distances = [], [], [0.0]
    for start, end in pairwise(trip.path):
        if length := math.dist(start[:2], end[:2]):
            count = math.ceil(length / step)
            at += list(np.linspace(start[:2], end[:2], count + 1)[1:])
            headings += [heading_towards(start, end)] * count
            distances += list(distances[-1] + np.linspace(0, length, count + 1)[1:])
    return np.array(at).reshape(-1, 2), np.array(headings), np.array(distances[1:])


class Crash(NamedTuple):
    name: str
    obstacle: Combatant | Feature
    distance: float
    """The distance that the vehicle travels before the crash."""


def first_in_the_way(field: Battlefield, vehicle: Combatant, trip: Trip) -> Crash | None:
    """Return the first obstacle that a trip runs into. The vehicle may leave one that it already touches."""
    obstacles: dict[Combatant | Feature, BaseGeometry] = {
        **{each: each.footprint.shape for each in field.scene.plain_parts if is_barrier(each, vehicle)},
        **{each: each.outline() for each in field.combatants if meets_hull(vehicle, each)},
    }
    track, own = swept_area(vehicle, trip), vehicle.outline(HULL_MARGIN)
    (at, headings, distances), crashes = poses_along(trip, COLLISION_STEP), []
    for obstacle, shape in obstacles.items():
        if len(at) and (shape := shape.difference(own)).intersects(track):
            touches = shapely.intersects(shape, hulls(vehicle, at, headings))
            name = obstacle.label if isinstance(obstacle, Combatant) else f"the {obstacle.piece.label}"
            if touches.any():
                crashes.append(Crash(name, obstacle, max(float(distances[touches.argmax()]) - COLLISION_STEP, 0)))
    return min(crashes, key=lambda each: each.distance, default=None)


def meets_hull(vehicle: Combatant, other: Combatant) -> bool:
    """Return whether the other figure is another vehicle at about the same altitude."""
    is_level = abs(vehicle.altitude - other.altitude) < max(vehicle.figure.height, other.figure.height)
    return other.is_a_vehicle and other is not vehicle and is_level
