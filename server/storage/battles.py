"""Stores the battles' logs. They are ordered by a counter, as a Pi's clock cannot be trusted."""

import sqlite3
import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

from engine.play.log import LOG_FORMAT, Entry, Replay
from engine.table.pieces import Table
from engine.table.records import InputError
from server.storage.battle_summary import BattleSummary
from server.storage.database import Database

PauseCause = Literal["tap", "darkness", "inactivity", "return"]

NEXT_OPENED = "(SELECT coalesce(max(opened), 0) + 1 FROM battles)"
LATEST = "SELECT id FROM battles WHERE rules = ? AND source = ? AND binned IS NULL ORDER BY opened DESC LIMIT 1"
NO_SOURCE = ""
"""The source of an imported battle that has not been played here."""


class BattleNotFoundError(InputError):
    def __init__(self) -> None:
        super().__init__("that battle is no longer in the library")


@dataclass(frozen=True)
class Battle:
    id: int
    rules: str
    seed: int
    start: Table
    history: Sequence[Entry]
    head: int
    """How many of the entries have not been undone."""
    pause: PauseCause | None
    saved: float
    """When it was last written, by the wall clock."""

    @property
    def replay(self) -> Replay:
        return Replay(rules=self.rules, seed=self.seed, start=self.start, log=tuple(self.history[: self.head]))


class Battles:
    def __init__(self, database: Database) -> None:
        self._db = database

    def latest(self, rules: str, source: str) -> Battle | None:
        """Return the last battle that was played with this kit or table file."""
        return next(map(self.get, self._db.column(LATEST, rules, source)), None)

    def get(self, battle: int) -> Battle:
        with self._db.explained():
            columns = "format, rules, seed, start, head, pause, saved"
            found = self._db.rows(f"SELECT {columns} FROM battles WHERE id = ?", battle)
            entries = self._db.column("SELECT entry FROM entries WHERE battle = ? ORDER BY number", battle)
            if not found:
                raise BattleNotFoundError
            log_format, rules, seed, start, *rest = found[0]
            self._db.check_format("the battle", log_format, LOG_FORMAT)
            history = [Entry.model_validate_json(entry) for entry in entries]
            return Battle(battle, rules, seed, Table.model_validate_json(start), history, *rest)

    def create(
        self, source: str, replay: Replay, summary: BattleSummary, name: str | None = None, played: date | None = None
    ) -> Battle:
        """Store a new battle. One that has a name is listed in the library at once."""
        now, day = time.time(), (played or date.today()).isoformat()

        def insert(connection: sqlite3.Connection) -> int:
            battle = connection.execute(
                "INSERT INTO battles (format, rules, source, seed, head, opened, played, saved, name, is_listed, card,"
                f" start) VALUES (?, ?, ?, ?, 0, {NEXT_OPENED}, ?, 0, ?, ?, '', ?)",
                (LOG_FORMAT, replay.rules, source, replay.seed, day, name, bool(name), _text(replay.start)),
            ).lastrowid
            assert battle
            _write(connection, battle, 0, replay.log, len(replay.log), summary)
            return battle

        battle = self._db.change(insert)
        return Battle(battle, replay.rules, replay.seed, replay.start, replay.log, len(replay.log), None, now)

    def write(self, battle: int, first: int, entries: Sequence[Entry], head: int, summary: BattleSummary) -> None:
        """Replace the battle's entries from number `first` on."""
        self._db.change(lambda connection: _write(connection, battle, first, entries, head, summary))

    def take_up(self, battle: int, source: str) -> None:
        """Make the battle the latest of that kit or table file, out of the bin and paused."""
        changes = f"source = ?, opened = {NEXT_OPENED}, binned = NULL, pause = 'return'"
        self._db.run(f"UPDATE battles SET {changes} WHERE id = ?", source, battle)

    def set_pause(self, battle: int, cause: PauseCause | None) -> None:
        self._db.run("UPDATE battles SET pause = ?, saved = ? WHERE id = ?", cause, time.time(), battle)


def _write(
    connection: sqlite3.Connection, battle: int, first: int, entries: Sequence[Entry], head: int, summary: BattleSummary
) -> None:
    if connection.execute("DELETE FROM entries WHERE battle = ? AND number >= ?", (battle, first)).rowcount:
        # The table's photos of the replaced moments are deleted, and the player's notes and photos move back.
        connection.execute("DELETE FROM photos WHERE battle = ? AND moment > ? AND kind = 'table'", (battle, first))
        for table in ("photos", "notes"):
            connection.execute(f"UPDATE {table} SET moment = min(moment, ?) WHERE battle = ?", (first, battle))
    rows = [(battle, number, _text(entry)) for number, entry in enumerate(entries, first)]
    connection.executemany("INSERT INTO entries VALUES (?, ?, ?)", rows)
    is_played = any(entry.cause in ("answer", "interrupt") for entry in entries)
    connection.execute(
        "UPDATE battles SET head = ?, card = ?, saved = ?, is_listed = is_listed OR ? WHERE id = ?",
        (head, summary.model_dump_json(), time.time(), is_played, battle),
    )


def _text(model: Entry | Table) -> str:
    return model.model_dump_json(by_alias=True)
