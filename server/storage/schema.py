"""The database's tables, and the migrations from earlier releases.

A change of schema edits TABLES and adds a migration. Once released, a migration is never edited.
"""

import sqlite3

TABLES = """
CREATE TABLE battles (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    format TEXT NOT NULL,
    rules TEXT NOT NULL,
    source TEXT NOT NULL,
    seed INTEGER NOT NULL,
    head INTEGER NOT NULL,
    opened INTEGER NOT NULL,
    played TEXT NOT NULL,
    saved REAL NOT NULL,
    name TEXT,
    pause TEXT,
    is_listed INTEGER NOT NULL,
    binned INTEGER,
    card TEXT NOT NULL,
    start TEXT NOT NULL
) STRICT;
CREATE INDEX battles_by_use ON battles (opened);
CREATE INDEX battles_on_the_shelf ON battles (opened) WHERE is_listed AND binned IS NULL;
CREATE INDEX battles_in_the_bin ON battles (binned) WHERE binned IS NOT NULL;
CREATE TABLE entries (
    battle INTEGER NOT NULL REFERENCES battles ON DELETE CASCADE,
    number INTEGER NOT NULL,
    entry TEXT NOT NULL,
    PRIMARY KEY (battle, number)
) STRICT;
CREATE TABLE notes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    battle INTEGER NOT NULL REFERENCES battles ON DELETE CASCADE,
    moment INTEGER NOT NULL,
    text TEXT NOT NULL
) STRICT;
CREATE INDEX notes_of_a_battle ON notes (battle);
CREATE TABLE photos (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    battle INTEGER NOT NULL REFERENCES battles ON DELETE CASCADE,
    moment INTEGER NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('table', 'eye-level')),
    digest TEXT NOT NULL CHECK (length(digest) = 64 AND digest NOT GLOB '*[^0-9a-f]*'),
    size INTEGER NOT NULL
) STRICT;
CREATE INDEX photos_of_a_battle ON photos (battle);
CREATE INDEX photos_of_a_file ON photos (digest, size);
CREATE TABLE keepsakes (
    owner TEXT NOT NULL,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (owner, name)
) STRICT;
CREATE TABLE pictures (
    owner TEXT NOT NULL,
    name TEXT NOT NULL,
    picture BLOB NOT NULL,
    PRIMARY KEY (owner, name)
) STRICT;

CREATE TABLE campaigns (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    format TEXT NOT NULL,
    rules TEXT NOT NULL,
    seed INTEGER NOT NULL,
    head INTEGER NOT NULL,
    opened INTEGER NOT NULL,
    revision TEXT NOT NULL,
    is_binned INTEGER NOT NULL,
    heading TEXT NOT NULL
) STRICT;

CREATE TABLE campaign_entries (
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    number INTEGER NOT NULL,
    entry TEXT NOT NULL,
    battle INTEGER REFERENCES battles ON DELETE SET NULL,
    PRIMARY KEY (campaign, number)
) STRICT;
CREATE INDEX campaigns_of_a_battle ON campaign_entries (battle) WHERE battle IS NOT NULL;

CREATE TABLE saves (count INTEGER NOT NULL) STRICT;
INSERT INTO saves VALUES (0);
"""

MIGRATIONS = {
    2: "CREATE TABLE saves (count INTEGER NOT NULL) STRICT; INSERT INTO saves VALUES (0)",
}
"""The script that takes each version to the next."""

VERSION = max(MIGRATIONS) + 1


def version_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def create(connection: sqlite3.Connection) -> None:
    _run(connection, TABLES, VERSION)


def migrate(connection: sqlite3.Connection) -> None:
    """Bring a released schema up to date, with one transaction for each version."""
    while (version := version_of(connection)) in MIGRATIONS:
        _run(connection, MIGRATIONS[version], version + 1)


def _run(connection: sqlite3.Connection, script: str, version: int) -> None:
    with connection:
        connection.executescript(f"BEGIN; {script}; PRAGMA user_version = {version}")
