"""The display list: what terrain and objectives look like, as paths and labels that any renderer can draw.

The pages draw it in `static/shapes.js`, and films and reports in `server/replays/canvas.py`.
"""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from statistics import fmean
from typing import Any, Literal, Self

from engine.play.piece_fields import AnyHazard
from engine.table.pieces import Objective, Table, truncated
from engine.table.records import Frozen
from engine.table.terrain import Terrain

Vertex = tuple[float, float]
ColourName = Literal["text", "wood", "water", "door", "window", "open", "cover", "enemy", "smoke", "chemical", "black"]
"""The renderer looks these up in its theme."""

OBJECTIVE_RADIUS = 0.4
TOKEN_LABEL_GAP = 0.6


class Path(Frozen):
    """Lines in table inches, drawn with one pen. The width and the dashes are in a tablet's pixels."""

    shape: Literal["path"] = "path"
    part: Literal["footprint", "crest", "ridge", "door", "window", "ladder", "objective"]
    lines: tuple[tuple[Vertex, ...], ...] = ()
    at: Vertex | None = None
    """For a symbol. Its lines are then offsets from here, with +y towards the top of the screen."""
    is_closed: bool = False
    stroke: ColourName
    width: float = 1.5
    dashes: tuple[float, float] | None = None
    """The lengths of a dash and of a gap."""
    fill: ColourName | None = None
    opacity: float = 1
    """The fill's opacity."""
    is_scenery: bool = False
    """A photo shows the real thing, so over a photo it is not filled."""

    def through(self, points: Sequence[Vertex]) -> Self:
        return self.model_copy(update={"lines": (tuple(points),)})

    def placed(self, at: Vertex) -> Self:
        return self.model_copy(update={"at": at})


class Label(Frozen):
    """Upright text, in a size that the renderer chooses."""

    shape: Literal["label"] = "label"
    text: str
    at: Vertex
    below: float | None = None
    """Inches from `at` down the screen to the top of the text. With none, the text is centred on `at`."""
    room: float | None = None
    """The radius of the piece that it names. Such a label is left out if it does not fit or a figure is near."""


class Drawing(Frozen):
    """The shapes of one terrain piece or objective, in the order in which to draw them."""

    id: str
    name: str
    shapes: tuple[Path | Label, ...]


class DisplayList(Frozen):
    terrain: tuple[Drawing, ...]
    """The lowest piece comes first."""
    objectives: tuple[Drawing, ...]


def _scenery(colour: ColourName, **fields: Any) -> Path:
    return _footprint(colour, **{"opacity": 0.3, "is_scenery": True, **fields})


def _footprint(colour: ColourName, **fields: Any) -> Path:
    return Path(part="footprint", is_closed=True, fill=colour, **{"stroke": colour, **fields})


_RAILS = tuple(((x, -0.35), (x, 0.35)) for x in (-0.18, 0.18))
_RUNGS = tuple(((-0.18, y), (0.18, y)) for y in (-0.18, 0, 0.18))

TEMPLATES: dict[str, Path] = {
    "linear": _scenery("text"),
    "individual": _scenery("text"),
    "block": _scenery("text"),
    "interior": _scenery("text", width=3, opacity=0.12),
    "area": _scenery("wood", dashes=(5, 5)),
    "field": _scenery("water", dashes=(5, 5)),
    "cloud": _footprint("smoke", opacity=0.55, dashes=(5, 5)),
    "chemical": _footprint("chemical", opacity=0.4, dashes=(5, 5)),
    "zone": _footprint("enemy", opacity=0.3, dashes=(5, 5)),
    "token": _footprint("cover", opacity=0.8, stroke="black"),
    "crest": Path(part="crest", is_closed=True, stroke="text", dashes=(2, 4)),
    "ridge": Path(part="ridge", stroke="open", width=6),
    "door": Path(part="door", stroke="door", width=8),
    "window": Path(part="window", stroke="window", width=4),
    "ladder": Path(part="ladder", stroke="door", width=2, lines=(*_RAILS, *_RUNGS)),
}
"""The path for each kind of footprint and each part, not yet placed. The terrain editor places them itself."""


def display_list(table: Table) -> DisplayList:
    return DisplayList(terrain=_draw_terrain(table.terrain), objectives=tuple(map(_draw_objective, table.objectives)))


@lru_cache(maxsize=8)
def _draw_terrain(terrain: tuple[Terrain, ...]) -> tuple[Drawing, ...]:
    return tuple(draw_piece(piece) for piece in sorted(terrain, key=lambda piece: piece.top))


def draw_piece(piece: Terrain) -> Drawing:
    return Drawing(id=piece.id, name=piece.label, shapes=(*_paths(piece), _label(piece)))


def _paths(piece: Terrain) -> Iterator[Path]:
    footprint = "chemical" if AnyHazard.find(piece) == AnyHazard(hazard="chemical") else piece.marker or piece.kind
    yield TEMPLATES[footprint].through(piece.outline)
    if piece.crest:
        yield TEMPLATES["ridge" if len(piece.crest) == 2 else "crest"].through(piece.crest)
    for opening in piece.openings:
        yield TEMPLATES[opening.kind].through((opening.start, opening.end))
    for ladder in piece.ladders:
        yield TEMPLATES["ladder"].placed(ladder)


def _label(piece: Terrain) -> Label:
    x, y = (round(fmean(axis), 2) for axis in zip(*piece.outline, strict=True))
    if piece.marker == "zone":
        return Label(text=piece.label, at=(x, y))
    if piece.marker == "token":
        return Label(text=piece.label, at=(x, y), below=TOKEN_LABEL_GAP)
    room = max(math.dist(corner, (x, y)) for corner in piece.outline)
    return Label(text=truncated(piece.label), at=(x, y), room=round(room, 2))


def _draw_objective(objective: Objective) -> Drawing:
    """Draw a named diamond, or a small one beside the figure that carries it."""
    marker = Path(part="objective", at=objective.at, is_closed=True, stroke="black", width=1, fill="cover")
    shapes: tuple[Path | Label, ...]
    if objective.carrier:
        shapes = (marker.through(_diamond(0.6, 0.7, 0.3)),)
    else:
        name = Label(text=objective.label, at=objective.at, below=OBJECTIVE_RADIUS)
        shapes = marker.through(_diamond(0, 0, OBJECTIVE_RADIUS)), name
    return Drawing(id=objective.id, name=objective.label, shapes=shapes)


def _diamond(x: float, y: float, radius: float) -> list[Vertex]:
    return [(round(x + dx * radius, 2), round(y + dy * radius, 2)) for dx, dy in ((0, 1), (1, 0), (0, -1), (-1, 0))]
