"""Draws the table for a film or a report, in RGB, with the player's edge at the bottom."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from io import BytesIO

import cv2
import numpy as np
from numpy.typing import ArrayLike
from PIL import Image as Pillow

from engine.replay.film import Shot
from engine.table.arrays import Floats, compass
from engine.table.pieces import Figure, Side, Size, Table, shortened
from engine.table.records import Point
from server.replays.lettering import Colour, label, stamp
from server.replays.recording import Photo
from vision.frames import Image
from vision.kit import SQUARE, turned

GROUND, PANEL, RULE = (13, 15, 18), (20, 23, 28), (59, 67, 80)
TEXT, QUIET, HIT, MISS, GOLD = (238, 241, 245), (163, 173, 187), (95, 214, 139), (180, 188, 200), (255, 201, 77)
SIDES = {"player": (92, 184, 255), "enemy": (255, 122, 107)}
EDGES = {"area": (181, 240, 160), "field": (159, 220, 255)}
OPENINGS = {"door": (255, 180, 107), "window": (107, 224, 255)}
GRID = 6
SHIFT = 4
"""OpenCV takes fractions of a pixel as this many binary places."""

NameTags = dict[str, tuple[Image, Floats]]
"""By figure: its name, and the pixels from its centre to the name's corner."""


class Mapper:
    def __init__(self, size: Size, most: tuple[int, int]) -> None:
        """The map is as large as fits in that many pixels."""
        self._depth, self.scale = size[1], min(most[0] / size[0], most[1] / size[1])
        self.width, self.height = (round(side * self.scale) for side in size)
        self._stroke = max(1, round(max(most) / 450))
        self._letters = max(11, round(max(most) / 62))

    def ground(self, table: Table, photo: Photo | None) -> Image:
        picture = self._developed(photo)
        if picture is None:
            picture = self._drawn(table)
        for objective in table.objectives:
            diamond = self._points(turned(SQUARE * 0.6, 45) + objective.at)
            cv2.fillPoly(picture, [diamond], GOLD, cv2.LINE_AA, SHIFT)
        return picture

    def figure(self, picture: Image, figure: Figure, at: Point, *, is_solid: bool) -> None:
        """The enemy has spikes, so that the sides differ in shape as well as colour."""
        base, colour = figure.base, SIDES[figure.side]
        ring = compass(24) * base.radius if base.is_round else turned(SQUARE * 2 * base.half_sides, figure.heading)
        if is_solid:
            cv2.fillPoly(picture, [self._points(ring + at)], _mixed(colour, 0.55), cv2.LINE_AA, SHIFT)
        self._line(picture, ring + at, colour, 1, is_closed=True)
        if figure.unit and not base.is_round:
            nose = np.array([(-0.6, 0.5), (0, 0.9), (0.6, 0.5)]) * base.half_sides
            self._line(picture, turned(nose, figure.heading) + at, colour, 1)
        corners = SQUARE if base.is_round else base.corners
        for x, y in corners if figure.side == "enemy" else ():
            shape = np.add(np.array([(0, -0.3), (0.5, 0), (0, 0.3)]) * min(base.reach, 0.5), (base.reach, 0))
            spike = turned(shape, np.degrees(np.arctan2(y, x)))
            cv2.fillPoly(picture, [self._points(spike + at)], colour, cv2.LINE_AA, SHIFT)

    def name_tags(self, table: Table, fallen: Sequence[Figure], routes: Mapping[str, Floats]) -> NameTags:
        """Each goes in the least crowded of the places round its figure."""
        figures = [*table.figures, *fallen]
        captions = table.captions | {each.id: shortened(each.label) for each in fallen if not each.unit}
        taken = [(self._pixels(each.at), np.full(2, 2 * each.base.reach * self.scale)) for each in figures]
        bases, tags = list(taken), {}
        for route in routes.values():
            arrowhead = part_of(route, max(0, lengths_along(route)[-1] - 1))[-1]
            taken.append((self._pixels(arrowhead), np.full(2, self.scale)))
        for figure, (centre, base) in zip(figures, bases, strict=True):
            if figure.id not in captions:
                continue
            sprite = self._name(captions[figure.id], figure.side)
            size = np.array(sprite.shape[1::-1])
            ways = np.array([(0, 1), (0, -1), (1, 0), (-1, 0), (0, 2), (0, -2)]) * (base + size) / 2
            spots = np.clip(centre + ways, size / 2, np.array([self.width, self.height]) - size / 2)
            centres, sizes = map(np.array, zip(*taken, strict=True))
            crowding = np.maximum((size + sizes) / 2 - abs(spots[:, None] - centres), 0).prod(axis=2).sum(axis=1)
            taken.append((spot := spots[crowding.round().argmin()], size))
            tags[figure.id] = sprite, spot - centre - size / 2
        return tags

    def name(self, picture: Image, figure: Figure, at: Point, tags: NameTags) -> None:
        if figure.id in tags:
            sprite, offset = tags[figure.id]
            left, top = np.rint(self._pixels(at) + offset).astype(int)
            stamp(picture, sprite, left, top)

    def arrow(self, picture: Image, path: Floats, colour: Colour, short_by: float) -> None:
        """It stops that many inches short, to leave room for a base."""
        length = lengths_along(path)[-1] - short_by
        if length > 0.3:
            head = min(length, 7 * self._stroke / self.scale)
            shaft, tip = part_of(path, length - head), part_of(path, length)[-1]
            across = (tip - shaft[-1])[::-1] * (0.45, -0.45)
            self._line(picture, shaft, GROUND, 2)
            self._line(picture, shaft, colour, 1)
            point = self._points([shaft[-1] + across, tip, shaft[-1] - across])
            cv2.fillPoly(picture, [point], colour, cv2.LINE_AA, SHIFT)

    def shot(self, picture: Image, shot: Shot) -> None:
        """Draw a line of fire. A miss is dashed, and a shot that the players resolved themselves is grey."""
        ends = np.array([shot.start, shot.end])
        if shot.hits != 0:
            self._line(picture, ends, GROUND, 1.5)
            self._line(picture, ends, HIT if shot.hits else QUIET, 0.7)
        else:
            dashes = max(1, int(lengths_along(ends)[-1] * self.scale / (7 * self._stroke)))
            for dash in np.linspace(ends[0], ends[1], 2 * dashes).reshape(-1, 2, 2):
                self._line(picture, dash, MISS, 0.5)

    def cross(self, picture: Image, figure: Figure) -> None:
        corners = SQUARE * 1.6 * figure.base.reach + figure.at
        for colour, weight in ((GROUND, 2.5), (SIDES[figure.side], 1.5)):
            for stroke in (corners[::2], corners[1::2]):
                self._line(picture, stroke, colour, weight)

    def _developed(self, photo: Photo | None) -> Image | None:
        with suppress(OSError, Pillow.DecompressionBombError):
            if jpeg := photo and photo.read():
                picture = Pillow.open(BytesIO(jpeg), formats=["JPEG"]).convert("RGB")
                return np.array(picture.resize((self.width, self.height), Pillow.Resampling.BICUBIC))
        return None

    def _drawn(self, table: Table) -> Image:
        picture = np.full((self.height, self.width, 3), GROUND, np.uint8)
        picture[np.arange(0, self.height - 1, GRID * self.scale).astype(int)] = _mixed(RULE, 0.6)
        picture[:, np.arange(0, self.width - 1, GRID * self.scale).astype(int)] = _mixed(RULE, 0.6)
        cv2.rectangle(picture, (0, 0), (self.width - 1, self.height - 1), RULE)
        for piece in sorted(table.terrain, key=lambda piece: piece.top):
            edge, is_hollow = TEXT if piece.marker else EDGES.get(piece.kind, TEXT), piece.kind == "interior"
            fill = _mixed(edge, 0.12 if is_hollow else 0.3)
            cv2.fillPoly(picture, [self._points(piece.outline)], fill, cv2.LINE_AA, SHIFT)
            self._line(picture, piece.outline, _mixed(edge, 0.8), 1 if is_hollow else 0.5, is_closed=True)
            for gap in piece.openings:
                self._line(picture, (gap.start, gap.end), OPENINGS[gap.kind], 2)
        return picture

    def _name(self, caption: str, side: Side) -> Image:
        return label(caption, self._letters, SIDES[side])

    def _line(self, picture: Image, points: ArrayLike, colour: Colour, weight: float, is_closed: bool = False) -> None:
        thickness = max(1, round(weight * self._stroke))
        cv2.polylines(picture, [self._points(points)], is_closed, colour, thickness, cv2.LINE_AA, SHIFT)

    def _pixels(self, points: ArrayLike) -> Floats:
        return np.asarray((np.asarray(points) * (1, -1) + (0, self._depth)) * self.scale - 0.5)

    def _points(self, points: ArrayLike) -> Image:
        return np.asarray(np.rint(self._pixels(points) * 2**SHIFT), np.int32)


def flat(path: Iterable[Sequence[float]]) -> Floats:
    return np.array([point[:2] for point in path], dtype=float)


def lengths_along(path: Floats) -> Floats:
    return np.concatenate([[0], np.cumsum(np.hypot(*np.diff(path, axis=0).T))])


def part_of(path: Floats, length: float) -> Floats:
    along = lengths_along(path)
    return np.vstack([path[:1], path[along < length], [np.interp(length, along, axis) for axis in path.T]])


def _mixed(colour: Colour, share: float) -> Colour:
    red, green, blue = (round(share * own + (1 - share) * dark) for own, dark in zip(colour, GROUND, strict=True))
    return red, green, blue
