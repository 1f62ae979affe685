"""A photo, or a folder of photos, played once as a camera."""

import re
import zlib
from dataclasses import replace
from pathlib import Path
from threading import Event

from engine.table.records import InputError
from vision.decoding import SUFFIXES
from vision.frames import Frame, read_photo


def photos_in(source: Path) -> list[Path]:
    """List a folder's pictures in the order of their names, with 9 before 10. A file is listed alone."""
    if not source.is_dir():
        return [source]
    try:
        visible = (path for path in source.iterdir() if not path.name.startswith("."))
        photos = [path for path in visible if path.suffix.lower() in SUFFIXES]
    except OSError as error:
        raise InputError(f"{source}: the folder cannot be read: {error.strerror}") from None
    if not photos:
        raise InputError(f"{source}: the folder holds no pictures ({', '.join(SUFFIXES)})")
    return sorted(photos, key=lambda path: re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.name.lower()))


def _with_origin(photo: Frame, name: str) -> Frame:
    """Identify a photo by its name and its pixels, as a new one may be saved under an old name."""
    return replace(photo, origin=(f"{name} {zlib.crc32(photo.grey.tobytes()):08x}", 0))


class StillCamera:
    """A camera that gives one picture, which is already in memory."""

    is_live = False

    def __init__(self, label: str, frame: Frame) -> None:
        self.label, self._frames = label, iter([_with_origin(frame, label)])

    def read(self) -> Frame | None:
        return next(self._frames, None)

    def pause(self) -> None:
        pass

    def close(self) -> None:
        self._frames = iter([])


class PhotoCamera:
    is_live = False

    def __init__(self, source: Path, seconds_each: float = 1.5) -> None:
        self.label = f"Photos: {source.resolve().name}"
        self._photos = iter(photos_in(source))
        self._pause, self._seconds_each = 0.0, seconds_each
        self._closed = Event()

    def read(self) -> Frame | None:
        photo = next(self._photos, None)
        if photo is None or self._closed.wait(self._pause):
            return None
        self._pause = self._seconds_each
        return _with_origin(read_photo(photo), photo.name)

    def pause(self) -> None:
        pass

    def close(self) -> None:
        self._closed.set()
