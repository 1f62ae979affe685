"""The opening and the close of a round."""

from collections.abc import Iterator

from pydantic import JsonValue

from engine.play.asks import Procedure
from engine.play.facts import Fact
from engine.play.game import Now
from engine.play.wording import counted
from engine.squads.arrivals import ask_to_place
from engine.squads.deciding import choose, decide_yes_or_no
from engine.tactics.ai.battle_plan import battle_plan
from engine.tactics.battlefield import Battlefield
from engine.tactics.components.hooks import at_the_end_of_a_round, once_the_clock_has_moved
from engine.tactics.components.visibility import update_visibility
from engine.tactics.muster.reinforcements import reinforcements
from engine.tactics.muster.reserves import call_up_reserves
from engine.tactics.progress import Progress
from engine.tactics.rolling import d6, roll
from engine.tactics.scenarios.sequence import as_a_round_ends, is_time_up, is_timed
from engine.tactics.scenarios.victory import judge_the_battle
from engine.tactics.turns.activation import freed_leaders
from engine.tactics.turns.morale import morale_tests
from engine.tactics.turns.phases import may_merge, merged, open_a_phase

ROUND_DEFAULTS: dict[str, JsonValue] = {"attacked_by": []} | dict.fromkeys(
    (
        "acted",
        "has_delayed",
        "has_losses",
        "burned",
        "gave_ground",
        "is_scrambled",
        "is_marked",
        "is_being_helped",
        "was_hit",
        "has_killed",
    ),
    False,
)


def open_a_round(now: Now) -> Procedure[None]:
    progress = Progress.of(now())
    number, before = progress.round + 1, {each.id: each.at for each in now().table.figures}
    yield Progress.set(
        f"Round {number}.", round=number, has_been_heroic=False, active=[], is_committed=False, interdicted=[]
    )
    yield from _reset_for_the_round(Battlefield.of(now))
    yield from update_visibility(now())
    yield open_a_phase(progress.first)
    if progress.reinforcements and "enemy" not in progress.interdicted:
        yield from reinforcements(now)
    if Battlefield.of(now).options.battle_plan and number % 2 == 0:
        yield from battle_plan(now)
    while not Battlefield.of(now).is_commanded("enemy") and (pair := next(may_merge(now(), "enemy"), None)):
        yield from merged(*pair)
    if any(before.get(each.id) != each.at for each in now().table.figures):
        yield from ask_to_place("Put the enemy's figures where shown.")


def _reset_for_the_round(field: Battlefield) -> Iterator[Fact]:
    for unit, markers in field.markers.items():
        stale = {name: value for name, value in ROUND_DEFAULTS.items() if getattr(markers, name)}
        if markers.attacked_by:
            stale |= {"has_been_attacked": True}
        if markers.orders == "await":
            stale |= {"orders": None, "overwatch": False}
        if stale:
            yield markers.set(unit, "", **stale)
    yield from (each.set(acted=False) for each in field.combatants if each.profile.acted)


def close_a_round(now: Now) -> Procedure[None]:
    yield from freed_leaders(Battlefield.of(now))
    if Progress.of(now()).scenario.kind != "Skirmish":
        yield from morale_tests(now)
    yield from at_the_end_of_a_round(now)
    yield from _move_the_clock(now)
    yield Progress.set(stage="reckoning")


def score_the_round(now: Now) -> Procedure[None]:
    yield from once_the_clock_has_moved(now)
    yield from as_a_round_ends(now)
    yield from judge_the_battle(now, is_time=(yield from is_time_up(now)))
    if not Progress.of(now()).result:
        yield from call_up_reserves(now)
    yield Progress.set(stage="opening")


def _move_the_clock(now: Now) -> Procedure[None]:
    """Advance the Clock. It runs in every scenario, and is announced only where something is timed."""
    progress, field = Progress.of(now()), Battlefield.of(now)
    has_finesse = progress.scenario.ends_by_the_clock and progress.advantages.get("Battle Finesse")
    prompt = f"The Clock is at {progress.clock} of {field.options.minutes}. Do you use Battle Finesse?"
    ask = {"key": "finesse", "prompt": prompt}
    if has_finesse and (yield from decide_yes_or_no(field, "player", "Roll twice", "Keep it", is_advised=False, **ask)):
        yield progress.spend("Battle Finesse")
        dice = sorted(set((yield from roll(now, "clock", "Minutes on the Clock", count=2))))
        labels = {each: counted(each, "minute") for each in dice}
        minutes = int((yield from choose("minutes", "How much time passes?", labels, dice[0])))
    else:
        minutes = yield from d6(now, "clock", "Minutes on the Clock")
    clock = progress.clock + minutes
    text = f"The Clock moves on {counted(minutes, 'minute')}, to minute {clock}."
    yield Progress.set(text if is_timed(now()) else "", clock=clock)
