"""Works out which parts of a picture show the table, so that a recording can leave out the room."""

import numpy as np
import shapely

from engine.table.arrays import Floats
from engine.table.pieces import Size
from vision.anchors import trace_anchors
from vision.diagnosis.examination import grown, unread_anchors
from vision.frames import Frame
from vision.kit import Kit
from vision.scanner import Scan

WITH_MARGIN = 1.8
"""A tag is kept out to this many times its width, as it is read by what lies round it too."""
EDGE_STEP = 4
"""The table's edge has a point every this many inches, as a lens bends it."""


def table_outlines(scan: Scan, size: Size) -> list[Floats]:
    """Return the pixels, each (N, 2), of the table and of the roofs and tags that stand out beyond its edge."""
    edge = shapely.get_coordinates(shapely.box(0, 0, *size).segmentize(EDGE_STEP))
    pieces = (each.piece for each in scan.observations.terrain.values())
    solids = [np.insert(edge, 2, 0, axis=1), *(np.insert(each.outline, 2, each.top, axis=1) for each in pieces)]
    return [*map(scan.pose.image_from_table, solids), *(grown(seen.corners, WITH_MARGIN) for seen in scan.tags)]


def anchor_outlines(frame: Frame, kit: Kit) -> list[Floats]:
    """Return what is surely table where that has not been found: any anchors that show, and what lies between them."""
    squares = [each.corners for each in trace_anchors(frame.grey, kit, len(kit.anchors))]
    squares += [each.corners for each in unread_anchors(frame, kit, None) if each.corners is not None]
    if not squares:
        return []
    between = shapely.get_coordinates(shapely.MultiPoint(np.concatenate(squares)).convex_hull)
    return [between, *(grown(square, WITH_MARGIN) for square in squares)]
