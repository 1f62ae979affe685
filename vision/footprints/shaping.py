"""Works out a piece's footprint from its silhouette, in which a tall piece leans away from the camera."""

import cv2
import numpy as np
import shapely
from shapely.affinity import scale
from shapely.geometry.base import BaseGeometry

from calibration.pose import Pose
from engine.table.arrays import direction, dot, left_of
from vision.footprints.covering import PER_INCH, Map

HEIGHTS = np.arange(0.3, 8, 0.05)
FAINTEST_EDGE = 0.04
MIN_LEAN = 0.03
MAX_POINTS = 16
TAG_HEIGHT_ERROR = 0.3


def projected(shape: BaseGeometry, z: float, pose: Pose) -> BaseGeometry:
    """Return where a shape at height z seems to lie on the table. A negative z undoes that."""
    factor = (pose.position[2] / max(pose.position[2] - abs(z), 1)) ** np.sign(z)
    return scale(shape, factor, factor, origin=tuple(pose.position[:2]))


def silhouette_of(footprint: BaseGeometry, bottom: float, top: float, pose: Pose) -> BaseGeometry:
    return shapely.union(projected(footprint, bottom, pose), projected(footprint, top, pose)).convex_hull


def tidied(blob: shapely.Polygon) -> shapely.Polygon:
    """Remove the dice that touch a silhouette, and fill the notches that figures and dark paint leave in it."""
    bulk = shapely.maximum_inscribed_circle(blob, 0.05).length
    if bulk < 0.5 and (wall := _straight_wall(blob)):
        blob = largest_part(blob & wall.buffer(0.02)) or blob
    if bulk > 1:
        opened = blob.buffer(-0.55, join_style="mitre").buffer(0.55, join_style="mitre", mitre_limit=2)
        blob = largest_part(opened & blob) or blob
    hull = shapely.Polygon(shapely.get_coordinates(blob.convex_hull))
    return hull if blob.area > 0.75 * hull.area else blob


def footprint_and_height(
    silhouette: shapely.Polygon, photo: Map, pose: Pose, tag_height: float
) -> tuple[shapely.Polygon, float]:
    """Estimate a piece's footprint and height.

    The footprint is the part of the silhouette that remains when its top is moved back over its foot.
    """
    heights = _heights_by_their_edges(silhouette, photo, pose)
    if tag_height:
        heights = [*(each for each in heights if abs(each - tag_height) <= TAG_HEIGHT_ERROR), tag_height]
    for height in heights:
        footprint = largest_part(silhouette & projected(silhouette, -height, pose))
        if footprint is None or _is_a_patch(footprint):
            continue
        # The wrong height leaves part of the silhouette that the piece could not have covered.
        if silhouette_of(footprint, 0, height, pose).buffer(0.1).covers(silhouette):
            return _simplified(footprint), height
    return _simplified(silhouette), tag_height


def sides(shape: shapely.Polygon) -> list[float]:
    """Return the width and the length of the smallest rectangle round a shape."""
    return sorted(np.hypot(*np.diff(shapely.get_coordinates(rectangle_round(shape))[:3], axis=0).T).tolist())


def rectangle_round(shape: shapely.Polygon) -> shapely.Polygon:
    """Return the smallest rectangle round a shape.

    GEOS 3.14's `oriented_envelope` can collapse to a line when corners are all but in line.
    """
    return shapely.Polygon(cv2.boxPoints(cv2.minAreaRect(shapely.get_coordinates(shape).astype(np.float32))))


def largest_part(shape: BaseGeometry) -> shapely.Polygon | None:
    parts = [part for part in shapely.get_parts(shape) if isinstance(part, shapely.Polygon) and part.area > 0.05]
    return shapely.Polygon(max(parts, key=lambda part: part.area).exterior) if parts else None


def _straight_wall(blob: shapely.Polygon) -> shapely.Polygon | None:
    """Fit a strip to a long thin shape, ignoring bumps and notches. Return None if the shape is no straight wall."""
    rim = shapely.get_coordinates(blob.exterior.segmentize(0.03))
    middle = rim.mean(axis=0)
    axes = np.linalg.svd(rim - middle, full_matrices=False)[2]
    along, across = axes @ (rim - middle).T
    near, far = np.percentile(across, (25, 75))
    corners = np.array([(along.min(), near), (along.max(), near), (along.max(), far), (along.min(), far)])
    strip = shapely.Polygon(corners @ axes + middle)
    return strip if np.ptp(along) > 4 * (far - near) and (strip & blob).area > 0.75 * (strip | blob).area else None


def _is_a_patch(footprint: shapely.Polygon) -> bool:
    """Say whether this is a large rounded piece, such as a wood or pool, whose trees or banks pass for a top edge."""
    is_convex = footprint.area > 0.95 * footprint.convex_hull.area
    return is_convex and sides(footprint)[0] > 2 and footprint.area < 0.86 * rectangle_round(footprint).area


def _heights_by_their_edges(silhouette: shapely.Polygon, photo: Map, pose: Pose) -> list[float]:
    """List the likely heights, clearest first.

    On the side that faces the camera, the top edge repeats the foot further out.
    """
    ring = shapely.get_coordinates(shapely.orient_polygons(silhouette.simplify(0.04)).boundary.segmentize(0.05))
    feet, inward = (ring[:-1] + ring[1:]) / 2, left_of(direction(np.diff(ring, axis=0)))
    facing = dot(inward, direction(feet - pose.position[:2])) > 0.35
    # Nearly under the camera, any height would put the top edge in much the same place.
    facing &= dot(inward, feet - pose.position[:2]) > MIN_LEAN * pose.position[2]
    if facing.sum() < 5:
        return []
    growth = pose.position[2] / np.maximum(pose.position[2] - HEIGHTS, 1)
    tops = pose.position[:2] + (feet[facing] - pose.position[:2]) * growth[:, None, None]
    across = 1.5 * inward[facing] / PER_INCH
    steps = photo.sample(tops + across) - photo.sample(tops - across)
    # An edge runs the whole way along with the same sign. Windows, trees and paint do not.
    strengths = np.linalg.norm(np.median(steps, axis=1), axis=1)
    strengths *= shapely.contains_xy(silhouette.buffer(-0.1), tops[..., 0], tops[..., 1]).mean(axis=1) > 0.5
    is_peak = (strengths > np.roll(strengths, 1)) & (strengths >= np.roll(strengths, -1)) & (strengths >= FAINTEST_EDGE)
    is_peak[-1] = False
    return [round(float(height), 2) for height in HEIGHTS[is_peak][np.argsort(-strengths[is_peak])]]


def _simplified(footprint: shapely.Polygon) -> shapely.Polygon:
    """Simplify a footprint to a rectangle of the same area if it nearly is one, and otherwise to a few corners."""
    envelope, (width, length) = rectangle_round(footprint), sides(footprint)
    if footprint.area >= (0.7 if length > 5 * width else 0.88) * envelope.area:
        rectangle = envelope.buffer((footprint.area - envelope.area) / envelope.length, join_style="mitre")
        return largest_part(rectangle) or footprint
    tolerance = min(0.05, width / 30)
    while len((simple := footprint.simplify(tolerance)).boundary.coords) > MAX_POINTS + 1:
        tolerance *= 1.3
    return largest_part(simple) or footprint
