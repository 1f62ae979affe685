"""What one short step costs, from a floor at one point to a floor at the next."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import shapely

from engine.table.arrays import EPSILON, Bools, Floats, Ints
from engine.table.footing import BALANCE, KERB, FloorFinder, Footing
from engine.table.scene import Scene

STEEPEST_WALK = 1.5
CLIMB_MARGIN = 0.35
"""A climb on the grid starts and ends a little further out than it need."""


@dataclass(frozen=True)
class MoveCosts:
    """What movement costs in one rule set, in inches."""

    door: float
    window: float
    free_drop: float
    difficult_stretch: float
    difficult_extra: float
    """The cost of each complete `difficult_stretch` that the base's centre travels in difficult ground."""
    short_climb: float = 0
    short_climb_price: float = 0
    """The cost of any climb up to `short_climb` high. A taller one costs its height."""
    tallest_climb: float = math.inf

    @property
    def difficult_rate(self) -> float:
        return self.difficult_extra / self.difficult_stretch

    def climbing(self, height: Floats) -> Floats:
        price = np.where((height > 0) & (height <= self.short_climb + EPSILON), self.short_climb_price, height)
        return np.where(height > self.tallest_climb + EPSILON, np.inf, price)

    def total(self, plain: Floats, in_difficult: Floats) -> Floats:
        return plain + np.floor(in_difficult / self.difficult_stretch + EPSILON) * self.difficult_extra


class Steps(NamedTuple):
    """The steps from some points, as arrays by point and by the floor there that the step starts from."""

    price: Floats
    """The cost apart from difficult ground, which is infinite where there is no way."""
    landing: Ints
    is_too_long: Bools
    """Whether it is a climb that may take more than a whole move. A climb cannot be left half done."""


@dataclass(frozen=True, eq=False)
class Walker:
    """One figure that is about to move, with its movement costs and the inches that it may spend."""

    floor_finder: FloorFinder
    move_costs: MoveCosts
    allowance: float

    def steps(self, here: Footing, there: Footing, run: Floats) -> Steps:
        exists = np.isfinite(here.z)[:, :, None] & np.isfinite(there.z)[:, None, :]
        z_from, z_to = (
            np.where(np.isinf(here.z), 0, here.z)[:, :, None],
            np.where(np.isinf(there.z), 0, there.z)[:, None, :],
        )
        owner_from, owner_to = here.owner[:, :, None], there.owner[:, None, :]
        rise, run = z_to - z_from, run[:, None, None]
        sloping, highest_holds = self._surfaces
        from_a_wall, onto_a_wall = here.is_a_wall[:, :, None], there.is_a_wall[:, None, :]

        on_a_slope = sloping[owner_from] | sloping[owner_to]
        # A roof takes over from the ramp to it as soon as the base's edge is over the roof.
        walked = np.abs(rise) <= KERB + on_a_slope * STEEPEST_WALK * (run + self.floor_finder.mover.base.reach)
        walked |= sloping[owner_from] & (owner_from == owner_to)
        dropped = (rise < 0) & (from_a_wall | (-rise <= self.move_costs.free_drop + EPSILON))
        climb = self.move_costs.climbing(np.where(walked | dropped, 0, np.abs(rise)))
        # Going up along the top of a broken wall costs the height gained, as part of one climb.
        if (scrambled := from_a_wall & onto_a_wall & (owner_from == owner_to) & (rise > 0)).any():
            is_too_high = z_to - self.floor_finder.scene.bottoms[owner_to] > self.move_costs.tallest_climb + EPSILON
            climb = np.where(scrambled, np.where(is_too_high, np.inf, rise), climb)
        has_holds = np.maximum(z_from, z_to) < highest_holds[np.where(rise > 0, owner_to, owner_from)]
        has_holds |= here.ladder[:, :, None] | (onto_a_wall & (rise > 0) & (highest_holds[owner_to] > 0))
        headroom = np.minimum(here.ceiling[:, :, None], there.ceiling[:, None, :]) - np.maximum(z_from, z_to)
        possible = exists & (headroom >= self.floor_finder.mover.height)
        possible &= (climb == 0) | has_holds

        opening_from, opening_to = here.opening[:, :, None], there.opening[:, None, :]
        tolls = np.array([0, self.move_costs.door, self.move_costs.window])
        toll = tolls[np.abs(opening_from)] * (opening_from * opening_to < 0)
        slant = np.where(walked & on_a_slope, np.hypot(run, rise), run)
        prices = np.where(possible, slant + climb + toll, np.inf)
        inradius = self.floor_finder.mover.base.inradius
        crossing = np.where(onto_a_wall, _crossings(self.floor_finder.scene, inradius)[owner_to], inradius + BALANCE)
        is_too_long = (climb > 0) & (climb + crossing + CLIMB_MARGIN > self.allowance)
        landing = np.where(possible, np.abs(rise), np.inf).argmin(axis=2)
        taken = *np.indices(landing.shape, sparse=True), landing
        return Steps(prices[taken], landing, is_too_long[taken])

    @cached_property
    def _surfaces(self) -> tuple[Bools, Floats]:
        """Whether each feature, with the table last, is a slope, and the height below which it can be climbed.

        A ruin's floor that can be walked under is reached as by a ladder, at its edge.
        """
        scene, height = self.floor_finder.scene, self.floor_finder.mover.height
        holds = np.zeros(len(scene.features) + 1)
        for index, feature in enumerate(scene.features):
            if feature.piece.climbable and (index not in scene.hanging or feature.top <= height):
                in_a_building = min(feature.top, feature.bottom + height) if feature.is_a_ruin else 0
                holds[index] = in_a_building if feature.kind == "interior" else np.inf
        return np.array([*(feature.slope is not None for feature in scene.features), False]), holds


@lru_cache(maxsize=16)
def _crossings(scene: Scene, inradius: float) -> Floats:
    """Return, for each feature, the distance from the start of a climb onto its wall to the next stop.

    Walls close together count as one.
    """
    crossings = np.full(len(scene.features) + 1, 2 * inradius)
    walls = {index: feature.footprint.shape for index, feature in enumerate(scene.features) if feature.kind == "linear"}
    for zone in shapely.get_parts(shapely.union_all([wall.buffer(inradius, quad_segs=2) for wall in walls.values()])):
        width = 2 * shapely.maximum_inscribed_circle(zone, 0.05).length
        crossings[[index for index, wall in walls.items() if zone.intersects(wall)]] = width
    return crossings
