"""Runs a device on a thread of its own, keeps only its newest frame, and reopens it when it fails."""

import logging
from collections.abc import Callable, Generator
from contextlib import closing
from threading import Condition, Event, Thread
from typing import TypeAlias

from engine.table.records import InputError
from vision.frames import Frame

Feed: TypeAlias = Callable[[], Generator[Frame, None, None]]
"""Opens a device and yields its frames. It raises an InputError when the device fails, and ends when a film does."""

logger = logging.getLogger(__name__)


class LiveCamera:
    is_live = True

    def __init__(self, label: str, feed: Feed, retry_seconds: float = 2.0) -> None:
        self.label = label
        self._feed, self._retry_seconds = feed, retry_seconds
        self._news = Condition()
        self._newest: Frame | InputError | None = None
        self._ended = False
        self._closed, self._wanted = Event(), Event()
        self._thread = Thread(target=self._capture, name="capture", daemon=True)

    def read(self) -> Frame | None:
        with self._news:
            self._wanted.set()
            if self._thread.ident is None:
                self._thread.start()
            self._news.wait_for(lambda: self._newest or self._ended or self._closed.is_set())
            newest, self._newest = self._newest, None
        if isinstance(newest, InputError):
            raise newest
        return newest

    def rest(self) -> None:
        with self._news:
            self._wanted.clear()
            self._newest = None

    def close(self) -> None:
        """A driver can hang while it stops, so this does not wait for long."""
        self._closed.set()
        self._wanted.set()
        self._publish(None)
        if self._thread.is_alive():
            self._thread.join(timeout=3)

    def _capture(self) -> None:
        while not self._ended and self._wanted.wait() and not self._closed.is_set():
            try:
                self._run_the_feed()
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
                self._publish(frame)
        with self._news:
            self._ended = True
            self._news.notify_all()

    def _publish(self, news: Frame | InputError | None) -> None:
        with self._news:
            self._newest = news if self._wanted.is_set() else None
            self._news.notify_all()
