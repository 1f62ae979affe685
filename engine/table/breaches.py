"""Cutting a way through a terrain piece."""

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from engine.table.arrays import Floats, direction, length, nearest_share, segment_distance, unit_vectors
from engine.table.features import Feature
from engine.table.records import Point
from engine.table.terrain import Opening, Terrain
from engine.table.walls import Run, runs_along, walls_on


def breached(feature: Feature, at: Floats, feet: float, width: float) -> list[Terrain]:
    """Return what is left of a piece after a breach.

    A building gets a hole in its wall. Any other piece is cut through, and its first part keeps the id.
    """
    piece, outline = feature.piece, feature.footprint
    start, end = min(outline.edges, key=lambda edge: _distance_to_wall(feature, at, *edge))
    along, span = direction(end - start), float(length(end - start))
    half = min(width, span) / 2
    middle = start + along * np.clip(nearest_share(at, start, end) * span, half, span - half)
    if feature.kind == "interior":
        sides = [(middle + side * half * along).round(3).tolist() for side in (-1, 1)]
        sill = max(feet - piece.elevation, 0)
        hole = Opening.model_validate(
            {"kind": "window", "from": sides[0], "to": sides[1], "sill": sill, "top": sill + width}
        )
        return [piece.model_copy(update={"openings": (*piece.openings, hole)})]
    inwards = 2 * outline.reach * np.array([-along[1], along[0]])
    slot = shapely.LineString([middle - 0.01 * inwards, middle + inwards]).buffer(width / 2, cap_style="flat")
    return _pieces(piece, outline.shape.difference(slot), middle[0])


def _distance_to_wall(feature: Feature, at: Floats, start: Floats, end: Floats) -> float:
    """Return the distance to what stands along one edge of a piece."""
    standing = runs_along(feature.piece, start, end) if feature.kind == "interior" else [Run(start, end, 0, 0)]
    return min((float(segment_distance(at, run.start, run.end)) for run in standing), default=np.inf)


def cut_through(piece: Terrain, at: Point, span: float, width: float) -> list[Terrain]:
    """Return what is left of a piece after a strip is taken out at that point, the shortest way across."""
    shape = shapely.Polygon(piece.outline)
    ways = [shapely.LineString([at - 200 * way, at + 200 * way]) for way in unit_vectors(12)[:6]]
    way = min(ways, key=lambda each: shape.intersection(each.buffer(width / 2)).area or shape.area)
    crossing = shape.intersection(way)
    middle = crossing.centroid if 0 < crossing.length <= span else shapely.Point(at)
    left = shape.difference(way.intersection(middle.buffer(span / 2)).buffer(width / 2, cap_style="flat"))
    # An outline cannot have a hole.
    has_a_hole = any(part.interiors for part in shapely.get_parts(left))
    return _pieces(piece, left.difference(way.buffer(0.005)) if has_a_hole else left, at[0])


def _pieces(piece: Terrain, shape: BaseGeometry, x: float) -> list[Terrain]:
    parts = [part for part in shapely.get_parts(shape) if part.area > 0.01]
    return [
        Terrain.model_validate(
            piece.as_json()
            | {
                "id": f"{piece.id[:60]} part {number + 1} at {x:.0f}" if number else piece.id,
                "name": piece.label,
                "outline": shapely.get_coordinates(part.exterior)[:-1].round(4).tolist(),
                "walls": list(walls_on(part, piece.walls)),
                "ladders": [ladder for ladder in piece.ladders if part.distance(shapely.Point(ladder)) < 0.1],
            }
        )
        for number, part in enumerate(parts)
    ]
