"""Renders a battle mat on a wooden table, seen through the lens."""

import cv2
import numpy as np

from calibration.pose import Pose
from engine.table.arrays import Floats
from vision.frames import Image

PER_INCH = 28
WOOD = (52, 74, 104)
SOILS = np.array([(92, 122, 146), (108, 140, 160), (78, 104, 112), (70, 92, 124)], dtype=np.float32)
COARSE = 16


def render_mat(pose: Pose, size: tuple[float, float], random: np.random.Generator) -> Image:
    width, height = pose.lens.image_size
    columns, rows = ((np.arange(side // COARSE + 2) - 0.5) * COARSE - 0.5 for side in (width, height))
    at = pose.table_from_image(np.stack(np.meshgrid(columns, rows), axis=-1)) * PER_INCH - 0.5
    enlarged = cv2.resize(at.astype(np.float32), None, fx=COARSE, fy=COARSE)
    fine = enlarged[COARSE : COARSE + height, COARSE : COARSE + width]
    mat = _texture(round(size[0] * PER_INCH), round(size[1] * PER_INCH), random)
    return cv2.remap(mat, fine[..., 0], fine[..., 1], cv2.INTER_LINEAR, borderValue=WOOD)


def _texture(width: int, depth: int, random: np.random.Generator) -> Image:
    def clouds(*inches: float) -> Floats:
        grids = (
            random.standard_normal((int(depth / PER_INCH / size) + 2, int(width / PER_INCH / size) + 2), np.float32)
            for size in inches
        )
        layers = [cv2.resize(grid, (width, depth), interpolation=cv2.INTER_CUBIC) for grid in grids]
        return np.asarray(sum(layer * 0.6**octave for octave, layer in enumerate(layers)))

    mat = np.broadcast_to(SOILS[0], (depth, width, 3))
    for soil, rarity in zip(SOILS[1:], (0.0, 0.7, 1.2), strict=True):
        share = np.clip((clouds(6, 2, 0.6, 0.2) - rarity) * 0.9, 0, 0.85)[..., None]
        mat = mat + share * (soil - mat)
    picture = np.clip(mat * (1 + 0.045 * clouds(0.06, 0.15, 0.5))[..., None], 0, 255).astype(np.uint8)
    for _ in range(width * depth // 900):
        x, y, shade = int(random.integers(width)), int(random.integers(depth)), int(random.integers(70, 190))
        axes = int(random.integers(1, 4)), int(random.integers(1, 3))
        colour = shade - 12, shade, shade + 8
        cv2.ellipse(picture, (x, y), axes, random.uniform(0, 180), 0, 360, colour, cv2.FILLED, cv2.LINE_AA)
    return np.asarray(picture)
