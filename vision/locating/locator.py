"""Finds where one piece stands.

A tag's pixels give only a ray, and the piece could stand anywhere along it. So each level that the terrain offers is
tried. The right one has something under the piece, and makes its tags come out at their true size and spacing.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from calibration.estimation import PoseEstimate
from vision.kit import KitPiece, KitTerrain
from vision.locating.fitting import Fit, Pair, RectifiedTag, agrees, fit_pairs, mount_of, pair_up, refit_at
from vision.locating.supports import Support, count_conflicts, sheet_under
from vision.reading import Detection

EVIDENCE_WEIGHT = 30.0
"""One more tag, or one physical conflict, counts for this much against a fit's residual."""
SAME_PLACE = 0.1
PAIRED_MISFIT, BUSY_MISFIT = 1.15, 0.65
"""The misfit that is allowed with a second tag, and for a lone one on a mat with many lookalikes."""
LOOKALIKE_MISFIT, MANY_LOOKALIKES = 1.3, 8
FOLLOWED_MISFIT = 1.1
"""A piece that has been seen is allowed this many times more."""
MISSIZED_MISFIT = 0.8
"""Only this much is allowed where the tags have the wrong size or spacing for their level."""
OFF_LEVEL, STANDARD_ERRORS = 0.8, 3.5
"""A tag is off its level when its size says so by this many inches, and this many standard errors."""


@dataclass(frozen=True)
class Location:
    fit: Fit | None = None
    is_duplicated: bool = False
    """Whether its code is in two places at once."""
    is_roofless: bool = False
    """Whether its roof's tags lie too low for the roof to be on."""

    @cached_property
    def off_level(self) -> float:
        """The inches that it is above its level, or below, if its tags' size clearly says so, and otherwise 0.

        Their spacing, where that is wide enough to tell, must show at least half as much.
        """
        if not self.fit:
            return 0
        (rise, sigma), by_spacing = self.fit.rise, self.fit.rise_by_spacing
        is_clear = abs(rise) > max(OFF_LEVEL, STANDARD_ERRORS * sigma)
        return rise if is_clear and (by_spacing is None or by_spacing / rise >= 0.5) else 0

    @property
    def height_above_level(self) -> float:
        """The inches that it is above its level, as when it is in a hand or on terrain that has no tag."""
        return max(self.off_level, 0)


