"""The round, the phase and the score, in words."""

from engine.play.log import Standing
from engine.play.sides import whose
from engine.play.state import State
from engine.play.wording import that_hold
from engine.tactics.battlefield import Battlefield
from engine.tactics.options import Options
from engine.tactics.progress import Progress, Stage
from engine.tactics.scenarios.sequence import is_timed
from engine.tactics.scenarios.victory import tally_in_words

STAGES: dict[Stage, str] = {
    "setup": "Setting up",
    "muster": "Setting up",
    "deploy": "Deployment",
    "opening": "A new round",
    "closing": "The round ends",
    "reckoning": "The round ends",
}


def standing(state: State) -> Standing:
    progress = Progress.of(state)
    scenario = progress.scenario
    limit = f"/{Options.of(state.table).minutes}" if scenario.ends_by_the_clock else ""
    notes = {
        f"{scenario.last_round} rounds": scenario.last_round,
        f"Clock {progress.clock}{limit}": is_timed(state),
        "Poor visibility": Battlefield.on(state.table).is_dim,
    }
    kind = "" if scenario.kind == "Battle" else scenario.kind
    return Standing(
        round=progress.round,
        phase="Over" if progress.result else STAGES.get(progress.stage) or f"{whose(progress.side).capitalize()} phase",
        notes=(*that_hold(notes), tally_in_words(state)) if progress.round else (),
        is_setting_up=progress.stage == "setup",
        result=progress.result,
        title=progress.campaign or scenario.name or progress.mission or kind,
    )
