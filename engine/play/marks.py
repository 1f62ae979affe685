"""What a rule set may draw on the table. The tablet knows these shapes and no rules."""

from typing import Annotated, Literal, Self

import shapely
from pydantic import BaseModel, ConfigDict, Field

from engine.table.records import Point


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Area(Frozen):
    shape: Literal["area"] = "area"
    role: Literal["reach", "extra-reach", "range"]
    label: str
    rings: tuple[tuple[Point, ...], ...]

    @classmethod
    def of(cls, region: shapely.Geometry, role: Literal["reach", "extra-reach", "range"], label: str) -> Self:
        rings = shapely.get_rings(shapely.get_parts(region))
        return cls(
            role=role, label=label, rings=tuple(shapely.get_coordinates(ring).round(2).tolist() for ring in rings)
        )


class Shading(Frozen):
    """Square cells from the origin, a string for each row: `o` is open, `c` cover and `h` hidden."""

    shape: Literal["shading"] = "shading"
    cell: float
    rows: tuple[str, ...]


class Line(Frozen):
    """From one figure to another."""

    shape: Literal["line"] = "line"
    role: Literal["open", "cover", "no-shot", "melee"]
    start: Point
    end: Point
    target: str
    label: str
    detail: str = ""
    close_call: bool = False
    reasons: tuple[str, ...] = ()


class Trail(Frozen):
    shape: Literal["trail"] = "trail"
    path: tuple[Point, ...]
    label: str


class Ghost(Frozen):
    """Where a figure should be put."""

    shape: Literal["ghost"] = "ghost"
    figure: str
    at: Point
    arrived: bool = False


Mark = Annotated[Area | Shading | Line | Trail | Ghost, Field(discriminator="shape")]
