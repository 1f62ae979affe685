"""Fills an empty database with whatever can be read from others, which may be damaged, old or a stranger's."""

import math
import shutil
import sqlite3
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from server.storage import disk, schema
from server.storage.damaged_logs import UNREADABLE, Row, Version, best_version, readable_rows, with_text_decoded
from server.storage.database import DATABASE, Database, StorageError, is_sound, parts_of, refuse_if_newer, save_count
from server.storage.losses import Kind, Position, position_of, report_losses
from server.storage.rule_checks import check_setting
from server.storage.settings import SETTING, digest_of


@dataclass(frozen=True)
class Source:
    connection: sqlite3.Connection
    is_sound: bool
    """Whether SQLite's own check passes, so that no row is missing from it."""
    saves: int | None


@dataclass
class Salvaged:
    battles: int = 0
    losses: list[str] = field(default_factory=list)
    """Sentences about what is known to be lost."""
    complete_to: int | None = None
    """The count of saves in the newest sound source."""
    is_exact: bool = False
    """Whether that source is the newest of all, so that nothing later was recovered."""


@contextmanager
def salvaged_from(
    paths: Sequence[Path],
    scratch: Path,
    progress: Callable[[float], None] = lambda _: None,
    expected: Sequence[Position] = (),
    rejected: Collection[str] = (),
) -> Iterator[tuple[Database, Salvaged]]:
    """Yield a temporary database with what can be read from those files, which are not changed.

    `paths` has the newest first, unless their counts of saves say otherwise. `expected` is how far battles and
    campaigns are known to have got, and `rejected` has the digests of settings that are known to be damaged.
    """
    with disk.explained(scratch.parent), TemporaryDirectory(dir=scratch) as folder, ExitStack() as stack:
        sources: list[Source] = []
        for number, path in enumerate(paths):
            try:
                sources.append(stack.enter_context(_opened_copy(path, Path(folder, f"{number}.sqlite3"))))
            except StorageError:
                if not sources:
                    raise
        sources = _newest_first(sources)
        fresh = stack.enter_context(closing(Database(Path(folder, DATABASE))))
        yield fresh, fresh.change(lambda target: _fill(target, sources, progress, expected, rejected))


def _newest_first(sources: list[Source]) -> list[Source]:
    """Order them by their counts of saves. Without a count, the first stays first and the others go last."""

    def rank(source: Source) -> float:
        if source is not sources[0]:
            return -1 if source.saves is None else source.saves
        # A backup with as many saves is preferred, as a damaged value can still look valid.
        return math.inf if source.saves is None else source.saves - 0.5

    return sorted(sources, key=rank, reverse=True)


@contextmanager
def _opened_copy(path: Path, copy: Path) -> Iterator[Source]:
    for part, copied in zip(parts_of(path), parts_of(copy), strict=True):
        if part.is_file():
            shutil.copyfile(part, copied)
    with closing(sqlite3.connect(copy)) as connection:
        connection.row_factory, connection.text_factory, is_whole = sqlite3.Row, _text_or_bytes, False
        with suppress(sqlite3.Error, UnicodeDecodeError):
            # A writable schema makes SQLite read on in a file that has been cut short.
            connection.executescript("PRAGMA writable_schema = ON; PRAGMA trusted_schema = OFF")
            refuse_if_newer(connection, "the backup")
            if connection.execute("SELECT 1 FROM sqlite_schema WHERE type IN ('view', 'trigger')").fetchone():
                raise StorageError("its database is not one of Tablesight's")
        with suppress(sqlite3.Error, UnicodeDecodeError), closing(sqlite3.connect(copy)) as strict:
            strict.execute("PRAGMA trusted_schema = OFF")
            is_whole = schema.version_of(strict) > 0 and is_sound(strict)
        saves = save_count(connection)
        with suppress(sqlite3.Error, UnicodeDecodeError):
            schema.migrate(connection)
        yield Source(connection, is_whole, saves)


def _text_or_bytes(stored: bytes) -> str | bytes:
    """Decode stored text, or leave it as bytes if it is not UTF-8. An error would hide all the rows after it."""
    try:
        return stored.decode()
    except UnicodeDecodeError:
        return stored


