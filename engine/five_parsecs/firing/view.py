"""Works out sight and cover from terrain (page 8), for the overlays, shots and the AI alike."""

import math
from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np

from engine.table.arrays import EPSILON, NOTHING, Bools, Floats, Ints, cross, direction, left_of
from engine.table.features import SAME_LEVEL
from engine.table.lines import Lines
from engine.table.obstacles import Obstacle
from engine.table.scene import Scene
from engine.table.shapes import CONTACT, Base
from engine.table.sight.causes import SightCauses
from engine.table.sight.hiders import Hiders
from engine.table.sight.visibility import SLIVER, Sight
from engine.table.stances import Stances

SIGHT_DEPTH = 3
CORNER_TURN = 30


class SightRules(NamedTuple):
    """The settings of the sight rules for one figure, from the options and its items."""

    depth: float = SIGHT_DEPTH
    own_terrain: float = 1
    own_terrain_covers: bool = False
    past_individuals: bool = False
    limit: float = math.inf


class Cause(IntEnum):
    NONE = 0
    BEYOND_VISIBILITY = auto()
    HIDDEN = auto()
    FAR_BEYOND = auto()
    FAR_PAST_EDGE = auto()
    DEEP_INSIDE = auto()
    STANDS_IN = auto()
    BEHIND = auto()
    PARTLY_HIDDEN = auto()
    AT_CORNER = auto()
    OWN_TERRAIN = auto()


