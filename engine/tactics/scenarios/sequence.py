"""Runs each scenario's steps before deployment, after it, and as a round ends."""

from collections.abc import Iterator

from engine.play.asks import Choose, Option, Procedure
from engine.play.facts import Note, Set
from engine.play.forms import HEADING_SEPARATOR
from engine.play.game import Now
from engine.play.sides import SIDES
from engine.play.state import State
from engine.play.wording import listed
from engine.table.pieces import Side
from engine.tactics.battlefield import Battlefield
from engine.tactics.components.demolition import placed_charges
from engine.tactics.progress import Goal, Progress
from engine.tactics.rolling import on_a_table
from engine.tactics.scenarios.evolving import UNKNOWN, belts
from engine.tactics.scenarios.goals import open_goals, review_goals, roll_for_a_goal, set_a_goal
from engine.tactics.scenarios.grand_battle import mark_vital_ground, name_the_commanders, take_vital_ground
from engine.tactics.scenarios.missions import GOALS, secure, set_the_mission
from engine.tactics.scenarios.scenario import MISSIONS
from engine.tactics.scenarios.victory import is_decided, tally_in_words
from engine.tactics.troops.units import Markers

SKIRMISH_GOALS = 3
BREAK_OFF = "break off"


def before_deployment(now: Now) -> Procedure[None]:
    scenario = Progress.of(now()).scenario
    yield Set.objectives(each for each in now().table.objectives if not each.id.startswith(("marker-", "goal-")))
    if scenario.briefing:
        yield Note(text=scenario.briefing)
    if scenario.kind == "Battle" and scenario.mission != "rolled for after deployment":
        yield from _set_the_mission(now)
    elif scenario.kind == "Grand Battle":
        yield mark_vital_ground(Battlefield.of(now))
    elif scenario.kind == "Evolving Objective":
        for _ in range(sites := len(belts(Battlefield.of(now))) + scenario.more_sites):
            yield from set_a_goal(now, "player", UNKNOWN)
        yield Note(text=f"There are {sites} objectives. Reach each with infantry, to learn what it is.")


def after_deployment(now: Now) -> Procedure[None]:
    progress = Progress.of(now())
    scenario = progress.scenario
    if scenario.kind == "Battle" and progress.mission is None:
        yield from _set_the_mission(now)
    if scenario.kind == "Grand Battle":
        yield from name_the_commanders(now)
    for side, kinds in zip(SIDES, (scenario.goals, scenario.enemy_goals), strict=True):
        for kind in kinds if side in _players(now) else ():
            if not (yield from set_a_goal(now, side, kind)):
                yield Note(text=f"The objective {kind.rpartition(HEADING_SEPARATOR)[2]} cannot apply to this battle.")
    if scenario.secondary:
        for side in _players(now) * (2 if scenario.kind == "Grand Battle" else 1):
            yield from roll_for_a_goal(now, side, "Secondary")
    yield from _roll_skirmish_goals(now)


def review(now: Now) -> Procedure[None]:
    """Update the objectives after an activation."""
    if Progress.of(now()).scenario.kind == "Grand Battle":
        yield from take_vital_ground(now)
    yield from review_goals(now, "move")


def as_a_round_ends(now: Now) -> Procedure[None]:
    yield from review(now)
    yield from secure(now)
    yield from review_goals(now, "round")
    yield from _roll_skirmish_goals(now)


def is_time_up(now: Now) -> Procedure[bool]:
    progress = Progress.of(now())
    scenario = progress.scenario
    if scenario.ends_by_the_clock:
        return progress.clock >= Battlefield.of(now).options.minutes
    if scenario.last_round and progress.round >= scenario.last_round:
        return True
    if scenario.kind != "Evolving Objective" or is_decided(now()):
        return False
    options = (
        Option(key="on", label="Fight on", rank="main"),
        Option(key=BREAK_OFF, label="Break off", detail="You keep what you have earned"),
    )
    prompt = f"Round {progress.round} is over. You have {tally_in_words(now())}."
    reply = yield from Choose(key=BREAK_OFF, prompt=prompt, reasons=tuple(briefing(now())), options=options)
    return reply == BREAK_OFF


def briefing(state: State) -> Iterator[str]:
    """Describe the open objectives, the work in hand and the player's Support."""
    progress = Progress.of(state)
    yield from filter(None, [progress.scenario.briefing, progress.mission and GOALS[progress.mission]])
    yield from dict.fromkeys(map(_described, open_goals(state)))
    yield from (f"{name}: {each.total} of {each.difficulty}." for name, each in progress.trackers.items())
    if support := [f"{each.name} on {each.needs}+" for each in progress.support_of("player")]:
        yield f"Your Support: {listed(support)}."


def _described(goal: Goal) -> str:
    words = goal.words if goal.kind == UNKNOWN else f"{goal.label}: {goal.words}"
    return words if goal.side == "player" else f"Theirs, {words}"


def _players(now: Now) -> list[Side]:
    return [side for side in SIDES if Battlefield.of(now).is_commanded(side)]


def _set_the_mission(now: Now) -> Procedure[None]:
    wanted = Progress.of(now()).scenario.mission
    mission = next((each for each in MISSIONS if each == wanted), None)
    mission = mission or MISSIONS[(yield from on_a_table(now, "objective", 6, lambda die: MISSIONS[die - 1])) - 1]
    yield from set_the_mission(now(), mission)


def _roll_skirmish_goals(now: Now) -> Procedure[None]:
    """Roll a Skirmish's next objective: one at the start, and another after each of the first two rounds."""
    progress = Progress.of(now())
    for side in _players(now) if progress.scenario.kind == "Skirmish" else ():
        dealt = sum(each.side == side and each.kind.startswith("Skirmish") for each in progress.goals)
        if dealt < min(progress.round + 1, SKIRMISH_GOALS):
            yield from roll_for_a_goal(now, side, "Skirmish")


def is_timed(state: State) -> bool:
    """Say whether anything depends on the Clock."""
    progress, table = Progress.of(state), state.table
    has_a_timer = any(each.due for _, each in placed_charges(table))
    has_an_arrival = any(Markers.of(each).due for each in table.units)
    return progress.scenario.ends_by_the_clock or bool(progress.alarms) or has_a_timer or has_an_arrival
