"""Runs a device on a thread of its own, keeps only its newest frame, and reopens it when it fails."""

import logging
import time
import zlib
from collections.abc import Callable, Generator
from contextlib import closing
from threading import Condition, Event, Thread
from typing import TypeAlias

from engine.table.records import InputError
from vision.frames import Frame
from vision.quality import exposure_of

Feed: TypeAlias = Callable[[], Generator[Frame, None, None]]
"""Opens a device and yields its frames. It raises an InputError when the device fails, and ends when a video does."""

SILENT_SECONDS = 20
"""A `read` waits this long, which is longer than a feed waits for its own device, focusing included."""
FROZEN_SECONDS = 30

logger = logging.getLogger(__name__)


class FreezeDetector:
    """Notices a camera that repeats one picture. Sensor noise makes real pictures differ, unless they are too dark."""

    def __init__(self, longest: float) -> None:
        self._longest, self._since = longest, 0.0
        self._checksum: int | None = None

    @property
    def has_seen_any(self) -> bool:
        return self._checksum is not None

    def is_frozen(self, frame: Frame) -> bool:
        checksum, now = zlib.crc32(frame.grey[::8].tobytes()), time.monotonic()
        if checksum != self._checksum:
            self._checksum, self._since = checksum, now
        return now - self._since > self._longest and exposure_of(frame.grey) != "dark"


class LiveCamera:
    is_live = True

    def __init__(
        self, label: str, feed: Feed, retry_seconds: float = 2.0, frozen_seconds: float = FROZEN_SECONDS
    ) -> None:
        self.label = label
        self._feed, self._retry_seconds = feed, retry_seconds
        self._condition = Condition()
        self._newest: Frame | InputError | None = None
        self._ended = False
        self._freeze_detector = FreezeDetector(frozen_seconds)
        self._silent_since: float | None = None
        self._closed, self._wanted = Event(), Event()
        self._thread = Thread(target=self._capture, name="capture", daemon=True)

    def read(self) -> Frame | None:
        with self._condition:
            self._wanted.set()
            if self._thread.ident is None:
                self._thread.start()
            if not self._condition.wait_for(
                lambda: self._newest or self._ended or self._closed.is_set(), SILENT_SECONDS
            ):
                self._silent_since = self._silent_since or time.monotonic() - SILENT_SECONDS
                raise InputError(f"{self.label} is not answering; if this goes on, switch it off and on again")
            newest, self._newest = self._newest, None
        if isinstance(newest, InputError):
            raise newest
        return newest

    @property
    def seconds_hung(self) -> float:
        """The seconds for which a driver that used to work has hung. Only a new process gets the device back."""
        return time.monotonic() - self._silent_since if self._silent_since and self._freeze_detector.has_seen_any else 0

    def pause(self) -> None:
        with self._condition:
            self._wanted.clear()
            self._newest = None

    def close(self) -> None:
        """Stop capturing. A driver can hang while it stops, so this does not wait for long."""
        self._closed.set()
        self._wanted.set()
        self._publish(None)
        if self._thread.is_alive():
            self._thread.join(timeout=3)

    def _capture(self) -> None:
        while not self._ended and self._wanted.wait() and not self._closed.is_set():
            try:
                self._run_the_feed()
                self._silent_since = None
                continue
            except InputError as problem:
                self._publish(problem)
            except Exception as error:
                logger.exception("The camera failed")
                self._publish(InputError(f"{self.label} failed: {error}"))
            self._closed.wait(self._retry_seconds)

    def _run_the_feed(self) -> None:
        with closing(self._feed()) as frames:
            for frame in frames:
                if self._closed.is_set() or not self._wanted.is_set():
                    return
                if self._freeze_detector.is_frozen(frame):
                    raise InputError(f"{self.label} is frozen, and keeps sending the same picture")
                self._publish(frame)
        with self._condition:
            self._ended = True
            self._condition.notify_all()

    def _publish(self, result: Frame | InputError | None) -> None:
        with self._condition:
            self._newest, self._silent_since = result if self._wanted.is_set() else None, None
            self._condition.notify_all()
