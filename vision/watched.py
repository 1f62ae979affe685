"""One piece of the kit, from its tags in each frame to its entry in the table."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from calibration.surveying import Survey
from engine.table.arrays import Floats, compass
from engine.table.features import Feature
from engine.table.pieces import Figure
from engine.table.records import MM_PER_INCH
from engine.table.terrain import Terrain
from vision.fitting import Glimpse
from vision.kit import KitFigure, KitPiece, KitTerrain, turned
from vision.locating import Finding, Locator, Support, heading_of
from vision.lookout import Lookout
from vision.tracker import Placement, Presence, Track
from vision.vacancy import is_vacant

MOUNTING = 0.015
"""Inches by which a base may sit off the middle of its strip."""
HEADING_NOISE = 0.4
"""Pixels, across the width of a tag."""


class Watched:
    def __init__(self, piece: KitPiece, size: tuple[float, float]) -> None:
        self.piece = piece
        self.locator = Locator(piece, size)
        self.finding = Finding()
        self.support: Support | None = None
        self.entry: Figure | Terrain | None = None
        self._found: Placement | None = None
        is_round = isinstance(piece, KitFigure) and not isinstance(piece.base_mm, tuple)
        self.track = Track([0j] if is_round else [complex(*point) for point in self._outline], _is_twinned(piece))
        self._template = Terrain.model_validate(piece.untagged()) if isinstance(piece, KitTerrain) else None

    def locate(self, glimpses: Sequence[Glimpse], survey: Survey, supports: Sequence[Support]) -> None:
        last = self.track.placement
        self.finding = (
            self.locator.locate(glimpses, survey, supports, last.at if last else None) if glimpses else Finding()
        )
        self._found, fit = None, self.finding.fit
        if fit:
            pair = fit.pairs[0]
            lever = 0 if len(fit.pairs) > 1 else abs(pair.mount.root) * HEADING_NOISE / pair.glimpse.pixels
            rise, slant = self.finding.float_height, pair.glimpse.centre
            afloat = (fit.at - rise * slant, fit.z + rise) if rise else None
            adrift = 2 * fit.rise[1] * abs(slant) if rise else 0
            self._found = Placement(fit.at, heading_of(fit), fit.z, math.hypot(MOUNTING, lever, adrift), afloat)

    def reject(self) -> None:
        self._found, self.finding = None, Finding(is_roofless=True)

    def lose_sight(self) -> None:
        self._found, self.finding = None, Finding()
        self.track.forget()

    def follow(self, now: float | None, lookout: Lookout, survey: Survey) -> bool:
        """Whether its entry has changed."""

        def has_gone() -> bool:
            crop = lookout.crop
            outline = crop.small_from_image(survey.pose.image_from_table(self._silhouette()))
            return not self.finding.is_roofless and is_vacant(
                outline, crop.pixels_per_inch, self.track.memories, lookout.thumbnail
            )

        before = self.track.placement
        if not self.track.follow(self._found, now, lookout.thumbnail, has_gone) or not self.track.placement:
            return False
        if self.entry is None or self.track.placement is not before:
            self.entry = self._put_down(self.track.placement, survey)
        presence = self.track.presence
        self.entry = self.entry.model_copy(
            update={"seen": presence is Presence.SEEN, "lifted": presence is Presence.LIFTED}
        )
        return True

    def _put_down(self, place: Placement, survey: Survey) -> Figure | Terrain:
        point, height = place.afloat or (place.at, place.elevation)
        at, heading, z = (round(point.real, 3), round(point.imag, 3)), round(place.heading, 2) % 360, round(height, 3)
        if self._template and isinstance(self.piece, KitTerrain):
            terrain = self._template.placed(at, heading, z)
            feature = Feature(terrain, [])
            self.support = Support(feature, self.piece.sheet, complex(*feature.footprint.centre))
            return terrain
        uncertainty = min(math.hypot(place.uncertainty, survey.doubt(np.array([[*at, z]]))[0]), 6)
        pose = {"at": at, "heading": heading, "elevation": z, "uncertainty": round(uncertainty, 3)}
        return Figure.model_validate(self.piece.untagged() | pose)

    @cached_property
    def _outline(self) -> Floats:
        if isinstance(self.piece, KitTerrain):
            return np.array(self.piece.outline)
        base = self.piece.base_mm
        unit = np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]]) if isinstance(base, tuple) else compass(12)
        return np.asarray(unit * np.array(base) / MM_PER_INCH / 2)

    def _silhouette(self) -> Floats:
        """Points in space that between them cover the piece and its tags."""
        place = self.track.placement or Placement(0, 0, 0)
        body = [np.column_stack([self._outline, np.full(len(self._outline), z)]) for z in (0, self.piece.height)]
        points = np.concatenate([*body, *(tag.corners for tag in self.piece.tags)])
        return np.column_stack(
            [
                turned(points[:, :2], place.heading) + np.array([place.at.real, place.at.imag]),
                points[:, 2] + place.elevation,
            ]
        )


def _is_twinned(piece: KitPiece) -> bool:
    corners = [(tag.tag, tag.corners[:, :2]) for tag in piece.tags]
    return all(any(code == twin and np.allclose(a, -b, atol=0.01) for twin, b in corners) for code, a in corners)
