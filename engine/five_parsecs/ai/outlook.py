"""What an AI figure can tell about each place that it could move to."""

from functools import cached_property

import numpy as np

from engine.five_parsecs.battlefield import COMPANY, DASH, Battlefield
from engine.five_parsecs.figures.fighter import Fighter
from engine.five_parsecs.firing.aim import Aim, Firer
from engine.placing.candidates import STAY, Candidates, Score
from engine.table.arrays import HAIR, NOTHING, Bools, Floats

WATCHED = 6
"""Places are judged against this many of the nearest opponents. The target is then picked from them all."""
HIDDEN, IN_COVER, EXPOSED = 2, 1, 0


class Outlook(Candidates):
    """Each measure has a value for every candidate place, and is worked out only if a behaviour wants it."""

    def __init__(self, field: Battlefield, actor: Fighter, quarry: Fighter, allowance: float | None = None) -> None:
        self.speed = field.speed(actor)
        if allowance is None:
            allowance = self.speed + (0 if actor.profile.guns else DASH)
        super().__init__(field.walker(actor, allowance, quarry), quarry.stance)
        self.field, self.actor, self.quarry = field, actor, quarry
        others = [other for other in field.opponents(actor) if other is not quarry]
        self._watched = [quarry, *others[: WATCHED - 1]]
        self._firer = Firer(field, actor, self.places, self.moves)

    @cached_property
    def ranges(self) -> Floats:
        """A row for each opponent."""
        return np.array([self.places.range_to(other.stance) for other in self.field.opponents(self.actor)])

    @cached_property
    def advance(self) -> Floats:
        """Inches closer to the quarry. A place that only leads into a dead end gains nothing."""
        ranges = self.places.range_to(self.quarry.stance)
        gained = ranges[STAY] - ranges
        return np.asarray(np.where(self.headway > 0, gained, np.minimum(gained, 0)))

    @cached_property
    def out_of_contact(self) -> Bools:
        return np.asarray(self._firer.brawling == NOTHING)

    @cached_property
    def shelter(self) -> Floats:
        """From each watched opponent, the quarry first. Only terrain counts: nobody shelters behind a friend."""
        views = [self.field.view(other, self.places) for other in self._watched]
        return np.array([np.where(view.sight, np.where(view.cover, IN_COVER, EXPOSED), HIDDEN) for view in views])

    @property
    def in_cover(self) -> Bools:
        return np.asarray(self.shelter[0] != EXPOSED)

    @property
    def cover_scores(self) -> list[Score]:
        """In cover from the quarry, and then from as many others as possible."""
        return [
            Score(self.in_cover, f"It is in cover from {self.quarry.label} there."),
            Score((self.shelter != EXPOSED).sum(axis=0)),
        ]

    @cached_property
    def _shots(self) -> tuple[Floats, Floats]:
        guns = self.actor.profile.guns
        longest = max((gun.range for gun in guns), default=-1)
        to_hit, ranges = [np.full(len(self.places), np.inf)], [np.full(len(self.places), np.inf)]
        for other in self._watched:
            if self.places.range_to(other.stance).min() <= longest + HAIR:
                aim = Aim.at(other, self._firer)
                to_hit.append(np.min([aim.to_hit(gun) for gun in guns], axis=0))
                ranges.append(np.where(np.isfinite(to_hit[-1]), aim.range, np.inf))
        return np.min(to_hit, axis=0), np.min(ranges, axis=0)

    @property
    def to_hit(self) -> Floats:
        """Of the easiest shot; infinite where there is none."""
        return self._shots[0]

    @property
    def has_shot(self) -> Bools:
        return np.isfinite(self.to_hit)

    @property
    def shot_range(self) -> Floats:
        """Of the nearest shot; 0 where there is none."""
        return np.where(self.has_shot, self._shots[1], 0)

    @cached_property
    def company_score(self) -> Score:
        near = np.zeros(len(self.places), dtype=bool)
        for other in self.field.near(self.places, COMPANY):
            if other is not self.actor and not other.opposes(self.actor):
                near |= self.places.range_to(other.stance) <= COMPANY
        return Score(near, f'That keeps it within {COMPANY}" of a friend.')
