"""Receives files from the tablet. Each is announced with its size, and then sent in chunks."""

import secrets
import shutil
from dataclasses import dataclass
from pathlib import Path
from threading import Lock
from typing import Literal

from engine.table.records import InputError
from server.formats import files, lens_file
from server.replays import replay_file
from server.storage import disk
from vision import decoding

Kind = Literal["replay", "campaign", "backup", "photo", "roster", "kit", "lens"]

LIMITS: dict[Kind, int] = {
    "replay": replay_file.LARGEST_FILE,
    "campaign": replay_file.LARGEST_FILE,
    "backup": 200 * 10**9,
    "photo": decoding.LARGEST_FILE,
    "roster": files.MAX_FILE_BYTES,
    "kit": files.MAX_FILE_BYTES,
    "lens": lens_file.LARGEST_FILE,
}
CHUNK_BYTES = 1_000_000
"""The size of the largest request. It is small, as a whole request is read before its sender is checked."""
MAX_OPEN = 6


@dataclass(frozen=True)
class Upload:
    kind: Kind
    name: str
    size: int
    path: Path

    def read(self) -> bytes:
        """Read the upload, then delete it."""
        try:
            return self.path.read_bytes()
        finally:
            self.discard()

    def photo(self, longest: int) -> decoding.Photo:
        """Decode the upload at no more than `longest` pixels a side, then delete it."""
        try:
            with self.path.open("rb") as file:
                return decoding.decode(file, self.name, longest)
        finally:
            self.discard()

    def discard(self) -> None:
        shutil.rmtree(self.path.parent, ignore_errors=True)


class Uploads:
    def __init__(self, scratch: Path) -> None:
        self._scratch, self._lock = scratch, Lock()
        self._uploads: dict[str, Upload] = {}

    def expect(self, kind: Kind, name: str, size: int) -> str:
        if size > LIMITS[kind]:
            raise InputError(f"{name}: it is larger than the limit of {LIMITS[kind] // 1_000_000} MB")
        if size > disk.free_bytes(self._scratch):
            raise InputError(f"{name}: the disk has no room for it")
        ticket = secrets.token_hex(8)
        with self._lock, disk.explained(self._scratch):
            if len(self._uploads) >= MAX_OPEN:
                self._uploads.pop(next(iter(self._uploads))).discard()
            upload = self._uploads[ticket] = Upload(kind, name, size, self._scratch / ticket / "upload")
            upload.path.parent.mkdir()
            upload.path.touch()
        return ticket

    def receive(self, ticket: str, offset: int, chunk: bytes) -> None:
        """Write one chunk of an upload. The same chunk may be sent again."""
        with self._lock, disk.explained(self._scratch):
            upload = self._find(ticket)
            if offset > upload.path.stat().st_size or offset + len(chunk) > upload.size:
                raise InputError(f"{upload.name}: its pieces do not fit together; send it again")
            with upload.path.open("r+b") as file:
                file.seek(offset)
                file.write(chunk)

    def take(self, ticket: str, kind: Kind) -> Upload:
        """Hand over a complete upload, which the caller must discard."""
        with self._lock:
            upload = self._find(ticket)
            if upload.kind != kind or upload.path.stat().st_size != upload.size:
                raise InputError(f"{upload.name}: it has not arrived whole; send it again")
            return self._uploads.pop(ticket)

    def _find(self, ticket: str) -> Upload:
        if ticket not in self._uploads:
            raise InputError("that file is no longer expected; send it again")
        return self._uploads[ticket]
