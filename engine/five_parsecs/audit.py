"""Checks a battle's log against this game's invariants, independently of the rules that wrote it."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

import shapely

from engine.five_parsecs.battlefield import Battlefield
from engine.five_parsecs.figures.profile import Profile
from engine.play.audit import (
    LOW_WALL,
    STEP,
    facts_with_states,
    find_collisions,
    ground_covered,
    solid_walls,
    tallest_part,
    track_of,
)
from engine.play.facts import Move, Rolled, Set
from engine.play.log import Entry
from engine.table.pieces import Table

TOLERANCE = 0.15


def audit(start: Table, log: Sequence[Entry]) -> Iterator[str]:
    activations: Counter[tuple[int, str]] = Counter()
    spent: dict[tuple[int, str], float] = {}
    for state, fact in facts_with_states(start, log):
        if not (isinstance(fact, Move | Set | Rolled) and fact.figure and state.table.has(fact.figure)):
            continue
        table, turn = state.table, (state.values.get("round", 0), fact.figure)
        profile = Profile.of(table.figure(fact.figure))
        faults: list[str] = []
        if isinstance(fact, Move) and fact.kind != "adjustment" and not _flies(profile):
            faults += find_collisions(table, fact)
        if isinstance(fact, Move) and fact.kind == "move":
            spent[turn] = spent.get(turn, 0) + (fact.cost or 0)
            faults += _move_faults(table, fact, spent[turn])
            if activations[turn]:
                faults.append("moves after it has acted")
        elif isinstance(fact, Set) and fact.values.get("acted"):
            activations[turn] += 1
            if activations[turn] > 1:
                faults.append("acts twice")
        elif isinstance(fact, Set) and fact.values.get("attacked_with"):
            if activations[turn]:
                faults.append("attacks after it has acted")
            faults += _attack_faults(table, fact, spent.get(turn, 0))
        yield from (f"round {turn[0]}: {table.figure(fact.figure).label} {fault}" for fault in faults)


def _flies(profile: Profile) -> bool:
    return bool(profile.effect("jumps") or profile.effect("hovers"))


def _speed(table: Table, figure: str) -> float:
    field = Battlefield(table)
    mover = field.combatant(figure)
    fastest = max(field.speed(mover), mover.profile.effect("jumps"), mover.profile.effect("hovers"))
    return fastest + mover.profile.effect("speed_when_alone")


def _move_faults(table: Table, move: Move, spent: float) -> Iterator[str]:
    if math.dist(move.path[0], table.figure(move.figure).position) > 0.2:
        yield "starts a move from somewhere else"
    if spent > _speed(table, move.figure) + 2 + TOLERANCE:
        yield f'spends {spent:.2f}"'
    flies = _flies(Profile.of(table.figure(move.figure)))
    least = ground_covered(move) + (0 if flies else _min_terrain_cost(table, move))
    if (move.cost or 0) < least - TOLERANCE and move.path[0][2] - move.path[-1][2] <= 1:
        yield f'pays {move.cost}" for a route that costs at least {least:.2f}"'


def _attack_faults(table: Table, fact: Set, spent: float) -> Iterator[str]:
    profile, weapons = Profile.of(table.figure(str(fact.figure))), fact.values["attacked_with"]
    if weapons != ["brawl"] and spent > 0:
        if spent > _speed(table, str(fact.figure)) + TOLERANCE:
            yield "fires after a Dash"
        if profile.stun or profile.holding:
            yield "both moves and fires, though Stunned or holding"


def _min_terrain_cost(table: Table, move: Move) -> float:
    """Give a lower bound for what terrain adds to a move. One that leaves the ground pays for its highest climb."""
    track, start = track_of(move), move.path[0][2]
    is_grounded = all(point[2] < STEP for point in move.path)
    walls, doors, difficult, summit = [], 0.0, [], start
    for piece in (piece for piece in table.terrain if piece.elevation < STEP and not piece.crest):
        shape = shapely.Polygon(piece.outline)
        if not shape.intersects(track):
            continue
        if piece.kind == "block":
            summit = max(summit, piece.top)
        if piece.kind == "linear":
            walls.append(piece.elevation + tallest_part(piece, shape.intersection(track)))
        elif piece.walls:
            walls.append(piece.elevation + tallest_part(piece, solid_walls(piece).intersection(track)))
        if piece.difficult and piece.kind in ("area", "field"):
            difficult.append(shape)
        for gap in piece.openings:
            doorway = shapely.LineString([gap.start, gap.end])
            is_downstairs = gap.sill < min(piece.floor_heights, default=piece.height)
            jamb = min(tallest_part(piece, end) for end in doorway.boundary.geoms)
            if is_downstairs and doorway.crosses(track) and not (piece.walls and jamb <= LOW_WALL + STEP):
                doors += 1 if gap.kind == "door" else 2
    on_a_hill = any(piece.crest and shapely.Polygon(piece.outline).distance(track) < 1 for piece in table.terrain)
    climb = 0 if on_a_hill else max(summit, max(walls, default=0)) - start
    if not is_grounded or summit > start:
        return max(climb, 0)
    difficult_cost = (shapely.union_all(difficult).intersection(track).length - TOLERANCE) // 2 if difficult else 0
    return max(climb, 0) + doors + max(difficult_cost, 0)
