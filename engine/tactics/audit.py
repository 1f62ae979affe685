"""This game's invariants, worked out again from the log alone."""

from collections import Counter
from collections.abc import Iterator, Sequence

import shapely
from shapely.geometry.base import BaseGeometry

from engine.play.audit import tallest_part, track_of
from engine.play.facts import Fact, Move, Note, Set
from engine.play.log import Entry
from engine.play.state import State
from engine.squads.audit import TOLERANCE, audit_with, collisions, enters, keeps_to_the_ground, route_faults
from engine.table.pieces import Figure, Table
from engine.table.terrain import Terrain
from engine.tactics.battlefield import Battlefield
from engine.tactics.moving.paces import Pace, pace
from engine.tactics.terrain_fields import VehicleAccess
from engine.tactics.troops.combatant import Combatant
from engine.tactics.troops.profile import Profile


def audit(start: Table, log: Sequence[Entry]) -> Iterator[str]:
    activations: Counter[tuple[int, str]] = Counter()
    dashers: set[str] = set()

    def faults_of(state: State, fact: Fact) -> Iterator[str]:
        if isinstance(fact, Move) and fact.kind == "move":
            mover = (field := Battlefield.on(state.table)).combatant(fact.figure)
            limit = pace(field, mover)
            yield from (f"{mover.id} {fault}" for fault in _move_faults(state, mover, fact, limit))
            if (fact.cost or 0) > limit.walk + TOLERANCE and not mover.has("guerillas"):
                dashers.add(mover.id)
        elif isinstance(fact, Set) and fact.unit and fact.values.get("acted"):
            activations[turn := (state.values.get("round", 0), fact.unit)] += 1
            if activations[turn] > 1:
                yield f"{fact.unit} acts twice"
        elif isinstance(fact, Set) and "active" in fact.values:
            dashers.clear()
        elif isinstance(fact, Note):
            yield from (f"{each.by} fires after a Dash" for each in fact.strikes if each.shots and each.by in dashers)

    return audit_with(start, log, faults_of)


def _move_faults(state: State, mover: Combatant, move: Move, limit: Pace) -> Iterator[str]:
    table, figure, cost = state.table, mover.figure, move.cost or 0
    if state.values.get("active", [None])[:1] != [mover.unit]:
        yield "moves out of turn"
    if cost > limit.dash + TOLERANCE:
        yield f'spends {cost:.2f}"'
    climbs_walls = not (mover.is_a_vehicle or mover.has("flying", "smash"))
    yield from route_faults(figure, move, _wall_cost(table, move, mover.has("agile")) if climbs_walls else 0)
    if mover.is_a_vehicle and abs(((move.heading or 0) - figure.heading + 180) % 360 - 180) > 90.1 * mover.pivots:
        yield "turns too far"
    rough = (each for each in table.terrain if each.kind == "area" or each.difficult)
    if (
        not (mover.is_a_vehicle or mover.has("agile", "flying"))
        and cost > limit.walk + TOLERANCE
        and enters(move, rough)
    ):
        yield "Dashes through rough ground"
    if not (mover.has("flying", "smash") or (mover.is_a_vehicle and mover.profile.drive == "drifter")):
        yield from _collisions(table, figure, move, mover.is_a_vehicle)


def _collisions(table: Table, figure: Figure, move: Move, is_a_vehicle: bool) -> Iterator[str]:
    """Report what a move passes through. Infantry may pass through their own unit and through scatter."""
    terrain = tuple(each for each in table.terrain if each.kind != "individual")
    yield from collisions(table.model_copy(update={"terrain": terrain}), figure, move)
    for piece in terrain if is_a_vehicle else ():
        if _stops_a_vehicle(piece, Profile.of(figure), track_of(move)):
            yield f"drives through the {piece.label}"


def _stops_a_vehicle(piece: Terrain, profile: Profile, track: BaseGeometry) -> bool:
    shape = shapely.Polygon(piece.outline)
    if not shape.crosses(track):
        return False
    height = tallest_part(piece, (shape.boundary if piece.walls else shape).intersection(track))
    is_too_high = piece.kind in ("linear", "block", "interior") and not piece.crest and height > 1
    is_too_rough = piece.kind == "area" and profile.drive != "walker"
    return not VehicleAccess.of(piece).vehicles and (is_too_high or is_too_rough)


def _wall_cost(table: Table, move: Move, is_agile: bool) -> float:
    """Return the least that walls add to a move at ground level."""
    walls = (each for each in table.terrain if each.kind == "linear" and each.elevation < TOLERANCE < each.height)
    crosses = any(not each.walls and shapely.Polygon(each.outline).intersects(track_of(move)) for each in walls)
    return Battlefield.on(table).far(1 if is_agile else 2) if crosses and keeps_to_the_ground(move) else 0
