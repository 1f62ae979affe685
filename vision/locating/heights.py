"""Measures how much higher or lower each building's top is than the kit says.

What lies on a roof that is higher is nearer the camera, and looks larger than its like elsewhere. The difference is a
fraction of a percent, as are the errors of printing and reading, so a length is compared only with those of its sort.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import median
from typing import NamedTuple

from calibration.estimation import PoseEstimate
from engine.table.features import SAME_LEVEL
from vision.locating.fitting import SIZE_BIAS, TAG_PLACING_ERROR, Fit, Measurement, Pair, weighted_mean

GUESSING = 0.25
"""The standard error, in inches, of the other pieces' typed heights."""
FLATNESS = 0.001
"""The standard error of a printed length, as a share of it."""
MIN_TAGS_FOR_NOISE = 6
ON_A_PIECE, ON_A_STRIP = "the span of a piece's tags", "the span of twin tabs"


class Rise(NamedTuple):
    inches: float
    sigma: float


class Standing(NamedTuple):
    """A piece's fit, and the id of the building on whose top its tags are, if they have at least that lift."""

    fit: Fit
    building: str | None
    least_lift: float = 0


class _Length(NamedTuple):
    sort: str | float
    """A kind of span, or a tag's size."""
    excess: float
    """The share by which it looks too long."""
    sigma: float
    drop: float
    building: str | None
    is_aloft: bool


def rises_of(standing: Sequence[Standing], estimate: PoseEstimate) -> dict[str, Rise]:
    """Return the rise of each building that has a tag on its top, by its id."""
    flat = [pair for each in standing for pair in each.fit.pairs if not pair.mount.is_a_tab]
    # A flat tag is square at any height, so how far from square these read shows how well tags are being read.
    is_telling = len(flat) >= MIN_TAGS_FOR_NOISE
    roughness = median(_skew(pair) / pair.rectified.noise for pair in flat) if is_telling else 1
    sorts = defaultdict(list)
    for length in (length for each in standing for length in _lengths_of(each, roughness, estimate.print_scale)):
        sorts[length.sort].append(length)
    rises = defaultdict(list)
    for alike in sorts.values():
        for building in {length.building for length in alike if length.building}:
            rises[building].append(_rise_by(alike, building))
    from_the_survey = estimate.errors.size_error * float(estimate.pose.position[2])
    means = {building: weighted_mean(each) for building, each in rises.items()}
    return {building: Rise(rise, math.hypot(sigma, from_the_survey)) for building, (rise, sigma) in means.items()}


def _skew(pair: Pair) -> float:
    return abs(pair.rectified.skew / pair.rectified.turn)


def _lengths_of(standing: Standing, roughness: float, print_scale: float) -> Iterator[_Length]:
    fit, building, least_lift = standing

    def length(sort: str | float, scale: float, sigma: float, pair: Pair) -> _Length:
        lift = pair.mount.lift
        return _Length(
            sort, scale - 1, sigma, pair.drop, building if lift >= least_lift else None, fit.z + lift > SAME_LEVEL
        )

    sure = [pair for pair in fit.pairs if pair.rectified.detection.sure]
    for pair in sure:
        reading = noise = pair.rectified.noise
        if not pair.mount.is_a_tab:
            # Blur and glare falsify a tag's size and leave it square, so its skew does not show their share.
            spread = pair.rectified.detection.edge_error / pair.rectified.pixels
            reading = math.hypot(max(roughness * noise, _skew(pair)), spread)
        yield length(round(abs(pair.mount.side), 2), pair.scale, math.hypot(reading, FLATNESS), pair)
    if len(sure) > 1:
        one, other = sure[:2]
        if (span := abs(one.mount.root - other.mount.root)) and abs(one.drop - other.drop) <= SAME_LEVEL:
            sort, printed = (ON_A_STRIP, print_scale) if one.mount.is_a_tab else (ON_A_PIECE, 1)
            sigma = math.hypot(TAG_PLACING_ERROR, *(pair.rectified.noise * abs(pair.side) for pair in (one, other)))
            yield length(sort, abs(one.root - other.root) / span / printed, sigma / span, one)


def _rise_by(alike: Sequence[_Length], building: str) -> Measurement:
    """Return the inches by which lengths of one sort put a building's top higher."""
    own = [each for each in alike if each.building == building]
    others = [
        (each.excess, math.hypot(each.sigma, GUESSING / each.drop if each.is_aloft else 0))
        for each in alike
        if each.building != building
    ]
    usual, doubt = weighted_mean([(0, FLATNESS if own[0].sort == ON_A_PIECE else 2 * SIZE_BIAS), *others])
    excess, sigma = weighted_mean([(each.excess, each.sigma) for each in own])
    return own[0].drop * (1 - (1 + usual) / (1 + excess)), own[0].drop * math.hypot(sigma, doubt)
