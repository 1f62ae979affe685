"""Stand-ins for a Pi camera and a webcam over a simulated table, which respond to their controls as the drivers do."""

import time
from collections import deque
from contextlib import nullcontext
from dataclasses import replace
from itertools import cycle
from types import SimpleNamespace

import cv2
import numpy as np

from tests.support.scenes import Studio, trooper

PLACES = {"trooper-10": (5, 5), "trooper-11": (14, 12)}
GAMMA = 2.2


class Room:
    """A table with a dark mat. With the light at 1, white is just burnt out by an exposure of 0.03 seconds."""

    def __init__(self):
        self.studio = Studio([trooper(10, 16), trooper(11, 16)], noise=0, pixels_per_inch=30)
        grey = self.studio.photo(PLACES).grey
        self.table = ((grey / np.float32(grey.max())) ** (2 * GAMMA)).astype(np.float32)
        self.scene, self.light = self.table, 1.0
        self._noises = cycle(np.random.default_rng(0).normal(0, 1, (5, *grey.shape)).astype(np.float32))
        self._last = None, None, None

    def automatic_seconds(self):
        """The exposure that makes the average mid-grey, which burns out the paper on this mat."""
        return 0.03 * 0.18 / max(self.light * float(self.scene.mean()), 0.01)

    def picture(self, seconds, blur):
        brightness = self.light * seconds / 0.03
        if self._last[0] is not self.scene or self._last[1] != (brightness, blur):
            focused = cv2.GaussianBlur(self.scene, (0, 0), min(0.4 + blur, 4))
            self._last = self.scene, (brightness, blur), 255 * cv2.pow(focused * brightness, 1 / GAMMA)
        return cv2.add(self._last[2], next(self._noises), dtype=cv2.CV_8U)


class PiSensor:
    """Gives life to an autospec of Picamera2. Controls arrive four frames late, and focus follows libcamera's."""

    SHARP = 2.2
    """The dioptres at which this unit is in focus, which are far from 1 over its height."""

    def __init__(self, room, device, libcamera):
        self.room, self._enums, self._device = room, libcamera.controls, device
        self.controls, self._unsent, self._queued = {"LensPosition": 1.0}, {}, deque([{}] * 4)
        self.scans, self._scan_left, self._state, self.grey = 0, 0, self._enums.AfStateEnum.Idle, None
        device.sensor_resolution = room.table.shape[::-1]
        device.camera_controls |= {"AnalogueGain": (1.12, 16, 1), "AwbEnable": None, "ColourGains": None}
        device.set_controls.side_effect = self._set_controls
        device.capture_metadata.side_effect = lambda wait: self._next()[1]
        device.captured_request.side_effect = self._request

    def mapped(self, request, stream, write):
        return nullcontext(SimpleNamespace(array=request.grey))

    def _set_controls(self, controls):
        if unknown := controls.keys() - self._device.camera_controls.keys():
            raise RuntimeError(f"Control {unknown} is not advertised by libcamera")
        self._unsent |= controls

    def _request(self, wait):
        (seconds, blur), metadata = self._next()
        request = SimpleNamespace(grey=self.room.picture(seconds, blur), get_metadata=lambda: metadata)
        request.make_array = lambda name: np.full((12, 8), 128, np.uint8)
        return nullcontext(request)

    def _next(self):
        self._queued.append(self._unsent)
        arrived, self._unsent = self._queued.popleft(), {}
        self.controls |= arrived
        self._focus(arrived)
        microseconds = self.controls.get("ExposureTime") or 20_000
        gain = self.controls.get("AnalogueGain") or min(self.room.automatic_seconds() * 1e6 / microseconds, 16)
        position = self.controls["LensPosition"]
        metadata = {"ExposureTime": microseconds, "AnalogueGain": gain, "ColourGains": (1.9, 1.7)}
        metadata |= {"AfState": self._state, "LensPosition": position}
        return (microseconds * gain / 1e6, 0.6 * abs(position - self.SHARP)), metadata

    def _focus(self, arrived):
        states, is_blank = self._enums.AfStateEnum, self.room.scene.min() == self.room.scene.max()
        if self.controls.get("AfMode") != self._enums.AfModeEnum.Auto:
            self._state, self._scan_left = states.Idle, 0
        elif "AfTrigger" in arrived:
            self.scans, self._state, self._scan_left = self.scans + 1, states.Scanning, 130 if is_blank else 20
        elif self._scan_left:
            self._scan_left -= 1
            if not self._scan_left:
                self._state = states.Failed if is_blank else states.Focused
                self.controls["LensPosition"] = 9.0 if is_blank else self.SHARP


