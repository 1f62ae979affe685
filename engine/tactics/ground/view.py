"""Sight and cover from terrain (pages 30 to 32). Shots, maps and the AI all use this."""

from enum import IntEnum, auto

import numpy as np

from engine.table.arrays import EPSILON, NOTHING, Bools, Floats, Ints
from engine.table.features import SAME_LEVEL, Feature
from engine.table.lines import Lines
from engine.table.sight import look, measure_hidden_share
from engine.table.sight_causes import SightCauses
from engine.table.stances import Stances
from engine.tactics.ground.landscape import Landscape
from engine.tactics.options import Options
from engine.tactics.terrain_fields import Fog

SIGHT_DEPTH = 2
WALL_COVER = 3
CLOSE = 1
HIGHER = 1
"""The difference in height that makes high ground."""
MIN_HIDDEN_SHARE = 0.05
ANY_HEIGHT = -1000, 1000


class Cause(IntEnum):
    """The reason for lost sight or for cover. HIDDEN and PARTLY_HIDDEN index the solids, and the rest the scene."""

    NONE = 0
    HIDDEN = auto()
    TOO_DEEP = auto()
    FOG = auto()
    INSIDE = auto()
    THROUGH = auto()
    BEHIND_A_WALL = auto()
    PARTLY_HIDDEN = auto()
    BEHIND_SCATTER = auto()


