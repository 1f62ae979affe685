"""A picture from a camera or a file."""

from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, NamedTuple, Self

import cv2

from engine.table.arrays import Floats
from engine.table.records import InputError
from vision.decoding import Image as Image
from vision.decoding import decode


class Box(NamedTuple):
    """A rectangle of pixels that includes `left` and `top`, and excludes `right` and `bottom`."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def size(self) -> int:
        return (self.right - self.left) * (self.bottom - self.top)

    def of(self, image: Image) -> Image:
        return image[self.top : self.bottom, self.left : self.right]


@dataclass(frozen=True, eq=False)
class Frame:
    grey: Image
    colour: Image
    """The same view in blue, green and red, (H, W, 3). It may be smaller than `grey`."""
    name: str
    """The name of its source, for messages."""
    taken: float | None = None
    """The seconds on the camera's own clock. It is None for a still photo, in which everything has settled."""
    focus: float | None = None
    """Where a motorised lens is being held: in dioptres on a Pi, and in a webcam's own units."""
    origin: tuple[str, int] | None = None
    """For a frame of a video or a photo, an identifier of that file and the frame's number in it."""

    @classmethod
    def of(cls, colour: Image, name: str, taken: float | None = None) -> Self:
        return cls(cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY), colour, name, taken)

    @property
    def size(self) -> tuple[int, int]:
        return self.grey.shape[1], self.grey.shape[0]


def halved(grey: Image) -> Image:
    height, width = grey.shape[0] // 2, grey.shape[1] // 2
    return cv2.resize(grey[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA)


class Pyramid:
    """A picture and ever smaller copies of it, which are made as they are needed."""

    def __init__(self, grey: Image) -> None:
        self._levels = [grey]

    def level(self, halvings: int) -> Image:
        """Return the picture halved this many times, or as many as it can be."""
        while len(self._levels) <= halvings and min(self._levels[-1].shape) >= 2:
            self._levels.append(halved(self._levels[-1]))
        return self._levels[min(halvings, len(self._levels) - 1)]


def rescaled(pixels: Floats, factor: float) -> Floats:
    """Convert pixels, (..., 2), to a picture `factor` times the size. Pixel centres are whole numbers."""
    return (pixels + 0.5) * factor - 0.5


def shrunk(picture: Image, longest: int) -> Image:
    factor = longest / max(picture.shape[:2])
    return picture if factor >= 1 else cv2.resize(picture, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA)


def jpeg_of(picture: Image, quality: int = 82) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def read_photo(path: Path) -> Frame:
    """Read a photo whole, and the sensor's way up, because a lens is calibrated that way up."""
    try:
        with path.open("rb") as file:
            return decode_photo(file, str(path))
    except FileNotFoundError:
        raise InputError(f"{path}: there is no such file") from None
    except OSError as error:
        raise InputError(f"{path}: it cannot be read: {error.strerror}") from None


def decode_photo(file: BinaryIO, name: str) -> Frame:
    return Frame.of(decode(file, name).as_taken(), name)
