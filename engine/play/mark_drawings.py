"""What the rules' marks look like."""

import cmath
import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from engine.play.drawings import Caption, ColourName, Drawing, Path, vertex
from engine.play.figure_drawings import draw_cross, draw_ghost
from engine.play.marks import Area, Ghost, Line, Mark, Shading, Trail
from engine.table.pieces import Table
from engine.table.records import Point

SHADES: dict[str, dict[str, tuple[ColourName, float]]] = {
    "sight": {"o": ("green", 0.17), "c": ("amber", 0.4), "h": ("unseen", 0.66)},
    "threat": {"o": ("red", 0.44), "c": ("amber", 0.35)},
}
"""The colour and opacity for each letter of a shading."""
AREA_PENS = {
    "reach": Path(part="area", stroke="player", width=2.5, fill="player", opacity=0.15),
    "extra-reach": Path(part="area", stroke="player", dashes=(6, 5)),
    "range": Path(part="area", stroke="text", dashes=(1, 5)),
    "deployment": Path(part="area", stroke="player", fill="player", opacity=0.25),
    "enemy-deployment": Path(part="area", stroke="enemy", fill="enemy", opacity=0.15),
    "blast": Path(part="area", stroke="enemy", width=2.5, fill="enemy", opacity=0.25),
    "secret": Path(part="area", stroke="text", width=2.5, dashes=(2, 5), fill="quiet", opacity=0.2),
    "arc": Path(part="area", stroke="text", width=1, fill="quiet", opacity=0.13),
    "ghost": Path(part="area", stroke="order", width=2.5, dashes=(5, 5), fill="order", opacity=0.33),
    "advice": Path(part="area", stroke="open", width=3, fill="open", opacity=0.4, has_halo=True),
}
LINE_PENS = {
    "open": Path(part="fire", stroke="open", width=3, has_halo=True),
    "cover": Path(part="fire", stroke="cover", width=3, has_halo=True),
    "melee": Path(part="fire", stroke="enemy", width=3, has_halo=True),
    "hit": Path(part="fire", stroke="text", width=3, has_halo=True),
    "unresolved": Path(part="fire", stroke="quiet", width=2, has_halo=True),
    "no-shot": Path(part="fire", stroke="no-shot", dashes=(4, 6)),
}
TRAIL_PENS = {
    "order": Path(part="route", stroke="order", width=4, has_halo=True),
    "allowed": Path(part="route", stroke="player", width=4, has_halo=True),
    "too-far": Path(part="route", stroke="warning", width=4, has_halo=True),
    "gap": Path(part="route", stroke="warning", width=4, has_halo=True),
    "arrow": Path(part="route", stroke="order", width=7, has_halo=True),
    "forced": Path(part="route", stroke="order", width=2.5, dashes=(2, 6)),
}
CAPTION_SHARES = 0.8, 0.68, 0.56, 0.44, 0.32
"""How far along a line its caption may be, the best first."""
MAX_AREA_SPOTS = 12


def draw_marks(marks: Iterable[Mark], table: Table) -> tuple[Drawing, ...]:
    return tuple(drawing for mark in marks for drawing in _draw_mark(mark, table))


def draw_line(role: str, start: Point, end: Point, text: str, *, target: str = "", is_chosen: bool = False) -> Drawing:
    """Draw a line of fire, with its text in a box."""
    pen = LINE_PENS[role].model_copy(update={"width": 5}) if is_chosen else LINE_PENS[role]
    spots = tuple(vertex(np.add(start, share * np.subtract(end, start))) for share in CAPTION_SHARES)
    if role == "no-shot":
        caption = Caption(text=text, spots=spots, size=0.85, fill="card")
    else:
        caption = Caption(text=text, spots=spots, colour="ground", fill=pen.stroke)
    path, roles = pen.through((start, end)), (role, "chosen") if is_chosen else (role,)
    return Drawing(kind="line", roles=roles, id=target, shapes=(path, caption) if text else (path,))


def draw_trail(trail: Trail) -> Drawing:
    lines = (trail.path, arrowhead(trail.path, 1)) if trail.role == "arrow" else (trail.path,)
    path = TRAIL_PENS[trail.role].through(*lines)
    caption = Caption(text=trail.label, spots=(vertex(np.mean(trail.path[:2], axis=0)),), clearance=0.8)
    return Drawing(kind="trail", roles=(trail.role,), shapes=(path, caption) if trail.label else (path,))


def arrowhead(path: Sequence[Sequence[float]], length: float) -> list[Point]:
    """Return a barb, the path's end and the other barb."""
    before, tip = (complex(*point[:2]) for point in (path[max(0, len(path) - 2)], path[-1]))
    left, right = (tip + cmath.rect(length, cmath.phase(before - tip) + turn) for turn in (0.5, -0.5))
    return [(point.real, point.imag) for point in (left, tip, right)]


def _draw_mark(mark: Mark, table: Table) -> Iterator[Drawing]:
    match mark:
        case Shading():
            yield from _draw_shading(mark)
        case Area():
            yield _draw_area(mark, table)
        case Line():
            text = " · ".join(filter(None, (mark.detail, mark.label, "close call" if mark.close_call else "")))
            yield draw_line(mark.role, mark.start, mark.end, text, target=mark.target, is_chosen=mark.chosen)
        case Trail() if mark.path:
            yield draw_trail(mark)
        case Ghost() if mark.role == "leaving" or not table.has(mark.figure):
            yield draw_cross(mark.at, "warning", mark.label)
        case Ghost():
            figure = table.figure(mark.figure)
            pose = {"at": vertex(mark.at), "heading": figure.heading if mark.heading is None else mark.heading}
            yield draw_ghost(figure.model_copy(update=pose), mark.role, mark.label)


def _draw_shading(shading: Shading) -> Iterator[Drawing]:
    """Draw each letter as one path, with a rectangle for each run of it along a row."""
    for letter, (colour, opacity) in SHADES[shading.role].items():
        runs = [(*run.span(), y) for y, row in enumerate(shading.rows) for run in re.finditer(f"{letter}+", row)]
        boxes = np.array([((start, y), (end, y), (end, y + 1), (start, y + 1)) for start, end, y in runs])
        path = Path(part="cells", is_closed=True, fill=colour, opacity=opacity).through(*boxes * shading.cell)
        yield Drawing(kind="shade", roles=(shading.role, letter), shapes=(path,))


def _draw_area(area: Area, table: Table) -> Drawing:
    """Draw an area, with its label on its edge, as far from the player as there is room."""
    width, depth = table.size
    path = AREA_PENS[area.role].model_copy(update={"is_closed": True}).through(*area.rings)
    corners = [(x, y) for ring in path.lines for x, y in ring if 1 < x < width - 1 and 1 < y < depth - 1]
    spots = sorted(corners, key=lambda corner: -corner[1])[:: 1 + len(corners) // MAX_AREA_SPOTS]
    shapes = (path, Caption(text=area.label, spots=tuple(spots), size=0.85)) if area.label and spots else (path,)
    return Drawing(kind="zone", roles=(area.role,), shapes=shapes)
