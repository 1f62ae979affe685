"""How far out a piece may be, from how well its own tags were seen. The survey's errors come on top.

Each figure is a distance that takes in about 95% of errors, and independent ones add as squares.
"""

import math
from collections.abc import Sequence

from calibration.error_map import STANDARD_ERRORS
from engine.table.features import SAME_LEVEL
from vision.locating.fitting import TAG_PLACING_ERROR, Fit, Pair

MOUNTING_ERROR = 0.018
"""A base may sit this many inches off the middle of its strip."""
RULER_ERROR = 0.08
"""A height that was measured with a ruler may be this many inches out."""


def errors_of(fit: Fit, extremes: Sequence[complex], *, is_raised: bool) -> tuple[float, float]:
    """Return the inches by which a piece's origin may be out, and by which its heading may move its `extremes`.

    If it `is_raised`, its tags' size gave its height.
    """
    errors = [_centre_error(pair) for pair in fit.pairs]
    seen = STANDARD_ERRORS * sum(error**-2 for error in errors) ** -0.5
    pivot, turn = _heading_error(fit, errors)
    place = math.hypot(MOUNTING_ERROR, seen, turn * abs(pivot), _parallax(fit, is_raised=is_raised))
    return place, turn * max(abs(point - pivot) for point in extremes)


def _parallax(fit: Fit, *, is_raised: bool) -> float:
    """Return the inches by which the doubt about its height may shift a piece."""
    rise, sigma = fit.rise
    is_aloft = fit.z + max(pair.mount.lift for pair in fit.pairs) > SAME_LEVEL
    height = RULER_ERROR if is_aloft else 0
    if is_raised:
        height = STANDARD_ERRORS * sigma
    elif rise > STANDARD_ERRORS * sigma:
        # It may be on something low that has no tag.
        height = rise
    return abs(fit.pairs[0].rectified.centre) * height


def _heading_error(fit: Fit, centre_errors: Sequence[float]) -> tuple[complex, float]:
    """Return the point of a piece about which its heading may be out, and by how many radians."""
    weights = [1 / (TAG_PLACING_ERROR**2 + error**2) for error in centre_errors]
    middle = sum(weight * pair.mount.root for weight, pair in zip(weights, fit.pairs, strict=True)) / sum(weights)
    firmness = sum(
        weight * abs(pair.mount.root - middle) ** 2 + pair.rectified.noise**-2
        for weight, pair in zip(weights, fit.pairs, strict=True)
    )
    return middle, STANDARD_ERRORS / math.sqrt(firmness)


def _centre_error(pair: Pair) -> float:
    """Return the root mean square error of a tag's place. It is the mean of the edges whose difference is the width."""
    return pair.rectified.noise * abs(pair.side) / math.sqrt(2)
