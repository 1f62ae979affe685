"""Cuts small square patches from a frame, for many tags at once."""

from functools import cache

import cv2
import numpy as np

from engine.table.arrays import Floats
from vision.frames import Image

PER_CELL = 3
"""The number of samples across one cell of a tag."""
WIDEST_CELL = 1.9 * PER_CELL
"""A cell of more pixels than this is sampled more finely."""
MAX_FINENESS = 5
MAX_ROWS = 30_000
"""OpenCV's remap takes no more than 32,767 rows or columns."""


@cache
def sample_offsets(cells: int, per_cell: int = PER_CELL) -> Floats:
    """Return where the samples lie along one side of a patch, (S,), in cells from its centre."""
    return ((np.arange(cells * per_cell) + 0.5) / per_cell - cells / 2).astype(np.float32)


@cache
def grid(cells: int, per_cell: int = PER_CELL) -> Floats:
    """Return the x, y and 1 of every sample of a patch, (3, S * S)."""
    x, y = np.meshgrid(sample_offsets(cells, per_cell), sample_offsets(cells, per_cell))
    return np.stack([x.ravel(), y.ravel(), np.ones(x.size, dtype=np.float32)])


def sample_patches(
    grey: Image, image_from_tag: Floats, cells: int, per_cell: int = PER_CELL, interpolation: int = cv2.INTER_LINEAR
) -> Image:
    """Sample a patch `cells` wide round each tag, as bytes, (N, S, S)."""
    side = cells * per_cell
    return _sampled(grey, image_from_tag, grid(cells, per_cell), interpolation).reshape(-1, side, side)


@cache
def square_ring(cells: int, beyond: float) -> Floats:
    """Return the x, y and 1 of points a cell apart, (3, P), on a square that is `beyond` cells outside a tag's edge."""
    along, out = sample_offsets(cells, 1) * min(1, 1 + 2 * beyond / cells), np.full(cells, cells / 2 + beyond)
    x, y = np.concatenate([along, out, along, -out]), np.concatenate([out, along, -out, along])
    return np.stack([x, y, np.ones(len(x))]).astype(np.float32)


def sample_points(grey: Image, image_from_tag: Floats, points: Floats) -> Floats:
    """Sample the same points of each tag, (3, P), as floats, (N, P)."""
    return _sampled(grey, image_from_tag, points).astype(np.float32)


def _sampled(grey: Image, image_from_tag: Floats, points: Floats, interpolation: int = cv2.INTER_LINEAR) -> Image:
    if len(image_from_tag) > MAX_ROWS:
        halves = np.array_split(image_from_tag, 2)
        return np.concatenate([_sampled(grey, half, points, interpolation) for half in halves])
    if not len(image_from_tag):
        return np.empty((0, points.shape[1]), grey.dtype)
    xs, ys = image_from_tag.swapaxes(0, 1).astype(np.float32, order="C") @ points
    return cv2.remap(grey, xs, ys, interpolation, None, cv2.BORDER_REPLICATE)


def sample_smoothly(grey: Image, image_from_tag: Floats, cells: int) -> Floats:
    """Sample a patch round each tag, as floats, (N, S, S).

    Large tags are sampled more finely and averaged down, or an edge could slip between two samples.
    """
    side, widths = cells * PER_CELL, cell_pixels(image_from_tag) / WIDEST_CELL
    if widths.max(initial=0) <= 1:
        return sample_patches(grey, image_from_tag, cells).astype(np.float32)
    patches = np.empty((len(image_from_tag), side, side), dtype=np.float32)
    fineness = np.ceil(widths).clip(1, MAX_FINENESS).astype(int)
    for times in set(fineness.tolist()):
        chosen = fineness == times
        fine = sample_patches(grey, image_from_tag[chosen], cells, PER_CELL * times)
        averaged = cv2.resize(fine.reshape(-1, side * times), (side, len(fine) * side), interpolation=cv2.INTER_AREA)
        patches[chosen] = averaged.reshape(-1, side, side)
    return patches


def row_dots(one: Floats, other: Floats) -> Floats:
    """Return the dot product of each row with its counterpart, (N,)."""
    return np.asarray(np.einsum("ij,ij->i", one, other))


def cell_pixels(image_from_tag: Floats) -> Floats:
    """Return the width of each tag's cell in pixels, (N,)."""
    products = image_from_tag[:, 0, :2] * image_from_tag[:, 1, 1::-1]
    return np.asarray(np.sqrt(np.abs(products[:, 0] - products[:, 1])))


def adjusted(image_from_tag: Floats, linear: Floats, shift: Floats | None = None) -> Floats:
    """Apply a linear map, (N, 2, 2), and a shift, (N, 2), to each transform, in the tag's own frame."""
    axes, centres = image_from_tag[:, :, :2], image_from_tag[:, :, 2:]
    return np.concatenate([axes @ linear, centres if shift is None else centres + axes @ shift[..., None]], axis=2)


def rotations(radians: Floats) -> Floats:
    """Turn angles, (N,), into matrices, (N, 2, 2)."""
    cos, sin = np.cos(radians), np.sin(radians)
    return np.array([cos, -sin, sin, cos]).T.reshape(-1, 2, 2)


def corners_of(image_from_tag: Floats, cells: int) -> Floats:
    """Return the pixels of each tag's corners, (N, 4, 2)."""
    return _square(cells) @ image_from_tag.transpose(0, 2, 1)


def fit_image_from_tag(corners: Floats, cells: int) -> Floats:
    """Fit `image_from_tag`, (N, 2, 3), to the pixels of each tag's corners, (N, 4, 2)."""
    return np.asarray(np.linalg.pinv(_square(cells)) @ corners).transpose(0, 2, 1)


@cache
def _square(cells: int) -> Floats:
    half = cells / 2
    return np.array([[-half, -half, 1], [half, -half, 1], [half, half, 1], [-half, half, 1]])