def _fill(
    target: sqlite3.Connection,
    sources: list[Source],
    progress: Callable[[float], None],
    expected: Sequence[Position],
    rejected: Collection[str],
) -> Salvaged:
    connections, salvaged = [source.connection for source in sources], Salvaged()
    sound = next((number for number, source in enumerate(sources) if source.is_sound), None)
    if sound is not None:
        salvaged.complete_to, salvaged.is_exact = sources[sound].saves, sound == 0
    # What a sound source lacks was deleted on purpose, so older ones only stand in for values that cannot be read.
    current = connections if sound is None else connections[: sound + 1]

    all_read = _copy_settings(target, connections, current, rejected)
    for source in current:
        for row in readable_rows(source, "SELECT * FROM pictures"):
            _insert(target, "pictures", row)
    logs = [*_numbers(current, "battle"), *_numbers(current, "campaign")]
    positions = []
    for done, (kind, number) in enumerate(logs):
        progress(done / len(logs))
        positions += _newest_position(connections, kind, number)
        if (version := best_version(connections, kind, number)) and _insert(target, f"{kind}s", version.row):
            if kind == "battle":
                _copy_battle(target, version, current)
            else:
                _copy_campaign(target, version)
    # The number of a battle that is gone can be given to a new one, which must not inherit its seat.
    target.execute(
        "DELETE FROM keepsakes WHERE owner GLOB 'battle [0-9]*' AND owner NOT IN (SELECT 'battle ' || id FROM battles)"
    )
    (salvaged.battles,) = target.execute("SELECT count(*) FROM battles WHERE is_listed = 1").fetchone()
    salvaged.losses = report_losses(target, [*positions, *expected])
    if not all_read:
        salvaged.losses.append("Part of the collection, set-up or options could not be read, so check those.")
    return salvaged


def _copy_settings(
    target: sqlite3.Connection,
    sources: list[sqlite3.Connection],
    current: list[sqlite3.Connection],
    rejected: Collection[str],
) -> bool:
    """Copy the newest readable value of each setting, and return whether that was always the newest."""
    damaged: set[tuple[str, str]] = set()
    copied: set[tuple[str, str]] = set()
    for source in sources:
        for row in readable_rows(source, "SELECT owner, name, value FROM keepsakes"):
            key = row["owner"], row["name"]
            if key in copied or not (source in current or key in damaged):
                continue
            if _is_usable(row, rejected) and _insert(target, "keepsakes", row):
                copied.add(key)
            else:
                damaged.add(key)
    return not damaged


def _is_usable(setting: Row, rejected: Collection[str]) -> bool:
    try:
        check_setting(setting["owner"], setting["name"], value := SETTING.validate_json(setting["value"]))
        return digest_of(value) not in rejected
    except ValueError:
        return False


def _numbers(sources: list[sqlite3.Connection], kind: Kind) -> list[tuple[Kind, int]]:
    # A table and its index lie on different pages, so one may name a battle that the other has lost.
    queries = f"SELECT id FROM {kind}s NOT INDEXED", f"SELECT id FROM {kind}s ORDER BY opened"
    found = {row["id"] for source in sources for query in queries for row in readable_rows(source, query)}
    return [(kind, number) for number in sorted(each for each in found if isinstance(each, int))]


def _newest_position(sources: list[sqlite3.Connection], kind: Kind, number: int) -> list[Position]:
    """Return the position in the first source that has its row, as a list of one or none."""
    for source in sources:
        with suppress(*UNREADABLE):
            if source.execute(f"SELECT head FROM {kind}s WHERE id = ?", (number,)).fetchone():
                return [position] if (position := position_of(source, kind, number)) else []
    return []


def _copy_battle(target: sqlite3.Connection, version: Version, current: list[sqlite3.Connection]) -> None:
    """Copy its entries, and its notes and photos from every current source that has the same battle."""
    battle, entries = version.row["id"], version.entries
    rows = [(battle, row["number"], row["entry"]) for row in entries]
    target.executemany("INSERT INTO entries VALUES (?, ?, ?)", rows)
    is_another = "SELECT 1 FROM battles WHERE id = ? AND seed != ?"
    for source in current:
        if any(readable_rows(source, is_another, battle, version.row["seed"])):
            continue
        for row in readable_rows(source, "SELECT * FROM notes WHERE battle = ?", battle):
            _insert(target, "notes", with_text_decoded(row))
        for row in readable_rows(source, "SELECT * FROM photos WHERE battle = ?", battle):
            _insert(target, "photos", row)
    # A photo of the table is wrong for a moment that is lost, and where it was taken again.
    target.execute(
        "DELETE FROM photos WHERE battle = ?1 AND kind = 'table' AND (moment > ?2 OR id NOT IN"
        " (SELECT max(id) FROM photos WHERE battle = ?1 AND kind = 'table' GROUP BY moment))",
        (battle, len(entries)),
    )


def _copy_campaign(target: sqlite3.Connection, version: Version) -> None:
    rows = [(version.row["id"], row["number"], row["entry"], row.get("battle")) for row in version.entries]
    target.executemany("INSERT INTO campaign_entries VALUES (?, ?, ?, (SELECT id FROM battles WHERE id = ?))", rows)


def _insert(target: sqlite3.Connection, table: str, row: Row) -> bool:
    """Insert a row, and return False if the schema refuses it or it is there already."""
    columns = [name for (name,) in target.execute("SELECT name FROM pragma_table_info(?)", (table,))]
    try:
        target.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(columns))})", [*map(row.get, columns)])
    except sqlite3.IntegrityError:
        return False
    return True
