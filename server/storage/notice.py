"""The notice of repairs to the data folder. It is stored until it is dismissed, so a restart cannot hide it."""

from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from engine.table.records import Frozen
from server.storage import disk
from server.storage.database import StorageError


class NoticeFile(Frozen):
    format: Literal["tablesight-notice/1"] = "tablesight-notice/1"
    messages: tuple[str, ...]


class Notice:
    def __init__(self, folder: Path) -> None:
        self._path = folder / "notice.json"
        self._unwritten: tuple[str, ...] = ()

    @property
    def text(self) -> str | None:
        return " ".join(self._messages()) or None

    def add(self, message: str) -> None:
        """Add to the notice. If the disk is full, it lasts only as long as this object."""
        self._unwritten = tuple(dict.fromkeys((*self._messages(), message)))
        with suppress(StorageError):
            with disk.replacing(self._path) as temporary:
                temporary.write_text(NoticeFile(messages=self._unwritten).model_dump_json(), "utf-8")
            self._unwritten = ()

    def dismiss(self) -> None:
        self._unwritten = ()
        with disk.explained(self._path.parent):
            self._path.unlink(missing_ok=True)

    def _messages(self) -> tuple[str, ...]:
        try:
            return self._unwritten or NoticeFile.model_validate_json(self._path.read_bytes()).messages
        except (OSError, ValidationError):
            return ()
