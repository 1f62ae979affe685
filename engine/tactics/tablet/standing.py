"""Where the battle has got to, in words."""

from engine.play.log import Standing
from engine.play.sides import whose
from engine.play.state import State
from engine.tactics.muster.victory import tally_in_words
from engine.tactics.options import Options
from engine.tactics.progress import Progress, Stage

STAGES: dict[Stage, str] = {
    "setup": "Setting up",
    "muster": "Setting up",
    "deploy": "Deployment",
    "opening": "A new round",
    "closing": "Morale",
}


def standing(state: State) -> Standing:
    progress = Progress.of(state)
    clock = f"Clock {progress.clock}/{Options.of(state.table).minutes}"
    return Standing(
        round=progress.round,
        phase="Over" if progress.result else STAGES.get(progress.stage) or f"{whose(progress.side).capitalize()} phase",
        notes=(clock, tally_in_words(state)) if progress.round else (),
        is_setting_up=progress.stage == "setup",
        result=progress.result,
        title=progress.mission or "",
    )
