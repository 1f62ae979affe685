"""Takes a photo of the table after each activation, and takes it again if the table is then tidied."""

import logging
from dataclasses import dataclass
from threading import Condition, Thread
from typing import NamedTuple

from engine.play.game import Game
from engine.play.log import Entry
from engine.replay.segments import end_of_setup, latest_changes
from engine.table.pieces import Table
from engine.table.records import InputError
from server.battle.reconciler import is_near
from server.storage.photos import PhotoStore
from vision.frames import Frame, jpeg_of
from vision.rectification import rectified_table
from vision.retouching import without_tags
from vision.scanner import Scan

MAX_WAITING = 2
"""The most photos that may wait to be saved, as each holds a whole frame."""
QUALITY = 72

logger = logging.getLogger(__name__)


class Subject(NamedTuple):
    """The activation that a photo shows."""

    battle: int
    moment: int
    """The moment at which the activation first changed the table."""
    last_change: Entry


@dataclass(frozen=True)
class PendingPhoto:
    battle: int
    moment: int
    frame: Frame
    scan: Scan
    table: Table


class Photographer:
    """Saves the battle's photos: at once until it is started, and then on a thread, so that play does not wait."""

    def __init__(self, store: PhotoStore) -> None:
        self._store, self._condition = store, Condition()
        self.trouble: str | None = None
        self._waiting: dict[tuple[int, int], PendingPhoto] = {}
        self._last: tuple[Subject | None, int] = None, 0
        self._thread, self._is_stopped = Thread(target=self._work, name="photographer", daemon=True), False

    def start(self) -> None:
        if self._thread.ident is None:
            self._thread.start()

    def stop(self) -> None:
        with self._condition:
            self._is_stopped = True
            self._condition.notify()
        if self._thread.is_alive():
            self._thread.join(timeout=5)

    def skip(self, battle: int, game: Game) -> None:
        """Take no photo of the game as it stands. A reopened battle has its photo, and may have been packed away."""
        self._last = _subject(battle, game), 0

    def photograph_if_due(self, battle: int, game: Game, frame: Frame, scan: Scan) -> None:
        """Take a photo if there has been a new activation, or if the table now matches the game better."""
        subject, table = _subject(battle, game), game.state.table
        mismatches = _count_mismatches(table, scan)
        if not (subject and scan.tags) or (subject == self._last[0] and mismatches >= self._last[1]):
            return
        self._last, photo = (subject, mismatches), PendingPhoto(battle, subject.moment, frame, scan, table)
        if self._thread.ident is None:
            self._save(photo)
            return
        with self._condition:
            self._waiting[battle, subject.moment] = photo
            if len(self._waiting) > MAX_WAITING:
                del self._waiting[next(iter(self._waiting))]
            self._condition.notify()

    def _work(self) -> None:
        while photo := self._next_photo():
            self._save(photo)
            del photo  # Or its frame would be held until the next one comes.

    def _next_photo(self) -> PendingPhoto | None:
        """Wait for a photo to save. Return None once it has been stopped and there are none left."""
        with self._condition:
            self._condition.wait_for(lambda: self._waiting or self._is_stopped)
            return self._waiting.pop(next(iter(self._waiting))) if self._waiting else None

    def _save(self, photo: PendingPhoto) -> None:
        """Retouch, rectify and store a photo. A failure is reported and does not stop the game."""
        try:
            if self._store.budget.photos_mb:
                frame = without_tags(photo.frame, photo.scan)
                picture = rectified_table(frame, photo.scan.pose, photo.table)
                self._store.add(photo.battle, photo.moment, "table", jpeg_of(picture, QUALITY))
            self.trouble = None
        except InputError as problem:
            self.trouble = str(problem)
        except Exception:
            logger.exception("A photo could not be kept")


def _subject(battle: int, game: Game) -> Subject | None:
    """Return the latest activation or, once the battle has begun and before there is one, its beginning."""
    if changes := latest_changes(game.log):
        return Subject(battle, changes[0], game.log[changes[-1] - 1])
    begun = end_of_setup(game.log)
    return Subject(battle, begun, game.log[begun]) if begun < game.version else None


def _count_mismatches(table: Table, scan: Scan) -> int:
    """Count the miniatures that are hidden, out of place or no longer wanted."""
    seen = {name: each.position for name, each in scan.observations.miniatures_in_view.items()}
    in_place = sum(
        figure.miniature in seen and is_near(seen[str(figure.miniature)], figure.position) for figure in table.figures
    )
    return len(table.figures) + len(seen) - 2 * in_place
