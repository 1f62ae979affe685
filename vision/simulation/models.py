"""Builds terrain and miniatures from coloured polygons in space."""

import zlib
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely

from engine.table.arrays import Floats, direction, left_of, unit_vectors
from engine.table.features import Feature
from engine.table.pieces import Figure
from engine.table.records import Record
from engine.table.shapes import Outline
from engine.table.walls import Run
from vision.kit import turned

Colour = tuple[float, ...]

PAINTS: dict[str, Colour] = {
    "linear": (128, 134, 138),
    "area": (48, 78, 58),
    "field": (84, 72, 44),
    "individual": (44, 124, 176),
    "block": (132, 120, 108),
    "interior": (142, 150, 156),
    "player": (190, 128, 48),
    "enemy": (52, 56, 170),
}
DARK: Colour = (38, 38, 40)
SUN = direction(np.array([-1.0, 1.3]))
BAND = 0.3
"""Tall faces are cut into bands of this height, because faces are painted from the lowest up."""


class Face(NamedTuple):
    """A flat polygon, (N, 3), in the table's frame."""

    points: Floats
    colour: Colour


def terrain_faces(feature: Feature) -> Iterator[Face]:
    paint, outline = _paint(feature.piece, feature.kind), feature.footprint.starts
    if feature.slope:
        for corners, heights in zip(feature.slope.corners, feature.slope.heights, strict=True):
            points = np.column_stack([corners, heights])
            normal = np.cross(points[1] - points[0], points[2] - points[0])
            yield Face(points, _lit(paint, 1 + 0.5 * normal[:2] @ SUN * np.sign(normal[2]) / np.linalg.norm(normal)))
    elif feature.kind == "interior":
        for z in feature.levels:
            for part in shapely.get_parts(feature.deck(z).shape):
                shade = 0.9 if z == feature.top else 0.55 if feature.deck(z) is feature.footprint else 0.75
                yield _flat(Outline(part).starts, z, _lit(paint, shade))
        for start, end, bottom, start_top, end_top, *_ in zip(*feature.occluders(0), strict=True):
            sheet, inward = Run(start, end, start_top, end_top), 0.2 * left_of(direction(end - start))
            for step in sheet.cut(sheet.shares_at(np.arange(bottom, sheet.highest, BAND).tolist())):
                corners = np.array([step.start, step.end, step.end + inward, step.start + inward])
                yield from _prism(corners, bottom, (step.start_top + step.end_top) / 2, paint)
    elif feature.is_uneven:
        for wall in feature.plain_parts:
            for part in shapely.get_parts(wall.footprint.shape):
                yield from _prism(Outline(part).starts, wall.bottom, wall.top, paint)
    elif feature.is_solid:
        yield from _prism(outline, feature.bottom, feature.top, paint)
        panel = feature.footprint.shape.buffer(-0.14, join_style="mitre")
        for part in shapely.get_parts(panel) if not panel.is_empty else ():
            yield _flat(shapely.get_coordinates(part), feature.top + 1e-4, _lit(paint, 0.88))
    else:
        yield _flat(outline, feature.bottom, _lit(paint, 0.8))
        yield from _undergrowth(feature, paint)


def figure_faces(figure: Figure, feet: float) -> Iterator[Face]:
    paint, base = _paint(figure, figure.side), figure.base
    outline = shapely.get_coordinates(shapely.orient_polygons(base.polygon(figure.at).simplify(0.01)))[:-1]
    if base.is_rectangular:
        yield from _prism(outline, feet, feet + figure.height, paint)
        return
    yield from _prism(outline, feet, feet + 0.12, DARK)
    yield _flat(figure.at + unit_vectors(16) * base.inradius * 0.86, feet + 0.121, (88, 104, 112))
    gun = np.array([[0.1, -0.05], [0.18, -0.05], [0.18, 0.46], [0.1, 0.46]])
    parts = (
        (unit_vectors(10) * (0.27, 0.16), 0.1, 0.8, paint),
        (gun, 0.6, 0.66, DARK),
        (unit_vectors(8) * 0.11, 0.8, 1, _lit(paint, 1.3)),
    )
    for shape, low, high, colour in parts:
        placed = turned(shape * base.inradius * 2, figure.heading + 90) + figure.at
        yield from _prism(placed, feet + low * figure.height, feet + high * figure.height, colour)


def _undergrowth(feature: Feature, paint: Colour) -> Iterator[Face]:
    """Yield flat dabs of leaves or ripples. There are no trees, as players move those aside for their figures."""
    random = np.random.default_rng(zlib.crc32(feature.piece.id.encode()))
    outline, is_area = feature.footprint, feature.kind == "area"
    spots = outline.centre + random.uniform(-1, 1, (int((70 if is_area else 8) * outline.reach**2), 2)) * outline.reach
    for spot in spots[outline.distance(spots) < -0.25]:
        shade = random.uniform(0.7, 1.6) if is_area else random.uniform(0.85, 1.05)
        dab = spot + unit_vectors(7, random.uniform(0, 1)) * random.uniform(0.08, 0.26)
        yield _flat(dab, feature.bottom + 1e-4, _lit(paint, shade))


def _prism(outline: Floats, bottom: float, top: float, paint: Colour) -> Iterator[Face]:
    heights = np.linspace(bottom, top, int((top - bottom) / BAND) + 2)
    for start, end in zip(outline, np.roll(outline, -1, axis=0), strict=True):
        colour = _lit(paint, 0.62 - 0.2 * float(left_of(direction(end - start)) @ SUN))
        for low, high in zip(heights[:-1], heights[1:] - 1e-5, strict=True):
            yield Face(np.array([[*start, low], [*end, low], [*end, high], [*start, high]]), colour)
    yield _flat(outline, top, paint)


def _flat(outline: Floats, z: float, colour: Colour) -> Face:
    return Face(np.column_stack([outline, np.full(len(outline), z)]), colour)


def _lit(paint: Colour, light: float) -> Colour:
    return tuple(float(channel * light) for channel in paint)


def _paint(piece: Record, usual: str) -> Colour:
    """Return the piece's own `colour`, which is given as #rrggbb, or else the default for its kind or side."""
    own = piece.extras.get("colour")
    return tuple(reversed(bytes.fromhex(own.removeprefix("#")))) if own else PAINTS[usual]
