"""Writes files in the data folder, and watches its free space."""

import errno
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from server.formats.atomic import atomic_write
from server.storage.database import DISK_IS_FULL, DiskFullError, StorageError

RESERVE = 100_000_000
"""The bytes that photos, backups and exports leave free, so that a battle can always be saved."""


def free_bytes(folder: Path) -> int:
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
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary file that then replaces `path`. A failure raises StorageError."""
    with explained(path.parent):
        path.parent.mkdir(exist_ok=True)
        with atomic_write(path) as temporary:
            yield temporary
