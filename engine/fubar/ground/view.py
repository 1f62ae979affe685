"""Sight and cover between figures (Line of Sight; Cover and Terrain). Shots, maps and the AI all use this."""

from collections.abc import Sequence
from enum import IntEnum, auto
from functools import cached_property

import numpy as np

from engine.fubar.ground.grades import GRADES, MODERATE, modifier_of
from engine.play.wording import listed
from engine.squads.troops import SquadCombatant
from engine.table.arrays import NOTHING, Bools, Floats, Ints, cross, direction, left_of
from engine.table.features import SAME_LEVEL
from engine.table.lines import ANY_HEIGHT, Lines
from engine.table.obstacles import Obstacle
from engine.table.scene import Scene
from engine.table.sight.causes import SightCauses
from engine.table.sight.eye_view import EyeView, blocked_view, eye_view
from engine.table.sight.hiders import AreaRule, Hiders
from engine.table.sight.visibility import SLIVER, Sight
from engine.table.stances import Stances

EDGE, INSIDE = 2, 6
"""A figure in an area sees and is seen across an edge within EDGE inches of it.

Sight goes INSIDE inches between two figures in one.
"""
BEHIND, OWN, SHARED = 2, 2, 1
"""A solid piece covers a target up to BEHIND inches behind it.

It does not if the firer is within OWN inches of it, unless the target is within SHARED inches, or is partly hidden.
"""
MAX_HIDERS = 3
ROUNDING = 1e-3
HAS_AN_INSIDE = "area", "interior"
AREAS = AreaRule(depth=lambda _: EDGE, is_seen_through=False)


class Cause(IntEnum):
    NONE = 0
    HIDDEN = auto()
    THROUGH = auto()
    TOO_DEEP = auto()
    TOO_FAR_INSIDE = auto()


WORDINGS = {
    Cause.HIDDEN: "Hidden by {hider}.",
    Cause.THROUGH: "Out of sight: the line passes right through {hider}.",
    Cause.TOO_DEEP: f'Out of sight: {{amount:.1f}}" from the edge of {{hider}}, and sight ends at {EDGE}".',
    Cause.TOO_FAR_INSIDE: f'Out of sight: within {{hider}}, sight ends at {INSIDE}".',
}


def hiders_of(scene: Scene, hulls: Sequence[SquadCombatant]) -> Hiders:
    """Return what can hide a target. Infantry does not."""
    return Hiders(scene, hulls, areas=AREAS)


