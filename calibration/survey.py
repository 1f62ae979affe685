"""Surveys the table: fits the camera's pose, and its lens if that is not calibrated, to all that is in view.

A hand put the anchors down, so their places only tie the result to the table. How carefully it did so is judged from
how well their places and turns agree. Printed lengths are far more exact: they must look the same all over the table,
which fixes the camera's tilt. Seen from above, a flat table fixes only the focal length over the camera's height. The
rest of a lens shows in the lengths too: near the middle against near the corners, and on roofs against on the ground.
"""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

import cv2
import numpy as np
from scipy.optimize import least_squares

from calibration.error_map import ErrorMap
from calibration.estimation import PoseEstimate
from calibration.lens import Floats, Lens
from calibration.optics import Optics
from calibration.pose import Pose

# The standard errors of the priors.
ANCHOR_PLACING, PLACING_WEIGHT = 0.015, 1
"""How far out a careful hand puts an anchor, in inches, and for how many measurements of that the prior counts."""
TAPE = 0.4
PRESET_FOCAL, GUESSED_FOCAL = 0.02, 0.35
BARREL = 0.1, 0.04
OFF_CENTRE = 0.012
"""The distance of the lens's axis from the middle of the picture, as a share of its width."""
PRINT_SCALE = 0.03
ANCHOR_BIAS = 0.01
"""The share by which all the anchors may read too large, as they do with narrow margins."""
ANCHOR_FLATNESS, ANCHOR_EDGE = 0.0015, 0.15
"""The error in one anchor's diagonal: as a share of it, and in pixels."""

ON_THE_TABLE = 0.25
"""Lengths under this height give the print's scale, as no typed height can falsify them."""
PERTURBATION = 0.1


class KnownLengths(NamedTuple):
    """Printed lengths lying flat: the pixels of their ends, (N, 2, 2), and their heights, lengths and errors, (N,)."""

    ends: Floats
    z: Floats
    length: Floats
    sigma: Floats


