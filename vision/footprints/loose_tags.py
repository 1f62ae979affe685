"""Finds terrain tags that are on the table and belong to no piece yet."""

from typing import Self

import numpy as np

from engine.table.arrays import length
from engine.table.records import MM_PER_INCH, Height, Point, Record
from vision.frames import Frame
from vision.kit import Kit, KitFigure, Tag, TagId, TagSize, turned
from vision.reading.kit_reader import KitReader
from vision.scanner import Scan
from vision.tracking.changes import Crop

HIGHEST_MM = 200
GROUNDED = 0.5
"""A tag that seems lower than this is taken to lie on the ground, as its size gives its height only roughly."""


class LooseTag(Record):
    """A tag's place in the table's frame. Even with an unknown lens the place is good, and the height is rough."""

    tag: TagId
    size_mm: TagSize
    at: Point
    turn: float
    z: Height

    @classmethod
    def of(cls, tag: Tag, at: Point, heading: float, elevation: float) -> Self:
        x, y, z = tag.placed(at, heading, elevation).mean(axis=0).tolist()
        return cls(tag=tag.tag, size_mm=tag.size_mm, at=(x, y), turn=tag.turn + heading, z=round(z, 4))

    def fixed_to(self, at: Point, heading: float, elevation: float) -> Tag:
        """Return this tag in the frame of a piece that stands there."""
        x, y = (turned(np.subtract(self.at, at), -heading) * MM_PER_INCH).round(2).tolist()
        turn, lift = round(self.turn - heading, 2) % 360, round(max(self.z - elevation, 0) * MM_PER_INCH, 2)
        return Tag(tag=self.tag, size_mm=self.size_mm, offset_mm=(x, y), turn=turn, lift_mm=lift)


def loose_tags(frame: Frame, scan: Scan, kit: Kit) -> list[LooseTag]:
    sizes, pose = {tag.tag: tag.size_mm for tag in kit.spare_tags}, scan.pose
    placeholders = [
        KitFigure(id=str(code), side="player", tags=(Tag(tag=code, size_mm=size, lift_mm=HIGHEST_MM),))
        for code, size in sizes.items()
    ]
    wanted = kit.model_copy(update={"figures": (*kit.figures, *placeholders)})
    box = Crop.of(pose, kit.size, wanted.highest_tag).box
    found = {}
    detections = KitReader(wanted).search(frame.grey, pose, [box], box, scan.print_scale)
    for seen in (each for each in detections if each.sure and each.tag in sizes):
        flat = pose.table_from_image(seen.corners)
        growth = length(flat[:2] - flat[2:]).mean() / np.sqrt(2) * MM_PER_INCH / sizes[seen.tag] / scan.print_scale
        rise = float(pose.position[2] * (1 - 1 / growth))
        z = round(rise, 1) if rise >= GROUNDED else 0
        corners = pose.table_from_image(seen.corners, z)
        (x, y), (across, up) = corners.mean(axis=0).tolist(), (corners[[1, 2]] - corners[[0, 3]]).sum(axis=0)
        if kit.empty_table.holds((x, y)):
            turn = float(np.degrees(np.arctan2(up, across)))
            found[seen.tag] = LooseTag(tag=seen.tag, size_mm=sizes[seen.tag], at=(x, y), turn=turn, z=z)
    return list(found.values())
