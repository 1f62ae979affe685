"""Scores a battle, and decides who has won it (pages 73 to 81)."""

import math

import shapely

from engine.play.asks import Procedure
from engine.play.game import Now
from engine.play.sides import SIDES, other
from engine.play.state import State
from engine.play.wording import counted
from engine.table.pieces import Side
from engine.tactics.battlefield import Battlefield
from engine.tactics.muster.fielded_units import count_of, lost, units_fielded
from engine.tactics.progress import Progress
from engine.tactics.scenarios.areas import deployment_area
from engine.tactics.scenarios.evolving import UNKNOWN
from engine.tactics.scenarios.goals import review_goals
from engine.tactics.scenarios.grand_battle import grand_score
from engine.tactics.scenarios.markers import count_secured, holder
from engine.tactics.scenarios.missions import THE_ITEM, is_a_mission_marker

POINTS = {"player": 3, "draw": 1, "enemy": 0}
LADDER_STEP = 5
GOALS_TO_WIN, MANY_SITES = 2, 6


def score(state: State, side: Side, *, is_over: bool = False) -> int:
    """Return a side's score: for the objective alone in a Battle, and otherwise its victory points."""
    kind = Progress.of(state).scenario.kind
    if kind == "Battle":
        return _mission_score(state, side, is_over=is_over)
    return _goals_done(state, side) + (grand_score(state, side) if kind == "Grand Battle" else 0)


def _goals_done(state: State, side: Side) -> int:
    return sum(each.side == side and each.status == "done" for each in Progress.of(state).goals)


def _mission_score(state: State, side: Side, *, is_over: bool) -> int:
    field, progress = Battlefield.on(state.table), Progress.of(state)
    objectives, losses = field.table.objectives, lost(state, other(side), is_over=is_over)
    match progress.mission:
        case "Vital Ground":
            return sum(holder(field, each) == side for each in objectives if is_a_mission_marker(each))
        case "Hold the Field":
            return count_secured(field.table, side)
        case "Recon in Force":
            squads = (each for each in field.units(side) if not (each.is_a_vehicle or each.markers.gave_ground))
            area = deployment_area(state, other(side))
            return sum(sum(area.covers(shapely.Point(one.figure.at)) for one in each.combatants) > 1 for each in squads)
        case "Search and Retrieve":
            carriers = (field.combatant(each.carrier) for each in objectives if each.carrier and each.id == THE_ITEM)
            return int(progress.carried_off.get(THE_ITEM) == side or any(each.side == side for each in carriers))
        case "Break Point":
            return len(losses)
        case _:
            return sum(each.worth for each in losses.values())


def _is_one_sided(progress: Progress) -> bool:
    """Say whether only the player has goals, so that the enemy cannot score."""
    return progress.scenario.is_won_by_goals and all(each.side == "player" for each in progress.goals)


def points_to_win(progress: Progress) -> int:
    """Return the victory points that win a one-sided battle."""
    if progress.scenario.kind == "Objectives of my own":
        return max(math.ceil(len(progress.goals) / 2), 1)
    sites = sum(each.kind.startswith("Evolving") and not each.is_a_follow_on for each in progress.goals)
    return GOALS_TO_WIN + (sites >= MANY_SITES)


def _has_won(state: State, side: Side, *, is_over: bool) -> bool:
    own, progress = score(state, side, is_over=is_over), Progress.of(state)
    if _is_one_sided(progress):
        return (score(state, "player") >= points_to_win(progress)) == (side == "player")
    if progress.mission == "Break Point":
        return own > 0 and 2 * own >= len(units_fielded(state, other(side)))
    if progress.mission in ("Vital Ground", "Hold the Field"):
        return 2 * own > sum(map(is_a_mission_marker, state.table.objectives))
    handicap = progress.scenario.kind == "Grand Battle" and progress.first == side
    return own > score(state, other(side), is_over=is_over) + handicap


def _sides_left(state: State) -> list[Side]:
    """Return the sides that can still fight. An enemy with reinforcements to come always can."""
    field = Battlefield.on(state.table)
    return [
        side
        for side in SIDES
        if any(not (each.markers.crewless or each.markers.temper == "berserk") for each in field.forces(side))
        or (side == "enemy" and Progress.of(state).reinforcements)
    ]


def is_decided(state: State) -> bool:
    """Say whether the battle ends early. A side that has the table to itself goes on while it has open goals."""
    left, progress = _sides_left(state), Progress.of(state)
    if not progress.scenario.is_won_by_goals:
        return len(left) < len(SIDES)
    has_more_to_come = progress.scenario.kind == "Skirmish" and progress.round <= 2
    seekers = {each.side for each in progress.goals if each.status == "open" or has_more_to_come}
    return not (seekers & {*left} if progress.goals else len(left) == len(SIDES))


def tally_in_words(state: State, *, is_over: bool = False) -> str:
    progress = Progress.of(state)
    mine, theirs = (score(state, side, is_over=is_over) for side in SIDES)
    if _is_one_sided(progress):
        return f"{counted(mine, 'objective')} done, of {points_to_win(progress)} needed"
    title = progress.mission or "Engagement" if progress.scenario.kind == "Battle" else "Victory points"
    return f"{title}: you {mine}, enemy {theirs}"


def concede(now: Now) -> Procedure[None]:
    """End the battle as lost. A one-sided battle is still won if enough goals are done."""
    return judge_the_battle(now, is_time=True, is_conceded=not _is_one_sided(Progress.of(now())))


def judge_the_battle(now: Now, *, is_time: bool, is_conceded: bool = False) -> Procedure[None]:
    progress, is_cut_short = Progress.of(now()), is_decided(now())
    is_broken = progress.mission == "Break Point" and any(_has_won(now(), side, is_over=False) for side in SIDES)
    if not (is_time or is_cut_short or is_broken):
        return
    yield from review_goals(now, "end")
    state, options = now(), Battlefield.of(now).options
    is_a_rout = is_cut_short and not (progress.scenario.is_won_by_goals or THE_ITEM in progress.carried_off)
    winners = _sides_left(state) if is_a_rout else [side for side in SIDES if _has_won(state, side, is_over=is_time)]
    result = "enemy" if is_conceded else winners[0] if len(winners) == 1 else "draw"
    is_outnumbered = options.opponent == "solo" and count_of(state, "enemy") > count_of(state, "player")
    is_a_battle = progress.scenario.kind == "Battle"
    earned = POINTS[result] + _goals_done(state, "player") if is_a_battle else score(state, "player")
    earned += is_outnumbered
    tally = "One side has nobody left." if is_a_rout else f"{tally_in_words(state, is_over=is_time)}."
    verdict = ["You concede." if is_conceded else tally, f"You earn {counted(earned, 'victory point')}."]
    if is_outnumbered:
        verdict.append("One is for being outnumbered, which does not count towards a win.")
    for goal in Progress.of(state).goals:
        if goal.side == "player" and goal.kind != UNKNOWN:
            verdict.append(f"{goal.label}, {'not done' if goal.status == 'open' else goal.status}: {goal.words}")
    yield Progress.set(f"The battle is over. {verdict[0]}", result=result, verdict=verdict, victory_points=earned)
    if options.ladder and result != "draw":
        enemy_points = min(max(options.enemy_points + LADDER_STEP * (1 if result == "player" else -1), -50), 200)
        yield options.changed(f"The next enemy has {enemy_points:+d}% points.", enemy_points=enemy_points)
