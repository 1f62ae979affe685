"""Checks on a finished log. They share no geometry with the engine, so that its faults cannot hide in them."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import shapely
import shapely.affinity
from shapely.geometry.base import BaseGeometry

from engine.play.facts import Fact, Move
from engine.play.log import Entry
from engine.play.state import State
from engine.table.pieces import Figure, Table
from engine.table.terrain import Terrain

GRAZE = 0.1
"""How far a base may cut into something in passing."""
OVERLAP = 0.02
STEP = 0.2
LOW_WALL = 2


def facts_with_states(start: Table, log: Sequence[Entry]) -> Iterator[tuple[State, Fact]]:
    """Yield each fact, read back from its stored form, with the state just before it."""
    state = State(start)
    for entry in log:
        for fact in Entry.model_validate_json(entry.model_dump_json(by_alias=True)).facts:
            yield state, fact
            state = state.after([fact])


def replays_to(start: Table, log: Sequence[Entry], end: State) -> bool:
    """Tell whether the stored form of a log leads from the starting table to that state."""
    state = State(start).after(fact for _, fact in facts_with_states(start, log))
    return (state.table.as_json(), state.values, state.rolls) == (end.table.as_json(), end.values, end.rolls)


def find_collisions(table: Table, move: Move) -> Iterator[str]:
    """Describe everything that a move passes through or ends on top of."""
    mover, end = table.figure(move.figure), move.path[-1]
    standing = _base(mover, end[:2])
    if not shapely.box(0, 0, *table.size).buffer(OVERLAP).covers(standing):
        yield "ends off the table"
    track, heights = track_of(move), [point[2] for point in move.path]
    clearance = min(mover.base_mm if isinstance(mover.base_mm, tuple) else [mover.base_mm]) / 50.8 - GRAZE
    is_level = max(heights) - min(heights) < STEP

    for other in (each for each in table.figures if each is not mover and abs(each.position[2] - end[2]) < STEP):
        base = _base(other, other.at)
        if base.buffer(-OVERLAP).intersects(standing):
            yield f"ends overlapping {other.label}"
        elif is_level and base.distance(track) < clearance and not _is_over_its_head(table, other, track, clearance):
            yield f"passes through {other.label}"
    for piece in table.terrain:
        shape = shapely.Polygon(piece.outline)
        is_beside = piece.elevation - STEP <= min(heights) and max(heights) < max(piece.top, piece.elevation + STEP)
        if not is_beside:
            continue
        if (piece.impassable or piece.kind == "individual") and shape.distance(track) < clearance:
            yield f"passes through the {piece.label}"
        climbed = min(max(LOW_WALL, max(heights) - piece.elevation) + STEP, piece.height)
        if piece.kind == "interior" and tallest_part(piece, solid_walls(piece).intersection(track)) >= climbed:
            yield f"passes through a wall of the {piece.label}"
        is_sheer = piece.kind in ("linear", "block") and not piece.crest
        body = shape.buffer(-GRAZE / 2) if is_sheer else solid_walls(piece) if piece.walls else shapely.Point()
        base = standing if is_sheer else standing.buffer(-GRAZE)
        if piece.elevation + tallest_part(piece, body.intersection(base)) > end[2] + STEP:
            yield f"ends inside the {piece.label}"


def tallest_part(piece: Terrain, where: BaseGeometry) -> float:
    """Return the greatest height of a piece's wall over some part of it, or minus infinity if that is empty.

    Near the end of a stretch, or a step in it, the lower height is taken.
    """
    if not piece.walls:
        return -math.inf if where.is_empty else piece.height
    points = shapely.get_parts(shapely.extract_unique_points(where.segmentize(GRAZE)))
    heights = np.full(len(points), float(piece.height))
    thickness = 0 if piece.kind == "interior" else 2 * (shape := shapely.Polygon(piece.outline)).area / shape.length
    for wall in piece.walls:
        line, (shares, tops) = shapely.LineString([wall.start, wall.end]), zip(*wall.top, strict=True)
        along, is_on_it = shapely.line_locate_point(line, points), shapely.dwithin(line, points, thickness + 0.3)
        for slip in (-GRAZE, GRAZE):
            heights[is_on_it] = np.minimum(heights, np.interp((along + slip) / line.length, shares, tops))[is_on_it]
    return float(heights.max(initial=-math.inf))


def _is_over_its_head(table: Table, other: Figure, track: BaseGeometry, clearance: float) -> bool:
    """Tell whether the move passes the other figure only while on top of a block that is taller than it."""
    tall = (each for each in table.terrain if each.kind == "block" and each.top >= other.position[2] + other.height)
    aloft = shapely.union_all([shapely.Polygon(each.outline).buffer(clearance + GRAZE) for each in tall])
    return bool(aloft.covers(track.intersection(_base(other, other.at).buffer(clearance))))


def track_of(move: Move) -> BaseGeometry:
    points = [point[:2] for point in move.path]
    return shapely.LineString(points) if len(set(points)) > 1 else shapely.Point(points[0])


def ground_covered(move: Move) -> float:
    return sum(math.dist(start[:2], end[:2]) for start, end in pairwise(move.path))


def solid_walls(piece: Terrain) -> BaseGeometry:
    gaps = [shapely.LineString([gap.start, gap.end]).buffer(0.3) for gap in piece.openings]
    return shapely.Polygon(piece.outline).boundary.difference(shapely.union_all(gaps))


def _base(figure: Figure, at: Sequence[float]) -> BaseGeometry:
    if not isinstance(figure.base_mm, tuple):
        return shapely.Point(at).buffer(figure.base_mm / 50.8, quad_segs=32)
    x, y = (side / 50.8 for side in figure.base_mm)
    unit = shapely.Point(0, 0).buffer(1, quad_segs=32) if figure.base_shape == "oval" else shapely.box(-1, -1, 1, 1)
    return shapely.affinity.translate(shapely.affinity.rotate(shapely.affinity.scale(unit, x, y), figure.heading), *at)
