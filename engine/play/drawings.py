"""The paths and texts that everything on a map is made of.

The pages draw them in `static/shapes.js`, and films and reports in `server/replays/canvas.py`.
"""

from collections.abc import Iterable, Sequence
from typing import Annotated, Literal, Self

from pydantic import PlainSerializer

from engine.table.arrays import Floats
from engine.table.records import Frozen

Vertex = tuple[float, float]
ColourName = Literal[
    "text", "quiet", "ground", "card", "black", "player", "enemy", "open", "cover", "no-shot", "order", "warning",
    "green", "amber", "red", "unseen", "mat", "stone", "earth", "wood", "water", "door", "window", "smoke", "chemical",
]  # fmt: skip
"""The renderer looks these up in its theme."""


class Path(Frozen):
    """Lines in inches, drawn with one pen. The width and the dashes are in a tablet's pixels."""

    shape: Literal["path"] = "path"
    part: str
    lines: tuple[tuple[Vertex, ...], ...] = ()
    circle: float | None = None
    """The radius of a circle about the drawing's centre, which counts as one more line."""
    at: Vertex | None = None
    """For a symbol. Its lines are then offsets from here, with +y towards the top of the screen."""
    is_closed: bool = False
    stroke: ColourName | None = None
    width: float = 1.5
    dashes: tuple[float, float] | None = None
    """The lengths of a dash and of a gap."""
    has_halo: bool = False
    """Whether it is edged in the ground's colour, so that it shows on any photo."""
    fill: ColourName | None = None
    """A closed line inside another is a hole."""
    opacity: float = 1
    """The fill's opacity."""
    texture: Literal["trees", "ripples", "rubble"] | None = None
    """A pattern that the pages lay over the fill."""
    is_in_photo: bool = False
    """A photo shows the real thing, so over a photo it is not filled."""

    def through(self, *lines: Iterable[Sequence[float] | Floats]) -> Self:
        return self.model_copy(update={"lines": tuple(tuple(map(vertex, line)) for line in lines)})

    def placed(self, at: Vertex) -> Self:
        return self.model_copy(update={"at": at})


class Label(Frozen):
    """Upright letters on a base."""

    shape: Literal["label"] = "label"
    text: str
    at: Vertex
    max_height: float
    """Inches."""


class Caption(Frozen):
    """Upright text that the renderer puts on or beside one of its `spots`, or leaves out if there is no room."""

    shape: Literal["caption"] = "caption"
    text: str
    note: str = ""
    """A second, smaller line."""
    short: str = ""
    """What to show in place of both lines where it is crowded, if not the first alone."""
    spots: tuple[Vertex, ...] = ((0, 0),)
    clearance: float = 0
    """The inches that it keeps from its spot."""
    room: float | None = None
    """For the name of a piece, half the greatest width at which it is shown. It never goes further off."""
    size: float = 1
    """As a share of the renderer's usual size."""
    colour: ColourName = "text"
    fill: ColourName | None = None
    """The colour of a rounded box behind it."""


Shape = Annotated[
    Path | Label | Caption,
    PlainSerializer(lambda shape: {"shape": shape.shape, **shape.model_dump(exclude_defaults=True)}),
]
"""It is written without its defaults, which the pages fill in."""


class Drawing(Frozen):
    """The shapes of one thing, in the order in which to draw them."""

    kind: Literal[
        "terrain", "objective", "ties", "figure", "miniature", "shade", "zone", "line", "trail", "ghost", "cross"
    ]
    roles: tuple[str, ...] = ()
    """What sort of that kind it is, such as the side of a figure."""
    id: str = ""
    """The piece that it shows, or that a line points at."""
    name: str = ""
    at: Vertex = (0, 0)
    heading: float = 0
    """The shapes are turned anticlockwise by `heading` and then moved to `at`, so a move changes only these two."""
    radius: float = 0
    """Captions keep this far from `at`."""
    shapes: tuple[Shape, ...]


def vertex(point: Sequence[float] | Floats) -> Vertex:
    """Return a point as seen from above, with no more digits than a map can show."""
    return round(float(point[0]), 3), round(float(point[1]), 3)
