"""What a replay's player, films and reports draw for a step, besides the table."""

from collections.abc import Iterator

import shapely
from shapely.ops import substring

from engine.play.drawings import Drawing, Path
from engine.play.figure_drawings import FigureDrawing, FigureState, draw_cross, draw_figure
from engine.play.mark_drawings import arrowhead, draw_line
from engine.play.wording import counted
from engine.replay.steps import ReplayStep, Shot
from engine.table.pieces import Figure, shortened

SHORTEST_ARROW = 0.3
BARB = 0.6


def about_to_fall(step: ReplayStep) -> list[FigureDrawing]:
    """Draw a step's casualties as they stand while its figures move."""
    return [draw_figure(each.figure, _caption(each.figure), FigureState()) for each in step.casualties]


def arrows(step: ReplayStep) -> Iterator[Drawing]:
    """Draw each move as an arrow that stops short of the figure's base. A move that was forced on it is dotted."""
    figures = step.figures
    for move in (each for each in step.moves if each.figure in figures):
        figure = figures[move.figure]
        route = shapely.LineString([point[:2] for point in (move.path[0], *move.path)])
        if (length := route.length - figure.base.reach) > SHORTEST_ARROW:
            shaft = list(shapely.remove_repeated_points(substring(route, 0, length)).coords)
            is_forced = move.kind != "move"
            pen = Path(part="route", stroke=figure.side, width=3, dashes=(2, 6) if is_forced else None, has_halo=True)
            yield Drawing(kind="trail", shapes=(pen.through(shaft, arrowhead(shaft, min(length, BARB))),))


def outcomes(step: ReplayStep, *, has_hit_counts: bool = True) -> Iterator[Drawing]:
    """Draw the shots, the blows that did not miss, and the casualties."""
    for shot in (each for each in step.shots.values() if each.shots or each.hits != 0):
        # The counts of a squad's blows would hide the fight.
        is_counted = has_hit_counts and (shot.shots or not step.figures[shot.by].unit)
        yield draw_line(_role(shot), shot.start, shot.end, _hit_count(shot) if is_counted else "")
    for figure in (casualty.figure for casualty in step.casualties):
        yield draw_cross(figure.at, figure.side, _caption(figure))


def _caption(casualty: Figure) -> str:
    return "" if casualty.unit else shortened(casualty.label)


def _role(shot: Shot) -> str:
    if not shot.shots:
        return "melee"
    if shot.hits is None:
        return "unresolved"
    return "hit" if shot.hits else "no-shot"


def _hit_count(shot: Shot) -> str:
    if shot.hits is None:
        return counted(shot.shots, "shot") if shot.shots else "Brawl"
    if shot.shots > 1:
        return f"{shot.hits} of {shot.shots} hit"
    return {0: "Miss", 1: "Hit"}.get(shot.hits, f"{shot.hits} hits")
