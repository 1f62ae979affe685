"""Draws the target: lit where it is seen, and shaded through whatever hides it.

The rules count a figure as an upright prism on its base, so that is the shape that is shaded.
"""

from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from engine.table.arrays import Floats
from engine.table.sight.eye_view import EyeView
from server.pictures import outlines
from server.pictures.colours import INK, LIT, PAPER, SHADE
from server.pictures.perspective import Perspective

SCALE = 3
"""It is drawn this many times as large as the picture, and reduced."""
MARGIN = 4
OUTSIDE, SEEN, FAINT, HIDDEN = range(4)
PLAIN, STRIPE, FIGURE, RIM = range(4)
UNDERSIDE, TOP = 2, 3
PAINTS = np.array(
    [
        [(0, 0, 0, 0), (0, 0, 0, 0), (*SHADE, 90), (*PAPER, 130)],
        [(*LIT, 255), (*LIT, 255), (74, 48, 20, 255), (*INK, 255)],
        [(226, 198, 104, 235), (150, 146, 88, 235), (70, 58, 36, 245), (*INK, 255)],
        [(*SHADE, 140), (*SHADE, 200), (190, 200, 226, 205), (*PAPER, 255)],
    ],
    dtype=np.uint8,
)
"""By part, and then by what is drawn there. Outside the face there are only the prism's two ends."""


def face_of(view: EyeView) -> Floats:
    """Return the foot and the head of each column of the target, and of half a column more on each side."""
    first, second, *_, last_but_one, last = view.columns
    return _at_both_ends(view, np.vstack([1.5 * first - second / 2, view.columns, 1.5 * last - last_but_one / 2]))


def caps_of(view: EyeView) -> Floats:
    """Return the outlines of the target's underside and top."""
    return _at_both_ends(view, np.array(view.target.base.polygon(view.target.at[0].tolist()).exterior.coords))


def _at_both_ends(view: EyeView, points: Floats) -> Floats:
    heights = view.target.feet[0], view.target.heads[0]
    return np.stack([np.column_stack([points, np.full(len(points), z)]) for z in heights])


class Silhouette:
    def __init__(self, view: EyeView, perspective: Perspective) -> None:
        face, caps = (perspective.pixels(perspective.relative(each)) for each in (face_of(view), caps_of(view)))
        left, top = np.maximum(np.floor(caps.min(axis=(0, 1))) - MARGIN, 0).astype(int).tolist()
        right, bottom = np.minimum(np.ceil(caps.max(axis=(0, 1))) + MARGIN, perspective.size).astype(int).tolist()
        self.box = left, top, right, bottom
        self._face, self._caps = (SCALE * (each - (left, top)) for each in (face, caps))
        self._nearer_cap = TOP if view.eye[2] > view.target.feet[0] else UNDERSIDE
        self._is_a_vehicle = view.target.base.is_rectangular
        self._parts = self._projected(np.select([view.is_hidden, view.is_faint], [HIDDEN, FAINT], SEEN))

    def draw(self, picture: Image.Image) -> None:
        (height, width), is_outside = self._parts.shape, self._parts == OUTSIDE
        pen = max(3, round(picture.width / 170))
        stripes = np.where(np.arange(width + height) % (4 * pen) < 1.5 * pen, STRIPE, PLAIN).astype(np.uint8)
        stencil = Image.fromarray(np.lib.stride_tricks.sliding_window_view(stripes, width)[:height].copy())
        ImageDraw.Draw(stencil).polygon(self._figure().ravel().tolist(), FIGURE)
        caps = Image.new("L", stencil.size)
        for cap in self._caps:
            ImageDraw.Draw(caps).polygon(cap.ravel().tolist(), self._nearer_cap)
        is_near_the_edge = np.any([np.roll(is_outside, step, axis) for step in (-pen, pen) for axis in (0, 1)], axis=0)
        drawn = np.select([is_outside, is_near_the_edge], [np.asarray(caps), np.uint8(RIM)], np.asarray(stencil))
        large = Image.fromarray(PAINTS.shape[1] * self._parts + drawn)
        large.putpalette(PAINTS.tobytes(), "RGBA")
        sprite = large.convert("RGBA").reduce(SCALE)
        picture.paste(sprite, self.box, sprite)

    def _projected(self, parts: Any) -> Any:
        """Spread the target's columns and heights over the samples of its box."""
        (left, top, right, bottom), (columns, heights), across = self.box, parts.shape, self._face[0, :, 0]
        x, y = (np.arange(0.5, SCALE * size, dtype=np.float32) for size in (right - left, bottom - top))
        column, feet, head = self._at(x)
        by_column = np.pad(parts[np.clip(np.rint(column).astype(int) - 1, 0, columns - 1)], ((0, 0), (1, 1)))
        by_column[(x < across.min()) | (x > across.max())] = OUTSIDE
        # The first and last heights are the very feet and head, so they have half a step each.
        up = (feet - y[:, None]) / (feet - head)
        row = np.where(up > 1, heights + 1, np.where(up < 0, 0, up * (heights - 1) + 1.5)).astype(np.uint8)
        return by_column.astype(np.uint8)[np.arange(len(x)), row]

    def _at(self, x: Any) -> list[Any]:
        """Return the column at each place across the box, and the rows of its foot and head."""
        (across, feet), (_, heads) = self._face.transpose(0, 2, 1)
        # From close by, the outermost columns are round the back of the base.
        shown = np.arange(across.argmin(), across.argmax() + 1)
        return [np.interp(x, across[shown], each).astype(np.float32) for each in (shown, feet[shown], heads[shown])]

    def _figure(self) -> Floats:
        left, right = self._face[..., 0].min(), self._face[..., 0].max()
        outline, widest, stance = (outlines.VEHICLE, 3, 0.42) if self._is_a_vehicle else (outlines.TROOPER, 1, 0.25)
        middle = (left + right) / 2
        _, feet, heads = self._at(middle + (right - left) * np.array([-stance, 0, stance]))
        tall = feet.min() - heads[1]
        return np.asarray(outline * (min(right - left, widest * tall), -tall) + (middle, feet.min()))
