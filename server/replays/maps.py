"""Draws the map for a film or a report: the table, and on it the figures with their moves and shots."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from io import BytesIO

import cv2
import numpy as np
from PIL import Image as Pillow

from engine.play.display_list import display_list
from engine.replay.steps import ReplayStep, Shot
from engine.table.arrays import Floats, unit_vectors
from engine.table.pieces import Figure, Size, Table, shortened
from engine.table.records import Point
from server.replays.canvas import PALETTE, Canvas, lengths_along, part_of
from server.replays.recording import Photo
from server.replays.text import Colour, label, stamp
from vision.frames import Image
from vision.kit import SQUARE, turned

GROUND, PANEL, RULE, GRID_LINE = (13, 15, 18), (20, 23, 28), (59, 67, 80), (41, 46, 55)
TEXT, HIT, GOLD, QUIET, MISS = PALETTE["text"], PALETTE["open"], PALETTE["cover"], (163, 173, 187), (180, 188, 200)
SIDES = {"player": (92, 184, 255), "enemy": PALETTE["enemy"]}
GRID = 6

NameTags = dict[str, tuple[Image, Floats]]
"""Each figure's name as a picture, with the pixels from the figure's centre to that picture's corner."""


class MapPainter:
    def __init__(self, size: Size, max_pixels: tuple[int, int]) -> None:
        self.canvas = Canvas(size, max_pixels)

    def outcome(self, steps: Sequence[ReplayStep], photo: Photo | None) -> Image:
        """Draw the table after these steps, with their moves, shots and casualties."""
        table, routes = steps[-1].table, routes_of(steps)
        fallen = [each.figure for step in steps for each in step.casualties if not table.has(each.figure.id)]
        picture, figures = self.background(table, photo), [*table.figures, *fallen]
        for shot in (shot for step in steps for shot in step.shots.values()):
            self._shot(picture, shot)
        for figure in (each for each in figures if each.id in routes):
            self.arrow(picture, routes[figure.id], SIDES[figure.side], figure.base.reach)
        for figure in table.figures:
            self.figure(picture, figure, figure.at, is_solid=photo is None)
        for figure in fallen:
            self._cross(picture, figure)
        tags = self.name_tags(table, fallen, routes)
        for figure in figures:
            self.name(picture, figure, figure.at, tags)
        return picture

    def background(self, table: Table, photo: Photo | None) -> Image:
        """Draw the terrain and the objectives on the photo, or on a grid if there is no photo that can be read."""
        decoded, shown = self._decode(photo), display_list(table)
        picture = self._grid() if decoded is None else decoded
        occupied = [*(figure.at for figure in table.figures), *(objective.at for objective in table.objectives)]
        self.canvas.draw(picture, (*shown.terrain, *shown.objectives), occupied, is_photo=decoded is not None)
        return picture

    def figure(self, picture: Image, figure: Figure, at: Point, *, is_solid: bool) -> None:
        """Draw a figure's base. The enemy has spikes, so that the sides differ in shape as well as colour."""
        base, colour = figure.base, SIDES[figure.side]
        ring = unit_vectors(24) * base.radius if base.is_round else turned(SQUARE * 2 * base.half_sides, figure.heading)
        if is_solid:
            self.canvas.fill(picture, ring + at, colour, 0.55)
        self.canvas.line(picture, np.vstack([ring, ring[0]]) + at, colour, 3)
        if figure.unit and not base.is_round:
            nose = np.array([(-0.6, 0.5), (0, 0.9), (0.6, 0.5)]) * base.half_sides
            self.canvas.line(picture, turned(nose, figure.heading) + at, colour, 3)
        if figure.side == "enemy":
            spike = np.add(np.array([(0, -0.3), (0.5, 0), (0, 0.3)]) * min(base.reach, 0.5), (base.reach, 0))
            for x, y in SQUARE if base.is_round else base.corners:
                self.canvas.fill(picture, turned(spike, np.degrees(np.arctan2(y, x))) + at, colour)

    def name_tags(self, table: Table, fallen: Sequence[Figure], routes: Mapping[str, Floats]) -> NameTags:
        """Put each figure's name in the least crowded of the places round it."""
        canvas, figures = self.canvas, [*table.figures, *fallen]
        captions = table.captions | {each.id: shortened(each.label) for each in fallen if not each.unit}
        taken = [(canvas.pixels(each.at), np.full(2, 2 * each.base.reach * canvas.scale)) for each in figures]
        bases, tags = list(taken), {}
        for route in routes.values():
            arrowhead = part_of(route, max(0, lengths_along(route)[-1] - 1))[-1]
            taken.append((canvas.pixels(arrowhead), np.full(2, canvas.scale)))
        for figure, (centre, base) in zip(figures, bases, strict=True):
            if figure.id not in captions:
                continue
            sprite = label(captions[figure.id], canvas.font_size, SIDES[figure.side], is_bold=True)
            size = np.array(sprite.shape[1::-1])
            offsets = np.array([(0, 1), (0, -1), (1, 0), (-1, 0), (0, 2), (0, -2)]) * (base + size) / 2
            spots = np.clip(centre + offsets, size / 2, np.array([canvas.width, canvas.height]) - size / 2)
            centres, sizes = map(np.array, zip(*taken, strict=True))
            crowding = np.maximum((size + sizes) / 2 - abs(spots[:, None] - centres), 0).prod(axis=2).sum(axis=1)
            taken.append((spot := spots[crowding.round().argmin()], size))
            tags[figure.id] = sprite, spot - centre - size / 2
        return tags

    def name(self, picture: Image, figure: Figure, at: Point, tags: NameTags) -> None:
        if figure.id in tags:
            sprite, offset = tags[figure.id]
            left, top = np.rint(self.canvas.pixels(at) + offset).astype(int)
            stamp(picture, sprite, left, top)

    def arrow(self, picture: Image, path: Floats, colour: Colour, short_by: float) -> None:
        """Draw an arrow along a path. It stops `short_by` inches before the end, to leave room for a base."""
        length = lengths_along(path)[-1] - short_by
        if length > 0.3:
            head = min(length, self.canvas.inches(20))
            shaft, tip = part_of(path, length - head), part_of(path, length)[-1]
            across = (tip - shaft[-1])[::-1] * (0.45, -0.45)
            self.canvas.line(picture, shaft, GROUND, 6)
            self.canvas.line(picture, shaft, colour, 3)
            self.canvas.fill(picture, [shaft[-1] + across, tip, shaft[-1] - across], colour)

    def _shot(self, picture: Image, shot: Shot) -> None:
        """Draw a line of fire. A miss is dashed, and a shot that the players resolved themselves is grey."""
        ends = shot.start, shot.end
        if shot.hits == 0:
            self.canvas.line(picture, ends, MISS, 1.5, dashes=(10, 10))
        else:
            self.canvas.line(picture, ends, GROUND, 4)
            self.canvas.line(picture, ends, HIT if shot.hits else QUIET, 2)

    def _cross(self, picture: Image, figure: Figure) -> None:
        corners = SQUARE * 1.6 * figure.base.reach + figure.at
        for colour, width in ((GROUND, 7), (SIDES[figure.side], 4)):
            for stroke in (corners[::2], corners[1::2]):
                self.canvas.line(picture, stroke, colour, width)

    def _decode(self, photo: Photo | None) -> Image | None:
        with suppress(OSError, Pillow.DecompressionBombError):
            if jpeg := photo and photo.read():
                picture = Pillow.open(BytesIO(jpeg), formats=["JPEG"]).convert("RGB")
                return np.array(picture.resize((self.canvas.width, self.canvas.height), Pillow.Resampling.BICUBIC))
        return None

    def _grid(self) -> Image:
        width, height, spacing = self.canvas.width, self.canvas.height, GRID * self.canvas.scale
        picture = np.full((height, width, 3), GROUND, np.uint8)
        picture[np.arange(0, height - 1, spacing).astype(int)] = GRID_LINE
        picture[:, np.arange(0, width - 1, spacing).astype(int)] = GRID_LINE
        cv2.rectangle(picture, (0, 0), (width - 1, height - 1), RULE)
        return picture


def routes_of(steps: Sequence[ReplayStep]) -> dict[str, Floats]:
    """Join each figure's moves end to end, as seen from above."""
    paths: dict[str, list[Sequence[float]]] = {}
    for move in (move for step in steps for move in step.moves):
        paths.setdefault(move.figure, []).extend(point[:2] for point in move.path)
    return {figure: np.array(path, dtype=float) for figure, path in paths.items()}