class FakeVideoCapture:
    """A webcam behind OpenCV's cap_v4l.cpp. While a setting is automatic it cannot be set, and reads as a default.

    Only its focus, if `reports_focus`, and its white balance are reported as they are.
    """

    SHARP = 30
    AUTOMATIC = {cv2.CAP_PROP_AUTO_EXPOSURE: 3, cv2.CAP_PROP_AUTOFOCUS: 1, cv2.CAP_PROP_AUTO_WB: 1}
    SWITCHES = {
        cv2.CAP_PROP_EXPOSURE: cv2.CAP_PROP_AUTO_EXPOSURE,
        cv2.CAP_PROP_FOCUS: cv2.CAP_PROP_AUTOFOCUS,
        cv2.CAP_PROP_WB_TEMPERATURE: cv2.CAP_PROP_AUTO_WB,
    }

    def __init__(self, room, reports_focus=True, kelvin=3200):
        self.room, self._reports_focus, self.is_open, self.grabbed, self.decoded = room, reports_focus, False, 0, 0
        self.values = self.AUTOMATIC | {cv2.CAP_PROP_EXPOSURE: 156, cv2.CAP_PROP_FOCUS: 0}
        self.values[cv2.CAP_PROP_WB_TEMPERATURE] = kelvin
        self.opened_as, self.seconds_each = [], 0

    def open(self, number, backend):
        self.opened_as.append(number)
        self.is_open = True
        return self

    def isOpened(self):  # noqa: N802
        return self.is_open

    def getBackendName(self):  # noqa: N802
        return "V4L2"

    def release(self):
        self.is_open = False

    def is_automatic(self, setting):
        return self.values[self.SWITCHES[setting]] == self.AUTOMATIC[self.SWITCHES[setting]]

    def get(self, setting):
        is_live = setting == cv2.CAP_PROP_FOCUS and self._reports_focus and self.is_automatic(setting)
        return self.SHARP if is_live else self.values.get(setting, -1)

    def set(self, setting, value):
        if setting in self.SWITCHES and self.is_automatic(setting):
            return False
        self.values[setting] = round(value)
        return True

    def grab(self):
        time.sleep(self.seconds_each)
        self.grabbed += 1
        return True

    def seconds(self):
        return self.values[cv2.CAP_PROP_EXPOSURE] / 10_000

    def retrieve(self):
        self.decoded += 1
        seconds = self.room.automatic_seconds() if self.is_automatic(cv2.CAP_PROP_EXPOSURE) else self.seconds()
        blur = 0 if self.is_automatic(cv2.CAP_PROP_FOCUS) else abs(self.values[cv2.CAP_PROP_FOCUS] - self.SHARP) / 15
        grey = self.room.picture(seconds, blur)
        is_balanced = self.is_automatic(cv2.CAP_PROP_WB_TEMPERATURE)
        warmth = 1 if is_balanced else self.values[cv2.CAP_PROP_WB_TEMPERATURE] / 3200
        return True, cv2.merge([grey, grey, cv2.convertScaleAbs(grey, alpha=warmth)])


class FakeWindowsCapture(FakeVideoCapture):
    """The same behind cap_msmf.cpp, which reads only defaults, has no white balance and counts exposure in stops."""

    def getBackendName(self):  # noqa: N802
        return "MSMF"

    def get(self, setting):
        return {cv2.CAP_PROP_EXPOSURE: -8, cv2.CAP_PROP_FOCUS: 0}.get(setting, -1)

    def set(self, setting, value):
        if setting == cv2.CAP_PROP_AUTO_EXPOSURE:
            self.values |= {setting: 3 if value else 1, cv2.CAP_PROP_EXPOSURE: value}
            return True
        if setting == cv2.CAP_PROP_EXPOSURE:
            self.values[cv2.CAP_PROP_AUTO_EXPOSURE] = 1
        return setting not in (cv2.CAP_PROP_AUTO_WB, cv2.CAP_PROP_WB_TEMPERATURE) and super().set(setting, value)

    def seconds(self):
        return 2.0 ** self.values[cv2.CAP_PROP_EXPOSURE]


def plug_in(folder, number, link, bus="usb1", index=0):
    """Make the entries that Linux and udev would, under a folder."""
    (device := folder / "video4linux" / f"video{number}").mkdir(parents=True, exist_ok=True)
    for each in (bus, "by-id"):
        (folder / each).mkdir(exist_ok=True)
    (device / "index").write_text(f"{index}\n")
    (device / "name").write_text("HD Webcam\n")
    links = {device / "device": folder / bus}
    if link:
        links[folder / "by-id" / f"usb-{link}-video-index{index}"] = f"../../video{number}"
    for path, target in links.items():
        path.unlink(missing_ok=True)
        path.symlink_to(target)


class Watcher:
    """Does as the camera's loop does, with no threads."""

    def __init__(self, room, controls):
        self.room, self.controls, self.feed = room, controls, controls.feed()
        self.scans, self.withheld = [], 0

    def watch(self, frames, every=4):
        """Take that many frames, and scan some of them. Return the last."""
        for number in range(frames):
            while callable(frame := next(self.feed)):
                self.withheld += 1
            if number % every == 0:
                self._scan(frame)
        return frame

    def _scan(self, frame):
        try:
            self.scans.append(self.room.studio.scanner.scan(replace(frame, taken=0.2 * len(self.scans))))
            self.controls.see(self.scans[-1].tags)
        except ValueError:
            self.controls.see(())

    def paper(self, frame):
        """The grey level of the whitest paper."""
        return np.percentile(frame.grey[self.room.table > 0.8 * self.room.table.max()], 75)
