"""The spots on a table that can be named: parts of terrain, objectives and figures."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import shapely

from engine.placing.compass import BEARINGS, VECTORS, bearing_of
from engine.placing.spoken_names import objective_names, terrain_names
from engine.table.arrays import Bools, Floats, length
from engine.table.pieces import Table
from engine.table.scene import Scene
from engine.table.stances import Stances
from engine.table.terrain import Terrain

SMALL = 1.3
"""A piece that is no longer than this has no parts worth naming, and one that is no wider has ends."""
CORNER = np.cos(np.radians(55))
"""The cosine of the least turn in an outline that makes a corner."""
AT = 0.25
"""A base within this many inches of where it would touch a landmark is at it."""
NO_WAY: Floats = np.zeros(2)


@dataclass(frozen=True, eq=False)
class Landmark:
    owner: str
    """The thing that it is, or is part of, as in "the far wall"."""
    part: str
    """As in "left corner". It is empty for a whole thing."""
    at: Floats
    outwards: Floats
    """The step from it to the middle of a round base of radius 1 that touches it from outside."""
    inwards: Floats
    radius: float = 0
    is_a_figure: bool = False

    @classmethod
    def whole(cls, name: str, at: Floats, radius: float, *, is_a_figure: bool = False) -> "Landmark":
        return cls(name, "", at, NO_WAY, NO_WAY, radius, is_a_figure)


@dataclass(frozen=True, eq=False)
class NamedPiece:
    piece: Terrain
    name: str

    @cached_property
    def shape(self) -> shapely.Polygon:
        ring = shapely.LinearRing(self.piece.outline).simplify(0.05)
        return shapely.geometry.polygon.orient(shapely.Polygon(shapely.get_coordinates(ring)))

    @cached_property
    def landmarks(self) -> tuple[Landmark, ...]:
        """Its parts, without any two that would be called the same."""
        parts = [*self._outline(), *self._openings()]
        counts = Counter(each.part for each in parts)
        return tuple(each for each in parts if counts[each.part] == 1)

    def _outline(self) -> Iterator[Landmark]:
        centre = np.array(self.shape.centroid.coords[0])
        box = shapely.get_coordinates(shapely.oriented_envelope(self.shape))
        across, along = sorted(np.diff(box[:3], axis=0), key=lambda side: float(np.hypot(*side)))
        if np.hypot(*along) <= SMALL:
            yield Landmark.whole(self.name, centre, float(np.hypot(*across)) / 2)
        elif np.hypot(*across) <= SMALL and self.piece.kind == "linear":
            for word, step in (("end", along), ("end", -along), ("side", across), ("side", -across)):
                part = BEARINGS[2 * int(np.argmax(VECTORS[::2] @ step))].part
                yield self._on_the_edge(f"{part} {word}", centre + step / 2, _unit(step))
        else:
            if self.shape.contains(shapely.Point(centre)):
                yield Landmark(self.name, "middle", centre, NO_WAY, NO_WAY)
            yield from list(self._corners_and_sides()) or self._rim(centre)

    def _corners_and_sides(self) -> Iterator[Landmark]:
        """Yield the sharp corners, and the middle of each side that joins two. A rounded piece yields nothing."""
        points = shapely.get_coordinates(self.shape.exterior)[:-1]
        sides = np.roll(points, -1, axis=0) - points
        normals = np.array([_unit(side[::-1] * (1, -1)) for side in sides])
        before = np.roll(normals, 1, axis=0)
        cosines = (normals * before).sum(axis=1)
        is_sharp = (cosines < CORNER) & ((sides * before).sum(axis=1) < 0)
        if 2 * is_sharp.sum() <= len(points):
            return
        for index in np.flatnonzero(is_sharp):
            both, normal = normals[index] + before[index], normals[index]
            part = f"{bearing_of(both).part} corner"
            yield Landmark(self.name, part, points[index], _unit(both), -both / (1 + cosines[index]))
            if is_sharp[(index + 1) % len(points)]:
                yield self._on_the_edge(f"{bearing_of(normal).part} side", points[index] + sides[index] / 2, normal)

    def _rim(self, centre: Floats) -> Iterator[Landmark]:
        for bearing, vector in zip(BEARINGS, VECTORS, strict=True):
            ray = shapely.LineString([centre, centre + vector * self.shape.length])
            if len(crossings := shapely.get_coordinates(ray.intersection(self.shape.exterior))) == 1:
                yield self._on_the_edge(f"{bearing.part} edge", crossings[0], vector)

    def _openings(self) -> Iterator[Landmark]:
        counts = Counter(each.kind for each in self.piece.openings)
        for opening in self.piece.openings:
            at = np.mean([opening.start, opening.end], axis=0)
            normal = _unit(np.subtract(opening.end, opening.start)[::-1] * (1, -1))
            if self.shape.contains(shapely.Point(at + 0.3 * normal)):
                normal = -normal
            part = opening.kind if counts[opening.kind] == 1 else f"{bearing_of(normal).part} {opening.kind}"
            yield self._on_the_edge(part, at, normal)

    def _on_the_edge(self, part: str, at: Floats, normal: Floats) -> Landmark:
        return Landmark(self.name, part, at, normal, -normal)


@lru_cache(maxsize=8)
def named_pieces(scene: Scene) -> tuple[NamedPiece, ...]:
    """Return the scenery that can be named. What play has left there, such as smoke, may have no model."""
    scenery = [each.piece for each in scene.features if not each.piece.marker]
    return tuple(NamedPiece(piece, name) for piece, name in zip(scenery, terrain_names(scenery), strict=True) if name)


def is_at_a_landmark(scene: Scene, places: Stances) -> Bools:
    """Tell which places are said by a part of the terrain alone, such as "the left corner of the container"."""
    spots = [
        landmark.at + places.base.reach * step
        for piece in named_pieces(scene)
        for landmark in piece.landmarks
        if landmark.part
        for step in (landmark.outwards, landmark.inwards)
    ]
    return np.asarray((length(places.at[:, None] - np.reshape(spots, (-1, 2))) <= AT).any(axis=1))


def standing_landmarks(table: Table, moving: Collection[str]) -> Iterator[Landmark]:
    """Yield the objectives, and the figures in plain view that stand alone and have a name of their own.

    A concealed unit and a hidden item are not on the table, so neither is ever named.
    """
    objectives = [each for each in table.objectives if not each.carrier]
    for objective, name in zip(objectives, objective_names(objectives), strict=True):
        if name:
            yield Landmark.whole(name, np.array(objective.at), 0)
    labels = Counter(each.label for each in table.figures)
    sizes = Counter(each.unit or each.id for each in table.figures)
    for figure in table.figures:
        unit = figure.unit or figure.id
        is_known = labels[figure.label] == sizes[unit] == 1 and (figure.name or figure.id.isalpha())
        if is_known and not (figure.id in moving or figure.stowed) and figure.base.is_round:
            yield Landmark.whole(figure.label, np.array(figure.at), figure.base.reach, is_a_figure=True)


def _unit(vector: Floats) -> Floats:
    return np.asarray(vector / np.hypot(*vector))
