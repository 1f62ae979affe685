"""Estimates the camera's pose and lens from the anchors and from any other known lengths in view.

Seen from above, a flat table fixes only the focal length over the camera's height. The rest of an uncalibrated lens
shows in how large the tags look: near the middle against near the corners, and on roofs against on the ground.
"""

from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import cv2
import numpy as np
from scipy.optimize import approx_fprime, least_squares

from calibration.lens import Floats, Lens
from calibration.optics import Optics
from calibration.pose import Pose, solve_pose

# The standard errors of the priors.
ANCHOR_PLACING = 0.015
TAPE = 0.4
PRESET_FOCAL, GUESSED_FOCAL = 0.02, 0.35
BARREL = 0.1, 0.04
OFF_CENTRE = 0.012
"""The distance of the lens's axis from the middle of the picture, as a share of its width."""
PRINT_SCALE = 0.03
ANCHOR_SIZE = 0.004

PERTURBATION = 0.1


class KnownLengths(NamedTuple):
    """Printed lengths lying flat: the pixels of their ends, (N, 2, 2), and their heights, lengths and errors, (N,)."""

    ends: Floats
    z: Floats
    length: Floats
    sigma: Floats


@dataclass(frozen=True, eq=False)
class PoseEstimate:
    pose: Pose
    residual: float
    """The inches between the worst anchor corner and where it should be."""
    print_scale: float
    perturbed: tuple[Pose, ...] = ()
    """For an estimated lens, the best pose, then that pose moved `PERTURBATION` standard errors along each error axis.
    """

    def position_error(self, points: Floats) -> Floats:
        """Return how far out the x and y of points, (N, 3), may be, (N,).

        It is about two standard errors, in inches.
        """
        squares = np.full(len(points), ANCHOR_PLACING**2 / 2 + (self.residual / 3) ** 2)
        if self.perturbed:
            pixels = self.perturbed[0].image_from_table(points)
            for other in self.perturbed[1:]:
                shifts = other.table_from_image(pixels, points[:, 2]) - points[:, :2]
                squares += np.square(shifts / PERTURBATION).sum(axis=1)
        return np.asarray(2 * np.sqrt(squares))


def initial_estimate(optics: Optics, image_size: tuple[int, int], corners: Floats, pixels: Floats) -> PoseEstimate:
    """Estimate the pose with the lens as it is given or guessed. For a calibrated lens this is final.

    `corners`, (A, 4, 3), are the anchors' corners on the table, and `pixels`, (A, 4, 2), show them.
    """
    flat = corners.reshape(-1, 3), pixels.reshape(-1, 2)
    pose = solve_pose(optics.first_guess(image_size), *flat)
    if optics.height and not optics.lens and pose.position[2] > 0:
        focal = np.clip(pose.lens.focal_px * optics.height / pose.position[2], 50, 1e5)
        pose = solve_pose(Lens.ideal(image_size, float(focal)), *flat)
    return _with_residual(pose, corners, pixels)


def refined_estimate(
    rough: PoseEstimate, optics: Optics, corners: Floats, pixels: Floats, more: KnownLengths | None = None
) -> PoseEstimate:
    """Fit the lens as well as the pose. The arrays are as for `initial_estimate`."""
    start, size = rough.pose, rough.pose.lens.image_size
    diagonals = _diagonals(corners).ravel()
    diagonal_ends = pixels[:, [[0, 2], [1, 3]]].reshape(-1, 2, 2)
    lengths = KnownLengths(diagonal_ends, np.zeros_like(diagonals), diagonals, ANCHOR_SIZE * diagonals)
    if more:
        lengths = KnownLengths(*map(np.concatenate, zip(lengths, more, strict=True)))
    all_pixels = np.concatenate([pixels.reshape(-1, 2), lengths.ends.reshape(-1, 2)])
    heights = np.concatenate([np.zeros(4 * len(pixels)), np.repeat(lengths.z, 2)])
    expected_focal = optics.first_guess(size).focal_px

    def pose_of(unknowns: Floats) -> Pose:
        """Build a pose from the 12 unknowns.

        The zoom also scales the height and the distortion, so that alone it leaves the table's picture unchanged.
        """
        turn, shift, (log_zoom, k1, k2, dx, dy, _) = np.split(unknowns, [3, 6])
        zoom, (cx, cy) = np.exp(log_zoom), (np.array(size) - 1) / 2 + np.array([dx, dy]) * size[0]
        matrix = (zoom * start.lens.focal_px, 0.0, cx), (0.0, zoom * start.lens.focal_px, cy), (0.0, 0.0, 1.0)
        distortion = k1 * zoom**2, k2 * zoom**4, 0.0, 0.0, 0.0
        lens = Lens.model_construct(image_size=size, camera_matrix=matrix, distortion=distortion)
        position = (start.position + shift * start.position[2]) * (1, 1, zoom)
        return Pose(lens, cv2.Rodrigues(turn)[0] @ start.rotation, position)

    def errors(unknowns: Floats) -> Floats:
        pose, (dx, dy, scale) = pose_of(unknowns), unknowns[9:]
        anchors, ends = np.split(pose.table_from_image(all_pixels, heights), [4 * len(pixels)])
        placing = (anchors.reshape(-1, 4, 2) - corners[..., :2]).mean(axis=1) / ANCHOR_PLACING
        sizing = (np.linalg.norm(ends[::2] - ends[1::2], axis=1) - lengths.length * (1 + scale)) / lengths.sigma
        assumed = [
            np.log(pose.lens.focal_px / expected_focal) / (PRESET_FOCAL if optics.preset else GUESSED_FOCAL),
            (pose.position[2] - optics.height) / TAPE if optics.height else 0,
            *np.array([*pose.lens.distortion[:2], dx, dy, scale]) / (*BARREL, OFF_CENTRE, OFF_CENTRE, PRINT_SCALE),
        ]
        return np.concatenate([placing.ravel(), np.arcsinh(sizing), assumed])

    # SciPy's default steps are so small that the error of undistorting, which iterates, would swamp them.
    slopes = partial(approx_fprime, f=errors, epsilon=1e-4)
    fit = least_squares(errors, np.zeros(12), method="lm", jac=slopes, xtol=1e-4, max_nfev=30)
    jacobian = np.asarray(fit.jac)
    strengths, axes = np.linalg.eigh(jacobian.T @ jacobian)
    best, steps = pose_of(fit.x), PERTURBATION * (axes / np.sqrt(np.maximum(strengths, 1))).T
    return replace(_with_residual(best, corners, pixels), perturbed=(best, *(pose_of(fit.x + step) for step in steps)))


def _with_residual(pose: Pose, corners: Floats, pixels: Floats) -> PoseEstimate:
    seen = pose.table_from_image(pixels)
    residual = float(np.linalg.norm(seen - corners[..., :2], axis=-1).max()) if pose.position[2] > 0 else np.inf
    return PoseEstimate(pose, residual, float(np.median(_diagonals(seen) / _diagonals(corners))))


def _diagonals(squares: Floats) -> Floats:
    """Return the lengths of the diagonals, (N, 2), of squares, (N, 4, 2 or 3)."""
    return np.asarray(np.linalg.norm(squares[:, :2] - squares[:, 2:], axis=-1))
