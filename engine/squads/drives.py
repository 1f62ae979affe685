"""The poses that a vehicle can reach in one activation. Each game finds them by its own steering rules."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import cached_property

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from engine.placing.headway import grid_extent, way_left
from engine.squads.field import Field
from engine.squads.hulls import HULL_MARGIN, forwards
from engine.squads.troops import SquadCombatant
from engine.table.arrays import Bools, Floats
from engine.table.features import Feature
from engine.table.footing import FloorFinder
from engine.table.nav_grid import NavGrid
from engine.table.scene import Scene
from engine.table.shapes import Base
from engine.table.stances import Stances
from engine.table.steps import MoveCosts, Walker

STAY = 0
"""The index of the pose in which the vehicle stands now."""
LOOK_AHEAD = 2
FLAT_TARIFF = MoveCosts(door=0, window=0, free_drop=0, difficult_stretch=1, difficult_extra=0)


class VehiclePoses(ABC):
    at: Floats
    headings: Floats

    def __init__(self, field: Field, vehicle: SquadCombatant, barriers: Iterable[Feature]) -> None:
        """Take the vehicle, and the terrain features that it cannot cross."""
        self._size, self._body, self._barriers = field.table.size, vehicle.stance, list(barriers)
        self._hull = vehicle.outline(HULL_MARGIN)

    @abstractmethod
    def _elevations(self) -> Floats: ...

    def _regions(
        self, passing: list[BaseGeometry], stopping: list[BaseGeometry], rough: list[BaseGeometry]
    ) -> list[BaseGeometry]:
        """Join the shapes that it cannot pass, cannot stop on, and is slowed by. It may leave one that it touches."""
        regions = [shapely.union_all(passing).difference(self._hull), *map(shapely.union_all, (stopping, rough))]
        shapely.prepare(regions)
        return regions

    def _is_on_the_table(self, hulls: NDArray[np.object_]) -> Bools:
        return np.asarray(shapely.contains(shapely.box(0, 0, *self._size).union(self._hull), hulls))

    @cached_property
    def places(self) -> Stances:
        """The poses, each with a round base as wide as the hull."""
        return Stances(Base(radius=self._body.base.inradius), self._body.height, self.at, self._elevations())

    def distance_left(self, goal: Stances) -> Floats:
        """Return the driving distance from each pose to the goal. One that points the right way is nearer."""
        walled_off = {"impassable": True, "kind": "field", "elevation": 0, "crest": (), "openings": ()}
        scene = Scene(tuple(each.piece.model_copy(update=walled_off) for each in self._barriers))
        points = np.concatenate([self.at, self.at + LOOK_AHEAD * forwards(self.headings)])
        flat = self.places.elsewhere(points, np.zeros(len(points)))
        walker = Walker(FloorFinder(scene, self._size, flat[:1], []), FLAT_TARIFF, np.inf)
        nav_grid = NavGrid(walker, grid_extent(self.at[STAY], self.at, LOOK_AHEAD, goal))
        here, ahead = way_left(nav_grid, nav_grid.nearest_nodes(flat), flat, goal, near_enough=1).reshape(2, -1)
        return np.asarray(here + np.clip(ahead - here, -LOOK_AHEAD, LOOK_AHEAD) / 2)
