"""The base of each kind of goal's rules: how it is set, how it progresses, and when it is settled."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal, TypeVar

from engine.play.asks import Procedure
from engine.play.dice import break_tie
from engine.play.facts import Set
from engine.play.game import Now
from engine.play.sides import other
from engine.table.arrays import EPSILON
from engine.table.features import Feature
from engine.table.pieces import Figure, Objective, Side
from engine.table.records import Point
from engine.tactics.battlefield import Battlefield
from engine.tactics.ground.spots import feature_named
from engine.tactics.objective_fields import MarkerFields
from engine.tactics.progress import Goal, Progress
from engine.tactics.scenarios.areas import edge_of
from engine.tactics.scenarios.markers import centre_line, gap_to_marker, is_on, nearest_to, new_marker
from engine.tactics.troops.combatant import Combatant
from engine.tactics.troops.units import Unit
from engine.tactics.turns.actions import FOR_A_GOAL, SpecialAction, able_figures, task
from engine.tactics.turns.skill_tests import bonus_for, take_a_test, why_hopeless

T = TypeVar("T")
Moment = Literal["move", "round", "end"]
"""When a goal is reviewed: after an activation, at the end of a round, or at the end of the battle."""
TASK_NUMBER = 6
CANDIDATE_SITES = 6


class GoalRules:
    def __init__(self, now: Now, goal: str) -> None:
        self.now, self.id = now, goal

    def begin(self) -> Procedure[str | None]:
        """Set the goal up, and return what has to be done, or None if it cannot apply to this battle."""
        raise NotImplementedError

    def advance(self, moment: Moment) -> Procedure[None]:
        yield from ()

    def is_done(self, moment: Moment) -> bool:
        """Say whether the goal is done. By default it is once its task is passed, which sets its `count`."""
        return bool(self.goal.count)

    def has_failed(self) -> bool:
        """Say whether a goal that is not done never can be. One that is still open at the end fails anyway."""
        return bool(self.fallen(self.goal.figure))

    def follow_up(self) -> Procedure[str | None]:
        """Return the kind of goal that follows once this one is done, if any."""
        yield from ()
        return None

    def actions(self, field: Battlefield, unit: Unit) -> Iterator[SpecialAction]:
        """Offer the tasks that a unit can try. `field` is the table as it will be after the unit's move."""
        for marker in (each for each in self.markers if MarkerFields.of(each).task):
            if is_on(field, unit, marker):
                yield from self.offer_a_test(field, unit, marker.label)

    def offer_a_test(self, field: Battlefield, unit: Unit, purpose: str) -> Iterator[SpecialAction]:
        if by := max(able_figures(unit), key=lambda each: each.profile.savvy, default=None):
            label = f"{purpose}: Savvy test, {max(TASK_NUMBER - bonus_for(field, by, 'savvy', 'other'), 1)}+"
            barred = why_hopeless(field, by, TASK_NUMBER, "other")
            yield task(f"{FOR_A_GOAL}{self.id}", label, by, self._work, barred=barred)

    def _work(self, now: Now, by: Combatant) -> Procedure[None]:
        if (yield from take_a_test(now, by, "savvy", TASK_NUMBER, "other")):
            yield from self.after_passing(by)

    def after_passing(self, by: Combatant) -> Procedure[None]:
        yield self.update(count=1)

    @property
    def goal(self) -> Goal:
        return next(each for each in Progress.of(self.now()).goals if each.id == self.id)

    @property
    def field(self) -> Battlefield:
        return Battlefield.of(self.now)

    @property
    def round(self) -> int:
        return Progress.of(self.now()).round

    @property
    def markers(self) -> list[Objective]:
        return [each for each in self.now().table.objectives if MarkerFields.of(each).goal == self.id]

    @property
    def own(self) -> list[Unit]:
        return self.field.units(self.goal.side)

    @property
    def enemies(self) -> list[Unit]:
        return self.field.units(other(self.goal.side))

    def update(self, text: str = "", **changes: Any) -> Set:
        progress = Progress.of(self.now())
        goals = tuple(each.model_copy(update=changes) if each.id == self.id else each for each in progress.goals)
        return Progress.set(text, goals=goals)

    def mark(
        self, name: str, where: Feature | Point, number: int = 1, carrier: str | None = None, **values: Any
    ) -> Set:
        """Place a marker, with those values of `MarkerFields`. By default only its own side's AI goes for it."""
        fields = MarkerFields(goal=self.id, side=self.goal.side).changed(**values)
        marker = new_marker(f"{self.id}-{number}", name, where, fields)
        return Set.objective(self.now().table, marker.model_copy(update={"carrier": carrier}), "")

    def mark_the_way_out(self, edge: Side, figure: str | None = None) -> Set:
        table = self.now().table
        x = table.figure(figure).at[0] if figure and table.has(figure) else table.size[0] / 2
        return self.mark("Way out", (x, edge_of(table, edge)), 0, touch=True, exit=True, figure=figure)

    def any_of(self, things: Sequence[T]) -> Procedure[T | None]:
        return (yield from break_tie(things, "goal", "Which one, for an objective")) if things else None

    def assign(self, candidates: Sequence[Combatant]) -> Procedure[Combatant | None]:
        """Pick the figure that must do it, at random."""
        if figure := (yield from self.any_of(candidates)):
            yield self.update(figure=figure.id)
        return figure

    def site(self) -> Procedure[Feature | Point]:
        """Return the goal's own feature, or else one of the six nearest the centre line."""
        field = self.field
        candidates = nearest_to(field, centre_line(field))[:CANDIDATE_SITES]
        feature = feature_named(field, self.goal.place) or (yield from self.any_of(candidates))
        return feature or (field.table.size[0] / 2, field.table.size[1] / 2)

    def visitors(self, marker: Objective, *, on_foot: bool = False) -> list[Unit]:
        """Return the side's units that are on a marker. If it is for one figure, only that figure counts."""
        wanted = MarkerFields.of(marker).figure
        units = (each for each in self.own if not (on_foot and each.is_a_vehicle))
        alone = (each.only(one for one in each.combatants if wanted in (None, one.id)) for each in units)
        return [each for each in alone if each.combatants and is_on(self.field, each, marker)]

    def is_reached(self, *, on_foot: bool = False) -> bool:
        return any(self.visitors(each, on_foot=on_foot) for each in self.markers)

    def is_clear(self, within: float) -> bool:
        """Say whether no enemy is within that distance of any of its markers."""
        field, markers = self.field, self.markers
        gaps = (gap_to_marker(field, unit.combatants, each) for unit in self.enemies for each in markers)
        return bool(markers) and all(gap > field.far(within) + EPSILON for gap in gaps)

    def has_held_for_a_round(self, moment: Moment) -> bool:
        """Say whether a round is ending that is later than the one in the goal's `count`."""
        return moment == "round" and 0 < self.goal.count < self.round

    def fallen(self, figure: str | None) -> Figure | None:
        return next((each for each in self.now().removed if each.id == figure and not each.stowed), None)


def name_of(site: Feature | Point) -> str:
    return f"the {site.piece.label}" if isinstance(site, Feature) else "the marker"


def characters(units: Iterable[Unit]) -> list[Combatant]:
    individuals = (each for each in units if each.is_an_individual)
    return [each.lead for each in individuals if not (each.markers.is_a_specialist or each.has("beast"))]
