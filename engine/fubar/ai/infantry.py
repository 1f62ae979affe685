"""The AI's orders for a unit on foot."""

from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from engine.fubar.ai.assessment import WORTHWHILE, Fire, Goal, best_charge, best_fire
from engine.fubar.ai.place_ratings import PlaceRatings
from engine.fubar.battlefield import Battlefield
from engine.fubar.ground.shelter import at_cover, is_by_cover
from engine.fubar.moving.infantry import march_of
from engine.fubar.moving.paces import free_to_move, moves_left
from engine.fubar.muster.scenario import HOLDS_WITHIN, gap_to
from engine.fubar.orders import Action, Orders
from engine.fubar.troops.units import ACTIONS, Unit
from engine.placing.margins import balanced
from engine.squads.marches import March
from engine.squads.trips import Trip
from engine.table.arrays import Bools, Floats, length
from engine.table.stances import Stances, spot_at

FIRE_WEIGHT, DANGER_WEIGHT = 30, 20
"""The values of an unsaved hit given and of one taken, in inches of progress."""
STRAYING_PENALTY = 4
"""The penalty for each inch that a figure is too far from the objective that its unit holds."""
MAX_GIVEN_UP = 3
"""An advancing unit gives up at most this many inches of progress for safety."""
MARGIN_HITS = 0.125
"""A figure that is well inside cover, or well clear of losing sight, is rated as if it took this many hits fewer."""
REMNANT = 3
SAFE_ENOUGH = 0.4
"""A unit risks up to this many unsaved hits in the open in order to move twice."""


class Survey(NamedTuple):
    march: March
    ratings: PlaceRatings
    cover_margins: Floats


