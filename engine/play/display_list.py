"""The display list: what stands on the table, as drawings that the pages, films and reports all show."""

import math
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

import numpy as np
import shapely

from engine.play.drawings import Caption, ColourName, Drawing, Path, Vertex, vertex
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

OBJECTIVE_RADIUS = 0.55
TOKEN_LABEL_GAP = 0.6
STOREY_INSET = 0.3
FULL_HEIGHT_OPACITY = 0.6
WALL_LABEL_GAP = 0.3
LOWEST_NOTED_HEIGHT = 0.05
NAME_SIZE = 0.8
SHADOW = np.array([0.1, -0.14])
"""How far a shadow falls for each inch of height."""
HIGHEST_SHADOWED = 6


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
    "linear": _scenery("stone", opacity=0.7),
    "individual": _scenery("stone", opacity=0.7),
    "block": _scenery("stone", opacity=0.35),
    "hill": _scenery("earth"),
    "interior": _scenery("stone", width=4, opacity=0.16),
    "area": _scenery("wood", opacity=0.2, texture="trees"),
    "field": _scenery("water", texture="ripples"),
    "cloud": _footprint("smoke", opacity=0.55, dashes=(5, 5)),
    "chemical": _footprint("chemical", opacity=0.4, dashes=(5, 5)),
    "zone": _footprint("enemy", opacity=0.3, dashes=(5, 5)),
    "token": _footprint("quiet", opacity=0.8, stroke="text"),
    "ruin": _scenery("stone", stroke=None, opacity=0.12, texture="rubble"),
    "floor": Path(
        part="floor", is_closed=True, stroke="text", width=1, dashes=(2, 3), fill="text", opacity=0.2, is_in_photo=True
    ),
    "wall": Path(part="wall", stroke="stone", width=4),
    "broken-wall": Path(part="wall", stroke="stone", width=3, dashes=(8, 5)),
    "low-wall": Path(part="wall", stroke="stone", width=1.25),
    "crest": Path(part="crest", is_closed=True, stroke="earth", fill="earth", opacity=0.25, is_in_photo=True),
    "ridge": Path(part="ridge", stroke="earth", width=5),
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
    footprint: str = "chemical" if chemical and chemical.find(piece) else piece.marker or piece.kind
    if footprint == "block" and piece.crest:
        footprint = "hill"
    return Drawing(kind="terrain", id=piece.id, name=piece.label, shapes=(*_paths(piece, footprint), _name(piece)))


def _paths(piece: Terrain, footprint: str) -> Iterator[Path]:
    feature = Feature(piece, [])
    if feature.is_uneven and piece.kind == "linear":
        yield from _uneven_wall(feature)
    else:
        yield TEMPLATES["ruin" if feature.is_uneven else footprint].through(piece.outline)
    yield from (TEMPLATES["floor"].through(floor.outline) for floor in piece.floors if isinstance(floor, PartFloor))
    if feature.is_uneven and piece.kind == "interior":
        yield from _ruined_walls(feature)
    if feature.is_solid and not (feature.is_uneven or piece.marker or piece.crest):
        yield _shadow(piece)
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
    yield _scenery("stone", opacity=0).through(*_rings(wall.footprint))
    for part in wall.plain_parts:
        opacity = round(FULL_HEIGHT_OPACITY * part.piece.height / (wall.piece.height or 1), 2)
        yield Path(part="wall", is_closed=True, fill="stone", opacity=opacity).through(*_rings(part.footprint))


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


def _shadow(piece: Terrain) -> Path:
    """Draw the shadow that shows how tall a piece is. It leaves the piece itself clear."""
    near = np.array(piece.outline)
    far = near + SHADOW * min(piece.height, HIGHEST_SHADOWED)
    sides = np.stack([near, np.roll(near, 1, axis=0), np.roll(far, 1, axis=0), far], axis=1)
    cast = shapely.union_all(shapely.convex_hull(shapely.multipoints(sides))) - shapely.make_valid(
        shapely.Polygon(near)
    )
    rings = (shapely.get_coordinates(ring)[:-1] for ring in shapely.get_rings(shapely.get_parts(cast)))
    return Path(part="shadow", is_closed=True, fill="black", opacity=0.3, is_in_photo=True).through(*rings)


def _name(piece: Terrain) -> Caption:
    """Name a piece in its middle or, if a figure stands there, halfway to a corner. A narrow one is named beside it."""
    corners = np.array(piece.outline)
    middle = vertex(corners.mean(axis=0))
    if piece.marker in ("zone", "token"):
        clearance = TOKEN_LABEL_GAP if piece.marker == "token" else 0
        return Caption(text=piece.label, spots=(middle,), clearance=clearance, size=NAME_SIZE)
    note = f'{round(piece.top, 1):g}" high' if piece.height >= LOWEST_NOTED_HEIGHT and not piece.marker else ""
    room = round(max(math.dist(corner, middle) for corner in piece.outline), 2)
    name = Caption(text=truncated(piece.label), note=note, spots=(middle,), room=room, size=NAME_SIZE)
    if piece.kind in ("linear", "individual"):
        clearance = room if piece.kind == "individual" else WALL_LABEL_GAP
        return name.model_copy(update={"clearance": clearance, "room": 2 * room})
    halfway = (corners[:: math.ceil(len(corners) / 4)] + middle) / 2
    return name.model_copy(update={"spots": (middle, *map(vertex, halfway))})


def _draw_objective(objective: Objective) -> Drawing:
    """Draw a named diamond, or a small one beside the figure that carries it."""
    marker = Path(part="objective", at=(0, 0), is_closed=True, stroke="ground", fill="text")
    drawing = Drawing(kind="objective", id=objective.id, name=objective.label, at=objective.at, shapes=())
    if objective.carrier:
        return drawing.model_copy(update={"shapes": (marker.through(_diamond(0.6, 0.7, 0.3)),)})
    shapes = (
        marker.through(_diamond(0, 0, OBJECTIVE_RADIUS), _diamond(0, 0, OBJECTIVE_RADIUS / 3)),
        Caption(text=objective.label, short=truncated(objective.label), clearance=OBJECTIVE_RADIUS, size=0.9),
    )
    return drawing.model_copy(update={"shapes": shapes, "radius": OBJECTIVE_RADIUS})


def _diamond(x: float, y: float, radius: float) -> list[Vertex]:
    return [(x + dx * radius, y + dy * radius) for dx, dy in ((0, 1), (1, 0), (0, -1), (-1, 0))]
