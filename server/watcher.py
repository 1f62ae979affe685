"""The thread that takes the camera's frames through the scanner to the session."""

import logging
import time
from threading import Thread

from engine.table.records import InputError
from server.session import Session
from vision.cameras import Camera
from vision.scanner import Scanner

FRAME_SECONDS = 0.08
"""A faster camera would only take time from the tablet."""

logger = logging.getLogger(__name__)


class Watcher:
    def __init__(self, camera: Camera, scanner: Scanner, session: Session) -> None:
        self._camera, self._scanner, self._session = camera, scanner, session
        self._thread = Thread(target=self._watch, name="camera", daemon=True)
        session.camera = camera

    def look(self) -> bool:
        """Take in one frame. False when the camera has no more."""
        frame = self._camera.read()
        if frame:
            self._session.see(frame, self._scanner.scan(frame))
        return frame is not None

    def start(self) -> None:
        """Photos that do not show the table are refused at once. A live camera can still be plugged in or aimed."""
        if not self._camera.is_live:
            self.look()
        self._thread.start()

    def stop(self) -> None:
        self._camera.close()
        if self._thread.is_alive():
            self._thread.join(timeout=5)

    def _watch(self) -> None:
        """One bad frame must not blind the table for the rest of the evening."""
        while True:
            began = time.monotonic()
            try:
                if not self.look():
                    return self._session.hold_last_frame()
            except InputError as problem:
                self._session.report(str(problem))
            except Exception:
                logger.exception("A frame could not be read")
                self._session.report("a frame could not be read; the server's log has the details")
            time.sleep(max(0, began + FRAME_SECONDS - time.monotonic()))
