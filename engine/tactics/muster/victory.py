"""Who is ahead, and who has won (pages 73 and 77)."""

import shapely

from engine.play.asks import Procedure
from engine.play.facts import advance
from engine.play.game import Now
from engine.play.sides import SIDES, other
from engine.play.state import State
from engine.play.wording import counted
from engine.table.pieces import Side
from engine.tactics.battlefield import Battlefield
from engine.tactics.muster.missions import holder, zone
from engine.tactics.muster.tally import count_of, lost, roll_call
from engine.tactics.progress import Progress

POINTS = {"player": 3, "draw": 1, "enemy": 0}
LADDER_STEP = 5


def score(state: State, side: Side, *, is_over: bool = False) -> int:
    field, progress = Battlefield.on(state.table), Progress.of(state)
    objectives, losses = field.table.objectives, lost(state, other(side), is_over=is_over)
    match progress.mission:
        case "Vital Ground":
            return sum(holder(field, each) == side for each in objectives)
        case "Hold the Field":
            return sum(each.extras.get("holder") == side for each in objectives)
        case "Recon in Force":
            squads = (each for each in field.units(side) if not (each.is_a_vehicle or each.markers.gave_ground))
            return sum(
                sum(zone(field, other(side)).covers(shapely.Point(one.figure.at)) for one in each.troopers) > 1
                for each in squads
            )
        case "Search and Retrieve":
            carriers = (field.trooper(each.carrier) for each in objectives if each.carrier and each.extras.get("item"))
            return int(progress.carried_off == side or any(each.side == side for each in carriers))
        case "Break Point":
            return len(losses)
        case _:
            return sum(each.worth for each in losses.values())


def _has_won(state: State, side: Side, *, is_over: bool) -> bool:
    own, mission = score(state, side, is_over=is_over), Progress.of(state).mission
    if mission == "Break Point":
        return own > 0 and 2 * own >= len(roll_call(state, other(side)))
    if mission in ("Vital Ground", "Hold the Field"):
        return 2 * own > len(state.table.objectives)
    return own > score(state, other(side), is_over=is_over)


def _sides_left(state: State) -> list[Side]:
    """An enemy that comes on as the battle goes is never all gone."""
    field = Battlefield.on(state.table)
    return [
        side
        for side in SIDES
        if any(not each.markers.crewless for each in field.forces(side))
        or (side == "enemy" and Progress.of(state).reinforcements)
    ]


def is_decided(state: State) -> bool:
    return len(_sides_left(state)) < len(SIDES)


def tally_in_words(state: State, *, is_over: bool = False) -> str:
    mine, theirs = (score(state, side, is_over=is_over) for side in SIDES)
    return f"{Progress.of(state).mission or 'Engagement'}: you {mine}, enemy {theirs}"


def judge_the_battle(now: Now, *, is_time: bool) -> Procedure[None]:
    state, options = now(), Battlefield.of(now).options
    winners = (
        _sides_left(state) if is_decided(state) else [side for side in SIDES if _has_won(state, side, is_over=is_time)]
    )
    if not (is_time or is_decided(state) or (winners and Progress.of(state).mission == "Break Point")):
        return
    result = winners[0] if len(winners) == 1 else "draw"
    is_outnumbered = options.opponent == "solo" and count_of(state, "enemy") > count_of(state, "player")
    verdict = [
        "One side has nobody left." if is_decided(state) else f"{tally_in_words(state, is_over=is_time)}.",
        f"You earn {counted(POINTS[result] + is_outnumbered, 'victory point')}.",
        *["One is for being outnumbered."] * is_outnumbered,
    ]
    yield advance(f"The battle is over. {verdict[0]}", result=result, verdict=verdict)
    if options.ladder and result != "draw":
        rung = min(max(options.enemy_points + LADDER_STEP * (1 if result == "player" else -1), -50), 200)
        yield options.changed(f"The next enemy has {rung:+d}% points.", enemy_points=rung)
