"""OpenCV's two models of how a lens bends the picture. Points, (..., 2), are in focal lengths from the lens's axis."""

from functools import lru_cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]

UNDISTORT_UNTIL = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 40, 1e-9)
WIDEST_ANGLE = np.radians(85)
LEAST_SLOPE = 0.1


class Pinhole:
    """The usual model. Its terms are k1, k2, p1, p2, k3 to k6, s1 to s4, and the sensor's tilts about x and y."""

    def __init__(self, terms: tuple[float, ...]) -> None:
        self._terms = (*terms, *[0.0] * 14)[:14]

    def distorted(self, rays: Floats) -> Floats:
        """Project directions, (..., 3). cv2.projectPoints does the same, but spends most of its time on a Jacobian."""
        k1, k2, p1, p2, k3, k4, k5, k6, s1, s2, s3, s4, tilt_x, tilt_y = self._terms
        x, y = rays[..., 0] / rays[..., 2], rays[..., 1] / rays[..., 2]
        r2 = x * x + y * y
        radial = (1 + r2 * (k1 + r2 * (k2 + r2 * k3))) / (1 + r2 * (k4 + r2 * (k5 + r2 * k6)))
        u = x * radial + 2 * p1 * x * y + p2 * (r2 + 2 * x * x)
        v = y * radial + 2 * p2 * x * y + p1 * (r2 + 2 * y * y)
        if s1 or s2 or s3 or s4:
            u, v = u + r2 * (s1 + r2 * s2), v + r2 * (s3 + r2 * s4)
        if tilt_x or tilt_y:
            (cos_x, cos_y), (sin_x, sin_y) = np.cos([tilt_x, tilt_y]).tolist(), np.sin([tilt_x, tilt_y]).tolist()
            depth = sin_y * u - cos_y * sin_x * v + cos_y * cos_x
            u, v = cos_x * u / depth, (cos_y * v - sin_x * sin_y * u) / depth
        return np.stack([u, v], axis=-1)

    def undistorted(self, points: Floats) -> Floats:
        """Return the x and y at which each point's ray reaches z = 1."""
        if not points.size:
            return points
        # OpenCV 5 merged the iterating variant into the plain one.
        undistort, same = getattr(cv2, "undistortPointsIter", cv2.undistortPoints), np.eye(3)
        flat, terms = points.reshape(-1, 1, 2), np.array(self._terms)
        return np.reshape(undistort(flat, same, terms, R=same, P=same, criteria=UNDISTORT_UNTIL), points.shape)

    def turned(self) -> tuple[float, ...]:
        """Return the terms for the picture turned a quarter clockwise. With both tilts, it is right to first order."""
        k1, k2, p1, p2, k3, k4, k5, k6, s1, s2, s3, s4, tilt_x, tilt_y = self._terms
        return k1, k2, p2, -p1, k3, k4, k5, k6, -s3, -s4, s1, s2, -tilt_y, tilt_x


class Fisheye:
    """The equidistant model, in which a point's radius is a polynomial of its ray's angle, with terms k1 to k4.

    Past `WIDEST_ANGLE`, or where the polynomial levels off, it carries on as a pinhole would. So what is out of view
    never folds back into the picture, and the dark corners outside the lens's circle still have rays.
    """

    def __init__(self, terms: tuple[float, ...]) -> None:
        self._terms = terms
        angles = np.linspace(0, WIDEST_ANGLE, 8192)
        radii = self._radius(angles)
        slopes = np.gradient(radii, angles)
        last = max(1, min(np.flatnonzero(slopes < LEAST_SLOPE), default=len(angles) - 1))
        self._angles, self._radii = angles[: last + 1], radii[: last + 1]
        self._edge = float(np.tan(angles[last]))
        self._slope_outside = float(max(slopes[last], LEAST_SLOPE) * np.cos(angles[last]) ** 2)

    def distorted(self, rays: Floats) -> Floats:
        """Project directions, (..., 3)."""
        off_axis = np.maximum(np.hypot(rays[..., 0], rays[..., 1]), 1e-12)
        tangent = off_axis / np.maximum(rays[..., 2], 1e-4 * off_axis)
        inside = np.minimum(tangent, self._edge)
        radius = self._radius(np.arctan(inside)) + self._slope_outside * (tangent - inside)
        return np.asarray(rays[..., :2] * (radius / off_axis)[..., None])

    def undistorted(self, points: Floats) -> Floats:
        """Return the x and y at which each point's ray reaches z = 1."""
        radius = np.maximum(np.hypot(points[..., 0], points[..., 1]), 1e-12)
        outside = np.maximum(radius - self._radii[-1], 0)
        tangent = np.tan(np.interp(radius, self._radii, self._angles)) + outside / self._slope_outside
        return np.asarray(points * (tangent / radius)[..., None])

    def turned(self) -> tuple[float, ...]:
        """Return the terms for the picture turned a quarter, which are the same."""
        return self._terms

    def _radius(self, angle: Floats) -> Floats:
        k1, k2, k3, k4 = self._terms
        square = angle * angle
        return angle * (1 + square * (k1 + square * (k2 + square * (k3 + square * k4))))


@lru_cache(maxsize=8)
def distortion_of(model: str, terms: tuple[float, ...]) -> Pinhole | Fisheye:
    return Fisheye(terms) if model == "fisheye" else Pinhole(terms)
