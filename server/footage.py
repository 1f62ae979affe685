"""How much of a video or a folder of photos has been played into a battle, so that none of it is recorded twice."""

from typing import Literal

from engine.play.marks import Frozen
from server.storage.keepsakes import Keepsakes
from vision.frames import Frame


class Footage(Frozen):
    format: Literal["tablesight-footage/1"] = "tablesight-footage/1"
    last_frames: dict[str, int] = {}
    """By file, the number of the last frame that the battle has had."""


class PlayedFootage:
    def __init__(self, keepsakes: Keepsakes, battle: int) -> None:
        self._keepsakes, self._owner = keepsakes, f"battle {battle}"
        self._saved = keepsakes.record(self._owner, "footage", Footage()).last_frames
        self._last_frames = dict(self._saved)

    def is_new(self, frame: Frame) -> bool:
        """Whether this battle has not had the frame before. From now on it has."""
        if frame.origin is None:
            return True
        file, number = frame.origin
        if number <= self._last_frames.get(file, -1):
            return False
        self._last_frames[file] = number
        return True

    def save(self) -> None:
        if self._last_frames != self._saved:
            self._keepsakes.keep(self._owner, "footage", Footage(last_frames=self._last_frames).model_dump())
            self._saved = dict(self._last_frames)
