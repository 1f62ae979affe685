"""Draws text on a picture."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from PIL import Image as Pillow
from PIL import ImageDraw

from engine.table.arrays import Floats
from server.pictures.colours import Colour
from server.pictures.typeface import Typeface
from vision.frames import Image

HALO = 2


def wrapped(text: str, face: Typeface, width: float) -> Iterator[str]:
    line = ""
    for word in text.split():
        if line and face.width(f"{line} {word}") > width:
            yield line
            line = ""
        line = f"{line} {word[:60]}".strip()
    if line:
        yield line


@lru_cache(maxsize=512)
def label(text: str, size: int, colour: Colour, *, is_bold: bool, fill: Colour | None = None) -> Image:
    """Render text as an RGBA picture, with a dark edge or else in a rounded box of the colour `fill`."""
    face, text, margin = Typeface(size, is_bold=is_bold), " ".join(text.split()), size // 2 if fill else HALO
    sprite = Pillow.new("RGBA", (int(face.width(text)) + 2 * margin + 2, int(1.25 * size) + 2 * HALO))
    pen = ImageDraw.Draw(sprite)
    if fill:
        pen.rounded_rectangle((0, 0, sprite.width - 1, sprite.height - 1), sprite.height / 2, fill)
    face.write(pen, (margin, HALO), text, fill=colour, stroke_width=0 if fill else HALO, stroke_fill=(0, 0, 0, 220))
    return np.asarray(sprite)


def stamp(picture: Image, sprite: Image, centre: Floats) -> None:
    """Blend an RGBA sprite onto a picture, moving it inside the picture's edges if need be."""
    sprite = sprite[: picture.shape[0], : picture.shape[1]]
    height, width = sprite.shape[:2]
    furthest = picture.shape[1] - width, picture.shape[0] - height
    left, top = np.clip(np.rint(centre - (width / 2, height / 2)), 0, furthest).astype(int)
    patch, cover = picture[top : top + height, left : left + width], sprite[..., 3:] / 255
    patch[:] = cover * sprite[..., :3] + (1 - cover) * patch