class View:
    """Sight and cover between firers and targets, pair by pair. A distance exactly at its limit is within it."""

    def __init__(self, scene: Scene, firers: Stances, targets: Stances, sight_rules: SightRules) -> None:
        self.sight_rules, sight = sight_rules, Sight(Hiders(scene), firers, targets)
        self._firers, self._targets, count = sight.viewers, sight.targets, len(sight.seen)
        self.blocked, self.covered, self.ignored = SightCauses(count), SightCauses(count), SightCauses(count)
        too_far = np.flatnonzero(firers.range_to(targets) > sight_rules.limit + EPSILON)
        self.blocked.note(too_far, Cause.BEYOND_VISIBILITY, NOTHING)
        self.blocked.note(np.flatnonzero(~sight.seen), Cause.HIDDEN, sight.hider[~sight.seen])

        self.counted: Bools = np.ones((count, len(scene.features)), dtype=bool)
        """Whether each piece gives cover by hiding part of the target. The firer's own area does not."""
        self._own: dict[Obstacle, Bools] = {}
        for obstacle in scene.obstacles_near(firers, sight_rules.own_terrain):
            self._own[obstacle] = np.broadcast_to(obstacle.is_within(sight_rules.own_terrain, firers), count)
            if obstacle.kind == "area" and not sight_rules.own_terrain_covers:
                self.counted[:, obstacle.indices] = ~self._own[obstacle][:, None]
        self.counted[:, scene.kinds == "field"] = False

        seen = np.flatnonzero(~self.blocked.found)
        for obstacle in scene.obstacles_near(targets, CONTACT):
            self._judge_standing(obstacle, seen)
        lines = sight.clear_line[seen]
        for obstacle, rows in scene.obstacles_on(lines):
            self._judge_crossing(obstacle, seen[rows], lines[rows])
        rest = np.flatnonzero(~(self.blocked.found | self.covered.found))
        share, hider, _ = sight.hidden(rest, self.counted[rest])
        self.covered.note(rest[partly := share >= SLIVER], Cause.PARTLY_HIDDEN, hider[partly], share[partly])

        self.sight: Bools = ~self.blocked.found
        self.cover: Bools = self.sight & self.covered.found

    def _judge_standing(self, obstacle: Obstacle, rows: Ints) -> None:
        """Record the cover that targets get from standing in a piece or at its corner."""
        if obstacle.kind in ("area", "interior"):
            firers, targets = self._firers[rows], self._targets[rows]
            rows = rows[
                obstacle.encloses(targets) if obstacle.kind == "area" else obstacle.covers_inside(firers, targets)
            ]
            self.covered.note(rows, Cause.STANDS_IN, obstacle.nearest(self._targets.at[rows]))
        for part in obstacle.parts if obstacle.kind == "block" else ():
            block, targets = part.feature, self._targets[rows]
            close = block.footprint.gap(targets.base, targets.at, within=CONTACT) <= CONTACT + EPSILON
            close &= (targets.feet < block.top - SAME_LEVEL) & (targets.heads > block.bottom)
            if close.any() and not block.slope:
                gaps = targets.base.gap(Base(), obstacle.corners(part, CORNER_TURN) - targets.at[close, None])
                close[close] = (gaps <= CONTACT + EPSILON).any(axis=1)
                self.covered.note(rows[close], Cause.AT_CORNER, part.nearest(targets.at[close]))

    def _judge_crossing(self, obstacle: Obstacle, rows: Ints, lines: Lines) -> None:
        """Record what crossing a piece does to each line. The piece is cover, and sight ends 3" beyond it."""
        passage, rules = obstacle.passage(lines), self.sight_rules
        if not len(near := np.flatnonzero(passage.happens)):
            return
        rows, lines, passage = rows[near], lines[near], passage.of(near)
        firers, targets = self._firers[rows], self._targets[rows]
        own = self._own[obstacle][rows] if obstacle in self._own else np.zeros(len(rows), dtype=bool)
        crossing, cause, piece = passage.leaves, Cause.FAR_BEYOND, obstacle.nearest(lines.point(passage.enters))
        gives_no_cover = own & (not rules.own_terrain_covers)
        if obstacle.kind == "area":
            deep = passage.inside > rules.depth + EPSILON
            self.blocked.note(rows[deep], Cause.DEEP_INSIDE, piece[deep], passage.inside[deep])
            crossing, cause = passage.enters, Cause.FAR_PAST_EDGE
        elif gives_no_cover.any():
            gives_no_cover &= ~obstacle.is_within(rules.own_terrain, targets)
        if obstacle.kind == "interior":
            crossing = passage.boundary
            own = np.where(obstacle.encloses(firers), self._at_the_opening(obstacle, firers, lines, crossing), own)
            gives_no_cover &= own

        crosses = np.isfinite(crossing) & ~obstacle.holds_up(firers) & ~obstacle.holds_up(targets)
        beyond = lines.length - crossing
        too_far = crosses & ~own & (beyond > rules.depth + EPSILON)
        if obstacle.kind == "individual" and rules.past_individuals:
            too_far &= _fills_the_corridor(obstacle, firers, targets)
        self.blocked.note(rows[too_far], cause, piece[too_far], beyond[too_far])
        self.covered.note(rows[covers := crosses & ~gives_no_cover], Cause.BEHIND, piece[covers])
        self.ignored.note(rows[ignored := crosses & gives_no_cover], Cause.OWN_TERRAIN, piece[ignored])

    def _at_the_opening(self, building: Obstacle, firers: Stances, lines: Lines, crossing: Floats) -> Bools:
        """Say whether each firer indoors is close to the opening or low wall by which its line leaves the building."""
        limit = self.sight_rules.own_terrain + EPSILON
        at_it, exits = crossing <= limit, lines.point(np.where(np.isfinite(crossing), crossing, 0))
        ways = [(gap, gap) for part in building.parts for _, gap in part.feature.doorways]
        for feature in (part.feature for part in building.parts if part.feature.is_uneven):
            ways += [(each.outline, each.side) for each in feature.sections if each.run.lowest < feature.top]
        for opening, edge in ways:
            at_it |= (opening.distance(exits) <= SAME_LEVEL) & (edge.gap(firers.base, firers.at, limit) <= limit)
        return at_it


def _fills_the_corridor(obstacle: Obstacle, firers: Stances, targets: Stances) -> Bools:
    """Say whether the piece reaches across both of the outermost lines from one base to the other."""
    left = left_of(direction(targets.at - firers.at))
    reaches = []
    for side in (1, -1):
        start, end = (each.at + side * left * each.base.extent(left)[:, None] for each in (firers, targets))
        reaches.append(
            (side * cross((end - start)[:, None], obstacle.outline.starts - start[:, None]) >= 0).any(axis=1)
        )
    return np.asarray(reaches[0] & reaches[1])
