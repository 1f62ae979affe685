"""Finds the camera's pose from the anchors, and notices when the camera has been bumped."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations, islice, product
from typing import NamedTuple

import cv2
import numpy as np

from calibration.estimation import PoseEstimate, RoughPose, residual_of, rough_pose
from calibration.lens import CalibrationError
from calibration.optics import Optics
from calibration.pose import Pose
from calibration.survey import KnownLengths, Survey
from engine.table.arrays import Floats, length
from vision.frames import Frame, Image, halved, rescaled
from vision.kit import Kit
from vision.reading import Detection
from vision.reading.kit_reader import KitReader
from vision.reading.outlines import trace_tags

MIN_ANCHORS = 3
STILL = 0.025
"""An anchor counts as moved once it seems to shift by this many inches."""
MAX_RESIDUAL = 0.5
NORMAL_RESIDUAL = 0.08
"""With a known lens, a residual up to this many inches is normal."""
KNOCKED = 4
"""An anchor has been knocked if the others fit this many times better without it. Less is a careless hand."""
CAREFUL_PLACING, TRUE_TO_SIZE = 0.025, 0.01
"""Anchors that are put down to these inches, and look their size to this share, need no help from the pieces' tags."""
SMALLEST_PICTURE, SEARCH_WIDTH = 100, 1400


class _Fit(NamedTuple):
    rough: RoughPose
    anchors: Sequence[Detection]

    @property
    def residual(self) -> float:
        return self.rough.residual


