"""Every kind of file that a battle can be made into, by its suffix."""

import re
import zipfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from server.formats import files
from server.replays.photo_limits import limit_count, limit_size
from server.replays.recording import Progress, Recording
from server.replays.replay_file import MAX_PHOTOS, exceeded_limit, write_replay
from server.replays.report import report
from server.replays.standalone import write_html

Writer = Callable[[Recording, Path, Progress], None]


def export(recording: Recording, path: Path, progress: Progress) -> list[str]:
    """Write the file, and return a warning for each way in which it holds less than the recording."""
    suffix = path.suffix.lower()
    fitted, warnings = _fit_photos(recording, suffix, lambda share: progress(share / 2))
    done = 0.5 if warnings else 0

    def writing_progress(share: float) -> None:
        progress(done + (1 - done) * share)

    with files.writing(path) as draft:
        if suffix == ".md":
            draft.write_text(_report_beside(fitted, path, writing_progress), "utf-8")
        else:
            WRITERS[suffix](fitted, draft, writing_progress)
        if suffix == ".json" and (limit := exceeded_limit(fitted, draft.read_bytes())):
            warnings.append(f"It is over the limit of {limit}, so it cannot be imported. A backup holds the battle.")
    return warnings


def file_stem(recording: Recording) -> str:
    return safe_stem(recording.title) or "battle"


def safe_stem(title: str) -> str:
    return "-".join(re.findall(r"\w+", title.lower()))[:50]


def _fit_photos(recording: Recording, suffix: str, progress: Progress) -> tuple[Recording, list[str]]:
    """Fit the recording's photos to what that kind of file can hold, and return it with any warnings."""
    if suffix == ".json":
        recording, too_many = limit_count(recording, MAX_PHOTOS)
        recording, too_large = limit_size(recording, progress)
        return recording, too_many + too_large
    if suffix == ".html":
        shown = {*recording.table_photos(), *recording.of_kind("eye-level")}
        return limit_size(replace(recording, photos=tuple(filter(shown.__contains__, recording.photos))), progress)
    if suffix in (".mp4", ".gif") and any(recording.of_kind("eye-level")):
        return recording, ["A film leaves out your own photos. The web page and the battle report have them."]
    return recording, []


def _report_beside(recording: Recording, path: Path, progress: Progress) -> str:
    folder = path.with_name(f"{path.stem}-pictures")
    folder.mkdir(exist_ok=True)
    return report(recording, folder.name, lambda name, jpeg: files.write(folder / name, jpeg), progress)


def _write_zipped_report(recording: Recording, path: Path, progress: Progress) -> None:
    stem = file_stem(recording)
    folder = f"{stem}-pictures"
    with zipfile.ZipFile(path, "w") as archive:
        text = report(recording, folder, lambda name, jpeg: archive.writestr(f"{folder}/{name}", jpeg), progress)
        archive.writestr(f"{stem}.md", text)


def _write_json(recording: Recording, path: Path, progress: Progress) -> None:
    with path.open("wb") as file:
        write_replay(recording, file, progress)


def _film_writer(writer: str) -> Writer:
    """Return a writer that imports FFmpeg only when it is called, since that takes a good deal of memory."""

    def write(recording: Recording, path: Path, progress: Progress) -> None:
        from server.replays import video

        getattr(video, writer)(recording, path, progress)

    return write


WRITERS: dict[str, Writer] = {
    ".html": write_html,
    ".mp4": _film_writer("write_mp4"),
    ".gif": _film_writer("write_gif"),
    ".zip": _write_zipped_report,
    ".json": _write_json,
}
SUFFIXES = (*WRITERS, ".md")
