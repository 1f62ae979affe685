"""The data folder: opening it, and mending it when it is damaged."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from engine.play.wording import counted
from server.storage import disk
from server.storage.album import Album
from server.storage.battles import Battles
from server.storage.campaigns import Campaigns
from server.storage.database import DATABASE, DamagedError, Database, StorageError
from server.storage.keepsakes import KEEPSAKE, Keepsakes
from server.storage.rolling import RollingBackups, copies_in
from server.storage.salvage import Salvaged, salvage
from server.storage.shelf import Shelf


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder, self.path, self.scratch = folder, folder / DATABASE, folder / "scratch"
        self._suspect = folder / "rebuild-at-next-start"
        self.notice: str | None = None
        """What was mended, for the player to read."""
        try:
            self.scratch.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise StorageError(f"{folder}: it cannot be used as the data folder: {error.strerror}") from None
        self.database = database = self._open()
        self.backups = RollingBackups(database)
        try:
            if database.is_behind:
                self.backups.roll()
                database.migrate()
        except StorageError:
            database.close()
            raise
        self.keepsakes, self.battles, self.shelf = Keepsakes(database), Battles(database), Shelf(database)
        self.album, self.campaigns = Album(database, self.keepsakes, self.backups), Campaigns(database)
        for leftover in self.scratch.iterdir():
            shutil.rmtree(leftover, ignore_errors=True)

    def close(self) -> None:
        self.database.close()

    def check(self) -> None:
        """Raise StorageError if the database cannot be read. It reads one row of each table."""
        for table in self.database.column("SELECT name FROM sqlite_schema WHERE type = 'table'"):
            self.database.rows(f'SELECT rowid FROM "{table}" ORDER BY rowid DESC LIMIT 1')

    def suspect_damage(self) -> None:
        """SQLite's own check does not notice a value that has rotted, so the next start is told."""
        with disk.explained(self.folder):
            self._suspect.touch()

    @contextmanager
    def rebuilt(
        self, sources: Sequence[Path], progress: Callable[[float], None] = lambda _: None
    ) -> Iterator[tuple[Database, Salvaged]]:
        """A new database with what those hold. They are left as they are."""
        with disk.explained(self.folder), TemporaryDirectory(dir=self.scratch) as folder:
            copies = [Path(folder, f"{number}.sqlite3") for number in range(len(sources))]
            for source, copy in zip(sources, copies, strict=True):
                for part, copied in zip(_parts(source), _parts(copy), strict=True):
                    if part.exists():
                        shutil.copyfile(part, copied)
            with closing(Database(Path(folder, DATABASE))) as fresh:
                yield fresh, salvage(copies, fresh, progress)

    def _open(self) -> Database:
        has_backups = bool(copies_in(self.folder))
        if has_backups and not (self.path.exists() and self.path.stat().st_size):
            return self._mended("was missing or empty")
        try:
            database = Database(self.path)
        except DamagedError:
            return self._mended("was damaged")
        if self._suspect.exists() or not _reads(database):
            database.close()
            return self._mended("was damaged")
        return database

    def _mended(self, fault: str) -> Database:
        """Until the last step the damaged file stays where it is, so a start that is cut short loses nothing."""
        backups = list(copies_in(self.folder).values())
        aside = next(path for n in count(1) if not (path := self.folder / f"damaged-{n}.sqlite3").exists())
        with self.rebuilt([self.path, *backups]) as (fresh, salvaged), disk.drafting(self.path) as draft:
            fresh.copy_to(draft)
            for part, kept in zip(_parts(self.path), _parts(aside), strict=True):
                if part.exists():
                    shutil.copyfile(part, kept)
            _parts(self.path)[1].unlink(missing_ok=True)
        self._suspect.unlink(missing_ok=True)
        behind = f"; {salvaged.shortened} may lack the last moves" * bool(salvaged.shortened)
        self.notice = (
            f"The database {fault}. It has been rebuilt from what could be read and {counted(len(backups), 'backup')},"
            f" and holds {counted(salvaged.battles, 'battle')}{behind}."
        ) + f" The damaged file is kept as {aside.name}." * aside.exists()
        return Database(self.path)


def _parts(database: Path) -> tuple[Path, Path]:
    return database, database.with_name(f"{database.name}-wal")


def _reads(database: Database) -> bool:
    """Whether all that a start needs can be read: the keepsakes, and each kit's latest battle."""
    try:
        with database.explained():
            for value in database.column("SELECT value FROM keepsakes"):
                KEEPSAKE.validate_json(value)
        if not database.is_behind:
            for rules, source in database.rows("SELECT DISTINCT rules, source FROM battles"):
                Battles(database).latest(rules, source)
    except StorageError as problem:
        return not isinstance(problem, DamagedError)
    return True