class AnchorLock:
    """The camera's estimated pose, and the detections of the anchors that it was estimated from."""

    def __init__(self, frame: Frame, kit: Kit, optics: Optics, reader: KitReader, last: "AnchorLock | None") -> None:
        """Find the anchors and survey the table.

        If they lie where the `last` survey found them, only the camera has moved. That survey then stands, with a new
        pose, so that a bump shifts no piece.
        """
        self._kit, self._optics, self._reader, self._size = kit, optics, reader, frame.size
        if min(frame.size) < SMALLEST_PICTURE:
            raise CalibrationError("the picture is only {}x{} pixels".format(*frame.size))
        optics.first_guess(frame.size)
        last = last if last and last.estimate.pose.lens.image_size == frame.size else None
        self._lens_to_use = Optics(last.estimate.pose.lens) if last else optics
        self._surveyed: Mapping[int, Floats] = last._surveyed if last else {}
        """The corners, (4, 3), at which the survey found each anchor."""
        self.tags_surveyed: int = last.tags_surveyed if last else 0
        """How many of the pieces' tags were in view for the survey."""
        detections = self._read_anchors(frame)
        self._rough, self.anchors = self._fit_without_outlier(detections, last.estimate.pose if last else None)
        left_out = {seen.tag for seen in detections} - {seen.tag for seen in self.anchors}
        self.misplaced_anchor = next(iter(left_out), None)
        """The tag of an anchor that has been knocked out of place, and is left out."""
        if last and self._rough.residual <= STILL and all(seen.tag in self._surveyed for seen in self.anchors):
            self.estimate: PoseEstimate = replace(last.estimate, pose=self._rough.pose)
            return
        if np.isfinite(self._rough.residual):
            self._adopt(Survey(self._rough.pose, optics, *self._corners(self.anchors, {})).solve(kit.size), 0)
            if residual_of(self.estimate.pose, *self._corners(self.anchors, {})) <= MAX_RESIDUAL:
                return
        raise CalibrationError(
            "the anchors do not lie as the kit says; check the table's size, and that none is swapped or turned"
        )

    def would_gain_from(self, tags: int) -> bool:
        """Say whether it is worth surveying the table again, now that so many of the pieces' tags are in view."""
        is_true_to_size = abs(self.estimate.print_scale - self._kit.print_scale) <= TRUE_TO_SIZE
        is_exact = self._optics.lens and self.estimate.placing <= CAREFUL_PLACING and is_true_to_size
        return not is_exact and tags >= 1.5 * self.tags_surveyed + 4

    def refine(self, lengths: KnownLengths, tags: int) -> None:
        """Survey the table again, with the lengths that so many of the pieces' tags mark out."""
        survey = Survey(self._rough.pose, self._optics, *self._corners(self.anchors, {}), lengths)
        self._adopt(survey.solve(self._kit.size, self.estimate.placing), tags)

    def is_valid(self, frame: Frame, changed: Sequence[Detection]) -> bool:
        """Say whether the camera and table are as they were, given the anchors at which the picture has changed.

        Two anchors in their places show that they are. One does only while no other is seen to have moved.
        """
        still = len(self.anchors) - len(changed)
        if still >= 2:
            return True
        before, pose = {seen.tag: seen.corners for seen in changed}, self.estimate.pose
        shifts = [
            length(np.mean(pose.table_from_image(seen.corners) - pose.table_from_image(before[seen.tag]), axis=0))
            for seen in self._reader.confirm(frame.grey, changed)
            if seen.sure
        ]
        moved = sum(bool(shift > STILL) for shift in shifts)
        still += len(shifts) - moved
        return still >= 2 or (still == 1 and not moved)

    @property
    def absent(self) -> list[Detection]:
        """The detections that the anchors which are not in use would give."""
        return expected_anchors(self._kit, self.estimate.pose, self.anchors)

    def has_regained(self, frame: Frame, absent: Sequence[Detection]) -> bool:
        """Say whether any of these anchors has been uncovered or put back."""
        places, pose = {seen.tag: seen.corners for seen in absent}, self.estimate.pose
        tolerance = 2 * NORMAL_RESIDUAL + 3 * self.estimate.placing
        return any(
            length(pose.table_from_image(seen.corners) - pose.table_from_image(places[seen.tag])).max() <= tolerance
            for seen in self._reader.confirm(frame.grey, absent)
            if seen.sure
        )

    def _adopt(self, estimate: PoseEstimate, tags: int) -> None:
        self.estimate, self.tags_surveyed = estimate, tags
        self._surveyed = {
            seen.tag: np.insert(estimate.pose.table_from_image(seen.corners), 2, 0, axis=1) for seen in self.anchors
        }

    def _read_anchors(self, frame: Frame) -> Sequence[Detection]:
        """Detect the anchors. Any that the outline tracer misses is looked for where the others predict it."""
        # With a lens that is only guessed, three anchors may predict the others too poorly.
        enough = MIN_ANCHORS if self._lens_to_use.lens else len(self._kit.anchors)
        fits = map(self._fit, self._assignments(trace_anchors(frame.grey, self._kit, enough)))
        rough, traced = min(fits, key=lambda fit: fit.residual)
        guesses = expected_anchors(self._kit, rough.pose, traced) if rough.residual <= 3 * MAX_RESIDUAL else []
        exact = self._reader.confirm(frame.grey, [*traced, *guesses])
        sure = [seen for seen in exact if seen.sure]
        return self._assignments(sure if len(sure) >= MIN_ANCHORS else exact)[0]

    def _fit_without_outlier(self, detections: Sequence[Detection], last: Pose | None) -> _Fit:
        """Fit a pose, leaving out one anchor if the rest then fit much better.

        Any three anchors fit some pose. The right three also look the right size, from near where the camera was.
        """
        whole = self._fit(detections)
        tolerance = NORMAL_RESIDUAL if self._lens_to_use.lens else MAX_RESIDUAL
        if len(detections) <= MIN_ANCHORS or whole.residual <= tolerance:
            return whole
        if not self._lens_to_use.lens and np.isfinite(whole.residual):
            # Seen from a slant, a wrong guess at the lens looks like a knock.
            corners = self._corners(detections, {})
            surveyed = Survey(whole.rough.pose, self._optics, *corners).solve(self._kit.size)
            if residual_of(surveyed.pose, *corners) <= NORMAL_RESIDUAL:
                return whole

        def cost(fit: _Fit) -> float:
            travel = np.linalg.norm(fit.rough.pose.position - last.position) if last else 0
            return float(fit.residual + travel / 50)

        best = min(map(self._fit, combinations(detections, len(detections) - 1)), key=cost)
        return best if best.residual < min(whole.residual / KNOCKED, 2 * NORMAL_RESIDUAL) else whole

    def _assignments(self, detections: Sequence[Detection]) -> list[Sequence[Detection]]:
        """List the ways to pick one detection for each anchor in view. A spare sheet can show a code twice."""
        choices = {anchor.tag: [seen for seen in detections if seen.tag == anchor.tag] for anchor in self._kit.anchors}
        missing = [str(tag) for tag, found in choices.items() if not found]
        if len(choices) - len(missing) < MIN_ANCHORS:
            noun = "tags" if len(missing) > 1 else "tag"
            raise CalibrationError(
                f"too few anchors are in view: {len(choices) - len(missing)} of {len(choices)}, and {MIN_ANCHORS} "
                f"are needed. Not seen: {noun} {', '.join(missing)} of {self._kit.dictionary}"
            )
        return list(islice(product(*filter(None, choices.values())), 64))

    def _fit(self, detections: Sequence[Detection]) -> _Fit:
        return _Fit(rough_pose(self._lens_to_use, self._size, *self._corners(detections, self._surveyed)), detections)

    def _corners(self, detections: Sequence[Detection], surveyed: Mapping[int, Floats]) -> tuple[Floats, Floats]:
        """Return the anchors' corners as surveyed or else as in the kit, (A, 4, 3), and in the picture, (A, 4, 2)."""
        corners = {anchor.tag: anchor.corners for anchor in self._kit.anchors} | dict(surveyed)
        return np.array([corners[seen.tag] for seen in detections]), np.array([seen.corners for seen in detections])


def expected_anchors(kit: Kit, pose: Pose, besides: Sequence[Detection]) -> list[Detection]:
    others = (anchor for anchor in kit.anchors if all(seen.tag != anchor.tag for seen in besides))
    return [Detection(anchor.tag, pose.image_from_table(anchor.corners)) for anchor in others]


def trace_anchors(grey: Image, kit: Kit, enough: int = MIN_ANCHORS) -> list[Detection]:
    """Detect anchors without a pose. They are large, so a small copy of the picture is tried first."""
    pyramid = [grey]
    while max(pyramid[-1].shape) > SEARCH_WIDTH:
        pyramid.append(halved(pyramid[-1]))
    wanted = {anchor.tag for anchor in kit.anchors}
    found: list[Detection] = []
    # Where paper is overexposed it spreads into the ink, so the last tries thicken the ink again.
    for spread, level, window in product((0, 1), reversed(range(len(pyramid))), (9, 25)):
        missing = wanted - {seen.tag for seen in found}
        if missing and ((level, spread) == (len(pyramid) - 1, 0) or len(wanted - missing) < enough):
            picture = cv2.erode(pyramid[level], np.ones((3, 3), dtype=np.uint8), iterations=spread)
            traced = trace_tags(picture, kit.dictionary, 14, window)
            found += [seen._replace(corners=rescaled(seen.corners, 2**level)) for seen in traced if seen.tag in missing]
    return found
