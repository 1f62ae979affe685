"""Keeps a strip's tags clear of the base that stands on it."""

import math

import shapely
from shapely.geometry.base import BaseGeometry

from engine.table.pieces import Miniature
from engine.table.records import MM_PER_INCH
from vision.kit import SQUARE, Tag, turned
from vision.printing.stock import margin_round

PAPER_THICKNESS = 1
MIN_MARGIN = 1
"""The white that must show between a base and a tag. A strip that keeps this much need not be printed again."""
ISSUED_OFFSET = "issued_offset_mm"
"""The field in which a tag that has been moved outwards keeps the offset that it was first printed at."""


def fitted(tag: Tag, figure: Miniature) -> Tag:
    """Return the tag where it was issued or, if this base would crowd it there, moved straight out from the base."""
    fields = tag.as_json()
    fields["offset_mm"] = fields.pop(ISSUED_OFFSET, tag.offset_mm)
    issued = Tag.model_validate(fields)
    distance = math.hypot(*issued.offset_mm)
    if tag.lift_mm > PAPER_THICKNESS or not distance:
        return tag
    if gap(issued, figure) >= MIN_MARGIN:
        return issued
    (x, y), moved, reach = issued.offset_mm, issued, distance
    while (shortfall := margin_round(tag.size_mm) - gap(moved, figure)) > 0.01:
        reach += shortfall
        offset = round(x * reach / distance, 2), round(y * reach / distance, 2)
        moved = issued.model_copy(update={"offset_mm": offset})
    return moved.model_copy(update={ISSUED_OFFSET: list(issued.offset_mm)})


def gap(tag: Tag, figure: Miniature) -> float:
    """Return the distance from the base to the tag's black square, which is 0 where they overlap."""
    return float(shapely.Polygon(turned(SQUARE * tag.size_mm, tag.turn) + tag.offset_mm).distance(outline_of(figure)))


def outline_of(figure: Miniature) -> BaseGeometry:
    """Return the outline of a miniature's base, in millimetres."""
    base = figure.upright_base.polygon((0, 0))
    return shapely.transform(base, lambda points: points * MM_PER_INCH)
