"""Measures each place that an AI figure could move to."""

from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np

from engine.five_parsecs.battlefield import DASH, FRIEND_DISTANCE, Battlefield
from engine.five_parsecs.figures.combatant import Combatant
from engine.five_parsecs.firing.aim import Aim, Firer
from engine.placing.candidates import STAY, Candidates, Choice, LazyValues, Score
from engine.placing.margins import Margins, balanced
from engine.placing.shuffles import SHORTEST_PROPER_MOVE, are_shuffles
from engine.table.arrays import EPSILON, NOTHING, Bools, Floats, Ints
from engine.table.stances import Stances

MAX_OPPONENTS_SCORED = 6
"""The number of nearest opponents that places are scored against. The attack still considers every opponent."""
HIDDEN, IN_COVER, EXPOSED = 2, 1, 0


class MoveCandidates(Candidates):
    """The places that an AI figure can move to. Each measure has a value per place, and is computed on first use."""

    def __init__(self, field: Battlefield, actor: Combatant, target: Combatant, allowance: float | None = None) -> None:
        self.speed = field.speed(actor)
        if allowance is None:
            allowance = self.speed + (0 if actor.profile.guns else DASH)
        super().__init__(field.walker(actor, allowance, target), target.stance)
        self.field, self.actor, self.target = field, actor, target
        others = [other for other in field.opponents(actor) if other is not target]
        self._opponents = [target, *others[: MAX_OPPONENTS_SCORED - 1]]
        self._margins = Margins(field.scene, self.places, standing=1)

    def best(self, allowed: Bools, scores: Sequence[Score]) -> Choice | None:
        """Choose as `Candidates` does, but never a shuffle that is of no use.

        Only a move that makes real headway takes its place, so that the figure does not go further just to move.
        """
        choice, here = super().best(allowed, scores), self.places[:1]
        route = choice.route if choice else None
        if route is None or not are_shuffles(here, here.elsewhere(route.at[-1:], route.z[-1:])).any():
            return choice
        is_proper = ~self.moves | (~are_shuffles(here, self.places)[0] & (self.headway >= SHORTEST_PROPER_MOVE))
        return super().best((allowed & is_proper) | self._is_useful.among(allowed & ~is_proper), scores)

    @cached_property
    def _is_useful(self) -> LazyValues:
        """Whether each place gives contact, an easier shot or better cover, or is as far as the route allows.

        A figure may have to stop at the foot of a climb in order to make it next time.
        """
        is_last_stop = (self.on_course > 0) & (self.on_course == self.on_course.max()) & self.can_arrive

        def gains(rows: Ints) -> Bools:
            here = np.array([STAY])
            is_better = (self.to_hit[rows] < self.to_hit[here]) | (self.cover[rows] > self.cover[here])
            return np.asarray(is_better | ~self.out_of_contact[rows] | is_last_stop[rows])

        return LazyValues(len(self.places), gains)

    @cached_property
    def ranges(self) -> Floats:
        """The range from each place to each opponent, with shape (opponents, places)."""
        return np.array([self.places.range_to(other.stance) for other in self.field.opponents(self.actor)])

    @cached_property
    def advance(self) -> Floats:
        """The inches that each place gains on the target. A place that only leads into a dead end gains nothing."""
        ranges = self.places.range_to(self.target.stance)
        gained = ranges[STAY] - ranges
        return np.asarray(np.where(self.headway > 0, gained, np.minimum(gained, 0)))

    @cached_property
    def out_of_contact(self) -> Bools:
        return np.asarray(Firer(self.field, self.actor, self.places, self.moves).brawling == NOTHING)

    @cached_property
    def cover(self) -> LazyValues:
        """Whether each place is HIDDEN from the target, IN_COVER or EXPOSED.

        Only terrain counts, and figures do not.
        """
        return LazyValues(len(self.places), lambda rows: self._cover_from(self.target, self.places[rows]))

    @cached_property
    def in_cover(self) -> LazyValues:
        return self.cover.then(lambda cover: cover != EXPOSED)

    @cached_property
    def cover_scores(self) -> list[Score]:
        """The scores that prefer cover from the target, a margin for it, and cover from the most other opponents."""

        def from_others(rows: Ints) -> Floats:
            covers = (self._cover_from(other, self.places[rows]) for other in self._opponents[1:])
            return sum((cover != EXPOSED for cover in covers), np.zeros(len(rows)))

        return [
            Score(self.in_cover, f"It is in cover from {self.target.label} there."),
            Score(LazyValues(len(self.places), self._cover_margins)),
            Score(LazyValues(len(self.places), from_others)),
        ]

    @cached_property
    def firing_scores(self) -> list[Score]:
        """Like `cover_scores`, but with a margin for the shot as well."""

        def margins(rows: Ints) -> Floats:
            return balanced(self._cover_margins(rows), self._margins.at(rows, self.has_shot.__getitem__))

        in_cover, _, from_others = self.cover_scores
        return [in_cover, Score(LazyValues(len(self.places), margins)), from_others]

    def _cover_margins(self, rows: Ints) -> Floats:
        return self._margins.at(rows, self.in_cover.__getitem__, self._is_covered)

    @cached_property
    def to_hit(self) -> LazyValues:
        """The number needed for the easiest shot from each place, or infinity where there is no shot."""
        return LazyValues(len(self.places), lambda rows: np.min([each[rows] for each in self._numbers], axis=0))

    @cached_property
    def has_shot(self) -> LazyValues:
        def at_anyone(rows: Ints) -> Bools:
            found = np.zeros(len(rows), dtype=bool)
            for numbers in self._numbers:
                found[~found] = np.isfinite(numbers[rows[~found]])
            return found

        return LazyValues(len(self.places), at_anyone)

    @cached_property
    def shot_range(self) -> LazyValues:
        """The range of the nearest shot from each place."""

        def nearest(rows: Ints) -> Floats:
            pairs = zip(self._opponents, self._numbers, strict=True)
            ranges = [
                np.where(np.isfinite(each[rows]), self.places[rows].range_to(other.stance), np.inf)
                for other, each in pairs
            ]
            return np.asarray(np.min(ranges, axis=0))

        return LazyValues(len(self.places), nearest)

    @cached_property
    def _numbers(self) -> list[LazyValues]:
        return [LazyValues(len(self.places), partial(self._number_against, other)) for other in self._opponents]

    def _number_against(self, other: Combatant, rows: Ints) -> Floats:
        guns, numbers = self.actor.profile.guns, np.full(len(rows), np.inf)
        near = self.places[rows].range_to(other.stance) <= max((gun.range for gun in guns), default=-1) + EPSILON
        if near.any():
            aim = Aim.at(other, Firer(self.field, self.actor, self.places[rows[near]], self.moves[rows[near]]))
            numbers[near] = np.min([aim.to_hit(gun) for gun in guns], axis=0)
        return numbers

    def _is_covered(self, places: Stances) -> Bools:
        return np.asarray(self._cover_from(self.target, places) != EXPOSED)

    def _cover_from(self, other: Combatant, places: Stances) -> Floats:
        view = self.field.view(other, places)
        return np.where(view.sight, np.where(view.cover, IN_COVER, EXPOSED), HIDDEN).astype(float)

    @cached_property
    def is_near_a_friend(self) -> Bools:
        near = np.zeros(len(self.places), dtype=bool)
        for other in self.field.near(self.places, FRIEND_DISTANCE):
            if other is not self.actor and not other.opposes(self.actor):
                near |= self.places.range_to(other.stance) <= FRIEND_DISTANCE
        return near

    @property
    def friend_score(self) -> Score:
        return Score(self.is_near_a_friend, f'That keeps it within {FRIEND_DISTANCE}" of a friend.')