class View:
    """The sight and cover of each pair of firer and target. A distance exactly at its limit is within it."""

    def __init__(self, land: Landscape, firers: Stances, targets: Stances, options: Options) -> None:
        self._land, self._options = land, options
        self._firers, self._targets = firers, targets = firers.paired_with(targets)
        count = len(firers)
        self.blocked, self.sheltered = SightCauses(count), SightCauses(count)
        self.scatter: Ints = np.full(count, NOTHING)
        """The piece that would deflect a shot."""
        self.has_a_wall: Bools = np.zeros(count, dtype=bool)
        self.hides_legs: Bools = np.zeros(count, dtype=bool)

        sight = look(land.solids, firers, targets)
        self.blocked.note(np.flatnonzero(~sight.seen), Cause.HIDDEN, sight.hider[~sight.seen])
        seen = np.flatnonzero(sight.seen)
        self._judge_depth(seen, sight.line[seen])
        seen = np.flatnonzero(~self.blocked.found)
        self._judge_standing(seen)
        self._judge_crossings(seen, Lines.between(firers[seen], targets[seen]))
        self._judge_hiding(np.flatnonzero(~(self.blocked.found | self.sheltered.found)))
        deflected = np.flatnonzero(self.scatter != NOTHING)
        self.sheltered.note(deflected, Cause.BEHIND_SCATTER, self.scatter[deflected])

        self.sight: Bools = ~self.blocked.found
        self.cover: Bools = self.sight & self.sheltered.found
        self.is_walled_off: Bools = ~sight.seen

    def _judge_depth(self, rows: Ints, lines: Lines) -> None:
        scene, depth = self._land.scene, np.zeros(len(rows))
        for index, near in lines.near(scene.centres, scene.reaches):
            feature = scene.features[index]
            if feature.kind == "area" or Fog.of(feature.piece).fog:
                inside = lines[near].through(feature.footprint, *ANY_HEIGHT).inside
                near, inside = near[inside > EPSILON], inside[inside > EPSILON]
                if feature.kind == "area":
                    depth[near] += inside
                    deep = near[depth[near] > SIGHT_DEPTH * self._options.scale + EPSILON]
                    self.blocked.note(rows[deep], Cause.TOO_DEEP, index, depth[deep])
                    self._judge_area(rows[near], index, feature)
                else:
                    self.blocked.note(rows[near], Cause.FOG, index)

    def _judge_area(self, rows: Ints, index: int, feature: Feature) -> None:
        """Note cover from an area that the line crosses. The firer's own area gives none to a target outside it."""
        is_inside = feature.footprint.contains(self._targets.at[rows])
        self.sheltered.note(rows[is_inside], Cause.INSIDE, index)
        is_own = feature.footprint.gap(self._firers.base, self._firers.at[rows], within=0) <= 0
        self.sheltered.note(rows[~is_own], Cause.THROUGH, index)

    def _judge_standing(self, rows: Ints) -> None:
        firers, targets, scene = self._firers[rows], self._targets[rows], self._land.scene
        for index in scene.near(targets, 0):
            feature = scene.features[index]
            if feature.kind == "area":
                self.sheltered.note(rows[feature.footprint.contains(targets.at)], Cause.INSIDE, index)
            elif feature.kind == "interior":
                indoors = feature.encloses(targets.at, targets.feet) & ~feature.encloses(firers.at, firers.feet)
                self.sheltered.note(rows[indoors], Cause.INSIDE, index)

    def _judge_crossings(self, rows: Ints, lines: Lines) -> None:
        """Note cover from walls and scatter, by how far the target is behind them."""
        scene, options = self._land.scene, self._options
        for index, near in lines.near(scene.centres, scene.reaches):
            feature = scene.features[index]
            if feature.kind not in ("linear", "individual"):
                continue
            near = near[lines[near].through(feature.bulk, *ANY_HEIGHT).happens]
            firers, targets = self._firers[rows[near]], self._targets[rows[near]]
            is_close = (
                (firers.feet - targets.feet >= HIGHER - EPSILON) | options.close_walls | (feature.kind != "linear")
            )
            limit = np.where(is_close, CLOSE, WALL_COVER) * options.scale + EPSILON
            gap = feature.footprint.gap(targets.base, targets.at, within=WALL_COVER + EPSILON)
            shelters = (gap <= limit) & (feature.top > targets.feet + SAME_LEVEL) & (feature.bottom < targets.heads)
            behind = rows[near[shelters]]
            if feature.kind == "linear":
                self.sheltered.note(behind, Cause.BEHIND_A_WALL, index, gap[shelters])
                self.has_a_wall[behind] = True
                self.hides_legs[behind] |= feature.top - targets.feet[shelters] >= targets.height / 2
            else:
                self.scatter[behind] = index

    def _judge_hiding(self, rows: Ints) -> None:
        """Note cover from being partly hidden. A wall that can be seen across counts only by its distance."""
        solids, firers, targets = self._land.solids, self._firers[rows], self._targets[rows]
        if len(rows) and solids.features:
            tops: Floats = np.array([each.top if each.kind == "linear" else np.inf for each in solids.features])
            is_low = tops < np.maximum(firers.eyes, targets.heads)[:, None] - EPSILON
            share, hider = measure_hidden_share(solids, firers, targets, is_low, MIN_HIDDEN_SHARE)
            partly = share >= MIN_HIDDEN_SHARE
            self.sheltered.note(rows[partly], Cause.PARTLY_HIDDEN, hider[partly], share[partly])
            self.hides_legs[rows[share >= 0.5]] = True

    def why(self, row: int) -> str:
        finding = self.sheltered if self.sight[row] else self.blocked
        cause, amount = Cause(finding.cause[row]), float(finding.amount[row])
        if cause == Cause.NONE:
            return "In the open."
        scene = self._land.solids if cause in (Cause.HIDDEN, Cause.PARTLY_HIDDEN) else self._land.scene
        thing = "terrain" if finding.feature[row] == NOTHING else scene.label(finding.feature[row])
        return WORDINGS[cause].format(thing=thing, amount=max(amount, 0))


WORDINGS = {
    Cause.HIDDEN: "Hidden by the {thing}.",
    Cause.TOO_DEEP: 'Out of sight: the line runs {amount:.1f}" through area terrain, as far as the {thing}.',
    Cause.FOG: "Hidden by the {thing}.",
    Cause.INSIDE: "In cover, inside the {thing}.",
    Cause.THROUGH: "In cover: the line passes through the {thing}.",
    Cause.BEHIND_A_WALL: 'In cover, {amount:.1f}" behind the {thing}.',
    Cause.PARTLY_HIDDEN: "In cover: {amount:.0%} of it is hidden by the {thing}.",
    Cause.BEHIND_SCATTER: "In cover, right behind the {thing}.",
}
