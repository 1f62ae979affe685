"""Finds terrain that carries no tag, by comparing a photo with one of the bare table."""

from collections.abc import Iterator, Sequence
from itertools import count

import cv2
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from calibration.pose import Pose
from engine.table.records import MM_PER_INCH, Point
from engine.table.terrain import Terrain
from vision.footprints.colours import colour_name
from vision.footprints.covering import PER_INCH, Map, covered, disc, flattened
from vision.footprints.loose_tags import LooseTag
from vision.footprints.shaping import footprint_and_height, largest_part, projected, sides, silhouette_of, tidied
from vision.frames import Frame, Image
from vision.kit import Kit, Tag
from vision.observations import Evidence, Observations, TerrainObservation

SMALLEST_AREA = 0.25
THINNEST = 0.16
MAX_PROPOSALS = 100
SILHOUETTE_MARGIN = 0.15


class BareTable:
    def __init__(self, flat: Image, kit: Kit) -> None:
        """Take the bare table's photo, as `flattened` returns it."""
        self._kit, self._mat = kit, Map.of(flat, kit.size[1])

    def proposals(
        self, frame: Frame, pose: Pose, known: Observations, tags: Sequence[LooseTag] = ()
    ) -> list[TerrainObservation]:
        """Propose a terrain piece for each changed area that `known` does not explain, largest first.

        Their kinds are guesses, and so are their heights unless one of the `tags` lies on top.
        """
        flat = flattened(frame, pose, known.size)
        photo = Map.of(flat, known.size[1])
        everything: Image = covered(self._mat, photo)
        unknown: Image = everything.copy()
        on_the_ground = (
            _paper(Tag(tag=each.tag, size_mm=each.size_mm), each.at, each.turn, 0, pose) for each in tags if not each.z
        )
        for shape in (*self._known_silhouettes(pose, known), *on_the_ground):
            cv2.fillPoly(unknown, [np.rint(photo.map_from_table(shapely.get_coordinates(shape))).astype(np.int32)], 0)
        unknown = cv2.morphologyEx(unknown, cv2.MORPH_OPEN, disc(THINNEST * PER_INCH / 2))
        # Fill the holes that were left in a wood by masking the figures in it.
        bulky = cv2.morphologyEx(unknown, cv2.MORPH_OPEN, disc(0.2 * PER_INCH))
        unknown = np.maximum(unknown, everything * cv2.morphologyEx(bulky, cv2.MORPH_CLOSE, disc(0.6 * PER_INCH)))
        outlines, _ = cv2.findContours(unknown, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        large = (outline for outline in outlines if cv2.contourArea(outline) >= SMALLEST_AREA * PER_INCH**2)
        shapes = (shapely.Polygon(photo.table_from_map(outline.reshape(-1, 2))) for outline in large)
        blobs = (largest_part(shape.buffer(0)) for shape in shapes)
        silhouettes = sorted(map(tidied, filter(None, blobs)), key=lambda shape: -shape.area)[:MAX_PROPOSALS]
        taken = {piece.id for piece in self._kit.terrain}
        names = (name for number in count(1) if (name := f"untagged-{number}") not in taken)
        return [
            _proposal(next(names), *_footprint_and_height(shape, tags, photo, pose), _colour(shape, flat, photo))
            for shape in silhouettes
        ]

    def _known_silhouettes(self, pose: Pose, known: Observations) -> Iterator[BaseGeometry]:
        for each in known.miniatures.values():
            base, feet = each.as_figure().base.polygon(each.at), each.elevation
            yield silhouette_of(base, feet, feet + each.miniature.height, pose).buffer(SILHOUETTE_MARGIN)
            yield from (_paper(tag, each.at, each.heading, feet, pose) for tag in each.miniature.tags)
        tags = {piece.id: piece.tags for piece in self._kit.terrain}
        for piece in known.scenery.terrain:
            footprint = shapely.Polygon(piece.outline)
            yield silhouette_of(footprint, piece.elevation, piece.top, pose).buffer(SILHOUETTE_MARGIN)
            yield from (_paper(tag, *piece.pose, piece.elevation, pose) for tag in tags.get(piece.id, ()))
        for anchor in self._kit.anchors:
            yield shapely.Polygon(anchor.corners[:, :2]).buffer(anchor.size_mm / MM_PER_INCH / 3, join_style="mitre")


def _footprint_and_height(
    silhouette: shapely.Polygon, tags: Sequence[LooseTag], photo: Map, pose: Pose
) -> tuple[shapely.Polygon, float]:
    """Return the footprint and height for a silhouette, using any tag that lies on top of it."""
    on_top = [tag.z for tag in tags if tag.z and silhouette.covers(projected(shapely.Point(tag.at), tag.z, pose))]
    return footprint_and_height(silhouette, photo, pose, max(on_top, default=0))


def _paper(tag: Tag, at: Point, heading: float, z: float, pose: Pose) -> BaseGeometry:
    """Return the part of the table that a tag and its margin cover in the picture."""
    corners = tag.placed(at, heading, z)
    square = shapely.Polygon(corners[:, :2])
    return projected(square.buffer(tag.size_mm / MM_PER_INCH / 3, join_style="mitre"), corners[0, 2], pose)


def _colour(silhouette: shapely.Polygon, flat: Image, photo: Map) -> str | None:
    mask = np.zeros(flat.shape[:2], np.uint8)
    cv2.fillPoly(
        mask, [np.rint(photo.map_from_table(shapely.get_coordinates(silhouette.exterior))).astype(np.int32)], 1
    )
    return colour_name(flat[mask > 0])


def _proposal(name: str, footprint: shapely.Polygon, height: float, colour: str | None) -> TerrainObservation:
    width, length = sides(footprint)
    is_box = height or len(footprint.exterior.coords) == 5
    kind = "individual" if length < 1.3 else "linear" if width < 0.7 else "block" if is_box else "area"
    outline = shapely.get_coordinates(footprint)[:-1].round(4).tolist()
    at = np.round(footprint.centroid.coords[0], 3).tolist()
    fields = {"id": name, "kind": kind, "outline": outline, "height": round(height, 1) or None, "at": at, "heading": 0}
    if colour:
        fields["colour"] = colour
    return TerrainObservation(piece=Terrain.model_validate(fields), evidence=Evidence.PICTURE)
