"""Collects the known lengths that the pieces' tags mark out, for surveying the table."""

import math
from collections.abc import Iterable, Iterator
from itertools import combinations

import numpy as np

from calibration.survey import KnownLengths
from engine.table.arrays import Floats
from vision.locating.fitting import TAG_PLACING_ERROR, Fit
from vision.locating.locator import Location

FLATNESS = 0.003
"""The standard error of a length across a tag that is not quite flat or at its level, as a share of that length."""


def known_lengths(locations: Iterable[Location]) -> KnownLengths:
    rows = [row for location in locations if location.fit for row in _lengths_of(location.fit)]
    ends, numbers = np.array([row[0] for row in rows]), np.array([row[1:] for row in rows])
    return KnownLengths(ends.reshape(-1, 2, 2), *numbers.reshape(-1, 3).T)


def _lengths_of(fit: Fit) -> Iterator[tuple[Floats, float, float, float]]:
    """Yield the lengths across each tag and between twin tabs, as ends, (2, 2), height, length and error."""
    sure = [pair for pair in fit.pairs if pair.rectified.detection.sure]
    for mount, rectified, *_ in sure:
        corners, side = rectified.detection.corners, abs(mount.side)
        middles = (corners + np.roll(corners, -1, axis=0)) / 2
        down, across = middles[[0, 2]], middles[[1, 3]]
        # A tab curls up about its root, which leaves only its width as it was printed.
        width = across if abs(mount.to_root.imag) > abs(mount.to_root.real) else down
        for ends in [width] if mount.is_a_tab else [down, across]:
            yield ends, fit.z + mount.lift, side, side * math.hypot(rectified.noise, FLATNESS)
    for one, other in combinations((pair for pair in sure if pair.mount.is_a_tab), 2):
        middles = np.array([pair.rectified.detection.corners.mean(axis=0) for pair in (one, other)])
        yield middles, fit.z, abs(one.mount.centre - other.mount.centre), TAG_PLACING_ERROR
