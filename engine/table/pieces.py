"""The table file: what stands where."""

import re
from dataclasses import replace
from typing import Annotated, Any, Literal, Self

import shapely
from pydantic import (
    Field,
    ValidationError,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    field_validator,
    model_validator,
)

from engine.table.records import (
    MM_PER_INCH,
    AnyCase,
    Height,
    InputError,
    Name,
    Point,
    Position,
    Record,
    normalized_word,
    refuse_repeats,
    suggestion,
)
from engine.table.shapes import Base
from engine.table.terrain import Terrain

LONGEST_CAPTION = 20
MAX_FIGURES = 500
MAX_TERRAIN = 300
MAX_OBJECTIVES = 100
MAX_UNCERTAINTY = 6
OVERHANG = 1.0

Side = Annotated[Literal["player", "enemy"], AnyCase]
BaseSide = Annotated[float, Field(ge=5, le=500)]
TableSide = Annotated[float, Field(ge=6, le=144)]
Size = tuple[TableSide, TableSide]
Uncertainty = Annotated[float, Field(ge=0, le=MAX_UNCERTAINTY)]


class Miniature(Record):
    """A figure, apart from where it stands."""

    id: Name
    name: Name | None = None
    side: Side
    base_mm: BaseSide | tuple[BaseSide, BaseSide] = 25
    base_shape: Literal["oval"] | None = None
    height: Annotated[float, Field(gt=0, le=100)] = 1.25
    unit: Name | None = None

    @property
    def label(self) -> str:
        return self.name or self.id

    @property
    def upright_base(self) -> Base:
        """Its base at heading 0."""
        if isinstance(self.base_mm, tuple):
            width, length = (side / MM_PER_INCH for side in self.base_mm)
            return Base(half_sides=(width / 2, length / 2), is_oval=self.base_shape == "oval")
        return Base(radius=self.base_mm / MM_PER_INCH / 2)

    @property
    def body(self) -> dict[str, Any]:
        """The fields of its base and height, which a figure takes from the miniature that stands for it."""
        return self.model_dump(mode="json", include={"base_mm", "base_shape", "height"})

    @field_validator("base_shape", mode="before")
    @classmethod
    def _explain_the_shape(cls, value: Any, info: ValidationInfo) -> Any:
        if value is None:
            return None
        if normalized_word(value) != "oval":
            raise InputError(f"write 'oval', not {str(value)[:40]!r}, or leave it out for a round or rectangular base")
        if isinstance(info.data.get("base_mm"), int | float):
            raise InputError("an oval base needs base_mm as [width, length], such as [35, 60]")
        return "oval"

    @field_validator("base_mm", mode="wrap")
    @classmethod
    def _explain_the_base(cls, value: Any, validate: ValidatorFunctionWrapHandler) -> Any:
        try:
            return validate(value)
        except ValidationError:
            raise InputError("give a diameter or [width, length], in millimetres from 5 to 500") from None


class Figure(Miniature):
    at: Point
    heading: float = 0
    elevation: Height | None = None
    miniature: Name | None = None
    sign: Annotated[str, Field(max_length=3)] | None = None
    """The letters that are drawn on its base, to tell it from the rest of its unit."""
    stowed: bool | None = None
    """It has been taken off for a while, and the rules will bring it back."""
    uncertainty: Uncertainty = 0
    """Inches by which `at` may be out."""

    @property
    def position(self) -> Position:
        return *self.at, self.elevation or 0

    @property
    def base(self) -> Base:
        base = self.upright_base
        return base if base.is_round else replace(base, heading=self.heading)


def shortened(name: str) -> str:
    """Shorten a figure's name for a map. A leading Blue or Red goes, since the base's colour tells the side."""
    return truncated(re.sub("^(?:Blue|Red) ([a-z])", lambda found: found[1].upper(), name))


