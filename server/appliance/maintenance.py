"""What is done by the clock: pausing a battle that has been left, checkpoints, and the rolling backups."""

import logging
import time
from threading import Event, Thread

from engine.table.records import InputError
from server.battle.session import BattleSession
from server.storage.store import Store

ROUND_SECONDS = 2
BACKUP_SECONDS = 15 * 60

logger = logging.getLogger(__name__)


class Maintenance:
    def __init__(self, session: BattleSession, store: Store) -> None:
        self._session, self._store = session, store
        self.trouble: str | None = None
        self._due = time.monotonic() + BACKUP_SECONDS
        self._was_at_rest, self._notice = False, store.notice
        self._stopped = Event()
        self._thread = Thread(target=self._keep, name="keeper", daemon=True)

    def start(self) -> None:
        if self._thread.ident is None:
            self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        if self._thread.is_alive():
            self._thread.join(timeout=30)

    def do_the_rounds(self) -> None:
        """A backup is also due as soon as the battle is paused or over, as the power may be about to go."""
        session = self._session
        session.pause_if_left()
        if (notice := self._store.notice) != self._notice:
            # The notice is part of the battle's view, which is published only after a change.
            with session.changing():
                self._notice = notice
        is_at_rest = session.is_resting or session.is_over
        self._store.database.checkpoint()
        is_due = time.monotonic() >= self._due or (is_at_rest and not self._was_at_rest)
        self._was_at_rest = is_at_rest
        if is_due and self._store.backups.is_behind:
            self._back_up()

    def open_up(self) -> None:
        """What the last evening left is backed up, unless that was done a moment ago."""
        self._store.database.checkpoint()
        self._store.album.sweep()
        newest = next(iter(self._store.backups.copies.values()), None)
        if self._store.backups.was_behind_at_start and not (
            newest and 0 <= time.time() - newest.stat().st_mtime < BACKUP_SECONDS
        ):
            self._back_up()

    def _back_up(self) -> None:
        self._due = time.monotonic() + BACKUP_SECONDS
        self._store.backups.roll()
        self._store.album.sweep()
        self.trouble = None

    def _keep(self) -> None:
        duty = self.open_up
        while not self._stopped.wait(ROUND_SECONDS):
            try:
                duty()
            except InputError as problem:
                self.trouble = str(problem)
            except Exception:
                logger.exception("The data folder could not be looked after")
            duty = self.do_the_rounds
