"""Tells systemd that the server is ready, and then that it still answers. When it stops saying so, it is restarted."""

import http.client
import logging
import os
import socket
from collections.abc import Callable
from contextlib import closing, suppress
from threading import Event, Thread

from server.app import App
from server.auth.addresses import ALL_INTERFACES
from vision.cameras.live import LiveCamera

CHECKS_PER_TIMEOUT = 4
REQUEST_TIMEOUT_SECONDS = 10
MAX_CAMERA_HANG_SECONDS = 60
MAX_CHANGE_SECONDS = 600
"""The longest that one change may take. The AI's slowest order on the largest table may take minutes on a Pi."""

logger = logging.getLogger(__name__)


def fault_in(app: App, host: str, port: int) -> str | None:
    if not answers(host, port):
        return "requests are not being answered"
    if app.session.seconds_changing > MAX_CHANGE_SECONDS:
        return "the battle is stuck"
    camera = app.camera.state.camera
    is_wedged = isinstance(camera, LiveCamera) and camera.seconds_hung > MAX_CAMERA_HANG_SECONDS
    return "the camera's driver has hung" if is_wedged else None


def answers(host: str, port: int) -> bool:
    host = dict(zip(ALL_INTERFACES, ("127.0.0.1", "::1"), strict=True)).get(host, host)
    try:
        with closing(http.client.HTTPConnection(host, port, timeout=REQUEST_TIMEOUT_SECONDS)) as connection:
            connection.request("GET", "/healthz")
            return connection.getresponse().status == 200
    except (OSError, http.client.HTTPException):
        return False


class Watchdog:
    """Reports to systemd while there is no fault. It does nothing unless systemd started the server."""

    def __init__(self, fault: Callable[[], str | None]) -> None:
        self._fault, self._stopped = fault, Event()
        self._address = os.environ.get("NOTIFY_SOCKET")
        self._seconds = int(os.environ.get("WATCHDOG_USEC", 60e6)) / 1e6 / CHECKS_PER_TIMEOUT

    def start(self) -> None:
        if self._address:
            Thread(target=self._watch, name="watchdog", daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def _watch(self) -> None:
        while not self._stopped.is_set():
            if fault := self._fault():
                logger.error("The watchdog is not being fed: %s", fault)
            else:
                self._notify(b"READY=1\nWATCHDOG=1")
            self._stopped.wait(self._seconds)

    def _notify(self, message: bytes) -> None:
        address = self._address or ""
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
            systemd.sendto(message, f"\0{address[1:]}" if address.startswith("@") else address)
