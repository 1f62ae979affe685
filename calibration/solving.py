"""Finds the lens that best explains views of a board, as a pinhole or as a fisheye."""

from contextlib import suppress
from typing import NamedTuple

import cv2
import numpy as np
from pydantic import ValidationError
from scipy.optimize import least_squares
from scipy.spatial.transform import Rotation

from calibration.boards import BoardView
from calibration.lens import CalibrationError, Floats, Lens
from calibration.pose import solve_pose

GOOD_PINHOLE = 0.25
"""A fisheye is tried only if a pinhole is more than this many pixels out."""
CLEARLY_BETTER = 0.8
FISHEYE_FOCAL = 0.45
"""The first guess at a fisheye's focal length, over the picture's longer side."""


class Solution(NamedTuple):
    lens: Lens
    errors: Floats
    """Each view's error, in pixels."""
    turns: Floats
    """Each board's rotation vector, (N, 3)."""
    focal_doubt: float


def solve_lens(views: list[BoardView], image_size: tuple[int, int]) -> Solution | None:
    """Return the pinhole, unless it fits badly and a fisheye fits clearly better. Return None if neither fits."""
    best = None
    with suppress(cv2.error, ValidationError):
        best = _pinhole(views, image_size)
    error = (best.lens.rms_px or 0) if best else np.inf
    if error > GOOD_PINHOLE:
        with suppress(CalibrationError, ValidationError, np.linalg.LinAlgError):
            fisheye = _fisheye(views, image_size)
            if (fisheye.lens.rms_px or 0) < CLEARLY_BETTER * error:
                return fisheye
    return best


def _pinhole(views: list[BoardView], image_size: tuple[int, int]) -> Solution:
    points = [view.points.astype(np.float32) for view in views]
    pixels = [view.pixels.astype(np.float32) for view in views]
    rms, matrix, distortion, turns, _, spread, _, errors = cv2.calibrateCameraExtended(
        points, pixels, image_size, np.eye(3), np.zeros(5)
    )
    lens = Lens(
        image_size=image_size,
        camera_matrix=matrix.tolist(),
        distortion=distortion.ravel().tolist(),
        rms_px=round(rms, 3),
    )
    focal_doubt = float(spread.ravel()[0] / matrix[0, 0])
    return Solution(lens, np.asarray(errors, dtype=float).ravel(), np.reshape(turns, (-1, 3)), focal_doubt)


def _fisheye(views: list[BoardView], image_size: tuple[int, int]) -> Solution:
    """Fit with SciPy, as cv2.fisheye.calibrate does not say how well the focal length is fixed.

    Only k1 and k2 are fitted. The higher terms swing wildly wherever the board has not been.
    """
    guess = Lens.ideal(image_size, FISHEYE_FOCAL * max(image_size), (0, 0, 0, 0), "fisheye")
    poses = [solve_pose(guess, view.points.astype(float), view.pixels) for view in views]
    boards = [(*Rotation.from_matrix(each.rotation).as_rotvec(), *-each.rotation @ each.position) for each in poses]
    points, pixels = np.concatenate([view.points for view in views]), np.concatenate([view.pixels for view in views])
    view_of = np.repeat(np.arange(len(views)), [len(view.points) for view in views])

    def lens_of(unknowns: Floats) -> Lens:
        fx, fy, cx, cy, k1, k2 = unknowns[:6].tolist()
        matrix = (fx, 0.0, cx), (0.0, fy, cy), (0.0, 0.0, 1.0)
        return guess.model_copy(update={"camera_matrix": matrix, "distortion": (k1, k2, 0.0, 0.0)})

    def misses(unknowns: Floats) -> Floats:
        turns, shifts = np.hsplit(unknowns[6:].reshape(-1, 6), 2)
        rays = np.einsum("nij,nj->ni", Rotation.from_rotvec(turns).as_matrix()[view_of], points) + shifts[view_of]
        return (lens_of(unknowns).image_from_rays(rays) - pixels).ravel()

    (focal, _, cx), (_, _, cy), _ = guess.camera_matrix
    fit = least_squares(misses, np.array([focal, focal, cx, cy, 0, 0, *np.ravel(boards)]), x_scale="jac", max_nfev=40)
    squares, jacobian = np.square(fit.fun).reshape(-1, 2).sum(axis=1), np.asarray(fit.jac)
    lens = Lens.model_validate(dict(lens_of(fit.x)) | {"rms_px": round(float(np.sqrt(squares.mean())), 3)})
    focal_variance = np.linalg.inv(jacobian.T @ jacobian)[0, 0] * squares.sum() / (len(fit.fun) - len(fit.x))
    errors = np.sqrt(np.bincount(view_of, squares) / np.bincount(view_of))
    return Solution(lens, errors, fit.x[6:].reshape(-1, 6)[:, :3], float(np.sqrt(abs(focal_variance)) / fit.x[0]))
