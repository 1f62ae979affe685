"""Sight and cover from terrain and figures (pages 30 to 32). Shots, maps and the AI all use this."""

import math
from collections.abc import Sequence
from enum import IntEnum, auto
from functools import cached_property, partial

import numpy as np
import shapely

from engine.play.wording import how_hidden
from engine.table.arrays import EPSILON, NOTHING, Bools, Floats, Ints, direction, left_of, segment_distance
from engine.table.features import Feature
from engine.table.lines import ANY_HEIGHT, Lines
from engine.table.scene import Scene
from engine.table.sight.causes import SightCauses
from engine.table.sight.eye_view import EyeView, eye_view
from engine.table.sight.hiders import AreaRule, Blocking, Hiders
from engine.table.sight.shadows import is_parted_by
from engine.table.sight.visibility import SLIVER, Sight
from engine.table.stances import Stances
from engine.table.terrain import Opening
from engine.tactics.ground.openings import opening_on
from engine.tactics.options import Options
from engine.tactics.terrain_fields import Fog
from engine.tactics.troops.combatant import Combatant

SIGHT_DEPTH = 2
WALL_COVER = 3
CLOSE = 1
ACROSS_A_BASE = np.linspace(-1, 1, 5)
HIGHER = 1
"""The difference in height that makes high ground."""


class Cause(IntEnum):
    """The reason for lost sight or for cover."""

    NONE = 0
    HIDDEN = auto()
    TOO_DEEP = auto()
    INSIDE = auto()
    THROUGH = auto()
    BEHIND_A_WALL = auto()
    PARTLY_HIDDEN = auto()
    BEHIND_SCATTER = auto()


WORDINGS = {
    Cause.NONE: "In the open.",
    Cause.HIDDEN: "Hidden by {hider}.",
    Cause.TOO_DEEP: 'Out of sight: every line runs more than {amount:g}" through area terrain, such as {hider}.',
    Cause.INSIDE: "In cover, inside {hider}.",
    Cause.THROUGH: "In cover: the line passes through {hider}.",
    Cause.BEHIND_A_WALL: 'In cover, {amount:.1f}" behind {hider}.',
    Cause.PARTLY_HIDDEN: "In cover: {how_hidden} by {hider}.",
    Cause.BEHIND_SCATTER: "In cover, right behind {hider}.",
}


def hiders_of(scene: Scene, options: Options, figures: Sequence[Combatant] = ()) -> Hiders:
    """Return what can hide a target. Scatter never denies sight, and a hull is like a block."""
    infantry = Blocking.CENTRE_LINE if options.centre_line_blocks else Blocking.SOLID
    blocking = [Blocking.SOLID if each.is_a_vehicle else infantry for each in figures]
    return Hiders(
        scene, figures, blocking, Blocking.NEVER, AreaRule(partial(_sight_depth, options), is_seen_over=False)
    )


def _sight_depth(options: Options, area: Feature) -> float:
    if area.kind == "area":
        return SIGHT_DEPTH * options.scale
    return 0 if Fog.of(area.piece).fog else math.inf


