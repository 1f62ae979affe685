"""Collects the known lengths that the pieces' tags mark out, for refining an uncalibrated lens."""

import math
from collections.abc import Iterable, Iterator
from itertools import combinations

import numpy as np

from calibration.estimation import KnownLengths
from engine.table.arrays import Floats
from vision.locating.fitting import TAG_PLACING_ERROR, Fit
from vision.locating.locator import Location

FLAT, CURLING = 0.003, 0.03
"""The standard error of a tag's diagonal, as a share of it."""


def known_lengths(locations: Iterable[Location]) -> KnownLengths:
    rows = [row for location in locations if location.fit for row in _lengths_of(location.fit)]
    ends, numbers = np.array([row[0] for row in rows]), np.array([row[1:] for row in rows])
    return KnownLengths(ends.reshape(-1, 2, 2), *numbers.reshape(-1, 3).T)


def _lengths_of(fit: Fit) -> Iterator[tuple[Floats, float, float, float]]:
    """Yield each tag's diagonals and the span between twin tabs, as ends, (2, 2), height, length and error."""
    sure = [pair for pair in fit.pairs if pair.rectified.detection.sure]
    for mount, rectified, *_ in sure:
        diagonal = abs(mount.side) * math.sqrt(2)
        sigma = diagonal * math.hypot(rectified.noise, CURLING if mount.is_a_tab else FLAT)
        for ends in ([0, 2], [1, 3]):
            yield rectified.detection.corners[ends], fit.z + mount.lift, diagonal, sigma
    for one, other in combinations((pair for pair in sure if pair.mount.is_a_tab), 2):
        middles = np.array([pair.rectified.detection.corners.mean(axis=0) for pair in (one, other)])
        yield middles, fit.z, abs(one.mount.centre - other.mount.centre), TAG_PLACING_ERROR
