"""A made-up camera over a table."""

import cv2
import numpy as np

from calibration.lens import Lens
from calibration.pose import Pose

BARREL = (-0.09, 0.03, 0.0005, -0.0004, 0.0)
SURROUND = 2.5


def overhead(
    size: tuple[float, float], pixels_per_inch: float = 56, height: float = 52, tilt: float = 4, roll: float = 1.5
) -> Pose:
    """Make a pose aimed at the table's middle from `tilt` degrees off vertical, with a picture just large enough."""
    looking_down = np.diag([1.0, -1, -1])
    lean, spin = (cv2.Rodrigues(np.radians(axis))[0] for axis in ([0.6 * tilt, 0.8 * tilt, 0], [0, 0, roll]))
    rotation = np.asarray(spin @ lean @ looking_down, dtype=np.float64)
    position = np.array([size[0] / 2, size[1] / 2, 0]) - rotation[2] * height / -rotation[2, 2]
    corners = np.array([[x, y, 0] for x in (-SURROUND, size[0] + SURROUND) for y in (-SURROUND, size[1] + SURROUND)])
    seen = (corners - position) @ rotation.T
    focal = pixels_per_inch * height
    width, depth = np.ceil(np.abs(seen[:, :2] / seen[:, 2:]).max(axis=0) * focal / 8).astype(int) * 16
    return Pose(Lens.ideal((int(width), int(depth)), focal, BARREL), rotation, position)
