"""Works out sight and cover from terrain (page 8), for the overlays, shots and the AI alike."""

import math
from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np

from engine.table.arrays import EPSILON, NOTHING, Bools, Floats, Ints, cross, direction, left_of
from engine.table.contact import CONTACT
from engine.table.features import SAME_LEVEL, Feature
from engine.table.lines import Lines, Passage
from engine.table.scene import Scene
from engine.table.shapes import Base, Outline
from engine.table.sight import look, measure_hidden_share
from engine.table.sight_causes import SightCauses
from engine.table.stances import Stances

SIGHT_DEPTH = 3
MIN_HIDDEN_SHARE = 0.05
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
        self.sight_rules = sight_rules
        self._firers, self._targets = firers.paired_with(targets)
        count = len(self._firers)
        self.blocked, self.covered, self.ignored = SightCauses(count), SightCauses(count), SightCauses(count)

        self.blocked.note(
            np.flatnonzero(firers.range_to(targets) > sight_rules.limit + EPSILON), Cause.BEYOND_VISIBILITY, NOTHING
        )

        self._own, self._gives_no_cover = np.zeros((2, count, len(scene.features)), dtype=bool)
        for index in scene.near(firers, sight_rules.own_terrain):
            footprint = scene.features[index].footprint
            self._own[:, index] = self._is_close(footprint, firers)
            if self._own[:, index].any() and not sight_rules.own_terrain_covers:
                self._gives_no_cover[:, index] = self._own[:, index] & ~self._is_close(footprint, targets)
        for index in scene.near(targets, CONTACT):
            self._judge_standing(index, scene.features[index], firers, targets)

        sight = look(scene, firers, targets)
        unseen = np.flatnonzero(~sight.seen)
        self.blocked.note(unseen, Cause.HIDDEN, sight.hider[unseen])
        seen = np.flatnonzero(sight.seen)
        lines = sight.line[seen]
        for index, rows, passage in lines.passages(scene):
            self._judge_crossing(index, scene.features[index], seen[rows], lines[rows], passage)
        if len(rest := np.flatnonzero(~(self.blocked.found | self.covered.found))):
            share, hider = measure_hidden_share(
                scene, self._firers[rest], self._targets[rest], self._gives_no_cover[rest], MIN_HIDDEN_SHARE
            )
            partly = share >= MIN_HIDDEN_SHARE
            self.covered.note(rest[partly], Cause.PARTLY_HIDDEN, hider[partly], share[partly])

        self.sight: Bools = ~self.blocked.found
        self.cover: Bools = self.sight & self.covered.found

    def _judge_standing(self, index: int, feature: Feature, firers: Stances, targets: Stances) -> None:
        """Record the cover that targets get from standing in a piece or at its corner."""
        if feature.kind in ("area", "interior"):
            inside = np.broadcast_to(feature.encloses(targets.at, targets.feet), len(self._targets))
            if feature.kind == "interior":
                same_room = inside & feature.encloses(firers.at, firers.feet)
                self._gives_no_cover[same_room, index] = True
                inside = inside & ~same_room
            self.covered.note(np.flatnonzero(inside), Cause.STANDS_IN, index)
        elif feature.kind == "block" and not feature.slope:
            close = feature.footprint.gap(targets.base, targets.at, within=CONTACT) <= CONTACT + EPSILON
            close &= (targets.feet < feature.top - SAME_LEVEL) & (targets.heads > feature.bottom)
            if close.any():
                gaps = targets.base.gap(Base(), feature.corners(CORNER_TURN) - targets.at[close, None])
                close[close] = (gaps <= CONTACT + EPSILON).any(axis=1)
                self.covered.note(np.flatnonzero(np.broadcast_to(close, len(self._targets))), Cause.AT_CORNER, index)

    def _judge_crossing(self, index: int, feature: Feature, rows: Ints, lines: Lines, passage: Passage) -> None:
        """Record what crossing a piece does to each line. The piece is cover, and sight ends 3" beyond it."""
        firers, targets = self._firers[rows], self._targets[rows]
        own, gives_no_cover = self._own[rows, index], self._gives_no_cover[rows, index]
        if feature.kind == "area":
            deep = passage.inside > self.sight_rules.depth + EPSILON
            self.blocked.note(rows[deep], Cause.DEEP_INSIDE, index, passage.inside[deep])
            crossing, cause = passage.enters, Cause.FAR_PAST_EDGE
            gives_no_cover = own & (not self.sight_rules.own_terrain_covers)
        elif feature.kind == "interior":
            crossing, cause = passage.boundary, Cause.FAR_BEYOND
            own = np.where(
                feature.encloses(firers.at, firers.feet), self._at_the_opening(feature, firers, lines, crossing), own
            )
            gives_no_cover = gives_no_cover & own
        else:
            crossing, cause = passage.leaves, Cause.FAR_BEYOND

        crosses = np.isfinite(crossing) & ~_stands_on(feature, firers) & ~_stands_on(feature, targets)
        beyond = lines.length - crossing
        too_far = crosses & ~own & (beyond > self.sight_rules.depth + EPSILON)
        if feature.kind == "individual" and self.sight_rules.past_individuals:
            too_far &= _fills_the_corridor(feature, firers, targets)
        self.blocked.note(rows[too_far], cause, index, beyond[too_far])
        self.covered.note(rows[crosses & ~gives_no_cover], Cause.BEHIND, index)
        self.ignored.note(rows[crosses & gives_no_cover], Cause.OWN_TERRAIN, index)

    def _is_close(self, outline: Outline, stances: Stances) -> Bools:
        limit = self.sight_rules.own_terrain + EPSILON
        return outline.gap(stances.base, stances.at, within=limit) <= limit

    def _at_the_opening(self, feature: Feature, firers: Stances, lines: Lines, crossing: Floats) -> Bools:
        """Say whether each firer indoors is close to the place where its line leaves the building."""
        at_it = crossing <= self.sight_rules.own_terrain + EPSILON
        exits = lines.point(np.where(np.isfinite(crossing), crossing, 0))
        for _, opening in feature.doorways:
            at_it |= (opening.distance(exits) <= SAME_LEVEL) & self._is_close(opening, firers)
        return at_it


def _stands_on(feature: Feature, stances: Stances) -> Bools:
    if feature.kind not in ("block", "interior"):
        return np.zeros(len(stances), dtype=bool)
    if feature.slope:
        return feature.footprint.contains(stances.at)
    return (stances.feet >= feature.top - SAME_LEVEL) & (feature.footprint.gap(stances.base, stances.at, 0) < 0)


def _fills_the_corridor(feature: Feature, firers: Stances, targets: Stances) -> Bools:
    """Say whether the piece reaches across both of the outermost lines from one base to the other."""
    left = left_of(direction(targets.at - firers.at))
    reaches = []
    for side in (1, -1):
        start, end = (each.at + side * left * each.base.extent(left)[:, None] for each in (firers, targets))
        reaches.append(
            (side * cross((end - start)[:, None], feature.footprint.starts - start[:, None]) >= 0).any(axis=1)
        )
    return np.asarray(reaches[0] & reaches[1])
