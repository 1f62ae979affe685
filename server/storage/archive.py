"""Packs and unpacks a backup, which is a zip file of a manifest, the database and the photos."""

import io
import json
import re
import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from engine.table.records import InputError
from server.formats.decoding import check_format, decode
from server.storage import disk
from server.storage.database import DATABASE, Database
from server.storage.store import Store

FORMAT = "tablesight-backup/1"
MANIFEST = "manifest.json"
PHOTO = re.compile(r"photos/([0-9a-f]{64})\.jpg")
MAX_DATABASE_BYTES, MAX_PHOTO_BYTES, MAX_MANIFEST_BYTES = 4_000_000_000, 20_000_000, 10_000
MAX_COMPRESSION_RATIO = 200
BLOCK = 1_000_000


class StreamBuffer(io.RawIOBase):
    """Buffers what is written to it until it is taken."""

    def __init__(self) -> None:
        self._held = bytearray()

    def write(self, data: Any) -> int:
        self._held += data
        return len(data)

    def take(self) -> bytes:
        taken, self._held = bytes(self._held), bytearray()
        return taken


def pack(database: Database, photos: Iterable[Path]) -> Iterator[bytes]:
    """Yield a backup's bytes. Nothing is written to disk, so a backup can be downloaded when the disk is full."""
    pages, pipe = memoryview(database.as_bytes()), StreamBuffer()
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(MANIFEST, json.dumps({"format": FORMAT}))
        with archive.open(DATABASE, "w", force_zip64=True) as member:
            for start in range(0, len(pages), BLOCK):
                member.write(pages[start : start + BLOCK])
                yield pipe.take()
        for photo in photos:
            with suppress(FileNotFoundError):
                archive.writestr(f"photos/{photo.name}", photo.read_bytes(), zipfile.ZIP_STORED)
            yield pipe.take()
    yield pipe.take()


@contextmanager
def unpacked(store: Store, path: Path, progress: Callable[[float], None]) -> Iterator[Path]:
    """Unpack a backup's photos into the photo store, and yield the path of its database.

    No name in the backup is ever used as a path.
    """
    with disk.explained(store.folder), TemporaryDirectory(dir=store.scratch) as folder:
        database = Path(folder, DATABASE)
        try:
            with zipfile.ZipFile(path) as archive:
                photos = _checked_photos(store, archive)
                with archive.open(DATABASE) as member, database.open("wb") as file:
                    shutil.copyfileobj(member, file)
                for number, (digest, photo) in enumerate(photos.items()):
                    progress(number / len(photos))
                    if sha256(jpeg := archive.read(photo)).hexdigest() == digest:
                        store.photos.write_file(digest, jpeg)
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, UnicodeDecodeError):
            with path.open("rb") as file:
                is_a_zip = file.read(2) == b"PK"
            cause = "a whole zip file; was the download cut off?" if is_a_zip else "a backup, which is a zip file"
            raise InputError(f"it is not {cause}") from None
        yield database


def _checked_photos(store: Store, archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """Check the backup's members, and return by digest the photos that the photo store lacks."""
    members = {member.filename: member for member in archive.infolist() if not member.is_dir()}
    if MANIFEST not in members or members[MANIFEST].file_size > MAX_MANIFEST_BYTES:
        raise InputError("it is not a Tablesight backup")
    check_format(decode(archive.read(MANIFEST)), FORMAT, "backup")
    if DATABASE not in members:
        raise InputError(f"it has no {DATABASE}")
    photos = {}
    for name, member in members.items():
        match = PHOTO.fullmatch(name)
        if not match and name not in (MANIFEST, DATABASE):
            raise InputError(f"it holds {name[:80]!r}, which is no part of a backup")
        largest = MAX_PHOTO_BYTES if match else MAX_DATABASE_BYTES
        limit = min(largest, BLOCK + MAX_COMPRESSION_RATIO * member.compress_size)
        if member.file_size > limit:
            raise InputError(f"its {name} would unpack to more than the limit of {limit // 1_000_000} MB")
        if match and not store.photos.has_file(match[1], member.file_size):
            photos[match[1]] = member
    # The database is unpacked, copied, rebuilt and written in.
    needed = 4 * members[DATABASE].file_size + sum(photo.file_size for photo in photos.values())
    if needed > disk.free_bytes(store.folder):
        raise InputError(f"restoring it needs {needed / 1e6:.0f} MB, and the disk has not that much to spare")
    return photos
