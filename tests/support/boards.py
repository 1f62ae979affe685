"""A board held before a lens that is known."""

from functools import cache

import cv2
import numpy as np

from calibration.lens import Lens

LENS = Lens.ideal((1280, 720), 950, (-0.15, 0.05, 0.001, -0.001, 0))
PIXELS_A_MM = 4


@cache
def rays(lens):
    return lens.rays_from_image(np.stack(np.meshgrid(np.arange(1280.0), np.arange(720.0)), axis=-1))


def held_up(sheet, view, distance=430, lens=LENS):
    """`view` is the tilts about x and y in degrees, and the place of the sheet's middle in millimetres."""
    axes = cv2.Rodrigues(np.radians([*view[:2], 0.0]))[0]
    on_board = rays(lens) @ np.linalg.inv(np.column_stack([axes[:, :2], (*view[2:], distance)])).T
    x, y = (
        (on_board[..., axis] / on_board[..., 2] * PIXELS_A_MM + side / 2 - 0.5).astype(np.float32)
        for axis, side in enumerate(sheet.shape[::-1])
    )
    picture = cv2.remap(cv2.GaussianBlur(sheet, (0, 0), 1.2), x, y, cv2.INTER_LINEAR, borderValue=255)
    return cv2.GaussianBlur(cv2.convertScaleAbs(picture, alpha=0.8, beta=25), (0, 0), 0.6)
