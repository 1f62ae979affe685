"""Rectifies the camera's picture into a map: the table alone, seen from straight above."""

from functools import lru_cache

import cv2
import numpy as np
import shapely

from calibration.pose import Pose
from engine.table.arrays import Floats, Ints
from engine.table.features import Feature
from engine.table.pieces import Size, Table
from engine.table.scene import scene_of
from vision.frames import Box, Frame, Image
from vision.observations import MiniatureObservation, TerrainObservation

LONGEST_SIDE = 1600
CLOSE_UP_SIDE = 192
TAB_ROOM = 0.8
COARSE = 16
MIN_ROOF_HEIGHT = 0.5


class Sampler:
    """Resamples frames through a fixed map, (H, W, 2), which gives each output pixel's place in the frame."""

    def __init__(self, image_from_map: Image, sharp: tuple[int, ...], coloured: tuple[int, ...]) -> None:
        self._sharp = _fixed_point(image_from_map)
        shrunk = None if coloured == sharp else ((image_from_map + 0.5) * np.divide(coloured, sharp)[::-1] - 0.5)
        self._coloured = None if shrunk is None else _fixed_point(shrunk)

    def __call__(self, frame: Frame) -> Image:
        if self._coloured is None:
            return cv2.remap(frame.colour, *self._sharp, cv2.INTER_LINEAR)
        # The colour stream is smaller, so take the hues from it and the brightness from the grey one.
        view = cv2.cvtColor(cv2.remap(frame.colour, *self._coloured, cv2.INTER_LINEAR), cv2.COLOR_BGR2YCrCb)
        view[..., 0] = cv2.remap(frame.grey, *self._sharp, cv2.INTER_LINEAR)
        return cv2.cvtColor(view, cv2.COLOR_YCrCb2BGR)


def rectified_table(frame: Frame, pose: Pose, table: Table) -> Image:
    """Return the map of the whole table.

    Roofs lean away from the camera, so each is put back over its footprint, and the ground that it hid is shaded.
    """
    roofs = tuple(
        each
        for each in scene_of(table.terrain).features
        if (each.kind in ("block", "individual") or each.piece.roof) and not each.slope and each.top >= MIN_ROOF_HEIGHT
    )
    sampler, hidden = _map_sampler(pose, table.size, roofs, frame.grey.shape, frame.colour.shape[:2])
    picture = sampler(frame)
    picture[hidden] = 0.62 * np.median(picture[::32, ::32], axis=(0, 1))
    return picture


@lru_cache(maxsize=2)
def _map_sampler(
    pose: Pose, size: Size, roofs: tuple[Feature, ...], sharp: tuple[int, ...], coloured: tuple[int, ...]
) -> tuple[Sampler, tuple[Ints, ...]]:
    """Return the map's sampler, and the rows and columns that are hidden.

    It holds until the camera or a building moves.
    """
    scale = LONGEST_SIDE / max(size)
    extent = np.rint(np.array(size) * scale).astype(int)
    image_from_map = _image_from_map(pose, size[1], scale, np.zeros(2, dtype=int), extent, 0)
    is_hidden = np.zeros(image_from_map.shape[:2], dtype=np.uint8)

    def pixels(points: Floats) -> Image:
        return np.rint((points * (1, -1) + (0, size[1])) * scale - 0.5).astype(np.int32)

    for part in (part for roof in roofs for part in shapely.get_parts(_ground_behind(roof, pose))):
        cv2.fillPoly(is_hidden, [pixels(shapely.get_coordinates(part.exterior))], 1)
    for roof in sorted(roofs, key=lambda roof: roof.top):
        outline = pixels(roof.footprint.starts)
        low, high = np.clip([outline.min(axis=0), outline.max(axis=0) + 1], 0, extent)
        if (high > low).all():
            box = Box(*low, *high)
            mask = cv2.fillPoly(np.zeros((high - low)[::-1], dtype=np.uint8), [outline - low], 1) > 0
            box.of(image_from_map)[mask] = _image_from_map(pose, size[1], scale, low, high - low, roof.top)[mask]
            box.of(is_hidden)[mask] = 0
    return Sampler(image_from_map, sharp, coloured), np.nonzero(is_hidden)


def _ground_behind(roof: Feature, pose: Pose) -> shapely.Geometry:
    """Return the part of the table that this piece hides from the camera."""
    leaning = [
        pose.position[:2] + (edge - pose.position[:2]) * pose.position[2] / max(pose.position[2] - z, 1)
        for z in (roof.bottom, roof.top)
        for edge in (roof.footprint.starts, roof.footprint.ends)
    ]
    return shapely.union_all(shapely.convex_hull(shapely.multipoints(np.stack(leaning, axis=1)))).buffer(0.03)


def rectified_level(frame: Frame, pose: Pose, size: Size, z: float, scale: float) -> Image:
    """Return a map of the table that is true for whatever lies at height z. `scale` is in pixels an inch."""
    pixels = np.rint(np.array(size) * scale).astype(int)
    return level_view(frame, pose, size[1], scale, np.zeros(2, dtype=int), pixels, z)


def close_up(frame: Frame, pose: Pose, depth: float, seen: MiniatureObservation | TerrainObservation) -> Image:
    """Return a small square map of a miniature and its tabs, or of a terrain piece."""
    if isinstance(seen, MiniatureObservation):
        (x, y), half, z = seen.at, seen.as_figure().base.reach + TAB_ROOM, seen.elevation + seen.miniature.height / 3
    else:
        piece = seen.piece
        low, high = np.min(piece.outline, axis=0), np.max(piece.outline, axis=0)
        (x, y), half, z = (low + high) / 2, (high - low).max() / 2 + TAB_ROOM, piece.elevation + piece.height / 2
    scale = CLOSE_UP_SIDE / (2 * half)
    corner = np.rint(np.array([x - half, depth - y - half]) * scale).astype(int)
    return level_view(frame, pose, depth, scale, corner, np.full(2, CLOSE_UP_SIDE), z)


def level_view(frame: Frame, pose: Pose, depth: float, scale: float, corner: Image, size: Image, z: float) -> Image:
    """Return part of the map, as if everything in it lay at height z. `corner` and `size`, (2,), are in map pixels."""
    image_from_map = _image_from_map(pose, depth, scale, corner, size, z)
    return Sampler(image_from_map, frame.grey.shape, frame.colour.shape[:2])(frame)


def _image_from_map(pose: Pose, depth: float, scale: float, corner: Image, size: Image, z: float) -> Image:
    """Return the place in the frame of each map pixel, (H, W, 2).

    It is smooth, so it is interpolated from a coarse grid.
    """
    columns, rows = (
        start + (np.arange(side // COARSE + 3) - 0.5) * COARSE for start, side in zip(corner, size, strict=True)
    )
    x, y = np.meshgrid(columns / scale, depth - rows / scale)
    coarse = pose.image_from_table(np.dstack([x, y, np.full(x.shape, z)])).astype(np.float32)
    return cv2.resize(coarse, None, fx=COARSE, fy=COARSE)[COARSE : COARSE + size[1], COARSE : COARSE + size[0]]


def _fixed_point(image_from_map: Image) -> tuple[Image, Image]:
    whole, fraction = cv2.convertMaps(image_from_map.astype(np.float32, copy=False), np.empty(0), cv2.CV_16SC2)
    return whole, fraction
