"""Opens the data folder, and everything that is stored in it."""

import shutil
from contextlib import suppress
from functools import partial
from pathlib import Path

from server.storage import disk
from server.storage.backups import AutomaticBackups
from server.storage.battle_index import BattleIndex
from server.storage.battles import Battles
from server.storage.campaigns import Campaigns
from server.storage.database import DATABASE, DiskFullError, StorageError
from server.storage.last_save import write_last_save
from server.storage.notice import Notice
from server.storage.photos import PhotoStore
from server.storage.portraits import PortraitStore
from server.storage.recovery import REBUILD_REQUEST, Recovery
from server.storage.settings import SettingsStore


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder, self.path, self.scratch = folder, folder / DATABASE, folder / "scratch"
        try:
            self.scratch.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise StorageError(f"{folder}: it cannot be used as the data folder: {error.strerror}") from None
        self._notice = Notice(folder)
        recovery = Recovery(folder, self.scratch, self._notice)
        self.database = database = recovery.open()
        try:
            if database.is_behind:
                AutomaticBackups(database).create()
                database.migrate()
            database.call_after_saves(partial(write_last_save, folder))
            with suppress(DiskFullError):
                database.raise_save_count(recovery.known_saves)
                database.checkpoint()
            self.backups = AutomaticBackups(database)
        except StorageError:
            database.close()
            raise
        self.settings, self.portraits = SettingsStore(database), PortraitStore(database)
        self.battles, self.battle_index = Battles(database), BattleIndex(database)
        self.photos, self.campaigns = PhotoStore(database, self.settings, self.backups), Campaigns(database)
        for leftover in self.scratch.iterdir():
            shutil.rmtree(leftover, ignore_errors=True)

    @property
    def notice(self) -> str | None:
        """What was repaired and what was lost, for the player to read."""
        return self._notice.text

    def add_notice(self, message: str) -> None:
        self._notice.add(message)

    def dismiss_notice(self) -> None:
        self._notice.dismiss()

    def close(self) -> None:
        self.database.close()

    def check(self) -> None:
        """Raise StorageError if the database cannot be read. It reads one row of each table."""
        for table in self.database.column("SELECT name FROM sqlite_schema WHERE type = 'table'"):
            self.database.rows(f'SELECT rowid FROM "{table}" ORDER BY rowid DESC LIMIT 1')

    def suspect_damage(self) -> None:
        """Have the next start rebuild the database. SQLite's own check does not notice a damaged value."""
        with disk.explained(self.folder), (self.folder / REBUILD_REQUEST).open("a", encoding="ascii") as file:
            file.writelines(f"{digest}\n" for digest in self.settings.take_damaged())
