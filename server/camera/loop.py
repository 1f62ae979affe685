"""The thread that takes the camera's frames through the scanner to the session."""

import logging
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from statistics import median
from threading import RLock, Thread

from engine.table.records import InputError
from server.battle.session import BattleSession
from vision.cameras import Camera
from vision.cameras.controls import ControlledCamera
from vision.frames import Frame
from vision.marked import MarkedPhoto
from vision.quality import exposure_of
from vision.recording.history import FrameHistory
from vision.scanner import Scan, Scanner

FRAME_SECONDS = 0.08
"""The least time between frames. Reading faster would only take processor time from the tablet."""
RATE_SECONDS = 5

logger = logging.getLogger(__name__)


class CameraLoop:
    def __init__(
        self, camera: Camera, scanner: Scanner | MarkedPhoto, session: BattleSession, *, is_a_device: bool
    ) -> None:
        self.camera, self._scanner, self._session, self._is_a_device = camera, scanner, session, is_a_device
        self.frame: Frame | None = None
        """The newest frame, whether or not the table is found in it. It is None while the camera gives none."""
        self.scan: Scan | None = None
        """The newest frame's scan, or None if that was refused."""
        self.frames_read, self.history = 0, FrameHistory()
        self.controls = camera.controls if isinstance(camera, ControlledCamera) else None
        self._lags: deque[float] = deque(maxlen=15)
        self._arrivals: deque[float] = deque(maxlen=100)
        self.scanning, self._is_stopped, self._wakings = RLock(), False, session.wakings
        self._thread = Thread(target=self._run, name="camera", daemon=True)

    @property
    def frames_a_second(self) -> float:
        now = time.monotonic()
        recent = [arrival for arrival in self._arrivals.copy() if now - arrival < RATE_SECONDS]
        return (len(recent) - 1) / (now - recent[0]) if len(recent) > 1 else 0

    @property
    def lag(self) -> float | None:
        """The usual seconds from a frame's reaching this computer to the start of its scan. Only a device has one."""
        return median(self._lags.copy()) if self._lags else None

    @property
    def is_idle(self) -> bool:
        """Whether no frames are needed, because the battle is paused or no tablet is there."""
        session = self._session
        return (session.is_resting and self.frame is not None) or (self._is_a_device and session.idle_detector.is_alone)

    def read_frame(self) -> bool:
        """Read and scan one frame, unless the loop is idle. Return False when the camera has no more."""
        if self.is_idle:
            return True
        try:
            frame = self.camera.read()
        except InputError:
            self.frame = None if self.camera.is_live else self.frame
            raise
        if frame:
            self._arrivals.append(time.monotonic())
            if self._is_a_device and frame.taken is not None:
                self._lags.append(time.monotonic() - frame.taken)
            if self.camera.is_live:
                self._session.idle_detector.see(is_dark=exposure_of(frame.grey[::4, ::4]) == "dark")
            self._scan(frame)
        return frame is not None

    def scan_with(self, scanner: Scanner | MarkedPhoto) -> None:
        """Change the scanner. It scans the newest frame at once, as a still, so that no piece is missing meanwhile."""
        with self.scanning, self.reporting():
            self._scanner = scanner
            self.history.start_over()
            if self.frame:
                self._scan(self.frame, is_still=True)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Report any error to the session and carry on, so that one bad frame does not stop the loop."""
        try:
            yield
        except InputError as problem:
            self._report(str(problem))
        except Exception:
            logger.exception("A frame could not be read")
            self._report("a frame could not be read; the server's log has the details")

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        with self.scanning:
            self._is_stopped = True
        self.camera.close()
        if self._thread.is_alive():
            self._thread.join(timeout=5)

    def _scan(self, frame: Frame, *, is_still: bool = False) -> None:
        with self.scanning:
            self.frame, self.scan = frame, None
            self.frames_read += 1
            if self._wakings != self._session.wakings and isinstance(self._scanner, Scanner):
                self._wakings = self._session.wakings
                self._scanner.start_over()
                self.history.start_over()
            if not self._is_stopped:
                frame = replace(frame, taken=None, origin=None) if is_still else frame
                self.scan = self._scan_and_meter(frame)
                self._session.see(frame, self.scan)
                self.history.note(frame, self.scan)

    def _scan_and_meter(self, frame: Frame) -> Scan:
        """Scan a frame, and tell the camera's controls where the tags are, or that there are none."""
        scan = None
        try:
            scan = self._scanner.scan(frame, self._session.game.state.table.terrain)
        finally:
            if self.controls:
                self.controls.see(scan.tags if scan else ())
        return scan

    def _report(self, trouble: str) -> None:
        if not self._is_stopped:
            self._session.report_camera_failure(trouble)

    def _rest(self) -> None:
        self.camera.pause()
        while self.is_idle and not self._is_stopped:
            time.sleep(FRAME_SECONDS)

    def _run(self) -> None:
        has_more = True
        while has_more and not self._is_stopped:
            if self.is_idle:
                self._rest()
            began = time.monotonic()
            with self.reporting():
                has_more = self.read_frame()
            time.sleep(max(0, began + FRAME_SECONDS - time.monotonic()))
        if not self._is_stopped:
            self._session.hold_last_frame()
