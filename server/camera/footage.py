"""Records how much of a video or a folder of photos a battle has had, so that none of it is recorded twice."""

from typing import Literal

from engine.table.records import Frozen
from server.storage.settings import SettingsStore
from vision.frames import Frame


class Footage(Frozen):
    format: Literal["tablesight-footage/1"] = "tablesight-footage/1"
    last_frames: dict[str, int] = {}
    """The number of the last frame that the battle has had, by file."""


class PlayedFootage:
    def __init__(self, settings: SettingsStore, battle: int, shown: dict[str, int]) -> None:
        """Load a battle's record. `shown` is the last frame of each file since the server started, in any battle.

        Those frames are saved as played, so that a restart does not record them into a battle that came after them.
        """
        self._settings, self._owner, self._shown = settings, f"battle {battle}", shown
        self._saved = settings.record(self._owner, "footage", Footage()).last_frames
        self._last_frames = dict(self._saved)

    def is_new(self, frame: Frame) -> bool:
        """Say whether this battle has not had the frame before, and note that it now has."""
        if frame.origin is None:
            return True
        file, number = frame.origin
        self._shown[file] = number
        if number <= self._last_frames.get(file, -1):
            return False
        self._last_frames[file] = number
        return True

    def save(self) -> None:
        played = self._saved | {file: max(number, self._saved.get(file, 0)) for file, number in self._shown.items()}
        if played != self._saved:
            self._settings.keep(self._owner, "footage", Footage(last_frames=played).model_dump())
            self._saved = played
