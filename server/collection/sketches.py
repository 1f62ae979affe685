"""A terrain piece as the editor has it: on the table, with its tags where the camera sees them."""

import math
from collections.abc import Sequence
from typing import Annotated, Self

import shapely
from pydantic import Field, ValidationInfo, field_validator

from engine.table.records import Frozen, Point
from engine.table.terrain import PartFloor, Terrain
from vision.footprints.loose_tags import LooseTag
from vision.kit import KitTerrain
from vision.observations import without_flags

TAG_REACH = 1.5
"""How far from a piece its tag may lie, as on a flap of card beside a wall."""
AROUND_A_TAG = 1.5
SAME_PIECE = 0.6
"""The share of their area that two outlines must have in common to count as one piece."""
ROUNDING = 0.01
"""How far a part floor may stick out of its piece and be left as it is, as the editor rounds its points."""


class SketchedPiece(Terrain):
    """A piece from the editor, where a part floor may be drawn over the walls."""

    @field_validator("floors")
    @classmethod
    def _trim_floors(cls, floors: tuple[float | PartFloor, ...], info: ValidationInfo) -> tuple[float | PartFloor, ...]:
        if "outline" not in info.data:
            return floors
        footprint = shapely.Polygon(info.data["outline"])
        return tuple(part for floor in floors for part in _trimmed(floor, footprint))


def _trimmed(floor: float | PartFloor, footprint: shapely.Polygon) -> Sequence[float | PartFloor]:
    """Return the parts of a floor that lie inside its piece. One that lies wholly outside is left to be refused."""
    if not isinstance(floor, PartFloor) or footprint.buffer(ROUNDING).covers(shapely.Polygon(floor.outline)):
        return [floor]
    inside = shapely.get_parts(footprint & shapely.Polygon(floor.outline))
    parts = [part.simplify(ROUNDING) for part in inside if not part.buffer(-ROUNDING).is_empty]
    return [floor.model_copy(update={"outline": tuple(part.exterior.coords[:-1])}) for part in parts] or [floor]


class Opened(Frozen):
    """A piece and its place at the moment when the editor opened it."""

    piece: KitTerrain
    at: Point
    heading: float


class Sketch(Frozen):
    piece: SketchedPiece
    at: Point
    heading: float = 0
    tags: Annotated[tuple[LooseTag, ...], Field(max_length=16)] = ()
    is_new: bool = False
    is_on_the_table: bool = True
    opened: Opened | None = None

    @classmethod
    def of(cls, piece: Terrain, tags: Sequence[LooseTag] = (), **flags: bool) -> Self:
        at, heading = piece.pose
        sketched = SketchedPiece.model_validate(without_flags(piece).as_json())
        return cls(piece=sketched, at=at, heading=heading, tags=tuple(tags[:16]), **flags)

    def opened_from(self, piece: KitTerrain) -> Self:
        return self.model_copy(update={"opened": Opened(piece=piece, at=self.at, heading=self.heading)})

    @property
    def is_moved(self) -> bool:
        """Whether the editor has given it a place of its own."""
        opened = self.opened
        return opened is None or math.dist(self.at, opened.at) > 0.01 or self.heading != opened.heading

    @property
    def placed(self) -> Terrain:
        return self.piece.model_copy(update={"at": list(self.at), "heading": self.heading})

    def for_the_kit(self) -> KitTerrain:
        tags = [tag.fixed_to(self.at, self.heading, self.piece.elevation) for tag in self.tags]
        fields = self.placed.picked_up().as_json()
        own = {key: fields[key] for key in fields if key not in ("at", "heading", "tagged", "uncertainty")}
        return KitTerrain.model_validate(own | {"tags": tags})


def sketches_of(proposals: Sequence[Terrain], tags: Sequence[LooseTag]) -> list[Sketch]:
    """Match tags to outlines, and list the tagged pieces first. A tag with no outline near it gets a square."""
    owners = [owner_of(tag, proposals) for tag in tags]
    traced = [
        Sketch.of(piece, [tag for tag, owner in zip(tags, owners, strict=True) if owner is piece], is_new=True)
        for piece in proposals
    ]
    squares = [
        Sketch.of(_square_round(tag), [tag], is_new=True) for tag, owner in zip(tags, owners, strict=True) if not owner
    ]
    return sorted([*traced, *squares], key=lambda sketch: not sketch.tags)


def owner_of(tag: LooseTag, pieces: Sequence[Terrain]) -> Terrain | None:
    gaps = [shapely.Polygon(piece.outline).distance(shapely.Point(tag.at)) for piece in pieces]
    return pieces[gaps.index(min(gaps))] if gaps and min(gaps) <= TAG_REACH else None


def is_among(piece: Terrain, others: Sequence[Terrain]) -> bool:
    shape, shapes = shapely.Polygon(piece.outline), [shapely.Polygon(other.outline) for other in others]
    return any((shape & other).area > SAME_PIECE * (shape | other).area for other in shapes)


def _square_round(tag: LooseTag) -> Terrain:
    outline = [(x * AROUND_A_TAG, y * AROUND_A_TAG) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    fields = {"id": f"tag-{tag.tag}", "kind": "block" if tag.z else "area", "outline": outline, "height": tag.z or None}
    return Terrain.model_validate(fields).placed(tag.at, round(tag.turn, 2), 0)