class View:
    """The sight and cover of each pair of firer and target."""

    def __init__(self, hiders: Hiders, firers: Stances, targets: Stances, *, best_only: bool) -> None:
        self._hiders, self._best_only, scene = hiders, best_only, hiders.scene
        self._firers, self._targets = firers, targets = firers.paired_with(targets)
        self.range = firers.range_to(targets)
        self._blocked = SightCauses(len(firers))
        self._grades = np.array(
            [*(modifier_of(each.piece) for each in scene.features), *[MODERATE] * len(hiders.bodies)]
        )
        self._covers, is_entered = np.zeros((2, len(firers), len(hiders)), dtype=bool)
        """Which hiders cover each target. Of pieces that are pushed together, only one is marked."""

        near = dict.fromkeys([*scene.obstacles_near(firers, 0), *scene.obstacles_near(targets, 0)])
        rooms = {each: (each.encloses(firers), each.encloses(targets)) for each in near if each.kind in HAS_AN_INSIDE}
        for obstacle, (firer_in, target_in) in rooms.items():
            is_entered[:, obstacle.indices] = ((firer_in | target_in) & (obstacle.kind == "area"))[:, None]
        self._sight = sight = Sight(hiders, firers, targets, is_entered)
        unseen, is_an_area = np.flatnonzero(~sight.seen), hiders.mask(scene.kinds == "area", False)
        through = unseen[is_an_area[sight.hider[unseen]]]
        self._blocked.note(through, Cause.THROUGH, sight.hider[through])
        self._blocked.note(unseen, Cause.HIDDEN, sight.hider[unseen])

        for obstacle, (firer_in, target_in) in rooms.items():
            self._judge_inside(obstacle, firer_in, target_in)
        for obstacle, rows in scene.obstacles_on(sight.centre_line):
            if obstacle.kind != "area" and not obstacle.parts[0].feature.slope:
                self._judge_behind(obstacle, rows)
        for index, hull in enumerate(hiders.bodies, hiders.first_body):
            self._judge_hull(index, hull.stance)
        self.sight: Bools = ~self._blocked.found

    @cached_property
    def cover(self) -> Ints:
        """The amount that cover adds to the number to hit. For a target out of sight, what hides it counts."""
        each = self._all_covers * self._grades.astype(np.int8)
        return np.asarray(each.max(axis=1, initial=0).astype(int) if self._best_only else each.sum(axis=1))

    @cached_property
    def is_in_the_open(self) -> Bools:
        """Whether each target is seen and has no cover. This is far quicker to find than how much cover it has."""
        is_open = self.sight & ~self._covers[:, self._grades > 0].any(axis=1)
        share, hider, _ = self._sight.hidden(np.flatnonzero(is_open), self._grades > 0)
        is_open[is_open] = (share < SLIVER) | (hider == NOTHING)
        return np.asarray(is_open)

    @cached_property
    def _all_covers(self) -> Bools:
        self._judge_hiding(np.flatnonzero(self.sight))
        hidden = np.flatnonzero(self._blocked.hider != NOTHING)
        self._cover(hidden, self._blocked.hider[hidden])
        return np.asarray(self._covers)

    def why(self, row: int) -> str:
        if not self.sight[row]:
            hider = self._hiders.name(int(self._blocked.hider[row]))
            return WORDINGS[Cause(self._blocked.cause[row])].format(hider=hider, amount=self._blocked.amount[row])
        pieces = np.flatnonzero(self._all_covers[row] * self._grades).tolist()
        words = [f"{self._hiders.name(each)} ({[*GRADES][self._grades[each]]})" for each in pieces]
        return f"Cover from {listed(words)}." if words else "In the open."

    def eye_view(self, row: int) -> EyeView:
        if not self.sight[row]:
            return blocked_view(self._sight, row, int(self._blocked.hider[row]))
        return eye_view(self._sight, row, self._grades > 0)

    def _cover(self, rows: Ints, hiders: Ints) -> None:
        """Mark a hider as each row's cover. Of pieces that are pushed together, only the best counts."""
        for hider in np.unique(hiders).tolist():
            these, others = rows[hiders == hider], self._joined_to(hider)
            best = (self._covers[np.ix_(these, others)] * self._grades[others]).max(axis=1)
            these = these[best <= self._grades[hider]]
            self._covers[np.ix_(these, others)] = others == hider

    def _joined_to(self, hider: int) -> Ints:
        return np.array([hider]) if hider >= self._hiders.first_body else self._hiders.scene.obstacle_of(hider).indices

    def _judge_inside(self, obstacle: Obstacle, firer_in: Bools, target_in: Bools) -> None:
        """Apply the limits on sight into, out of and within an area or a building.

        In a ruin they hold only across a high wall, or within one that has no side missing.
        """
        is_sheltered = target_in
        if obstacle.is_uneven:
            is_sheltered = obstacle.covers_inside(self._firers, self._targets)
            is_sheltered |= firer_in & target_in & (not obstacle.is_open_sided)
        rows = np.flatnonzero(is_sheltered)
        self._cover(rows, piece := obstacle.nearest(self._targets.at[rows]))
        too_far = firer_in[rows] & (self.range[rows] > INSIDE + ROUNDING)
        self._blocked.note(rows[too_far], Cause.TOO_FAR_INSIDE, piece[too_far])

        lines = self._sight.centre_line if obstacle.kind == "area" else self._sight.clear_line
        ends = (self._firers, firer_in & ~target_in, lines.end), (self._targets, target_in & ~firer_in, lines.start)
        for places, is_inside, outside in ends:
            if len(rows := np.flatnonzero(is_inside & ~self._blocked.found)):
                depth = _depth(obstacle, places[rows], lines[rows], outside[rows])
                deep = (depth > EDGE + ROUNDING) & obstacle.walls_in(places[rows], lines[rows])
                self._blocked.note(rows[deep], Cause.TOO_DEEP, obstacle.nearest(places.at[rows[deep]]), depth[deep])

    def _judge_behind(self, obstacle: Obstacle, rows: Ints) -> None:
        if not len(rows := rows[obstacle.is_within(BEHIND + ROUNDING, self._targets[rows])]):
            return
        is_own = obstacle.is_within(OWN + ROUNDING, self._firers[rows])
        if len(rows := rows[~is_own | obstacle.is_within(SHARED + ROUNDING, self._targets[rows])]):
            lines, targets = self._sight.centre_line[rows], self._targets[rows]
            for behind, piece, *_ in obstacle.shelters(lines, targets, BEHIND + ROUNDING):
                self._cover(rows[behind], piece)

    def _judge_hull(self, index: int, hull: Stances) -> None:
        rows = hull.rows_within(BEHIND + ROUNDING, self._targets)
        if len(rows := rows[self._sight.centre_line[rows].meet(hull)]):
            to_firer, to_target = (each[rows].gap_to(hull) - ROUNDING for each in (self._firers, self._targets))
            self._covers[rows, index] = (to_firer > OWN) | (to_target <= SHARED)

    def _judge_hiding(self, rows: Ints) -> None:
        """Count as cover the piece that hides most of the target, then the next that hides most, and so on."""
        for _ in range(MAX_HIDERS):
            is_counted = ~self._covers[rows] & (self._grades > 0)
            for cover in np.flatnonzero(self._covers[rows].any(axis=0)).tolist():
                if len(others := self._joined_to(cover)) > 1:
                    is_no_better = self._grades[others] <= self._grades[cover]
                    is_counted[np.ix_(self._covers[rows, cover], others[is_no_better])] = False
            share, hider, _ = self._sight.hidden(rows, is_counted)
            rows = rows[is_partly_hidden := (share >= SLIVER) & (hider != NOTHING)]
            if not len(rows):
                break
            self._cover(rows, hider[is_partly_hidden])


