"""Notices a camera that keeps sending one picture. Sensor noise makes real pictures differ, unless they are dark."""

import math
import zlib
from typing import NamedTuple

import cv2
import numpy as np

from vision.frames import Image
from vision.quality import exposure_of

FROZEN_SECONDS = 30
REMEMBERED = 300
FEWEST_NEW, MOST_NEW, PATIENCE = 4, 120, 4
"""A camera is alive after a run of new key frames `PATIENCE` times the longest that came while it was frozen."""
BLOCK_PIXELS, REAL_CHANGE = 16, 24
"""An encoder does not change a block's mean by this many grey levels, and a hand or a moved piece does."""


class FreezeDetector:
    """Looks for exact copies of the last picture."""

    def __init__(self, longest: float) -> None:
        """Allow copies for `longest` seconds."""
        self._longest, self._alive_at = longest, 0.0
        self._checksum: int | None = None

    def is_frozen(self, grey: Image, now: float) -> bool:
        if (checksum := _checksum(grey)) != self._checksum:
            self._checksum, self._alive_at = checksum, now
        return now - self._alive_at > self._longest and exposure_of(grey) != "dark"


class Sighting(NamedTuple):
    number: int
    time: float


class KeyFrameFreezeDetector:
    """Looks for exact copies of earlier key frames.

    A frozen picture gives the same key frame only when it is encoded at the same quality. At a constant bit rate that
    varies all the time, so many new key frames may come between two copies.
    """

    def __init__(self) -> None:
        self._first_seen: dict[int, Sighting] = {}
        self._blocks: Image = np.empty(0)
        self._count = self._new_in_a_row = self._longest_run = 0
        self._frozen_since = math.inf
        self.is_in_doubt = False
        """Whether the camera was frozen, and has yet to show that it is alive."""

    def is_frozen(self, grey: Image, now: float) -> bool:
        self._count += 1
        if self._has_scene_changed(grey):
            self._first_seen.clear()
            self._trust()
        checksum = _checksum(grey)
        if first := self._first_seen.get(checksum):
            self._longest_run = max(self._longest_run, min(self._new_in_a_row, self._count - first.number - 1))
            self._frozen_since, self._new_in_a_row = min(self._frozen_since, first.time), 0
            self.is_in_doubt = now - self._frozen_since > FROZEN_SECONDS and exposure_of(grey) != "dark"
            return self.is_in_doubt
        self._first_seen[checksum] = Sighting(self._count, now)
        if len(self._first_seen) > REMEMBERED:
            del self._first_seen[next(iter(self._first_seen))]
        self._new_in_a_row += 1
        if self._new_in_a_row >= min(max(FEWEST_NEW, PATIENCE * self._longest_run), MOST_NEW):
            self._trust()
        return False

    def _has_scene_changed(self, grey: Image) -> bool:
        size = [math.ceil(side / BLOCK_PIXELS) for side in grey.shape[::-1]]
        before, self._blocks = self._blocks, cv2.resize(grey, size, interpolation=cv2.INTER_AREA)
        return before.shape != self._blocks.shape or bool(cv2.absdiff(before, self._blocks).max() > REAL_CHANGE)

    def _trust(self) -> None:
        self._frozen_since, self._longest_run, self.is_in_doubt = math.inf, 0, False


def _checksum(grey: Image) -> int:
    return zlib.crc32(grey[::8].tobytes())
