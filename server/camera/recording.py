"""Saves the camera's recent frames for a report of a fault, and says what the file holds."""

import platform
import secrets
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from engine.play.wording import counted
from engine.table.records import Frozen, InputError, Record
from server.app import App
from server.camera.loop import CameraLoop
from server.command import SetupCommand
from server.formats.camera_recording import Circumstances, write_recording
from server.storage import disk
from vision.kit import Kit
from vision.recording.cropping import anchor_outlines, table_outlines
from vision.recording.history import KeptFrame, bytes_in
from vision.recording.tiles import TileEncoder

MAX_SAVED = 3
"""A few are kept, as another tablet may be about to download its own."""
PRIVATE = "It holds no password, pairing code or address, and nothing of your battles, profiles or campaigns."


class SavedRecording(Frozen):
    id: str
    megabytes: float
    contents: Sequence[str]
    is_table_lost: bool
    """Whether the table is not found in the last picture, so that this could not be cropped to it."""


class SaveRecording(SetupCommand):
    """Writes a recording, for the player to look at and download."""

    whole: bool = False
    """Whether to keep all of the last picture, room included, if the table is not found in it."""

    def run(self, app: App) -> SavedRecording:
        if (loop := app.camera.loop) is None:
            raise InputError("there is no camera to record")
        frames, is_lost = self._frames(app, loop)
        circumstances, name = _circumstances(app), secrets.token_hex(8)
        path = recording_path(app, name)
        _delete_the_oldest(path.parent)
        if bytes_in(frames) > disk.free_bytes(app.store.scratch):
            raise InputError("the disk has no room for a recording")
        with disk.replacing(path) as temporary:
            write_recording(temporary, circumstances, frames)
        contents = [*self._describe_frames(frames, is_lost=is_lost), *_describe(circumstances), PRIVATE]
        megabytes = max(0.1, round(path.stat().st_size / 1e6, 1))
        return SavedRecording(id=name, megabytes=megabytes, contents=contents, is_table_lost=is_lost)

    def _frames(self, app: App, loop: CameraLoop) -> tuple[list[KeptFrame], bool]:
        """Return the frames that were kept and then the newest, and whether the table is lost in that."""
        with loop.scanning:
            frames, frame, scan = list(loop.history.frames), loop.frame, loop.scan
            is_kept = scan is not None and scan is loop.history.last_scan
        if frame is None:
            if not any(any(each.tiles) for each in frames):
                raise InputError("the camera has given no picture to record")
            return frames, False
        found = scan if scan and (scan.tags or app.camera.is_marked) else None
        if found:
            outlines = table_outlines(found, found.observations.size)
        elif self.whole:
            outlines = [np.array([(-1, -1), (2, -1), (2, 2), (-1, 2)]) * frame.size]
        else:
            outlines = anchor_outlines(frame, app.collection.kit)
        tiles = TileEncoder(frame.size).encode(frame.grey, outlines)
        # The newest frame is there already if it mattered, but only as far as it had changed.
        newest = frames.pop() if is_kept else KeptFrame(frame.size, (), frame.taken, starts_over=scan is None)
        return [*frames, newest._replace(tiles=tiles)], not found

    def _describe_frames(self, frames: Sequence[KeptFrame], *, is_lost: bool) -> Iterator[str]:
        if cropped := sum(any(each.tiles) for each in (frames[:-1] if is_lost else frames)):
            times = ", with times" if any(each.taken is not None for each in frames) else ""
            yield (
                f"{counted(cropped, 'grey picture')} of the table{times}. "
                "All beyond its edge is black, but hands and anything else over the table show."
            )
        if is_lost and self.whole:
            yield "The whole of the last picture, with all that the camera sees of the room."
        elif is_lost and any(frames[-1].tiles):
            yield "Of the last picture, only the anchors that show and what lies between them."
        elif is_lost:
            yield "Nothing of the last picture, as no anchor shows where the table is."


def recording_path(app: App, name: str) -> Path:
    return app.store.scratch / "recording" / f"{name}.zip"


def _delete_the_oldest(folder: Path) -> None:
    """Make way for one more recording."""
    for path in sorted(folder.glob("*.zip"), key=lambda each: -each.stat().st_mtime_ns)[MAX_SAVED - 1 :]:
        # Windows cannot delete one that is being downloaded.
        with suppress(PermissionError):
            path.unlink()


def _circumstances(app: App) -> Circumstances:
    kit, optics, battle = app.collection.kit, app.camera.optics, app.session
    tagged = {piece.id for piece in kit.terrain if piece.tags}
    table = battle.rules.public_state(battle.game.state).table
    return Circumstances(
        versions={
            "tablesight": version("tablesight"),
            "python": platform.python_version(),
            "opencv": cv2.__version__,
            "numpy": np.__version__,
            "system": f"{platform.system()} {platform.machine()}",
        },
        camera=_kind_of_camera(app.camera.source or ""),
        kit=Kit.model_validate(
            _plain(kit, without={"units", "objectives"})
            | {
                "figures": [_plain(each, without={"unit"}) for each in kit.figures if each.tags],
                "terrain": [_plain(each) for each in kit.terrain if each.tags],
            }
        ),
        terrain=[_plain(each) for each in table.terrain if each.id not in tagged and not each.marker],
        lens=optics.lens,
        preset=optics.preset.name if optics.preset else None,
        camera_height=optics.height,
    )


def _plain(record: Record, without: Collection[str] = ()) -> dict[str, Any]:
    """Return a record's own fields, without those of any game: profiles, notes and what a Game Master has hidden."""
    return record.model_dump(include=type(record).model_fields.keys() - without)


def _kind_of_camera(source: str) -> str:
    if "://" in source:
        return "stream"
    return next((kind for kind in ("picamera", "usb", "photo", "simulated") if source.startswith(kind)), "file")


def _describe(circumstances: Circumstances) -> Iterator[str]:
    kit = circumstances.kit
    pieces = f"{counted(len(kit.figures), 'miniature')} and {counted(len(kit.terrain), 'terrain piece')}"
    yield f"Your kit: the table's size, its anchors, and the names, shapes and tags of {pieces}."
    if circumstances.terrain:
        yield f"The name, shape and place of {counted(len(circumstances.terrain), 'untagged terrain piece')}."
    yield "The kind of camera, what is known of its lens and height, and the versions of the software."
