"""Every kind of file that a battle can be made into, by its suffix."""

import re
import zipfile
from collections.abc import Callable
from pathlib import Path

from server import files
from server.replays.recording import Progress, Recording
from server.replays.replay_file import write_replay
from server.replays.report import report
from server.replays.standalone import write_html

Writer = Callable[[Recording, Path, Progress], None]


def export(recording: Recording, path: Path, progress: Progress) -> None:
    with files.writing(path) as draft:
        if path.suffix.lower() == ".md":
            draft.write_text(_report_beside(recording, path, progress), "utf-8")
        else:
            WRITERS[path.suffix.lower()](recording, draft, progress)


def file_stem(recording: Recording) -> str:
    return safe_stem(recording.title) or "battle"


def safe_stem(title: str) -> str:
    return "-".join(re.findall(r"\w+", title.lower()))[:50]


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


def _filmed(writer: str) -> Writer:
    """FFmpeg takes a good deal of memory, so it is loaded only when a film is wanted."""

    def write(recording: Recording, path: Path, progress: Progress) -> None:
        from server.replays import video

        getattr(video, writer)(recording, path, progress)

    return write


WRITERS: dict[str, Writer] = {
    ".html": write_html,
    ".mp4": _filmed("write_mp4"),
    ".gif": _filmed("write_gif"),
    ".zip": _write_zipped_report,
    ".json": _write_json,
}
SUFFIXES = (*WRITERS, ".md")
