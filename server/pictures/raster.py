"""Fills flat polygons in a depth buffer."""

from typing import Any, NamedTuple

import numpy as np

from engine.table.arrays import EPSILON, NOTHING, Floats, Ints
from server.pictures.colours import Colour
from server.pictures.perspective import Perspective


class Paint(NamedTuple):
    colour: Colour
    opacity: float = 1
    ink: float = 0.5
    """How much darker its outlines are."""
    back: float = 1
    """The brightness of a face that is seen from behind. At 0 it is left out, as a solid's far side can be."""
    blocks: tuple[float, float] = (0, 0)
    """The length and height of the blocks or panels that it is built of, if it is."""


class Faces(NamedTuple):
    """Flat polygons, whose corners run anticlockwise as seen from the front."""

    corners: Floats
    """With the shape (faces, corners, 3)."""
    paint: Paint


class Drawn(NamedTuple):
    """A face that has reached the buffer. Its normal is turned to the eye: to the right, down and ahead."""

    owner: int
    normal: Floats
    depth: float
    is_from_behind: bool
    paint: Paint


class DepthBuffer:
    """The nearest face at each sample. A pixel of the picture has `scale` samples each way."""

    def __init__(self, view: Perspective, scale: int, behind: "DepthBuffer | None" = None) -> None:
        """Begin empty. With another buffer `behind` it, it takes only what is in front of that one's faces."""
        self.view, self.scale, self._samples = view, scale, view.enlarged(scale)
        shape = self._samples.size[::-1]
        self.nearness: Any = behind.nearness_at(scale).copy() if behind else np.zeros(shape, dtype=np.float32)
        """One over the depth, which is linear across a face."""
        self.numbers = np.zeros(shape, dtype=np.int32)
        """The face at each sample. The first stands for none."""
        self.faces = [Drawn(NOTHING, np.zeros(3), 0, is_from_behind=False, paint=Paint((0, 0, 0), 0, 0))]

    def draw(self, faces: Faces, owner: int = NOTHING) -> None:
        corners = self.view.relative(faces.corners)
        if not len(corners := corners[self.view.may_show(corners)]):
            return
        products = corners.transpose(0, 2, 1) @ np.roll(corners, -1, axis=1)
        normals = (products - products.transpose(0, 2, 1))[:, (1, 2, 0), (2, 0, 1)]
        normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), EPSILON)
        offsets, depths = (normals * corners[:, 0]).sum(axis=1), corners[..., 2].min(axis=1)
        rows = np.flatnonzero((np.abs(offsets) if faces.paint.back else -offsets) > EPSILON)
        for row in rows[np.argsort(depths[rows])]:
            normal, offset = normals[row], offsets[row]
            if self._fill(_clipped(corners[row], self.view.near), normal / offset):
                self.faces.append(Drawn(owner, -np.sign(offset) * normal, depths[row], offset > 0, faces.paint))

    def covers(self, points: Floats) -> bool:
        """Tell whether what has been drawn hides all that lies among some points."""
        relative = self.view.relative(points)
        if (nearest := relative[:, 2].min()) < self.view.near:
            return False
        return bool(self.nearness[self._box(self._samples.pixels(relative))].min(initial=np.inf) > 1 / nearest)

    def nearness_at(self, scale: int) -> Any:
        return self.nearness[:: self.scale // scale, :: self.scale // scale]

    def owners(self, step: int) -> Ints:
        """Return the owner of what shows at the middle of each square of `step` pixels."""
        every = slice(step * self.scale // 2, None, step * self.scale)
        return np.asarray(np.array([face.owner for face in self.faces])[self.numbers[every, every]])

    def _fill(self, polygon: Floats, plane: Floats) -> bool:
        """Fill the samples at which a polygon is the nearest thing yet, and tell whether there were any."""
        corners = self._samples.pixels(polygon)
        rows, columns = box = self._box(corners)
        if not (known := self.nearness[box]).size:
            return False
        (right, down), (by_right, by_down, ahead) = self._samples.slopes, plane.tolist()
        nearness = by_right * right[columns] + ahead
        if abs(by_down) > EPSILON:
            nearness = nearness + by_down * down[rows]
        if not (wins := nearness > known).any():
            return False
        wins &= _inside(corners - (columns.start, rows.start), *known.shape)
        np.copyto(known, nearness, where=wins)
        np.copyto(self.numbers[box], len(self.faces), where=wins)
        return True

    def _box(self, corners: Floats) -> tuple[slice, slice]:
        columns, rows = (
            slice(round(max(min(along), 0)), round(min(max(*along, 0), size)))
            for along, size in zip(corners.T.tolist(), self._samples.size, strict=True)
        )
        return rows, columns


def _clipped(polygon: Floats, near: float) -> Floats:
    """Cut off the part of a polygon that is nearer than `near`."""
    if (is_ahead := polygon[:, 2] >= near).all():
        return polygon
    run, crosses = np.roll(polygon, -1, axis=0) - polygon, is_ahead != np.roll(is_ahead, -1)
    cuts = polygon + run * ((near - polygon[:, 2]) / np.where(crosses, run[:, 2], 1))[:, None]
    return np.asarray(np.stack([polygon, cuts], axis=1)[np.column_stack([is_ahead, crosses])])


def _inside(corners: Floats, height: int, width: int) -> Any:
    """Tell, by row and column, which samples have an odd number of a polygon's edges above them."""
    x = np.arange(0.5, width)
    starts, ends = corners, np.concatenate([corners[1:], corners[:1]])
    edge, column = np.nonzero((starts[:, :1] < x) != (ends[:, :1] < x))
    (start_x, start_y), (run_x, run_y) = starts[edge].T, (ends - starts)[edge].T
    first_rows = np.clip(np.ceil(start_y + (x[column] - start_x) / run_x * run_y - 0.5), 0, height)
    order = np.argsort(column, kind="stable")
    column, first_rows = column[order], first_rows[order]
    ranks = np.arange(len(column)) - np.searchsorted(column, column)
    crossings = np.full((ranks.max(initial=0) + 1, width), height, dtype=np.int16)
    crossings[ranks, column] = first_rows
    rows = np.arange(height, dtype=np.int16)[:, None]
    inside = crossings[0] <= rows
    for crossing in crossings[1:]:
        inside ^= crossing <= rows
    return inside
