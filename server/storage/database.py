"""Wraps the one connection to SQLite, and explains its failures. A change is on disk when the call returns."""

import re
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from threading import RLock
from typing import Any, TypeVar

from pydantic import ValidationError

from engine.table.records import InputError
from server.storage import schema

T = TypeVar("T")

DATABASE = "battles.sqlite3"
PAGES_AT_A_TIME = 256
DISK_IS_FULL = "the disk is full, so that was not saved. All before it is safe; make room, then try again"
DAMAGED = "it is damaged. Start Tablesight again, and it will rebuild it from what is left and the backups"
BAD_VALUE_SIGNS = "decode", "malformed JSON", "user-defined function raised"


class StorageError(InputError):
    """The data folder cannot be read or written."""


class DamagedError(StorageError):
    pass


class DiskFullError(StorageError):
    pass


class Database:
    def __init__(self, path: Path) -> None:
        self.path, self.lock = path, RLock()
        self.make_room: Callable[[], bool] = lambda: False
        """Frees some of the disk, and says whether it could."""
        self._after_save: Callable[[sqlite3.Connection], None] = lambda _: None
        self._checkpointed: int | None = None
        self.is_new = False
        """Whether it had no tables when it was opened."""
        with self.explained():
            self._connection = sqlite3.connect(path, timeout=1, check_same_thread=False)
        try:
            self._prepare()
        except StorageError:
            self.close()
            raise

    @property
    def changes(self) -> int:
        with self.explained():
            return self._connection.total_changes

    @property
    def saves(self) -> int:
        """How many transactions have changed it. The count only rises, even across a restore."""
        with self.explained():
            return save_count(self._connection) or 0

    @property
    def is_behind(self) -> bool:
        with self.explained():
            return schema.version_of(self._connection) in schema.MIGRATIONS

    def migrate(self) -> None:
        with self.explained():
            schema.migrate(self._connection)

    def close(self) -> None:
        with self.lock:
            self._connection.close()

    def define(self, function: Callable[[str], str]) -> None:
        """Register a function that queries can call by its name."""
        with self.explained():
            self._connection.create_function(function.__name__, 1, function, deterministic=True)

    def rows(self, query: str, *values: object) -> list[Any]:
        with self.explained():
            return self._connection.execute(query, values).fetchall()

    def column(self, query: str, *values: object) -> list[Any]:
        return [row[0] for row in self.rows(query, *values)]

    def run(self, statement: str, *values: object) -> sqlite3.Cursor:
        return self.change(lambda connection: connection.execute(statement, values))

    def change(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """Run `work` as one transaction, which any change made inside it joins.

        On a full disk it is tried again for as long as room can be made.
        """
        with self.explained():
            if self._connection.in_transaction:
                return work(self._connection)
        while True:
            try:
                return self._transact(work)
            except DiskFullError:
                if not self.make_room():
                    raise

    def call_after_saves(self, listener: Callable[[sqlite3.Connection], None]) -> None:
        """Call the listener now, and after each transaction that changes anything."""
        with self.lock:
            self._after_save = listener
            listener(self._connection)

    def raise_save_count(self, saves: int) -> None:
        """Raise the count of saves to at least `saves`."""
        if self.saves < saves:
            self.run("REPLACE INTO saves (rowid, count) VALUES (1, ?)", saves)

    def checkpoint(self) -> None:
        """Move all saves from the write-ahead log into the main file, and empty the log.

        SQLite would wait for 4 MB, which is hours of play, and one bad bit in the log loses all that follows it.
        """
        with self.explained():
            if self._checkpointed != (saves := self.saves):
                self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
                # Starting a new log costs a flush. This write changes nothing, and spares the next save that wait.
                self._connection.execute(f"PRAGMA user_version = {schema.version_of(self._connection)}")
                self._checkpointed = saves

    def check_format(self, what: str, stored: object, expected: str) -> None:
        """Refuse another version of the format by name. Anything else in its place is damage."""
        if stored == expected:
            return
        if re.fullmatch(rf"{expected.partition('/')[0]}/[1-9][0-9]*", str(stored)):
            raise StorageError(f"{self.path}: {what} is in {stored}, which needs a newer Tablesight")
        raise DamagedError(f"{self.path}: {DAMAGED}")

    def copy_to(self, path: Path) -> None:
        """Copy the database to a file without blocking play. Changes made meanwhile are in the copy."""

        def yield_lock(*_: int) -> None:
            self.lock.release()
            time.sleep(0.001)
            self.lock.acquire()

        with self.explained(), closing(sqlite3.connect(path)) as copy:
            self._connection.backup(copy, pages=PAGES_AT_A_TIME, progress=yield_lock)
            copy.execute("PRAGMA journal_mode = DELETE")

    def as_bytes(self) -> bytes:
        """Serialize the database in memory, which needs no room on the disk."""
        with self.explained():
            return self._connection.serialize()

    def replace_with(self, other: "Database") -> None:
        with self.explained():
            other.raise_save_count(self.saves + 1)
            other._connection.backup(self._connection)
            self._after_save(self._connection)

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Hold the lock, and turn SQLite's errors and invalid stored values into StorageError."""
        try:
            with self.lock:
                yield
        except ValidationError:
            raise DamagedError(f"{self.path}: {DAMAGED}") from None
        except sqlite3.Error as error:
            raise _explanation(self.path, error) from None

    def _transact(self, work: Callable[[sqlite3.Connection], T]) -> T:
        connection = self._connection
        with self.explained():
            changes = connection.total_changes
            with connection:
                connection.execute("BEGIN")
                result = work(connection)
                if has_changed := connection.total_changes != changes:
                    connection.execute("UPDATE saves SET count = count + 1")
            if has_changed:
                self._after_save(connection)
            return result

    def _prepare(self) -> None:
        connection = self._connection
        with self.explained():
            # The exclusive lock keeps a second server from writing another history into the same battle.
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
            refuse_if_newer(connection, str(self.path))
            # No release wrote any other version, so it can only be damage.
            if schema.version_of(connection) not in (0, *schema.MIGRATIONS, schema.VERSION) or not is_sound(connection):
                raise DamagedError(f"{self.path}: {DAMAGED}")
            connection.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
                "PRAGMA journal_size_limit = 8000000; BEGIN EXCLUSIVE; COMMIT"
            )
            self.is_new = schema.version_of(connection) == 0
            if self.is_new:
                schema.create(connection)


