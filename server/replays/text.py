"""Draws text on a picture."""

from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files

import numpy as np
from PIL import Image as Pillow
from PIL import ImageDraw, ImageFont

from vision.frames import Image

Colour = tuple[int, int, int]
"""Red, green and blue, each from 0 to 255."""

HALO = 2


@cache
def font(size: int, *, is_bold: bool = False) -> ImageFont.FreeTypeFont:
    """Load DejaVu, or else the Vera that comes with ReportLab, which has fewer alphabets."""
    try:
        return ImageFont.truetype("DejaVuSans-Bold.ttf" if is_bold else "DejaVuSans.ttf", size)
    except OSError:
        return ImageFont.truetype(str(files("reportlab") / "fonts" / ("VeraBd.ttf" if is_bold else "Vera.ttf")), size)


def wrapped(text: str, face: ImageFont.FreeTypeFont, width: float) -> Iterator[str]:
    line = ""
    for word in text.split():
        if line and face.getlength(f"{line} {word}") > width:
            yield line
            line = ""
        line = f"{line} {word[:60]}".strip()
    if line:
        yield line


@lru_cache(maxsize=512)
def label(text: str, size: int, colour: Colour, *, is_bold: bool) -> Image:
    """Render text as an RGBA picture, with a dark edge."""
    face, text = font(size, is_bold=is_bold), " ".join(text.split())
    sprite = Pillow.new("RGBA", (int(face.getlength(text)) + 2 * HALO + 2, int(1.25 * size) + 2 * HALO))
    ImageDraw.Draw(sprite).text((HALO, HALO), text, colour, face, stroke_width=HALO, stroke_fill=(0, 0, 0, 220))
    return np.asarray(sprite)


def stamp(picture: Image, sprite: Image, left: int, top: int) -> None:
    """Blend an RGBA sprite onto a picture, moving it inside the picture's edges if need be."""
    sprite = sprite[: picture.shape[0], : picture.shape[1]]
    height, width = sprite.shape[:2]
    left, top = max(0, min(left, picture.shape[1] - width)), max(0, min(top, picture.shape[0] - height))
    patch, cover = picture[top : top + height, left : left + width], sprite[..., 3:] / 255
    patch[:] = cover * sprite[..., :3] + (1 - cover) * patch
