"""Finds where tags might be: first detailed spots of the right size, then the dark square on white nearest to each."""

import math
from functools import cache

import cv2
import numpy as np

from engine.table.arrays import Floats
from vision.frames import Image, halved
from vision.parallel import in_parallel
from vision.reading.appearances import BURNT_OUT
from vision.reading.patches import (
    adjusted,
    rotations,
    row_dots,
    sample_offsets,
    sample_patches,
    sample_points,
    square_ring,
)

BRIGHTNESS_OFFSET = 12
"""This is added to a brightness before dividing by it, so that noise in the dark is not taken for contrast."""
MIN_CONTRAST = 0.15
BURNT_GAIN = 5
"""Where the paper is burnt out, the contrast is taken to have been this many times greater."""
_GAINS = np.where(np.arange(256) >= BURNT_OUT, BURNT_GAIN, 1).astype(np.uint8)
RING_SAMPLES = 2
"""The number of samples across a cell when looking for a tag's border."""
RING_MARGIN = 0.6
"""The cells of white that every tag is taken to have round it."""
STRIP_PIXELS = 440_000
"""A strip of this many pixels fits in the processor's cache."""
SEARCH_RADIUS = 3
"""A tag's centre may lie this many cells from its candidate point."""


def candidate_points_in_strips(grey: Image, cell: float, cells: int) -> tuple[Floats, Floats]:
    """Find the `candidate_points` of a large picture strip by strip, in threads. The result is the same."""
    strips = round(grey.size / STRIP_PIXELS)
    if strips <= 1:
        return candidate_points(grey, cell, cells)
    height, overlap = 2 * math.ceil(len(grey) / strips / 2), 2 * math.ceil(cell * (cells + 4) / 2 + 2)

    def in_strip(top: int) -> tuple[Floats, Floats]:
        first = max(0, top - overlap)
        at, contrast = candidate_points(grey[first : top + height + overlap], cell, cells)
        at[:, 1] += first
        is_its_own = (top <= at[:, 1]) & (at[:, 1] < top + height)
        return at[is_its_own], contrast[is_its_own]

    points, contrasts = zip(*in_parallel(in_strip, range(0, len(grey), height)), strict=True)
    return np.concatenate(points), np.concatenate(contrasts)


def candidate_points(grey: Image, cell: float, cells: int) -> tuple[Floats, Floats]:
    """Find the peaks of enclosed darkness, (N, 2), and the contrast of each, (N,).

    `cell` is the width of a cell, which should be 1.3 to 2.6 pixels.
    """
    if min(grey.shape) < 4:
        return np.empty((0, 2)), np.empty(0)
    width = cell * (cells + 1) / 2
    lightest, closed = cv2.dilate(grey, _square(3)), cv2.morphologyEx(grey, cv2.MORPH_CLOSE, _square(int(3 * cell) | 1))
    gain = cv2.LUT(halved(closed), _GAINS)
    edges = cv2.blur(cv2.multiply(halved(lightest - cv2.erode(grey, _square(3))), gain), (int(0.8 * width) | 1,) * 2)
    # Edges have no part in the peaks, or a dim tag's would be lost on the slope of a bright neighbour's.
    ink = cv2.blur(cv2.multiply(halved(closed - grey), gain), (int(0.6 * width) | 1,) * 2)
    busy = cv2.GaussianBlur(cv2.multiply(ink, ink, dtype=cv2.CV_32F), (0, 0), width / 7)
    peaks = cv2.compare(busy, cv2.max(cv2.dilate(busy, _square(3)), 10), cv2.CMP_GE)
    ys, xs = np.divmod(np.flatnonzero(peaks > 0), peaks.shape[1])
    paper = cv2.dilate(np.ascontiguousarray(lightest[::2, ::2]), _square(int(width) | 1))
    contrast = edges[ys, xs] / (paper[ys, xs] + float(BRIGHTNESS_OFFSET))
    busy_enough = contrast >= MIN_CONTRAST
    return np.array([xs, ys]).T[busy_enough] * 2 + 0.5, contrast[busy_enough]


def squared_up(grey: Image, image_from_tag: Floats, cells: int) -> Floats:
    """Rotate each transform, (N, 2, 3), to the two directions that the edges in its patch share."""
    patches = sample_patches(grey, image_from_tag, cells + 2)
    stack = patches.reshape(-1, patches.shape[2])
    slopes = (cv2.Scharr(stack, cv2.CV_16S, *order) for order in ((1, 0), (0, 1)))
    dx, dy = (slope.reshape(len(patches), -1).astype(np.float32) for slope in slopes)
    # Squaring a gradient twice makes the four sides of a square agree.
    xx, yy, half_sin2 = dx * dx, dy * dy, dx * dy
    power, window = xx + yy, _window(cells + 2)
    weighted = half_sin2 * window / (power + 1)
    cos4, sin4 = power @ window - 8 * row_dots(weighted, half_sin2), 4 * row_dots(weighted, xx - yy)
    return adjusted(image_from_tag, rotations(np.arctan2(sin4, cos4) / 4))


