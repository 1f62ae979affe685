"""A recording as the browser's player wants it. Each beat holds only what has changed on the table."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any

from engine.play.log import Entry
from engine.replay.film import Beat
from engine.replay.summary import outcome, summary_of
from engine.table.pieces import Figure
from server.replays.recording import Photo, Recording

Json = dict[str, Any]


def programme(recording: Recording, address: Callable[[Photo], str | None]) -> Json:
    film, summary = recording.film, summary_of(recording.film)
    shown, log = recording.table_photos(), recording.replay.log
    numbers = {photo: number for number, photo in enumerate(dict.fromkeys(filter(None, shown)))}
    return {
        "title": recording.title,
        "played": recording.played and recording.played.isoformat(),
        "outcome": outcome(film[-1].standing),
        "size": recording.replay.start.size,
        "beats": [
            _beat(beat) | _changes(last, beat) | {"photo": photo and numbers[photo], "resumes": _next_pause(log, beat)}
            for last, beat, photo in zip([None, *film], film, shown, strict=False)
        ],
        "photos": [address(photo) for photo in numbers],
        "notes": [
            {"id": note.id, "beat": recording.beat_for(note.moment), "text": note.text} for note in recording.notes
        ],
        "snapshots": [
            {"id": photo.id, "beat": recording.beat_for(photo.moment), "src": address(photo)}
            for photo in recording.of_kind("eye-level")
        ],
        "summary": [asdict(tally) | {"luck": str(tally.luck)} for tally in summary.figures],
        "luck": {side: str(luck) for side, luck in summary.luck.items()},
    }


def _next_pause(log: Sequence[Entry], beat: Beat) -> int:
    """The moment at which the game next waited for the player."""
    return next((moment for moment in range(max(1, beat.moment), len(log)) if log[moment - 1].waiting), len(log))


def _beat(beat: Beat) -> Json:
    names = {figure.id: figure.label for figure in (*beat.state.removed, *beat.table.figures)}
    return {
        "moment": beat.moment,
        "round": beat.standing.round,
        "heading": beat.heading,
        "standing": beat.standing.notes,
        "actor": beat.actor,
        "lines": beat.lines,
        "reasons": beat.reasons,
        "moves": [
            {"figure": move.figure, "kind": move.kind, "path": [[round(x, 2), round(y, 2)] for x, y, _ in move.path]}
            for move in beat.moves
        ],
        "shots": [asdict(shot) for shot in beat.shots.values()],
        "dice": [
            roll.model_dump(include={"key", "needs", "dice"}) | {"name": names.get(roll.figure or "")}
            for roll in beat.dice
        ],
        "casualties": [
            _figure(casualty.figure, None if casualty.figure.unit else casualty.figure.label, ())
            for casualty in beat.casualties
        ],
    }


def _changes(last: Beat | None, beat: Beat) -> Json:
    table, before = beat.table, {figure.id: figure for figure in last.table.figures} if last else {}
    figures: Json = dict.fromkeys(before.keys() - {figure.id for figure in table.figures})
    captions, old_captions = table.captions, last.table.captions if last else {}
    for figure in table.figures:
        words = captions.get(figure.id), beat.badges.get(figure.id, ())
        old_words = last and (old_captions.get(figure.id), last.badges.get(figure.id, ()))
        if figure is not before.get(figure.id) or words != old_words:
            figures[figure.id] = _figure(figure, *words)
    changes: Json = {"figures": list(figures.items())}
    for name in ("terrain", "objectives"):
        if not last or getattr(table, name) != getattr(last.table, name):
            changes[name] = [piece.as_json() for piece in getattr(table, name)]
    return changes


def _figure(figure: Figure, caption: str | None, badges: tuple[str, ...]) -> Json:
    drawn = figure.model_dump(include={"id", "name", "side", "base_mm", "at", "heading", "unit", "sign"})
    return drawn | {"elevation": figure.elevation or 0, "caption": caption, "badges": badges}
