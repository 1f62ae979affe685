"""The camera's picture as a map: the table alone, seen from straight above."""

import cv2
import numpy as np
import shapely

from calibration.pose import Pose
from engine.table.arrays import Floats
from engine.table.pieces import Figure, Size, Table
from engine.table.scene import scene_of
from engine.table.terrain import Terrain
from vision.frames import Frame, Image

LONGEST_SIDE = 1600
CLOSE_UP_SIDE = 192
TAB_ROOM = 0.8
COARSE = 16
WORTH_LEVELLING = 0.5


def straightened(frame: Frame, pose: Pose, table: Table) -> Image:
    """Roofs lean away from the camera, so each is put back over its footprint, and the ground that it hid is shaded."""
    scale = LONGEST_SIDE / max(table.size)
    picture = whole_level(frame, pose, table.size, 0, scale)
    size = picture.shape[1::-1]
    unseen = (0.62 * np.median(picture[::32, ::32], axis=(0, 1))).tolist()

    def pixels(points: Floats) -> Image:
        return np.rint((points * (1, -1) + (0, table.size[1])) * scale - 0.5).astype(np.int32)

    features = scene_of(table.terrain).features
    roofs = [
        f
        for f in features
        if (f.kind in ("block", "individual") or f.piece.roof) and not f.slope and f.top >= WORTH_LEVELLING
    ]
    for roof in roofs:
        starts, ends = roof.footprint.starts, roof.footprint.ends
        leaning = [
            pose.position[:2] + (edge - pose.position[:2]) * pose.position[2] / max(pose.position[2] - z, 1)
            for z in (roof.bottom, roof.top)
            for edge in (starts, ends)
        ]
        hidden = shapely.union_all(shapely.convex_hull(shapely.multipoints(np.stack(leaning, axis=1)))).buffer(0.03)
        for part in shapely.get_parts(hidden):
            cv2.fillPoly(picture, [pixels(shapely.get_coordinates(part.exterior))], unseen, cv2.LINE_AA)
    for roof in sorted(roofs, key=lambda roof: roof.top):
        outline = pixels(roof.footprint.starts)
        low, high = np.clip([outline.min(axis=0), outline.max(axis=0) + 1], 0, size)
        if (high > low).all():
            mask = cv2.fillPoly(np.zeros((high - low)[::-1], dtype=np.uint8), [outline - low], 1) > 0
            view = level_view(frame, pose, table.size[1], scale, low, high - low, roof.top)
            picture[low[1] : high[1], low[0] : high[0]][mask] = view[mask]
    return picture


def whole_level(frame: Frame, pose: Pose, size: Size, z: float, scale: float) -> Image:
    """The map, true for whatever lies at height z. `scale` is in pixels an inch."""
    pixels = np.rint(np.array(size) * scale).astype(int)
    return level_view(frame, pose, size[1], scale, np.zeros(2, dtype=int), pixels, z)


def close_up(frame: Frame, pose: Pose, depth: float, piece: Figure | Terrain) -> Image:
    """A miniature and its tabs, or a terrain piece."""
    if isinstance(piece, Figure):
        (x, y), half, z = piece.at, piece.base.reach + TAB_ROOM, piece.position[2] + piece.height / 3
    else:
        low, high = np.min(piece.outline, axis=0), np.max(piece.outline, axis=0)
        (x, y), half, z = (low + high) / 2, (high - low).max() / 2 + TAB_ROOM, piece.elevation + piece.height / 2
    scale = CLOSE_UP_SIDE / (2 * half)
    corner = np.rint(np.array([x - half, depth - y - half]) * scale).astype(int)
    return level_view(frame, pose, depth, scale, corner, np.full(2, CLOSE_UP_SIDE), z)


def level_view(frame: Frame, pose: Pose, depth: float, scale: float, corner: Image, size: Image, z: float) -> Image:
    """Part of the map, as if everything in it lay at height z. The mapping is smooth, so it is worked out coarsely."""
    columns, rows = (
        start + (np.arange(side // COARSE + 3) - 0.5) * COARSE for start, side in zip(corner, size, strict=True)
    )
    x, y = np.meshgrid(columns / scale, depth - rows / scale)
    coarse = pose.image_from_table(np.dstack([x, y, np.full(x.shape, z)])).astype(np.float32)
    fine = cv2.resize(coarse, None, fx=COARSE, fy=COARSE)[COARSE : COARSE + size[1], COARSE : COARSE + size[0]]
    if frame.colour.shape[:2] == frame.grey.shape:
        return cv2.remap(frame.colour, fine[..., 0], fine[..., 1], cv2.INTER_LINEAR)
    # A small colour stream lends its hues to the sharp grey one.
    small = ((fine + 0.5) * frame.colour.shape[1::-1] / frame.size - 0.5).astype(np.float32)
    view = cv2.cvtColor(cv2.remap(frame.colour, small[..., 0], small[..., 1], cv2.INTER_LINEAR), cv2.COLOR_BGR2YCrCb)
    view[..., 0] = cv2.remap(frame.grey, fine[..., 0], fine[..., 1], cv2.INTER_LINEAR)
    return cv2.cvtColor(view, cv2.COLOR_YCrCb2BGR)
