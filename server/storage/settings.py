"""Stores the settings and pictures of a game or a kit. The settings' table is named `keepsakes`."""

from collections.abc import Callable
from hashlib import sha256
from typing import Any, TypeVar

from pydantic import BaseModel, TypeAdapter, ValidationError

from server.storage.database import DamagedError, Database

T = TypeVar("T")
Model = TypeVar("Model", bound=BaseModel)

SETTING = TypeAdapter(dict[str, Any])


def digest_of(value: dict[str, Any]) -> str:
    return sha256(SETTING.dump_json(value)).hexdigest()


class SettingsStore:
    def __init__(self, database: Database) -> None:
        self._db = database
        self._damaged: set[str] = set()

    def get(self, owner: str, name: str) -> dict[str, Any]:
        """Return a setting, which is empty if it has never been saved."""
        with self._db.explained():
            kept = self._db.column("SELECT value FROM keepsakes WHERE owner = ? AND name = ?", owner, name)
            return SETTING.validate_json(kept[0]) if kept else {}

    def keep(self, owner: str, name: str, value: dict[str, Any]) -> None:
        self._db.run("REPLACE INTO keepsakes VALUES (?, ?, ?)", owner, name, SETTING.dump_json(value).decode())

    def record(self, owner: str, name: str, default: Model) -> Model:
        """Read a setting as a versioned model, or return the default if it has never been saved."""
        kept, expected = self.get(owner, name), default.model_dump()["format"]

        def parse(value: dict[str, Any]) -> Model:
            self._db.check_format(f"its {name}", value.get("format") or expected, expected)
            return default.model_validate(value)

        return self.parsed(kept, parse) if kept else default

    def parsed(self, kept: dict[str, Any], parse: Callable[[dict[str, Any]], T]) -> T:
        """Parse a setting. If it is not valid, note it for `take_damaged` and raise DamagedError."""
        with self._db.explained():
            try:
                return parse(kept)
            except (ValidationError, DamagedError):
                self._damaged.add(digest_of(kept))
                raise

    def take_damaged(self) -> set[str]:
        """Return the digests of the settings that failed to parse since the last call, for a rebuild to leave out."""
        with self._db.lock:
            damaged, self._damaged = self._damaged, set()
        return damaged

    def picture(self, owner: str, name: str) -> bytes | None:
        kept = self._db.column("SELECT picture FROM pictures WHERE owner = ? AND name = ?", owner, name)
        return bytes(kept[0]) if kept else None

    def picture_names(self, owner: str) -> set[str]:
        return set(self._db.column("SELECT name FROM pictures WHERE owner = ?", owner))

    def keep_picture(self, owner: str, name: str, picture: bytes | None) -> None:
        if picture:
            self._db.run("REPLACE INTO pictures VALUES (?, ?, ?)", owner, name, picture)
        else:
            self._db.run("DELETE FROM pictures WHERE owner = ? AND name = ?", owner, name)
