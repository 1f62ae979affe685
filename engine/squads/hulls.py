"""The shapes that a vehicle makes, standing, moving and wrecked."""

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from engine.squads.trips import Trip
from engine.squads.troops import SquadCombatant
from engine.squads.wrecks import Wreck
from engine.table.arrays import Floats, left_of
from engine.table.features import Feature
from engine.table.terrain import Terrain

HULL_MARGIN = 0.02
LINE_TOLERANCE = 0.5
"""A hull that was put down this far off its line is still on it."""


def forwards(headings: Floats | float) -> Floats:
    return np.stack([-np.sin(np.radians(headings)), np.cos(np.radians(headings))], axis=-1)


def bearings(origins: Floats, headings: Floats | float, points: Floats) -> Floats:
    """Return the bearing of each point, in degrees to the left of the heading."""
    offsets = points - origins
    return np.asarray((np.degrees(np.arctan2(-offsets[..., 0], offsets[..., 1])) - headings + 180) % 360 - 180)


def hulls(vehicle: SquadCombatant, at: Floats, headings: Floats) -> NDArray[np.object_]:
    base, ahead = vehicle.stance.base, forwards(headings)
    if base.is_round:
        return np.asarray(shapely.buffer(shapely.points(at), base.radius, quad_segs=6))
    across, along = base.upright_corners.T[..., None]
    return np.asarray(shapely.polygons(at[:, None] + along * ahead[:, None] - across * left_of(ahead)[:, None]))


def swept_area(vehicle: SquadCombatant, trip: Trip) -> BaseGeometry:
    track = shapely.LineString([point[:2] for point in trip.path]).buffer(vehicle.stance.base.inradius)
    (hull,) = hulls(vehicle, np.array([trip.end[:2]]), np.array([trip.heading or 0]))
    return shapely.union_all([track, hull]).buffer(-HULL_MARGIN)


def hatch(vehicle: SquadCombatant) -> Floats:
    back = -forwards(vehicle.figure.heading)
    return np.asarray(vehicle.figure.at + back * (vehicle.stance.base.extent(back) + 0.6))


def is_no_place_to_stop(feature: Feature) -> bool:
    return (feature.is_solid or feature.piece.impassable) and not feature.slope


def wreck_of(vehicle: SquadCombatant) -> Terrain:
    hull = vehicle.outline().simplify(0.05)
    return Terrain.model_validate(
        {
            "id": f"wreck of {vehicle.id}"[:80],
            "name": "wreck",
            "kind": "block",
            "outline": shapely.get_coordinates(hull)[:-1].round(3).tolist(),
            "height": vehicle.figure.height + vehicle.figure.position[2],
            "climbable": False,
            **Wreck(wreck_of=vehicle.id).as_json(),
        }
    )
