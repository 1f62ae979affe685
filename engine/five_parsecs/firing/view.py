"""Sight and cover from terrain (page 8). The overlay, the shot and the AI all ask here."""

import math
from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np

from engine.table.arrays import HAIR, NOTHING, Bools, Floats, Ints, cross, direction, left_of
from engine.table.contact import CONTACT
from engine.table.features import SAME_LEVEL, Feature
from engine.table.findings import Finding
from engine.table.lines import Lines, Passage
from engine.table.scene import Scene
from engine.table.shapes import Base, Outline
from engine.table.sight import hiding, look
from engine.table.stances import Stances

SIGHT_DEPTH = 3
SLIVER = 0.05
CORNER_TURN = 30


class Eyesight(NamedTuple):
    """How the rules of sight are read for one watcher."""

    depth: float = SIGHT_DEPTH
    own_terrain: float = 1
    own_terrain_covers: bool = False
    past_individuals: bool = False
    limit: float = math.inf


class Cause(IntEnum):
    NONE = 0
    TOO_MURKY = auto()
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
    """What firers see of targets, pair by pair. A distance exactly at its limit is within it."""

    def __init__(self, scene: Scene, firers: Stances, targets: Stances, eyesight: Eyesight) -> None:
        self.eyesight = eyesight
        self._firers, self._targets = firers.paired_with(targets)
        count = len(self._firers)
        self.blocked, self.sheltered, self.ignored = Finding(count), Finding(count), Finding(count)

        self.blocked.note(np.flatnonzero(firers.range_to(targets) > eyesight.limit + HAIR), Cause.TOO_MURKY, NOTHING)

        self._own, self._no_shelter = np.zeros((2, count, len(scene.features)), dtype=bool)
        for index in scene.near(firers, eyesight.own_terrain):
            footprint = scene.features[index].footprint
            self._own[:, index] = self._is_close(footprint, firers)
            if self._own[:, index].any() and not eyesight.own_terrain_covers:
                self._no_shelter[:, index] = self._own[:, index] & ~self._is_close(footprint, targets)
        for index in scene.near(targets, CONTACT):
            self._judge_standing(index, scene.features[index], firers, targets)

        sight = look(scene, firers, targets)
        unseen = np.flatnonzero(~sight.seen)
        self.blocked.note(unseen, Cause.HIDDEN, sight.hider[unseen])
        seen = np.flatnonzero(sight.seen)
        lines = sight.line[seen]
        for index, rows, passage in lines.passages(scene):
            self._judge_crossing(index, scene.features[index], seen[rows], lines[rows], passage)
        if len(rest := np.flatnonzero(~(self.blocked.found | self.sheltered.found))):
            share, hider = hiding(scene, self._firers[rest], self._targets[rest], self._no_shelter[rest], SLIVER)
            partly = share >= SLIVER
            self.sheltered.note(rest[partly], Cause.PARTLY_HIDDEN, hider[partly], share[partly])

        self.sight: Bools = ~self.blocked.found
        self.cover: Bools = self.sight & self.sheltered.found

    def _judge_standing(self, index: int, feature: Feature, firers: Stances, targets: Stances) -> None:
        """Cover that a target has by where it stands."""
        if feature.kind in ("area", "interior"):
            inside = np.broadcast_to(feature.encloses(targets.at, targets.feet), len(self._targets))
            if feature.kind == "interior":
                same_room = inside & feature.encloses(firers.at, firers.feet)
                self._no_shelter[same_room, index] = True
                inside = inside & ~same_room
            self.sheltered.note(np.flatnonzero(inside), Cause.STANDS_IN, index)
        elif feature.kind == "block" and not feature.slope:
            close = feature.footprint.gap(targets.base, targets.at, within=CONTACT) <= CONTACT + HAIR
            close &= (targets.feet < feature.top - SAME_LEVEL) & (targets.heads > feature.bottom)
            if close.any():
                gaps = targets.base.gap(Base(), feature.corners(CORNER_TURN) - targets.at[close, None])
                close[close] = (gaps <= CONTACT + HAIR).any(axis=1)
                self.sheltered.note(np.flatnonzero(np.broadcast_to(close, len(self._targets))), Cause.AT_CORNER, index)

    def _judge_crossing(self, index: int, feature: Feature, rows: Ints, lines: Lines, passage: Passage) -> None:
        """Sight ends 3" after the line crosses a piece, and until then the piece is cover."""
        firers, targets = self._firers[rows], self._targets[rows]
        own, no_shelter = self._own[rows, index], self._no_shelter[rows, index]
        if feature.kind == "area":
            deep = passage.inside > self.eyesight.depth + HAIR
            self.blocked.note(rows[deep], Cause.DEEP_INSIDE, index, passage.inside[deep])
            crossing, cause = passage.enters, Cause.FAR_PAST_EDGE
            no_shelter = own & (not self.eyesight.own_terrain_covers)
        elif feature.kind == "interior":
            crossing, cause = passage.boundary, Cause.FAR_BEYOND
            own = np.where(
                feature.encloses(firers.at, firers.feet), self._at_the_opening(feature, firers, lines, crossing), own
            )
            no_shelter = no_shelter & own
        else:
            crossing, cause = passage.leaves, Cause.FAR_BEYOND

        crosses = np.isfinite(crossing) & ~_stands_on(feature, firers) & ~_stands_on(feature, targets)
        beyond = lines.length - crossing
        too_far = crosses & ~own & (beyond > self.eyesight.depth + HAIR)
        if feature.kind == "individual" and self.eyesight.past_individuals:
            too_far &= _fills_the_corridor(feature, firers, targets)
        self.blocked.note(rows[too_far], cause, index, beyond[too_far])
        self.sheltered.note(rows[crosses & ~no_shelter], Cause.BEHIND, index)
        self.ignored.note(rows[crosses & no_shelter], Cause.OWN_TERRAIN, index)

    def _is_close(self, outline: Outline, stances: Stances) -> Bools:
        limit = self.eyesight.own_terrain + HAIR
        return outline.gap(stances.base, stances.at, within=limit) <= limit

    def _at_the_opening(self, feature: Feature, firers: Stances, lines: Lines, crossing: Floats) -> Bools:
        """Whether a firer indoors is close to the place where the line leaves the building."""
        at_it = crossing <= self.eyesight.own_terrain + HAIR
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
    """Whether it reaches across both of the outermost lines from one base to the other."""
    left = left_of(direction(targets.at - firers.at))
    reaches = []
    for side in (1, -1):
        start, end = (each.at + side * left * each.base.extent(left)[:, None] for each in (firers, targets))
        reaches.append(
            (side * cross((end - start)[:, None], feature.footprint.starts - start[:, None]) >= 0).any(axis=1)
        )
    return np.asarray(reaches[0] & reaches[1])
