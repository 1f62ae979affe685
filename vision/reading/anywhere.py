"""Reads tags of any size and at any angle, with no kit or pose.

OpenCV's tracer proposes every four-sided outline, at several scales. Each is rectified and read by the same matching as
on a table, which rejects the plain shapes that OpenCV takes for simple codes.
"""

from typing import NamedTuple

import cv2
import numpy as np

from engine.table.arrays import Floats, length
from vision.frames import Image, halved, rescaled
from vision.reading import Detection
from vision.reading.codes import code_count, plain_codes
from vision.reading.matching import Matcher
from vision.reading.outlines import trace_outlines
from vision.reading.patches import corners_of

LARGEST_TO_ENLARGE = 2600
SMALLEST_PICTURE = 500
TILE_CELL = 5
"""The pixels across a cell, once an outline has been rectified."""
PLAIN_CELL, PLAIN_RESIDUAL = 5, 0.08
"""A plain code can be told from scenery only with this many pixels across a cell, and this good a match."""
BATCH = 400


class _Reading(NamedTuple):
    residual: float
    shrink: float
    seen: Detection


def read_anywhere(grey: Image, dictionary: str) -> list[Detection]:
    matcher = Matcher(dictionary, np.arange(code_count(dictionary)))
    pyramid = {1.0: grey}
    if max(grey.shape) <= LARGEST_TO_ENLARGE:
        pyramid[0.5] = cv2.resize(grey, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC)
    while min(pyramid[max(pyramid)].shape) > SMALLEST_PICTURE:
        pyramid[2 * max(pyramid)] = halved(pyramid[max(pyramid)])

    readings: list[_Reading] = []
    for shrink, picture in pyramid.items():
        outlines = trace_outlines(picture, dictionary, 2.2 * matcher.cells, is_largest=shrink == max(pyramid))
        for first in range(0, len(outlines), BATCH):
            for residual, seen in _read(matcher, picture, outlines[first : first + BATCH]):
                readings.append(_Reading(residual, shrink, seen._replace(corners=rescaled(seen.corners, shrink))))

    found: list[Detection] = []
    for residual, _, seen in sorted(readings, key=lambda reading: reading.residual):
        cell = length(seen.corners - np.roll(seen.corners, 1, axis=0)).min() / matcher.cells
        if plain_codes(dictionary)[seen.tag] and (cell < PLAIN_CELL or residual > PLAIN_RESIDUAL):
            continue
        if not any(_overlap(seen.corners, other.corners) for other in found):
            # The best match names the tag, and the largest copy that agrees has the best corners.
            same_code = (each for each in readings if each.seen.tag == seen.tag)
            same = (each for each in same_code if _overlap(each.seen.corners, seen.corners))
            found.append(min(same, key=lambda each: (each.shrink, each.residual)).seen)
    return sorted(found, key=lambda seen: seen.tag)


def _read(matcher: Matcher, picture: Image, outlines: Floats) -> list[tuple[float, Detection]]:
    """Read outlines, (N, 4, 2), and return each tag with its residual.

    They are first rectified into a column of tiles, since matching does not handle perspective.
    """
    side = (matcher.cells + 4) * TILE_CELL
    upright = np.array([[[TILE_CELL, 0, (side - 1) / 2], [0, TILE_CELL, (side - 1) / 2]]], dtype=float)
    square = corners_of(upright, matcher.cells)[0].astype(np.float32)
    image_from_tile = [cv2.getPerspectiveTransform(square, outline.astype(np.float32)) for outline in outlines]
    flags, border = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, cv2.BORDER_REPLICATE
    tiles = [cv2.warpPerspective(picture, each, (side, side), None, flags, border) for each in image_from_tile]
    tiles_from_tag = np.repeat(upright, len(outlines), axis=0)
    tiles_from_tag[:, 1, 2] += side * np.arange(len(outlines))

    any_code = np.ones((len(outlines), len(matcher.codes)), dtype=bool)
    matches = matcher.match(np.concatenate(tiles), tiles_from_tag, any_code)
    if matches is None:
        return []
    readings = []
    for row in np.flatnonzero(matches.verdicts.sure_without_kit):
        tiles_from_match = matches.image_from_tag[row]
        tile = min(int(tiles_from_match[1, 2] // side), len(outlines) - 1)
        in_tile = corners_of(tiles_from_match[None], matcher.cells) - (0, tile * side)
        corners = np.asarray(cv2.perspectiveTransform(in_tile, image_from_tile[tile])[0], dtype=float)
        readings.append((float(matches.verdicts.residual[row]), Detection(int(matches.code[row]), corners)))
    return readings


def _overlap(one: Floats, other: Floats) -> bool:
    """Say whether either of two outlines, (4, 2), holds the other's centre."""
    return any(
        cv2.pointPolygonTest(outer.astype(np.float32), inner.mean(axis=0).tolist(), False) >= 0
        for outer, inner in ((one, other), (other, one))
    )
