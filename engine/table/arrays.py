"""Array types, and plane vectors held in an array's last axis."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

EPSILON = 1e-6
NOTHING = -1
"""The index that stands for no row, feature or node."""
FEW_POINTS = 400


def dot(a: Floats, b: Floats) -> Floats:
    return a[..., 0] * b[..., 0] + a[..., 1] * b[..., 1]


def cross(a: Floats, b: Floats) -> Floats:
    """Return the cross product, which is positive when `b` points to the left of `a`."""
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def length(vectors: Floats) -> Floats:
    return np.sqrt(dot(vectors, vectors))


def rows_near(points: Floats, centre: Floats, reach: float) -> Ints:
    """Return the rows of the points in a square round the centre. It is far quicker than measuring them all."""
    (rows,) = (np.abs(points[:, 0] - centre[0]) <= reach).nonzero()
    return np.asarray(rows[np.abs(points[:, 1][rows] - centre[1]) <= reach])


def circles_near(points: Floats, centres: Floats, reaches: Floats) -> Ints:
    """Return the circles that hold any of the points, and perhaps a few more."""
    if len(points) <= FEW_POINTS:
        dx, dy = (centres[:, axis, None] - points[:, axis] for axis in (0, 1))
        return np.flatnonzero(np.sqrt((dx * dx + dy * dy).min(axis=1, initial=np.inf)) <= reaches + EPSILON)
    x, y = points.T
    nearest = np.clip(centres, (x.min(), y.min()), (x.max(), y.max()))
    return np.flatnonzero(length(nearest - centres) <= reaches + EPSILON)


def batches(costs: Floats | Ints, budget: int) -> Iterator[slice]:
    """Cut a run of things into slices, each of which costs about the budget."""
    if len(costs) and costs.sum() < budget:
        return iter([slice(0, len(costs))])
    spent = np.cumsum(costs) // budget
    cuts = [0, *(np.flatnonzero(np.diff(spent)) + 1).tolist(), len(costs)]
    return (slice(start, stop) for start, stop in pairwise(cuts) if stop > start)


def ranges(firsts: Ints, counts: Ints) -> Ints:
    """Return that many consecutive numbers from each of the firsts, all in one array."""
    return np.asarray(np.arange(counts.sum()) + np.repeat(firsts - np.cumsum(counts) + counts, counts))


def ground_length(path: Sequence[Sequence[float]]) -> float:
    """Return the length of a path as seen from above."""
    return sum(math.dist(start[:2], end[:2]) for start, end in pairwise(path))


def left_of(vectors: Floats) -> Floats:
    turned = np.empty_like(vectors)
    turned[..., 0], turned[..., 1] = -vectors[..., 1], vectors[..., 0]
    return turned


def direction(vectors: Floats) -> Floats:
    """Return unit vectors. One of no length points along +x."""
    size = length(vectors)[..., None]
    if size.min(initial=1) > EPSILON:
        return vectors / size
    return np.where(size > EPSILON, vectors / np.maximum(size, EPSILON), [1.0, 0.0])


def unit_vectors(count: int, start: float = 0.0) -> Floats:
    """Return `count` evenly spread unit vectors, the first at `start` radians."""
    angles = start + np.arange(count) * 2 * np.pi / count
    return np.stack([np.cos(angles), np.sin(angles)], axis=-1)


def nearest_share(points: Floats, starts: Floats, ends: Floats) -> Floats:
    """Return how far along each segment, from 0 to 1, it comes nearest to each point."""
    along = ends - starts
    return np.clip(dot(points - starts, along) / np.maximum(dot(along, along), EPSILON**2), 0, 1)


def segment_distance(points: Floats, starts: Floats, ends: Floats) -> Floats:
    share = nearest_share(points, starts, ends)
    return length(points - starts - share[..., None] * (ends - starts))
