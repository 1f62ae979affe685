"""Tells a piece that has been lifted off from one that is only hidden."""

from collections.abc import Sequence

import cv2
import numpy as np

from engine.table.arrays import Floats
from vision.changes import differing, gain_between
from vision.frames import Box, Image

SHADOW, SURROUNDINGS = 0.3, 1.5
"""Inches round the piece: what it may have shaded itself, and what is watched for an intruder."""
GONE, INTRUDED = 0.25, 0.15
"""Shares of the piece's own pixels, and of those around it."""


def is_vacant(outline: Floats, pixels_per_inch: float, memories: Sequence[Image], now: Image) -> bool:
    """Whatever covers a piece also covers the table around it. So a piece has gone when it alone has changed.

    The hull of `outline` is its silhouette in the thumbnails. `memories` are several thumbnails from when it was
    seen there, since any one of them may show the hand that put it down or came to pick it up.
    """
    if not memories:
        return False
    reach = SURROUNDINGS * pixels_per_inch
    low, high = (
        np.maximum(limit, 0).astype(int) for limit in (outline.min(axis=0) - reach, outline.max(axis=0) + reach + 1)
    )
    around = Box(*low, *high)
    if not around.of(now).size:
        return False
    changed = np.all([differing(around.of(then), around.of(now), gain_between(then, now)) for then in memories], axis=0)
    outside = cv2.fillPoly(
        np.ones(changed.shape, dtype=np.uint8), [cv2.convexHull(np.rint(outline - low).astype(np.int32))], 0
    )
    away = cv2.distanceTransform(outside, cv2.DIST_L2, 3) / pixels_per_inch
    own, ring = changed[away == 0], changed[(away > SHADOW) & (away <= SURROUNDINGS)]
    return bool(own.sum() > GONE * own.size and ring.sum() <= INTRUDED * ring.size)
