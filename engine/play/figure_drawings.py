"""What figures, their ghosts and loose miniatures look like. Each is drawn about its own centre, facing +y."""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import shapely

from engine.play.drawings import Caption, ColourName, Drawing, Label, Path, Shape, vertex
from engine.table.arrays import Floats, left_of
from engine.table.pieces import MAX_FIGURES, Figure, Side, truncated
from engine.table.records import Point
from engine.table.shapes import Base

OUTLINE_TOLERANCE = 0.005
LOWEST_NOTED_ELEVATION = 0.15
SHORT_CAPTION = 10
RIM = 0.25
"""The width of a piece's rim, as a share of its base's least radius."""
GHOST_PENS = {
    "awaited": Path(part="base", stroke="order", width=3, dashes=(5, 5), fill="order", opacity=0.33),
    "arrived": Path(part="base", stroke="open", width=5, fill="open", opacity=0.53),
}


class FigureState(NamedTuple):
    """What the rules and the camera add to a figure's drawing."""

    badges: tuple[str, ...] = ()
    is_lying: bool = False
    is_tracked: bool = True
    """Whether a camera follows its miniature, if it has one."""
    is_unseen: bool = False
    is_lifted: bool = False


class FigureDrawing(Drawing):
    side: Side
    unit: str | None
    elevation: float
    notes: tuple[str, ...]
    """Its height, its badges and whether it is seen, for its card and for screen readers."""


@lru_cache(maxsize=2 * MAX_FIGURES)
def draw_figure(figure: Figure, caption: str, state: FigureState) -> FigureDrawing:
    """Draw a figure. Of a squad, only the one with a caption says how high it stands and whether it is seen."""
    notes, reach = tuple(_notes(figure, state)), round(figure.base.reach, 3)
    note = " · ".join(notes if caption else state.badges)
    is_tracked = state.is_tracked and figure.miniature is not None
    shapes: list[Shape] = [
        *_body(figure.upright_base, figure.side, state._replace(badges=(), is_tracked=is_tracked)),
        *_nose_and_sign(figure, Path(part="nose", stroke=figure.side, width=3, has_halo=True)),
    ]
    if caption or note:
        short = truncated(caption, SHORT_CAPTION) if len(caption) > SHORT_CAPTION else ""
        shapes.append(Caption(text=caption, note=note, short=short, clearance=reach, colour=figure.side))
    roles = (figure.side, "lying") if state.is_lying else (figure.side,)
    return FigureDrawing(
        kind="figure",
        roles=roles,
        id=figure.id,
        name=figure.label,
        shapes=tuple(shapes),
        side=figure.side,
        unit=figure.unit,
        elevation=figure.elevation or 0,
        notes=notes,
        **_frame(figure),
    )


def draw_ghost(figure: Figure, role: str, label: str) -> Drawing:
    """Draw a slightly larger outline of a figure, where its miniature should be put."""
    margin = 0.05 if figure.unit else 0.2
    shapes: list[Shape] = [
        _outline(figure.upright_base, GHOST_PENS[role], margin),
        *_nose_and_sign(figure, Path(part="nose", stroke="order", width=3)),
    ]
    if label:
        shapes.append(Caption(text=label, clearance=figure.base.reach + margin))
    return Drawing(kind="ghost", roles=(role,), shapes=tuple(shapes), **_frame(figure))


def draw_miniature(miniature: str, figure: Figure, label: str = "") -> Drawing:
    """Draw a miniature that is not where a figure is. It has the base and the place of `figure`."""
    pen = Path(part="stray", stroke="text", width=2, fill="quiet", opacity=0.2)
    shapes: list[Shape] = [_outline(figure.upright_base, pen)]
    if label:
        shapes.append(Caption(text=label, clearance=figure.base.reach, size=0.8))
    return Drawing(kind="miniature", id=miniature, shapes=tuple(shapes), **_frame(figure))


def draw_cross(at: Point, colour: ColourName, label: str) -> Drawing:
    """Draw the cross that marks a casualty."""
    strokes = ((-0.5, -0.5), (0.5, 0.5)), ((-0.5, 0.5), (0.5, -0.5))
    cross = Path(part="cross", lines=strokes, stroke=colour, width=5, has_halo=True)
    shapes = (cross, Caption(text=label, clearance=0.5, colour=colour)) if label else (cross,)
    return Drawing(kind="cross", at=vertex(at), radius=0.5, shapes=shapes)


