"""Fills an empty database with whatever can be read from others, which may be damaged, old or a stranger's."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any

from engine.campaign.books import OFF_THE_TABLE
from engine.campaign.rules import Heading
from engine.play.log import LOG_FORMAT, Entry
from engine.play.state import State
from engine.table.pieces import Table
from server.storage import campaigns, schema
from server.storage.cards import Card
from server.storage.database import Database, StorageError, refuse_if_newer
from server.storage.keepsakes import KEEPSAKE

Row = dict[str, Any]
UNREADABLE = sqlite3.Error, ValueError, KeyError, TypeError


@dataclass
class Salvaged:
    battles: int = 0
    shortened: int = 0
    """How many of them are not as the first source had them."""


@dataclass
class Version:
    """Of a battle or a campaign, in one source."""

    source: sqlite3.Connection
    row: Row
    entries: list[Row]
    is_whole: bool


def salvage(paths: Sequence[Path], into: Database, progress: Callable[[float], None] = lambda _: None) -> Salvaged:
    """The newest comes first. They may be migrated in place, so give copies."""
    with ExitStack() as stack:
        sources = [stack.enter_context(closing(_opened(path))) for path in paths]
        return into.change(partial(_fill, sources, progress))


def _opened(path: Path) -> sqlite3.Connection:
    source = sqlite3.connect(path)
    source.row_factory = sqlite3.Row
    try:
        with suppress(sqlite3.Error, UnicodeDecodeError):
            # A writable schema makes SQLite read on in a file that has been cut short.
            source.executescript("PRAGMA writable_schema = ON; PRAGMA trusted_schema = OFF")
            refuse_if_newer(source, "the backup")
            if source.execute("SELECT 1 FROM sqlite_schema WHERE type NOT IN ('table', 'index')").fetchone():
                raise StorageError("its database is not one of Tablesight's")
            if schema.version_of(source) > 0:
                schema.migrate(source)
    except StorageError:
        source.close()
        raise
    return source


def _fill(sources: list[sqlite3.Connection], progress: Callable[[float], None], target: sqlite3.Connection) -> Salvaged:
    salvaged = Salvaged()
    for source in sources:
        for row in _rows(source, "SELECT * FROM keepsakes"):
            with suppress(ValueError, KeyError):
                KEEPSAKE.validate_json(row["value"])
                _insert(target, "keepsakes", row)
        for row in _rows(source, "SELECT * FROM pictures"):
            _insert(target, "pictures", row)
    # The table and its index lie on different pages, so one may name a battle that the other has lost.
    queries = "SELECT id FROM battles NOT INDEXED", "SELECT id FROM battles ORDER BY opened"
    battles = {row["id"] for source in sources for query in queries for row in _rows(source, query)}
    for number, battle in enumerate(sorted(each for each in battles if isinstance(each, int))):
        progress(number / len(battles))
        if version := _best_version(sources, _battle, battle):
            _copy(version, target)
            salvaged.battles += version.row["is_listed"] == 1
            salvaged.shortened += version.row["is_listed"] == 1 and not (
                version.is_whole and version.source is sources[0]
            )
    numbers = {row["id"] for source in sources for row in _rows(source, "SELECT id FROM campaigns")}
    for campaign in sorted(each for each in numbers if isinstance(each, int)):
        if version := _best_version(sources, _campaign, campaign):
            _copy_campaign(version, target)
    return salvaged


def _best_version(
    sources: list[sqlite3.Connection], read: Callable[[sqlite3.Connection, int], Version], number: int
) -> Version | None:
    """The longest, going no further back than the first that is whole."""
    versions = []
    for source in sources:
        with suppress(*UNREADABLE):
            versions.append(read(source, number))
            if versions[-1].is_whole:
                break
    return max(versions, key=lambda version: len(version.entries), default=None)


def _battle(source: sqlite3.Connection, battle: int) -> Version:
    (row,) = _rows(source, "SELECT * FROM battles WHERE id = ?", battle)
    date.fromisoformat(row["played"])
    if row["format"] != LOG_FORMAT or row["pause"] not in (None, "tap", "darkness", "inactivity", "return"):
        raise ValueError
    stored = _rows(source, "SELECT * FROM entries WHERE battle = ? ORDER BY number", battle)
    entries, log, state = _readable(stored, Table.model_validate_json(row["start"]), row["head"])
    mended = row | {"head": len(log), "card": Card.of(log, state).model_dump_json()}
    return Version(source, mended, entries, len(log) == row["head"])


def _campaign(source: sqlite3.Connection, campaign: int) -> Version:
    (row,) = _rows(source, "SELECT * FROM campaigns WHERE id = ?", campaign)
    Heading.model_validate_json(row["heading"])
    if row["format"] != campaigns.FORMAT:
        raise ValueError
    stored = _rows(source, "SELECT * FROM campaign_entries WHERE campaign = ? ORDER BY number", campaign)
    entries, log, _ = _readable(stored, OFF_THE_TABLE, row["head"])
    return Version(source, row | {"head": len(log)}, entries, len(log) == row["head"])


def _readable(stored: Iterator[Row], start: Table, head: int) -> tuple[list[Row], list[Entry], State]:
    """The rows up to the first that is missing or damaged. And of those not undone, the entries and the last state."""
    state = at_head = State(start)
    rows: list[Row] = []
    log: list[Entry] = []
    with suppress(*UNREADABLE):
        for row in stored:
            if row["number"] != len(rows):
                break
            entry = Entry.model_validate_json(row["entry"])
            state = state.after(entry.facts)
            rows.append(row)
            if len(rows) <= head:
                at_head = state
                log.append(entry)
    return rows, log, at_head


def _copy(version: Version, target: sqlite3.Connection) -> None:
    battle = version.row["id"]
    if _insert(target, "battles", version.row):
        rows = [(battle, row["number"], row["entry"]) for row in version.entries]
        target.executemany("INSERT INTO entries VALUES (?, ?, ?)", rows)
        for table in ("notes", "photos"):
            for row in _rows(version.source, f"SELECT * FROM {table} WHERE battle = ?", battle):
                _insert(target, table, row)


def _copy_campaign(version: Version, target: sqlite3.Connection) -> None:
    if _insert(target, "campaigns", version.row):
        rows = [(version.row["id"], row["number"], row["entry"], row.get("battle")) for row in version.entries]
        target.executemany("INSERT INTO campaign_entries VALUES (?, ?, ?, (SELECT id FROM battles WHERE id = ?))", rows)


def _insert(target: sqlite3.Connection, table: str, row: Row) -> bool:
    """Unless the schema refuses it, or it is there already."""
    columns = [name for (name,) in target.execute("SELECT name FROM pragma_table_info(?)", (table,))]
    try:
        target.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(columns))})", [*map(row.get, columns)])
    except sqlite3.IntegrityError:
        return False
    return True


def _rows(source: sqlite3.Connection, query: str, *values: object) -> Iterator[Row]:
    """As far as they can be read."""
    with suppress(sqlite3.Error, UnicodeDecodeError):
        yield from map(dict, source.execute(query, values))
