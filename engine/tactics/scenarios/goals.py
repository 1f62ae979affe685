"""Sets goals, and reviews how they stand."""

from collections.abc import Iterator
from typing import Any

from engine.play.asks import Procedure
from engine.play.catalogue import row_of
from engine.play.facts import Note
from engine.play.forms import HEADING_SEPARATOR, form_field
from engine.play.game import Now
from engine.play.sides import whose
from engine.play.state import State
from engine.table.pieces import MAX_OBJECTIVES, Side
from engine.tactics.battlefield import Battlefield
from engine.tactics.components.calls import A_TAP, Call
from engine.tactics.progress import Goal, Progress
from engine.tactics.rolling import on_a_table
from engine.tactics.scenarios.evolving import EVOLVING, UNKNOWN
from engine.tactics.scenarios.goal_rules import CANDIDATE_SITES, GoalRules, Moment
from engine.tactics.scenarios.markers import taken_away
from engine.tactics.scenarios.secondary import SECONDARY
from engine.tactics.scenarios.securing import OTHERS
from engine.tactics.scenarios.skirmish import SKIRMISH
from engine.tactics.troops.units import Unit
from engine.tactics.turns.actions import SpecialAction

TABLES = {"Skirmish": SKIRMISH, "Secondary": SECONDARY}
FAMILIES = {name: dict(table.values()) for name, table in TABLES.items()} | {"Evolving": EVOLVING, "Other": OTHERS}
GOAL_RULES = {
    f"{family}{HEADING_SEPARATOR}{name}": rules for family, aims in FAMILIES.items() for name, rules in aims.items()
}
AT_RANDOM = "at random"
MAX_ROLLS = 20
MAX_GOALS = 40


def set_a_goal(now: Now, side: Side, kind: str, **fields: Any) -> Procedure[bool]:
    """Give a side a goal, and return whether it can apply to this battle."""
    progress = Progress.of(now())
    if len(progress.goals) >= MAX_GOALS or len(now().table.objectives) + CANDIDATE_SITES > MAX_OBJECTIVES:
        return False
    goal = Goal(id=f"goal-{len(progress.goals) + 1}", kind=kind, side=side, round=progress.round, **fields)
    yield Progress.set(goals=(*progress.goals, goal))
    rules = GOAL_RULES[kind](now, goal.id)
    if not (words := (yield from rules.begin())):
        yield Progress.set(goals=progress.goals)
        return False
    text = f"An objective for {'you' if side == 'player' else 'the enemy'}: {goal.label}. {words}"
    yield rules.update("" if kind == UNKNOWN else text, words=words)
    return True


def roll_for_a_goal(now: Now, side: Side, family: str) -> Procedure[None]:
    """Roll for a goal on one of the tables, and roll again if it cannot apply."""

    def entry(die: int) -> str:
        return row_of(TABLES[family], die)[0]

    for _ in range(MAX_ROLLS):
        die = yield from on_a_table(now, f"{family} objective", 100, entry)
        if (yield from set_a_goal(now, side, f"{family}{HEADING_SEPARATOR}{entry(die)}")):
            return


def review_goals(now: Now, moment: Moment) -> Procedure[None]:
    """Advance and settle the open goals.

    A goal that is revealed may be done at once, and one that follows on waits for the next review.
    """
    for goal in open_goals(now()):
        yield from GOAL_RULES[goal.kind](now, goal.id).advance(moment)
        rules = GOAL_RULES[GoalRules(now, goal.id).goal.kind](now, goal.id)
        subject = f"{whose(goal.side).capitalize()} objective {rules.goal.label}"
        if is_done := rules.is_done(moment):
            yield rules.update(f"{subject} is done, for a victory point.", status="done")
        elif moment == "end" or rules.has_failed():
            yield rules.update("" if moment == "end" else f"{subject} has failed.", status="failed")
        else:
            continue
        yield taken_away(now().table, rules.markers)
        if is_done and (kind := (yield from rules.follow_up())):
            yield from set_a_goal(now, goal.side, kind, is_a_follow_on=True)


def goal_actions(now: Now, field: Battlefield, unit: Unit) -> Iterator[SpecialAction]:
    for goal in open_goals(now()):
        if goal.side == unit.side:
            yield from GOAL_RULES[goal.kind](now, goal.id).actions(field, unit)


def open_goals(state: State) -> list[Goal]:
    return [each for each in Progress.of(state).goals if each.status == "open"]


class SetAGoal(Call):
    title, group, button = "An objective that scores", "Objectives", "Set"
    kind: str = form_field("", "Objective", "It is worth 1 victory point.")
    side: Side = form_field("player", "For")
    place: str = form_field(AT_RANDOM, "Where", "If it needs a feature.")

    @classmethod
    def choices(cls, state: State) -> dict[str, dict[str, str]]:
        places = {key: label for key, label in super().choices(state)["place"].items() if key != A_TAP}
        return {
            "kind": {each: each for each in GOAL_RULES if Progress.of(state).round},
            "place": {AT_RANDOM: AT_RANDOM} | places,
        }

    def run(self, now: Now) -> Procedure[None]:
        if not (yield from set_a_goal(now, self.side, self.kind, place=self.place)):
            yield Note(text="That objective cannot apply to this battle.")
