"""The steering of vehicles, by straight runs and a pivot (pages 49 and 50)."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine.play.asks import Placement
from engine.play.wording import counted, listed, that_hold
from engine.squads.hulls import LINE_TOLERANCE, forwards, hulls, swept_area
from engine.squads.trips import Trip
from engine.table.arrays import EPSILON, Floats, cross, dot
from engine.table.features import Feature
from engine.table.headings import heading_towards, turn_between
from engine.table.records import Position
from engine.tactics.battlefield import Battlefield
from engine.tactics.ground.landscape import is_rough
from engine.tactics.terrain_fields import AbandonedGun, VehicleAccess
from engine.tactics.troops.combatant import Combatant
from engine.tactics.troops.lists import Drive

STEPS_OVER: dict[Drive, float] = {"wheeled": 0.1, "tracked": 0.5, "walker": 1}
PIVOT = 90
HOVER = 1


def is_barrier(feature: Feature, vehicle: Combatant) -> bool:
    """Return whether a feature stops the vehicle. A piece's own `vehicles` field overrides its kind and height."""
    piece, drive = feature.piece, vehicle.profile.drive
    if drive == "drifter" or piece.marker == "cloud" or feature.bottom >= vehicle.stance.heads[0]:
        return False
    if (is_open := VehicleAccess.of(piece).vehicles) is not None:
        return not is_open
    if piece.impassable or AbandonedGun.find(piece):
        return True
    if piece.kind in ("area", "field"):
        return piece.kind == "area" and drive != "walker"
    if piece.kind == "individual" and drive == "tracked":
        return False
    return not piece.crest and feature.top - vehicle.stance.feet[0] > STEPS_OVER[drive] + EPSILON


def slows(feature: Feature, vehicle: Combatant) -> bool:
    """Return whether a feature slows the vehicle. Only a walker is slowed, by low rough ground such as rubble."""
    piece = feature.piece
    is_low_and_rough = is_rough(piece) and not feature.is_solid and piece.height < 2 and not piece.marker
    return vehicle.profile.drive == "walker" and is_low_and_rough


def elevation(field: Battlefield, vehicle: Combatant, at: Floats) -> Floats:
    """Return the vehicle's height above the table at each point. A drifter hovers above whatever it stops on."""
    z, is_a_drifter = np.zeros(len(at)), vehicle.profile.drive == "drifter"
    for feature in field.land.plain_parts:
        over = feature.footprint.rows_within(at)
        is_driven_onto = feature.kind == "block" and not (is_a_drifter or is_barrier(feature, vehicle))
        if feature.slope or is_driven_onto:
            z[over] = np.maximum(z[over], feature.top_at(at[over]) if feature.bottom < vehicle.stance.heads[0] else 0)
        elif is_a_drifter and feature.kind != "field":
            z[over] = np.maximum(z[over], feature.top + HOVER)
    return z.round(4)


def path_of(field: Battlefield, vehicle: Combatant, *points: Floats) -> tuple[Position, ...]:
    at = np.array(points).round(4)
    rest = zip(at.tolist(), elevation(field, vehicle, at).tolist(), strict=True)
    *way, end = vehicle.stance.position(), *((x, y, z) for (x, y), z in rest)
    return way[0], *(point for point in way[1:] if point[:2] not in (way[0][:2], end[:2])), end


class Run(NamedTuple):
    """The inches that a vehicle goes before and after its pivot, negative in reverse."""

    before: float
    after: float

    @property
    def cost(self) -> float:
        return sum(leg if leg > 0 else -2 * leg for leg in self)


def drive_to(field: Battlefield, vehicle: Combatant, put: Placement) -> Trip:
    """Return the cheapest trip there.

    With no heading given, the vehicle pivots and then goes straight, in reverse if the place is behind it.
    """
    start, end, old = np.array(vehicle.figure.at), np.array(put.at[:2]), vehicle.figure.heading
    heading = put.heading
    if heading is None:
        heading = heading_towards(vehicle.figure.at, put.at) if math.dist(start, end) > LINE_TOLERANCE / 2 else old
        is_behind = abs(turn_between(old, heading)) > (1.5 * PIVOT if vehicle.pivots > 1 else PIVOT)
        heading = (heading + 180 if is_behind else heading) % 360
    ways = list(_ways(vehicle, end - start, heading))
    cost, corner, reverses = min(ways, key=lambda way: way[0], default=(math.dist(start, end), end - start, False))
    path = path_of(field, vehicle, start + corner, end)
    trip = Trip(vehicle.id, path, round(cost, 2), heading, put.uncertainty)
    track = swept_area(vehicle, trip)
    crossed = [each for each in field.land.scene.plain_parts if each.footprint.shape.intersects(track)]
    others = [each for each in field.combatants if (each.is_a_vehicle or each.crewed_gun) and each is not vehicle]
    in_the_way = [*dict.fromkeys(f"the {each.piece.label}" for each in crossed if is_barrier(each, vehicle))]
    on_the_ground = hulls(vehicle, end[None], np.array([heading]))[0] if vehicle.profile.drive == "drifter" else track
    in_the_way += [each.label for each in others if each.outline().intersects(on_the_ground)]
    faults = {
        "is immobilised": vehicle.profile.immobilised,
        f"cannot get there with {counted(vehicle.pivots, 'turn')} of up to {PIVOT} degrees": not ways,
        f"would halt at {listed(in_the_way)}": in_the_way and trip.goes_somewhere,
    }
    warnings = tuple(f"{vehicle.label} {fault}." for fault in that_hold(faults))
    is_slowed = reverses or any(slows(each, vehicle) for each in crossed)
    return replace(trip, is_slowed=is_slowed, warnings=warnings)


def _ways(vehicle: Combatant, offset: Floats, heading: float) -> Iterator[tuple[float, Floats, bool]]:
    """Yield the cost of each way there, where it pivots, and whether it reverses."""
    old, distance = vehicle.figure.heading, float(np.hypot(*offset))
    first, second = forwards(old), forwards(heading)
    runs = [Run(float(dot(offset, first)), 0)] if abs(float(cross(offset, first))) <= LINE_TOLERANCE else []
    if abs(float(cross(offset, second))) <= LINE_TOLERANCE:
        runs.append(Run(0, float(dot(offset, second))))
    if abs(spread := float(cross(first, second))) > 0.05:
        runs.append(Run(float(cross(offset, second)) / spread, float(cross(first, offset)) / spread))
    if abs(turn_between(old, heading)) <= PIVOT * vehicle.pivots + 5:
        for run in (run for run in runs if abs(run.before) + abs(run.after) <= 2 * distance + 2):
            yield run.cost, run.before * first if run.after else offset, min(run) < -LINE_TOLERANCE
    travel = heading_towards((0, 0), offset.tolist())
    pivots = sum(math.ceil((abs(turn_between(*ends)) - 5) / PIVOT) for ends in ((old, travel), (travel, heading)))
    if vehicle.pivots > 1 and pivots <= vehicle.pivots:
        yield distance, offset, False