class Locator:
    def __init__(self, piece: KitPiece, size: tuple[float, float]) -> None:
        self.mounts = [mount_of(tag, piece) for tag in piece.tags]
        self.codes = {mount.code for mount in self.mounts}
        self._size = size
        self._reach = max((abs(mount.root) + abs(mount.side) for mount in self.mounts), default=0) + 0.5
        self._lift = max((mount.lift for mount in self.mounts), default=0)
        self._is_terrain = isinstance(piece, KitTerrain)
        self._fixed_level = piece.fixed_level if isinstance(piece, KitTerrain) else None

    def locate(
        self,
        tags: Sequence[RectifiedTag],
        estimate: PoseEstimate,
        supports: Sequence[Support],
        last: complex | None,
        lone_misfit: float,
    ) -> Location:
        by_support = self._tags_by_support(tags, estimate, supports)
        near, possible = list(by_support), self._fits(tags, estimate, by_support)
        fits = [fit for fit in possible if self._is_in_play(fit) and _is_confirmed(fit, last, lone_misfit)]
        if not fits:
            sure = [rectified for rectified in tags if rectified.detection.sure]
            pairs = self._pairs(sure, estimate, self._fixed_level or 0)
            return Location(is_roofless=any(map(self._is_a_lowered_roof, pairs)))

        if len(fits) > 1:
            fits.sort(
                key=lambda fit: fit.residual + EVIDENCE_WEIGHT * (count_conflicts(fit, estimate, near) - len(fit.pairs))
            )
        best = fits[0]
        double = next((fit for fit in fits[1:] if _is_duplicate(fit, best)), None)
        if double and last is not None and abs(double.at - last) < abs(best.at - last):
            best = double
        if not self._is_terrain and (sheet := sheet_under(best, near)):
            best = refit_at(best, best.z + sheet, estimate)._replace(z=best.z)
        return Location(best, is_duplicated=double is not None)

    def _tags_by_support(
        self, tags: Sequence[RectifiedTag], estimate: PoseEstimate, supports: Sequence[Support]
    ) -> dict[Support, list[RectifiedTag]]:
        """Return the supports that the piece might be on or behind, each with the tags that are near it."""
        x, y, height = estimate.pose.position.tolist()
        near = defaultdict(list)
        for rectified in tags:
            spot, slant = complex(x, y) + rectified.centre * height, abs(rectified.centre)
            own_reach = self._reach + slant * self._lift
            for each in supports:
                if abs(spot - each.centre) <= own_reach + each.reach + slant * each.top:
                    near[each].append(rectified)
        return near

    def _fits(
        self, tags: Sequence[RectifiedTag], estimate: PoseEstimate, near: Mapping[Support, Sequence[RectifiedTag]]
    ) -> Iterator[Fit]:
        yield from self._fits_at(tags, estimate, self._fixed_level or 0)
        for support, its_tags in near.items() if self._fixed_level is None else ():
            for level in filter(None, support.feature.levels):
                for fit in self._fits_at(its_tags, estimate, level):
                    # On a slope the height depends on the place and the place on the height, so go round a few times.
                    for _ in range(5 if support.feature.slope else 0):
                        fit = refit_at(fit, support.top_at(fit.at), estimate)
                    yield fit

    def _fits_at(self, tags: Sequence[RectifiedTag], estimate: PoseEstimate, z: float) -> Iterator[Fit]:
        """Yield a fit at this height for each detection, together with the others that agree with it."""
        pairs = [pair for pair in self._pairs(tags, estimate, z) if not self._is_a_lowered_roof(pair)]
        used: set[int] = set()
        for seed in (pair for pair in pairs if id(pair.rectified) not in used):
            fit = fit_pairs([seed], z, estimate)
            for pair in pairs:
                if agrees(pair, fit):
                    fit = fit_pairs([*fit.pairs, pair], z, estimate)
            if len(fit.pairs) > 1:
                used.update(id(pair.rectified) for pair in fit.pairs)
            yield fit

    def _pairs(self, tags: Sequence[RectifiedTag], estimate: PoseEstimate, z: float) -> list[Pair]:
        return [
            pair
            for mount in self.mounts
            for rectified in tags
            if rectified.detection.tag == mount.code and (pair := pair_up(mount, rectified, z, estimate))
        ]

    def _is_in_play(self, fit: Fit) -> bool:
        return 0 <= fit.at.real <= self._size[0] and 0 <= fit.at.imag <= self._size[1]

    def _is_a_lowered_roof(self, pair: Pair) -> bool:
        least = max(OFF_LEVEL, STANDARD_ERRORS * pair.drop * pair.sigma, pair.mount.lift / 2)
        return self._is_terrain and pair.mount.lift > least and pair.rise < -least


def allowed_lone_misfit(detections: Sequence[Detection]) -> float:
    """Return the misfit at which one tag can place a piece. Among many lookalikes, some will be near copies."""
    return BUSY_MISFIT if has_many_lookalikes(detections) else 1


def has_many_lookalikes(detections: Sequence[Detection]) -> bool:
    return sum(seen.sure and seen.misfit > LOOKALIKE_MISFIT for seen in detections) >= MANY_LOOKALIKES


def _is_confirmed(fit: Fit, last: complex | None, lone_misfit: float) -> bool:
    """Say whether a fit can be believed.

    Any reading keeps a piece where it was. A new place needs a tag that is more like its code than a mat's print ever
    is, and a partly hidden code, which can look like another, needs a second tag too.
    """
    if last is not None and abs(fit.at - last) < SAME_PLACE:
        return True
    readings = [pair.rectified.detection for pair in fit.pairs]
    allowed = (PAIRED_MISFIT if len(readings) > 1 else lone_misfit) * (1 if last is None else FOLLOWED_MISFIT)
    if fit.residual > len(readings) * STANDARD_ERRORS**2:
        allowed = min(allowed, MISSIZED_MISFIT)
    return (len(readings) > 1 or readings[0].sure) and min(seen.misfit for seen in readings) <= allowed


def _is_duplicate(fit: Fit, best: Fit) -> bool:
    """Say whether a fit uses other detections of the best fit's code, somewhere else."""
    ours, theirs = ({id(pair.rectified): pair.mount.code for pair in each.pairs} for each in (best, fit))
    shares_a_code = not set(ours.values()).isdisjoint(theirs.values())
    return shares_a_code and ours.keys().isdisjoint(theirs) and abs(fit.at - best.at) > 0.5
