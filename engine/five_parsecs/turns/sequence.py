"""Chooses a battle's next step, from setting up to the result."""

from collections.abc import Callable

from engine.five_parsecs.battlefield import Battlefield
from engine.five_parsecs.muster.setting_up import arrange_figures, muster
from engine.five_parsecs.options import Options
from engine.five_parsecs.progress import Phase, Progress
from engine.five_parsecs.turns.activations import begin_round
from engine.five_parsecs.turns.aftermath import rainy_day, resolve_aftermath
from engine.five_parsecs.turns.morale import NAMES, morale_phase
from engine.five_parsecs.turns.objectives import objective_statuses
from engine.five_parsecs.turns.phases import enemy_phase, open_round, quick_phase, ranks, slow_phase
from engine.five_parsecs.turns.referee import referee
from engine.play.asks import Choose, Option, Procedure, unless_edited
from engine.play.game import Now
from engine.play.sides import SIDES
from engine.play.state import State
from engine.table.pieces import Side

RESULTS = {"player": "You hold the field.", "enemy": "The enemy holds the field.", "draw": "Nobody holds the field."}


def next_step(now: Now) -> Procedure[None]:
    progress = Progress.of(now())
    if progress.round == 0:
        return muster(now) if progress.phase == "muster" else _set_up(now)
    if progress.result:
        return _over(now)
    if Options.of(now().table).referee:
        return referee(now)
    if len(_sides_left(now())) < len(SIDES):
        return _wiped_out(now)
    return PHASES[progress.phase](now)


def _set_up(now: Now) -> Procedure[None]:
    if (yield from arrange_figures(now)):
        yield from begin_round(now)


def _sides_left(state: State) -> list[Side]:
    return [side for side in SIDES if any(figure.side == side for figure in state.table.figures)]


def _wiped_out(now: Now) -> Procedure[None]:
    left = _sides_left(now())
    text = " ".join(f"{NAMES[side]} has nobody left." for side in SIDES if side not in left)
    yield Progress.set(text, result=left[0] if left else "draw", ending="wiped out")


def _over(now: Now) -> Procedure[None]:
    field, progress = Battlefield.of(now), Progress.of(now())
    both_remain = len(_sides_left(now())) == len(SIDES)
    if both_remain and progress.ending == "wiped out":
        yield Progress.set(result=None, ending=None)
        return
    settle = Option(key="settle", label="Pay, injuries and XP", rank="main")
    home = Option(key="campaign", label="Back to the campaign", rank="main", form="campaign")
    new = Option(key="new", label="New battle", form="new-battle", rank="main" if progress.is_settled else "plain")
    options = [new] if progress.is_settled else [home if progress.mission else settle, new]
    if field.options.star_rainy_day and not progress.mission:
        options.append(Option(key="fund", label="★ Rainy day fund", detail="1D6 Credits. Once only", rank="more"))
    if (both_remain or field.options.referee) and not progress.is_settled:
        options.append(Option(key="on", label="Play on", rank="more"))
    prompt = RESULTS[str(progress.result)]
    reasons = *(f"{each}." for each in objective_statuses(field)), *progress.aftermath
    reply = yield from unless_edited(Choose(key="over", prompt=prompt, reasons=reasons, options=tuple(options)))
    if reply == "settle":
        yield from resolve_aftermath(now)
    elif reply == "fund":
        yield from rainy_day(now)
    elif reply == "on":
        yield Progress.set("The battle goes on.", result=None, ending=None)


PHASES: dict[Phase, Callable[[Now], Procedure[None]]] = {
    "opening": open_round,
    "quick": quick_phase,
    "enemy": enemy_phase,
    "slow": slow_phase,
    "ranks": ranks,
    "morale": morale_phase,
}
