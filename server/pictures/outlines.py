"""Flat outlines that stand for a figure and for trees. Each is one wide and one tall, and stands on the origin."""

import numpy as np
import shapely

from engine.table.arrays import Floats


def _limb(thickness: float, *joints: tuple[float, float]) -> shapely.Polygon:
    return shapely.LineString(joints).buffer(thickness / 2, quad_segs=3)


def _trooper() -> Floats:
    """Draw a figure with its feet apart and a rifle across its chest."""
    parts = [
        shapely.Point(0, 1.11).buffer(0.105, quad_segs=5),
        shapely.Polygon([(-0.15, 0.95), (0.15, 0.95), (0.1, 0.6), (-0.1, 0.6)]).buffer(0.04, quad_segs=2),
        _limb(0.1, (0, 0.95), (0, 1.05)),
        _limb(0.14, (-0.07, 0.6), (-0.15, 0.35), (-0.2, 0.11)),
        _limb(0.14, (0.07, 0.6), (0.17, 0.36), (0.19, 0.11)),
        _limb(0.09, (-0.19, 0.085), (-0.28, 0.085)),
        _limb(0.09, (0.18, 0.085), (0.27, 0.085)),
        _limb(0.115, (-0.18, 0.92), (-0.26, 0.74), (-0.1, 0.67)),
        _limb(0.115, (0.18, 0.92), (0.23, 0.74), (0.25, 0.82)),
        _limb(0.08, (-0.27, 0.6), (0.29, 0.91)),
        _limb(0.036, (0.29, 0.92), (0.43, 0.998)),
    ]
    return np.asarray(_ring(parts) / (1, 1.25))


def _ring(parts: list[shapely.Polygon]) -> Floats:
    return shapely.get_coordinates(shapely.get_exterior_ring(shapely.union_all(parts).simplify(0.002)))[:-1]


def _puffs(*circles: tuple[float, float, float]) -> Floats:
    return _ring([shapely.Point(x, y).buffer(radius, quad_segs=5) for x, y, radius in circles])


TROOPER = _trooper()
CROWN = _puffs(
    (0.02, 0.8, 0.2), (-0.2, 0.64, 0.18), (0.22, 0.62, 0.19), (-0.3, 0.42, 0.19), (0.3, 0.4, 0.19), (0, 0.45, 0.24)
)
TRUNK = np.array([(-0.05, 0), (0.05, 0), (0.03, 0.3), (-0.03, 0.3)])
PUFF = _puffs((0, 0.66, 0.3), (-0.22, 0.36, 0.28), (0.22, 0.34, 0.28), (0, 0.26, 0.25))
VEHICLE = _ring(
    [
        _limb(0.2, (-0.34, 0.16), (0.34, 0.16)),
        shapely.Polygon([(-0.46, 0.3), (-0.42, 0.56), (0.3, 0.56), (0.46, 0.36), (0.4, 0.2), (-0.4, 0.2)]),
        shapely.Polygon([(-0.26, 0.55), (-0.21, 0.86), (0.05, 0.86), (0.14, 0.55)]),
        shapely.box(0, 0.68, 0.44, 0.75),
    ]
)
