"""Stores the battles' photos. Each file is named by its digest, so that battles share it and backups stay small."""

import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from threading import RLock
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from engine.table.records import Frozen
from server.storage import disk
from server.storage.backups import AutomaticBackups
from server.storage.battles import BattleNotFoundError
from server.storage.database import DISK_IS_FULL, Database, DiskFullError, StorageError
from server.storage.settings import SettingsStore

Kind = Literal["table", "eye-level"]
Megabytes = Annotated[int, Field(ge=0, le=1_000_000)]

ORPHAN_SECONDS = 7 * 24 * 3600
"""How long a file that nothing refers to is kept, as a restore that is under way may need it."""
ROOM_TO_MAKE = 5_000_000
OLDEST = "SELECT digest, size FROM photos GROUP BY digest HAVING min(kind) = 'table' ORDER BY max(id)"


class Budget(Frozen):
    format: Literal["tablesight-budget/1"] = "tablesight-budget/1"
    photos_mb: Megabytes = 2000


@dataclass(frozen=True)
class StoredPhoto:
    id: int
    moment: int
    kind: Kind
    digest: str


class StagedPhoto(NamedTuple):
    """A photo whose file is written, and which belongs to no battle yet."""

    moment: int
    kind: Kind
    digest: str
    size: int


class PhotoStore:
    """Stores photos within a budget, by dropping the oldest photos of the table.

    The player's own are never dropped, but may be refused. A deleted photo keeps its file for as long as an automatic
    backup refers to it.
    """

    def __init__(self, database: Database, settings: SettingsStore, backups: AutomaticBackups) -> None:
        self._db, self._settings, self._backups, self._lock = database, settings, backups, RLock()
        self.folder = database.path.parent / "photos"
        database.make_room = self._make_room

    @property
    def budget(self) -> Budget:
        return self._settings.record("", "budget", Budget())

    @property
    def size(self) -> int:
        return int(self._db.column("SELECT total(size) FROM (SELECT DISTINCT digest, size FROM photos)")[0])

    def set_budget(self, budget: Budget) -> None:
        self._settings.keep("", "budget", budget.model_dump())
        with self._lock:
            self._drop_oldest(self.size - budget.photos_mb * 1_000_000)

    def of(self, battle: int) -> list[StoredPhoto]:
        rows = self._db.rows("SELECT id, moment, kind, digest FROM photos WHERE battle = ? ORDER BY moment, id", battle)
        return [StoredPhoto(*row) for row in rows if self.path_of(row[-1]).is_file()]

    def last_of_the_table(self, battle: int) -> Path | None:
        last = "SELECT digest FROM photos WHERE battle = ? AND kind = 'table' ORDER BY moment DESC LIMIT 1"
        return next((path for path in map(self.path_of, self._db.column(last, battle)) if path.is_file()), None)

    def digests(self) -> set[str]:
        return set(self._db.column("SELECT DISTINCT digest FROM photos"))

    def path_of(self, digest: str) -> Path:
        return self.folder / f"{digest}.jpg"

    def add(self, battle: int, moment: int, kind: Kind, jpeg: bytes) -> None:
        """Add a photo to a battle. A photo of the table replaces any other of the table at that moment."""
        with self.staging() as staged:
            self.stage(staged, moment, kind, jpeg)
            self.discard(*self.attach(battle, staged))

    @contextmanager
    def staging(self) -> Iterator[list[StagedPhoto]]:
        """Yield a list for `stage` and `attach`, and afterwards delete the files of any that were not attached."""
        staged: list[StagedPhoto] = []
        with self._lock:
            try:
                yield staged
            finally:
                self.discard(*(photo.digest for photo in staged))

    def stage(self, staged: list[StagedPhoto], moment: int, kind: Kind, jpeg: bytes) -> None:
        """Write a photo's file, if there is room for it beside those already staged, and add it to the list."""
        digest = sha256(jpeg).hexdigest()
        if not (self._is_referenced(digest) and self.has_file(digest, len(jpeg))):
            self._reserve_space(len(jpeg), sum(photo.size for photo in staged))
            self.write_file(digest, jpeg)
        staged.append(StagedPhoto(moment, kind, digest, len(jpeg)))

    def attach(self, battle: int, staged: Sequence[StagedPhoto]) -> list[str]:
        """Give staged photos to a battle. Returns the digests of the table's photos that they replace."""
        retaken = "DELETE FROM photos WHERE battle = ? AND moment = ? AND kind = 'table' AND kind = ? RETURNING digest"

        def insert(connection: sqlite3.Connection) -> list[str]:
            if not connection.execute("SELECT 1 FROM battles WHERE id = ?", (battle,)).fetchone():
                raise BattleNotFoundError
            replaced = []
            for photo in sorted(staged, key=lambda photo: (photo.moment, photo.kind != "table")):
                replaced += self._db.column(retaken, battle, photo.moment, photo.kind)
                connection.execute(
                    "INSERT INTO photos (battle, moment, kind, digest, size) VALUES (?, ?, ?, ?, ?)", (battle, *photo)
                )
            return replaced

        return self._db.change(insert)

    def has_file(self, digest: str, size: int) -> bool:
        """Say whether the photo's file exists and has its full size."""
        return self.path_of(digest).is_file() and self.path_of(digest).stat().st_size == size

    def write_file(self, digest: str, jpeg: bytes) -> None:
        with disk.replacing(self.path_of(digest)) as temporary:
            temporary.write_bytes(jpeg)

    def share(self, battle: int, until: int, other: int) -> None:
        self._db.run(
            "INSERT INTO photos (battle, moment, kind, digest, size)"
            " SELECT ?, moment, kind, digest, size FROM photos WHERE battle = ? AND moment <= ? ORDER BY id",
            *(other, battle, until),
        )

    def delete(self, photo: int) -> None:
        digests = self._db.column("SELECT digest FROM photos WHERE id = ?", photo)
        self._db.run("DELETE FROM photos WHERE id = ?", photo)
        self.discard(*digests)

    def discard(self, *digests: str) -> None:
        """Delete those of the files that neither a battle nor a backup names."""
        with self._lock, disk.explained(self.folder):
            unreferenced = {digest for digest in digests if not self._is_referenced(digest)}
            if unreferenced and (backed_up := self._backups.photos()) is not None:
                for digest in unreferenced - backed_up.keys():
                    self.path_of(digest).unlink(missing_ok=True)

    def sweep(self) -> None:
        """Delete the old files that neither a battle nor a backup names."""
        with self._lock, disk.explained(self.folder):
            if (backed_up := self._backups.photos()) is None:
                return
            referenced = self.digests() | backed_up.keys()
            for path in self.folder.glob("*"):
                is_orphan = path.stem not in referenced and path.is_file()
                if is_orphan and time.time() - path.stat().st_mtime > ORPHAN_SECONDS:
                    path.unlink()

    def _is_referenced(self, digest: str) -> bool:
        return bool(self._db.rows("SELECT 1 FROM photos WHERE digest = ? LIMIT 1", digest))

    def _reserve_space(self, size: int, staged_size: int) -> None:
        """Drop old photos to make room for a new one. If it would still not fit, raise and drop nothing."""
        budget = self.budget.photos_mb
        over_budget = self.size + staged_size + size - budget * 1_000_000
        over_disk = size - disk.free_bytes(self.folder.parent)
        over_disk -= self._unlink_deleted(over_disk)
        droppable = self._db.column(f"SELECT total(size) FROM ({OLDEST})")[0] if max(over_budget, over_disk) > 0 else 0
        if droppable < over_budget:
            raise StorageError(f"there is no room in the photo budget of {budget} MB; raise it in the library")
        if droppable < over_disk:
            raise DiskFullError(f"{self.folder.parent}: {DISK_IS_FULL}")
        self._drop_oldest(max(over_budget, over_disk))

    def _drop_oldest(self, wanted: int) -> None:
        if rows := [(digest,) for digest in self._unlink_oldest(wanted)]:
            self._db.change(lambda connection: connection.executemany("DELETE FROM photos WHERE digest = ?", rows))

    def _make_room(self) -> bool:
        """Delete some files from a full disk, and say whether there were any.

        Their rows stay until the budget next drops photos, as nothing can be written now.
        """
        return bool(self._unlink_deleted(ROOM_TO_MAKE) or self._unlink_oldest(ROOM_TO_MAKE, counts_missing=False))

    def _unlink_deleted(self, wanted: int) -> int:
        """Free about that many bytes from photos of the table that only backups name, and return how many."""
        freed = 0
        for digest, kind in (self._backups.photos() or {}).items() if wanted > 0 else ():
            path = self.path_of(digest)
            if freed < wanted and kind == "table" and not self._is_referenced(digest) and path.is_file():
                with disk.explained(self.folder):
                    freed += path.stat().st_size
                    path.unlink()
        return freed

    def _unlink_oldest(self, wanted: int, *, counts_missing: bool = True) -> list[str]:
        dropped = []
        for digest, size in self._db.rows(OLDEST) if wanted > 0 else ():
            if wanted > 0 and (counts_missing or self.path_of(digest).is_file()):
                with disk.explained(self.folder):
                    self.path_of(digest).unlink(missing_ok=True)
                dropped.append(digest)
                wanted -= size
        return dropped
