"""The stored set-up: the camera, the room and the calibrations."""

from typing import Literal, Self

from pydantic import model_validator

from calibration.lens import Lens, Pixels
from engine.table.records import MM_PER_INCH, Frozen, InputError, Point
from vision.cameras.choosing import is_a_device
from vision.printing.sheets import Paper

PHOTO, DRAWN, SIMULATED = "photo", "drawn", "simulated"
"""These sources are not devices."""

Step = Literal["camera", "print", "table", "lens"]
Units = Literal["in", "cm"]
Corners = tuple[Point, Point, Point, Point]


def can_be_picked(source: str) -> bool:
    """Say whether a tablet may choose this source, which rules out files."""
    return source in (PHOTO, DRAWN, SIMULATED) or is_a_device(source)


class Calibration(Frozen):
    lens: Lens
    coverage: float | None = None
    """The share of the picture that the board reached. It is not known for a lens from a file."""
    focus: float | None = None
    """The focus that a motorised lens must return to, as focusing changes the scale."""


class KeptPhoto(Frozen):
    """How an uploaded photo was turned clockwise and shrunk, to be kept."""

    sensor_size: tuple[Pixels, Pixels]
    quarters: int
    size: tuple[Pixels, Pixels]

    def adapted(self, lens: Lens) -> Lens:
        """Turn and shrink a lens as the photo was. A lens for another size is left as it is."""
        return lens.turned(self.quarters).scaled(self.size) if lens.image_size == self.sensor_size else lens


class TapeCheck(Frozen):
    tape: float
    camera: float

    @property
    def passes(self) -> bool:
        """Whether the two agree, allowing an eighth of an inch for reading the tape and a little for its length."""
        return abs(self.camera - self.tape) <= 0.125 + 0.003 * self.tape


class Preferences(Frozen):
    """The player's units and paper, and the room's measurements."""

    units: Units = "in"
    paper: Paper = "a4"
    mains_hz: Literal[50, 60] = 50
    ceiling_mm: float = 2400
    table_top_mm: float = 750
    camera_height_mm: float | None = None

    def length(self, inches: float) -> str:
        return f'{round(inches, 2):g}"' if self.units == "in" else f"{round(inches * MM_PER_INCH / 10, 1):g} cm"

    def check_range(self, what: str, inches: float, least: float, most: float) -> None:
        """Refuse a length that is out of range, with a message in the player's units."""
        if not least <= inches <= most:
            raise InputError(f"{what} must be from {self.length(least)} to {self.length(most)}")

    @model_validator(mode="after")
    def _is_a_room(self) -> Self:
        self.check_range("the ceiling", self.ceiling_mm / MM_PER_INCH, 60, 400)
        self.check_range("the table top", self.table_top_mm / MM_PER_INCH, 0, 55)
        if self.camera_height_mm is not None:
            self.check_range("the camera's height", self.camera_height_mm / MM_PER_INCH, 10, 400)
        return self


class Rig(Frozen):
    """The chosen camera, and what the set-up has found out about it."""

    format: Literal["tablesight-rig/1"] = "tablesight-rig/1"
    source: str | None = None
    preferences: Preferences = Preferences()
    done: tuple[Step, ...] = ()
    calibrations: dict[str, Calibration] = {}
    """The calibration of each source."""
    focus: dict[str, float] = {}
    """The focus that each source found on the table."""
    photo: KeptPhoto | None = None
    corners: Corners | None = None
    """The table's corners as marked on a photo that has no anchors."""
    has_new_photo: bool = False
    """Whether the corners were marked on an earlier photo, and the player has yet to check them."""
    tape_check: TapeCheck | None = None
