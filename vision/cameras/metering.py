"""Measures how bright the tags' paper is in a picture."""

import numpy as np

from engine.table.arrays import Floats
from vision.frames import Image

_ACROSS, _DOWN = (each.ravel() for each in np.meshgrid(*[np.linspace(0.15, 0.85, 10)] * 2))
CORNER_WEIGHTS = np.column_stack(
    [(1 - _ACROSS) * (1 - _DOWN), _ACROSS * (1 - _DOWN), _ACROSS * _DOWN, (1 - _ACROSS) * _DOWN]
)
"""A grid of points inside a tag's border, (100, 4), as weights of its corners."""


def paper_level(grey: Image, tags: Floats) -> float:
    """Return the grey level of the white cells in the better lit of these tags, which are corners, (N, 4, 2).

    An arm or its shadow over half of the tags does not change it, and nor does the mat.
    """
    points = np.clip(np.rint(CORNER_WEIGHTS @ tags), 0, np.array(grey.shape[::-1]) - 1).astype(int)
    whites = np.percentile(grey[points[..., 1], points[..., 0]], 90, axis=1)
    return float(np.percentile(whites, 70))
