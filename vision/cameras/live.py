"""Runs a device on a thread of its own, keeps only its newest frame, and reopens it when it fails."""

import logging
import time
from collections.abc import Callable, Generator
from contextlib import closing
from threading import Condition, Event, Thread
from typing import TypeAlias

from engine.table.records import InputError
from vision.cameras.freezing import FROZEN_SECONDS, FreezeDetector
from vision.frames import Frame

LazyFrame: TypeAlias = Callable[[], Frame | None]
"""Makes a frame, on the reader's thread and only if it is wanted. None means that there is none yet."""
Feed: TypeAlias = Callable[[], Generator[Frame | LazyFrame, None, None]]
"""Opens a device and yields its frames. It raises an InputError when the device fails, and ends when a video does."""

SILENT_SECONDS = 20
"""A `read` waits this long for word from the feed, which is longer than a feed waits for its own device."""

logger = logging.getLogger(__name__)


def no_frame_yet() -> None:
    """Stand in for a frame that is not fit to be scanned, to show that the device is still working."""


class LiveCamera:
    is_live = True

    def __init__(
        self,
        label: str,
        feed: Feed,
        release: Callable[[], None] = lambda: None,
        retry_seconds: float = 2.0,
        frozen_seconds: float = FROZEN_SECONDS,
    ) -> None:
        """`release` frees whatever the feed keeps through a pause. It is called after a failure, and at the end."""
        self.label = label
        self._feed, self._release, self._retry_seconds = feed, release, retry_seconds
        self._condition = Condition()
        self._newest: Frame | LazyFrame | InputError | None = None
        self._bad_frame: InputError | None = None
        self._ended = self._has_worked = False
        self._freeze_detector = FreezeDetector(frozen_seconds)
        self._silent_since: float | None = None
        self._closed, self._wanted = Event(), Event()
        self._thread = Thread(target=self._capture, name="capture", daemon=True)

    def read(self) -> Frame | None:
        while newest := self._take_newest():
            try:
                if frame := newest if isinstance(newest, Frame) else newest():
                    if self._freeze_detector.is_frozen(frame.grey, time.monotonic()):
                        raise InputError(f"{self.label} is frozen, and keeps sending the same picture")
                    return frame
            except InputError as problem:
                self._bad_frame = problem
                raise
        return None

    @property
    def seconds_hung(self) -> float:
        """The seconds for which a driver that used to work has hung. Only a new process gets the device back."""
        return time.monotonic() - self._silent_since if self._silent_since and self._has_worked else 0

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

    def _take_newest(self) -> Frame | LazyFrame | None:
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
            self._release_the_device()
            self._closed.wait(self._retry_seconds)
        self._release_the_device()

    def _run_the_feed(self) -> None:
        self._bad_frame = None
        with closing(self._feed()) as frames:
            for frame in frames:
                if self._closed.is_set() or not self._wanted.is_set():
                    return
                if self._bad_frame:
                    raise self._bad_frame
                self._has_worked = True
                self._publish(frame)
        with self._condition:
            self._ended = True
            self._condition.notify_all()

    def _release_the_device(self) -> None:
        try:
            self._release()
        except Exception:
            logger.exception("The camera could not be closed")

    def _publish(self, result: Frame | LazyFrame | InputError | None) -> None:
        with self._condition:
            self._newest, self._silent_since = result if self._wanted.is_set() else None, None
            self._condition.notify_all()