@lru_cache(maxsize=MAX_FIGURES)
def draw_ties(unit: str, figures: tuple[Figure, ...]) -> Drawing:
    """Join a unit's bases by the shortest lines that connect them all, so that a squad reads as one thing."""
    centres, radii = np.array([each.at for each in figures]), [each.base.reach for each in figures]
    distances = np.linalg.norm(centres[:, None] - centres, axis=2)
    is_tied, lines = np.arange(len(figures)) == 0, []
    for _ in figures[1:]:
        candidates = np.where(np.outer(is_tied, ~is_tied), distances, np.inf)
        one, other = divmod(int(candidates.argmin()), len(figures))
        is_tied[other] = True
        if distances[one, other] > radii[one] + radii[other]:
            direction = (centres[other] - centres[one]) / distances[one, other]
            lines.append((centres[one] + radii[one] * direction, centres[other] - radii[other] * direction))
    return Drawing(kind="ties", id=unit, shapes=(Path(part="tie", stroke=figures[0].side, width=2).through(*lines),))


def _notes(figure: Figure, state: FigureState) -> Iterator[str]:
    if figure.elevation and figure.elevation > LOWEST_NOTED_ELEVATION:
        yield f'{round(figure.elevation, 1):g}" up'
    yield from state.badges
    if state.is_unseen and figure.miniature and not state.is_lying:
        yield "lifted off" if state.is_lifted else "not seen"


def _frame(figure: Figure) -> dict[str, Any]:
    base = figure.base
    return {"at": figure.at, "heading": base.heading, "radius": round(base.reach, 3)}


@lru_cache(maxsize=256)
def _outline(base: Base, pen: Path, margin: float = 0) -> Path:
    if base.is_round:
        return pen.model_copy(update={"circle": round(base.radius + margin, 3)})
    ring = shapely.get_coordinates(base.polygon((0, 0), margin).simplify(OUTLINE_TOLERANCE))
    return pen.model_copy(update={"is_closed": True}).through(ring[:-1])


@lru_cache(maxsize=256)
def _body(base: Base, side: Side, state: FigureState) -> tuple[Path, ...]:
    """Draw a solid piece with a rim. Over a photo of its miniature it is only a ring, and it is dotted when lost."""
    if state.is_unseen and state.is_tracked:
        paths = [_outline(base, Path(part="base", stroke=side, width=3, dashes=(1, 5), fill=side, opacity=0.55))]
    else:
        rim = Path(part="base", stroke=side, width=2.5, has_halo=True, fill=side, is_in_photo=state.is_tracked)
        top = Path(part="top", fill="black", opacity=0.3, is_in_photo=state.is_tracked)
        paths = [_outline(base, rim), _outline(base, top, -RIM * float(base.extent(np.eye(2)).min()))]
    if side == "enemy":
        paths.append(Path(part="spikes", is_closed=True, stroke=side, fill=side).through(*_spikes(base)))
    if state.is_lying:
        bar = (-1.3 * base.reach, 0), (1.3 * base.reach, 0)
        paths.append(Path(part="bar", at=(0, 0), stroke="text", width=4, has_halo=True).through(bar))
    return tuple(paths)


def _spikes(base: Base) -> Iterator[list[Floats]]:
    """Yield a triangle at each corner of a base, so that the sides differ in shape as well as colour."""
    polygon, half_width = base.polygon((0, 0)), 0.3 * min(base.reach, 0.5)
    left, back, right, front = polygon.bounds
    for corner in product((left, right), (back, front)):
        out = np.array(corner) / math.hypot(*corner)
        root = out * polygon.intersection(shapely.LineString([(0, 0), corner])).length
        across = half_width * left_of(out)
        yield [root + across, root + 2 * half_width * out, root - across]


def _nose_and_sign(figure: Figure, nose_pen: Path) -> Iterator[Path | Label]:
    """Yield the chevron that shows which way a hull faces, and the letters on a base."""
    base = figure.upright_base
    if figure.unit and base.is_rectangular:
        half, front = base.extent(np.eye(2))
        chevron = np.array([(-0.6, -0.7), (0, -0.1), (0.6, -0.7)]) * half + (0, front)
        yield nose_pen.through(chevron)
    if figure.sign:
        yield Label(text=figure.sign, at=(0, 0), max_height=round(base.reach, 2))
