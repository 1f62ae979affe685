"""Draws the display list's shapes on an RGB picture of the table, with the player's edge at the bottom."""

import math
from collections.abc import Iterable, Sequence

import cv2
import numpy as np
import shapely
from numpy.typing import ArrayLike

from engine.play.drawings import Caption, Drawing, Label, Path, vertex
from engine.table.arrays import Floats
from engine.table.pieces import Size
from engine.table.records import Point
from server.pictures.colours import Colour
from server.replays.captions import CaptionLayout, PlacedCaption
from server.replays.palette import PALETTE
from server.replays.text import label, stamp
from vision.frames import Image
from vision.kit import turned

TABLET_PIXELS = 1200
"""On a map whose longer limit is this, a line has as many pixels as on a tablet."""
HALO_PIXELS = 3
MAX_DASHES = 1000
SHIFT = 4
"""OpenCV takes fractions of a pixel as this many binary places."""
IMPORTANCE = "line", "ghost", "cross", "figure", "objective", "trail", "zone", "miniature", "terrain"
"""The kinds of drawing that have captions. The first get the best places, and the last may be left out."""


class Canvas:
    """Draws on a map that is as large as fits in `max_pixels`."""

    def __init__(self, size: Size, max_pixels: tuple[int, int]) -> None:
        self._depth, self.scale = size[1], min(max_pixels[0] / size[0], max_pixels[1] / size[1])
        self.width, self.height = (round(side * self.scale) for side in size)
        self._font_size = max(11, round(max(max_pixels) / 62))
        self._zoom = max(max_pixels) / TABLET_PIXELS

    def draw(self, picture: Image, drawings: Iterable[Drawing], *, is_photo: bool = False) -> None:
        """Draw paths and labels, but not captions."""
        for drawing in drawings:
            for shape in drawing.shapes:
                if isinstance(shape, Path):
                    self._path(picture, drawing, shape, is_photo=is_photo)
                elif isinstance(shape, Label):
                    self._label(picture, drawing, shape)

    def place_captions(self, drawings: Sequence[Drawing]) -> list[tuple[Drawing, PlacedCaption]]:
        """Return the drawings whose captions there is room for, each with its caption."""
        bases = [(*self._pixels(each.at), each.radius * self.scale) for each in drawings if each.radius]
        layout = CaptionLayout((self.width, self.height), self._font_size, self.scale, bases)
        captions = [(each, shape) for each in drawings for shape in each.shapes if isinstance(shape, Caption)]
        return [
            (drawing, placed)
            for drawing, caption in sorted(captions, key=lambda pair: IMPORTANCE.index(pair[0].kind))
            if (placed := layout.place(caption, self._pixels(_on_table(drawing, caption.spots))))
        ]

    def carried(self, caption: PlacedCaption, start: Point, end: Point) -> PlacedCaption:
        """Return a caption as it is when its figure has moved."""
        return caption.moved(self._pixels(end) - self._pixels(start))

    def draw_captions(self, picture: Image, captions: Iterable[PlacedCaption]) -> None:
        """Draw captions, except any that an earlier one or the picture's edge has come to overlap."""
        layout = CaptionLayout((self.width, self.height), self._font_size, self.scale)
        shown = [caption for caption in captions if layout.take(caption.box)]
        for caption in shown:
            if caption.leader is not None:
                cv2.polylines(
                    picture, [np.rint(caption.leader).astype(np.int32)], False, caption.colour, 1, cv2.LINE_AA
                )
        for caption in shown:
            stamp(picture, caption.sprite, caption.centre)

    def _path(self, picture: Image, drawing: Drawing, path: Path, *, is_photo: bool) -> None:
        lines = [(*line, line[0]) if path.is_closed else line for line in path.lines]
        if path.circle:
            lines.append(tuple(map(vertex, shapely.Point(0, 0).buffer(path.circle).exterior.coords)))
        placed = [_on_table(drawing, path.at) + line if path.at else _on_table(drawing, line) for line in lines]
        strokes = placed
        if path.dashes:
            dash, gap = np.array(path.dashes) * self._zoom / self.scale
            strokes = [each for line in placed for each in _dashed(line, dash, gap)]
        if path.has_halo:
            self._stroke(picture, strokes, PALETTE["ground"], path.width + HALO_PIXELS)
        if placed and path.fill and not (is_photo and path.is_in_photo):
            self._fill(picture, placed, PALETTE[path.fill], path.opacity)
        if path.stroke:
            self._stroke(picture, strokes, PALETTE[path.stroke], path.width)

    def _stroke(self, picture: Image, lines: Sequence[Floats], colour: Colour, width: float) -> None:
        thickness = max(1, round(width * self._zoom))
        cv2.polylines(picture, list(map(self._fixed_point, lines)), False, colour, thickness, cv2.LINE_AA, SHIFT)

    def _fill(self, picture: Image, lines: Sequence[Floats], colour: Colour, opacity: float) -> None:
        rings = list(map(self._fixed_point, lines))
        corners = np.vstack(rings) >> SHIFT
        left, top = np.maximum(corners.min(axis=0) - 1, 0)
        right, bottom = np.maximum(corners.max(axis=0) + 3, 0)
        patch = picture[top:bottom, left:right]
        if patch.size:
            filled, offset = patch.copy(), np.array([left, top], np.int32) << SHIFT
            cv2.fillPoly(filled, [ring - offset for ring in rings], colour, cv2.LINE_AA, SHIFT)
            patch[:] = cv2.addWeighted(filled, opacity, patch, 1 - opacity, 0)

    def _label(self, picture: Image, drawing: Drawing, shape: Label) -> None:
        x, y = centre = self._pixels(_on_table(drawing, shape.at))
        if -1 <= x <= self.width and -1 <= y <= self.height:
            size = math.ceil(min(self._font_size, shape.max_height * self.scale))
            stamp(picture, label(shape.text, size, PALETTE["text"], is_bold=True), centre)

    def _pixels(self, points: ArrayLike) -> Floats:
        return np.asarray((np.asarray(points) * (1, -1) + (0, self._depth)) * self.scale - 0.5)

    def _fixed_point(self, points: ArrayLike) -> Image:
        return np.asarray(np.rint(self._pixels(points) * 2**SHIFT), np.int32)


def _on_table(drawing: Drawing, points: ArrayLike) -> Floats:
    return turned(np.asarray(points, float), drawing.heading) + drawing.at


def _dashed(path: Floats, dash: float, gap: float) -> Floats:
    """Return the two ends of each dash along a path, with the shape (dashes, 2, 2)."""
    along = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(path, axis=0).T))])
    starts = np.arange(0, along[-1], max(dash + gap, along[-1] / MAX_DASHES))
    return np.stack([np.interp(starts[:, None] + (0, dash), along, axis) for axis in path.T], axis=-1)
