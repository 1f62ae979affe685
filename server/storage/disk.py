"""Files in the data folder, written so that a power cut leaves each whole or absent."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from server.storage.database import DISK_IS_FULL, DiskFullError, StorageError

RESERVE = 100_000_000
"""Bytes that photos, backups and exports leave free, so that there is always room for the facts."""


def spare_room(folder: Path) -> int:
    return shutil.disk_usage(folder).free - RESERVE


@contextmanager
def explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise DiskFullError(f"{folder}: {DISK_IS_FULL}") from None
        raise StorageError(f"{error.filename or folder}: {error.strerror}") from None


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """Gives a file to write, which then takes the place of `path`."""
    draft = path.with_name(f".{path.name}.draft")
    with explained(path.parent):
        path.parent.mkdir(exist_ok=True)
        draft.unlink(missing_ok=True)
        try:
            yield draft
            _flush(draft)
            draft.replace(path)
            _flush(path.parent)
        finally:
            draft.unlink(missing_ok=True)


def _flush(path: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
