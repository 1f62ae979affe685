"""Converts a recording to the view for the browser's player. Each step holds only what has changed on the table."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date
from itertools import chain, pairwise, starmap

from engine.play.drawings import Drawing, Vertex, vertex
from engine.play.figure_drawings import FigureDrawing
from engine.play.log import Entry
from engine.play.mark_drawings import draw_line
from engine.replay.drawings import about_to_fall, arrows, outcomes
from engine.replay.steps import ReplayStep
from engine.replay.summary import Tally, outcome, summary_of
from engine.table.pieces import Size
from engine.table.records import Frozen
from server.formats.changes import Change, change_between
from server.replays.recording import Photo, Recording


class ReplayMove(Frozen):
    figure: str
    path: list[Vertex]


class ReplayRoll(Frozen):
    key: str
    sides: int
    needs: int | None
    dice: tuple[int, ...]
    name: str | None


class PlaybackStep(Frozen):
    moment: int
    resumes: int
    """The moment at which the game next waited for the player."""
    round: int
    heading: str
    actor: str | None
    lines: Sequence[str]
    reasons: Sequence[str]
    moves: list[ReplayMove]
    dice: list[ReplayRoll]
    display_list: Change
    """The change from the step before."""
    arrows: list[Drawing]
    outcomes: list[Drawing]
    casualties: list[FigureDrawing]
    photo: int | None


class StepNote(Frozen):
    id: int | None
    step: int
    text: str


class StepPhoto(Frozen):
    id: int | None
    step: int
    src: str | None


class FigureSummary(Frozen):
    tally: Tally
    luck: str


class Playback(Frozen):
    title: str
    played: date | None
    outcome: str
    is_over: bool
    version: str | None
    """The battle that is on the table has one, by which it can be rewound."""
    size: Size
    range_line: Drawing = draw_line("no-shot", (0, 0), (1, 0), "range")
    """The line that the player stretches between two figures, when it has no server to measure for it."""
    steps: list[PlaybackStep]
    photos: list[str | None]
    notes: list[StepNote]
    snapshots: list[StepPhoto]
    summary: list[FigureSummary]
    luck: dict[str, str]


def playback_data(recording: Recording, url_of: Callable[[Photo], str | None], version: str | None = None) -> Playback:
    steps, summary, shown = recording.steps, summary_of(recording.steps), recording.table_photos()
    numbers = {photo: number for number, photo in enumerate(dict.fromkeys(filter(None, shown)))}
    return Playback(
        title=recording.title,
        played=recording.played,
        outcome=outcome(steps[-1].standing),
        is_over=bool(steps[-1].standing.result),
        version=version,
        size=recording.replay.start.size,
        steps=[
            _step(step, change, recording.replay.log, numbers[photo] if photo else None)
            for step, change, photo in zip(steps, _changes(recording), shown, strict=True)
        ],
        photos=[url_of(photo) for photo in numbers],
        notes=[StepNote(id=note.id, step=recording.step_for(note.moment), text=note.text) for note in recording.notes],
        snapshots=[
            StepPhoto(id=photo.id, step=recording.step_for(photo.moment), src=url_of(photo))
            for photo in recording.of_kind("eye-level")
        ],
        summary=[FigureSummary(tally=tally, luck=str(tally.luck)) for tally in summary.figures],
        luck={side: str(luck) for side, luck in summary.luck.items()},
    )


def _step(step: ReplayStep, change: Change, log: Sequence[Entry], photo: int | None) -> PlaybackStep:
    names = {name: figure.label for name, figure in step.figures.items()}
    return PlaybackStep(
        moment=step.moment,
        resumes=next((moment for moment in range(max(1, step.moment), len(log)) if log[moment - 1].waiting), len(log)),
        round=step.standing.round,
        heading=step.heading,
        actor=step.actor,
        lines=step.lines,
        reasons=step.reasons,
        moves=[ReplayMove(figure=move.figure, path=list(map(vertex, move.path))) for move in step.moves],
        dice=[
            ReplayRoll(
                key=roll.key, sides=roll.sides, needs=roll.needs, dice=roll.dice, name=names.get(roll.figure or "")
            )
            for roll in step.dice
        ],
        display_list=change,
        arrows=list(arrows(step)),
        outcomes=list(outcomes(step)),
        casualties=about_to_fall(step),
        photo=photo,
    )


def _changes(recording: Recording) -> Iterator[Change]:
    display_lists = (recording.display_list_after(step).as_json() for step in recording.steps)
    return starmap(change_between, pairwise(chain([None], display_lists)))
