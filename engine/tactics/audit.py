"""This game's invariants, worked out again from the log alone."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

import shapely

from engine.play.audit import facts_with_states, ground_covered, track_of
from engine.play.facts import Move, Note, Set
from engine.play.log import Entry
from engine.play.state import State
from engine.squads.audit import collisions, misplacements
from engine.table.pieces import Figure, Table
from engine.table.terrain import Terrain
from engine.tactics.battlefield import Battlefield
from engine.tactics.moving.paces import Pace, pace
from engine.tactics.terrain_fields import VehicleAccess
from engine.tactics.troops.profile import Profile

TOLERANCE = 0.2
ROUGH = 0.6
"""A path that runs more than this many inches inside rough ground has entered it."""


def audit(start: Table, log: Sequence[Entry]) -> Iterator[str]:
    activations: Counter[tuple[int, str]] = Counter()
    yield from misplacements(start, log)
    dashers: set[str] = set()
    for state, fact in facts_with_states(start, log):
        table, number, faults = state.table, state.values.get("round", 0), list[str]()
        if isinstance(fact, Move) and fact.kind == "move":
            limit = pace(field := Battlefield.on(table), field.combatant(fact.figure))
            faults += (f"{fact.figure} {fault}" for fault in _move_faults(state, fact, limit))
            is_a_dash = (fact.cost or 0) > limit.walk + TOLERANCE
            dashers |= {fact.figure} if is_a_dash and not field.combatant(fact.figure).has("guerillas") else set()
        elif isinstance(fact, Set) and fact.unit and fact.values.get("acted"):
            activations[number, fact.unit] += 1
            if activations[number, fact.unit] > 1:
                faults.append(f"{fact.unit} acts twice")
        elif isinstance(fact, Set) and "active" in fact.values:
            dashers.clear()
        elif isinstance(fact, Note):
            faults += (f"{each.by} fires after a Dash" for each in fact.strikes if each.shots and each.by in dashers)
        yield from (f"round {number}: {fault}" for fault in faults)


def _move_faults(state: State, move: Move, limit: Pace) -> Iterator[str]:
    table = state.table
    combatant = Battlefield.on(table).combatant(move.figure)
    figure, cost = combatant.figure, move.cost or 0
    if state.values.get("active", [None])[:1] != [combatant.unit]:
        yield "moves out of turn"
    if math.dist(move.path[0], figure.position) > TOLERANCE:
        yield "starts a move from somewhere else"
    if cost > limit.dash + TOLERANCE:
        yield f'spends {cost:.2f}"'
    least = ground_covered(move) + (
        0
        if combatant.is_a_vehicle or combatant.has("flying", "smash")
        else _wall_cost(table, move, combatant.has("agile"))
    )
    if cost < least - TOLERANCE:
        yield f'pays {cost}" for a route that costs at least {least:.2f}"'
    if (
        combatant.is_a_vehicle
        and abs(((move.heading or 0) - figure.heading + 180) % 360 - 180) > 90.1 * combatant.pivots
    ):
        yield "turns too far"
    if (
        not (combatant.is_a_vehicle or combatant.has("agile", "flying"))
        and cost > limit.walk + TOLERANCE
        and _in_rough(table, move) > ROUGH
    ):
        yield "Dashes through rough ground"
    if not (combatant.has("flying", "smash") or (combatant.is_a_vehicle and combatant.profile.drive == "drifter")):
        yield from _collisions(table, figure, move, combatant.is_a_vehicle)


def _collisions(table: Table, figure: Figure, move: Move, is_a_vehicle: bool) -> Iterator[str]:
    """Report what a move passes through. Infantry may pass through their own unit and through scatter."""
    terrain = tuple(each for each in table.terrain if each.kind != "individual")
    yield from collisions(table.model_copy(update={"terrain": terrain}), figure, move)
    for piece in terrain if is_a_vehicle else ():
        if _stops_a_vehicle(piece, Profile.of(figure)) and shapely.Polygon(piece.outline).crosses(track_of(move)):
            yield f"drives through the {piece.label}"


def _stops_a_vehicle(piece: Terrain, profile: Profile) -> bool:
    is_too_high = piece.kind in ("linear", "block", "interior") and not piece.crest and piece.height > 1
    is_too_rough = piece.kind == "area" and profile.drive != "walker"
    return not VehicleAccess.of(piece).vehicles and (is_too_high or is_too_rough)


def _in_rough(table: Table, move: Move) -> float:
    rough = [shapely.Polygon(each.outline) for each in table.terrain if each.kind == "area" or each.difficult]
    is_grounded = all(point[2] < TOLERANCE for point in move.path)
    return float(shapely.union_all(rough).intersection(track_of(move)).length) * is_grounded


def _wall_cost(table: Table, move: Move, is_agile: bool) -> float:
    """Return the least that walls add to a move at ground level."""
    walls = (each for each in table.terrain if each.kind == "linear" and each.elevation < TOLERANCE < each.height)
    is_grounded = all(point[2] < TOLERANCE for point in move.path)
    crosses = is_grounded and any(shapely.Polygon(each.outline).intersects(track_of(move)) for each in walls)
    return Battlefield.on(table).far(2 - is_agile) * crosses
