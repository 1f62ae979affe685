"""The opening and the close of a round."""

from collections.abc import Iterator

from pydantic import JsonValue

from engine.play.asks import Procedure
from engine.play.dice import one_die
from engine.play.facts import Fact, Set, advance
from engine.play.game import Now
from engine.play.wording import counted
from engine.squads.arrivals import put_out
from engine.tactics.ai.battle_plan import battle_plan
from engine.tactics.battlefield import Battlefield
from engine.tactics.firing.areas import is_indoors
from engine.tactics.muster.missions import secure
from engine.tactics.muster.reinforcements import reinforcements
from engine.tactics.muster.victory import judge_the_battle
from engine.tactics.progress import Progress
from engine.tactics.rolling import d6
from engine.tactics.turns.activation import freed_leaders
from engine.tactics.turns.morale import morale_tests
from engine.tactics.turns.phases import may_merge, merged, open_a_phase

FRESH: dict[str, JsonValue] = {
    "acted": False,
    "has_delayed": False,
    "attacked_by": [],
    "has_losses": False,
    "burned": False,
    "gave_ground": False,
}
WINDS = (0, 1), (1, 0), (0, -1), (-1, 0)
DRIFT = 3


def open_a_round(now: Now) -> Procedure[None]:
    progress = Progress.of(now())
    number, before = progress.round + 1, {each.id: each.at for each in now().table.figures}
    yield advance(f"Round {number}.", round=number, has_been_heroic=False, active=[], is_committed=False)
    yield from _freshen(Battlefield.of(now))
    yield open_a_phase(progress.first)
    if progress.reinforcements:
        yield from reinforcements(now)
    if Battlefield.of(now).options.battle_plan and number % 2 == 0:
        yield from battle_plan(now)
    while not (field := Battlefield.of(now)).is_commanded("enemy") and (pair := next(may_merge(field, "enemy"), None)):
        yield from merged(*pair)
    if any(before.get(each.id) != each.at for each in now().table.figures):
        yield from put_out("Put the enemy's figures where shown.")


def _freshen(field: Battlefield) -> Iterator[Fact]:
    for unit, markers in field.markers.items():
        stale = {name: value for name, value in FRESH.items() if getattr(markers, name)}
        if markers.attacked_by:
            stale |= {"has_been_attacked": True}
        if markers.orders == "await":
            stale |= {"orders": None, "overwatch": False}
        if stale:
            yield Set(unit=unit, values=stale)
    yield from (each.set(acted=False) for each in field.troopers if each.profile.acted)


def close_a_round(now: Now) -> Procedure[None]:
    yield from freed_leaders(Battlefield.of(now))
    yield from morale_tests(now)
    yield from _clouds(now)
    yield from secure(now)
    minutes = yield from d6(now, "clock", "Minutes on the Clock")
    clock = Progress.of(now()).clock + minutes
    yield advance(f"{counted(minutes, 'minute')} on: the Clock is at {clock}.", clock=clock, stage="opening")
    yield from judge_the_battle(now, is_time=clock >= Battlefield.of(now).options.minutes)


def _clouds(now: Now) -> Procedure[None]:
    """Page 125. One that is indoors does not drift."""
    for cloud in sorted(
        (piece for piece in now().table.terrain if piece.marker == "cloud"), key=lambda piece: piece.pose[0]
    ):
        die, field = (yield from d6(now, "cloud", "The fog")), Battlefield.of(now)
        others = [piece for piece in field.table.terrain if piece.id != cloud.id]
        if die == 1:
            yield Set.terrain(others, "A cloud of fog clears.")
        elif die == 6 and not is_indoors(field, (*cloud.pose[0], 0)):
            wind = Progress.of(now()).wind
            wind = (
                (yield from one_die("wind", "Which way the wind blows", sides=len(WINDS))) - 1 if wind is None else wind
            )
            x, y = (field.far(DRIFT) * along for along in WINDS[wind])
            yield advance(wind=wind)
            yield Set.terrain(
                [*others, cloud.model_copy(update={"outline": cloud.shifted((x, y)).outline})], "A cloud of fog drifts."
            )
