"""Finds the camera's pose from the table's four corners, as a person marks them on a photo."""

import numpy as np

from calibration.lens import CalibrationError, Floats, Lens
from calibration.optics import DEFAULT_FOCAL
from calibration.pose import Pose, solve_pose

ZOOMS = np.geomspace(0.5, 3, 37)
"""The focal lengths to try, as multiples of the default: from a phone's ultra-wide lens to its short telephoto."""
ZOOM_PENALTY = 0.1
"""An unusual lens is chosen only if it removes this many inches of residual for each factor of e."""
MAX_RESIDUAL = 0.03
"""The largest residual that is accepted, as a share of the table's longer side."""


def pose_from_corners(image_size: tuple[int, int], size: tuple[float, float], pixels: Floats) -> tuple[Pose, float]:
    """Return the pose, and the inches by which the worst corner is out.

    `pixels`, (4, 2), holds the near left, near right, far right and far left corners.
    """
    sides = np.roll(pixels, -1, axis=0) - pixels
    turns = sides[:, 0] * np.roll(sides[:, 1], -1) - sides[:, 1] * np.roll(sides[:, 0], -1)
    if not (turns < 0).all():
        raise CalibrationError("the corners are out of order; from near left they go anticlockwise round the table")
    corners = np.array([(0, 0, 0), (size[0], 0, 0), (*size, 0), (0, size[1], 0)], dtype=float)
    lenses = (Lens.ideal(image_size, zoom * DEFAULT_FOCAL * max(image_size)) for zoom in ZOOMS)
    poses = [solve_pose(lens, corners, pixels) for lens in lenses]
    residuals = [np.linalg.norm(pose.table_from_image(pixels) - corners[:, :2], axis=1).max() for pose in poses]
    best = int(np.hypot(residuals, ZOOM_PENALTY * np.log(ZOOMS)).argmin())
    if not residuals[best] <= MAX_RESIDUAL * max(size):
        raise CalibrationError("those corners do not make a table of that shape; check them, and the table's size")
    return poses[best], float(residuals[best])
