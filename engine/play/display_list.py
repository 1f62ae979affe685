"""The display list: what stands on the table, as drawings that the pages, films and reports all show."""

import math
from collections.abc import Iterator, Mapping
from functools import lru_cache
from statistics import fmean
from typing import Any

import numpy as np
import shapely

from engine.play.drawings import ColourName, Drawing, Label, Path, Vertex
from engine.play.figure_drawings import FigureDrawing, FigureState, draw_figure, draw_ties
from engine.play.model_cache import ByIdentity
from engine.play.piece_fields import PieceFields
from engine.table.arrays import EPSILON, Floats, direction, left_of
from engine.table.features import Feature
from engine.table.pieces import MAX_FIGURES, Figure, Objective, Table, truncated
from engine.table.records import Frozen
from engine.table.shapes import Outline
from engine.table.terrain import Opening, PartFloor, Terrain
from engine.table.walls import HAIR, LOW_WALL

OBJECTIVE_RADIUS = 0.4
TOKEN_LABEL_GAP = 0.6
STOREY_INSET = 0.3
FULL_HEIGHT_OPACITY = 0.6


class DisplayList(Frozen):
    terrain: tuple[Drawing, ...]
    """The lowest piece comes first."""
    ties: tuple[Drawing, ...]
    objectives: tuple[Drawing, ...]
    figures: tuple[FigureDrawing, ...]

    def as_json(self) -> dict[str, Any]:
        """Dump the layers. A drawing that is drawn again gives the very same value, which must not be changed."""
        return {name: [_dumped(ByIdentity(drawing)) for drawing in layer] for name, layer in self}


@lru_cache(maxsize=4 * MAX_FIGURES)
def _dumped(drawing: ByIdentity[Drawing]) -> dict[str, Any]:
    return drawing.thing.model_dump()


def _scenery(colour: ColourName, **fields: Any) -> Path:
    return _footprint(colour, **{"opacity": 0.3, "is_in_photo": True, **fields})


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
    "ruin": _scenery("text", stroke=None, opacity=0.07),
    "floor": Path(
        part="floor", is_closed=True, stroke="text", width=1, dashes=(2, 3), fill="text", opacity=0.2, is_in_photo=True
    ),
    "wall": Path(part="wall", stroke="text", width=4),
    "broken-wall": Path(part="wall", stroke="text", width=3, dashes=(8, 5)),
    "low-wall": Path(part="wall", stroke="text", width=1.25),
    "crest": Path(part="crest", is_closed=True, stroke="text", dashes=(2, 4)),
    "ridge": Path(part="ridge", stroke="open", width=6),
    "door": Path(part="door", stroke="door", width=8),
    "window": Path(part="window", stroke="window", width=4),
    "upper-door": Path(part="door", stroke="door", width=3, dashes=(4, 5)),
    "upper-window": Path(part="window", stroke="window", width=2, dashes=(4, 5)),
    "ladder": Path(part="ladder", stroke="door", width=2, lines=(*_RAILS, *_RUNGS)),
}
"""The path for each kind of footprint and each part, not yet placed. The terrain editor places them itself."""


def display_list(table: Table, states: Mapping[str, FigureState], chemical: type[PieceFields] | None) -> DisplayList:
    """Draw a table. A terrain piece with the `chemical` fields is drawn as gas or a spill."""
    captions, units = table.captions, dict[str, list[Figure]]()
    for figure in table.figures:
        if figure.unit:
            units.setdefault(figure.unit, []).append(figure)
    return DisplayList(
        terrain=_draw_terrain(table.terrain, chemical),
        ties=tuple(draw_ties(unit, tuple(figures)) for unit, figures in units.items() if len(figures) > 1),
        objectives=tuple(map(_draw_objective, table.objectives)),
        figures=tuple(
            draw_figure(each, captions.get(each.id, ""), states.get(each.id, FigureState())) for each in table.figures
        ),
    )


