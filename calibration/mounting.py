"""Works out which camera suits a table and a room, its height, and its smallest readable tag. Lengths are in mm."""

import math
from typing import NamedTuple

from calibration.optics import PRESETS, Preset

SURROUND = 50
"""The border that is in view round the table, so that aiming need not be exact and roofs at the edge show."""
HEADROOM = 80
"""The room that the camera and its bracket need between the lens and the ceiling."""
PIXELS_A_CELL = 3.5
"""The pixels needed across a tag's cell. Tags have been read with 3, and the rest allows for soft corners."""
LARGEST_HANDY_TAB = 16

CAMERAS = (
    *PRESETS.values(),
    Preset("4k", "A 4K webcam or phone stream", "", (3840, 2160), 2800),
    Preset("1080p", "A 1080p webcam", "", (1920, 1080), 1400),
)


class Mounting(NamedTuple):
    camera: str
    height_mm: int
    """The height of the lens above the table, with the picture's long side along the table's."""
    pixels_a_mm: float
    smallest_tag_mm: int
    has_room: bool

    @property
    def is_suitable(self) -> bool:
        return self.has_room and self.smallest_tag_mm <= LARGEST_HANDY_TAB


def mountings(table_mm: tuple[float, float], clearance_mm: float, cells: int = 6) -> list[Mounting]:
    """Say how each known camera would hang over this table.

    `clearance_mm` is from the table to the ceiling, and `cells` is the width of a tag with its black border.
    """
    advice = []
    for camera in CAMERAS:
        sides = zip(sorted(camera.full_size), sorted(table_mm), strict=True)
        scale = min(pixels / (side + 2 * SURROUND) for pixels, side in sides)
        height = round(camera.focal_px / scale / 10) * 10
        has_room = height + HEADROOM <= clearance_mm
        advice.append(Mounting(camera.title, height, round(scale, 2), smallest_tag(scale, cells), has_room))
    return advice


def smallest_tag(pixels_a_mm: float, cells: int) -> int:
    return math.ceil(PIXELS_A_CELL * cells / pixels_a_mm)
