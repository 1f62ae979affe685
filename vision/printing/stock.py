"""The standard anchors, strips and tags. Each is entered in the kit as it is printed, so the camera knows it."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from engine.table.pieces import BaseSide, Size
from engine.table.records import MM_PER_INCH, Record
from vision.kit import Anchor, Kit, KitFigure, Tag, unused_id
from vision.printing.issuing import issue

SMALL_COLLECTION, LARGE_COLLECTION = "DICT_4X4_250", "DICT_5X5_1000"
ANCHOR_MM, ANCHOR_INSET = 48, 1.5
"""The inset is in inches, from each edge of the table to the middle of the tag."""
HULL_MM, HULL_HEIGHT = (60, 100), 1.5
"""The size that a vehicle is assumed to have until it has been described."""

Design = Literal["twin", "single", "vehicle", "terrain"]
TagSize = Annotated[float, Field(ge=6, le=50)]
Base = float | tuple[float, float]


class Batch(Record):
    design: Design
    count: Annotated[int, Field(ge=0, le=100)]
    size_mm: TagSize
    base_mm: BaseSide | tuple[BaseSide, BaseSide] = 25


def margin_round(size_mm: float) -> float:
    """Return the width of the white margin that a tag needs to be read on any ground."""
    return max(size_mm / 5, 2)


def new_kit(size: Size, dictionary: str = SMALL_COLLECTION) -> Kit:
    left, right, near, far = ANCHOR_INSET, size[0] - ANCHOR_INSET, ANCHOR_INSET, size[1] - ANCHOR_INSET
    corners = (left, near), (right, near), (right, far), (left, far)
    codes = issue(dictionary, (), 4)
    anchors = (Anchor(tag=code, size_mm=ANCHOR_MM, at=at) for code, at in zip(codes, corners, strict=True))
    return Kit(size=size, dictionary=dictionary, anchors=tuple(anchors))


def stocked(kit: Kit, batches: Sequence[Batch]) -> Kit:
    """Return the kit with these batches of new tags, as blank miniatures and spare terrain tags."""
    codes = iter(issue(kit.dictionary, kit.codes, sum(batch.count for batch in batches)))
    figures, spare_tags = list(kit.figures), list(kit.spare_tags)
    for batch in batches:
        for code in (next(codes) for _ in range(batch.count)):
            if batch.design == "terrain":
                spare_tags.append(Tag(tag=code, size_mm=batch.size_mm))
            elif batch.design == "vehicle":
                on_top = Tag(tag=code, size_mm=batch.size_mm, lift_mm=HULL_HEIGHT * MM_PER_INCH)
                figures.append(blank((on_top,), HULL_MM, figures).model_copy(update={"height": HULL_HEIGHT}))
            else:
                strip = tabs(code, batch.size_mm, batch.base_mm)[: 2 if batch.design == "twin" else 1]
                figures.append(blank(strip, batch.base_mm, figures))
    return kit.changed(figures=figures, spare_tags=spare_tags)


def with_strips_for_all(kit: Kit, size_mm: float) -> Kit:
    codes = iter(issue(kit.dictionary, kit.codes, sum(not figure.tags for figure in kit.figures)))
    figures = (
        figure if figure.tags else figure.model_copy(update={"tags": tabs(next(codes), size_mm, figure.base_mm)})
        for figure in kit.figures
    )
    return kit.changed(figures=tuple(figures))


def tabs(code: int, size_mm: float, base_mm: Base) -> tuple[Tag, ...]:
    """Return a strip's two tags, the one behind the base first."""
    reach = (base_mm[1] if isinstance(base_mm, tuple) else base_mm) / 2 + margin_round(size_mm) + size_mm / 2
    return tuple(
        Tag(tag=code, size_mm=size_mm, offset_mm=(0, round(way * reach, 2)), turn=turn)
        for way, turn in ((-1, 0), (1, 180))
    )


def blank(tags: tuple[Tag, ...], base_mm: Base, others: Sequence[KitFigure]) -> KitFigure:
    code, taken = tags[0].tag, {other.id for other in others}
    free_id = unused_id(f"tab-{code}", taken)
    fields = {"id": free_id, "name": f"Miniature {code}", "side": "enemy", "blank": True}
    return KitFigure.model_validate(fields | {"base_mm": base_mm, "tags": tags})
