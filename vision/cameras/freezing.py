"""Notices a camera that keeps sending one picture."""

import zlib
from collections import deque

from vision.frames import Image
from vision.quality import exposure_of

FROZEN_SECONDS = 30


class FreezeDetector:
    """Looks for exact copies. Sensor noise makes real pictures differ, unless they are too dark."""

    def __init__(self, longest: float, new_in_a_row: int = 1) -> None:
        """Allow copies for `longest` seconds. It takes `new_in_a_row` new pictures to show that the camera is alive."""
        self._longest, self._needed = longest, new_in_a_row
        self._checksums: deque[int] = deque(maxlen=new_in_a_row)
        self._new, self._alive_at = new_in_a_row, 0.0
        self.is_in_doubt = False
        """Whether the camera was frozen, and has yet to show that it is alive."""

    def is_frozen(self, grey: Image, now: float) -> bool:
        checksum = zlib.crc32(grey[::8].tobytes())
        if checksum in self._checksums:
            self._new = 0
            self.is_in_doubt = now - self._alive_at > self._longest and exposure_of(grey) != "dark"
            return self.is_in_doubt
        self._checksums.append(checksum)
        self._new += 1
        if self._new >= self._needed:
            self._alive_at, self.is_in_doubt = now, False
        return False
