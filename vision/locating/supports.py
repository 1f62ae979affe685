"""The terrain that a piece might be standing on, or behind."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import shapely

from calibration.estimation import PoseEstimate
from engine.table.features import SAME_LEVEL, Feature
from engine.table.terrain import Terrain
from vision.locating.fitting import Fit, Pair

EDGE = 0.15
"""A base may stand this far past a roof's edge, as it can balance there and the edge is not known exactly."""


class Support:
    def __init__(self, terrain: Terrain, sheet: float) -> None:
        """Wrap a placed piece. `sheet` is the thickness of its card base, which raises a tag but is no level."""
        self.terrain, self.sheet, self.top = terrain, sheet, terrain.top
        xs, ys = zip(*terrain.outline, strict=True)
        self.centre = complex(min(xs) + max(xs), min(ys) + max(ys)) / 2
        self.reach = max(abs(complex(*point) - self.centre) for point in terrain.outline)

    @cached_property
    def feature(self) -> Feature:
        """Its shapes, which are made only once a piece comes near."""
        return Feature(self.terrain, [])

    def distance(self, at: complex, level: float | None = None) -> float:
        """Return the distance to the piece, or to its floor at that level."""
        outline = self.feature.footprint if level is None else self.feature.deck(level)
        return float(outline.shape.distance(shapely.Point(at.real, at.imag)))

    def top_at(self, at: complex) -> float:
        return float(self.feature.top_at(np.array([[at.real, at.imag]]))[0])

    def holds_up(self, fit: Fit) -> bool:
        levels = [self.top_at(fit.at)] if self.feature.slope else self.feature.levels
        return any(abs(level - fit.z) <= SAME_LEVEL and self.distance(fit.at, level) <= EDGE for level in levels)

    def has_on_top(self, fit: Fit) -> bool:
        return abs(self.top - fit.z) <= SAME_LEVEL and self.distance(fit.at) <= EDGE

    def leaves_no_room_for(self, other: "Support", fit: Fit) -> bool:
        """Say whether the other piece, placed by this fit, would be impossibly inside this one.

        A crate can stand inside a ruin, but nothing stands inside a block, nor one building inside another.
        Open-sided ruins may overlap.
        """
        feature, its = self.feature, other.feature
        may_interlock = (feature.is_open_sided or its.is_open_sided) and not its.piece.roof
        excludes = (feature.kind == "block" and not feature.slope) or (
            feature.kind == its.kind == "interior" and not may_interlock
        )
        is_level_with_it = feature.bottom - SAME_LEVEL <= fit.z < feature.top - SAME_LEVEL
        return excludes and is_level_with_it and self.distance(fit.at) == 0

    def would_hide(self, fit: Fit, estimate: PoseEstimate) -> bool:
        if self.feature.slope:
            return self.distance(fit.at) == 0 and self.top_at(fit.at) > fit.z + SAME_LEVEL
        if self.feature.is_open_sided and not self.feature.piece.roof:
            return any(self._has_a_floor_over(pair, estimate) for pair in fit.pairs)
        return self.feature.kind == "block" and any(self._is_in_front_of(pair, estimate) for pair in fit.pairs)

    def _has_a_floor_over(self, pair: Pair, estimate: PoseEstimate) -> bool:
        """Say whether the camera's ray to a tag passes well inside a floor. An open ruin's floors do not lift off."""
        x, y, height = estimate.pose.position.tolist()
        above = (z for z in self.feature.levels[1:] if z > height - pair.drop + SAME_LEVEL)
        spots = ((z, complex(x, y) + pair.rectified.centre * (height - z)) for z in above)
        return any(self.feature.deck(z).distance(np.array([[at.real, at.imag]]))[0] < -EDGE for z, at in spots)

    def _is_in_front_of(self, pair: Pair, estimate: PoseEstimate) -> bool:
        block, height = self.feature, float(estimate.pose.position[2])
        if block.top <= height - pair.drop + SAME_LEVEL:
            return False
        drops = min(pair.drop, height - block.bottom), height - block.top
        ends = [complex(*estimate.pose.position[:2]) + pair.rectified.centre * drop for drop in drops]
        return bool(block.footprint.shape.intersects(shapely.LineString([(end.real, end.imag) for end in ends])))


def count_conflicts(fit: Fit, estimate: PoseEstimate, near: Sequence[Support]) -> int:
    """Count what is impossible about a fit: hanging in the air, and being seen through a solid."""
    hangs = fit.z > SAME_LEVEL and not any(support.holds_up(fit) for support in near)
    return hangs + any(support.would_hide(fit, estimate) for support in near)


def sheet_under(fit: Fit, near: Sequence[Support]) -> float:
    level_with_it = (support for support in near if support.sheet and abs(support.feature.bottom - fit.z) <= SAME_LEVEL)
    return max((support.sheet for support in level_with_it if support.distance(fit.at) == 0), default=0)
