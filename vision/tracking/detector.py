"""Keeps the list of tags in view up to date, reading only where the picture has changed."""

import math
from collections.abc import Callable, Sequence
from itertools import compress

import cv2
import numpy as np
from scipy.spatial.distance import cdist

from calibration.pose import Pose
from engine.table.arrays import Floats, length
from engine.table.records import MM_PER_INCH
from vision.frames import Box, Frame, Image, rescaled
from vision.kit import Kit
from vision.reading import Detection
from vision.reading.kit_reader import KitReader
from vision.tracking.changes import Crop, differing, gain_between

RESCAN_TILES = 5
RESCAN_SECONDS = 0.8
"""A live camera also reads one tile this often, to catch what changed too faintly to notice."""
MAX_LIGHT_CHANGE = 0.15


class IncrementalDetector:
    def __init__(self, kit: Kit, pose: Pose, reader: KitReader, print_scale: float) -> None:
        self.crop = Crop.of(pose, kit.size, kit.highest_tag)
        self.detections: list[Detection] = []
        self._centres: Floats = np.empty((0, 2))
        self._pose, self._reader, self._print_scale = pose, reader, print_scale
        widest = max((tag.size_mm for piece in kit.pieces for tag in piece.tags), default=10) / MM_PER_INCH
        self._tag_reach = int(0.6 * widest * self.crop.pixels_per_inch) + 1
        self._reference: Image | None = None
        self._gain, self._rescans, self._rescanned_at = 1.0, 0, -np.inf

    def compare(self, frame: Frame) -> None:
        """Compare a frame with the picture as it was last read."""
        self.thumbnail = self.crop.thumbnail(frame.grey)
        if self._reference is not None:
            self._gain = gain_between(self._reference, self.thumbnail)
        if self._reference is None or abs(math.log(self._gain)) > MAX_LIGHT_CHANGE:
            self._changed: Image = np.full_like(self.thumbnail, 255)
        else:
            self._changed = differing(self._reference, self.thumbnail, self._gain)
        self._has_changed = cv2.countNonZero(self._changed) > 0

    def thumbnail_from_earlier(self, earlier: "IncrementalDetector") -> Callable[[Image], Image]:
        """Return a function that warps a thumbnail from before the camera moved into the present view.

        It is exact only at table level.
        """
        height, width = self.thumbnail.shape
        corners = np.array([(0.1, 0.1), (0.9, 0.1), (0.9, 0.9), (0.1, 0.9)]) * (width, height)
        on_table = self._pose.table_from_image(rescaled(corners, self.crop.shrink) + self.crop.box[:2])
        before = earlier.crop.thumbnail_from_image(earlier._pose.image_from_table(np.insert(on_table, 2, 0, axis=1)))
        new_from_old = cv2.getPerspectiveTransform(before.astype(np.float32), corners.astype(np.float32))
        return lambda old: cv2.warpPerspective(
            old, new_from_old, (width, height), None, cv2.INTER_CUBIC, cv2.BORDER_REPLICATE
        )

    def changed(self, detections: Sequence[Detection]) -> list[Detection]:
        """Return those of the detections at which the picture has changed."""
        if not (detections and self._has_changed):
            return []
        corners = np.maximum(self.crop.thumbnail_from_image(np.array([seen.corners for seen in detections])), 0)
        boxes = np.hstack([corners.min(axis=1), corners.max(axis=1) + 2]).astype(int).tolist()
        parts = (Box(*box).of(self._changed) for box in boxes)
        return [seen for seen, part in zip(detections, parts, strict=True) if not part.size or cv2.countNonZero(part)]

    def read(self, frame: Frame) -> set[int]:
        """Read the parts of a frame that `compare` found changed. Return the codes whose detections have changed."""
        areas = [*self._changed_areas(), *self._tile_to_rescan(frame.taken)]
        if not areas:
            return set()
        stale = np.zeros_like(self.thumbnail)
        for area in areas:
            area.of(stale)[:] = 1
        if self._reference is None or stale.all():
            self._reference = self.thumbnail
        else:
            relit = cv2.convertScaleAbs(self.thumbnail, alpha=1 / self._gain)
            self._reference = cv2.copyTo(relit, stale, self._reference.copy())

        old, (height, width) = self.detections, stale.shape
        in_thumbnail = np.rint(self.crop.thumbnail_from_image(self._centres)).astype(int)
        columns, rows = np.minimum(np.maximum(in_thumbnail, 0), (width - 1, height - 1)).T
        is_kept = stale[rows, columns] == 0
        boxes = [self.crop.image_box(area, self._tag_reach) for area in areas]
        found = self._reader.search(frame.grey, self._pose, boxes, self.crop.box, self._print_scale)
        corners = np.array([seen.corners for seen in found]).reshape(-1, 4, 2)
        centres, kept_centres = corners.mean(axis=1), self._centres[is_kept]
        is_fresh = (cdist(centres, kept_centres) >= length(corners[:, :1] - corners[:, 1:2]) / 2).all(axis=1)
        fresh = [found[row] for row in np.flatnonzero(is_fresh)]
        self.detections = [*compress(old, is_kept), *fresh]
        self._centres = np.concatenate([kept_centres, centres[is_fresh]])
        return {seen.tag for seen in (*compress(old, ~is_kept), *fresh)}

    def _changed_areas(self) -> list[Box]:
        """Return boxes in the thumbnail that hold the centre of any tag that a change touches."""
        if not self._has_changed:
            return []
        grown = cv2.dilate(self._changed, np.ones((2 * self._tag_reach + 1,) * 2, dtype=np.uint8))
        outlines, _ = cv2.findContours(grown, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        areas = [Box(x, y, x + width, y + height) for x, y, width, height in map(cv2.boundingRect, outlines)]
        if len(areas) > 20 or sum(area.size for area in areas) > grown.size / 2:
            return [Box(0, 0, grown.shape[1], grown.shape[0])]
        return areas

    def _tile_to_rescan(self, now: float | None) -> list[Box]:
        """Return the next tile to read again, if one is due."""
        if now is None or self._reference is None or 0 <= now - self._rescanned_at < RESCAN_SECONDS:
            return []
        row, column = divmod(self._rescans % RESCAN_TILES**2, RESCAN_TILES)
        self._rescans, self._rescanned_at = self._rescans + 1, now
        ys, xs = (np.linspace(0, side, RESCAN_TILES + 1).astype(int).tolist() for side in self.thumbnail.shape)
        return [Box(xs[column], ys[row], xs[column + 1], ys[row + 1])]
