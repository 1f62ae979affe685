"""The choice of the next step, from setting up to the result."""

from collections.abc import Callable

from engine.play.asks import Procedure
from engine.play.game import Now
from engine.squads.ending import after_the_battle
from engine.squads.transports import stranded
from engine.tactics.battlefield import Battlefield
from engine.tactics.components.concealment import find_a_hideout, without_a_hideout
from engine.tactics.muster.deployment import deploy
from engine.tactics.muster.setting_up import muster, set_up
from engine.tactics.progress import PendingCall, Progress, Stage
from engine.tactics.scenarios.victory import is_decided, judge_the_battle
from engine.tactics.turns.calls import CALLS
from engine.tactics.turns.phases import play_on
from engine.tactics.turns.rounds import close_a_round, open_a_round, score_the_round
from engine.tactics.turns.transports import bail_out

STAGES: dict[Stage, Callable[[Now], Procedure[None]]] = {
    "setup": set_up,
    "muster": muster,
    "deploy": deploy,
    "opening": open_a_round,
    "phases": play_on,
    "closing": close_a_round,
    "reckoning": score_the_round,
}


def next_step(now: Now) -> Procedure[None]:
    progress = Progress.of(now())
    if progress.pending:
        return _called_for(now, progress.pending)
    if passengers := stranded(Battlefield.of(now)):
        return bail_out(now, passengers[0])
    if progress.stage != "muster" and (hiders := without_a_hideout(now())):
        return find_a_hideout(now, hiders[0])
    if progress.result:
        go_on = "" if is_decided(now()) else "Play one more round"
        return after_the_battle(progress.result, progress.verdict, go_on, is_in_a_campaign=bool(progress.campaign))
    if progress.round and not progress.active and is_decided(now()):
        return judge_the_battle(now, is_time=False)
    return STAGES[progress.stage](now)


def _called_for(now: Now, pending: PendingCall) -> Procedure[None]:
    yield Progress.set(pending=None)
    yield from CALLS[pending.call].model_validate(pending.extras).run(now)
