"""Decodes a photo's file, at no more than the size that is wanted and with few copies of its pixels."""

from contextlib import suppress
from dataclasses import dataclass
from os import SEEK_END
from typing import Any, BinaryIO, NamedTuple, TypeAlias

import cv2
import numpy as np
import PIL.Image
import pillow_heif
from numpy.typing import NDArray
from PIL.ExifTags import Base as ExifTag

from engine.table.records import InputError
from vision.avif import decode_avif

Image: TypeAlias = NDArray[Any]
Size = tuple[int, int]

LARGEST_FILE = 100_000_000
MAX_PIXELS = 80_000_000
PILLOWS_FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "TIFF", "BMP")
SUFFIXES = (".jpg", ".jpeg", ".png", ".heic", ".heif", ".hif", ".avif", ".webp", ".tif", ".tiff", ".bmp")
NEAR_ENOUGH = 0.8
"""A photo may come out at this share of the size that is wanted, as shrinking by a whole factor needs least memory."""
STRIP_ROWS = 64
HEAD_BYTES = 40


class Orientation(NamedTuple):
    """What makes a photo upright: mirroring it from left to right, and then turning it clockwise."""

    quarters: int = 0
    is_mirrored: bool = False

    def applied(self, picture: Image) -> Image:
        return _turned(cv2.flip(picture, 1) if self.is_mirrored else picture, self.quarters)

    def undone(self, picture: Image) -> Image:
        # Turning what has been mirrored is itself a mirroring, so it is its own inverse.
        return self.applied(picture) if self.is_mirrored else _turned(picture, -self.quarters)


EXIF_ORIENTATIONS = {
    2: Orientation(0, is_mirrored=True),
    3: Orientation(2),
    4: Orientation(2, is_mirrored=True),
    5: Orientation(3, is_mirrored=True),
    6: Orientation(1),
    7: Orientation(1, is_mirrored=True),
    8: Orientation(3),
}


@dataclass(frozen=True, eq=False)
class Photo:
    """A decoded photo, in blue, green and red."""

    pixels: Image
    full_size: Size
    """The size of `pixels` before any shrinking."""
    orientation: Orientation
    is_upright: bool
    """Whether the decoder has applied the orientation, as those of HEIF and TIFF do."""

    @property
    def sensor_size(self) -> Size:
        return self.full_size[::-1] if self.is_upright and self.orientation.quarters % 2 else self.full_size

    def upright(self) -> Image:
        return self.pixels if self.is_upright else self.orientation.applied(self.pixels)

    def as_taken(self) -> Image:
        """Return it the sensor's way up, which is how a lens is calibrated."""
        return self.orientation.undone(self.pixels) if self.is_upright else self.pixels


def decode(file: BinaryIO, name: str, longest: int = MAX_PIXELS) -> Photo:
    """Decode a photo, and shrink it if a side has more than `longest` pixels."""
    size = file.seek(0, SEEK_END)
    if size > LARGEST_FILE:
        raise InputError(f"{name}: it is larger than the limit of {LARGEST_FILE // 1_000_000} MB")
    if not size:
        raise InputError(f"{name}: the file is empty")
    file.seek(0)
    head = file.read(HEAD_BYTES)
    heif_kind = pillow_heif.get_file_mimetype(head)
    # An AVIF file may give HEIF's general brand first, and its own among the rest.
    is_heic = heif_kind.startswith("image/hei") and b"avif" not in head
    damaged = InputError(f"{name}: the picture is cut off or damaged")
    try:
        return _with_libheif(file, longest) if is_heic else _with_pillow(file, longest)
    except PIL.UnidentifiedImageError:
        unknown = InputError(f"{name}: it is not a picture; use JPEG, PNG, HEIC, AVIF, WebP, TIFF or BMP")
        raise (damaged if heif_kind else unknown) from None
    except PIL.Image.DecompressionBombError:
        raise InputError(f"{name}: it has more than the limit of {MAX_PIXELS // 1_000_000} megapixels") from None
    except (OSError, SyntaxError, ValueError, EOFError, IndexError, RuntimeError):
        raise damaged from None


