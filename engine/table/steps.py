"""What one short step costs, from a floor at one point to a floor at the next."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.table.arrays import HAIR, Bools, Floats, Ints
from engine.table.footing import BALANCE, KERB, Footing, Surveyor

STEEPEST_WALK = 1.5
USUAL_WALL_THICKNESS = 0.3


@dataclass(frozen=True)
class Tariff:
    """A rule set's prices for movement, in inches. Climbing costs its height."""

    door: float
    window: float
    free_drop: float
    difficult_stretch: float
    difficult_extra: float
    """Added for each complete stretch that the centre of the base travels in difficult ground."""

    @property
    def difficult_rate(self) -> float:
        return self.difficult_extra / self.difficult_stretch

    def total(self, plain: Floats, in_difficult: Floats) -> Floats:
        return plain + np.floor(in_difficult / self.difficult_stretch + HAIR) * self.difficult_extra


@dataclass(frozen=True, eq=False)
class Walker:
    """One figure about to move."""

    surveyor: Surveyor
    tariff: Tariff
    allowance: float
    """A climb cannot be left half done, so one that takes more than this is no way through."""

    def steps(self, here: Footing, there: Footing, run: Floats) -> tuple[Floats, Ints]:
        """From each floor `here`: the price of the step, difficult ground aside, and the floor that it ends on.

        The price is infinite where there is no way.
        """
        exists = np.isfinite(here.z)[:, :, None] & np.isfinite(there.z)[:, None, :]
        z_from, z_to = (np.nan_to_num(here.z, posinf=0)[:, :, None], np.nan_to_num(there.z, posinf=0)[:, None, :])
        owner_from, owner_to = here.owner[:, :, None], there.owner[:, None, :]
        rise, run = z_to - z_from, run[:, None, None]
        sloping, perch, climbable = self._surfaces

        walked = np.abs(rise) <= KERB + (sloping[owner_from] | sloping[owner_to]) * STEEPEST_WALK * run
        walked |= sloping[owner_from] & (owner_from == owner_to)
        dropped = (rise < 0) & (perch[owner_from] | (-rise <= self.tariff.free_drop + HAIR))
        climb = np.where(walked | dropped, 0, np.abs(rise))
        has_holds = climbable[np.where(rise > 0, owner_to, owner_from)] | here.ladder[:, :, None]
        waist = self.surveyor.mover.base.waist
        to_safety = waist + BALANCE + perch[owner_to] * (waist + USUAL_WALL_THICKNESS)
        headroom = np.minimum(here.ceiling[:, :, None], there.ceiling[:, None, :]) - np.maximum(z_from, z_to)
        possible = exists & (headroom >= self.surveyor.mover.height)
        possible &= (climb == 0) | (has_holds & (climb + to_safety <= self.allowance))

        opening_from, opening_to = here.opening[:, :, None], there.opening[:, None, :]
        tolls = np.array([0, self.tariff.door, self.tariff.window])
        toll = tolls[np.abs(opening_from)] * (opening_from * opening_to < 0)
        slant = np.where(walked & (sloping[owner_from] | sloping[owner_to]), np.hypot(run, rise), run)
        prices = np.where(possible, slant + climb + toll, np.inf)
        landing = np.where(possible, np.abs(rise), np.inf).argmin(axis=2)
        return np.take_along_axis(prices, landing[..., None], axis=2)[..., 0], landing

    @cached_property
    def _surfaces(self) -> tuple[Bools, Bools, Bools]:
        """By a floor's owner, the table itself coming last: is it a slope, the top of a wall, climbable?"""
        scene = self.surveyor.scene
        rows = [
            (
                feature.slope is not None,
                feature.kind == "linear",
                feature.piece.climbable
                and feature.kind != "interior"
                and (index not in scene.hanging or feature.top <= self.surveyor.mover.height),
            )
            for index, feature in enumerate(scene.features)
        ]
        sloping, perch, climbable = np.array([*rows, (False, False, False)]).T
        return sloping, perch, climbable
