"""Reads the computer's free space, temperature and throttling. A reading that it does not offer is left out."""

import shutil
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

SYS = Path("/sys")
MIN_FREE_BYTES = 200e6
MAX_TEMPERATURE = 80
"""The temperature in °C at which a Pi starts to slow itself down."""
COOLING = "Give it a heat sink or a fan, and keep it clear of the lamp."
POWER = "Use the official power supply, and lengthen the mains lead rather than the USB one."
THROTTLES = {0b0001: ("short of power", POWER), 0b1110: ("slowed down", COOLING)}
SINCE_THE_START = 16
"""The firmware's flags for what has happened lie this many bits above those for what is happening."""


class Finding(BaseModel, frozen=True):
    title: str
    reading: str
    remedy: str = ""
    """What to do about it, which is empty when all is well."""
    page: str | None = None


def check_machine(folder: Path) -> Iterator[Finding]:
    free = shutil.disk_usage(folder).free
    remedy = "When it is full, nothing more can be recorded. Empty the library's bin, or lower its room for photos."
    yield Finding(title="Storage", reading=f"{free / 1e9:.1f} GB free", remedy=remedy if free < MIN_FREE_BYTES else "")
    if (degrees := _temperature()) is not None:
        remedy = COOLING if degrees >= MAX_TEMPERATURE else ""
        yield Finding(title="Temperature", reading=f"{degrees:.0f} °C", remedy=remedy)
    if (flags := _throttle_flags()) is not None:
        yield _check_throttling(flags)


def _check_throttling(flags: int) -> Finding:
    """Describe the firmware's throttling flags. Low power also slows a Pi down, so it is reported first."""
    for shift, words in ((0, "It is {}"), (SINCE_THE_START, "It has been {} since it was switched on")):
        for bits, (state, remedy) in THROTTLES.items():
            if flags >> shift & bits:
                return Finding(title="Throttling", reading=words.format(state), remedy=remedy)
    return Finding(title="Throttling", reading="None")


def _temperature() -> float | None:
    with suppress(OSError, ValueError):
        return int((SYS / "class/thermal/thermal_zone0/temp").read_text()) / 1000
    return None


def _throttle_flags() -> int | None:
    with suppress(OSError, ValueError):
        return int((SYS / "devices/platform/soc/soc:firmware/get_throttled").read_text(), 16)
    with suppress(OSError, ValueError, subprocess.SubprocessError):
        answer = subprocess.run(["vcgencmd", "get_throttled"], capture_output=True, text=True, timeout=2, check=True)
        return int(answer.stdout.partition("=")[2], 16)
    return None


def model() -> str | None:
    """Return the board's name, such as "Raspberry Pi 5 Model B Rev 1.0"."""
    with suppress(OSError):
        return (SYS / "firmware/devicetree/base/model").read_text().strip("\0\n")
    return None
