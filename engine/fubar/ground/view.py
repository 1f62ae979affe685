"""Sight and cover between figures (Line of Sight; Cover and Terrain). Shots, maps and the AI all use this."""

from collections.abc import Sequence
from enum import IntEnum, auto

import numpy as np

from engine.fubar.ground.grades import GRADES, MODERATE, modifier_of
from engine.play.wording import listed
from engine.squads.troops import SquadCombatant
from engine.table.arrays import EPSILON, NOTHING, Bools, Ints
from engine.table.features import SAME_LEVEL, Feature
from engine.table.lines import Lines
from engine.table.scene import Scene
from engine.table.screens import screening
from engine.table.sight import look, measure_hidden_share
from engine.table.sight_causes import SightCauses
from engine.table.stances import Stances

EDGE, INSIDE = 2, 6
"""Sight goes EDGE inches into or out of an area, and INSIDE inches between two figures in one."""
BEHIND, OWN, SHARED = 2, 2, 1
"""A solid piece covers a target up to BEHIND inches behind it.

It does not if the firer is within OWN inches of it, unless the target is within SHARED inches.
"""
MIN_HIDDEN_SHARE = 0.05
MAX_HIDERS = 3
ANY_HEIGHT = -1000, 1000
ROUNDING = 1e-3


class Cause(IntEnum):
    NONE = 0
    HIDDEN = auto()
    THROUGH = auto()
    TOO_DEEP = auto()
    TOO_FAR_INSIDE = auto()


WORDINGS = {
    Cause.HIDDEN: "Hidden by {thing}.",
    Cause.THROUGH: "Out of sight: the line passes right through {thing}.",
    Cause.TOO_DEEP: f'Out of sight: the line runs {{amount:.1f}}" inside {{thing}}, and sight ends at {EDGE}".',
    Cause.TOO_FAR_INSIDE: f'Out of sight: within {{thing}}, sight ends at {INSIDE}".',
}


