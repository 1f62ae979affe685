"""Infers how a player's figure reached the place where it was put, and what that cost (page 11)."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from engine.five_parsecs.battlefield import DASH, MOVE_COSTS, Battlefield
from engine.five_parsecs.figures.combatant import Combatant
from engine.placing.route_words import route_words
from engine.play.asks import Placement
from engine.play.facts import Move
from engine.play.marks import Area, Trail
from engine.play.wording import inches, listed
from engine.table.arrays import EPSILON, ground_length, length
from engine.table.chosen_routes import in_the_way_of_flight, route_through
from engine.table.nav_grid import NavGrid
from engine.table.records import Point, Position
from engine.table.resting import resting_place
from engine.table.routes import Route
from engine.table.shapes import CONTACT

MoveMode = Literal["on foot", "by jumping down", "by jump belt", "by hover board"]

MOVE_TOLERANCE = 0.1
"""The inches by which a move may exceed its limit, because hands and cameras are not exact."""
LANDING = 1
BELT_HEIGHT = 3
MAN_HEIGHT = 1.25


@dataclass(frozen=True)
class Movement:
    mode: MoveMode
    path: tuple[Position, ...]
    cost: float
    speed: float
    """The inches that the figure may move and still fire."""
    limit: float
    route: Route | None = None
    way: str = ""
    drop: float = 0
    """The height that the figure jumps down, which ends its turn."""
    obstacle: str = ""

    @property
    def is_dash(self) -> bool:
        return self.limit > self.speed and self.cost > self.speed + MOVE_TOLERANCE

    @property
    def forbids_firing(self) -> bool:
        return self.is_dash or self.mode == "by hover board"

    @cached_property
    def warnings(self) -> tuple[str, ...]:
        excess = self.cost - self.limit
        warnings = [self.obstacle] if self.obstacle else []
        if excess > MOVE_TOLERANCE:
            warnings.append(f"That is {inches(excess)} too far.")
        return tuple(warnings)

    @property
    def phrase(self) -> str:
        manner = "" if self.mode == "on foot" else self.mode
        return " ".join(filter(None, ["dashes" if self.is_dash else "moves", inches(self.cost), self.way, manner]))

    def as_move(self, put: Placement, name: str) -> Move:
        return put.move(self.path, "move", " ".join([f"{name} {self.phrase}.", *self.warnings]), round(self.cost, 3))

    @property
    def cost_text(self) -> str:
        allowance = f"{inches(self.limit)}, Dash" if self.is_dash else inches(self.speed)
        return f"{inches(self.cost)} of {allowance}"

    @property
    def trail(self) -> Trail:
        return Trail.along(self.path, role="too-far" if self.warnings else "allowed", label=self.cost_text)


def move_modes(mover: Combatant, end: Position) -> list[MoveMode]:
    open_to_it: dict[MoveMode, object] = {
        "on foot": True,
        "by jump belt": mover.profile.effect("jumps"),
        "by hover board": mover.profile.effect("hovers"),
        "by jumping down": mover.stance.feet[0] - end[2] > MOVE_COSTS.free_drop + EPSILON,
    }
    return [mode for mode, is_open in open_to_it.items() if is_open]


def infer_movement(
    field: Battlefield, mover: Combatant, end: Position, via: Sequence[Point] = (), mode: MoveMode | None = None
) -> Movement:
    """Work out the move to a place. Without a `mode`, prefer one that is legal, and then one that allows a shot."""
    stops = [*(resting_place(field.table, mover.figure, point, mover.stance.feet[0]) for point in via), end]
    movements = []
    for each in [mode] if mode in move_modes(mover, end) else move_modes(mover, end):
        travel = _flown if each in ("by jump belt", "by hover board") else _walked
        movements.append(travel(field, mover, stops, each))
        if not (movements[-1].warnings or movements[-1].forbids_firing):
            break
    return min(movements, key=lambda movement: (bool(movement.warnings), bool(movement.drop), movement.forbids_firing))


def reach_areas(field: Battlefield, mover: Combatant, speed: float, *, may_dash: bool = True) -> Iterator[Area]:
    furthest = speed + DASH if may_dash else speed
    nav_grid = NavGrid(field.walker(mover, furthest), within=furthest)
    if may_dash:
        yield Area.of(nav_grid.reach(furthest).area(), "extra-reach", f"Dash {inches(furthest)}")
    yield Area.of(nav_grid.reach(speed).area(), "reach", f"Move {inches(speed)}")


def _walked(field: Battlefield, mover: Combatant, stops: Sequence[Position], mode: MoveMode) -> Movement:
    speed = field.speed(mover)
    there = mover.stance.elsewhere(np.array([stops[-1][:2]]), np.array([stops[-1][2]]))
    met = [other for other in field.opponents(mover) if there.gap_to(other.stance)[0] <= 2 * CONTACT]
    limit = speed if mover.profile.attacked_with else speed + DASH
    walker = field.walker(mover, limit, *met)
    if mode == "by jumping down":
        walker = replace(walker, move_costs=replace(MOVE_COSTS, free_drop=math.inf))
    route = route_through(walker, stops)
    if route is None:
        path = (mover.figure.position, *stops)
        return Movement(mode, path, ground_length(path), speed, limit, obstacle="No way there was found.")
    way = listed(route_words(field.scene, route, mover.stance.base.reach))
    movement = Movement(mode, route.path, route.total, speed, limit, route, way)
    return next(_jumps(route, movement), movement) if mode == "by jumping down" else movement


def _jumps(route: Route, movement: Movement) -> Iterator[Movement]:
    """Yield the move as each jump on its route, last first. It pays to reach the edge, and must end where it lands."""
    drops = -np.diff(route.z)
    for step in np.flatnonzero(drops > MOVE_COSTS.free_drop + EPSILON)[::-1]:
        edge = max(np.flatnonzero(route.can_stop[: step + 1]), default=0)
        walks_on = length(route.at[-1] - route.at[step + 1]) > LANDING
        cost = movement.cost if walks_on else float(route.cost[edge])
        obstacle = "A jump ends the turn where it lands." if walks_on else ""
        yield replace(movement, cost=cost, drop=float(drops[step]), obstacle=obstacle)


def _flown(field: Battlefield, mover: Combatant, stops: Sequence[Position], mode: MoveMode) -> Movement:
    is_belt = mode == "by jump belt"
    path = (mover.figure.position, *(stops[-1:] if is_belt else stops))
    limit = mover.profile.effect("jumps" if is_belt else "hovers")
    piece = in_the_way_of_flight(field.scene, mover.stance, path, BELT_HEIGHT if is_belt else MAN_HEIGHT)
    obstacle = f"It cannot clear the {piece}." if piece else ""
    return Movement(mode, path, ground_length(path), limit, limit, obstacle=obstacle)
