"""From the tags that were read to where a piece stands.

A tag's pixels give only a ray, and the piece could stand anywhere along it. So each level that the terrain offers
is tried. The right one has something under the piece, and makes its tags come out at their true size and spacing.
"""

import cmath
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np
import shapely

from calibration.surveying import Rulers, Survey
from engine.table.features import SAME_LEVEL, Feature
from vision.fitting import Fit, Glimpse, Pair, agrees, fit_pairs, mount_of, pair_up
from vision.kit import KitPiece, KitTerrain

IMPLAUSIBLE = 30.0
"""The penalty, in squared standard errors, for hanging in the air or being seen through a solid."""
EDGE = 0.15
"""A base can balance a little past a roof's edge, and the edge is not known exactly."""
WHERE_IT_WAS = 0.1
CLEAN = 0.13
"""A lone tag with more blemish than this must also be just the right size."""
CLEARLY = 0.8, 3.5
"""A tag is off its level when its size says so by this many inches, and this many standard errors."""


class Support(NamedTuple):
    feature: Feature
    sheet: float
    """Its card base shifts where a tag on it appears, but is no level."""
    centre: complex


@dataclass(frozen=True)
class Finding:
    fit: Fit | None = None
    is_doubled: bool = False
    """Its code is in two places at once."""
    is_roofless: bool = False
    """The tags of its roof lie lower than a roof."""

    @property
    def float_height(self) -> float:
        """Inches above its level, if it is clearly off it: in a hand, or on terrain that has no tag."""
        rise, doubt = self.fit.rise if self.fit else (0, 0)
        return rise if rise > max(CLEARLY[0], CLEARLY[1] * doubt) else 0


class Locator:
    def __init__(self, piece: KitPiece, size: tuple[float, float]) -> None:
        self._size = size
        self.mounts = [mount_of(tag, piece) for tag in piece.tags]
        self.codes = {mount.code for mount in self.mounts}
        self._reach = max((abs(mount.root) + abs(mount.side) for mount in self.mounts), default=0)
        self._is_terrain = isinstance(piece, KitTerrain)
        self._level = (
            piece.elevation if isinstance(piece, KitTerrain) and "elevation" in piece.model_fields_set else None
        )

    def locate(
        self, glimpses: Sequence[Glimpse], survey: Survey, supports: Sequence[Support], last: complex | None
    ) -> Finding:
        near = self._supports_near(glimpses, survey, supports)
        fits = [
            fit
            for z, slope in self._levels(near)
            for fit in self._fits_on(glimpses, survey, z, slope)
            if self._is_vouched_for(fit, last)
            and 0 <= fit.at.real <= self._size[0]
            and 0 <= fit.at.imag <= self._size[1]
        ]
        if not fits:
            sure = [glimpse for glimpse in glimpses if glimpse.sighting.sure]
            return Finding(is_roofless=any(map(self._is_a_lowered_roof, self._pairs(sure, survey, self._level or 0))))

        if len(fits) > 1:
            fits.sort(key=lambda fit: min(fit.misfit, 1e4) + _penalty(fit, survey, near) - IMPLAUSIBLE * len(fit.pairs))
        best = fits[0]
        double = next((fit for fit in fits if _is_a_double(fit, best)), None)
        if double and last is not None and abs(double.at - last) < abs(best.at - last):
            best = double
        under = (support for support in near if support.sheet and abs(support.feature.bottom - best.z) <= SAME_LEVEL)
        sheet = max((support.sheet for support in under if _distance(support, best.at) == 0), default=0)
        if sheet and not self._is_terrain:
            raised = [pair_up(pair.mount, pair.glimpse, best.z + sheet, survey) or pair for pair in best.pairs]
            best = fit_pairs(raised, best.z, survey)
        return Finding(best, is_doubled=double is not None)

    def _supports_near(self, glimpses: Sequence[Glimpse], survey: Survey, supports: Sequence[Support]) -> list[Support]:
        x, y, height = survey.pose.position.tolist()
        spots = [(complex(x, y) + glimpse.centre * height, abs(glimpse.centre)) for glimpse in glimpses]
        lift, reach = max(mount.lift for mount in self.mounts), self._reach + 0.5
        near = {
            id(support): support
            for spot, slant in spots
            for support in supports
            if abs(spot - support.centre)
            <= support.feature.footprint.reach + reach + slant * (support.feature.top + lift)
        }
        return list(near.values())

    def _levels(self, near: Sequence[Support]) -> Iterator[tuple[float, Feature | None]]:
        yield self._level or 0.0, None
        for feature, _, _ in near if self._level is None else ():
            yield from ((z, feature if feature.slope else None) for z in feature.levels if z > 0)

    def _pairs(self, glimpses: Sequence[Glimpse], survey: Survey, z: float) -> list[Pair]:
        return [
            pair
            for mount in self.mounts
            for glimpse in glimpses
            if glimpse.sighting.tag == mount.code and (pair := pair_up(mount, glimpse, z, survey))
        ]

    def _fits_on(self, glimpses: Sequence[Glimpse], survey: Survey, z: float, slope: Feature | None) -> Iterator[Fit]:
        """Each sighting proposes a place, and takes along the others that agree with it."""
        pairs = [pair for pair in self._pairs(glimpses, survey, z) if not self._is_a_lowered_roof(pair)]
        used: set[int] = set()
        for seed in (pair for pair in pairs if id(pair.glimpse) not in used):
            fit = fit_pairs([seed], z, survey)
            for pair in pairs:
                if agrees(pair, fit):
                    fit = fit_pairs([*fit.pairs, pair], z, survey)
            if len(fit.pairs) > 1:
                used.update(id(pair.glimpse) for pair in fit.pairs)
            for _ in range(5 if slope else 0):
                surface = float(slope.top_at(np.array([[fit.at.real, fit.at.imag]]))[0]) if slope else z
                fit = fit_pairs([pair_up(p.mount, p.glimpse, surface, survey) or p for p in fit.pairs], surface, survey)
            yield fit

    def _is_a_lowered_roof(self, pair: Pair) -> bool:
        least = max(CLEARLY[0], CLEARLY[1] * pair.drop * pair.doubt, pair.mount.lift / 2)
        return self._is_terrain and pair.mount.lift > least and pair.rise < -least

    @staticmethod
    def _is_vouched_for(fit: Fit, last: complex | None) -> bool:
        """A partly hidden code can look like another, so it needs its twin or the piece's last place to agree."""
        if len(fit.pairs) > 1 or (last is not None and abs(fit.at - last) < WHERE_IT_WAS):
            return True
        seen = fit.pairs[0].glimpse.sighting
        return seen.sure and (seen.blemish <= CLEAN or fit.misfit <= CLEARLY[1] ** 2)