@lru_cache(maxsize=8)
def _draw_terrain(terrain: tuple[Terrain, ...], chemical: type[PieceFields] | None) -> tuple[Drawing, ...]:
    return tuple(draw_piece(piece, chemical) for piece in sorted(terrain, key=lambda piece: piece.top))


def draw_piece(piece: Terrain, chemical: type[PieceFields] | None = None) -> Drawing:
    footprint = "chemical" if chemical and chemical.find(piece) else piece.marker or piece.kind
    return Drawing(kind="terrain", id=piece.id, name=piece.label, shapes=(*_paths(piece, footprint), _label(piece)))


def _paths(piece: Terrain, footprint: str) -> Iterator[Path]:
    feature = Feature(piece, [])
    if feature.is_uneven and piece.kind == "linear":
        yield from _uneven_wall(feature)
    else:
        yield TEMPLATES["ruin" if feature.is_uneven else footprint].through(piece.outline)
    yield from (TEMPLATES["floor"].through(floor.outline) for floor in piece.floors if isinstance(floor, PartFloor))
    if feature.is_uneven and piece.kind == "interior":
        yield from _ruined_walls(feature)
    if piece.crest:
        yield TEMPLATES["ridge" if len(piece.crest) == 2 else "crest"].through(piece.crest)
    yield from (_opening(feature, opening) for opening in feature.openings)
    for ladder in piece.ladders:
        yield TEMPLATES["ladder"].placed(ladder)


def _ruined_walls(ruin: Feature) -> Iterator[Path]:
    """Draw each standing wall as whole, as broken, or as low enough to climb over."""
    low = ruin.bottom + LOW_WALL
    for run in (part for each in ruin.runs for part in each.cut(each.shares_at([low]))):
        lowered = "low-wall" if run.highest <= low + EPSILON else "broken-wall"
        yield TEMPLATES[lowered if run.lowest < ruin.top - EPSILON else "wall"].through((run.start, run.end))


def _uneven_wall(wall: Feature) -> Iterator[Path]:
    """Draw what stands of a linear piece, paler where it is lower."""
    yield _scenery("text", opacity=0).through(*_rings(wall.footprint))
    for part in wall.plain_parts:
        opacity = round(FULL_HEIGHT_OPACITY * part.piece.height / (wall.piece.height or 1), 2)
        yield Path(part="wall", is_closed=True, fill="text", opacity=opacity).through(*_rings(part.footprint))


def _rings(outline: Outline) -> Iterator[Floats]:
    rings = shapely.get_rings(shapely.get_parts(outline.shape.simplify(HAIR)))
    return (shapely.get_coordinates(ring)[:-1] for ring in rings)


def _opening(building: Feature, opening: Opening) -> Path:
    """Draw a door or window. One upstairs is dashed, and set in from the wall so that it hides none below it."""
    ends = np.array([opening.start, opening.end])
    if not (storey := building.piece.storey_at(opening.sill)):
        return TEMPLATES[opening.kind].through(ends)
    step = STOREY_INSET * left_of(direction(ends[1] - ends[0]))
    inwards = min(step, -step, key=lambda way: building.footprint.distance(ends + way).sum())
    return TEMPLATES[f"upper-{opening.kind}"].through(ends + storey * inwards)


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
    marker = Path(part="objective", at=(0, 0), is_closed=True, stroke="black", width=1, fill="cover")
    shapes: tuple[Path | Label, ...]
    if objective.carrier:
        shapes = (marker.through(_diamond(0.6, 0.7, 0.3)),)
    else:
        name = Label(text=objective.label, at=(0, 0), is_bold=True, below=OBJECTIVE_RADIUS)
        shapes = marker.through(_diamond(0, 0, OBJECTIVE_RADIUS)), name
    return Drawing(kind="objective", id=objective.id, name=objective.label, at=objective.at, shapes=shapes)


def _diamond(x: float, y: float, radius: float) -> list[Vertex]:
    return [(x + dx * radius, y + dy * radius) for dx, dy in ((0, 1), (1, 0), (0, -1), (-1, 0))]
