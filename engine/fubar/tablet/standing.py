"""The round, the phase and the score, in words."""

from engine.fubar.battlefield import Battlefield
from engine.fubar.muster.scenario import tally_in_words
from engine.fubar.progress import Progress, Stage
from engine.play.log import Standing
from engine.play.state import State
from engine.play.wording import counted

STAGES: dict[Stage, str] = {
    "setup": "Setting up",
    "muster": "Setting up",
    "deploy": "Deployment",
    "initiative": "Initiative",
    "close combat": "Close combat",
    "closing": "Initiative",
}


def standing(state: State) -> Standing:
    field, progress = Battlefield.on(state.table), Progress.of(state)
    army = next(iter([*(each.army for each in field.still_in_play(progress.active)), *progress.order]), "Nobody")
    left = field.options.turns - progress.round
    return Standing(
        round=progress.round,
        phase="Over" if progress.result else STAGES.get(progress.stage) or f"{army} to play",
        notes=(f"{counted(left, 'round')} to come" if left > 0 else "Last round", tally_in_words(field, progress))
        if progress.round
        else (),
        is_setting_up=progress.stage == "setup",
        result=progress.result,
        title=" against ".join(progress.names.values())[:80] or "A battle of FUBAR",
        may_measure=not field.options.declare_first or not progress.round or progress.result is not None,
    )
