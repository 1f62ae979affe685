"""The choice of the next step, from setting up to the result."""

from collections.abc import Callable

from engine.fubar.battlefield import Battlefield
from engine.fubar.melee.rounds import end_broken_combats
from engine.fubar.moving.crashes import crash_land
from engine.fubar.muster.deployment import deploy
from engine.fubar.muster.scenario import is_decided, judge_the_battle
from engine.fubar.muster.setting_up import muster, set_up
from engine.fubar.progress import Progress, Stage
from engine.fubar.turns.command_points import detachments
from engine.fubar.turns.initiative import continue_close_combat, open_a_turn, play_on
from engine.fubar.turns.transports import bail_out
from engine.play.asks import Procedure
from engine.play.game import Now
from engine.squads.ending import after_the_battle
from engine.squads.transports import stranded


def _close_a_turn(now: Now) -> Procedure[None]:
    yield Progress.set(stage="initiative")
    if Progress.of(now()).round >= Battlefield.of(now).options.turns:
        yield from judge_the_battle(now)


STAGES: dict[Stage, Callable[[Now], Procedure[None]]] = {
    "setup": set_up,
    "muster": muster,
    "deploy": deploy,
    "initiative": open_a_turn,
    "close combat": continue_close_combat,
    "activations": play_on,
    "closing": _close_a_turn,
}


def next_step(now: Now) -> Procedure[None]:
    field, progress = Battlefield.of(now), Progress.of(now())
    falling = [each for each in field.combatants if each.altitude and each.is_immobilised]
    if passengers := stranded(field):
        yield from bail_out(now, passengers[0])
    elif falling:
        yield from crash_land(now, falling[0])
    elif updates := [*end_broken_combats(field), *(() if progress.active else detachments(field))]:
        yield from updates
    elif progress.result:
        go_on = "" if is_decided(field) else "Play one more round"
        yield from after_the_battle(progress.result, progress.verdict, go_on)
    elif progress.round and is_decided(field):
        yield from judge_the_battle(now)
    else:
        yield from STAGES[progress.stage](now)
