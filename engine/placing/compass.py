"""The eight directions, as they are said to a player who stands at the near edge."""

import math
from typing import NamedTuple

import numpy as np

from engine.table.arrays import Floats


class Bearing(NamedTuple):
    part: str
    """As in "the near left corner"."""
    beside: str
    """As in "one inch left of the door"."""
    way: str
    """As in "five inches towards you"."""


BEARINGS = (
    Bearing("right", "right of", "to your right"),
    Bearing("far right", "beyond and right of", "away from you and to your right"),
    Bearing("far", "beyond", "away from you"),
    Bearing("far left", "beyond and left of", "away from you and to your left"),
    Bearing("left", "left of", "to your left"),
    Bearing("near left", "this side and left of", "towards you and to your left"),
    Bearing("near", "this side of", "towards you"),
    Bearing("near right", "this side and right of", "towards you and to your right"),
)
VECTORS: Floats = np.array([(math.cos(step * math.tau / 8), math.sin(step * math.tau / 8)) for step in range(8)])
"""A unit vector for each bearing. The odd ones are the diagonals."""


def bearing_of(vector: Floats) -> Bearing:
    return BEARINGS[int(np.argmax(VECTORS @ vector))]


def lead(points: Floats, index: int) -> Floats:
    """Return how far one of the points lies past all the others, along each bearing."""
    along = points @ VECTORS.T
    return np.asarray(along[index] - np.delete(along, index, axis=0).max(axis=0))
