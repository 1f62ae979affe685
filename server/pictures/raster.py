"""Fills flat polygons in a depth buffer, and turns that into an anti-aliased picture with outlines."""

from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from engine.table.arrays import EPSILON, NOTHING, Floats, Ints
from server.pictures.colours import HAZE, Colour
from server.pictures.perspective import NEAR, Perspective

LIGHT = np.array([-0.45, -0.75, -0.48])
"""Towards the light: to the right, down and ahead. It comes over the viewer's left shoulder."""
CREASE = 0.8
"""Faces are parted by a line if the cosine of the angle between them is less than this."""
STEP = 0.02
"""Or if one is further than the other by this share."""
HALF_HAZE = 60
"""The inches beyond the subject at which a face has faded halfway."""


class Faces(NamedTuple):
    """Flat polygons of one colour."""

    corners: Floats
    """With the shape (faces, corners, 3)."""
    colour: Colour
    opacity: float = 1
    ink: float = 0.5
    """How much darker than the faces their outlines are."""


class Layer:
    """The nearest face at each pixel. A layer is drawn larger than its picture, and reduced."""

    def __init__(self, view: Perspective, behind: "Layer | None" = None) -> None:
        """Begin a layer. With one `behind` it, it shows only what is in front of that one's faces."""
        self._picture_size, self.scale = view.size, 3 if view.size[0] <= 320 else 2
        self.view = view.enlarged(self.scale)
        shape = self.view.size[::-1]
        self.nearness: Any = behind.nearness.copy() if behind else np.zeros(shape, dtype=np.float32)
        """One over the depth, which is linear across a face."""
        self._numbers = np.zeros(shape, dtype=np.int32)
        self._faces = [_Drawn(NOTHING, np.zeros(3), 0, (0, 0, 0), 0, 0)]

    def draw(self, faces: Faces, owner: int = NOTHING) -> None:
        corners = self.view.relative(faces.corners)
        corners = corners[self.view.may_show(corners)]
        corners = corners[np.argsort(corners[..., 2].min(axis=1))]
        normals = np.cross(corners, np.roll(corners, -1, axis=1)).sum(axis=1)
        normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), EPSILON)
        for polygon, normal, offset in zip(corners, normals, (normals * corners[:, 0]).sum(axis=1), strict=True):
            if abs(offset) > EPSILON and self._fill(_clipped(polygon), normal / offset):
                facing, depth = -np.sign(offset) * normal, corners[0, :, 2].min()
                self._faces.append(_Drawn(owner, facing, depth, faces.colour, faces.opacity, faces.ink))

    def covers(self, corners: Floats) -> bool:
        """Tell whether what has been drawn hides all that lies among some points."""
        relative = self.view.relative(corners)
        if (nearest := relative[:, 2].min()) < NEAR:
            return False
        rows, columns = self._box(self.view.pixels(relative))
        return bool(self.nearness[rows, columns][:: self.scale, :: self.scale].min(initial=np.inf) > 1 / nearest)

    def owners(self, step: int) -> Ints:
        """Return the owner of what shows at every `step`th pixel of the picture."""
        every = slice(step * self.scale // 2, None, step * self.scale)
        return np.asarray(np.array([face.owner for face in self._faces])[self._numbers[every, every]])

    def picture(self, subject_depth: float) -> Image.Image:
        """Light the faces, fade those that are beyond the subject, and outline them."""
        owner, facing, depth, colour, opacity, ink = map(np.array, zip(*self._faces, strict=True))
        beyond = np.maximum(depth - subject_depth, 0)[:, None]
        lit, haze = colour * (0.74 + 0.36 * facing @ LIGHT)[:, None], beyond / (beyond + HALF_HAZE)
        fills, lines = (
            _packed(each + haze * (HAZE - each), opacity) for each in (lit, colour * 0.8 * (1 - ink[:, None]))
        )
        numbers, nearness, width = self._numbers.ravel(), self.nearness.ravel(), self.view.size[0]
        pixels = fills.take(numbers)
        for step in (1, width):
            one = np.flatnonzero(numbers[:-step] != numbers[step:])
            one = one[one % width < width - 1]
            near = np.where(nearness[one] >= nearness[one + step], one, one + step)
            far = 2 * one + step - near
            front, back = numbers[near], numbers[far]
            is_an_edge = (owner[front] != owner[back]) | ((facing[front] * facing[back]).sum(axis=1) < CREASE)
            is_an_edge |= (nearness[far] < (1 - STEP) * nearness[near]) | (back == 0)
            is_an_edge &= ink[front] > 0
            for side in (near, far):
                pixels[side[is_an_edge]] = lines[front[is_an_edge]]
        large = Image.frombuffer("RGBa", self.view.size, pixels, "raw", "RGBa", 0, 1)
        return large.reduce(self.scale).convert("RGBA")

    def _fill(self, polygon: Floats, plane: Floats) -> bool:
        """Fill the pixels at which a polygon is the nearest thing yet, and tell whether there were any."""
        starts = self.view.pixels(polygon)
        rows, columns = self._box(starts)
        if rows.start >= rows.stop or columns.start >= columns.stop:
            return False
        x, y = (np.arange(each.start, each.stop, dtype=np.float32) + 0.5 for each in (columns, rows))
        (across, down), (centre_x, centre_y) = plane[:2] / self.view.focal_length, self.view.vanishing_point
        by_column, by_row = across * (x - centre_x) + plane[2], down * (y[:, None] - centre_y)
        nearness = by_column.astype(np.float32)
        if abs(plane[1]) > EPSILON:
            nearness = nearness + by_row.astype(np.float32)
        wins = nearness > self.nearness[rows, columns]
        if not wins.any():
            return False
        wins &= _inside(starts, x, y)
        np.copyto(self.nearness[rows, columns], nearness, where=wins)
        np.copyto(self._numbers[rows, columns], len(self._faces), where=wins)
        return True

    def _box(self, pixels: Floats) -> tuple[slice, slice]:
        (left, top), (right, bottom) = np.clip([pixels.min(axis=0), pixels.max(axis=0)], 0, self.view.size).tolist()
        return slice(round(top), round(bottom)), slice(round(left), round(right))


class _Drawn(NamedTuple):
    owner: int
    facing: Floats
    depth: float
    colour: Colour
    opacity: float
    ink: float


def _clipped(polygon: Floats) -> Floats:
    """Cut off the part of a polygon that is not ahead of the eye."""
    is_ahead = polygon[:, 2] >= NEAR
    if is_ahead.all():
        return polygon
    run, crosses = np.roll(polygon, -1, axis=0) - polygon, is_ahead != np.roll(is_ahead, -1)
    cuts = polygon + run * ((NEAR - polygon[:, 2]) / np.where(crosses, run[:, 2], 1))[:, None]
    return np.asarray(np.stack([polygon, cuts], axis=1)[np.column_stack([is_ahead, crosses])])


def _inside(corners: Floats, x: Any, y: Any) -> Any:
    """Tell, by row and column, which pixels have an odd number of a polygon's edges above them."""
    (start_x, start_y), (end_x, end_y) = corners.T[..., None], np.concatenate([corners[1:], corners[:1]]).T[..., None]
    crosses = (start_x < x) != (end_x < x)
    slopes = (end_y - start_y) / np.where(start_x == end_x, 1, end_x - start_x)
    heights = np.sort(np.where(crosses, start_y + (x - start_x) * slopes, np.inf).astype(np.float32), axis=0)
    inside = heights[0] < y[:, None]
    for edge in heights[1 : crosses.sum(axis=0).max()]:
        inside ^= edge < y[:, None]
    return inside


def _packed(colours: Floats, opacity: Floats) -> Any:
    """Return each colour as the four bytes of a pixel, multiplied by its opacity."""
    channels = np.column_stack([np.minimum(colours, 255), np.full(len(colours), 255)]) * opacity[:, None]
    return np.ascontiguousarray(channels, dtype=np.uint8).view(np.uint32).ravel()
