"""How far from each place a miniature could be put down and still have its cover, or its shot."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
import shapely
from scipy.spatial import KDTree

from engine.table.arrays import EPSILON, Bools, Floats, Ints
from engine.table.scene import Scene
from engine.table.stances import Stances

AMPLE = 0.9
"""On a half-inch grid, a place this far from any that fails is about a base's radius from where things change."""
GRADES = 3
FRINGE = 0.45


class Margins:
    """Grades places from 0 to 1 by the distance to the nearest one that lacks what they have.

    The neighbours are being judged anyway, so this costs far less than trying each place a little way off.
    """

    def __init__(self, scene: Scene, places: Stances, standing: int) -> None:
        """The first `standing` places are where figures already stand. Nobody need be put down on those."""
        self._scene, self._places, self._standing = scene, places, standing
        self._points = _points(places)

    def of(self, holds: Bools) -> Floats:
        """Grade every place. It is 0 wherever the thing does not hold."""
        return self.at(np.arange(len(holds)), holds.__getitem__)

    def at(
        self, rows: Ints, holds: Callable[[Ints], Bools | Floats], judge: Callable[[Stances], Bools] | None = None
    ) -> Floats:
        """Grade some places, asking only about their neighbours. `judge` is for those just out of reach."""
        grades, has_it = np.zeros(len(rows)), holds(rows) > 0
        if not len(rows := rows[has_it]):
            return grades
        chosen = KDTree(self._points[rows])
        near = np.flatnonzero(_distances(chosen, self._points) < AMPLE)
        failing = self._points[near[holds(near) <= 0]]
        if judge and len(beyond := self._fringe[_distances(chosen, _points(self._fringe)) < AMPLE]):
            failing = np.concatenate([failing, _points(beyond)[~judge(beyond)]])
        room = np.minimum(_distances(KDTree(failing), self._points[rows]), AMPLE)
        room[rows < self._standing] = AMPLE
        grades[has_it] = np.floor(GRADES * room / AMPLE + EPSILON) / GRADES
        return grades

    @cached_property
    def _fringe(self) -> Stances:
        return fringe_of(self._scene, self._places)


def fringe_of(scene: Scene, places: Stances) -> Stances:
    """Return a ring of spots just outside all the places, without those that are in a wall."""
    ring = shapely.LineString(np.vstack([places.at, places.at[:1]])).convex_hull.buffer(FRINGE, quad_segs=2).exterior
    at = shapely.get_coordinates(shapely.line_interpolate_point(ring, np.arange(0, ring.length, FRINGE)))
    spots = places.elsewhere(at, places.feet[KDTree(places.at).query(at)[1]])
    for feature in (scene.features[index] for index in scene.near(spots, 0)):
        if feature.is_solid and not feature.slope:
            spots = spots[feature.walls.gap(spots.base, spots.at, within=0) >= 0]
    return spots


def balanced(cover: Floats, shot: Floats) -> Floats:
    """Join the two margins of a firing position, so that some of each beats all of one. The shot's counts for more."""
    return np.asarray(np.sqrt(cover) + 1.2 * np.sqrt(shot))


def _points(places: Stances) -> Floats:
    return np.column_stack([places.at, places.feet])


def _distances(tree: KDTree, points: Floats) -> Floats:
    """Return the distance from each point to the tree's nearest. It is infinite beyond AMPLE."""
    return np.asarray(tree.query(points, distance_upper_bound=AMPLE)[0])