def _with_pillow(file: BinaryIO, longest: int) -> Photo:
    with PIL.Image.open(file, formats=PILLOWS_FORMATS) as picture:
        full_size = _within_the_limit(picture.size)
        factor = _whole_factor(full_size, longest)
        picture.draft("RGB", (max(1, picture.width // factor), max(1, picture.height // factor)))
        orientation = Orientation()
        with suppress(SyntaxError):
            orientation = EXIF_ORIENTATIONS.get(picture.getexif().get(ExifTag.Orientation, 1), orientation)
        pixels = _pixels_of(picture, file, longest)
        is_upright = picture.format == "TIFF"
        picture.close()
    return Photo(_shrunk(pixels, longest), full_size, orientation, is_upright)


def _pixels_of(picture: PIL.Image.Image, file: BinaryIO, longest: int) -> Image:
    if picture.format == "AVIF":
        pixels = decode_avif(file, _smaller(picture.size, longest), MAX_PIXELS)
        if pixels is not None:
            return pixels
    if picture.mode.startswith(("I", "F")):
        return _from_deep_grey(picture)
    return _in_strips(picture, _whole_factor(picture.size, longest))


def _in_strips(picture: PIL.Image.Image, factor: int) -> Image:
    """Convert and shrink a picture a few rows at a time, as doing it whole would make three more copies."""
    width, height = picture.size
    pixels = np.empty((-(-height // factor), -(-width // factor), 3), dtype=np.uint8)
    for row in range(0, len(pixels), STRIP_ROWS):
        strip = picture.crop((0, row * factor, width, min((row + STRIP_ROWS) * factor, height)))
        pixels[row : row + STRIP_ROWS] = cv2.cvtColor(
            np.asarray(strip.convert("RGB").reduce(factor)), cv2.COLOR_RGB2BGR
        )
    return pixels


def _from_deep_grey(picture: PIL.Image.Image) -> Image:
    """Stretch the picture to its brightest pixel. Few use their whole range: a 12-bit sensor is saved in 16."""
    deep = np.nan_to_num(np.array(picture, dtype=np.float32), copy=False)
    return cv2.cvtColor(cv2.convertScaleAbs(deep, alpha=255 / max(float(deep.max()), 1e-9)), cv2.COLOR_GRAY2BGR)


def _with_libheif(file: BinaryIO, longest: int) -> Photo:
    heif = pillow_heif.open_heif(file, bgr_mode=True)
    image = heif[heif.primary_index]
    full_size = _within_the_limit(image.size)
    pixels = _shrunk(np.asarray(image), longest)
    if pixels.ndim == 2:
        pixels = cv2.cvtColor(pixels, cv2.COLOR_GRAY2BGR)
    return Photo(np.ascontiguousarray(pixels[..., :3]), full_size, _heif_orientation(image), is_upright=True)


def _heif_orientation(image: pillow_heif.HeifImage) -> Orientation:
    """Work out what libheif did to the picture. A HEIF file's EXIF need not say, and the library has no public way."""
    quarters, is_mirrored = 0, False
    for kind, value, *_ in image._c_image.transformations:
        if kind == "irot":
            quarters -= value // 90
        elif kind == "imir":
            is_left_to_right = value == 1
            quarters, is_mirrored = -quarters if is_left_to_right else 2 - quarters, not is_mirrored
    return Orientation(quarters % 4, is_mirrored)


def _within_the_limit(size: Size) -> Size:
    if size[0] * size[1] > MAX_PIXELS:
        raise PIL.Image.DecompressionBombError
    return size


def _whole_factor(size: Size, longest: int) -> int:
    return max(1, int(max(size) / (NEAR_ENOUGH * longest)))


def _smaller(size: Size, longest: int) -> Size:
    factor = max(_whole_factor(size, longest), max(size) / longest)
    return max(1, round(size[0] / factor)), max(1, round(size[1] / factor))


def _shrunk(pixels: Image, longest: int) -> Image:
    size = pixels.shape[1], pixels.shape[0]
    smaller = _smaller(size, longest)
    return pixels if smaller == size else cv2.resize(pixels, smaller, interpolation=cv2.INTER_AREA)


def _turned(picture: Image, quarters: int) -> Image:
    turns = cv2.ROTATE_90_CLOCKWISE, cv2.ROTATE_180, cv2.ROTATE_90_COUNTERCLOCKWISE
    return cv2.rotate(picture, turns[quarters % 4 - 1]) if quarters % 4 else picture
