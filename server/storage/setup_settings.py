"""The stored settings and pictures of one set-up: the tablet's own, or that of a kit or table file."""

from typing import TypeVar

from pydantic import BaseModel

from server.storage.settings import SettingsStore

Model = TypeVar("Model", bound=BaseModel)

OWN_COLLECTION = "own"
"""The owner of the set-up that did not start from a file."""
BARE_TABLE = "bare table"
"""The name of the picture of the table with nothing on it."""


class SetupSettings:
    def __init__(self, store: SettingsStore, owner: str) -> None:
        self._store, self.owner = store, owner
        self.edition = 0
        """Goes up with every change, so that pages and caches can tell that they are out of date."""

    def record(self, name: str, default: Model) -> Model:
        return self._store.record(self.owner, name, default)

    def keep(self, name: str, record: BaseModel) -> None:
        self._store.keep(self.owner, name, record.model_dump(mode="json", by_alias=True))
        self.edition += 1

    def picture(self, name: str) -> bytes | None:
        return self._store.picture(self.owner, name)

    def picture_names(self) -> set[str]:
        return self._store.picture_names(self.owner)

    def keep_picture(self, name: str, picture: bytes | None) -> None:
        self._store.keep_picture(self.owner, name, picture)
        self.edition += 1
