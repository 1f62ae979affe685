"""Converts a recording to the JSON for the browser's player. Each step holds only what has changed on the table."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any

from engine.play.display_list import display_list
from engine.play.log import Entry
from engine.replay.steps import ReplayStep
from engine.replay.summary import outcome, summary_of
from engine.table.pieces import Figure
from server.replays.recording import Photo, Recording

Json = dict[str, Any]


def playback_data(recording: Recording, url_of: Callable[[Photo], str | None]) -> Json:
    steps, summary = recording.steps, summary_of(recording.steps)
    shown, log = recording.table_photos(), recording.replay.log
    numbers = {photo: number for number, photo in enumerate(dict.fromkeys(filter(None, shown)))}
    return {
        "title": recording.title,
        "played": recording.played and recording.played.isoformat(),
        "outcome": outcome(steps[-1].standing),
        "size": recording.replay.start.size,
        "steps": [
            _story(step) | _changes(last, step) | {"photo": photo and numbers[photo], "resumes": _next_pause(log, step)}
            for last, step, photo in zip([None, *steps], steps, shown, strict=False)
        ],
        "photos": [url_of(photo) for photo in numbers],
        "notes": [
            {"id": note.id, "step": recording.step_for(note.moment), "text": note.text} for note in recording.notes
        ],
        "snapshots": [
            {"id": photo.id, "step": recording.step_for(photo.moment), "src": url_of(photo)}
            for photo in recording.of_kind("eye-level")
        ],
        "summary": [asdict(tally) | {"luck": str(tally.luck)} for tally in summary.figures],
        "luck": {side: str(luck) for side, luck in summary.luck.items()},
    }


def _next_pause(log: Sequence[Entry], step: ReplayStep) -> int:
    """Return the moment at which the game next waited for the player."""
    return next((moment for moment in range(max(1, step.moment), len(log)) if log[moment - 1].waiting), len(log))


def _story(step: ReplayStep) -> Json:
    names = {figure.id: figure.label for figure in (*step.state.removed, *step.table.figures)}
    return {
        "moment": step.moment,
        "round": step.standing.round,
        "heading": step.heading,
        "standing": step.standing.notes,
        "actor": step.actor,
        "lines": step.lines,
        "reasons": step.reasons,
        "moves": [
            {"figure": move.figure, "kind": move.kind, "path": [[round(x, 2), round(y, 2)] for x, y, _ in move.path]}
            for move in step.moves
        ],
        "shots": [asdict(shot) for shot in step.shots.values()],
        "dice": [
            roll.model_dump(include={"key", "needs", "dice"}) | {"name": names.get(roll.figure or "")}
            for roll in step.dice
        ],
        "casualties": [
            _figure(casualty.figure, None if casualty.figure.unit else casualty.figure.label, ())
            for casualty in step.casualties
        ],
    }


def _changes(last: ReplayStep | None, step: ReplayStep) -> Json:
    table, before = step.table, {figure.id: figure for figure in last.table.figures} if last else {}
    figures: Json = dict.fromkeys(before.keys() - {figure.id for figure in table.figures})
    captions, old_captions = table.captions, last.table.captions if last else {}
    for figure in table.figures:
        words = captions.get(figure.id), step.badges.get(figure.id, ())
        old_words = last and (old_captions.get(figure.id), last.badges.get(figure.id, ()))
        if figure is not before.get(figure.id) or words != old_words:
            figures[figure.id] = _figure(figure, *words)
    shown, shown_before = display_list(table), dict(display_list(last.table)) if last else {}
    changed = {layer for layer, drawings in shown if drawings != shown_before.get(layer)}
    return {"figures": list(figures.items()), "display_list": shown.model_dump(include=changed)}


def _figure(figure: Figure, caption: str | None, badges: tuple[str, ...]) -> Json:
    drawn = figure.model_dump(include={"id", "name", "side", "base_mm", "at", "heading", "unit", "sign"})
    return drawn | {"elevation": figure.elevation or 0, "caption": caption, "badges": badges}