def centred(
    grey: Image, image_from_tag: Floats, cells: int, scales: tuple[float, ...], radius: int = SEARCH_RADIUS
) -> tuple[Floats, Floats]:
    """Shift and scale each transform, (N, 2, 3), onto the best dark ring inside a light one.

    Return also how well each correlates with such a ring, (N,), which depends on neither the light nor the contrast.
    """
    span = int(np.ceil((cells + 2) * max(scales))) + 2 * radius
    patches = sample_patches(grey, image_from_tag, span, RING_SAMPLES, cv2.INTER_NEAREST)
    # Nothing counts as lighter than the middle's paper, or a bright neighbour would draw the ring off a dim tag.
    inset = (span - cells) * RING_SAMPLES // 2
    patches = np.minimum(patches, patches[:, inset:-inset, inset:-inset].max(axis=(1, 2), keepdims=True))
    down, across = _ring_weights(span, radius, cells, scales)
    count, offsets = len(patches), across.shape[-1]
    rings = (down @ patches.astype(np.float32)).reshape(count, len(scales), offsets, -1) @ across
    scale, row, column = np.unravel_index(rings.reshape(count, -1).argmax(axis=1), rings.shape[1:])
    each, steps = np.arange(count), np.array([[-1], [0], [1]])
    columns, rows = (np.clip(best + steps, 0, offsets - 1) for best in (column, row))
    fractions = _peak_between(np.stack([rings[each, scale, row, columns], rings[each, scale, rows, column]], axis=-1))
    shifts = (np.array([column, row]).T + fractions) / RING_SAMPLES - radius
    moved = adjusted(image_from_tag, np.array(scales)[scale, None, None] * np.eye(2), shifts)
    return moved, _ring_correlation(grey, moved, cells)


def _peak_between(values: Floats) -> Floats:
    """Return where a parabola through three values, (3, ...), peaks, in steps from the middle one, the greatest."""
    before, middle, after = values
    return np.asarray((after - before) / (2 * (2 * middle - before - after) + 1e-3))


def _ring_correlation(grey: Image, image_from_tag: Floats, cells: int) -> Floats:
    rings = sample_points(grey, image_from_tag, _border_and_margin(cells)).reshape(len(image_from_tag), 2, 4 * cells)
    means = rings.sum(axis=2) / (4 * cells)
    step = (means[:, 1] - means[:, 0]) / 2
    variance = np.square(rings - means[..., None]).sum(axis=(1, 2)) / (8 * cells)
    return np.asarray(step / np.sqrt(step * step + variance + 1))


@cache
def _border_and_margin(cells: int) -> Floats:
    return np.hstack([square_ring(cells, -0.5), square_ring(cells, 0.3)])


@cache
def _ring_weights(span: int, radius: int, cells: int, scales: tuple[float, ...]) -> tuple[Floats, Floats]:
    """Return the weights down and across a patch that give the margin's mean less the border's, at every offset.

    That is a sum over three nested squares. The shapes are (scales * offsets * 3, S) and (scales, 3 * S, offsets).
    """
    sides = cells + 2 * RING_MARGIN, cells, cells - 2
    margin, border = -1 / np.diff(np.square(sides))
    boxes = np.array([[_box_weights(span, radius, side * scale) / scale for side in sides] for scale in scales])
    signs = np.array([margin, -margin - border, border], dtype=np.float32)
    down, across = boxes.transpose(0, 3, 1, 2), boxes * signs[:, None, None]
    return down.reshape(-1, span * RING_SAMPLES), across.reshape(len(scales), -1, boxes.shape[-1])


def _box_weights(span: int, radius: int, side: float) -> Floats:
    offsets = np.arange(-radius * RING_SAMPLES, radius * RING_SAMPLES + 1) / RING_SAMPLES
    distances = np.abs(sample_offsets(span, RING_SAMPLES)[:, None] - offsets)
    covered = np.clip((side / 2 - distances) * RING_SAMPLES + 0.5, 0, 1)
    return np.asarray(covered / RING_SAMPLES, dtype=np.float32)


@cache
def _window(cells: int) -> Floats:
    radius = np.hypot(*np.meshgrid(sample_offsets(cells), sample_offsets(cells)))
    return np.asarray(np.clip(cells / 2 - 0.4 - radius, 0, 1).ravel(), dtype=np.float32)


@cache
def _square(side: int) -> Image:
    return np.ones((side, side), dtype=np.uint8)