class Survey:
    """One least-squares problem.

    Its unknowns are the camera's turn and shift, the print's scale, the anchors' bias, and five of an unknown lens.
    """

    def __init__(
        self, start: Pose, optics: Optics, corners: Floats, pixels: Floats, more: KnownLengths | None = None
    ) -> None:
        """`corners`, (A, 4, 3), are where the anchors' corners should be, and `pixels`, (A, 4, 2), show them."""
        self._start, self._optics, self._anchors = start, optics, corners[..., :2] @ [1, 1j]
        self._expected_focal = optics.first_guess(start.lens.image_size).focal_px
        lengths = _diagonals(self._anchors, pixels)
        self._lengths = KnownLengths(*map(np.concatenate, zip(lengths, more, strict=True))) if more else lengths
        self._rays_through = lru_cache(maxsize=8)(lambda lens: lens.rays_from_image(self._lengths.ends))

    def solve(self, size: tuple[float, float], placing: float = ANCHOR_PLACING) -> PoseEstimate:
        """Survey a table of this size. `placing` is a first guess at how well the anchors were put down."""
        unknowns, rows = np.zeros(8 if self._optics.lens else 13), 3 * len(self._anchors)
        for _ in range(3):
            errors, assumed = partial(self._errors, placing=placing), placing
            fit = least_squares(errors, unknowns, _slopes_of(errors), method="lm", xtol=1e-4, ftol=1e-2, max_nfev=30)
            unknowns, jacobian = fit.x, np.array(fit.jac)
            # The fit takes up some of the anchors' errors, so fewer are left to judge by than were measured.
            spare = rows - np.square(np.linalg.qr(jacobian)[0][:rows]).sum()
            squares = np.square(assumed * fit.fun[:rows]).sum() + PLACING_WEIGHT * ANCHOR_PLACING**2
            # The expected variance, given so few measurements, has two degrees of freedom less.
            placing = float(np.sqrt(squares / max(spare + PLACING_WEIGHT - 2, 1)))
            if placing < 1.5 * assumed:
                break
        jacobian[:rows] *= assumed / placing
        strengths, axes = np.linalg.eigh(jacobian.T @ jacobian)
        steps = PERTURBATION * (axes / np.sqrt(np.maximum(strengths, 1))).T
        best, others = self._pose(unknowns), [self._pose(unknowns + step) for step in steps]
        ends = self._ends(best)
        scales = np.abs(ends[:, 0] - ends[:, 1]) / self._lengths.length
        print_scale = float(np.median(scales[self._lengths.z < ON_THE_TABLE]))
        return PoseEstimate(best, print_scale, placing, ErrorMap(best, others, PERTURBATION, size))

    def _pose(self, unknowns: Floats) -> Pose:
        """Build a pose. The zoom scales the height and the distortion too, so it leaves the table as it looks."""
        start, lens, zoom = self._start, self._optics.lens, 1.0
        if lens is None:
            (log_zoom, k1, k2, dx, dy), (width, height) = unknowns[8:], start.lens.image_size
            zoom = np.exp(log_zoom)
            focal, cx, cy = zoom * start.lens.focal_px, (width - 1) / 2 + dx * width, (height - 1) / 2 + dy * width
            matrix = (focal, 0.0, cx), (0.0, focal, cy), (0.0, 0.0, 1.0)
            distortion = k1 * zoom**2, k2 * zoom**4, 0.0, 0.0, 0.0
            lens = Lens.model_construct(image_size=(width, height), camera_matrix=matrix, distortion=distortion)
        position = (start.position + unknowns[3:6] * start.position[2]) * (1, 1, zoom)
        return Pose(lens, cv2.Rodrigues(unknowns[:3])[0] @ start.rotation, position)

    def _ends(self, pose: Pose) -> Floats:
        """Return where the lengths' ends lie on the table, (N, 2), as complex numbers."""
        return np.asarray(pose.table_from_camera(self._rays_through(pose.lens), self._lengths.z[:, None]) @ [1, 1j])

    def _errors(self, unknowns: Floats, placing: float) -> Floats:
        """Return every error in standard errors. The first three for each anchor are those of its placing."""
        pose, (scale, bias), count = self._pose(unknowns), unknowns[6:8], len(self._anchors)
        ends, lengths = self._ends(pose), self._lengths
        spans = ends[:, 0] - ends[:, 1]
        shifts = ends[: 2 * count].reshape(count, 4).mean(axis=1) - self._anchors.mean(axis=1)
        diagonals = self._anchors[:, :2] - self._anchors[:, 2:]
        turns = np.angle((spans[: 2 * count].reshape(count, 2) / diagonals).sum(axis=1))
        # A hand that puts each end of a card so far out also turns it by that over its width.
        swings = turns * np.abs(diagonals[:, 0]) / np.sqrt(2)
        expected = lengths.length * (1 + scale)
        expected[: 2 * count] *= 1 + bias
        return np.concatenate(
            [
                np.concatenate([shifts.real, shifts.imag, swings]) / placing,
                np.arcsinh((np.abs(spans) - expected) / lengths.sigma),
                [scale / PRINT_SCALE, bias / ANCHOR_BIAS],
                [] if self._optics.lens else self._lens_errors(pose, *unknowns[11:]),
            ]
        )

    def _lens_errors(self, pose: Pose, dx: float, dy: float) -> list[float]:
        optics = self._optics
        return [
            np.log(pose.lens.focal_px / self._expected_focal) / (PRESET_FOCAL if optics.preset else GUESSED_FOCAL),
            (pose.position[2] - optics.height) / TAPE if optics.height else 0,
            *np.array([*pose.lens.distortion[:2], dx, dy]) / (*BARREL, OFF_CENTRE, OFF_CENTRE),
        ]


def _slopes_of(errors: Callable[[Floats], Floats]) -> Callable[[Floats], Floats]:
    """Return the Jacobian as a function. It keeps its last result, as SciPy asks again at the same point."""
    at = lru_cache(maxsize=1)(lambda *unknowns: _slopes(errors, np.array(unknowns)))
    return lambda unknowns: at(*unknowns).copy()


def _slopes(errors: Callable[[Floats], Floats], unknowns: Floats) -> Floats:
    """Return the Jacobian. SciPy's own steps are so small that the error of undistorting would swamp them."""
    step, here = 1e-5, errors(unknowns)
    return np.column_stack([errors(unknowns + nudge) - here for nudge in step * np.eye(len(unknowns))]) / step


def _diagonals(anchors: Floats, pixels: Floats) -> KnownLengths:
    """Return both diagonals of each anchor, from its corners as complex numbers, (A, 4), and as pixels, (A, 4, 2)."""
    ends = pixels[:, [[0, 2], [1, 3]]].reshape(-1, 2, 2)
    inches = np.abs(anchors[:, :2] - anchors[:, 2:]).ravel()
    noise = np.hypot(ANCHOR_FLATNESS, ANCHOR_EDGE / np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1))
    return KnownLengths(ends, np.zeros_like(inches), inches, noise * inches)
