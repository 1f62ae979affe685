"""Tells a piece that has been lifted off from one that is only hidden."""

from collections.abc import Sequence

import cv2
import numpy as np

from engine.table.arrays import Floats
from vision.frames import Box, Image
from vision.tracking.changes import differing, gain_between

SHADOW, SURROUNDINGS = 0.3, 1.5
"""The inches round the piece that it may have shaded itself, and those in which a hand is looked for."""
MIN_CHANGED_SHARE = 0.45
"""The share of the piece's own pixels that must have changed."""
MAX_CHANGE_AROUND = 0.5
"""Up to this many square inches may change round it, which is less than a finger covers."""


def is_vacant(body: Floats, tags: Floats, pixels_per_inch: float, references: Sequence[Image], now: Image) -> bool:
    """Say whether a piece has gone, which is when it has changed and the table round it has not.

    `body` and `tags`, (N, 2), are points round them in the thumbnails. `references` are several thumbnails from when it
    was seen there, since any one of them may show the hand that put it down or came to pick it up.
    """
    whole, reach = np.concatenate([body, tags]), SURROUNDINGS * pixels_per_inch
    low, high = np.maximum([whole.min(axis=0) - reach, whole.max(axis=0) + reach + 1], 0).astype(int)
    around = Box(*low, *high)
    if not references or not around.of(now).size:
        return False

    def outside(points: Floats) -> Image:
        hull = cv2.convexHull(np.rint(points - low).astype(np.int32))
        return cv2.fillPoly(np.ones(around.of(now).shape, dtype=np.uint8), [hull], 0)

    away = cv2.distanceTransform(outside(whole), cv2.DIST_L2, 3) / pixels_per_inch
    own, ring = outside(body) == 0, (away > SHADOW) & (away <= SURROUNDINGS)
    changes = (differing(around.of(then), around.of(now), gain_between(then, now)) > 0 for then in references)
    return any(
        changed[own].sum() > MIN_CHANGED_SHARE * own.sum()
        and changed[ring].sum() <= MAX_CHANGE_AROUND * pixels_per_inch**2
        for changed in changes
    )
