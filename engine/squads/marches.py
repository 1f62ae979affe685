"""The planning of a move for a whole unit of infantry."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Literal

import numpy as np

from engine.placing.formations import Facing
from engine.placing.shuffles import without_reward_for_shuffles
from engine.placing.squad_moves import Mover, SquadReach
from engine.squads.field import Field, T
from engine.squads.trips import Trip
from engine.squads.troops import SquadCombatant
from engine.table.arrays import EPSILON, Bools, Floats, length
from engine.table.contact import CONTACT_STEP, spots_touching
from engine.table.features import Feature
from engine.table.footing import FloorFinder
from engine.table.records import Point
from engine.table.routes import Route
from engine.table.stances import Stances

UNIT_SPACING = 1.3
"""Two units that stand nearer than this are hard to tell apart."""
CONTACT_SCORE = 100
SLOW = 2
"""A figure that can go no further than this may always shuffle, or it would get nowhere."""
HANDLING = 0.5
"""What a move must be worth, in inches of progress, if it changes nothing by the rules."""


class March(SquadReach):
    """The places that some figures of a unit can reach while the rest stand still."""

    def __init__(
        self,
        field: Field,
        movers: Mapping[T, Mover],
        goal: Stances | None,
        contacts: Sequence[Stances],
        may_stop: Callable[[Stances], Bools],
        link: float | None = None,
    ) -> None:
        """Find the places. `contacts` are the special places, which touch the figures that it may attack."""
        self._figures: list[SquadCombatant] = list(movers)
        self._link, self._separation = link or field.link, field.separation
        self._stationary = [each.stance for each in field.unit_of(self._figures[0]).combatants if each not in movers]
        super().__init__([*movers.values()], may_stop, goal, Stances.joined(contacts) if contacts else None)
        self._is_among_others = among_other_units(field.combatants, self._figures[0], self.places)

    def within(self, costs: Floats) -> Floats:
        """Return the points that some figure can reach, given the costs of walking or of running."""
        return np.asarray(self.places.at[np.isfinite(costs.min(axis=0))])

    def best(
        self,
        values: Floats,
        *,
        may_run: bool = True,
        facing: Facing | None = None,
        useful: Bools | Literal[False] = False,
    ) -> tuple[tuple[Trip, ...], list[int]]:
        """Choose the best formation, and return its trips and the index of each figure's place.

        The shape of `values` is (places,) or (figures, places). `useful` marks in the same way the places that are
        worth even a shuffle. A figure makes any other shuffle only to keep the formation, and if most would, and no
        move is useful, the squad holds still.
        """
        costs, figures = self.running if may_run else self.walking, np.arange(len(self._figures))
        is_slow = costs.max(axis=1, where=np.isfinite(costs), initial=0, keepdims=True) <= SLOW + EPSILON
        is_useful = (costs > 0) & (useful | self.is_special | is_slow)
        values = without_reward_for_shuffles(np.where(np.isfinite(costs), values, -np.inf), self.is_shuffle, is_useful)
        values = self._less_costs(values - np.where((costs > 0) & ~is_useful, HANDLING, 0), costs)
        places, routes, _ = self.form_up(values, self._link, self._stationary, facing, self.is_shuffle & ~is_useful)
        mostly_shuffles = 2 * self.is_shuffle[figures, places].sum() > (places != figures).sum()
        if mostly_shuffles and not (self._stationary or is_useful[figures, places].any()):
            return (), figures.tolist()
        return self._trips(routes), places.tolist()

    def exactly(self, values: Floats, *, may_run: bool = True) -> tuple[Trip, ...]:
        """Return the best formation's trips, however short, for a move that a player or a die has decided."""
        values = self._less_costs(values, self.running if may_run else self.walking)
        return self._trips(self.form_up(values, self._link, self._stationary).routes)

    def towards(self, destinations: Mapping[str, Point], *, may_run: bool = True) -> tuple[Trip, ...]:
        """Return trips that bring each figure as near its destination as it can get."""
        values = -np.array([length(self.places.at - destinations[each.id]) for each in self._figures])
        return self.exactly(values, may_run=may_run)

    def close_in(
        self,
        victims: Sequence[SquadCombatant],
        engaged: Sequence[int],
        most_on_one: int,
        destinations: Mapping[str, Point] | None,
    ) -> tuple[tuple[Trip, ...], bool]:
        """Return the trips of a charge, and whether any figure makes contact. Each takes its own opponent if it can."""
        gaps, crowd = np.array([self.places.gap_to(each.stance) for each in victims]), np.array(engaged)
        is_too_near = self.is_special | (gaps.min(axis=0) < self._separation)
        values = np.tile(np.where(is_too_near, -np.inf, -gaps.min(axis=0)), (len(self._figures), 1))
        beside = self.is_special & (gaps == gaps.min(axis=0))
        for figure, combatant in enumerate(self._figures):
            values[figure, figure] = -gaps[:, figure].min()
            costs = np.where(beside, self.running[figure], np.inf).min(axis=1)
            is_open = np.isfinite(costs) & ((crowd < most_on_one) | [each.is_a_vehicle for each in victims])
            if is_open.any():
                crowd[chosen := int(np.where(is_open, crowd * CONTACT_SCORE + costs, np.inf).argmin())] += 1
                values[figure, beside[chosen]] = CONTACT_SCORE
            if destinations and combatant.id in destinations:
                values[figure] -= length(self.places.at - destinations[combatant.id])
        trips, places = self.best(values)
        return trips, bool(self.is_special[places].any())

    def _less_costs(self, values: Floats, costs: Floats) -> Floats:
        penalty = np.nan_to_num(costs, posinf=0) / 20 + np.where((costs > 0) & self._is_among_others, 0.5, 0)
        return np.where(np.isfinite(costs), values - penalty, -np.inf)

    def _trips(self, routes: Sequence[Route | None]) -> tuple[Trip, ...]:
        return tuple(Trip.along(each.id, route) for each, route in zip(self._figures, routes, strict=True) if route)


