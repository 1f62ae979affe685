"""Battles, and what outlasts them, in SQLite. An entry is on disk before anyone is told of it."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, TypeAdapter, ValidationError

from engine.play.log import LOG_FORMAT, Entry
from engine.table.pieces import Table
from engine.table.records import InputError

Model = TypeVar("Model", bound=BaseModel)

KEEPSAKE = TypeAdapter(dict[str, Any])
SCHEMA_VERSION = 1
SCHEMA = f"""
BEGIN;
CREATE TABLE battles (
    id INTEGER PRIMARY KEY,
    format TEXT NOT NULL,
    rules TEXT NOT NULL,
    source TEXT NOT NULL,
    seed INTEGER NOT NULL,
    start TEXT NOT NULL,
    head INTEGER NOT NULL DEFAULT 0,
    created TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE TABLE entries (
    battle INTEGER NOT NULL REFERENCES battles,
    number INTEGER NOT NULL,
    entry TEXT NOT NULL,
    PRIMARY KEY (battle, number)
);
CREATE TABLE keepsakes (
    owner TEXT NOT NULL,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (owner, name)
);
CREATE TABLE pictures (
    owner TEXT NOT NULL,
    name TEXT NOT NULL,
    picture BLOB NOT NULL,
    PRIMARY KEY (owner, name)
);
PRAGMA user_version = {SCHEMA_VERSION};
COMMIT;
"""


class StorageError(InputError):
    """The record cannot be read or written."""


@dataclass(frozen=True)
class Battle:
    id: int
    seed: int
    start: Table
    history: Sequence[Entry]
    head: int
    """How many of the entries have not been undone."""


class Store:
    """One connection, which the caller keeps to one thread at a time."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "battles.sqlite3"
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise StorageError(f"{folder}: it cannot be used as the data folder: {error.strerror}") from None
        with self._explained():
            self._db = sqlite3.connect(self.path, timeout=1, check_same_thread=False)
        try:
            self._prepare()
        except StorageError:
            self._db.close()
            raise

    def close(self) -> None:
        self._db.close()

    def latest(self, rules: str, source: str) -> Battle | None:
        """The last battle that was played with this kit or table file."""
        with self._explained():
            query = "SELECT id, format, seed, start, head FROM battles WHERE rules = ? AND source = ? ORDER BY id DESC"
            row = self._db.execute(query, (rules, source)).fetchone()
            if row is None:
                return None
            battle, log_format, seed, start, head = row
            if log_format != LOG_FORMAT:
                raise StorageError(f"{self.path}: its last battle is in {log_format}, which needs a newer Tablesight")
            rows = self._db.execute("SELECT entry FROM entries WHERE battle = ? ORDER BY number", (battle,))
            history = [Entry.model_validate_json(entry) for (entry,) in rows]
            return Battle(battle, seed, Table.model_validate_json(start), history, head)

    def create(self, rules: str, source: str, start: Table, seed: int) -> Battle:
        with self._explained(), self._db:
            cursor = self._db.execute(
                "INSERT INTO battles (format, rules, source, seed, start) VALUES (?, ?, ?, ?, ?)",
                (LOG_FORMAT, rules, source, seed, start.model_dump_json(by_alias=True)),
            )
        return Battle(cursor.lastrowid or 0, seed, start, [], 0)

    def write(self, battle: int, first: int, entries: Sequence[Entry], head: int) -> None:
        """Make these the battle's entries from number `first` on, all or none."""
        rows = [(battle, number, entry.model_dump_json(by_alias=True)) for number, entry in enumerate(entries, first)]
        with self._explained(), self._db:
            self._db.execute("DELETE FROM entries WHERE battle = ? AND number >= ?", (battle, first))
            self._db.executemany("INSERT INTO entries VALUES (?, ?, ?)", rows)
            self._db.execute("UPDATE battles SET head = ? WHERE id = ?", (head, battle))

    def keepsake(self, owner: str, name: str) -> dict[str, Any]:
        """Something of a game's or a kit's that outlasts a battle. It is empty until it has been kept."""
        with self._explained():
            row = self._db.execute("SELECT value FROM keepsakes WHERE owner = ? AND name = ?", (owner, name)).fetchone()
            return KEEPSAKE.validate_json(row[0]) if row else {}

    def keep(self, owner: str, name: str, value: dict[str, Any]) -> None:
        with self._explained(), self._db:
            self._db.execute(
                "REPLACE INTO keepsakes VALUES (?, ?, ?)", (owner, name, KEEPSAKE.dump_json(value).decode())
            )

    def record(self, owner: str, name: str, usual: Model) -> Model:
        """A keepsake that names its format."""
        kept = self.keepsake(owner, name)
        if kept.get("format") not in (None, usual.model_dump()["format"]):
            raise StorageError(f"{self.path}: its {name} is in {kept['format']}, which needs a newer Tablesight")
        with self._explained():
            return usual.model_validate(kept) if kept else usual

    def picture(self, owner: str, name: str) -> bytes | None:
        with self._explained():
            row = self._db.execute(
                "SELECT picture FROM pictures WHERE owner = ? AND name = ?", (owner, name)
            ).fetchone()
            return bytes(row[0]) if row else None

    def picture_names(self, owner: str) -> set[str]:
        with self._explained():
            return {name for (name,) in self._db.execute("SELECT name FROM pictures WHERE owner = ?", (owner,))}

    def keep_picture(self, owner: str, name: str, picture: bytes | None) -> None:
        with self._explained(), self._db:
            self._db.execute("DELETE FROM pictures WHERE owner = ? AND name = ?", (owner, name))
            if picture:
                self._db.execute("INSERT INTO pictures VALUES (?, ?, ?)", (owner, name, picture))

    def _prepare(self) -> None:
        with self._explained():
            # The exclusive lock keeps a second server from writing another history into the same battle.
            self._db.execute("PRAGMA locking_mode = EXCLUSIVE")
            (version,) = self._db.execute("PRAGMA user_version").fetchone()
            if version > SCHEMA_VERSION:
                raise StorageError(f"{self.path}: a newer Tablesight wrote it (schema {version}); upgrade to open it")
            self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; BEGIN EXCLUSIVE; COMMIT")
            if version == 0:
                self._db.executescript(SCHEMA)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        damaged = "it is damaged, and has been left as it is; move it aside or use another --data folder"
        try:
            yield
        except ValidationError:
            raise StorageError(f"{self.path}: {damaged}") from None
        except sqlite3.Error as error:
            cause = {
                "SQLITE_BUSY": "another Tablesight is using it; stop that one or use another --data folder",
                "SQLITE_FULL": "the disk is full, so the last action was not taken",
                "SQLITE_NOTADB": damaged,
                "SQLITE_CORRUPT": damaged,
            }.get(getattr(error, "sqlite_errorname", ""), str(error))
            raise StorageError(f"{self.path}: {cause}") from None
