"""Turns one camera's frames, in order, into observations."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

from calibration.error_map import ROOF_HEIGHT
from calibration.estimation import PoseEstimate
from calibration.lens import CalibrationError
from calibration.optics import Optics
from calibration.pose import Pose
from engine.table.records import InputError
from engine.table.terrain import Terrain
from vision.anchors import AnchorLock
from vision.frames import Frame
from vision.kit import Kit
from vision.locating.known_lengths import known_lengths
from vision.locating.uncertainty import MOUNTING_ERROR
from vision.observations import Observations
from vision.reading import Detection
from vision.reading.kit_reader import KitReader
from vision.tracking.detector import IncrementalDetector
from vision.tracking.height_check import HeightOffer
from vision.tracking.tracker import Tracker

MISPRINT = 0.02
RETRY_SECONDS = 0.5


@dataclass(frozen=True)
class Accuracy:
    """How far out positions may be, in inches, at the worst part of the table."""

    basis: str
    on_the_table: float
    on_a_roof: float

    @classmethod
    def of(cls, estimate: PoseEstimate, optics: Optics, size: tuple[float, float]) -> "Accuracy":
        spots = list(product(*((0.1 * side, 0.5 * side, 0.9 * side) for side in size)))
        errors = (max(estimate.errors.at(x, y, z) for x, y in spots) for z in (0, ROOF_HEIGHT))
        return cls(optics.basis, *(round(math.hypot(error, MOUNTING_ERROR), 3) for error in errors))

    def __str__(self) -> str:
        low, high = f'{self.on_the_table:.2f}"', f'{self.on_a_roof:.2f}"'
        accuracy = low if low == high else f'{low} on the table and {high} on a {ROOF_HEIGHT}" roof'
        return f"With {self.basis}, places are good to about {accuracy}."


@dataclass(frozen=True, eq=False)
class Scan:
    """The result for one frame: the observations, and how the camera saw them."""

    observations: Observations
    pose: Pose
    accuracy: Accuracy
    warnings: tuple[str, ...] = ()
    print_scale: float = 1
    """The tags' apparent size over their size in the kit."""
    misplaced_anchor: int | None = None
    """The tag of an anchor that is out of place."""
    tags: tuple[Detection, ...] = ()
    """All the tags that were read, the anchors among them. There are none while the table is lost."""
    height_offers: tuple[HeightOffer, ...] = ()


class _View(NamedTuple):
    """What holds until the camera or the table is moved."""

    lock: AnchorLock
    detector: IncrementalDetector
    accuracy: Accuracy


class Scanner:
    def __init__(self, kit: Kit, optics: Optics) -> None:
        self._kit, self._optics = kit, optics
        self._reader = KitReader(kit)
        self.start_over()

    def start_over(self) -> None:
        """Forget the table and all on it, as anything may have happened since the last frame."""
        self._tracker = Tracker(self._kit)
        self._view: _View | None = None
        self._lost: tuple[float | None, str] | None = None

    def scan(self, frame: Frame, terrain: Sequence[Terrain] = ()) -> Scan:
        """Find the table in a frame, and update where its pieces stand.

        Once the table has been found, a frame that loses it gives a warning and holds every piece. Untagged pieces in
        `terrain` are taken to be where it says, for miniatures to stand on.
        """
        self._tracker.set_untagged_terrain(terrain)
        try:
            lock, detector, accuracy = self._ensure_lock(frame)
        except CalibrationError as problem:
            if self._view is None or self._view.lock.estimate.pose.lens.image_size != frame.size:
                raise InputError(f"{frame.name}: {problem}") from None
            lock, detector, accuracy = self._view
            self._tracker.clear_locations()
            self._tracker.update((), frame.taken, detector, lock.estimate)
            return Scan(self._tracker.observations, lock.estimate.pose, accuracy, (str(problem),))

        codes = detector.read(frame)
        if self._lost:
            codes, self._lost = codes | {seen.tag for seen in detector.detections}, None
        if lock.would_gain_from(len(detector.detections)):
            codes |= {seen.tag for seen in detector.detections}
            accuracy = self._survey_again(lock, detector, codes)
        self._tracker.update(codes, frame.taken, detector, lock.estimate)
        warnings = (*self._tracker.warnings(), *_anchor_warnings(lock, self._kit))
        if error := self._tracker.level_error():
            accuracy = replace(accuracy, on_a_roof=round(max(accuracy.on_a_roof, error), 3))
        found, estimate, tags = self._tracker.observations, lock.estimate, (*lock.anchors, *detector.detections)
        offers = () if error else tuple(self._tracker.heights.offers.values())
        return Scan(found, estimate.pose, accuracy, warnings, estimate.print_scale, lock.misplaced_anchor, tags, offers)

    def _ensure_lock(self, frame: Frame) -> _View:
        """Keep the anchor lock if the camera has not moved, and otherwise make a new one."""
        last, is_valid = self._view and self._view.lock, False
        if self._view and last and last.estimate.pose.lens.image_size == frame.size:
            lock, detector, _ = self._view
            detector.compare(frame)
            is_valid = lock.is_valid(frame, detector.changed(lock.anchors))
            if is_valid and not lock.has_regained(frame, detector.changed(lock.absent)):
                return self._view
        # Searching a whole picture in vain is slow, so a live camera does not do it for every frame.
        if self._lost and self._lost[0] is not None and 0 <= (frame.taken or 0) - self._lost[0] < RETRY_SECONDS:
            raise CalibrationError(self._lost[1])
        try:
            lock = AnchorLock(frame, self._kit, self._optics, self._reader, last)
        except CalibrationError as problem:
            self._lost = frame.taken, str(problem)
            raise
        detector = IncrementalDetector(self._kit, lock.estimate.pose, self._reader, lock.estimate.print_scale)
        detector.compare(frame)
        self._tracker.clear_locations()
        if last and is_valid:
            self._tracker.allow_for_survey(last.estimate.pose, lock.estimate.pose)
        if self._view:
            self._tracker.warp_references(detector.thumbnail_from_earlier(self._view.detector))
        self._view = _View(lock, detector, Accuracy.of(lock.estimate, self._optics, self._kit.size))
        return self._view

    def _survey_again(self, lock: AnchorLock, detector: IncrementalDetector, codes: set[int]) -> Accuracy:
        """Survey the table with the pieces' tags as known lengths."""
        before = lock.estimate.pose
        # The tags' levels depend on an unknown lens and the lens on their levels, so go round twice.
        for _ in range(1 if self._optics.lens else 2):
            trial = Tracker(self._kit, self._tracker.untagged_terrain)
            trial.update(codes, None, detector, lock.estimate)
            lock.refine(known_lengths(trial.locations), len(detector.detections))
        self._tracker.allow_for_survey(before, lock.estimate.pose)
        self._view = _View(lock, detector, Accuracy.of(lock.estimate, self._optics, self._kit.size))
        return self._view.accuracy


def _anchor_warnings(lock: AnchorLock, kit: Kit) -> Iterator[str]:
    if lock.misplaced_anchor is not None:
        yield f"anchor {lock.misplaced_anchor} is not where the kit says, and is being ignored"
    if abs((scale := lock.estimate.print_scale) - kit.print_scale) > MISPRINT:
        yield f"the anchors look {scale:.0%} of the size in the kit; check the print, the kit and the lens"
