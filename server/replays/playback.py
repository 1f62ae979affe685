"""Converts a recording to the view for the browser's player. Each step holds only what has changed on the table."""

from collections.abc import Callable, Sequence
from datetime import date

from engine.play.display_list import Drawing, Vertex, display_list
from engine.play.log import Entry
from engine.replay.steps import ReplayStep, Shot
from engine.replay.summary import Tally, outcome, summary_of
from engine.table.pieces import Figure, Side, Size
from engine.table.records import Frozen
from server.replays.recording import Photo, Recording


class ReplayFigure(Frozen):
    id: str
    name: str | None
    side: Side
    base_mm: float | tuple[float, float]
    at: Vertex
    heading: float
    unit: str | None
    sign: str | None
    elevation: float
    caption: str | None
    badges: tuple[str, ...]


class ReplayMove(Frozen):
    figure: str
    kind: str
    path: list[Vertex]


class ReplayRoll(Frozen):
    key: str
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
    shots: list[Shot]
    dice: list[ReplayRoll]
    casualties: list[ReplayFigure]
    figures: list[tuple[str, ReplayFigure | None]]
    """Those that have changed, by id, with None for one that has left."""
    display_list: dict[str, tuple[Drawing, ...]]
    """The layers that have changed."""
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
            _step(last, step, recording.replay.log, numbers[photo] if photo else None)
            for last, step, photo in zip([None, *steps], steps, shown, strict=False)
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


def _step(last: ReplayStep | None, step: ReplayStep, log: Sequence[Entry], photo: int | None) -> PlaybackStep:
    names = {figure.id: figure.label for figure in (*step.state.removed, *step.table.figures)}
    layers_before = dict(display_list(last.table)) if last else {}
    return PlaybackStep(
        moment=step.moment,
        resumes=next((moment for moment in range(max(1, step.moment), len(log)) if log[moment - 1].waiting), len(log)),
        round=step.standing.round,
        heading=step.heading,
        actor=step.actor,
        lines=step.lines,
        reasons=step.reasons,
        moves=[
            ReplayMove(figure=move.figure, kind=move.kind, path=[(round(x, 2), round(y, 2)) for x, y, _ in move.path])
            for move in step.moves
        ],
        shots=list(step.shots.values()),
        dice=[
            ReplayRoll(key=roll.key, needs=roll.needs, dice=roll.dice, name=names.get(roll.figure or ""))
            for roll in step.dice
        ],
        casualties=[
            _figure(each.figure, None if each.figure.unit else each.figure.label, ()) for each in step.casualties
        ],
        figures=list(_changed_figures(last, step).items()),
        display_list={layer: drawn for layer, drawn in display_list(step.table) if drawn != layers_before.get(layer)},
        photo=photo,
    )


def _changed_figures(last: ReplayStep | None, step: ReplayStep) -> dict[str, ReplayFigure | None]:
    table, before = step.table, {figure.id: figure for figure in last.table.figures} if last else {}
    figures: dict[str, ReplayFigure | None] = dict.fromkeys(before.keys() - {figure.id for figure in table.figures})
    captions, old_captions = table.captions, last.table.captions if last else {}
    for figure in table.figures:
        words = captions.get(figure.id), step.badges.get(figure.id, ())
        old_words = last and (old_captions.get(figure.id), last.badges.get(figure.id, ()))
        if figure is not before.get(figure.id) or words != old_words:
            figures[figure.id] = _figure(figure, *words)
    return figures


def _figure(figure: Figure, caption: str | None, badges: tuple[str, ...]) -> ReplayFigure:
    drawn = figure.model_dump(include={"id", "name", "side", "base_mm", "at", "heading", "unit", "sign"})
    return ReplayFigure(**drawn, elevation=figure.elevation or 0, caption=caption, badges=badges)