def _depth(obstacle: Obstacle, inside: Stances, lines: Lines, outside: Floats) -> Floats:
    """Return how far each base is from the edge or the opening that its line crosses, at whatever slant.

    If the line crosses several edges, its whole length inside counts.
    """
    outline, run = obstacle.outline, (outside - inside.at)[:, None]
    starts, ends = outline.starts - inside.at[:, None], outline.ends - inside.at[:, None]
    edges = direction(outline.ends - outline.starts)
    is_crossed = (cross(run, starts) > 0) != (cross(run, ends) > 0)
    is_crossed &= (cross(edges, -starts) > 0) != (cross(edges, run - starts) > 0)
    to_edges = np.abs(cross(edges, starts)) - inside.base.extent(left_of(edges))
    to_edge = np.maximum((to_edges * is_crossed).sum(axis=1), -outline.distance(inside.at) - inside.base.reach)
    depth = np.where(is_crossed.sum(axis=1) == 1, to_edge, np.inf)
    if obstacle.kind == "area":
        return np.minimum(depth, obstacle.passage(lines).inside)
    passage = lines.through(outline, *ANY_HEIGHT)
    exits = lines.point(np.minimum(passage.boundary, lines.length))
    for _, opening in (doorway for part in obstacle.parts for doorway in part.feature.doorways):
        depth = np.where(opening.distance(exits) <= SAME_LEVEL, opening.gap(inside.base, inside.at), depth)
    return np.minimum(depth, passage.inside)
