"""Follows one piece of the kit, from its tags in each frame to its observation."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from calibration.estimation import PoseEstimate
from calibration.pose import Pose
from engine.table.arrays import Floats, unit_vectors
from engine.table.pieces import MAX_UNCERTAINTY
from vision.kit import KitFigure, KitPiece, KitTerrain, turned
from vision.locating.fitting import RectifiedTag
from vision.locating.locator import Location, Locator
from vision.locating.supports import Support
from vision.locating.uncertainty import errors_of
from vision.observations import Evidence, MiniatureObservation, TerrainObservation
from vision.tracking.detector import IncrementalDetector
from vision.tracking.track import Placement, Track
from vision.tracking.vacancy import is_vacant

MAX_DRIFT = 0.2
"""A piece keeps its place when a new survey shifts it by up to this many inches. A greater error is put right."""
ROUND_TURN = 0.15
"""A round base has no corners to show a turn, so points this far from its middle are used."""


class TrackedPiece:
    def __init__(self, piece: KitPiece, size: tuple[float, float]) -> None:
        self.piece = piece
        self.locator = Locator(piece, size)
        self.location = Location()
        self.support: Support | None = None
        self.observation: MiniatureObservation | TerrainObservation | None = None
        self._found: Placement | None = None
        self._lift = max((mount.lift for mount in self.locator.mounts), default=0)
        is_round = isinstance(piece, KitFigure) and piece.is_round
        self._extremes = [complex(*point) for point in (ROUND_TURN * unit_vectors(4) if is_round else self._outline)]
        has_a_roof = isinstance(piece, KitTerrain) and piece.kind == "interior" and piece.roof
        self.track = Track(self._extremes, is_twinned=_is_twinned(piece), has_a_roof=has_a_roof)

    def locate(
        self, tags: Sequence[RectifiedTag], estimate: PoseEstimate, supports: Sequence[Support], lone_misfit: float
    ) -> None:
        last = self.track.placement
        last_at = last.at if last else None
        self.location = self.locator.locate(tags, estimate, supports, last_at, lone_misfit) if tags else Location()
        self._found, fit = None, self.location.fit
        if fit:
            rise, slant = self.location.height_above_level, fit.pairs[0].rectified.centre
            raised = (fit.at - rise * slant, fit.z + rise) if rise else None
            uncertainty, heading_error = errors_of(fit, self._extremes, is_raised=rise > 0)
            self._found = Placement(fit.at, fit.heading, fit.z, uncertainty, heading_error, raised)

    def allow_for_survey(self, old: Pose, new: Pose) -> None:
        """Tell the track how far a new survey shifts the place at which the piece is seen."""
        if place := self.track.placement:
            at, z = place.at + self.track.drift, place.elevation + self._lift
            seen = complex(*new.table_from_image(old.image_from_table(np.array([at.real, at.imag, z])), z))
            self.track.drift = seen - place.at if abs(seen - place.at) <= MAX_DRIFT else 0

    def clear_location(self, *, is_roofless: bool = False) -> None:
        self._found, self.location = None, Location(is_roofless=is_roofless)

    def update(self, now: float | None, detector: IncrementalDetector, estimate: PoseEstimate) -> bool:
        """Advance the track, and say whether the observation has changed."""
        before = self.track.placement
        has_changed = self.track.update(
            self._found, now, detector.thumbnail, lambda: self._has_gone(detector, estimate)
        )
        if not (has_changed and self.track.placement):
            return False
        if self.observation is None or self.track.placement is not before:
            self.observation = self._observe(self.track.placement, estimate)
        if self.observation.presence is not self.track.presence:
            self.observation = replace(self.observation, presence=self.track.presence)
        return True

    def _observe(self, place: Placement, estimate: PoseEstimate) -> MiniatureObservation | TerrainObservation:
        point, height = place.raised or (place.at, place.elevation)
        at, heading, z = (round(point.real, 3), round(point.imag, 3)), round(place.heading, 2) % 360, round(height, 3)
        pose_error = estimate.errors.at(*at, z + self._lift)
        if isinstance(self.piece, KitTerrain):
            # Terrain left hanging in the air could be seen under, so it is put on the level below.
            terrain = self.piece.put_down(at, heading, round(place.elevation, 3))
            self.support = Support(terrain, self.piece.sheet)
            uncertainty = round(math.hypot(place.uncertainty, place.heading_error, pose_error), 3)
            return TerrainObservation(piece=terrain, uncertainty=uncertainty, evidence=Evidence.TAG)
        uncertainty = round(min(math.hypot(place.uncertainty, pose_error), MAX_UNCERTAINTY), 3)
        return MiniatureObservation(
            miniature=self.piece, at=at, heading=heading, elevation=z, uncertainty=uncertainty, evidence=Evidence.TAG
        )

    @cached_property
    def _outline(self) -> Floats:
        """The footprint in the piece's own frame, (N, 2), in inches."""
        if isinstance(self.piece, KitTerrain):
            return np.array(self.piece.outline)
        base = self.piece.upright_base
        return base.corners if base.is_rectangular else unit_vectors(12) * base.extent(np.eye(2))

    def _has_gone(self, detector: IncrementalDetector, estimate: PoseEstimate) -> bool:
        place = self.track.placement
        if place is None or self.location.is_roofless:
            return False

        def in_thumbnail(parts: list[Floats]) -> Floats:
            points = np.concatenate(parts)
            flat = turned(points[:, :2], place.heading) + np.array([place.at.real, place.at.imag])
            pixels = estimate.pose.image_from_table(np.column_stack([flat, points[:, 2] + place.elevation]))
            return detector.crop.thumbnail_from_image(pixels)

        body = in_thumbnail([np.insert(self._outline, 2, z, axis=1) for z in (0, self.piece.height)])
        tags = in_thumbnail([tag.corners for tag in self.piece.tags])
        return is_vacant(body, tags, detector.crop.pixels_per_inch, self.track.references, detector.thumbnail)


def _is_twinned(piece: KitPiece) -> bool:
    """Say whether a piece's tags look the same when it is turned half-way round."""
    corners = [(tag.tag, tag.corners[:, :2]) for tag in piece.tags]
    return all(any(code == twin and np.allclose(a, -b, atol=0.01) for twin, b in corners) for code, a in corners)