class View:
    """The sight and cover of each pair of firer and target.

    Obstacles are numbered with the scene's features first and the hulls after them.
    """

    def __init__(
        self, scene: Scene, firers: Stances, targets: Stances, hulls: Sequence[SquadCombatant], *, best_only: bool
    ) -> None:
        self._scene, self._hulls = scene, hulls
        self._firers, self._targets = firers, targets = firers.paired_with(targets)
        self._blocked = SightCauses(len(firers))
        self._covers: Bools = np.zeros((len(firers), len(scene.features) + len(hulls)), dtype=bool)
        self._grades = np.array([*(modifier_of(each.piece) for each in scene.features), *[MODERATE] * len(hulls)], int)
        self.range = firers.range_to(targets)

        sight, lines, is_own = look(scene, firers, targets), Lines.between(firers, targets), self._own_solids()
        self._blocked.note(np.flatnonzero(~sight.seen), Cause.HIDDEN, sight.hider[~sight.seen])
        for index, rows in lines.near(scene.centres, scene.reaches + targets.base.reach):
            feature = scene.features[index]
            if feature.kind in ("area", "interior"):
                self._judge_inside(rows, index, feature, (lines if feature.kind == "area" else sight.line)[rows])
            if feature.is_solid and not feature.slope:
                self._judge_behind(rows := rows[~is_own[rows, index]], index, feature, lines[rows])
        for index, hull in enumerate(hulls, len(scene.features)):
            self._judge_hull(index, hull.stance, lines)
        self._judge_hiding(np.flatnonzero(~self._blocked.found), is_own)

        hidden = np.flatnonzero(self._blocked.feature != NOTHING)
        self._covers[hidden, self._blocked.feature[hidden]] = True
        self.sight: Bools = ~self._blocked.found
        each = self._covers * self._grades
        self.cover: Ints = each.max(axis=1, initial=0) if best_only else each.sum(axis=1)
        """The amount that cover adds to the number to hit. For a target out of sight, what hides it counts."""

    def why(self, row: int) -> str:
        if not self.sight[row]:
            thing = self._name(int(self._blocked.feature[row]))
            return WORDINGS[Cause(self._blocked.cause[row])].format(thing=thing, amount=self._blocked.amount[row])
        things = np.flatnonzero(self._covers[row] * self._grades).tolist()
        words = [f"{self._name(each)} ({[*GRADES][self._grades[each]]})" for each in things]
        return f"Cover from {listed(words)}." if words else "In the open."

    def _name(self, thing: int) -> str:
        hull = thing - len(self._scene.features)
        return self._hulls[hull].label if hull >= 0 else f"the {'terrain' if thing < 0 else self._scene.label(thing)}"

    def _own_solids(self) -> Bools:
        """Return whether the firer is at each feature while the target is not. The shape is (pairs, features)."""
        firers, targets, is_own = self._firers, self._targets, np.zeros_like(self._covers)
        for index in self._scene.near(firers, OWN):
            outline = self._scene.features[index].footprint
            is_own[:, index] = outline.gap(firers.base, firers.at, within=OWN + ROUNDING) <= OWN + ROUNDING
            is_own[:, index] &= outline.gap(targets.base, targets.at, within=OWN) > SHARED + ROUNDING
        return is_own

    def _judge_inside(self, rows: Ints, index: int, feature: Feature, lines: Lines) -> None:
        firer_in, target_in = (
            feature.encloses(each.at[rows], each.feet[rows]) for each in (self._firers, self._targets)
        )
        heights = (feature.bottom, feature.top) if feature.kind == "area" else ANY_HEIGHT
        depth = lines.through(feature.footprint, *heights).inside
        faults = {
            Cause.THROUGH: ~(firer_in | target_in) & (depth > EPSILON) & (feature.kind == "area"),
            Cause.TOO_DEEP: (firer_in != target_in) & (depth > EDGE + ROUNDING),
            Cause.TOO_FAR_INSIDE: firer_in & target_in & (self.range[rows] > INSIDE + ROUNDING),
        }
        for cause, is_so in faults.items():
            self._blocked.note(rows[is_so], cause, index, depth[is_so])
        self._covers[rows[target_in], index] = True

    def _judge_behind(self, rows: Ints, index: int, feature: Feature, lines: Lines) -> None:
        targets = self._targets[rows]
        shelters = feature.footprint.gap(targets.base, targets.at, within=BEHIND + ROUNDING) <= BEHIND + ROUNDING
        shelters &= (feature.top > targets.feet + SAME_LEVEL) & (feature.bottom < targets.heads)
        if shelters.any():
            near = np.flatnonzero(shelters)
            self._covers[rows[near[lines[near].through(feature.bulk, *ANY_HEIGHT).happens]], index] = True

    def _judge_hull(self, index: int, hull: Stances, lines: Lines) -> None:
        screen = screening(self._firers, self._targets, [hull], np.full((len(self._firers), 2), NOTHING))
        self._blocked.note(np.flatnonzero(screen.is_hidden), Cause.HIDDEN, index)
        rows = np.flatnonzero(screen.is_partly_hidden | lines.meet(hull))
        if len(rows):
            to_firer, to_target = (each[rows].gap_to(hull) - ROUNDING for each in (self._firers, self._targets))
            shelters = screen.is_partly_hidden[rows] | (to_target <= BEHIND)
            self._covers[rows, index] = shelters & ((to_firer > OWN) | (to_target <= SHARED))

    def _judge_hiding(self, rows: Ints, is_own: Bools) -> None:
        """Count as cover the solid piece that hides most of the target, then the next that hides most, and so on."""
        for _ in range(MAX_HIDERS * bool(self._scene.features)):
            if len(rows):
                counted = (self._covers | is_own)[rows]
                share, hider = measure_hidden_share(
                    self._scene, self._firers[rows], self._targets[rows], counted, MIN_HIDDEN_SHARE
                )
                is_partly_hidden = (share >= MIN_HIDDEN_SHARE) & (hider != NOTHING)
                rows = rows[is_partly_hidden]
                self._covers[rows, hider[is_partly_hidden]] = True
