"""A USB webcam, through OpenCV.

Webcams often report a default in place of what their automatic modes have chosen, and on Windows OpenCV always does. So
each setting is checked against the picture, and handed back to the camera if holding it made that worse.
"""

import math
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import cv2
import numpy as np

from engine.table.records import InputError
from vision.cameras.controls import LONGEST_EXPOSURE, Adjusting, settled_frame
from vision.cameras.usb_devices import webcam_number
from vision.frames import Frame
from vision.quality import focus_of

AS_LARGE_AS_POSSIBLE = 10_000, 10_000
SKIPPED_SECONDS = 0.07
"""After a frame is decoded, those of this long are dropped undecoded, which also empties the driver's queue."""
FOCUSING_FRAMES = 30
MAX_EXTRA_BLUR, MAX_TINT = 1.15, 1.1
V4L2_MANUAL, V4L2_AUTOMATIC, V4L2_APERTURE_PRIORITY = 1, 0, 3
V4L2_EXPOSURE_SECONDS = 1e-4
"""Linux counts an exposure in these. Windows gives its seconds as a power of two."""


class Webcam:
    def __init__(self, name: str, label: str, size: tuple[int, int] | None, focus: float | None, mains_hz: int) -> None:
        """Describe a webcam. `name` is its number or its lasting name, which is looked up whenever it is opened."""
        self._name, self._label, self._size = name, label, size or AS_LARGE_AS_POSSIBLE
        self.focus, self.has_focus_motor = focus, False
        self._flicker_seconds = 1 / (2 * mains_hz)
        self._exposure: int | None = None
        self._temperature: float | None = None

    @contextmanager
    def streaming(self) -> Iterator[None]:
        """Open the camera. It is left in its automatic modes afterwards, as it would keep ours for the next program."""
        number = webcam_number(self._name)
        if number is None:
            raise InputError(f"{self._label} is not plugged in")
        self._video = cv2.VideoCapture(number, cv2.CAP_V4L2 if sys.platform == "linux" else cv2.CAP_ANY)
        try:
            if not self._video.isOpened():
                raise InputError(f"{self._label} cannot be opened: it is not plugged in, or another program has it")
            self._is_v4l2 = self._video.getBackendName() == "V4L2"
            # Over USB 2, most webcams reach their full size at a usable rate only as MJPEG.
            self._video.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
            self._video.set(cv2.CAP_PROP_FRAME_WIDTH, self._size[0])
            self._video.set(cv2.CAP_PROP_FRAME_HEIGHT, self._size[1])
            self._decoded_at = -math.inf
            self.has_focus_motor = self._set_focus(self.focus)
            self._set_exposure(self._exposure)
            self._set_temperature(self._temperature)
            try:
                yield
            finally:
                self._set_focus(None)
                self._set_exposure(None)
                self._set_temperature(None)
        finally:
            self._video.release()

    def close(self) -> None:
        """Do nothing, as OpenCV cannot stop a webcam without closing it."""

    def capture(self) -> Frame:
        while self._video.grab():
            taken = time.monotonic()
            if taken - self._decoded_at >= SKIPPED_SECONDS:
                is_decoded, picture = self._video.retrieve()
                if not is_decoded:
                    break
                self._decoded_at = time.monotonic()
                return replace(Frame.of(picture, self._label, taken), focus=self.focus)
        raise InputError(f"{self._label} has stopped sending pictures")

    def find_focus(self) -> Adjusting[bool]:
        self.focus = None
        self._set_focus(None)
        automatic = focus_of((yield from settled_frame(self, FOCUSING_FRAMES)).grey)
        position = self._video.get(cv2.CAP_PROP_FOCUS)
        if automatic and self._set_focus(position):
            held = focus_of((yield from settled_frame(self)).grey)
            if held and held.blur <= MAX_EXTRA_BLUR * automatic.blur:
                self.focus = position
                return True
        self._set_focus(None)
        yield from settled_frame(self, FOCUSING_FRAMES if automatic else 0)
        return False

    @property
    def holds_exposure(self) -> bool:
        return self._exposure is not None

    def scale_exposure(self, factor: float) -> bool:
        present = self._video.get(cv2.CAP_PROP_EXPOSURE) if self._exposure is None else self._exposure
        if self._is_v4l2:
            seconds, flicker = factor * present * V4L2_EXPOSURE_SECONDS, self._flicker_seconds
            flickers = min(round(seconds / flicker), int(LONGEST_EXPOSURE / flicker))
            wanted = max(round((flickers * flicker if seconds > flicker else seconds) / V4L2_EXPOSURE_SECONDS), 1)
        else:
            wanted = round(min(present + math.log2(factor), math.log2(LONGEST_EXPOSURE)))
        if wanted == self._exposure:
            return False
        if not self._set_exposure(wanted):
            self._set_exposure(self._exposure)
            return False
        self._exposure = wanted
        return True

    def free_exposure(self) -> None:
        self._exposure = None
        self._set_exposure(None)

    def hold_white_balance(self) -> Adjusting[bool]:
        automatic, kelvin = _tint(self.capture()), self._video.get(cv2.CAP_PROP_WB_TEMPERATURE)
        if self._set_temperature(kelvin):
            held = _tint((yield from settled_frame(self)))
            if 1 / MAX_TINT <= held / automatic <= MAX_TINT:
                self._temperature = kelvin
                return True
        self.free_white_balance()
        return False

    def free_white_balance(self) -> None:
        self._temperature = None
        self._set_temperature(None)

    def _set_focus(self, position: float | None) -> bool:
        return self._set(cv2.CAP_PROP_AUTOFOCUS, cv2.CAP_PROP_FOCUS, position)

    def _set_temperature(self, kelvin: float | None) -> bool:
        return self._set(cv2.CAP_PROP_AUTO_WB, cv2.CAP_PROP_WB_TEMPERATURE, kelvin)

    def _set(self, switch: int, setting: int, value: float | None) -> bool:
        """Hold a setting at a value, or with None switch its automatic mode on. Return whether the camera took it."""
        if value is None:
            return self._video.set(switch, 1)
        return self._video.set(switch, 0) and self._video.set(setting, value)

    def _set_exposure(self, value: int | None) -> bool:
        mode = cv2.CAP_PROP_AUTO_EXPOSURE
        if value is None:
            automatic = (V4L2_APERTURE_PRIORITY, V4L2_AUTOMATIC) if self._is_v4l2 else (1,)
            return any(self._video.set(mode, each) for each in automatic)
        # On Windows, giving an exposure makes it manual, and switching the mode off would ask for a whole second.
        is_manual = not self._is_v4l2 or self._video.set(mode, V4L2_MANUAL)
        return is_manual and self._video.set(cv2.CAP_PROP_EXPOSURE, value)


def _tint(frame: Frame) -> float:
    """Return the picture's red over its blue."""
    blue, _, red = np.median(frame.colour[::16, ::16], axis=(0, 1)) + 1
    return float(red / blue)
