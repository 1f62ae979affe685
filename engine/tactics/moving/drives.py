"""Every move that a vehicle could make."""

import math

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from engine.squads.drives import STAY, VehiclePoses
from engine.squads.hulls import HULL_MARGIN, forwards, hulls, is_no_place_to_stop
from engine.squads.trips import Trip
from engine.table.arrays import EPSILON, Bools, Floats
from engine.tactics.battlefield import Battlefield
from engine.tactics.moving.driving import PIVOT, elevation, is_barrier, path_of, slows
from engine.tactics.moving.paces import pace
from engine.tactics.troops.combatant import Combatant

TURNS = np.arange(-PIVOT, PIVOT + 1, 15.0)


class Drives(VehiclePoses):
    """The poses that a vehicle can reach without touching anything."""

    def __init__(self, field: Battlefield, vehicle: Combatant) -> None:
        super().__init__(field, vehicle, (each for each in field.scene.plain_parts if is_barrier(each, vehicle)))
        self._field, self._vehicle = field, vehicle
        speed = pace(field, vehicle).walk
        step = speed / min(8, max(1, math.ceil(speed)))
        counts = np.arange(-int(speed / step / 2), int(2 * speed / step + 0.5) + 1) if speed else np.zeros(1, dtype=int)
        legs, turns = counts * step, TURNS if speed else np.zeros(1)
        before, turn, after = np.meshgrid(legs[counts % 2 == 0], turns, legs, indexing="ij")
        start, old = np.array(vehicle.figure.at), vehicle.figure.heading
        corner = start + before[..., None] * forwards(old)
        at = corner + after[..., None] * forwards(old + turn)
        cost = np.maximum(before, -2 * before) + np.maximum(after, -2 * after)
        reverses = (before < 0) | (after < 0)
        is_tried = (cost <= np.where(reverses, 1, 2) * speed + EPSILON) & ((turn != 0) | (before == 0) | (after == 0))

        shapes = np.full(cost.shape, None)
        shapes[is_tried] = hulls(vehicle, at[is_tried], old + turn[is_tried])
        passing, stopping, rough = self._obstacles()
        is_open = is_tried & ~shapely.intersects(passing, shapes) & self._is_on_the_table(shapes)
        axes = counts[counts % 2 == 0], turns, counts
        first, straight, still = (int(np.flatnonzero(each == 0)[0]) for each in axes)
        is_open[first, straight, still] = True
        is_open = _outwards(is_open, 2, still)
        is_open &= _outwards(is_open[:, :, still], 1, straight)[..., None]
        is_open &= is_open[first, straight, counts % 2 == 0][:, None, None]
        is_open &= ((turn != 0) | (before == 0)) & ~shapely.intersects(stopping, shapes)
        is_slowed = ~_outwards(~shapely.intersects(rough, shapes), 2, still)
        is_slowed |= is_slowed[first, straight, counts % 2 == 0][:, None, None]
        is_open &= ~is_slowed | (cost <= speed + EPSILON)
        is_open[first, straight, still] = True

        order = np.argsort((cost + np.abs(turn) / 1000)[is_open], kind="stable")
        self._corners: Floats = corner[is_open][order]
        self.at = at[is_open][order].round(4)
        self.headings = ((old + turn[is_open][order]) % 360).round(1)
        self.cost: Floats = cost[is_open][order]
        self.turn: Floats = turn[is_open][order]
        self.hulls = shapes[is_open][order]
        self.may_fire: Bools = self.cost <= speed + EPSILON
        self._reverses = reverses[is_open][order]

    def _elevations(self) -> Floats:
        return elevation(self._field, self._vehicle, self.at)

    def trips(self, pose: int) -> tuple[Trip, ...]:
        if pose == STAY:
            return ()
        path = path_of(self._field, self._vehicle, self._corners[pose], self.at[pose])
        cost, heading = round(float(self.cost[pose]), 2), float(self.headings[pose])
        return (Trip(self._vehicle.id, path, cost, heading, is_slowed=bool(self._reverses[pose])),)

    def _obstacles(self) -> list[BaseGeometry]:
        field, vehicle, drive = self._field, self._vehicle, self._vehicle.profile.drive
        features, others = field.land.scene.plain_parts, [each for each in field.combatants if each is not vehicle]
        barriers = [each.footprint.shape for each in self._barriers]
        bodies = [] if drive == "drifter" else [each.outline(HULL_MARGIN) for each in others]
        clearances = [each.outline(HULL_MARGIN + field.clearance(vehicle, each)) for each in others]
        no_stopping = [
            each.footprint.shape
            for each in features
            if is_no_place_to_stop(each) or (drive == "drifter" and each.kind == "area" and not each.slope)
            if not (each.kind == "individual" and drive == "tracked")
        ]
        rough = [each.footprint.shape for each in features if slows(each, vehicle)]
        return self._regions([*barriers, *bodies], [*no_stopping, *clearances], rough)


def _outwards(is_open: Bools, axis: int, start: int) -> Bools:
    """Close every pose that lies beyond a closed one along that axis, counting outwards from `start`."""
    is_open = np.moveaxis(is_open, axis, 0)
    back, on = (np.logical_and.accumulate(part, axis=0) for part in (is_open[start::-1], is_open[start:]))
    return np.moveaxis(np.concatenate([back[:0:-1], on]), 0, axis)
