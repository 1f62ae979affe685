"""Draws the display list's shapes on an RGB picture of the table, with the player's edge at the bottom."""

import math
from collections.abc import Iterable, Sequence

import cv2
import numpy as np
import shapely
from numpy.typing import ArrayLike

from engine.play.drawings import Caption, ColourName, Drawing, Label, Path, vertex
from engine.table.arrays import Floats
from engine.table.pieces import Size
from engine.table.records import Point
from server.pictures.colours import Colour
from server.replays.text import label, stamp
from vision.frames import Image
from vision.kit import turned

PALETTE: dict[ColourName, Colour] = {
    "text": (243, 239, 230),
    "quiet": (170, 180, 186),
    "ground": (14, 18, 21),
    "card": (30, 37, 42),
    "black": (0, 0, 0),
    "player": (92, 184, 255),
    "enemy": (255, 122, 107),
    "open": (95, 214, 139),
    "cover": (255, 201, 77),
    "no-shot": (180, 188, 200),
    "order": (233, 168, 255),
    "green": (95, 214, 139),
    "amber": (255, 201, 77),
    "red": (255, 74, 56),
    "unseen": (5, 7, 11),
    "wood": (181, 240, 160),
    "water": (159, 220, 255),
    "door": (255, 180, 107),
    "window": (107, 224, 255),
    "smoke": (223, 230, 238),
    "chemical": (182, 232, 58),
}
"""The colours of the pages' dark theme."""
TABLET_PIXELS = 1200
"""On a map whose longer limit is this, a line has as many pixels as on a tablet."""
LABEL_SIZE = 0.8
HALO_PIXELS = 3
MAX_DASHES = 1000
SHIFT = 4
"""OpenCV takes fractions of a pixel as this many binary places."""
BESIDE = (0, 1), (0, -1), (1, 0), (-1, 0), (0, 2), (0, -2)
"""The places round its spot that a caption may take, the best first."""

PlacedCaption = list[tuple[Image, Floats]]
"""Each line of a caption as a picture, with the pixels from its drawing's `at` to that picture's centre."""


class Canvas:
    """Draws on a map that is as large as fits in `max_pixels`."""

    def __init__(self, size: Size, max_pixels: tuple[int, int]) -> None:
        self._depth, self.scale = size[1], min(max_pixels[0] / size[0], max_pixels[1] / size[1])
        self.width, self.height = (round(side * self.scale) for side in size)
        self._font_size = max(11, round(max(max_pixels) / 62))
        self._zoom = max(max_pixels) / TABLET_PIXELS

    def draw(
        self, picture: Image, drawings: Iterable[Drawing], occupied: Sequence[Point] = (), *, is_photo: bool = False
    ) -> None:
        """Draw paths and labels, but not captions. The names of terrain pieces keep clear of the `occupied` points."""
        for drawing in drawings:
            for shape in drawing.shapes:
                if isinstance(shape, Path):
                    self._path(picture, drawing, shape, is_photo=is_photo)
                elif isinstance(shape, Label):
                    self._label(picture, drawing, shape, occupied)

    def place_captions(self, drawings: Sequence[Drawing]) -> list[PlacedCaption]:
        """Put each drawing's caption in turn in the least crowded of its places."""
        taken = [(self._pixels(each.at), np.full(2, 2 * each.radius * self.scale)) for each in drawings]
        placed: list[PlacedCaption] = []
        for drawing in drawings:
            caption = next((shape for shape in drawing.shapes if isinstance(shape, Caption)), None)
            placed.append(self._place(drawing, caption, taken) if caption else [])
        return placed

    def draw_caption(self, picture: Image, caption: PlacedCaption, at: Point) -> None:
        for sprite, offset in caption:
            stamp(picture, sprite, self._pixels(at) + offset)

    def _place(self, drawing: Drawing, caption: Caption, taken: list[tuple[Floats, Floats]]) -> PlacedCaption:
        font_size, fill = caption.size * self._font_size, PALETTE[caption.fill] if caption.fill else None
        lines = (caption.text, 1, PALETTE[caption.colour]), (caption.note, LABEL_SIZE, PALETTE["text"])
        sprites = [
            label(text, round(size * font_size), colour, is_bold=True, fill=fill)
            for text, size, colour in lines
            if text
        ]
        heights = np.array([len(sprite) for sprite in sprites])
        size = np.array([max(sprite.shape[1] for sprite in sprites), heights.sum()])
        ways = BESIDE if caption.clearance else ((0, 0), *BESIDE)
        offsets = np.array(ways) * (caption.clearance * self.scale + size / 2)
        spots = (offsets[:, None] + self._pixels(_on_table(drawing, caption.spots))).reshape(-1, 2)
        spots = np.clip(spots, size / 2, np.array([self.width, self.height]) - size / 2)
        centres, sizes = map(np.array, zip(*taken, strict=True))
        crowding = np.maximum((size + sizes) / 2 - abs(spots[:, None] - centres), 0).prod(axis=2).sum(axis=1)
        spot = spots[crowding.round().argmin()]
        taken.append((spot, size))
        drops = heights.cumsum() - heights / 2 - size[1] / 2
        offset = spot - self._pixels(drawing.at)
        return [(sprite, offset + np.array([0, drop])) for sprite, drop in zip(sprites, drops, strict=True)]

    def _path(self, picture: Image, drawing: Drawing, path: Path, *, is_photo: bool) -> None:
        lines = [(*line, line[0]) if path.is_closed else line for line in path.lines]
        if path.circle:
            lines.append(tuple(map(vertex, shapely.Point(0, 0).buffer(path.circle).exterior.coords)))
        placed = [_on_table(drawing, path.at) + line if path.at else _on_table(drawing, line) for line in lines]
        if placed and path.fill and not (is_photo and path.is_in_photo):
            self._fill(picture, placed, PALETTE[path.fill], path.opacity)
        if path.dashes:
            dash, gap = np.array(path.dashes) * self._zoom / self.scale
            placed = [each for line in placed for each in _dashed(line, dash, gap)]
        if path.has_halo:
            self._stroke(picture, placed, PALETTE["ground"], path.width + HALO_PIXELS)
        if path.stroke:
            self._stroke(picture, placed, PALETTE[path.stroke], path.width)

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

    def _label(self, picture: Image, drawing: Drawing, shape: Label, occupied: Sequence[Point]) -> None:
        em, (x, y) = self._font_size / self.scale, self._pixels(_on_table(drawing, shape.at))
        is_cramped = shape.room is not None and (
            shape.room <= 2 * em or any(math.dist(at, shape.at) <= 3 * em for at in occupied)
        )
        if is_cramped or not (-1 <= x <= self.width and -1 <= y <= self.height):
            return
        size = math.ceil(min(LABEL_SIZE * em, shape.max_height or math.inf) * self.scale)
        sprite = label(shape.text, size, PALETTE["text"], is_bold=shape.is_bold)
        drop = 0 if shape.below is None else shape.below * self.scale + len(sprite) / 2
        stamp(picture, sprite, np.array([x, y + drop]))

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
