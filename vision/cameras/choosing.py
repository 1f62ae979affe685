"""Lists the connected cameras, and opens the one that a person names."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from calibration.optics import Optics, preset_for_sensor
from engine.table.records import MM_PER_INCH, InputError
from vision.cameras import Camera
from vision.cameras.controls import ControlledCamera
from vision.cameras.live import LiveCamera
from vision.cameras.photos import PhotoCamera
from vision.cameras.picamera import PiCamera
from vision.cameras.streams import Stream
from vision.cameras.usb_devices import LASTING_NAME, NUMBER, lasting_name, webcams
from vision.cameras.videos import check_video, video_feed
from vision.cameras.webcam import Webcam

DEFAULT_MAINS_HZ = 50
STREAM_PREFIXES = ("http://", "https://", "rtsp://", "rtsps://")
VIDEO_SUFFIXES = (".mp4", ".m4v", ".mov", ".mkv", ".avi", ".webm", ".mjpeg", ".mjpg")


@dataclass(frozen=True)
class CameraSettings:
    """The settings of a Pi camera or a webcam."""

    focus: float | None = None
    mains_hz: int | None = None
    save_focus: Callable[[float], None] = lambda _: None
    """Takes the focus that the camera finds, if none was given."""


class Found(NamedTuple):
    source: str
    label: str


def connected_cameras() -> Iterator[Found]:
    with suppress(InputError):
        if model := PiCamera(None, DEFAULT_MAINS_HZ).model():
            preset = preset_for_sensor(model)
            yield Found("picamera", preset.title if preset else f"Pi camera ({model})")
    yield from (Found(f"usb:{name}", label) for name, label in webcams().items())


def lasting_source(source: str) -> str:
    """Name a webcam that is given by its number in the way that survives a reboot, if there is one."""
    return f"usb:{lasting_name(source.removeprefix('usb:'))}" if source.startswith("usb:") else source


def is_a_device(source: str) -> bool:
    """Say whether a source names a camera or a stream, and not a file on this computer."""
    name = source.strip().lower()
    return name == "picamera" or name.startswith("usb:") or "://" in name


def choose_camera(source: str, optics: Optics, settings: CameraSettings) -> tuple[Camera, Optics]:
    """Open a source. Return the camera, and the optics with whatever it can tell about its own lens."""
    name, mains_hz = source.strip().lower(), settings.mains_hz or DEFAULT_MAINS_HZ
    if name == "picamera":
        device = PiCamera(settings.focus, mains_hz, optics.height and optics.height * MM_PER_INCH)
        preset = optics.preset or preset_for_sensor(device.model() or "")
        return ControlledCamera("Pi camera", device, settings.save_focus), replace(optics, preset=preset)
    if name.startswith("usb:"):
        which = source.strip()[len("usb:") :].strip()
        if not (NUMBER.fullmatch(which) or LASTING_NAME.fullmatch(which)):
            raise InputError(f"{source[:40]}: give a USB camera by its number, such as usb:0, or its name")
        label = f"USB camera {which}" if NUMBER.fullmatch(which) else webcams().get(which, "USB camera")
        webcam = Webcam(which, label, optics.lens.image_size if optics.lens else None, settings.focus, mains_hz)
        return ControlledCamera(label, webcam, settings.save_focus), optics
    if "://" in name:
        scheme, _, rest = source.strip().partition("://")
        label = _stream_name(address := f"{scheme.lower()}://{rest}")
        return LiveCamera(label, Stream(address, label).feed), optics
    path = Path(source)
    if path.suffix.lower() in VIDEO_SUFFIXES and path.is_file():
        check_video(path)
        return LiveCamera(f"Video: {path.name}", partial(video_feed, path), frozen_seconds=math.inf), optics
    return PhotoCamera(path), optics


def shown_address(source: str) -> str | None:
    """Return a stream's address for display, or None if a part of it may hold a password."""
    return source if "://" in source and not {"@", "?", "="} & set(source) else None


def _stream_name(address: str) -> str:
    """Check a stream's address and label it by its host alone, as the rest may hold a password."""
    try:
        parts = urlsplit(address)
        if parts.port == 0 or "@" in parts.fragment:
            raise ValueError
    except ValueError:
        advice = "; in a password, write # as %23, / as %2F and ? as %3F" if "@" in address else ""
        raise InputError(f"that is not a valid address for a camera{advice}") from None
    if not address.startswith(STREAM_PREFIXES) or not parts.hostname:
        raise InputError(f"a camera's address must start with {', '.join(STREAM_PREFIXES)} and a host")
    return f"Stream from {parts.hostname}"
