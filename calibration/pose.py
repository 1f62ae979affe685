"""Where the camera hangs over the table, and the mappings between picture and table that follow."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.lens import CalibrationError, Floats, Lens


@dataclass(frozen=True, eq=False)
class Pose:
    """A camera over the table. A table point p, in inches, is at `rotation @ (p - position)` in the camera's frame."""

    lens: Lens
    rotation: Floats
    position: Floats

    def image_from_table(self, points: Floats) -> Floats:
        """Project table points, (..., 3), to pixels, (..., 2)."""
        return self.lens.image_from_rays((points - self.position) @ self.rotation.T.astype(points.dtype))

    def rays_from_image(self, pixels: Floats) -> Floats:
        """Turn pixels, (..., 2), into directions in the table's frame, (..., 3), that each fall by one inch."""
        rays = self.lens.rays_from_image(pixels) @ self.rotation
        return rays / -rays[..., 2:]

    def table_from_rays(self, rays: Floats, z: Floats | float) -> Floats:
        """Return the x and y, (..., 2), at which rays, (..., 3), reach height z, a number or (...)."""
        return np.asarray(self.position[:2] + rays[..., :2] * (self.position[2] - np.asarray(z)[..., None]))

    def table_from_image(self, pixels: Floats, z: Floats | float = 0.0) -> Floats:
        """Return the x and y, (..., 2), of what each pixel, (..., 2), shows, if that is at height z."""
        return self.table_from_camera(self.lens.rays_from_image(pixels), z)

    def table_from_camera(self, rays: Floats, z: Floats | float) -> Floats:
        """Return the x and y, (..., 2), at which rays in the camera's frame, (..., 3), reach height z."""
        turned = rays @ self.rotation
        return self.table_from_rays(turned / -turned[..., 2:], z)

    def pixels_per_inch(self, points: Floats) -> Floats:
        """Return the picture's scale along x and y, (..., 2), for something flat at each point, (..., 3)."""
        nudged = self.image_from_table(points[..., None, :] + 0.01 * np.eye(3)[:2])
        return np.asarray(np.linalg.norm(nudged - self.image_from_table(points)[..., None, :], axis=-1) / 0.01)


def solve_pose(lens: Lens, points: Floats, pixels: Floats) -> Pose:
    """Find the pose from points on the table, (N, 3), and the pixels that show them, (N, 2)."""
    rays, points = np.ascontiguousarray(lens.rays_from_image(pixels)[:, :2]), np.ascontiguousarray(points)
    try:
        found, turn, shift = cv2.solvePnP(points, rays, np.eye(3), None, flags=cv2.SOLVEPNP_SQPNP)
        turn, shift = cv2.solvePnPRefineLM(points, rays, np.eye(3), np.zeros(5), turn, shift)
    except cv2.error:
        found = False
    if not found:
        raise CalibrationError("no camera position fits the anchors")
    rotation = np.asarray(cv2.Rodrigues(turn)[0], dtype=np.float64)
    return Pose(lens, rotation, -rotation.T @ shift.ravel())
