"""The kit file, which says which tag is on what."""

from collections.abc import Container, Iterator
from itertools import chain, count
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, ValidationError, field_validator, model_validator

from engine.table.arrays import Floats
from engine.table.features import SAME_LEVEL
from engine.table.pieces import (
    MAX_FIGURES,
    MAX_OBJECTIVES,
    MAX_TERRAIN,
    Figure,
    Miniature,
    Objective,
    Size,
    Table,
    Unit,
)
from engine.table.records import MM_PER_INCH, AnyCase, InputError, Point, Record, refuse_repeats
from engine.table.terrain import Terrain
from vision.reading.codes import code_count, dictionary_name

TagId = Annotated[int, Field(ge=0)]
TagSize = Annotated[float, Field(ge=3, le=500)]
Offset = Annotated[float, Field(ge=-2000, le=2000)]

THICKEST_SHEET_MM = 5
SQUARE = np.array([[-0.5, 0.5], [0.5, 0.5], [0.5, -0.5], [-0.5, -0.5]])
"""A tag's corners in OpenCV's order, its top edge towards +y."""


def turned(points: Floats, degrees: float) -> Floats:
    """Rotate points, (..., 2), anticlockwise about the origin."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.asarray(points @ np.array([[cos, sin], [-sin, cos]]))


def unused_id(wanted: str, taken: Container[str]) -> str:
    """Return the wanted id or, if that is taken, the first of `wanted-2`, `wanted-3` and so on that is not."""
    return next(each for each in chain([wanted], (f"{wanted}-{number}" for number in count(2))) if each not in taken)


class Anchor(Record):
    tag: TagId
    size_mm: TagSize
    at: Point
    heading: float = 0

    @property
    def corners(self) -> Floats:
        """Its corners on the table, (4, 3), in inches."""
        flat = turned(SQUARE * self.size_mm / MM_PER_INCH, self.heading) + self.at
        return np.column_stack([flat, np.zeros(4)])


class Tag(Record):
    tag: TagId
    size_mm: TagSize
    offset_mm: tuple[Offset, Offset] = (0, 0)
    turn: float = 0
    lift_mm: Annotated[float, Field(ge=0, le=1000)] = 0

    @property
    def lift(self) -> float:
        return self.lift_mm / MM_PER_INCH

    @property
    def corners(self) -> Floats:
        """Its corners in its piece's own frame, (4, 3), in inches."""
        flat = turned(SQUARE * self.size_mm, self.turn) + self.offset_mm
        return np.asarray(np.column_stack([flat, np.full(4, self.lift_mm)]) / MM_PER_INCH)

    def placed(self, at: Point, heading: float, z: float) -> Floats:
        """Return its corners on the table, (4, 3), when its piece stands there."""
        corners = self.corners
        return np.column_stack([turned(corners[:, :2], heading) + at, corners[:, 2] + z])


Tags = Annotated[tuple[Tag, ...], Field(max_length=16)]


class Tagged(Record):
    tags: Tags = ()

    def untagged(self) -> dict[str, Any]:
        return self.model_dump(by_alias=True, exclude_none=True, exclude={"tags"})


class KitFigure(Tagged, Miniature):
    @property
    def tab(self) -> int | None:
        """The number that a player knows it by."""
        return self.tags[0].tag if self.tags else None

    @property
    def is_blank(self) -> bool:
        """Whether its tags have been printed and nobody has yet said what stands on them."""
        return self.extras.get("blank") is True

    @property
    def is_round(self) -> bool:
        return not isinstance(self.base_mm, tuple)

    def put_down(self, at: Point, heading: float, elevation: float | None) -> Figure:
        """Return the figure that the kit describes, standing there. A figure's own fields are first checked here."""
        try:
            figure = Figure.model_validate(self.untagged() | {"at": at})
        except ValidationError as error:
            fault = error.errors()[0]
            raise InputError(f"in the kit, the {fault['loc'][0]} of {self.id!r} is wrong: {fault['msg']}") from None
        return figure.model_copy(update={"heading": heading, "elevation": elevation})