class View:
    """The sight and cover of each pair of firer and target. A distance exactly at its limit is within it."""

    def __init__(
        self, hiders: Hiders, firers: Stances, targets: Stances, options: Options, ignored: Bools | None = None
    ) -> None:
        self._sight = sight = Sight(hiders, firers, targets, ignored)
        self._scene, self._options = hiders.scene, options
        self._firers, self._targets, count = sight.viewers, sight.targets, len(sight.seen)
        self._sheltered = SightCauses(count)
        self.has_a_wall: Bools = np.zeros(count, dtype=bool)
        self.hides_legs: Bools = np.zeros(count, dtype=bool)

        seen = np.flatnonzero(sight.seen)
        self._judge_standing(seen)
        self._judge_crossings(seen)
        self._judge_hiding(seen)
        self.sight: Bools = sight.seen
        self.cover: Bools = self._sheltered.found

    @cached_property
    def scatter(self) -> Ints:
        """The piece that would deflect a shot."""
        scatter, seen = np.full(len(self.sight), NOTHING), np.flatnonzero(self.sight)
        share, piece, _ = self._sight.hidden(seen, self._counted(seen) & self._is_scatter)
        scatter[seen] = np.where(share >= SLIVER, piece, NOTHING)
        return scatter

    @cached_property
    def _is_scatter(self) -> Bools:
        return self._sight.hiders.mask(self._scene.kinds == "individual", False)

    def why(self, row: int) -> str:
        if self.sight[row]:
            cause, hider = Cause(self._sheltered.cause[row]), int(self._sheltered.hider[row])
            amount = max(float(self._sheltered.amount[row]), 0)
        else:
            hider, amount = int(self._sight.hider[row]), SIGHT_DEPTH * self._options.scale
            is_an_area = 0 <= hider < len(self._scene.kinds) and self._scene.kinds[hider] == "area"
            cause = Cause.TOO_DEEP if is_an_area else Cause.HIDDEN
        return WORDINGS[cause].format(
            hider=self._sight.hiders.name(hider), amount=amount, how_hidden=how_hidden(amount)
        )

    def eye_view(self, row: int) -> EyeView:
        return eye_view(self._sight, row, self._counted(np.array([row]))[0])

    def opening(self, row: int) -> Opening | None:
        """Return the door or window of the firer's building that its clear line passes through."""
        firer, lines = self._firers[row : row + 1], self._sight.clear_line
        return opening_on(self._scene, firer, shapely.LineString([lines.start[row], lines.end[row]]))

    def _judge_standing(self, rows: Ints) -> None:
        firers, targets = self._firers[rows], self._targets[rows]
        for obstacle in self._scene.obstacles_near(targets, 0):
            if obstacle.kind == "area":
                inside = obstacle.outline.contains(targets.at)
            elif obstacle.kind == "interior":
                inside = obstacle.covers_inside(firers, targets)
            else:
                continue
            self._sheltered.note(rows[inside], Cause.INSIDE, obstacle.nearest(targets.at[inside]))

    def _judge_crossings(self, seen: Ints) -> None:
        """Note cover from the areas and walls that the centre line crosses. The firer's own area gives none."""
        lines = self._sight.centre_line[seen]
        for obstacle, near in self._scene.obstacles_on(lines):
            rows = seen[near]
            if obstacle.kind == "area":
                rows = rows[lines[near].through(obstacle.outline, *ANY_HEIGHT).happens]
                rows = rows[~obstacle.outline.contains(self._firers.at[rows])]
                self._sheltered.note(rows, Cause.THROUGH, obstacle.nearest(self._targets.at[rows]))
            elif obstacle.kind == "linear" or obstacle.is_uneven:
                for behind, wall, gap, top in obstacle.shelters(
                    lines[near], self._targets[rows], self._wall_cover(rows)
                ):
                    self._sheltered.note(rows[behind], Cause.BEHIND_A_WALL, wall, gap)
                    self.has_a_wall[rows[behind]] = True
                    height = top - self._targets.feet[rows[behind]]
                    self.hides_legs[rows[behind]] |= height >= self._targets.height / 2

    def _judge_hiding(self, seen: Ints) -> None:
        """Note cover from being partly hidden."""
        sight, is_scatter, rows = self._sight, self._is_scatter, seen[~self._sheltered.found[seen]]
        share, hider, _ = sight.hidden(rows, self._counted(rows))
        self.hides_legs[rows[share >= 0.5]] = True
        rows, hider, share = rows[partly := share >= SLIVER], hider[partly], share[partly]
        self.has_a_wall[rows] = sight.hiders.mask(self._scene.kinds == "linear", False)[hider]
        self._sheltered.note(rows[is_scatter[hider]], Cause.BEHIND_SCATTER, hider[is_scatter[hider]])
        self._sheltered.note(rows, Cause.PARTLY_HIDDEN, hider, share)

    def _counted(self, rows: Ints) -> Bools:
        """Mark what gives cover by hiding part of the target, by row and hider.

        Scatter and walls that can be seen across count only near the target, and infantry never does.
        """
        scene, hiders, firers, targets = self._scene, self._sight.hiders, self._firers[rows], self._targets[rows]
        is_tall = scene.tops >= np.maximum(firers.eyes, targets.heads)[:, None] - EPSILON
        counts = np.where(scene.kinds == "linear", is_tall, scene.kinds != "individual")
        for obstacle in scene.obstacles_near(targets, WALL_COVER):
            if obstacle.kind == "linear":
                counts[:, obstacle.indices] |= obstacle.is_within(self._wall_cover(rows), targets)[:, None]
            elif obstacle.kind == "individual":
                counts[:, obstacle.indices] = obstacle.is_within(CLOSE * self._options.scale, targets)[:, None]
        for number, feature in enumerate(scene.features):
            if feature.is_uneven:
                counts[:, number] = _is_cover(feature, firers, targets, self._wall_cover(rows))
        for obstacle in scene.obstacles_near(firers, 0):
            if obstacle.kind == "area":
                counts[:, obstacle.indices] = ~obstacle.outline.contains(firers.at)[:, None]
        for index in np.flatnonzero(scene.kinds == "field"):
            counts[:, index] = Fog.of(scene.features[index].piece).fog
        return hiders.mask(counts, [isinstance(each, Combatant) and each.is_a_vehicle for each in hiders.bodies])

    def _wall_cover(self, rows: Ints) -> Floats:
        """Return how near a wall each target must be to have its cover."""
        is_from_above = self._firers.feet[rows] - self._targets.feet[rows] >= HIGHER - EPSILON
        return np.asarray(np.where(is_from_above | self._options.close_walls, CLOSE, WALL_COVER) * self._options.scale)


def _is_cover(ruin: Feature, firers: Stances, targets: Stances, near: Floats) -> Bools:
    """Tell whether an uneven piece is cover if it hides part of the target.

    It is by a floor, by a wall between the two that is too tall to see across, or by a lower one near the target.
    """
    counts, width = np.zeros(len(firers), dtype=bool), max(firers.base.reach, targets.base.reach)
    rows = np.flatnonzero(segment_distance(ruin.bulk.centre, firers.at, targets.at) <= ruin.bulk.reach + width)
    for z in ruin.levels[1:]:
        counts[rows] |= is_parted_by(z, firers.eyes[rows], targets.feet[rows], targets.height)
    rows = np.repeat(rows, len(ACROSS_A_BASE))
    firers, targets = firers[rows], targets[rows]
    left = left_of(direction(targets.at - firers.at))
    aside = np.resize(ACROSS_A_BASE, len(rows))[:, None] * left
    start, end = (each.at + aside * each.base.extent(left)[:, None] for each in (firers, targets))
    lines, tall = Lines.of(start, end, firers, targets), np.maximum(firers.eyes, targets.heads) - EPSILON
    for section in ruin.sections if len(rows) else ():
        top = lines.top_crossed(section)
        crossed = np.flatnonzero(np.isfinite(top))
        is_near = section.side.gap(targets.base, targets.at[crossed]) <= near[rows[crossed]] + EPSILON
        counts[rows[crossed[is_near | (top >= tall)[crossed]]]] = True
    return counts
