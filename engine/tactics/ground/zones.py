"""Clouds, marked areas and tokens, which lie on the table as terrain that hinders nobody unless it says so."""

from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any

import shapely
from shapely.geometry.base import BaseGeometry

from engine.play.facts import Set
from engine.squads.trips import Trip
from engine.table.pieces import Table
from engine.table.records import Point
from engine.table.terrain import Terrain
from engine.tactics.battlefield import Battlefield
from engine.tactics.terrain_fields import Fog
from engine.tactics.troops.combatant import Combatant
from engine.tactics.troops.units import Unit

CLOUD = 2
TOKEN = 0.4


def zone(table: Table, shape: shapely.Polygon, name: str, marker: str = "zone", **fields: Any) -> Terrain:
    taken = {piece.id for piece in table.terrain}
    key = next(each for number in count(1) if (each := f"{name[:60]} {number}") not in taken)
    outline = shapely.get_coordinates(shape.exterior)[:-1].round(3).tolist()
    return Terrain.model_validate(
        {"id": key, "name": name[:80], "kind": "field", "outline": outline, "marker": marker} | fields
    )


def disc(point: Point, radius: float) -> shapely.Polygon:
    return shapely.Point(point).buffer(radius, quad_segs=4)


def token(table: Table, point: Point, name: str, **fields: Any) -> Terrain:
    return zone(table, disc(point, TOKEN), name, "token", **fields)


def cloud(field: Battlefield, point: Point, name: str, radius: float = CLOUD, **fields: Any) -> Terrain:
    """Build a cloud that blocks sight. Indoors it stops at the walls."""
    shape = disc(point, field.far(radius))
    for building in (each.footprint.shape for each in field.land.rooms):
        if building.contains(shapely.Point(point)):
            shape = max(shapely.get_parts(shape.intersection(building)), key=lambda part: part.area)
    return Fog(fog=True).on(zone(field.table, shape, name, "cloud", **fields))


def without(table: Table, gone: Iterable[Terrain], text: str) -> Set:
    ids = {piece.id for piece in gone}
    return Set.terrain((piece for piece in table.terrain if piece.id not in ids), text)


def shape_of(piece: Terrain) -> shapely.Polygon:
    return shapely.Polygon(piece.outline)


def touching(unit: Unit, trips: Sequence[Trip], shape: BaseGeometry) -> list[Combatant]:
    """Return the unit's figures that touch a shape during those moves."""
    paths = {
        trip.figure: shapely.LineString([point[:2] for point in trip.path]) for trip in trips if trip.goes_somewhere
    }
    return [
        each
        for each in unit.combatants
        if each.id in paths and shape.distance(paths[each.id]) < each.stance.base.inradius
    ]
