"""A terrain piece as the table file describes it."""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import Annotated, Any, Literal, Self

import shapely
from pydantic import AfterValidator, Discriminator, Field, Tag, field_validator, model_validator

from engine.table.arrays import EPSILON
from engine.table.records import AnyCase, Height, InputError, Name, Point, Record, normalized_word

Kind = Literal["linear", "area", "field", "individual", "block", "interior"]

Grade = Literal["none", "soft", "moderate", "hard"]
DEFAULT_HEIGHTS = {"linear": 0.75, "area": 3, "field": 0, "individual": 1.25, "block": 2, "interior": 3}
MAX_OUTLINE_POINTS = 200
MAX_TOP_POINTS = 20
ON_THE_OUTLINE = 0.25


def _simple_polygon(outline: tuple[Point, ...]) -> tuple[Point, ...]:
    if shapely.MultiPoint(outline).convex_hull.area < 1e-6:
        raise InputError("it encloses no area")
    polygon = shapely.Polygon(outline)
    if not polygon.is_valid:
        spot = str(shapely.is_valid_reason(polygon)).partition("[")[2].rstrip("]").split()
        near = ", ".join(f"{float(number):.1f}" for number in spot)
        raise InputError(f"it crosses itself near ({near}); list the corners in order round the piece")
    return outline


Corners = Annotated[
    tuple[Point, ...], Field(min_length=3, max_length=MAX_OUTLINE_POINTS), AfterValidator(_simple_polygon)
]
Share = Annotated[float, Field(ge=0, le=1)]


class Opening(Record):
    """A gap in an interior's wall, between `sill` and `top` above the building's foot."""

    kind: Annotated[Literal["door", "window"], AnyCase]
    start: Point = Field(alias="from")
    end: Point = Field(alias="to")
    sill: Height = 0
    top: Height | None = None

    @model_validator(mode="after")
    def _has_a_size(self) -> Self:
        if math.dist(self.start, self.end) < 0.01:
            raise InputError(f"the {self.kind} has no width: 'from' and 'to' are the same point")
        if self.top is not None and self.top <= self.sill:
            raise InputError(f"the {self.kind}'s top must be above its sill")
        return self


class Wall(Record):
    """A straight stretch of wall that is lower than its piece, or broken, or missing."""

    start: Point = Field(alias="from")
    end: Point = Field(alias="to")
    top: Annotated[tuple[tuple[Share, Height], ...], Field(min_length=1, max_length=MAX_TOP_POINTS)]
    """Shares of the way along it, each with the height there. It is level before the first and after the last."""

    @field_validator("top")
    @classmethod
    def _runs_forwards(cls, top: tuple[tuple[float, float], ...]) -> tuple[tuple[float, float], ...]:
        if any(later < share for (share, _), (later, _) in pairwise(top)):
            raise InputError("its shares must not decrease; list the points in order from 'from' to 'to'")
        return top

    @model_validator(mode="after")
    def _has_a_length(self) -> Self:
        if math.dist(self.start, self.end) < 0.01:
            raise InputError("the wall has no length: 'from' and 'to' are the same point")
        return self


class PartFloor(Record):
    """An upper floor that covers only some of its building."""

    height: Height
    outline: Corners


Floor = Annotated[
    Annotated[Height, Tag("floor")] | Annotated[PartFloor, Tag("part floor")],
    Discriminator(lambda floor: "part floor" if isinstance(floor, dict | PartFloor) else "floor"),
]


