"""Paints a table, with its real tags, through a camera's perspective, lens and noise."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np
import shapely

from calibration.pose import Pose
from engine.table.arrays import Floats
from engine.table.pieces import Table
from engine.table.scene import Scene, scene_of
from vision.frames import Frame, Image, rescaled
from vision.kit import Kit, Tag
from vision.reading.codes import dictionary
from vision.simulation.mat import render_mat
from vision.simulation.models import SUN, Face, figure_faces, terrain_faces

INK, PAPER = 42, 232
SUBPIXEL = 4
"""The number of fractional bits in polygon corners."""
OVERSAMPLE = 4
ON_TOP = np.array([0, 0, 1e-3])
SHADOW_LENGTH = 0.22


class _Print(NamedTuple):
    points: Floats
    tag: int


class Painter:
    def __init__(self, kit: Kit, pose: Pose, noise: float = 3.0) -> None:
        self._kit, self._pose = kit, pose
        self._random = np.random.default_rng(1)
        self._mat = render_mat(pose, kit.size, self._random)
        height, width, _ = self._mat.shape
        grain = self._random.standard_normal((height + 64, width), dtype=np.float32) * noise
        self._grain = cv2.cvtColor(np.clip(grain + 128.5, 0, 255).astype(np.uint8), cv2.COLOR_GRAY2BGR)
        self._scenery = lru_cache(maxsize=1)(self._paint_scenery)
        self._picture = lru_cache(maxsize=1)(self._paint_table)

    def set_kit(self, kit: Kit) -> None:
        """Change to another kit, which must be for a table of the same size."""
        self._kit = kit
        self._scenery.cache_clear()
        self._picture.cache_clear()

    def paint(self, table: Table) -> Frame:
        """Render a frame, with fresh noise. Terrain that carries tags must have its `at` and `heading`."""
        picture, first = self._picture(table), int(self._random.integers(64))
        grain = self._grain[first : first + len(picture)]
        return Frame.of(cv2.addWeighted(picture, 1, grain, 1, -128), "the simulated camera")

    def _paint_table(self, table: Table) -> Image:
        scene = scene_of(table.terrain)
        ground, scenery = self._scenery(scene)
        things = [*scenery, *(_Print(anchor.corners + ON_TOP, anchor.tag) for anchor in self._kit.anchors)]
        tags = {piece.id: piece.tags for piece in self._kit.figures}
        for figure in table.figures:
            feet = float(scene.stance(figure).feet[0])
            things += figure_faces(figure, feet)
            things += _prints(tags.get(figure.id, ()), figure.at, figure.heading, feet)

        things.sort(key=lambda thing: thing.points[:, 2].min() if len(thing.points) == 3 else thing.points[:, 2].max())
        pixels = self._pose.image_from_table(np.concatenate([thing.points for thing in things]))
        picture = ground.copy()
        outlines = np.split(pixels, np.cumsum([len(thing.points) for thing in things]))
        for thing, outline in zip(things, outlines, strict=False):
            if isinstance(thing, Face):
                corners = np.rint(outline * 2**SUBPIXEL).astype(np.int32)
                cv2.fillPoly(picture, [corners], thing.colour, cv2.LINE_AA, SUBPIXEL)
            else:
                self._paste(picture, thing.tag, outline)
        return cv2.GaussianBlur(picture, (0, 0), 0.7)

    def _paint_scenery(self, scene: Scene) -> tuple[Image, list[Face | _Print]]:
        """Return the mat with the terrain's shadows on it, and the terrain's faces and tags, still unpainted."""
        light = np.full((len(self._mat) // 4, self._mat.shape[1] // 4), 255, dtype=np.uint8)
        things: list[Face | _Print] = []
        tags = {piece.id: piece.tags for piece in self._kit.terrain}
        for feature in scene.features:
            piece = feature.piece
            things += terrain_faces(feature)
            if tags.get(piece.id):
                things += _prints(tags[piece.id], piece.extras["at"], piece.extras["heading"], piece.elevation)
            for part in feature.plain_parts if feature.is_solid and not feature.slope else ():
                cast = [part.footprint.starts - SUN * SHADOW_LENGTH * z for z in (part.bottom, part.top)]
                hull = shapely.get_coordinates(shapely.MultiPoint(np.concatenate(cast)).convex_hull)
                pixels = self._pose.image_from_table(np.column_stack([hull, np.zeros(len(hull))]))
                cv2.fillPoly(light, [np.rint(pixels / 4).astype(np.int32)], 165)
        soft = cv2.resize(cv2.GaussianBlur(light, (0, 0), 2), self._pose.lens.image_size)
        return cv2.multiply(self._mat, cv2.cvtColor(soft, cv2.COLOR_GRAY2BGR), scale=1 / 255), things

    def _paste(self, picture: Image, tag: int, corners: Floats) -> None:
        sheet, square = _printed(self._kit.dictionary, tag)
        reach = np.ptp(corners, axis=0).max() / 3
        low = np.maximum(corners.min(axis=0) - reach, 0).astype(int)
        high = np.minimum(corners.max(axis=0) + reach, picture.shape[1::-1]).astype(int)
        if (high <= low).any():
            return
        patch_from_sheet = cv2.getPerspectiveTransform(square, rescaled(corners - low, OVERSAMPLE).astype(np.float32))
        fine = cv2.warpPerspective(sheet, patch_from_sheet, ((high - low) * OVERSAMPLE).tolist())
        patch = cv2.resize(fine, (high - low).tolist(), interpolation=cv2.INTER_AREA)
        under = picture[low[1] : high[1], low[0] : high[0]]
        under[:] = np.minimum(under * (1 - patch[..., 1:] / 255) + patch[..., :1], 255)


def _prints(tags: tuple[Tag, ...], at: tuple[float, float], heading: float, z: float) -> Iterator[_Print]:
    for tag in tags:
        yield _Print(tag.placed(at, heading, z) + ON_TOP, tag.tag)


@lru_cache(maxsize=256)
def _printed(name: str, tag: int) -> tuple[Image, Floats]:
    """Return a tag with its margin, as brightness and opacity, (S, S, 2), and its black square's corners, (4, 2)."""
    cell, margin = 20, 24
    side = (dictionary(name).markerSize + 2) * cell
    code = np.pad(dictionary(name).generateImageMarker(tag, side), margin, constant_values=255)
    sheet = np.dstack([np.where(code, PAPER, INK), np.full(code.shape, 255)]).astype(np.uint8)
    return sheet, np.array([[0, 0], [side, 0], [side, side], [0, side]], dtype=np.float32) + margin - 0.5
