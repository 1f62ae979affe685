"""What a rule set may draw on the table. `mark_drawings.py` says what each looks like."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal, Self

import shapely
from pydantic import Field

from engine.table.records import Frozen, Point, Position

AreaRole = Literal[
    "reach", "extra-reach", "range", "deployment", "enemy-deployment", "blast", "ghost", "arc", "secret", "advice"
]


class Area(Frozen):
    shape: Literal["area"] = "area"
    role: AreaRole
    label: str
    rings: tuple[tuple[Point, ...], ...]

    @classmethod
    def of(cls, region: shapely.Geometry, role: AreaRole, label: str) -> Self:
        rings = shapely.get_rings(shapely.get_parts(region))
        return cls(
            role=role, label=label, rings=tuple(shapely.get_coordinates(ring).round(2).tolist() for ring in rings)
        )


class Shading(Frozen):
    """A grid of square cells from the origin, with a string for each row: `o` is open, `c` cover and `h` hidden."""

    shape: Literal["shading"] = "shading"
    role: Literal["sight", "threat"] = "sight"
    cell: float
    rows: tuple[str, ...]


class Line(Frozen):
    """A line of fire, or of close combat, from one figure to another."""

    shape: Literal["line"] = "line"
    role: Literal["open", "cover", "no-shot", "melee"]
    start: Point
    end: Point
    target: str
    label: str
    detail: str = ""
    close_call: bool = False
    chosen: bool = False
    reasons: tuple[str, ...] = ()


class Trail(Frozen):
    """The path of a move."""

    shape: Literal["trail"] = "trail"
    role: Literal["order", "allowed", "too-far", "gap", "forced", "arrow"] = "order"
    path: tuple[Point, ...]
    label: str = ""

    @classmethod
    def along(cls, path: Iterable[Position], **fields: Any) -> Self:
        return cls(path=tuple(point[:2] for point in path), **fields)


class Ghost(Frozen):
    """An outline that shows where a figure should be put, has been, or should be taken from."""

    shape: Literal["ghost"] = "ghost"
    figure: str
    at: Point
    heading: float | None = None
    role: Literal["awaited", "arrived", "leaving"] = "awaited"
    label: str = ""


Mark = Annotated[Area | Shading | Line | Trail | Ghost, Field(discriminator="shape")]
