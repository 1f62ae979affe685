"""Records the last confirmed save outside the database.

SQLite silently drops a damaged or missing write-ahead log, and this record lets the next start notice that.
"""

import os
import sqlite3
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, ValidationError

from engine.table.records import Frozen
from server.storage.database import save_count
from server.storage.losses import Position, latest_positions

FILE = "last-save.json"
POSITIONS = 3


class LastSave(Frozen):
    format: Literal["tablesight-last-save/1"] = "tablesight-last-save/1"
    count: Annotated[int, Field(ge=0, lt=2**62)]
    positions: tuple[Position, ...] = ()


def read_last_save(folder: Path) -> LastSave | None:
    try:
        return LastSave.model_validate_json((folder / FILE).read_bytes())
    except (OSError, ValidationError):
        return None


def write_last_save(folder: Path, connection: sqlite3.Connection) -> None:
    """Record the database's present state. A failure is ignored, as the save itself has succeeded.

    The file is overwritten in place and not flushed, so a save waits for the disk only once. After a power cut the
    record may be old or unreadable, but it is never ahead of the database.
    """
    with suppress(OSError, sqlite3.Error, ValueError):
        record = LastSave(count=save_count(connection) or 0, positions=tuple(latest_positions(connection, POSITIONS)))
        with os.fdopen(os.open(folder / FILE, os.O_RDWR | os.O_CREAT, 0o666), "r+b") as file:
            file.write(record.model_dump_json().encode().ljust(os.fstat(file.fileno()).st_size))