def rulers_of(findings: Sequence[Finding]) -> Rulers:
    """The lengths that these pieces' tags mark out, for refining an uncalibrated lens."""
    rows = []
    for fit in (finding.fit for finding in findings if finding.fit and not finding.float_height):
        sure = [pair for pair in fit.pairs if pair.glimpse.sighting.sure]
        for mount, glimpse, *_ in sure:
            corners, diagonal = glimpse.sighting.corners, abs(mount.side) * math.sqrt(2)
            doubt = diagonal * math.hypot(0.2 / glimpse.pixels, 0.03 if mount.to_root else 0.003)
            rows += [(corners[ends], fit.z + mount.lift, diagonal, doubt) for ends in ([0, 2], [1, 3])]
        for one, other in combinations((pair for pair in sure if pair.mount.to_root), 2):
            centres = [pair.mount.centre for pair in (one, other)]
            ends = np.array([pair.glimpse.sighting.corners.mean(axis=0) for pair in (one, other)])
            rows.append((ends, fit.z, abs(centres[0] - centres[1]), 0.012))
    return Rulers(
        np.array([row[0] for row in rows]).reshape(-1, 2, 2), *np.array([row[1:] for row in rows]).reshape(-1, 3).T
    )


def heading_of(fit: Fit) -> float:
    return math.degrees(cmath.phase(fit.facing)) % 360


def _is_a_double(fit: Fit, best: Fit) -> bool:
    ours, theirs = ({id(pair.glimpse): pair.mount.code for pair in each.pairs} for each in (best, fit))
    return (
        not ours.keys() & theirs.keys()
        and bool(set(ours.values()) & set(theirs.values()))
        and abs(fit.at - best.at) > 0.5
    )


def _distance(support: Support, at: complex) -> float:
    return float(support.feature.footprint.shape.distance(shapely.Point(at.real, at.imag)))


def _penalty(fit: Fit, survey: Survey, near: Sequence[Support]) -> float:
    supported, screened = fit.z <= SAME_LEVEL, False
    for support in near:
        feature = support.feature
        if feature.slope:
            surface = feature.top_at(np.array([[fit.at.real, fit.at.imag]]))[0]
            is_over = _distance(support, fit.at) == 0
            supported |= is_over and abs(surface - fit.z) <= SAME_LEVEL
            screened |= is_over and surface > fit.z + SAME_LEVEL
        elif any(abs(level - fit.z) <= SAME_LEVEL for level in feature.levels) and _distance(support, fit.at) <= EDGE:
            supported = True
        elif feature.kind == "block":
            screened |= any(_is_behind(feature, pair, survey) for pair in fit.pairs)
    return IMPLAUSIBLE * ((not supported) + screened)


def _is_behind(block: Feature, pair: Pair, survey: Survey) -> bool:
    x, y, height = survey.pose.position.tolist()
    if block.top <= height - pair.drop + SAME_LEVEL:
        return False
    ends = [
        complex(x, y) + pair.glimpse.centre * drop
        for drop in (min(pair.drop, height - block.bottom), height - block.top)
    ]
    return bool(block.footprint.shape.intersects(shapely.LineString([(end.real, end.imag) for end in ends])))
