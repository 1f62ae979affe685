"""A Raspberry Pi camera, through picamera2.

picamera2 comes from apt, matched to the Pi's libcamera, so it is imported only when it is asked for.
"""

import time
from collections.abc import Generator
from importlib import import_module
from typing import Any

import cv2

from engine.table.records import InputError
from vision.frames import Frame

NAME = "the Pi camera"
TIMEOUT_SECONDS = 2.0
FOCUS_SECONDS = 10.0
FRAME_MICROSECONDS = 100_000
PREVIEW_SHRINK = 4


class PiCamera:
    def __init__(self, focus: float | None, mains_hz: int) -> None:
        """Import picamera2. `focus` is in dioptres.

        With no focus given, the lens focuses once and is then held, as focusing changes the scale.
        """
        try:
            self._picamera2, self._libcamera = import_module("picamera2"), import_module("libcamera")
        except ImportError as error:
            raise InputError(
                f"picamera2 cannot be imported ({error}); on a Pi, install python3-picamera2 with apt "
                "and make the virtual environment with --system-site-packages"
            ) from None
        self._focus, self._flicker_microseconds = focus, round(1e6 / (2 * mains_hz))

    def model(self) -> str | None:
        cameras = self._picamera2.Picamera2.global_camera_info()
        return str(cameras[0]["Model"]) if cameras else None

    def feed(self) -> Generator[Frame, None, None]:
        camera = self._open()
        try:
            size, preview = self._start(camera)
            while True:
                yield self._capture(camera, size, preview)
        except TimeoutError:
            raise InputError(f"{NAME} has stopped sending pictures; check its ribbon cable") from None
        finally:
            # A capture that timed out stays queued, and would make stop() wait for ever.
            camera.cancel_all_and_flush()
            camera.stop()
            camera.close()

    def _open(self) -> Any:
        if self.model() is None:
            raise InputError("no Pi camera is connected; check its ribbon cable with the Pi switched off")
        try:
            return self._picamera2.Picamera2()
        except (RuntimeError, IndexError) as error:
            cause = error.__cause__ or error
            raise InputError(f"{NAME} cannot be opened; does another program have it? ({cause})") from None

    def _start(self, camera: Any) -> tuple[tuple[int, int], tuple[int, int]]:
        width, height = size = tuple(camera.sensor_resolution)
        preview = width // PREVIEW_SHRINK // 2 * 2, height // PREVIEW_SHRINK // 2 * 2
        configuration = camera.create_video_configuration(
            main={"format": "YUV420", "size": size},
            lores={"format": "YUV420", "size": preview},
            # Left to choose, picamera2 may pick a cropped mode, which no calibration fits.
            sensor={"output_size": size},
            colour_space=self._libcamera.ColorSpace.Sycc(),
            buffer_count=3,
            queue=False,
        )
        camera.configure(configuration)
        self._set(camera, FrameDurationLimits=(FRAME_MICROSECONDS, FRAME_MICROSECONDS), **self._steady_light(camera))
        camera.start()
        if "LensPosition" in camera.camera_controls:
            self._hold_focus(camera)
        return (width, height), preview

    def _steady_light(self, camera: Any) -> dict[str, Any]:
        """Return the controls that expose for whole flickers of the mains, so that no bands cross the picture."""
        if "AeFlickerMode" not in camera.camera_controls:
            return {"ExposureTime": 2 * self._flicker_microseconds}
        manual = self._libcamera.controls.AeFlickerModeEnum.Manual
        return {"AeFlickerMode": manual, "AeFlickerPeriod": self._flicker_microseconds}

    def _hold_focus(self, camera: Any) -> None:
        if self._focus is None and camera.autofocus_cycle(wait=FOCUS_SECONDS):
            self._focus = camera.capture_metadata(wait=TIMEOUT_SECONDS)["LensPosition"]
        position = 1.0 if self._focus is None else self._focus
        self._set(camera, AfMode=self._libcamera.controls.AfModeEnum.Manual, LensPosition=position)

    def _capture(self, camera: Any, size: tuple[int, int], preview: tuple[int, int]) -> Frame:
        """Capture a frame.

        Rows are padded and the YUV planes are stacked, so the colour is converted before cropping.
        """
        with camera.captured_request(wait=TIMEOUT_SECONDS) as request:
            with self._picamera2.MappedArray(request, "main", write=False) as mapped:
                grey = mapped.array[: size[1], : size[0]].copy()
            colour = cv2.cvtColor(request.make_array("lores"), cv2.COLOR_YUV2BGR_I420)
        return Frame(grey, colour[:, : preview[0]], NAME, time.monotonic(), self._focus)

    @staticmethod
    def _set(camera: Any, **controls: Any) -> None:
        """Set those of the controls that the camera has, as setting any other is an error."""
        camera.set_controls({name: value for name, value in controls.items() if name in camera.camera_controls})
