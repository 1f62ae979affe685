"""Answers this game's questions about a table: ranges, speeds, sight and routes."""

import math
from collections.abc import Collection, Iterator
from functools import cached_property

import numpy as np

from engine.five_parsecs.figures.combatant import Combatant
from engine.five_parsecs.figures.items import Effect
from engine.five_parsecs.figures.profile import Profile
from engine.five_parsecs.firing.view import SIGHT_DEPTH, SightRules, View
from engine.five_parsecs.options import Options
from engine.play.game import Now
from engine.table.arrays import EPSILON, Floats, Ints
from engine.table.contact import touching
from engine.table.footing import BRUSH, FloorFinder
from engine.table.grouping import grouped
from engine.table.pieces import Side, Table
from engine.table.scene import scene_of
from engine.table.shapes import CONTACT
from engine.table.sight.hiders import Blocking, Hiders
from engine.table.stances import Stances
from engine.table.steps import MoveCosts, Walker

DASH = 2
LEAP = 2
MOVE_COSTS = MoveCosts(door=1, window=2, free_drop=1, difficult_stretch=2, difficult_extra=1)
"""The costs of moving through terrain (page 11)."""
FRIEND_DISTANCE = 3


class Battlefield:
    def __init__(self, table: Table) -> None:
        self.table, self.options = table, Options.of(table)
        self.scene = scene_of(table.terrain)
        self.combatants = [
            Combatant(figure, self.scene.stance(figure), index, Profile.of(figure), self.options)
            for index, figure in enumerate(table.figures)
        ]
        self._ranges: dict[int, Floats] = {}

    @classmethod
    def of(cls, now: Now) -> "Battlefield":
        return cls(now().table)

    def combatant(self, figure_id: str) -> Combatant:
        figure = self.table.figure(figure_id)
        return next(combatant for combatant in self.combatants if combatant.figure is figure)

    def side(self, side: Side) -> list[Combatant]:
        return [combatant for combatant in self.combatants if combatant.side == side]

    def waiting(self, side: Side) -> list[Combatant]:
        """List a side's figures that have not yet acted in this round."""
        return [combatant for combatant in self.side(side) if not combatant.profile.acted]

    def opponents(self, combatant: Combatant) -> list[Combatant]:
        """List the figure's opponents, nearest first."""
        nearest_first = (self.combatants[index] for index in np.argsort(self.ranges(combatant), kind="stable"))
        return [other for other in nearest_first if other.opposes(combatant)]

    def within(self, distance: float, combatant: Combatant) -> list[Combatant]:
        """List the other figures of either side that are within the distance."""
        near = np.flatnonzero(self.ranges(combatant) <= distance + EPSILON)
        return [self.combatants[index] for index in near if index != combatant.index]

    def near(self, places: Stances, distance: float) -> list[Combatant]:
        """List every figure that is within the distance of any of the places. The list may hold a few that are not."""
        return [self.combatants[index] for index in places.may_come_within(distance, self.centres, self.reaches)]

    def in_contact(self, combatant: Combatant) -> list[Combatant]:
        near = (other for other in self.within(1, combatant) if other.opposes(combatant))
        return [other for other in near if touching(self.scene, combatant.stance, other.stance)[0]]

    def ranges(self, combatant: Combatant) -> Floats:
        """Return the range to every figure, in the order of `combatants`."""
        if combatant.index not in self._ranges:
            ranges = self._ranges[combatant.index] = np.empty(len(self.combatants))
            for indices, bodies in self._batches:
                ranges[indices] = combatant.stance.range_to(bodies)
        return self._ranges[combatant.index]

    def batches_by_shape(self, combatants: Collection[Combatant]) -> Iterator[tuple[Ints, Stances]]:
        """Group figures by base and height, and yield each group's indices and stances."""
        for batch in grouped(combatants, lambda each: (each.stance.base, each.stance.height)):
            yield np.array([each.index for each in batch]), Stances.joined([each.stance for each in batch])

    def effects(self, effect: Effect) -> Floats:
        """Return every figure's amount of an effect, with a final 0 that the index NOTHING selects."""
        return np.array([*(combatant.profile.effect(effect) for combatant in self.combatants), 0])

    def speed(self, combatant: Combatant) -> float:
        profile = combatant.profile
        speed = profile.speed + profile.effect("speed")
        if profile.effect("speed_when_alone") and all(map(combatant.opposes, self.within(FRIEND_DISTANCE, combatant))):
            speed += profile.effect("speed_when_alone")
        step = 0.5 if self.options.half_speed else 1
        return max(0, math.floor(speed / step) * step) * (2 if profile.boosted else 1)

    def sight_rules(self, viewer: Combatant) -> SightRules:
        options, profile = self.options, viewer.profile
        is_limited = options.visibility and not (options.darkness and profile.effect("night_sight"))
        return SightRules(
            depth=SIGHT_DEPTH + profile.effect("sight_depth"),
            own_terrain=3 if options.wide_exemption else 1,
            own_terrain_covers=options.own_terrain_covers,
            past_individuals=options.see_past_individuals,
            limit=options.visibility + profile.effect("visibility") if is_limited else math.inf,
        )

    def view(self, viewer: Combatant, targets: Stances) -> View:
        return View(self.scene, viewer.stance, targets, self.sight_rules(viewer))

    @cached_property
    def crowd(self) -> Hiders:
        """The figures by themselves, which can obscure a target but never deny sight."""
        return Hiders(scene_of(()), self.combatants, Blocking.NEVER)

    def floor_finder(self, mover: Combatant, keeping_clear_of: Collection[Combatant] = ()) -> FloorFinder:
        avoided = {other.index for other in keeping_clear_of}
        others = [
            (other.stance, CONTACT + BRUSH if other.index in avoided else 0)
            for other in self.combatants
            if other is not mover
        ]
        return FloorFinder(self.scene, self.table.size, mover.stance, others, LEAP)

    def walker(self, mover: Combatant, allowance: float, *targets: Combatant) -> Walker:
        """Make the figure's route finder. Contact starts a Brawl, so it avoids every opponent but the targets."""
        avoided = [other for other in self.combatants if other.opposes(mover) and other not in targets]
        return Walker(self.floor_finder(mover, avoided), MOVE_COSTS, allowance)

    @cached_property
    def centres(self) -> Floats:
        return np.array([combatant.figure.at for combatant in self.combatants]).reshape(-1, 2)

    @cached_property
    def reaches(self) -> Floats:
        return np.array([combatant.stance.base.reach for combatant in self.combatants])

    @cached_property
    def _batches(self) -> list[tuple[Ints, Stances]]:
        return list(self.batches_by_shape(self.combatants))
