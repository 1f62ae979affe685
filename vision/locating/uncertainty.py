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


def place_error(fit: Fit, *, is_raised: bool) -> float:
    """Return the inches by which a piece's origin may be out. If it `is_raised`, its tags' size gave its height."""
    seen = sum(_centre_error(pair) ** -2 for pair in fit.pairs) ** -0.5
    rise, sigma = fit.rise
    is_aloft = fit.z + max(pair.mount.lift for pair in fit.pairs) > SAME_LEVEL
    height = RULER_ERROR if is_aloft else 0
    if is_raised:
        height = STANDARD_ERRORS * sigma
    elif rise > STANDARD_ERRORS * sigma:
        # It may be on something low that has no tag.
        height = rise
    slant = abs(fit.pairs[0].rectified.centre)
    return math.hypot(MOUNTING_ERROR, STANDARD_ERRORS * seen, swing(fit, [0]), slant * height)


def swing(fit: Fit, points: Sequence[complex]) -> float:
    """Return the inches by which the error in its heading may move the furthest of these points of a piece."""
    weights = [1 / (TAG_PLACING_ERROR**2 + _centre_error(pair) ** 2) for pair in fit.pairs]
    middle = sum(weight * pair.mount.root for weight, pair in zip(weights, fit.pairs, strict=True)) / sum(weights)
    firmness = sum(
        weight * abs(pair.mount.root - middle) ** 2 + pair.rectified.noise**-2
        for weight, pair in zip(weights, fit.pairs, strict=True)
    )
    return STANDARD_ERRORS * max(abs(point - middle) for point in points) / math.sqrt(firmness)


def _centre_error(pair: Pair) -> float:
    """Return the root mean square error of a tag's place. It is the mean of the edges whose difference is the width."""
    return pair.rectified.noise * abs(pair.side) / math.sqrt(2)
