"""Lists the connected cameras, and opens the one that a person names."""

import math
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from calibration.optics import Optics, preset_for_sensor
from engine.table.records import MM_PER_INCH, InputError
from vision.cameras import Camera
from vision.cameras.capture import check_video, usb_feed, video_feed
from vision.cameras.live import LiveCamera
from vision.cameras.photos import PhotoCamera
from vision.cameras.picamera import PiCamera
from vision.cameras.streams import stream_feed

VIDEO_DEVICES = Path("/sys/class/video4linux")
DEFAULT_MAINS_HZ = 50
STREAM_PREFIXES = ("http://", "https://", "rtsp://", "rtsps://")
VIDEO_SUFFIXES = (".mp4", ".m4v", ".mov", ".mkv", ".avi", ".webm", ".mjpeg", ".mjpg")


@dataclass(frozen=True)
class PiSettings:
    focus: float | None = None
    mains_hz: int | None = None


class Found(NamedTuple):
    source: str
    label: str


def connected_cameras() -> Iterator[Found]:
    with suppress(InputError):
        if model := PiCamera(None, DEFAULT_MAINS_HZ).model():
            preset = preset_for_sensor(model)
            yield Found("picamera", preset.title if preset else f"Pi camera ({model})")
    if sys.platform != "linux":
        yield from (Found(f"usb:{number}", f"Webcam {number}") for number in range(2))
    # A Pi lists its image processors here too, and a webcam has a second entry for its metadata.
    for device in sorted(VIDEO_DEVICES.glob("video*")):
        with suppress(OSError):
            if "usb" in str((device / "device").resolve()) and (device / "index").read_text().strip() == "0":
                yield Found(f"usb:{device.name.removeprefix('video')}", (device / "name").read_text().strip())


def is_a_device(source: str) -> bool:
    """Say whether a source names a camera or a stream, and not a file on this computer."""
    name = source.strip().lower()
    return name == "picamera" or name.startswith("usb:") or "://" in name


def choose_camera(source: str, optics: Optics, pi: PiSettings) -> tuple[Camera, Optics]:
    """Open a source. Return the camera, and the optics with whatever it can tell about its own lens."""
    name = source.strip().lower()
    if name == "picamera":
        focus = 1000 / (optics.height * MM_PER_INCH) if pi.focus is None and optics.height else pi.focus
        device = PiCamera(focus, pi.mains_hz or DEFAULT_MAINS_HZ)
        preset = optics.preset or preset_for_sensor(device.model() or "")
        return LiveCamera("Pi camera", device.feed), replace(optics, preset=preset)
    if name.startswith("usb:"):
        if not re.fullmatch(r"usb:\s*[0-9]{1,2}", name):
            raise InputError(f"{source[:40]}: give a USB camera by its number, such as usb:0")
        number = int(name[4:])
        size = optics.lens.image_size if optics.lens else None
        return LiveCamera(f"USB camera {number}", partial(usb_feed, number, size)), optics
    if "://" in name:
        scheme, _, rest = source.strip().partition("://")
        label = _stream_name(address := f"{scheme.lower()}://{rest}")
        return LiveCamera(label, partial(stream_feed, address, label)), optics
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