def places_around(floor_finder: FloorFinder, victims: SquadCombatant, gaps: Sequence[float] = (0,)) -> Stances:
    """Return where the mover can stand on a figure's level, at each of those gaps from its base."""
    ring = spots_touching(floor_finder.mover, victims.stance, 32 if victims.is_a_vehicle else 18)
    outwards = (ring - victims.figure.at) / length(ring - victims.figure.at)[:, None]
    points = np.concatenate([ring + gap * outwards for gap in gaps]).round(4)
    footing = floor_finder.floors_at(points, on_grid=False)
    spot, floor = np.nonzero(footing.can_stop & (np.abs(footing.z - victims.stance.feet[0]) <= CONTACT_STEP))
    return floor_finder.mover.elsewhere(points[spot], footing.z[spot, floor].round(4))


def among_other_units(others: Sequence[SquadCombatant], combatant: SquadCombatant, places: Stances) -> Bools:
    """Return whether each place is among the infantry of another friendly unit."""
    is_near = np.zeros(len(places), dtype=bool)
    friends = (each for each in others if each.side == combatant.side and each.unit != combatant.unit)
    for friend in (each for each in friends if not each.is_a_vehicle):
        if len(places.may_come_within(UNIT_SPACING, friend.stance.at, np.array([friend.stance.base.reach]))):
            is_near |= places.gap_to(friend.stance) <= UNIT_SPACING
    return is_near


def lands_clear_of(features: Iterable[Feature], places: Stances) -> Bools:
    """Return whether each place is off all those features, as a figure that flies over them must land."""
    is_clear = np.ones(len(places), dtype=bool)
    for feature in features:
        is_clear &= feature.footprint.gap(places.base, places.at, within=0) > 0
    return is_clear
