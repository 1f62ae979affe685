"""Reads as much of one battle's or campaign's log as several databases hold between them."""

import sqlite3
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import Any

from engine.campaign.rules import Heading
from engine.campaign.state import PLACEHOLDER_TABLE
from engine.campaigns import campaign_rules
from engine.play.log import LOG_FORMAT, Entry
from engine.play.state import State
from engine.table.pieces import Table
from server.storage import campaigns
from server.storage.battle_summary import BattleSummary
from server.storage.battles import LATEST, NO_SOURCE
from server.storage.losses import Kind
from server.storage.rule_checks import battle_opens, campaign_opens

Row = dict[str, Any]
UNREADABLE = sqlite3.Error, ValueError, LookupError, TypeError, AttributeError
ENTRY_TABLES: dict[Kind, str] = {"battle": "entries", "campaign": "campaign_entries"}
MAX_PROBES = 100_000
FIXED_COLUMNS = "format", "rules", "start"
"""The columns that never change, and so can be taken from an older source."""


@dataclass
class Version:
    """A battle or a campaign, as far as it can be read from one source."""

    source: sqlite3.Connection
    row: Row
    entries: list[Row]
    is_whole: bool


def best_version(sources: Sequence[sqlite3.Connection], kind: Kind, number: int) -> Version | None:
    """Find the longest version, going no further back than the first source that has it whole.

    Where an older source bridges the damage in a newer one, the newer one's later entries are joined on.
    """
    versions: list[Version] = []
    stored: list[tuple[sqlite3.Connection, Row, dict[int, Row]]] = []
    for source in sources:
        with suppress(*UNREADABLE):
            (row,) = readable_rows(source, f"SELECT * FROM {kind}s WHERE id = ?", number)
            entries = _stored_entries(source, kind, number, row["head"])
            # After a restore, an older source may have given the same number to another battle.
            if versions and versions[0].entries and row["seed"] != versions[0].row["seed"]:
                continue
            stored.append((source, row, entries))
            versions.append(_version(kind, *stored[-1]))
            if versions[-1].is_whole:
                break
    if versions and versions[-1].source is not stored[0][0]:
        source, row, entries = stored[0]
        older = max(versions, key=lambda version: len(version.entries))
        if older.entries and entries.get(len(older.entries) - 1, {}).get("entry") == older.entries[-1]["entry"]:
            row = row | {column: older.row[column] for column in FIXED_COLUMNS if column in row}
            with suppress(*UNREADABLE):
                versions.insert(0, _version(kind, source, row, entries | dict(enumerate(older.entries))))
    return max(versions, key=lambda version: len(version.entries), default=None)


def readable_rows(source: sqlite3.Connection, query: str, *values: object) -> Iterator[Row]:
    """Yield a query's rows up to the first that cannot be read."""
    with suppress(sqlite3.Error, UnicodeDecodeError):
        yield from map(dict, source.execute(query, values))


def with_text_decoded(row: Row) -> Row:
    """Decode a row's damaged text, with a replacement character for each bad byte."""
    return row | {column: value.decode(errors="replace") for column, value in row.items() if isinstance(value, bytes)}


def _stored_entries(source: sqlite3.Connection, kind: Kind, owner: int, head: int) -> dict[int, Row]:
    """Read a log's rows, by number. Those beyond a damaged page are asked for one by one."""
    query = f"SELECT * FROM {ENTRY_TABLES[kind]} WHERE {kind} = ?"
    rows = {row["number"]: row for row in readable_rows(source, f"{query} ORDER BY number", owner)}
    for number in set(range(min(head, MAX_PROBES))) - rows.keys():
        for row in readable_rows(source, f"{query} AND number = ?", owner, number):
            rows[number] = row
    return rows


def _version(kind: Kind, source: sqlite3.Connection, row: Row, stored: dict[int, Row]) -> Version:
    start = Table.model_validate_json(row["start"]) if kind == "battle" else PLACEHOLDER_TABLE
    entries, log, state = _playable(stored, start, row["head"])
    row = with_text_decoded(row)
    if not _opens(kind, source, row, start, log):
        # Bisect for an entry that makes the rules reject the log.
        rejected = bisect_left(range(len(log)), True, key=lambda end: not _opens(kind, source, row, start, log[:end]))
        if rejected == 0:
            raise ValueError
        entries, log, state = _playable(dict(enumerate(entries[: rejected - 1])), start, row["head"])
    is_whole = len(log) == row["head"]
    summary = _summary(row, log, state) if kind == "battle" else _heading(row, state, is_whole=is_whole)
    return Version(source, row | summary | {"head": len(log)}, entries, is_whole)


def _opens(kind: Kind, source: sqlite3.Connection, row: Row, start: Table, log: list[Entry]) -> bool:
    """Say whether the rules accept the log. Of battles, only one that is opened at start-up is checked."""
    if kind == "campaign":
        return campaign_opens(row["rules"], row["seed"], log)
    latest = [each["id"] for each in readable_rows(source, LATEST, row["rules"], row["source"])]
    return row["source"] == NO_SOURCE or latest != [row["id"]] or battle_opens(row["rules"], start, row["seed"], log)


def _summary(row: Row, log: list[Entry], state: State) -> Row:
    date.fromisoformat(row["played"])
    if row["format"] != LOG_FORMAT or row["pause"] not in (None, "tap", "darkness", "inactivity", "return"):
        raise ValueError
    summary = BattleSummary.of(log, state)
    with suppress(ValueError):
        stored = BattleSummary.model_validate_json(row["card"])
        summary = summary.model_copy(update={"name": stored.name, "damage": stored.damage})
    return {"card": summary.model_dump_json()}


def _heading(row: Row, state: State, *, is_whole: bool) -> Row:
    if row["format"] != campaigns.FORMAT:
        raise ValueError
    if is_whole:
        with suppress(ValueError):
            return {"heading": Heading.model_validate_json(row["heading"]).model_dump_json()}
    if not state.values:
        raise ValueError
    return {"heading": campaign_rules(row["rules"]).heading(state).model_dump_json()}


def _playable(stored: dict[int, Row], start: Table, head: int) -> tuple[list[Row], list[Entry], State]:
    """Return the rows before the first missing or damaged one, the entries not undone, and the state after those."""
    state = at_head = State(start)
    rows: list[Row] = []
    log: list[Entry] = []
    with suppress(*UNREADABLE):
        while row := stored.get(len(rows)):
            entry = Entry.model_validate_json(row["entry"])
            state = state.after(entry.facts)
            rows.append(row | {"number": len(rows)})
            if len(rows) <= head:
                at_head = state
                log.append(entry)
    return rows, log, at_head