def parts_of(database: Path) -> tuple[Path, Path]:
    """Return the paths of a database's main file and its write-ahead log."""
    return database, database.with_name(f"{database.name}-wal")


def save_count(connection: sqlite3.Connection) -> int | None:
    """Read a database's count of saves. None if it is damaged, or from a release that kept no count."""
    with suppress(sqlite3.Error, UnicodeDecodeError):
        for (count,) in connection.execute("SELECT count FROM saves WHERE count BETWEEN 0 AND 1e15"):
            return int(count)
    return None


def refuse_if_newer(connection: sqlite3.Connection, name: str) -> None:
    if (version := schema.version_of(connection)) > schema.VERSION:
        raise StorageError(f"{name}: a newer Tablesight wrote it (schema {version}); upgrade to open it")


def is_sound(connection: sqlite3.Connection) -> bool:
    try:
        return bool(connection.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok")
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_BUSY", "SQLITE_IOERR", "SQLITE_FULL")):
            raise
        return False


def _explanation(path: Path, error: sqlite3.Error) -> StorageError:
    name = getattr(error, "sqlite_errorname", "")
    if name == "SQLITE_FULL":
        return DiskFullError(f"{path.parent}: {DISK_IS_FULL}")
    if name.startswith(("SQLITE_NOTADB", "SQLITE_CORRUPT")) or any(sign in str(error) for sign in BAD_VALUE_SIGNS):
        return DamagedError(f"{path}: {DAMAGED}")
    if name == "SQLITE_BUSY":
        return StorageError(f"{path}: another Tablesight is using it; stop that one or use another --data folder")
    return StorageError(f"{path}: {error}")