def truncated(name: str, longest: int = LONGEST_CAPTION) -> str:
    """Cut a long name to fit on a map, after a word if that keeps over half of the room.

    A last letter or number is kept, as it tells one squad from another.
    """
    if len(name) <= longest:
        return name
    ending = "".join(re.findall(r" \w{1,2}$", name))
    room = longest - 1 - len(ending)
    space = name.rfind(" ", 0, room + 1)
    return f"{name[: space if 2 * space > room else room]}…{ending}"


class Unit(Record):
    id: Name
    name: Name | None = None
    side: Side | None = None


class Objective(Record):
    id: Name
    name: Name | None = None
    at: Point
    carrier: Name | None = None

    @property
    def label(self) -> str:
        return self.name or self.id


class Table(Record):
    format: Annotated[Literal["tablesight-table/1"], AnyCase] = "tablesight-table/1"
    size: Size
    terrain: Annotated[tuple[Terrain, ...], Field(max_length=MAX_TERRAIN)] = ()
    figures: Annotated[tuple[Figure, ...], Field(max_length=MAX_FIGURES)] = ()
    units: Annotated[tuple[Unit, ...], Field(max_length=MAX_FIGURES)] = ()
    objectives: Annotated[tuple[Objective, ...], Field(max_length=MAX_OBJECTIVES)] = ()

    @property
    def options(self) -> dict[str, Any]:
        """The player's settings, for the rule set to read."""
        return {
            str(normalized_word(key)): normalized_word(value)
            for key, value in (self.extras.get("options") or {}).items()
        }

    @property
    def captions(self) -> dict[str, str]:
        """What a picture calls each figure. A unit of several is named once, by its first."""
        names, members = {unit.id: unit.name for unit in self.units}, dict[str, list[Figure]]()
        for figure in self.figures:
            members.setdefault(figure.unit or figure.id, []).append(figure)
        return {
            first.id: shortened(names.get(unit) or (None if rest else first.name) or unit)
            for unit, (first, *rest) in members.items()
        }

    def has(self, figure_id: str) -> bool:
        return any(figure.id == figure_id for figure in self.figures)

    def figure(self, figure_id: str) -> Figure:
        """Find a figure by its id, or else by an id or name that only one figure has in any letter case."""
        word = normalized_word(figure_id)
        matches = [figure for figure in self.figures if figure.id == figure_id] or [
            figure for figure in self.figures if word in (normalized_word(figure.id), normalized_word(figure.name))
        ]
        if len(matches) == 1:
            return matches[0]
        hint = suggestion(figure_id, [figure.id for figure in self.figures])
        raise InputError(f"there is no figure {figure_id!r} on the table; {hint}")

    def including(self, figure: Figure) -> Self:
        """Return the table with this figure, in place of any that has its id."""
        figures = {other.id: other for other in self.figures} | {figure.id: figure}
        return self.model_copy(update={"figures": tuple(figures.values())})

    def without(self, figure_id: str) -> Self:
        return self.model_copy(update={"figures": tuple(other for other in self.figures if other.id != figure_id)})

    def holds(self, at: Point) -> bool:
        """Tell whether a figure there is in play: on the table, or overhanging its edge by up to an inch."""
        return all(-OVERHANG <= along <= side + OVERHANG for along, side in zip(at, self.size, strict=True))

    def overlaps(self, piece: Terrain) -> bool:
        """Say whether any part of a terrain piece is on the table."""
        return bool(shapely.box(0, 0, *self.size).intersects(shapely.Polygon(piece.outline)))

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if not isinstance(self.extras.get("options") or {}, dict):
            raise InputError("options: expected an object in { }")
        refuse_repeats("terrain id", (piece.id for piece in self.terrain))
        refuse_repeats("figure id", (figure.id for figure in self.figures))
        refuse_repeats("unit id", (unit.id for unit in self.units))
        refuse_repeats("objective id", (objective.id for objective in self.objectives))
        for figure in self.figures:
            if not self.holds(figure.at):
                width, depth = self.size
                raise InputError(f"{figure.id} at {figure.at} is off the {width:g} x {depth:g} inch table")
        return self