class KitTerrain(Tagged, Terrain):
    """A terrain piece of the kit, drawn about its own origin."""

    def put_down(self, at: Point, heading: float, elevation: float) -> Terrain:
        fields = {name: value for name, value in self if name != "tags" and value is not None}
        return Terrain.model_construct(**fields).placed(at, heading, elevation)

    def with_height(self, height: float) -> Self:
        """Return the piece with its top at another height, and with it the tags, walls and openings that reach it."""

        def moved(level: float) -> float:
            return round(level + height - self.height, 6) if level >= self.height - SAME_LEVEL else min(level, height)

        tags = [tag.model_copy(update={"lift_mm": round(moved(tag.lift) * MM_PER_INCH, 2)}) for tag in self.tags]
        walls = [dict(wall) | {"top": [(share, moved(top)) for share, top in wall.top]} for wall in self.walls]
        openings = [dict(gap) | {"top": gap.top and moved(gap.top)} for gap in self.openings]
        return self.model_validate(dict(self) | {"height": height, "tags": tags, "walls": walls, "openings": openings})

    @property
    def least_height(self) -> float:
        """The height that its floors and windows need it to exceed."""
        return max([SAME_LEVEL, *self.floor_heights, *(gap.sill for gap in self.openings)])

    @property
    def has_a_level_top(self) -> bool:
        return self.height > SAME_LEVEL and (self.roof or (self.kind == "block" and not self.crest))

    @property
    def fixed_level(self) -> float | None:
        """The elevation that the kit gives it, as for a walkway. Other pieces are found on what they stand on."""
        return self.elevation or None

    @property
    def sheet(self) -> float:
        """The thickness of the card that a wood, pool or ruin is built on, as told by a tag lying on it."""
        lift = min((tag.lift_mm for tag in self.tags), default=0)
        return lift / MM_PER_INCH if self.kind in ("area", "field", "interior") and lift <= THICKEST_SHEET_MM else 0


KitPiece = KitFigure | KitTerrain


class Kit(Record):
    format: Annotated[Literal["tablesight-kit/1"], AnyCase] = "tablesight-kit/1"
    size: Size
    dictionary: str
    anchors: Annotated[tuple[Anchor, ...], Field(min_length=3, max_length=32)]
    figures: Annotated[tuple[KitFigure, ...], Field(max_length=MAX_FIGURES)] = ()
    terrain: Annotated[tuple[KitTerrain, ...], Field(max_length=MAX_TERRAIN)] = ()
    units: Annotated[tuple[Unit, ...], Field(max_length=MAX_FIGURES)] = ()
    objectives: Annotated[tuple[Objective, ...], Field(max_length=MAX_OBJECTIVES)] = ()
    spare_tags: Annotated[tuple[Tag, ...], Field(max_length=MAX_TERRAIN)] = ()
    """The tags that have been printed for terrain and are on no piece yet."""
    print_scale: Annotated[float, Field(ge=0.8, le=1.25)] = 1
    """The printed size over the intended size."""
    confirmed_heights: Annotated[dict[str, float], Field(max_length=MAX_TERRAIN, exclude_if=lambda ids: not ids)] = {}
    """The heights, by terrain id, that the player has said are right, whatever the camera makes of them."""

    @property
    def named_figures(self) -> tuple[KitFigure, ...]:
        return tuple(each for each in self.figures if not each.is_blank)

    @property
    def pieces(self) -> tuple[KitPiece, ...]:
        return (*self.terrain, *self.figures)

    @property
    def tags(self) -> tuple[Anchor | Tag, ...]:
        return (*self.anchors, *(tag for piece in self.pieces for tag in piece.tags))

    @property
    def codes(self) -> set[int]:
        return {tag.tag for tag in (*self.tags, *self.spare_tags)}

    @property
    def empty_table(self) -> Table:
        return Table(size=self.size, units=self.units, objectives=self.objectives)

    @property
    def highest_tag(self) -> float:
        """The greatest height of a tag above the table, in inches, allowing for one piece standing on another."""
        roof = max((piece.top for piece in self.terrain), default=0)
        return roof + max((tag.lift_mm for figure in self.figures for tag in figure.tags), default=0) / MM_PER_INCH + 2

    def changed(self, **fields: Any) -> Self:
        """Return a copy with these fields. Unlike `model_copy`, it validates the result."""
        return self.model_validate(dict(self) | fields)

    @field_validator("dictionary")
    @classmethod
    def _is_known(cls, name: str) -> str:
        return dictionary_name(name)

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        refuse_repeats("anchor tag", (anchor.tag for anchor in self.anchors))
        refuse_repeats("figure id", (figure.id for figure in self.figures))
        refuse_repeats("terrain id", (piece.id for piece in self.terrain))
        refuse_repeats("unit id", (unit.id for unit in self.units))
        refuse_repeats("objective id", (objective.id for objective in self.objectives))
        owners: dict[int, str] = {}
        last = code_count(self.dictionary) - 1
        for tag, owner in self._owners():
            if tag > last:
                raise InputError(f"{owner} has tag {tag}, but {self.dictionary} ends at {last}")
            if owners.setdefault(tag, owner) != owner:
                raise InputError(f"tag {tag} is on both {owners[tag]} and {owner}")
        return self

    def _owners(self) -> Iterator[tuple[int, str]]:
        yield from ((anchor.tag, "an anchor") for anchor in self.anchors)
        yield from ((tag.tag, "the spare tags") for tag in self.spare_tags)
        yield from ((tag.tag, f"terrain {piece.id!r}") for piece in self.terrain for tag in piece.tags)
        yield from ((tag.tag, f"figure {figure.id!r}") for figure in self.figures for tag in figure.tags)
