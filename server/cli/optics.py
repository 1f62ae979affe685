"""The options that say what is known about the camera."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import click

from calibration.optics import PRESETS, Optics
from engine.table.records import MM_PER_INCH, InputError
from server.cli.options import FILE, warn
from server.formats.lens_file import read_lens

Command = TypeVar("Command", bound=Callable[..., None])


def optics_options(command: Command) -> Command:
    lens = click.option(
        "--lens", type=FILE, help=f"A lens file (ours, OpenCV's or ROS's), or a preset: {', '.join(PRESETS)}."
    )
    height = click.option(
        "--camera-height-mm", type=float, metavar="N", help="From the table to the lens, if there is no lens file."
    )
    return lens(height(command))


def read_optics(lens: Path | None, height_mm: float | None) -> Optics:
    if height_mm is not None and not 100 <= height_mm <= 10_000:
        raise InputError(f"--camera-height-mm is in millimetres, from 100 to 10000, and {height_mm:g} is not")
    height = height_mm / MM_PER_INCH if height_mm else None
    if lens is None or lens.is_file():
        return Optics(read_lens(lens, warn) if lens else None, height=height)
    if preset := PRESETS.get(str(lens).strip().lower()):
        return Optics(preset=preset, height=height)
    raise InputError(f"{lens}: there is no such file, and the presets are {', '.join(PRESETS)}")
