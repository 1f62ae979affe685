"""How far out the doubt about the camera's pose and lens may put each place on and above the table."""

import math
from collections.abc import Sequence

import numpy as np

from calibration.pose import Pose

STEPS = 10
ROOF_HEIGHT = 4
"""Errors are worked out on the table and at this height, and grow evenly with height."""
STANDARD_ERRORS = 2
"""An uncertainty is this many times the root mean square error, which takes in about 95% of errors."""


class ErrorMap:
    def __init__(self, best: Pose, others: Sequence[Pose], step: float, size: tuple[float, float]) -> None:
        """Map a table's errors. Each of the `others` is `step` standard errors from `best`, in an independent way."""
        self._cell = size[0] / STEPS, size[1] / STEPS
        xs, ys = (np.linspace(0, side, STEPS + 1) for side in size)
        z, x, y = np.meshgrid([0, ROOF_HEIGHT], xs, ys, indexing="ij")
        pixels = best.image_from_table(np.stack([x, y, z], axis=-1))
        rays = {lens: lens.rays_from_image(pixels) for lens in {pose.lens for pose in (best, *others)}}
        here, *there = (pose.table_from_camera(rays[pose.lens], z) @ [1, 1j] for pose in (best, *others))
        shifts = np.stack([each - here for each in there], axis=-1) / step
        low, gain = shifts[0], (shifts[1] - shifts[0]) / ROOF_HEIGHT
        terms = np.real([low * low.conj(), 2 * low * gain.conj(), gain * gain.conj()]).sum(axis=-1)
        self._variances: list[list[list[float]]] = np.moveaxis(terms, 0, -1).tolist()
        """By column and row, the mean square error as a quadratic in the height."""

        along_x, along_y = (np.gradient(shifts, cell, axis=axis) for axis, cell in enumerate(self._cell, 1))
        growth = np.asarray(along_x.real + along_y.imag) / 2
        self.size_error = float(np.sqrt(np.square(growth[1] - growth[0].mean(axis=(0, 1))).sum(axis=-1).mean()))
        """The standard error in the size of something on a roof, as a share of that of its like on the table."""

    def at(self, x: float, y: float, z: float) -> float:
        """Return the uncertainty, in inches, of the x and y of a point at this height."""
        column, row = (min(max(round(along / cell), 0), STEPS) for along, cell in zip((x, y), self._cell, strict=True))
        constant, linear, square = self._variances[column][row]
        return STANDARD_ERRORS * math.sqrt(max(constant + z * (linear + z * square), 0))
