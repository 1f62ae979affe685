"""Makes the automatic backups, which are copies of the database in the data folder."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path
from threading import Lock

from server.storage import disk
from server.storage.database import DAMAGED, DISK_IS_FULL, DamagedError, Database, DiskFullError, is_sound, save_count

MAX_BACKUPS = 5
AUTOMATIC, BEFORE_RESTORE = "battles", "before-restore"
FILE_NAME = re.compile(rf"(?:{AUTOMATIC}|{BEFORE_RESTORE})-([0-9]+)\.sqlite3")


def backups_in(folder: Path) -> dict[int, Path]:
    """Return the backups' paths by number, the newest first."""
    matches = ((FILE_NAME.fullmatch(path.name), path) for path in (folder / "backups").glob("*"))
    return dict(sorted(((int(match[1]), path) for match, path in matches if match), reverse=True))


def is_from_before_a_restore(copy: Path) -> bool:
    return copy.name.startswith(BEFORE_RESTORE)


def saves_in(copy: Path) -> int | None:
    try:
        with _read_only(copy) as connection:
            return save_count(connection)
    except sqlite3.Error:
        return None


def _read_only(copy: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{copy.resolve().as_uri()}?immutable=1", uri=True))


class AutomaticBackups:
    """Keeps the latest automatic backups, and each one from before a restore until the player deletes it."""

    def __init__(self, database: Database) -> None:
        self._db, self._folder, self._lock = database, database.path.parent, Lock()
        self._saves_copied = next((saves_in(copy) or 0 for copy in self.copies.values()), 0)
        self.was_behind_at_start = self.is_behind
        self._photos: tuple[list[tuple[Path, int]], dict[str, str]] = [], {}

    @property
    def copies(self) -> dict[int, Path]:
        return backups_in(self._folder)

    @property
    def is_behind(self) -> bool:
        return self._db.saves != self._saves_copied

    def create(self) -> None:
        """Copy the database, and once the copy has been checked, delete the oldest."""
        with self._lock, disk.explained(self._folder):
            saves = self._db.saves
            self._copy(AUTOMATIC)
            self._saves_copied = saves
            for path in [path for path in self.copies.values() if not is_from_before_a_restore(path)][MAX_BACKUPS:]:
                path.unlink()

    def keep_before_restore(self) -> int:
        """Make a copy that later ones do not replace, and return its number."""
        with self._lock:
            return self._copy(BEFORE_RESTORE)

    def delete(self, number: int) -> None:
        with self._lock, disk.explained(self._folder):
            if path := self.copies.get(number):
                path.unlink()

    def photos(self) -> dict[str, str] | None:
        """Map the digest of each photo in any backup to its kind. Return None if a backup cannot be read."""
        try:
            copies = [(copy, copy.stat().st_mtime_ns) for copy in self.copies.values()]
            if copies != self._photos[0]:
                self._photos = copies, dict(photo for copy, _ in copies for photo in _photos_in(copy))
        except (sqlite3.Error, UnicodeDecodeError, OSError):
            return None
        return self._photos[1]

    def _copy(self, prefix: str) -> int:
        if disk.free_bytes(self._folder) < self._db.path.stat().st_size:
            raise DiskFullError(f"{self._folder}: {DISK_IS_FULL}")
        number = max(self.copies, default=0) + 1
        with disk.replacing(self._folder / "backups" / f"{prefix}-{number}.sqlite3") as temporary:
            self._db.copy_to(temporary)
            with closing(sqlite3.connect(temporary)) as copy:
                if not is_sound(copy):
                    raise DamagedError(f"{self._db.path}: {DAMAGED}")
        return number


def _photos_in(copy: Path) -> list[tuple[str, str]]:
    with _read_only(copy) as connection:
        return connection.execute("SELECT digest, min(kind) FROM photos GROUP BY digest").fetchall()