class InfantryPlanner:
    def __init__(self, field: Battlefield, unit: Unit, goal: Goal | None) -> None:
        self._field, self._unit, self._goal, self._movers = field, unit, goal, free_to_move(unit)
        self._is_holding = bool(goal and goal.is_held)
        self._why = (goal.reason,) if goal else ()

    def orders(self) -> Orders:
        field, unit, goal = self._field, self._unit, self._goal
        aimed = best_fire(field, unit.id, "aim")
        if not (self._movers and moves_left(unit)):
            return aimed.orders if aimed else self._order("aim", "guard", why="It cannot move, and has no shot.")
        if goal and goal.is_pressing:
            return self._hurry_to(goal)
        if self._is_shaken and not unit.markers.hiding:
            return self._take_cover()
        if charge := best_charge(field, unit, ACTIONS, to_beat=aimed.worth / 2 if aimed else 0):
            return charge
        if aimed and aimed.worth >= WORTHWHILE and (self._is_in_cover or unit.lead.is_crew_served):
            why = "Its gun cannot move and fire." if unit.lead.is_crew_served else "It is in cover, with a shot."
            return aimed.ordered(why)
        return self._find_a_shot(aimed) or self._without_a_good_shot(aimed)

    @property
    def _is_shaken(self) -> bool:
        unit = self._unit
        is_a_remnant = REMNANT * len(unit) <= len(unit.markers.members) and not unit.is_a_character
        return unit.markers.was_pinned or 2 * unit.down >= unit.strength or is_a_remnant

    @cached_property
    def _present_exposure(self) -> tuple[float, bool]:
        return self._exposure(self._field, self._unit)

    @property
    def _is_in_cover(self) -> bool:
        return self._present_exposure[1]

    @cached_property
    def _destination(self) -> Stances | None:
        """The place that the unit heads for: its objective, a squad for a character to join, or the enemy."""
        field, unit = self._field, self._unit
        friends = field.friends(unit) if unit.is_a_character else []
        squads = [each for each in friends if len(each) > 1 and each.army == unit.army]
        if self._goal and not (squads and not self._goal.is_pressing and not self._is_holding):
            return spot_at(self._goal.objective.at)
        return next((spot_at(field.nearest(each, unit).figure.at) for each in (*squads, *field.enemies(unit))), None)

    @cached_property
    def _step(self) -> Survey:
        return self._survey(1)

    @cached_property
    def _run(self) -> Survey:
        return self._survey(ACTIONS)

    def _survey(self, moves: int) -> Survey:
        march = march_of(self._field, self._movers, moves, self._destination)
        ratings = PlaceRatings(self._field, self._unit, march.places)
        return Survey(march, ratings, march.margins.of(ratings.is_sheltered))

    def _best_move(
        self, survey: Survey, *, danger: float, fire: float = 0, headway: float = 0, shelter: Bools | None = None
    ) -> tuple[Trip, ...]:
        """Score every place for every figure by those weights, and return the best formation's trips.

        `shelter` marks the places where the unit could Hide, if it means to.
        """
        march, ratings, cover_margins = survey
        nothing = np.zeros(len(march.places))
        values: Floats = np.array([fire * ratings.fire_of(each) if fire else nothing for each in self._movers])
        useful = march.gains(values > 0, ratings.is_sheltered)
        if shelter is not None:
            values += DANGER_WEIGHT / 2 * shelter
            useful |= march.gains(shelter)
        if self._goal and gap_to(self._unit, self._goal.objective) > HOLDS_WITHIN:
            useful |= march.places.gap_to(spot_at(self._goal.objective.at)) <= HOLDS_WITHIN
        risk = danger * ratings.danger / len(self._unit)
        values -= np.minimum(risk, MAX_GIVEN_UP) if headway == 1 else risk
        margins = balanced(cover_margins, ratings.sight_margins(march.margins)) if fire > danger else cover_margins
        values += MARGIN_HITS * danger * margins
        if self._goal and self._is_holding:
            slack = length(march.places.at - self._goal.objective.at) - HOLDS_WITHIN
            values -= STRAYING_PENALTY * np.maximum(slack, 0)
        elif self._destination and headway:
            values -= headway * march.way_left
        return march.best(values, useful=useful)[0]

    @staticmethod
    def _exposure(field: Battlefield, unit: Unit) -> tuple[float, bool]:
        """Return the unsaved hits that the unit risks, and whether it is sheltered.

        Half of it must be, from the nearest enemies, and no figure of the very nearest may have it in the open.
        """
        ratings = PlaceRatings(field, unit, Stances.joined([each.stance for each in unit.combatants]))
        sightings = (field.sighting(each, unit) for enemy in field.enemies(unit)[:1] for each in enemy.combatants)
        is_sheltered = 2 * ratings.is_sheltered.sum() >= len(unit)
        is_exposed = not is_sheltered or any(each.sight and not each.cover for each in sightings)
        return float(np.median(ratings.danger)), not is_exposed

    def _order(self, *actions: Action, trips: tuple[Trip, ...] = (), why: str) -> Orders:
        return Orders(self._unit.id, actions, trips, reasons=(*self._why, why))

    def _keeps_its_goal(self, trips: tuple[Trip, ...]) -> bool:
        if not (self._goal and self._is_holding):
            return True
        return gap_to(self._field.after_moving(self._unit, trips)[1], self._goal.objective) <= HOLDS_WITHIN

    def _find_a_shot(self, aimed: Fire | None) -> Orders | None:
        """Plan one move and a shot, from cover if possible, unless standing and aiming does better."""
        trips = self._best_move(self._step, fire=FIRE_WEIGHT, danger=DANGER_WEIGHT, headway=0.3)
        after, moved = self._field.after_moving(self._unit, trips)
        fire = best_fire(after, moved.id, "move") if trips and self._keeps_its_goal(trips) else None
        has_a_shot = aimed is not None and aimed.worth >= WORTHWHILE
        if fire and fire.worth >= (WORTHWHILE / 2 if has_a_shot else WORTHWHILE):
            danger, is_covered = self._exposure(after, moved)
            safety = self._present_exposure[0] - danger
            gain = FIRE_WEIGHT * (fire.worth - (aimed.worth if aimed else 0)) + DANGER_WEIGHT * safety
            if gain > 0 or is_covered or not has_a_shot:
                how = "from cover" if is_covered else "with one move"
                return fire.ordered(f"It can {'keep its' if has_a_shot else 'get a'} shot {how}.", trips=trips)
        return aimed.ordered("No cover in reach would do better than aiming.") if aimed and has_a_shot else None

    def _without_a_good_shot(self, aimed: Fire | None) -> Orders:
        field, unit = self._field, self._unit
        if not self._is_holding:
            stuck = aimed.orders if aimed else self._order("aim", "guard", why="It can make no real progress.")
            return self._advance() or stuck
        if not self._is_in_cover:
            trips = self._best_move(self._step, danger=DANGER_WEIGHT)
            if trips and self._keeps_its_goal(trips):
                return self._order("move", "guard", trips=trips, why="It takes cover there, and watches.")
        if is_by_cover(field, unit) and not unit.markers.hiding and self._present_exposure[0] > SAFE_ENOUGH:
            return self._order("hide", why="It is under fire there, with no good shot back.")
        return self._order("aim", "guard", why="It has no good shot, and watches.")

    def _advance(self) -> Orders | None:
        aim = "It looks for a squad. " if self._unit.is_a_character else "It closes with the enemy. "
        why = "" if self._goal else aim
        best_move = partial(self._best_move, fire=FIRE_WEIGHT / 6, danger=DANGER_WEIGHT / 2, headway=1)
        if not (trips := best_move(self._run)):
            return None
        danger, is_sheltered = self._exposure(*self._field.after_moving(self._unit, trips))
        if is_sheltered or danger <= SAFE_ENOUGH:
            where = "in cover or out of sight" if is_sheltered else "at little risk"
            return self._order("move", "move", trips=trips, why=f"{why}Two moves end {where}.")
        trips = best_move(self._step)
        return self._order("sneak", trips=trips, why=f"{why}Two moves would end in the open.") if trips else None

    def _hurry_to(self, goal: Goal) -> Orders:
        """Head for the objective, with one move and a shot if that leaves time, and otherwise with two moves."""
        trips = self._best_move(self._step, fire=FIRE_WEIGHT / 10, danger=DANGER_WEIGHT / 10, headway=1)
        after, moved = self._field.after_moving(self._unit, trips)
        has_arrived = gap_to(moved, goal.objective) <= HOLDS_WITHIN
        fire = best_fire(after, moved.id, "move")
        if fire and trips and (has_arrived or (goal.turns_to_spare > 0 and fire.worth >= WORTHWHILE)):
            return fire.ordered(goal.reason, trips=trips)
        if has_arrived:
            return self._order("move", "guard", trips=trips, why="One move gets it there.")
        trips = self._best_move(self._run, danger=DANGER_WEIGHT / 10, headway=1)
        return self._order("move", "move", trips=trips, why="It runs." if trips else "It can make no real progress.")

    def _take_cover(self) -> Orders:
        shelter = at_cover(self._field, self._step.march.places)
        trips = self._best_move(self._step, danger=DANGER_WEIGHT, shelter=shelter)
        if is_by_cover(*self._field.after_moving(self._unit, trips)) and self._keeps_its_goal(trips):
            return self._order("hide", trips=trips, why="It is shaken, and cover is in reach.")
        if self._is_holding:
            return self._order("sneak", why="It is shaken, and keeps its head down.")
        march, ratings, _ = self._run
        enemies = [each.centre for each in self._field.enemies(self._unit)[:1]] or [self._unit.centre]
        away = length(march.places.at - enemies[0]) - DANGER_WEIGHT * ratings.danger / len(self._unit)
        reasons = ("It is shaken, with no cover in reach.",)
        return Orders(self._unit.id, ("move", "move"), march.best(away)[0], reasons=reasons)
