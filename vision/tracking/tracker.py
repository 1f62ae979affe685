"""Tracks all the tagged pieces of a kit, and gathers their observations."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache

import shapely

from calibration.estimation import PoseEstimate
from calibration.pose import Pose
from engine.table.terrain import Terrain
from vision.frames import Image
from vision.kit import Kit
from vision.locating.fitting import RectifiedTag, rectify
from vision.locating.locator import Location, allowed_lone_misfit
from vision.locating.supports import Support
from vision.observations import MiniatureObservation, Observations, Presence, TerrainObservation
from vision.reading import CLEAN_RMS_ERROR, Detection
from vision.tracking.detector import IncrementalDetector
from vision.tracking.height_check import HeightCheck
from vision.tracking.tracked_piece import TrackedPiece

MAX_OFF_LEVEL_SHARE = 0.12
"""This share of the pieces may be off their level, in hands or on untagged terrain, without a warning."""
MIN_LEVEL_ERROR = 0.3


class Tracker:
    def __init__(self, kit: Kit, untagged_terrain: Sequence[Support] = ()) -> None:
        self.observations = Observations(kit.size)
        self.untagged_terrain, self._has_new_terrain = list(untagged_terrain), False
        """The terrain that has no tags, where the player says that it is."""
        self.heights = HeightCheck(kit.confirmed_heights)
        self._tagged = {piece.id for piece in kit.terrain if piece.tags}
        self._figures = [TrackedPiece(figure, kit.size) for figure in kit.figures if figure.tags]
        self._terrain = [TrackedPiece(piece, kit.size) for piece in kit.terrain if piece.tags]
        self._pieces = *self._terrain, *self._figures
        areas = {piece.id: shapely.Polygon(piece.outline).area for piece in kit.terrain}
        # Small pieces may stand on large ones, so the large are placed first.
        self._largest_first = sorted(self._terrain, key=lambda tracked: -areas[tracked.piece.id])

    @property
    def locations(self) -> list[Location]:
        return [tracked.location for tracked in self._pieces]

    def set_untagged_terrain(self, terrain: Sequence[Terrain]) -> None:
        untagged = [piece for piece in terrain if piece.id not in self._tagged]
        if untagged != [support.terrain for support in self.untagged_terrain]:
            self.untagged_terrain, self._has_new_terrain = [Support(piece, 0) for piece in untagged], True

    def update(
        self, codes: Collection[int], now: float | None, detector: IncrementalDetector, estimate: PoseEstimate
    ) -> None:
        """Locate the pieces whose `codes` have new detections, and advance every piece's track to `now`."""

        terrain_tags = cache(lambda: _tags_of(self._terrain, detector.detections, estimate))
        lone_misfit = allowed_lone_misfit(detector.detections)
        has_changed, ground_has_shifted, self._has_new_terrain = False, self._has_new_terrain, False
        # A building put where another piece stood looks like a roof on that piece. A second pass sees that it has gone.
        for _ in range(2):
            supports = list(self.untagged_terrain)
            for piece in self._largest_first:
                before = piece.support
                if ground_has_shifted or not piece.locator.codes.isdisjoint(codes):
                    piece.locate(terrain_tags()[piece], estimate, supports, lone_misfit)
                    if self._is_only_its_roof(piece):
                        piece.clear_location(is_roofless=True)
                has_changed |= piece.update(now, detector, estimate)
                ground_has_shifted |= piece.support is not before
                if piece.support and piece.track.presence is not Presence.LIFTED:
                    supports.append(piece.support)
            if not (ground_has_shifted and any(piece.location.is_roofless for piece in self._terrain)):
                break

        relocated = [each for each in self._figures if ground_has_shifted or not each.locator.codes.isdisjoint(codes)]
        for figure, tags in _tags_of(relocated, detector.detections, estimate).items():
            figure.locate(tags, estimate, supports, lone_misfit)
        for figure in filter(self._is_another_misread, relocated):
            figure.clear_location()
        for figure in self._figures:
            has_changed |= figure.update(now, detector, estimate)
        if has_changed:
            self.heights.update(self._pieces, estimate)
            self._gather_observations()

    def clear_locations(self) -> None:
        for tracked in self._pieces:
            tracked.clear_location()

    def allow_for_survey(self, old: Pose, new: Pose) -> None:
        """Keep still pieces still when the pose has changed and the camera has not moved."""
        for tracked in self._pieces:
            tracked.allow_for_survey(old, new)

    def warp_references(self, warp: Callable[[Image], Image]) -> None:
        tracks = [tracked.track for tracked in self._pieces]
        shared = {id(reference): reference for track in tracks for reference in track.references}
        warped = {key: warp(reference) for key, reference in shared.items()}
        for track in tracks:
            track.references = [warped[id(reference)] for reference in track.references]

    def level_error(self) -> float:
        """Return the inches by which pieces may be out, if many look the wrong size for their level, or else 0.

        That happens with the wrong lens or camera height.
        """
        in_view = [each for each in self._pieces if each.track.presence is Presence.SEEN or each.location.is_roofless]
        wrong = {each: each.location for each in in_view if each.location.is_roofless or each.location.off_level}
        if len(wrong) < max(3, MAX_OFF_LEVEL_SHARE * len(in_view)) or self.heights.one_offer_explains(wrong):
            return 0
        errors = [abs(each.off_level * each.fit.pairs[0].rectified.centre) for each in wrong.values() if each.fit]
        return max([MIN_LEVEL_ERROR, *errors])

    def warnings(self) -> Iterator[str]:
        for tracked in self._pieces:
            if tracked.location.is_duplicated:
                yield f"the tag of {tracked.piece.label} is in two places; two pieces must not share a tag"
        if self.level_error():
            yield "many tags look the wrong size for where they are; check the lens, the camera's height and size_mm"
            return
        for piece in (each for each in self._terrain if each.piece.id not in self.heights.offers):
            if piece.track.presence is Presence.SEEN and (place := piece.track.placement) and place.raised:
                rise = place.raised[1] - place.elevation
                yield f"{piece.piece.label} looks about {rise:.0f}\" higher than the kit says; check its tags' lift_mm"

    def _gather_observations(self) -> None:
        found = list(map(self.heights.observation_of, self._pieces))
        self.observations = Observations(
            self.observations.size,
            {each.id: each for each in found if isinstance(each, MiniatureObservation)},
            {each.id: each for each in found if isinstance(each, TerrainObservation)},
        )

    def _is_another_misread(self, figure: TrackedPiece) -> bool:
        """Say whether this figure's one partly hidden tag lies just where another figure's tab should be.

        A gun across a tab can turn its code into another.
        """
        fit = figure.location.fit
        if not fit or len(fit.pairs) > 1 or fit.pairs[0].rectified.detection.rms_error <= CLEAN_RMS_ERROR:
            return False
        suspect = fit.at + fit.facing * fit.pairs[0].mount.centre
        return any(
            abs(theirs.at + theirs.facing * mount.centre - suspect) < abs(mount.side) / 2
            for other in self._figures
            if other is not figure and (theirs := other.location.fit)
            for mount in other.locator.mounts
        )

    def _is_only_its_roof(self, piece: TrackedPiece) -> bool:
        """Say whether a building's tags have moved because its roof is in the air or on a neighbour."""
        fit, place = piece.location.fit, piece.track.placement
        if not (fit and place and piece.support and piece.support.feature.levels) or abs(fit.at - place.at) < 0.5:
            return False
        is_in_the_air = piece.location.height_above_level > 0 and not place.raised
        return is_in_the_air or any(
            other.support.leaves_no_room_for(piece.support, fit)
            for other in self._terrain
            if other is not piece and other.support and other.track.presence is not Presence.LIFTED
        )


def _tags_of(
    pieces: Sequence[TrackedPiece], detections: Sequence[Detection], estimate: PoseEstimate
) -> dict[TrackedPiece, list[RectifiedTag]]:
    """Return the detections of each piece's codes. They are rectified together, which is far quicker."""
    if not pieces:
        return {}
    by_code: dict[int, list[RectifiedTag]] = {code: [] for tracked in pieces for code in tracked.locator.codes}
    for rectified in rectify([seen for seen in detections if seen.tag in by_code], estimate):
        by_code[rectified.detection.tag].append(rectified)
    return {each: [tag for code in sorted(each.locator.codes) for tag in by_code[code]] for each in pieces}
