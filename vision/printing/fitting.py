"""Keeps a strip's tags clear of the base that stands on it."""

import math

import shapely
from shapely.geometry.base import BaseGeometry

from vision.kit import SQUARE, Tag, turned
from vision.printing.stock import Base, margin_round

PAPER_THICKNESS = 1
MIN_MARGIN = 1
"""The white that must show between a base and a tag. A strip that keeps this much need not be printed again."""
ISSUED_OFFSET = "issued_offset_mm"
"""The field in which a tag that has been moved outwards keeps the offset that it was first printed at."""


def fitted(tag: Tag, base_mm: Base) -> Tag:
    """Return the tag where it was issued or, if this base would crowd it there, moved straight out from the base."""
    fields = tag.as_json()
    fields["offset_mm"] = fields.pop(ISSUED_OFFSET, tag.offset_mm)
    issued = Tag.model_validate(fields)
    distance = math.hypot(*issued.offset_mm)
    if tag.lift_mm > PAPER_THICKNESS or not distance:
        return tag
    if gap(issued, base_mm) >= MIN_MARGIN:
        return issued
    (x, y), moved, reach = issued.offset_mm, issued, distance
    while (shortfall := margin_round(tag.size_mm) - gap(moved, base_mm)) > 0.01:
        reach += shortfall
        offset = round(x * reach / distance, 2), round(y * reach / distance, 2)
        moved = issued.model_copy(update={"offset_mm": offset})
    return moved.model_copy(update={ISSUED_OFFSET: list(issued.offset_mm)})


def gap(tag: Tag, base_mm: Base) -> float:
    """Return the distance from the base to the tag's black square, which is 0 where they overlap."""
    return float(shapely.Polygon(turned(SQUARE * tag.size_mm, tag.turn) + tag.offset_mm).distance(outline_of(base_mm)))


def outline_of(base_mm: Base) -> BaseGeometry:
    if isinstance(base_mm, tuple):
        width, depth = base_mm
        return shapely.box(-width / 2, -depth / 2, width / 2, depth / 2)
    return shapely.Point(0, 0).buffer(base_mm / 2)
