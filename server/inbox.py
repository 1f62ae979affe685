"""Files from the tablet. Each says first how large it is, and then comes in pieces."""

import secrets
import shutil
from dataclasses import dataclass
from pathlib import Path
from threading import Lock
from typing import Literal

from engine.table.records import InputError
from server import files
from server.replays import replay_file
from server.storage import disk
from vision import frames

Kind = Literal["replay", "campaign", "backup", "photo", "roster", "kit"]

LIMITS: dict[Kind, int] = {
    "replay": replay_file.LARGEST_FILE,
    "campaign": replay_file.LARGEST_FILE,
    "backup": 200 * 10**9,
    "photo": frames.LARGEST_FILE,
    "roster": files.LARGEST_FILE,
    "kit": files.LARGEST_FILE,
}
PIECE = 1_000_000
"""No request is larger. The web server takes in a whole one before the gate can ask who sent it."""
MOST_OPEN = 6


@dataclass(frozen=True)
class Parcel:
    kind: Kind
    name: str
    size: int
    path: Path

    def read(self) -> bytes:
        """Once."""
        try:
            return self.path.read_bytes()
        finally:
            self.discard()

    def discard(self) -> None:
        shutil.rmtree(self.path.parent, ignore_errors=True)


class Inbox:
    def __init__(self, scratch: Path) -> None:
        self._scratch, self._lock = scratch, Lock()
        self._parcels: dict[str, Parcel] = {}

    def expect(self, kind: Kind, name: str, size: int) -> str:
        if size > LIMITS[kind]:
            raise InputError(f"{name}: it is larger than the limit of {LIMITS[kind] // 1_000_000} MB")
        if size > disk.spare_room(self._scratch):
            raise InputError(f"{name}: the disk has no room for it")
        ticket = secrets.token_hex(8)
        with self._lock, disk.explained(self._scratch):
            if len(self._parcels) >= MOST_OPEN:
                self._parcels.pop(next(iter(self._parcels))).discard()
            parcel = self._parcels[ticket] = Parcel(kind, name, size, self._scratch / ticket / "parcel")
            parcel.path.parent.mkdir()
            parcel.path.touch()
        return ticket

    def receive(self, ticket: str, offset: int, piece: bytes) -> None:
        """A piece may be sent again."""
        with self._lock, disk.explained(self._scratch):
            parcel = self._parcel(ticket)
            if offset > parcel.path.stat().st_size or offset + len(piece) > parcel.size:
                raise InputError(f"{parcel.name}: its pieces do not fit together; send it again")
            with parcel.path.open("r+b") as file:
                file.seek(offset)
                file.write(piece)

    def take(self, ticket: str, kind: Kind) -> Parcel:
        """The caller discards it."""
        with self._lock:
            parcel = self._parcel(ticket)
            if parcel.kind != kind or parcel.path.stat().st_size != parcel.size:
                raise InputError(f"{parcel.name}: it has not arrived whole; send it again")
            return self._parcels.pop(ticket)

    def _parcel(self, ticket: str) -> Parcel:
        if ticket not in self._parcels:
            raise InputError("that file is no longer expected; send it again")
        return self._parcels[ticket]
