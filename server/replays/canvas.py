"""Draws lines, fills and the display list on an RGB picture of the table, with the player's edge at the bottom."""

import math
from collections.abc import Iterable, Sequence

import cv2
import numpy as np
from numpy.typing import ArrayLike

from engine.play.display_list import ColourName, Drawing, Label, Path
from engine.table.arrays import Floats
from engine.table.pieces import Size
from engine.table.records import Point
from server.replays.text import Colour, label, stamp
from vision.frames import Image

PALETTE: dict[ColourName, Colour] = {
    "text": (238, 241, 245),
    "wood": (181, 240, 160),
    "water": (159, 220, 255),
    "door": (255, 180, 107),
    "window": (107, 224, 255),
    "open": (95, 214, 139),
    "cover": (255, 201, 77),
    "enemy": (255, 122, 107),
    "smoke": (223, 230, 238),
    "chemical": (182, 232, 58),
    "black": (0, 0, 0),
}
"""The colours of the pages' dark theme."""
TABLET_PIXELS = 1200
"""On a map whose longer limit is this, a line has as many pixels as on a tablet."""
LABEL_SIZE = 0.8
MAX_DASHES = 1000
SHIFT = 4
"""OpenCV takes fractions of a pixel as this many binary places."""


class Canvas:
    """Converts table inches to the pixels of a map that is as large as fits in `max_pixels`."""

    def __init__(self, size: Size, max_pixels: tuple[int, int]) -> None:
        self._depth, self.scale = size[1], min(max_pixels[0] / size[0], max_pixels[1] / size[1])
        self.width, self.height = (round(side * self.scale) for side in size)
        self.font_size = max(11, round(max(max_pixels) / 62))
        self._zoom = max(max_pixels) / TABLET_PIXELS

    def draw(self, picture: Image, drawings: Iterable[Drawing], occupied: Sequence[Point], *, is_photo: bool) -> None:
        """Draw part of a display list. The names of terrain pieces keep clear of the `occupied` points."""
        for shape in (shape for drawing in drawings for shape in drawing.shapes):
            if isinstance(shape, Path):
                self._path(picture, shape, is_photo=is_photo)
            else:
                self._label(picture, shape, occupied)

    def line(
        self, picture: Image, points: ArrayLike, colour: Colour, width: float, dashes: tuple[float, float] | None = None
    ) -> None:
        """Draw a line through the points. The width and the dashes are in a tablet's pixels."""
        path = np.asarray(points, float)
        pieces = _dashed(path, self.inches(dashes[0]), self.inches(dashes[1])) if dashes else path[None]
        thickness = max(1, round(width * self._zoom))
        cv2.polylines(picture, list(self._fixed_point(pieces)), False, colour, thickness, cv2.LINE_AA, SHIFT)

    def fill(self, picture: Image, points: ArrayLike, colour: Colour, opacity: float = 1) -> None:
        corners = self._fixed_point(points)
        left, top = np.maximum((corners.min(axis=0) >> SHIFT) - 1, 0)
        right, bottom = np.maximum((corners.max(axis=0) >> SHIFT) + 3, 0)
        patch = picture[top:bottom, left:right]
        if patch.size:
            filled, offset = patch.copy(), np.array([left, top], np.int32) << SHIFT
            cv2.fillPoly(filled, [corners - offset], colour, cv2.LINE_AA, SHIFT)
            patch[:] = cv2.addWeighted(filled, opacity, patch, 1 - opacity, 0)

    def pixels(self, points: ArrayLike) -> Floats:
        return np.asarray((np.asarray(points) * (1, -1) + (0, self._depth)) * self.scale - 0.5)

    def inches(self, tablet_pixels: float) -> float:
        return tablet_pixels * self._zoom / self.scale

    def _path(self, picture: Image, path: Path, *, is_photo: bool) -> None:
        for line in path.lines:
            points = np.add((*line, line[0]) if path.is_closed else line, path.at or (0, 0))
            if path.fill and not (is_photo and path.is_scenery):
                self.fill(picture, points, PALETTE[path.fill], path.opacity)
            self.line(picture, points, PALETTE[path.stroke], path.width, path.dashes)

    def _label(self, picture: Image, shape: Label, occupied: Sequence[Point]) -> None:
        em, (x, y) = self.font_size / self.scale, self.pixels(shape.at)
        is_cramped = shape.room is not None and (
            shape.room <= 2 * em or any(math.dist(at, shape.at) <= 3 * em for at in occupied)
        )
        if is_cramped or not (-1 <= x <= self.width and -1 <= y <= self.height):
            return
        sprite = label(shape.text, round(LABEL_SIZE * self.font_size), PALETTE["text"], is_bold=False)
        height, width = sprite.shape[:2]
        top = y - height / 2 if shape.below is None else y + shape.below * self.scale
        stamp(picture, sprite, round(x - width / 2), round(top))

    def _fixed_point(self, points: ArrayLike) -> Image:
        return np.asarray(np.rint(self.pixels(points) * 2**SHIFT), np.int32)


def lengths_along(path: Floats) -> Floats:
    """Return the distance along a path to each of its points."""
    return np.concatenate([[0], np.cumsum(np.hypot(*np.diff(path, axis=0).T))])


def part_of(path: Floats, length: float) -> Floats:
    """Return the first `length` inches of a path."""
    along = lengths_along(path)
    return np.vstack([path[:1], path[along < length], [np.interp(length, along, axis) for axis in path.T]])


def _dashed(path: Floats, dash: float, gap: float) -> Floats:
    """Return the two ends of each dash along a path, with the shape (dashes, 2, 2)."""
    along = lengths_along(path)
    starts = np.arange(0, along[-1], max(dash + gap, along[-1] / MAX_DASHES))
    return np.stack([np.interp(starts[:, None] + (0, dash), along, axis) for axis in path.T], axis=-1)
