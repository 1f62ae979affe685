"""Runs the periodic tasks: pausing a battle that has been left, freeing memory, checkpoints and automatic backups."""

import gc
import logging
import time
from threading import Event, Thread

from engine.table.records import InputError
from server.appliance.memory import release_free_memory
from server.battle.session import BattleSession
from server.storage.store import Store

INTERVAL_SECONDS = 2
COLLECTION_SECONDS = 60
BACKUP_SECONDS = 15 * 60

logger = logging.getLogger(__name__)


class Maintenance:
    def __init__(self, session: BattleSession, store: Store) -> None:
        self._session, self._store = session, store
        self.trouble: str | None = None
        self._due = time.monotonic() + BACKUP_SECONDS
        self._collected = time.monotonic()
        self._was_at_rest, self._notice = False, store.notice
        self._stopped = Event()
        self._thread = Thread(target=self._run, name="maintenance", daemon=True)

    def start(self) -> None:
        if self._thread.ident is None:
            self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        if self._thread.is_alive():
            self._thread.join(timeout=30)

    def run_due_tasks(self) -> None:
        """Run the tasks that are due. A pause or a battle's end makes a backup due, as the power may soon be cut."""
        session = self._session
        self._free_memory()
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

    def run_startup_tasks(self) -> None:
        """Tidy the data folder at start-up, and back up the last session's changes unless a backup is recent."""
        self._store.database.checkpoint()
        self._store.photos.sweep()
        newest = next(iter(self._store.backups.copies.values()), None)
        is_recent = newest and 0 <= time.time() - newest.stat().st_mtime < BACKUP_SECONDS
        if self._store.backups.was_behind_at_start and not is_recent:
            self._back_up()

    def _free_memory(self) -> None:
        """Collect the old garbage if that is due and nobody is waiting for the game, and give back what is free."""
        is_busy = self._session.seconds_changing or self._session.game.is_thinking
        if not is_busy and time.monotonic() - self._collected >= COLLECTION_SECONDS:
            gc.collect()
            self._collected = time.monotonic()
        release_free_memory()

    def _back_up(self) -> None:
        self._due = time.monotonic() + BACKUP_SECONDS
        self._store.backups.create()
        self._store.photos.sweep()
        self.trouble = None

    def _run(self) -> None:
        task = self.run_startup_tasks
        while not self._stopped.wait(INTERVAL_SECONDS):
            try:
                task()
            except InputError as problem:
                self.trouble = str(problem)
            except Exception:
                logger.exception("The data folder could not be looked after")
            task = self.run_due_tasks
