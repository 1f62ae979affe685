"""Finds the webcams that are plugged in, and their lasting names.

A webcam's number depends on the order in which devices woke up. On Linux, udev also names it by its make, model and
serial number. Elsewhere, OpenCV knows only numbers.
"""

import re
import sys
from contextlib import suppress
from pathlib import Path

VIDEO_DEVICES, LINKS_BY_ID = Path("/sys/class/video4linux"), Path("/dev/v4l/by-id")
NUMBER, LASTING_NAME = re.compile(r"[0-9]{1,2}"), re.compile(r"[^\s/]+_[^\s/]+")


def webcams() -> dict[str, str]:
    """Return the label of each webcam, by its lasting name if it has one, and otherwise by its number."""
    if sys.platform != "linux":
        return {f"{number}": f"Webcam {number}" for number in range(2)}
    found = {}
    # A Pi lists its image processors here too, and a webcam has a second entry for its metadata.
    for device in sorted(VIDEO_DEVICES.glob("video*")):
        with suppress(OSError):
            if "usb" in str((device / "device").resolve()) and (device / "index").read_text().strip() == "0":
                found[lasting_name(device.name.removeprefix("video"))] = (device / "name").read_text().strip()
    return found


def lasting_name(name: str) -> str:
    """Return the lasting name of the webcam that has this number now. Anything else comes back as it is."""
    return next((lasting for lasting, number in _numbers().items() if f"{number}" == name), name)


def webcam_number(name: str) -> int | None:
    return int(name) if NUMBER.fullmatch(name) else _numbers().get(name)


def _numbers() -> dict[str, int]:
    links = sorted(LINKS_BY_ID.glob("usb-*-video-index0"))
    devices = {link.name.removeprefix("usb-").removesuffix("-video-index0"): link.resolve().name for link in links}
    return {
        name: int(device.removeprefix("video"))
        for name, device in devices.items()
        if LASTING_NAME.fullmatch(name) and device.startswith("video")
    }
