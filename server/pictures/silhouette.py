"""Draws the target: lit where it is seen, and shaded through whatever hides it.

The rules count a figure as an upright prism on its base, so that is the shape that is shaded.
"""

from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from engine.table.arrays import Floats
from engine.table.sight.eye_view import EyeView
from server.pictures import colours, outlines
from server.pictures.perspective import Perspective

SCALE = 2
"""It is drawn this many times as large as the picture, and reduced."""
OUTSIDE, SEEN, FAINT, HIDDEN = range(4)
PAINTS = np.array(
    [
        # Plain, a stripe of the hatching, the figure, and the outline.
        [(0, 0, 0, 0)] * 3 + [(*colours.INK, 255)],
        [(*colours.LIT, 255), (*colours.LIT, 255), (74, 48, 20, 255), (*colours.INK, 255)],
        [(204, 186, 104, 215), (120, 124, 84, 215), (70, 62, 44, 235), (*colours.INK, 255)],
        [(*colours.SHADE, 150), (*colours.SHADE, 205), (196, 206, 230, 215), (*colours.PAPER, 255)],
    ],
    dtype=np.uint8,
)


class Silhouette(NamedTuple):
    corner: tuple[int, int]
    """The pixel of the picture at its top left."""
    parts: Any
    """OUTSIDE, SEEN, FAINT or HIDDEN, by row and column, at SCALE times the picture's size."""
    figure: Floats
    """The outline of a trooper or of a vehicle in it, in the same pixels."""

    @property
    def box(self) -> tuple[int, int, int, int]:
        (left, top), (height, width) = self.corner, self.parts.shape
        return left, top, left + width // SCALE, top + height // SCALE

    def draw(self, picture: Image.Image) -> None:
        (height, width), pen = self.parts.shape, max(2, round(picture.width / 280))
        rows, columns = np.ogrid[:height, :width]
        period = 5 * pen
        paint = (((rows % period).astype(np.int8) + (columns % period).astype(np.int8)) % period < 2 * pen).view(
            np.uint8
        )
        stencil = Image.fromarray(paint)
        ImageDraw.Draw(stencil).polygon(self.figure.ravel().tolist(), 2)
        paint, is_outside = np.array(stencil), self.parts == OUTSIDE
        is_rim = np.logical_or.reduce([np.roll(is_outside, step, axis) for step in (-pen, pen) for axis in (0, 1)])
        paint[is_rim & ~is_outside] = 3
        pixels = PAINTS.view(np.uint32).ravel().take(4 * self.parts + paint)
        large = Image.frombuffer("RGBA", (width, height), pixels, "raw", "RGBA", 0, 1)
        picture.alpha_composite(large.reduce(SCALE), self.corner)


def face_of(view: EyeView) -> Floats:
    """Return the foot and the head of each column of the target, and of half a column more on each side."""
    first, second, *_, last_but_one, last = columns = view.columns
    columns = np.vstack([first + (first - second) / 2, columns, last + (last - last_but_one) / 2])
    heights = view.target.feet[0], view.target.heads[0]
    return np.stack([np.column_stack([columns, np.full(len(columns), z)]) for z in heights])


def silhouette(view: EyeView, perspective: Perspective) -> Silhouette:
    feet, heads = ends = perspective.pixels(perspective.relative(face_of(view)))
    corner = np.floor(ends.min(axis=(0, 1))).astype(int) - 4
    width, height = SCALE * (np.ceil(ends.max(axis=(0, 1))).astype(int) + 4 - corner)
    (across, bottoms), (_, tops) = (SCALE * (each - corner).T for each in (feet, heads))

    # From close by, the outermost columns are round the back of a base.
    shown = np.arange(across.argmin(), across.argmax() + 1)
    x, y = np.arange(width) + 0.5, np.arange(height, dtype=np.float32)[:, None] + 0.5
    column, bottom, top = (np.interp(x, across[shown], each[shown]) for each in (np.arange(len(across)), bottoms, tops))
    parts = np.select([view.is_hidden, view.is_faint], [HIDDEN, FAINT], SEEN).astype(np.uint8)
    columns, heights = parts.shape
    up = (bottom.astype(np.float32) - y) * (heights / (bottom - top)).astype(np.float32)
    by_column = np.pad(parts[np.clip(np.rint(column).astype(int) - 1, 0, columns - 1)], ((0, 0), (1, 1)))
    by_column[(x < across.min()) | (x > across.max())] = OUTSIDE
    drawn = by_column[np.arange(width), np.clip(up + 1, 0, heights + 1).astype(np.uint8)]

    left, right, middle = across.min(), across.max(), width // 2
    tall = bottom[middle] - top[middle]
    outline, widest = (outlines.VEHICLE, 3 * tall) if view.target.base.is_rectangular else (outlines.TROOPER, tall)
    size = min(right - left, widest), -tall
    return Silhouette((int(corner[0]), int(corner[1])), drawn, outline * size + ((left + right) / 2, bottom[middle]))