class Terrain(Record):
    """A prism from `elevation` up by `height`. A block that nothing holds up is a walkway."""

    id: Name
    name: Name | None = None
    kind: Annotated[Kind, AnyCase]
    outline: Corners
    height: Height = 0
    elevation: Height = 0
    difficult: bool = False
    impassable: bool = False
    climbable: bool = True
    cover: Annotated[Grade, AnyCase] | None = None
    """The grade of cover that it gives, for a game that has grades."""
    crest: Annotated[tuple[Point, ...], Field(max_length=MAX_OUTLINE_POINTS)] = ()
    ladders: Annotated[tuple[Point, ...], Field(max_length=20)] = ()
    openings: Annotated[tuple[Opening, ...], Field(max_length=60)] = ()
    walls: Annotated[tuple[Wall, ...], Field(max_length=40, exclude_if=lambda walls: not walls)] = ()
    floors: Annotated[tuple[Floor, ...], Field(max_length=10)] = ()
    roof: bool = False
    marker: Literal["cloud", "token", "zone"] | None = None
    """Its kind of marker, if it is something that play has left there and no piece of scenery."""

    @property
    def label(self) -> str:
        return self.name or self.id

    @property
    def top(self) -> float:
        return self.elevation + self.height

    @property
    def floor_heights(self) -> tuple[float, ...]:
        return tuple(floor.height if isinstance(floor, PartFloor) else floor for floor in self.floors)

    def storey_at(self, height: float) -> int:
        """Return the number of the storey at that height above its foot. The ground floor is 0."""
        return sum(floor <= height + EPSILON for floor in {*self.floor_heights})

    @property
    def uncertainty(self) -> float:
        """The inches by which its edges may be out, if a camera has placed it."""
        stated = self.extras.get("uncertainty")
        return min(max(stated, 0), 1) if isinstance(stated, int | float) else 0

    @property
    def pose(self) -> tuple[Point, float]:
        """The place of its own origin, and its heading. One that was only ever drawn on a table has its middle."""
        x, y = self.extras.get("at") or shapely.Polygon(self.outline).centroid.coords[0]
        return (x, y), self.extras.get("heading", 0)

    def picked_up(self) -> Self:
        """Return the piece about its own origin again, which undoes `placed`."""
        (x, y), heading = self.pose
        return self.placed((-x, -y), 0, self.elevation).placed((0, 0), -heading, self.elevation)

    def placed(self, at: Point, heading: float, elevation: float) -> Self:
        """Turn a piece that is drawn about its own origin by `heading`, and put it down at `at`."""
        cos, sin = math.cos(math.radians(heading)), math.sin(math.radians(heading))

        def moved(point: Point) -> Point:
            x, y = point
            return round(at[0] + x * cos - y * sin, 4), round(at[1] + x * sin + y * cos, 4)

        return self.reshaped(moved).model_copy(update={"at": list(at), "heading": heading, "elevation": elevation})

    def reshaped(self, moved: Callable[[Point], Point]) -> Self:
        """Return the piece with every point of its drawing moved."""
        shapes = {field: tuple(map(moved, getattr(self, field))) for field in ("outline", "crest", "ladders")}
        stretches = {
            field: tuple(
                each.model_copy(update={"start": moved(each.start), "end": moved(each.end)})
                for each in getattr(self, field)
            )
            for field in ("openings", "walls")
        }
        floors = tuple(
            floor.model_copy(update={"outline": tuple(map(moved, floor.outline))})
            if isinstance(floor, PartFloor)
            else floor
            for floor in self.floors
        )
        return self.model_copy(update={**shapes, **stretches, "floors": floors})

    def shifted(self, by: Point) -> Self:
        """Return the piece moved across the table without turning."""
        moved = self.placed(by, 0, self.elevation)
        at = [along + step for along, step in zip(self.extras.get("at", (0, 0)), by, strict=True)]
        return moved.model_copy(update={"at": at, "heading": self.extras.get("heading", 0)})

    @model_validator(mode="before")
    @classmethod
    def _take_the_usual_height(cls, fields: Any) -> Any:
        if isinstance(fields, dict):
            plain = {normalized_word(key): value for key, value in fields.items()}
            if plain.get("height") is None:
                return plain | {"height": DEFAULT_HEIGHTS.get(str(normalized_word(plain.get("kind"))), 0)}
        return fields

    @model_validator(mode="after")
    def _has_parts_that_fit(self) -> Self:
        if self.kind != "interior" and (self.openings or self.floors or self.roof):
            raise InputError(f"only an interior has openings, floors or a roof, and this is a {self.kind}")
        if self.crest and self.kind != "block":
            raise InputError(f"only a block has a crest, and this is a {self.kind}")
        if any(not 0 < floor < self.height for floor in self.floor_heights):
            raise InputError(f"each floor must lie above 0 and below the height of {self.height:g}")
        footprint = shapely.Polygon(self.outline)
        for gap in self.openings:
            if not footprint.boundary.buffer(ON_THE_OUTLINE).covers(shapely.LineString([gap.start, gap.end])):
                raise InputError(f"the {gap.kind} from {gap.start} to {gap.end} is not on the outline")
        for part, points in (("crest", self.crest), ("ladder", self.ladders)):
            if any(footprint.distance(shapely.Point(point)) > ON_THE_OUTLINE for point in points):
                raise InputError(f"the {part} lies outside the outline")
        for floor in self.floors:
            if isinstance(floor, PartFloor):
                shape = shapely.Polygon(floor.outline)
                if not footprint.buffer(ON_THE_OUTLINE).covers(shape) or not footprint.intersection(shape).area:
                    raise InputError(f"the floor at {floor.height:g} lies outside the outline")
        return self

    @model_validator(mode="after")
    def _has_walls_that_fit(self) -> Self:
        if self.walls and self.kind not in ("interior", "linear"):
            raise InputError(f"only an interior or a linear piece has walls, and this is a {self.kind}")
        footprint = shapely.Polygon(self.outline)
        for wall in self.walls:
            name, course = (
                f"the wall from {wall.start} to {wall.end}",
                footprint.boundary if self.kind == "interior" else footprint,
            )
            if not course.buffer(ON_THE_OUTLINE).covers(shapely.LineString([wall.start, wall.end])):
                raise InputError(f"{name} is not on the outline; give each straight stretch by itself")
            if any(height > self.height for _, height in wall.top):
                raise InputError(f"{name} is higher than the piece's height of {self.height:g}")
        return self
