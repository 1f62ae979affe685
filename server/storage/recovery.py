"""Opens the data folder's database, and repairs it if it is damaged or behind the last confirmed save."""

import shutil
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

from engine.play.state import State
from engine.play.wording import counted
from server.storage import disk
from server.storage.backups import AutomaticBackups, backups_in, saves_in
from server.storage.battles import NO_SOURCE, Battles
from server.storage.database import DATABASE, DamagedError, Database, StorageError, parts_of
from server.storage.last_save import read_last_save
from server.storage.losses import report_losses
from server.storage.notice import Notice
from server.storage.rule_checks import battle_opens, check_setting
from server.storage.salvage import Salvaged, salvaged_from
from server.storage.settings import SETTING

REBUILD_REQUEST = "rebuild-at-next-start"
"""The file that asks for a rebuild. Each line is the digest of a setting that was found damaged."""


class Recovery:
    def __init__(self, folder: Path, scratch: Path, notice: Notice) -> None:
        self._path, self._scratch, self._notice = folder / DATABASE, scratch, notice
        self._request = folder / REBUILD_REQUEST
        self._backups = list(backups_in(folder).values())
        self._backed_up = max((saves_in(backup) or 0 for backup in self._backups), default=0)
        last_save = read_last_save(folder)
        self._confirmed = last_save.count if last_save else None
        self._expected = last_save.positions if last_save else ()

    @property
    def known_saves(self) -> int:
        """The highest count of saves that the folder has had, from which the database must continue."""
        return max(self._confirmed or 0, self._backed_up)

    def open(self) -> Database:
        was_used = bool(self._backups or self._confirmed)
        if was_used and not (self._path.exists() and self._path.stat().st_size):
            return self._rebuild("was missing or empty", self._backups)
        try:
            database = Database(self._path)
        except DamagedError:
            return self._rebuild("was damaged", [self._path, *self._backups])
        if was_used and database.is_new:
            database.close()
            return self._rebuild("was empty", self._backups)
        if self._request.exists() or not _can_start_from(database):
            database.close()
            return self._rebuild("was damaged", [self._path, *self._backups])
        if not self._lacks_saves(database):
            return database
        if self._backed_up > database.saves:
            kept_as = None
            with closing(database), suppress(StorageError):
                # It may be an older or another computer's file, put here by hand.
                kept_as = AutomaticBackups(database).keep_before_restore()
            return self._rebuild("had lost its latest changes", [self._path, *self._backups], kept_as)
        self._report_rollback(database)
        return database

    def _lacks_saves(self, database: Database) -> bool:
        """Say whether the database lacks a confirmed save. One from an earlier release has no count to check."""
        confirmed = self._backed_up if self._confirmed is None else self._confirmed
        return not database.is_behind and database.saves < confirmed

    def _report_rollback(self, database: Database) -> None:
        """Say what is lost, when no backup has more than the database. Even on a full disk, the start goes on."""
        missing = counted(self.known_saves - database.saves, "recent change")
        losses: list[str] = []
        with suppress(StorageError):
            losses = database.change(lambda connection: report_losses(connection, self._expected))
        self._notice.add(" ".join([f"The database has lost {missing}, which no backup has.", *losses]))

    def _rebuild(self, fault: str, sources: list[Path], kept_as: int | None = None) -> Database:
        """Replace the database with what those files hold. It is set aside, unless it is already backup `kept_as`.

        Until the last step the damaged file stays where it is, so a start that is cut short loses nothing.
        """
        aside = next(path for n in count(1) if not (path := self._path.with_name(f"damaged-{n}.sqlite3")).exists())
        with disk.explained(self._path.parent):
            rejected = self._request.read_text("ascii", "replace").split() if self._request.exists() else []
        with (
            salvaged_from(sources, self._scratch, expected=self._expected, rejected=rejected) as (fresh, salvaged),
            disk.replacing(self._path) as temporary,
        ):
            fresh.raise_save_count(max(self.known_saves, salvaged.complete_to or 0))
            fresh.copy_to(temporary)
            for part, kept in zip(parts_of(self._path), parts_of(aside), strict=True):
                if part.exists() and not kept_as:
                    shutil.copyfile(part, kept)
            self._notice.add(self._describe_rebuild(fault, salvaged, aside, kept_as))
            parts_of(self._path)[1].unlink(missing_ok=True)
        self._request.unlink(missing_ok=True)
        return Database(self._path)

    def _describe_rebuild(self, fault: str, salvaged: Salvaged, aside: Path, kept_as: int | None) -> str:
        backups = f" and {counted(len(self._backups), 'backup')}" if self._backups else ""
        sentences = [
            f"The database {fault}. It has been rebuilt from what could be read{backups},"
            f" and holds {counted(salvaged.battles, 'battle')}.",
            *salvaged.losses,
        ]
        if self._confirmed is None or salvaged.complete_to is None or salvaged.complete_to > self._confirmed:
            sentences.append("Check what you played last, as recent changes may be missing.")
        elif missing := self._confirmed - salvaged.complete_to:
            changes = counted(missing, "recent change")
            sentences.append(
                f"{changes} could not be recovered." if salvaged.is_exact else f"Up to {changes} may be missing."
            )
        elif not salvaged.losses:
            sentences.append("Nothing was lost.")
        if kept_as:
            sentences.append(
                f"If you put that file there on purpose, go back to automatic backup {kept_as} in the library."
            )
        elif aside.exists():
            sentences.append(f"The damaged file is kept as {aside.name}.")
        return " ".join(sentences)


def _can_start_from(database: Database) -> bool:
    """Say whether the settings and each kit's latest battle can be read, as start-up needs those."""
    try:
        with database.explained():
            for owner, name, value in database.rows("SELECT owner, name, value FROM keepsakes"):
                check_setting(owner, name, SETTING.validate_json(value))
        for rules, source in [] if database.is_behind else database.rows("SELECT DISTINCT rules, source FROM battles"):
            if battle := Battles(database).latest(rules, source):
                State(battle.start).after(fact for entry in battle.history for fact in entry.facts)
                if source != NO_SOURCE and not battle_opens(rules, battle.start, battle.seed, battle.replay.log):
                    return False
    except StorageError as problem:
        return not isinstance(problem, DamagedError)
    except (ValueError, LookupError):
        return False
    return True
