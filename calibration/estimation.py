"""The camera's pose as the anchors give it, and what is known of its errors."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from calibration.error_map import ErrorMap
from calibration.lens import Floats, Lens
from calibration.optics import Optics
from calibration.pose import Pose, solve_pose


class RoughPose(NamedTuple):
    pose: Pose
    residual: float
    """The inches between the worst anchor corner and where it should be."""


@dataclass(frozen=True, eq=False)
class PoseEstimate:
    """The result of a survey of the table."""

    pose: Pose
    print_scale: float
    """The tags' apparent size over their size in the kit."""
    placing: float
    """The standard error, in inches along each axis, with which the anchors seem to have been put down."""
    errors: ErrorMap


def rough_pose(optics: Optics, image_size: tuple[int, int], corners: Floats, pixels: Floats) -> RoughPose:
    """Find the pose with the lens as it is given or guessed, and the anchors exactly in their places.

    `corners`, (A, 4, 3), are the anchors' corners on the table, and `pixels`, (A, 4, 2), show them.
    """
    flat = corners.reshape(-1, 3), pixels.reshape(-1, 2)
    pose = solve_pose(optics.first_guess(image_size), *flat)
    if optics.height and not optics.lens and pose.position[2] > 0:
        focal = np.clip(pose.lens.focal_px * optics.height / pose.position[2], 50, 1e5)
        pose = solve_pose(Lens.ideal(image_size, float(focal)), *flat)
    return RoughPose(pose, residual_of(pose, corners, pixels))


def residual_of(pose: Pose, corners: Floats, pixels: Floats) -> float:
    """Return the inches between the worst anchor corner and where it should be."""
    if pose.position[2] <= 0:
        return np.inf
    return float(np.linalg.norm(pose.table_from_image(pixels) - corners[..., :2], axis=-1).max())
