"""The one connection to SQLite, and its failures in plain words. A change is on disk when the call returns."""

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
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
    """The record cannot be read or written."""


class DamagedError(StorageError):
    pass


class DiskFullError(StorageError):
    pass


class Database:
    def __init__(self, path: Path) -> None:
        self.path, self.lock = path, RLock()
        self.make_room: Callable[[], bool] = lambda: False
        """Frees some of the disk, and says whether it could."""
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
    def is_behind(self) -> bool:
        with self.explained():
            return 0 < schema.version_of(self._connection) < len(schema.MIGRATIONS)

    def migrate(self) -> None:
        with self.explained():
            schema.migrate(self._connection)

    def close(self) -> None:
        with self.lock:
            self._connection.close()

    def define(self, function: Callable[[str], str]) -> None:
        """Queries can then call it by its name."""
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
                with self.explained(), self._connection:
                    self._connection.execute("BEGIN")
                    return work(self._connection)
            except DiskFullError:
                if not self.make_room():
                    raise

    def copy_to(self, path: Path) -> None:
        """Play goes on meanwhile, and SQLite adds its changes to the copy."""

        def give_way(*_: int) -> None:
            self.lock.release()
            time.sleep(0.001)
            self.lock.acquire()

        with self.explained(), closing(sqlite3.connect(path)) as copy:
            self._connection.backup(copy, pages=PAGES_AT_A_TIME, progress=give_way)
            copy.execute("PRAGMA journal_mode = DELETE")

    def as_bytes(self) -> bytes:
        """It needs no room on the disk."""
        with self.explained():
            return self._connection.serialize()

    def replace_with(self, other: "Database") -> None:
        with self.explained():
            other._connection.backup(self._connection)

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Holds the lock. A stored value that does not read is damage too."""
        try:
            with self.lock:
                yield
        except ValidationError:
            raise DamagedError(f"{self.path}: {DAMAGED}") from None
        except sqlite3.Error as error:
            raise _explanation(self.path, error) from None

    def _prepare(self) -> None:
        connection = self._connection
        with self.explained():
            # The exclusive lock keeps a second server from writing another history into the same battle.
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
            refuse_if_newer(connection, str(self.path))
            if not is_sound(connection):
                raise DamagedError(f"{self.path}: {DAMAGED}")
            connection.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
                "PRAGMA journal_size_limit = 8000000; BEGIN EXCLUSIVE; COMMIT"
            )
            if schema.version_of(connection) == 0:
                schema.migrate(connection)


def refuse_if_newer(connection: sqlite3.Connection, name: str) -> None:
    if (version := schema.version_of(connection)) > len(schema.MIGRATIONS):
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
