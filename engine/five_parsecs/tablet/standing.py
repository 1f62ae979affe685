"""Describes the battle's round, phase and morale for the tablet's header."""

from engine.five_parsecs.battlefield import Battlefield
from engine.five_parsecs.progress import Phase, Progress
from engine.five_parsecs.turns.morale import failures_to_flee
from engine.five_parsecs.turns.objectives import objective_statuses
from engine.play.log import Standing
from engine.play.sides import SIDES
from engine.play.state import State

PHASES: dict[Phase, str] = {
    "setup": "Setting up",
    "muster": "Setting up",
    "deploy": "Deployment",
    "opening": "A new round",
    "quick": "Quick phase",
    "enemy": "Enemy phase",
    "slow": "Slow phase",
    "ranks": "Actions",
    "morale": "Morale",
}


def standing(state: State) -> Standing:
    progress, field = Progress.of(state), Battlefield(state.table)
    is_refereed = field.options.referee and progress.round > 0
    yours, theirs = (f"{progress.failures[side]}/{failures_to_flee(side, progress, field.options)}" for side in SIDES)
    morale = [f"Morale failures: you {yours}, enemy {theirs}"] if progress.round > 0 and not is_refereed else []
    if progress.mission:
        title = f"{progress.mission}: {progress.opposition or 'another crew'}"[:80]
    else:
        title = f"Against {progress.opposition}" if progress.opposition else ""
    return Standing(
        round=progress.round,
        phase="Over" if progress.result else "Referee" if is_refereed else PHASES[progress.phase],
        notes=(*morale, *objective_statuses(field)),
        is_setting_up=progress.phase == "setup" or (is_refereed and not progress.result),
        result=progress.result,
        title=title,
    )
