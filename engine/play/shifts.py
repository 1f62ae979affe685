"""The short, straight shifts by which a player could change a move, and the advice that names one."""

import math
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
import shapely
from shapely.affinity import translate

from engine.play.advice import Advice
from engine.play.asks import Placement
from engine.play.marks import Area
from engine.play.wording import inches
from engine.table.arrays import Bools, Floats, direction, length
from engine.table.footing import KERB, FloorFinder
from engine.table.records import Position
from engine.table.stances import Stances

WAYS = {
    "back": (0, -1),
    "left": (-1, 0),
    "right": (1, 0),
    "away from you": (0, 1),
    "diagonally back and left": (-1, -1),
    "diagonally back and right": (1, -1),
    "diagonally away and left": (-1, 1),
    "diagonally away and right": (1, 1),
}
"""Each direction, as seen from the player's edge."""
UNIT_STEPS = dict(zip(WAYS, direction(np.array([*WAYS.values()], dtype=float)), strict=True))
DISTANCES = np.arange(5, 26) / 10
"""Whole tenths of an inch, so that the words are exact. The longer ones only take back a move that went too far."""
ROUND_DISTANCES = 0.5, 1, 1.5
DIAGONAL_PENALTY = 1.25
"""A diagonal is harder to say and to follow, so it ranks as this many times its length."""
ROUNDING = 0.05
"""A move that is this much over its allowance still reads as equal to it."""
MAX_TRIED = 3
"""The number of shifts that are put to the full rules, for each kind of gain."""
MAX_ENEMIES = 3


class Shift(NamedTuple):
    way: str
    distance: float

    @property
    def offset(self) -> Floats:
        return np.asarray(self.distance * UNIT_STEPS[self.way])

    @property
    def words(self) -> str:
        return f"{inches(self.distance)} {self.way}"

    def applied_to(self, put: Placement, end: Position) -> Placement:
        """Return the same placing, this far from where its move ended."""
        x, y = (end[:2] + self.offset).round(4).tolist()
        return put.model_copy(update={"at": (x, y, end[2])})

    def advice(self, gain: str, outlines: Iterable[shapely.Geometry]) -> Advice:
        """Finish the sentence with `gain`, and mark where the shift would take each base."""
        marks = (Area.of(translate(outline, *self.offset), "advice", "") for outline in outlines)
        return Advice(f"{self.words} {gain}.", tuple(marks))


class TriedMove(NamedTuple):
    """One figure's move so far, and the inches that it should keep within."""

    floor_finder: FloorFinder
    path: Sequence[Position]
    cost: float
    allowance: float

    def may_reach(self, offsets: Floats) -> Bools:
        """Estimate which offsets from its end are within the allowance, going straight from the last bend that is."""
        legs = (math.dist(start[:2], end[:2]) for start, end in pairwise(self.path))
        *to_bends, to_the_end = accumulate(legs, initial=0.0)
        left = self.allowance + ROUNDING - (self.cost - to_the_end) - np.array(to_bends)
        bend = int(max(np.flatnonzero(left > 0), default=0))
        return np.asarray(length(offsets + np.subtract(self.path[-1][:2], self.path[bend][:2])) <= left[bend])

    def has_room(self, offsets: Floats) -> Bools:
        """Tell at which offsets from its end the figure can stand, on the same level."""
        footing = self.floor_finder.floors_at(offsets + self.path[-1][:2], on_grid=False)
        return np.asarray((footing.can_stop & (np.abs(footing.z - self.path[-1][2]) <= KERB)).any(axis=1))


def shifts_for(moves: Sequence[TriedMove]) -> list[Shift]:
    """List the shifts that seem open to all the moves at once, the simplest first.

    In each direction these are the round distances, and the least that brings every move within its allowance.
    """
    shifts, is_over = [], any(move.cost > move.allowance + ROUNDING for move in moves)
    for way, step in UNIT_STEPS.items():
        fitting = DISTANCES[np.all([move.may_reach(DISTANCES[:, None] * step) for move in moves], axis=0)].tolist()
        wanted = {*ROUND_DISTANCES, *(fitting[:1] if is_over else ())}
        shifts += [Shift(way, distance) for distance in fitting if distance in wanted]
    for move in moves:
        if shifts:
            has_room = move.has_room(np.array([shift.offset for shift in shifts]))
            shifts = [shifts[row] for row in np.flatnonzero(has_room)]
    return sorted(shifts, key=lambda shift: shift.distance * (DIAGONAL_PENALTY if all(WAYS[shift.way]) else 1))


def places_after(stance: Stances, shifts: Sequence[Shift]) -> Stances:
    """Return the place where a figure stands, followed by its place after each shift."""
    offsets = np.array([(0, 0), *(shift.offset for shift in shifts)])
    return stance.elsewhere(stance.at + offsets, stance.feet.repeat(len(offsets)))


def first_few(shifts: Sequence[Shift], is_promising: Bools) -> list[Shift]:
    return [shifts[row] for row in np.flatnonzero(is_promising)[:MAX_TRIED]]


def into_cover(shifts: Sequence[Shift], is_open_to: Sequence[Bools]) -> tuple[int, list[Shift]]:
    """Find the first enemy that has a figure in the open, and a few shifts that end this and expose it to no other.

    `is_open_to` has a value for each of `places_after`, for each enemy.
    """
    is_open = np.array(is_open_to)
    here, there = is_open[:, 0], is_open[:, 1:]
    enemy = int(here.argmax())
    return enemy, first_few(shifts, here[enemy] & ~there[enemy] & ~there[~here].any(axis=0))
