"""The battles' photos. Each is a file named by its digest, so that battles share it and backups stay small."""

import sqlite3
import time
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from threading import RLock
from typing import Annotated, Literal

from pydantic import Field

from engine.play.marks import Frozen
from server.storage import disk
from server.storage.battles import GoneError
from server.storage.database import DISK_IS_FULL, Database, DiskFullError, StorageError
from server.storage.keepsakes import Keepsakes

Kind = Literal["table", "eye-level"]
Megabytes = Annotated[int, Field(ge=0, le=1_000_000)]

ORPHAN_SECONDS = 7 * 24 * 3600
"""A file that no battle names is kept this long, as a restored backup may name it again."""
ROOM_TO_MAKE = 5_000_000
OLDEST = "SELECT digest, size FROM photos GROUP BY digest HAVING min(kind) = 'table' ORDER BY max(id)"


class Budget(Frozen):
    format: Literal["tablesight-budget/1"] = "tablesight-budget/1"
    photos_mb: Megabytes = 2000


@dataclass(frozen=True)
class Print:
    id: int
    moment: int
    kind: Kind
    digest: str


class Album:
    """The table's photos are dropped oldest first. The player's own are never dropped, but may be refused."""

    def __init__(self, database: Database, keepsakes: Keepsakes) -> None:
        self._db, self._keepsakes, self._filing = database, keepsakes, RLock()
        self.folder = database.path.parent / "photos"
        database.make_room = self._make_room

    @property
    def budget(self) -> Budget:
        return self._keepsakes.record("", "budget", Budget())

    @property
    def size(self) -> int:
        return int(self._db.column("SELECT total(size) FROM (SELECT DISTINCT digest, size FROM photos)")[0])

    def set_budget(self, budget: Budget) -> None:
        self._keepsakes.keep("", "budget", budget.model_dump())
        with self._filing:
            self._drop_oldest(self.size - budget.photos_mb * 1_000_000)

    def of(self, battle: int) -> list[Print]:
        rows = self._db.rows("SELECT id, moment, kind, digest FROM photos WHERE battle = ? ORDER BY moment, id", battle)
        return [Print(*row) for row in rows if self.path_of(row[-1]).is_file()]

    def digests(self) -> set[str]:
        return set(self._db.column("SELECT DISTINCT digest FROM photos"))

    def path_of(self, digest: str) -> Path:
        return self.folder / f"{digest}.jpg"

    def add(self, battle: int, moment: int, kind: Kind, jpeg: bytes) -> None:
        """A photo of the table takes the place of any other of that moment."""
        digest = sha256(jpeg).hexdigest()
        is_retaken = "battle = ? AND moment = ? AND kind = 'table' AND kind = ?"

        def insert(connection: sqlite3.Connection) -> list[str]:
            if not connection.execute("SELECT 1 FROM battles WHERE id = ?", (battle,)).fetchone():
                raise GoneError
            old = connection.execute(
                f"DELETE FROM photos WHERE {is_retaken} RETURNING digest", (battle, moment, kind)
            ).fetchall()
            connection.execute(
                "INSERT INTO photos (battle, moment, kind, digest, size) VALUES (?, ?, ?, ?, ?)",
                (battle, moment, kind, digest, len(jpeg)),
            )
            return [each for (each,) in old]

        with self._filing:
            if not self.path_of(digest).is_file():
                self._insist_on_room(len(jpeg))
                self.file(digest, jpeg)
            self.discard(*self._db.change(insert))

    def file(self, digest: str, jpeg: bytes) -> None:
        with disk.drafting(self.path_of(digest)) as draft:
            draft.write_bytes(jpeg)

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
        """Those of the files that no battle names."""
        with self._filing, disk.explained(self.folder):
            for digest in digests:
                if not self._db.rows("SELECT 1 FROM photos WHERE digest = ? LIMIT 1", digest):
                    self.path_of(digest).unlink(missing_ok=True)

    def sweep(self) -> None:
        with self._filing, disk.explained(self.folder):
            named = self.digests()
            for path in self.folder.glob("*"):
                if path.stem not in named and time.time() - path.stat().st_mtime > ORPHAN_SECONDS:
                    path.unlink()

    def _insist_on_room(self, size: int) -> None:
        """Nothing is dropped for a photo that would not fit even then."""
        budget = self.budget.photos_mb
        over_budget, over_disk = self.size + size - budget * 1_000_000, size - disk.spare_room(self.folder.parent)
        droppable = self._db.column(f"SELECT total(size) FROM ({OLDEST})")[0] if max(over_budget, over_disk) > 0 else 0
        if droppable < over_budget:
            raise StorageError(f"there is no room in the photo budget of {budget} MB; raise it in the library")
        if droppable < over_disk:
            raise DiskFullError(f"{self.folder.parent}: {DISK_IS_FULL}")
        self._drop_oldest(max(over_budget, over_disk))

    def _drop_oldest(self, wanted: int) -> int:
        dropped = self._unlink_oldest(wanted)
        if dropped:
            rows = [(digest,) for digest in dropped]
            self._db.change(lambda connection: connection.executemany("DELETE FROM photos WHERE digest = ?", rows))
        return sum(dropped.values())

    def _make_room(self) -> bool:
        """Only files go, as nothing can be written. Their rows go when the budget next needs them to."""
        return bool(self._unlink_oldest(ROOM_TO_MAKE, counts_missing=False))

    def _unlink_oldest(self, wanted: int, *, counts_missing: bool = True) -> dict[str, int]:
        dropped: dict[str, int] = {}
        for digest, size in self._db.rows(OLDEST) if wanted > 0 else ():
            if wanted > 0 and (counts_missing or self.path_of(digest).is_file()):
                with disk.explained(self.folder):
                    self.path_of(digest).unlink(missing_ok=True)
                dropped[digest], wanted = size, wanted - size
        return dropped
