"""The moves that a vehicle could make without running into anything."""

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from engine.fubar.battlefield import Battlefield
from engine.fubar.moving.paces import pace
from engine.fubar.moving.steering import (
    REVERSING,
    bends,
    ground_under,
    is_barrier,
    meets_hull,
    path_through,
    poses_along,
    slows,
)
from engine.fubar.troops.combatant import Combatant
from engine.squads.drives import STAY, VehiclePoses
from engine.squads.hulls import forwards, hulls, is_no_place_to_stop
from engine.squads.trips import Trip
from engine.table.arrays import EPSILON, Bools, Floats, ground_length

TURNS = range(-180, 181, 15)
STEP = 0.75
ROOM = 0.08


class Drives(VehiclePoses):
    """The poses that a vehicle reaches by turning and then going straight, or by reversing."""

    def __init__(self, field: Battlefield, vehicle: Combatant, moves: int) -> None:
        super().__init__(field, vehicle, (each for each in field.scene.plain_parts if is_barrier(each, vehicle)))
        self._field, self._vehicle, self._pace = field, vehicle, pace(field, vehicle, moves)
        self._passing, self._stopping, self._rough = self._obstacles()
        start, old = np.array(vehicle.figure.at), vehicle.figure.heading
        self._ways: list[tuple[list[Floats], float, float, bool]] = [([start], old, 0, False)]
        for turn in TURNS if moves else ():
            self._go_straight([start + each for each in bends(old, turn, vehicle.handling.turning)], old + turn, 1)
        if moves:
            self._go_straight([start], old, -REVERSING)
        self.at = np.array([points[-1] for points, *_ in self._ways]).round(4)
        self.headings, self.cost, is_slowed = np.array([way[1:] for way in self._ways], dtype=float).T
        one_move = pace(field, vehicle, 1)
        self.is_one_move: Bools = self.cost <= np.where(is_slowed, one_move.rough, one_move.clear) + EPSILON

    def _elevations(self) -> Floats:
        return ground_under(self._field, self.at) + self._vehicle.altitude

    def trips(self, pose: int) -> tuple[Trip, ...]:
        points, heading, cost, is_slowed = self._ways[pose]
        path = path_through(self._field, self._vehicle, points)
        trip = Trip(self._vehicle.id, path, round(cost, 2), round(heading % 360, 1), 0, is_slowed, ("moved",))
        return (trip,) if pose != STAY else ()

    def _go_straight(self, corners: list[Floats], heading: float, price: float) -> None:
        """Add the poses along a straight run from the last corner.

        `price` is the cost of an inch, negative in reverse.
        """
        lead = ground_length([each.tolist() for each in corners])
        runs = np.arange(0, (self._pace.clear - lead) / abs(price) + EPSILON, STEP)
        ends = corners[-1] + np.sign(price) * runs[:, None] * forwards(heading)
        at, headings, _ = poses_along(Trip("", tuple((x, y, 0) for x, y in corners), 0), STEP)
        shapes = hulls(self._vehicle, np.concatenate([at, ends]), np.r_[headings, np.full(len(ends), heading)])
        is_off = ~self._is_on_the_table(shapes)
        is_barred = np.logical_or.accumulate(shapely.intersects(self._passing, shapes) | is_off)[len(at) :]
        is_slowed = np.logical_or.accumulate(shapely.intersects(self._rough, shapes))[len(at) :]
        costs = lead + abs(price) * runs
        is_open = ~is_barred & ~shapely.intersects(self._stopping, shapes[len(at) :])
        for row in np.flatnonzero(is_open & (~is_slowed | (costs <= self._pace.rough + EPSILON))):
            self._ways.append(([*corners, ends[row]], heading, float(costs[row]), bool(is_slowed[row])))

    def _obstacles(self) -> list[BaseGeometry]:
        """Return the regions that the vehicle cannot pass, cannot stop on, and is slowed by."""
        field, vehicle, features = self._field, self._vehicle, self._field.scene.plain_parts
        others = (each for each in field.combatants if each is not vehicle)
        bodies = {each: each.outline(ROOM + field.clearance(vehicle, each)) for each in others}
        grounded = {each for each in bodies if not (vehicle.altitude or each.altitude)}
        in_the_way = (shape for each, shape in bodies.items() if each in grounded or meets_hull(vehicle, each))
        barriers = (each.footprint.shape.buffer(ROOM, quad_segs=1) for each in self._barriers)
        no_stopping = (each.footprint.shape for each in features if is_no_place_to_stop(each))
        rough = (each.footprint.shape for each in features if slows(each, vehicle))
        return self._regions([*barriers, *in_the_way], [*no_stopping, *bodies.values()], [*rough])
