"""Paints the tags out of a picture."""

from dataclasses import replace

import cv2
import numpy as np
import shapely

from engine.table.arrays import Floats
from vision.frames import Box, Frame, Image, rescaled
from vision.scanner import Scan

PAPER, SURROUNDINGS = 1.75, 2.5
"""The widths of a tag's paper and of the ground that is sampled round it, as multiples of the tag's."""


def without_tags(frame: Frame, scan: Scan) -> Frame:
    edge = shapely.get_coordinates(shapely.box(0, 0, *scan.observations.size).segmentize(2))
    table = scan.pose.image_from_table(np.insert(edge, 2, 0, axis=1))
    outlines, colour = [tag.corners for tag in scan.tags], frame.colour.copy()
    factor = colour.shape[1] / frame.size[0]
    for corners in outlines:
        _paint_out(colour, rescaled(corners, factor), rescaled(table, factor))
    if colour.shape[:2] == frame.grey.shape:
        return replace(frame, colour=colour)
    grey = frame.grey.copy()
    for corners in outlines:
        _paint_out(grey, corners, table)
    return replace(frame, colour=colour, grey=grey)


def _paint_out(picture: Image, corners: Floats, table: Floats) -> None:
    """Cover a tag with the median colour of the table round it.

    `corners`, (4, 2), and `table`, (N, 2), are outlines in pixels. Inpainting would smear the miniature's colours over
    the ground.
    """
    centre = corners.mean(axis=0)
    paper, surroundings = (centre + (corners - centre) * size for size in (PAPER, SURROUNDINGS))
    low, high = np.maximum(surroundings.min(axis=0), 0).astype(int), np.maximum(surroundings.max(axis=0), 0).astype(int)
    patch = Box(*low, *high + 1).of(picture)
    if not patch.size:
        return
    mask, on_the_table = (
        cv2.fillPoly(np.zeros(patch.shape[:2], np.uint8), [np.rint(outline - low).astype(np.int32)], 255)
        for outline in (paper, table)
    )
    ground = patch[on_the_table > mask] if (on_the_table > mask).any() else patch[mask == 0]
    if not ground.size:
        return
    softness = max(0.5, float(np.linalg.norm(corners[0] - corners[1])) / 14)
    cover = cv2.GaussianBlur(mask, (0, 0), softness).reshape(*mask.shape, *[1] * (patch.ndim - 2)) / 255
    patch[:] = cover * np.median(ground, axis=0) + (1 - cover) * patch
