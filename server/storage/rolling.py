"""Copies of the database that are made as it changes. The oldest gives way to the newest."""

import sqlite3
from contextlib import closing
from pathlib import Path
from threading import Lock

from server.storage import disk
from server.storage.database import DAMAGED, DISK_IS_FULL, DamagedError, Database, DiskFullError, is_sound

KEPT = 5


def copies_in(folder: Path) -> dict[int, Path]:
    """By number, the newest first."""
    paths = {path.stem.removeprefix("battles-"): path for path in (folder / "backups").glob("battles-*.sqlite3")}
    return dict(sorted(((int(number), path) for number, path in paths.items() if number.isdecimal()), reverse=True))


class RollingBackups:
    def __init__(self, database: Database) -> None:
        self._db, self._folder, self._rolling = database, database.path.parent, Lock()
        self._changes_copied = database.changes

    @property
    def copies(self) -> dict[int, Path]:
        return copies_in(self._folder)

    @property
    def is_behind(self) -> bool:
        return self._db.changes != self._changes_copied

    def roll(self) -> None:
        """An old copy goes only once the new one has been checked."""
        with self._rolling:
            copies, changes = self.copies, self._db.changes
            if disk.spare_room(self._folder) < self._db.path.stat().st_size:
                raise DiskFullError(f"{self._folder}: {DISK_IS_FULL}")
            with disk.drafting(self._folder / "backups" / f"battles-{max(copies, default=0) + 1}.sqlite3") as draft:
                self._db.copy_to(draft)
                with closing(sqlite3.connect(draft)) as copy:
                    if not is_sound(copy):
                        raise DamagedError(f"{self._db.path}: {DAMAGED}")
            self._changes_copied = changes
            with disk.explained(self._folder):
                for path in list(copies.values())[KEPT - 1 :]:
                    path.unlink()
