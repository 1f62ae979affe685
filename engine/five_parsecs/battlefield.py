"""A table as this game sees it."""

import math
from collections.abc import Collection, Iterator
from functools import cached_property

import numpy as np

from engine.five_parsecs.figures.fighter import Fighter
from engine.five_parsecs.figures.items import Effect
from engine.five_parsecs.figures.profile import Profile
from engine.five_parsecs.firing.view import SIGHT_DEPTH, Eyesight, View
from engine.five_parsecs.options import Options
from engine.play.game import Now
from engine.table.arrays import HAIR, Floats, Ints
from engine.table.contact import CONTACT, touching
from engine.table.footing import BRUSH, Surveyor
from engine.table.pieces import Side, Table
from engine.table.scene import scene_of
from engine.table.stances import Stances
from engine.table.steps import Tariff, Walker

DASH = 2
LEAP = 2
TARIFF = Tariff(door=1, window=2, free_drop=1, difficult_stretch=2, difficult_extra=1)
"""Page 11."""
COMPANY = 3


class Battlefield:
    def __init__(self, table: Table) -> None:
        self.table, self.options = table, Options.of(table)
        self.scene = scene_of(table.terrain)
        self.fighters = [
            Fighter(figure, self.scene.stance(figure), index, Profile.of(figure), self.options)
            for index, figure in enumerate(table.figures)
        ]
        self._ranges: dict[int, Floats] = {}

    @classmethod
    def of(cls, now: Now) -> "Battlefield":
        return cls(now().table)

    def fighter(self, figure_id: str) -> Fighter:
        figure = self.table.figure(figure_id)
        return next(fighter for fighter in self.fighters if fighter.figure is figure)

    def side(self, side: Side) -> list[Fighter]:
        return [fighter for fighter in self.fighters if fighter.figure.side == side]

    def opponents(self, fighter: Fighter) -> list[Fighter]:
        """Nearest first."""
        nearest_first = (self.fighters[index] for index in np.argsort(self.ranges(fighter), kind="stable"))
        return [other for other in nearest_first if other.opposes(fighter)]

    def within(self, distance: float, fighter: Fighter) -> list[Fighter]:
        """The others of either side."""
        near = np.flatnonzero(self.ranges(fighter) <= distance + HAIR)
        return [self.fighters[index] for index in near if index != fighter.index]

    def near(self, places: Stances, distance: float) -> list[Fighter]:
        """Those who might be within that distance of some place, and perhaps a few more."""
        return [self.fighters[index] for index in places.may_come_within(distance, self.centres, self.reaches)]

    def in_contact(self, fighter: Fighter) -> list[Fighter]:
        near = (other for other in self.within(1, fighter) if other.opposes(fighter))
        return [other for other in near if touching(self.scene, fighter.stance, other.stance)[0]]

    def ranges(self, fighter: Fighter) -> Floats:
        """To each of the fighters."""
        if fighter.index not in self._ranges:
            ranges = self._ranges[fighter.index] = np.empty(len(self.fighters))
            for indices, bodies in self._everyone:
                ranges[indices] = fighter.stance.range_to(bodies)
        return self._ranges[fighter.index]

    def alike(self, fighters: Collection[Fighter]) -> Iterator[tuple[Ints, Stances]]:
        """Their indices and places, in batches of one shape and size."""
        batches: dict[object, list[Fighter]] = {}
        for fighter in fighters:
            batches.setdefault((fighter.stance.base, fighter.stance.height), []).append(fighter)
        for batch in batches.values():
            indices = np.array([fighter.index for fighter in batch])
            yield indices, batch[0].stance.elsewhere(self.centres[indices], self._feet[indices])

    def effects(self, effect: Effect) -> Floats:
        """For each of the fighters, and last for nobody."""
        return np.array([*(fighter.profile.effect(effect) for fighter in self.fighters), 0])

    def speed(self, fighter: Fighter) -> float:
        profile = fighter.profile
        speed = profile.speed + profile.effect("speed")
        if profile.effect("speed_when_alone") and all(map(fighter.opposes, self.within(COMPANY, fighter))):
            speed += profile.effect("speed_when_alone")
        step = 0.5 if self.options.half_speed else 1
        return max(0, math.floor(speed / step) * step) * (2 if profile.boosted else 1)

    def eyesight(self, watcher: Fighter) -> Eyesight:
        options, profile = self.options, watcher.profile
        is_limited = options.visibility and not (options.darkness and profile.effect("night_sight"))
        return Eyesight(
            depth=SIGHT_DEPTH + profile.effect("sight_depth"),
            own_terrain=3 if options.wide_exemption else 1,
            own_terrain_covers=options.own_terrain_covers,
            past_individuals=options.see_past_individuals,
            limit=options.visibility + profile.effect("visibility") if is_limited else math.inf,
        )

    def view(self, watcher: Fighter, targets: Stances) -> View:
        return View(self.scene, watcher.stance, targets, self.eyesight(watcher))

    def surveyor(self, mover: Fighter, keeping_clear_of: Collection[Fighter] = ()) -> Surveyor:
        wary = {other.index for other in keeping_clear_of}
        others = [
            (other.stance, (CONTACT + BRUSH) * (other.index in wary)) for other in self.fighters if other is not mover
        ]
        return Surveyor(self.scene, self.table.size, mover.stance, others, LEAP)

    def walker(self, mover: Fighter, allowance: float, *quarries: Fighter) -> Walker:
        """Touching an opponent starts a Brawl, so routes stay out of contact with all but the quarries."""
        avoided = [other for other in self.fighters if other.opposes(mover) and other not in quarries]
        return Walker(self.surveyor(mover, avoided), TARIFF, allowance)

    @cached_property
    def centres(self) -> Floats:
        return np.array([fighter.figure.at for fighter in self.fighters]).reshape(-1, 2)

    @cached_property
    def reaches(self) -> Floats:
        return np.array([fighter.stance.base.reach for fighter in self.fighters])

    @cached_property
    def _feet(self) -> Floats:
        return np.array([fighter.stance.feet[0] for fighter in self.fighters])

    @cached_property
    def _everyone(self) -> list[tuple[Ints, Stances]]:
        return list(self.alike(self.fighters))
