"""A Raspberry Pi camera, through picamera2.

picamera2 comes from apt, matched to the Pi's libcamera, so it is imported only when it is asked for.
"""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import cv2

from engine.table.records import InputError
from vision.cameras.controls import LONGEST_EXPOSURE, Adjusting, settled_frame
from vision.cameras.live import no_frame_yet
from vision.frames import Frame

NAME = "the Pi camera"
TIMEOUT_SECONDS = 2.0
FRAME_MICROSECONDS = 100_000
MAX_FOCUS_FRAMES = 300
"""With nothing to focus on, libcamera tries the lens's whole range, which takes over 100 frames."""
PREVIEW_SHRINK = 4
WEBCAM_ID = re.compile(r"/usb|-[0-9a-f]{4}:[0-9a-f]{4}$")
"""libcamera lists webcams too. Their ids end with their USB vendor and product."""


class PiCamera:
    def __init__(self, focus: float | None, mains_hz: int, height_mm: float | None = None) -> None:
        """Import picamera2. `focus` is in dioptres.

        The height gives the focus only when none can be found, as a lens's dioptres vary by unit and with gravity.
        """
        try:
            self._picamera2, self._libcamera = import_module("picamera2"), import_module("libcamera")
        except ImportError as error:
            raise InputError(
                f"picamera2 cannot be imported ({error}); on a Pi, install python3-picamera2 with apt "
                "and make the virtual environment with --system-site-packages"
            ) from None
        self.focus, self.has_focus_motor = focus, False
        self._guessed_focus = 1000 / height_mm if height_mm else 1.0
        self._flicker_microseconds = round(1e6 / (2 * mains_hz))
        self._camera: Any = None
        self._controls: dict[str, Any] = {"FrameDurationLimits": (FRAME_MICROSECONDS, FRAME_MICROSECONDS)}
        """All that has been set, for the next start."""
        self._metadata: dict[str, Any] = {}

    def model(self) -> str | None:
        return next(iter(self._models().values()), None)

    @contextmanager
    def streaming(self) -> Iterator[None]:
        """Start and stop the camera. Its buffers are kept until `close`, as a Pi 4 may not find room for them again."""
        if self._camera is None:
            self._open()
        if self.focus is not None:
            self._hold_focus(self.focus)
        if not self.holds_exposure:
            self.free_exposure()
        self._set(**self._controls)
        try:
            self._camera.start()
            yield
        except TimeoutError:
            raise InputError(f"{NAME} has stopped sending pictures; check its ribbon cable") from None
        finally:
            # A capture that timed out stays queued, and would make stop() wait for ever.
            self._camera.cancel_all_and_flush()
            self._camera.stop()

    def close(self) -> None:
        camera, self._camera = self._camera, None
        if camera:
            camera.close()

    def capture(self) -> Frame:
        """Capture a frame.

        Rows are padded and the YUV planes are stacked, so the colour is converted before cropping.
        """
        width, height = self._size
        with self._camera.captured_request(wait=TIMEOUT_SECONDS) as request:
            with self._picamera2.MappedArray(request, "main", write=False) as mapped:
                grey = mapped.array[:height, :width].copy()
            colour = cv2.cvtColor(request.make_array("lores"), cv2.COLOR_YUV2BGR_I420)
            self._metadata = request.get_metadata()
        focus = self.focus if self.has_focus_motor else None
        return Frame(grey, colour[:, : self._preview[0]], NAME, time.monotonic(), focus)

    def find_focus(self) -> Adjusting[bool]:
        """Scan frame by frame. `autofocus_cycle` cannot be stopped, and cannot tell a long scan from a loose cable."""
        controls, has_begun, state = self._libcamera.controls, False, None
        self._camera.set_controls({"AfMode": controls.AfModeEnum.Auto, "AfTrigger": controls.AfTriggerEnum.Start})
        for _ in range(MAX_FOCUS_FRAMES):
            self._metadata = self._camera.capture_metadata(wait=TIMEOUT_SECONDS)
            state = self._metadata.get("AfState")
            if state == controls.AfStateEnum.Scanning:
                has_begun = True
            elif has_begun:
                break
            yield no_frame_yet
        is_focused: bool = has_begun and state == controls.AfStateEnum.Focused
        self._hold_focus(self._metadata["LensPosition"] if is_focused else self._guessed_focus)
        yield from settled_frame(self)
        return is_focused

    @property
    def holds_exposure(self) -> bool:
        return bool(self._controls.get("AnalogueGain"))

    def scale_exposure(self, factor: float) -> bool:
        """Expose for whole flickers of the mains, which libcamera no longer does once the exposure is fixed."""
        if not {"ExposureTime", "AnalogueGain"} <= self._metadata.keys():
            return False
        least_gain, most_gain, _ = self._camera.camera_controls["AnalogueGain"]
        total = factor * self._metadata["ExposureTime"] * self._metadata["AnalogueGain"]
        longest, flicker = min(total / least_gain, LONGEST_EXPOSURE * 1e6), self._flicker_microseconds
        microseconds = int(longest // flicker * flicker or max(longest, 1))
        wanted = {"ExposureTime": microseconds, "AnalogueGain": min(total / microseconds, most_gain)}
        is_a_change = not wanted.items() <= self._controls.items()
        self._set(**wanted)
        return is_a_change

    def free_exposure(self) -> None:
        """Expose automatically, which a zero asks for, and for whole flickers so that no bands cross the picture."""
        if "AeFlickerMode" in self._camera.camera_controls:
            manual = self._libcamera.controls.AeFlickerModeEnum.Manual
            self._set(ExposureTime=0, AnalogueGain=0, AeFlickerMode=manual, AeFlickerPeriod=self._flicker_microseconds)
        else:
            self._set(ExposureTime=2 * self._flicker_microseconds, AnalogueGain=0)

    def hold_white_balance(self) -> Adjusting[bool]:
        yield from ()
        if gains := self._metadata.get("ColourGains"):
            self._set(AwbEnable=False, ColourGains=gains)
        return bool(gains)

    def free_white_balance(self) -> None:
        self._controls.pop("ColourGains", None)
        self._set(AwbEnable=True)

    def _models(self) -> dict[int, str]:
        """Return the model of each camera on a ribbon cable, by the number that picamera2 opens it with."""
        cameras = enumerate(self._picamera2.Picamera2.global_camera_info())
        return {number: str(each["Model"]) for number, each in cameras if not WEBCAM_ID.search(each["Id"])}

    def _open(self) -> None:
        if not (models := self._models()):
            raise InputError("no Pi camera is connected; check its ribbon cable with the Pi switched off")
        try:
            camera = self._camera = self._picamera2.Picamera2(min(models))
        except (RuntimeError, IndexError) as error:
            cause = error.__cause__ or error
            raise InputError(f"{NAME} cannot be opened; does another program have it? ({cause})") from None
        width, height = self._size = tuple(camera.sensor_resolution)
        self._preview = width // PREVIEW_SHRINK // 2 * 2, height // PREVIEW_SHRINK // 2 * 2
        configuration = camera.create_video_configuration(
            main={"format": "YUV420", "size": self._size},
            lores={"format": "YUV420", "size": self._preview},
            # Left to choose, picamera2 may pick a cropped mode, which no calibration fits.
            sensor={"output_size": self._size},
            colour_space=self._libcamera.ColorSpace.Sycc(),
            buffer_count=3,
            queue=False,
        )
        camera.configure(configuration)
        self.has_focus_motor = "LensPosition" in camera.camera_controls

    def _hold_focus(self, dioptres: float) -> None:
        self.focus = dioptres
        self._set(AfMode=self._libcamera.controls.AfModeEnum.Manual, LensPosition=dioptres)

    def _set(self, **controls: Any) -> None:
        """Set those of the controls that the camera has, as setting any other is an error."""
        known = {name: value for name, value in controls.items() if name in self._camera.camera_controls}
        self._controls |= known
        self._camera.set_controls(known)
