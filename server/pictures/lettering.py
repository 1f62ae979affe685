"""Writes a picture's caption, and the names of the things in it."""

from collections.abc import Mapping, Sequence

import numpy as np
from PIL import Image, ImageDraw

from server.pictures import colours
from server.pictures.raster import DepthBuffer
from server.pictures.typeface import Typeface

Box = tuple[int, int, int, int]
NAMED_FROM = 400
"""A narrower picture has room for its caption alone."""
PLACES_ACROSS = 60
"""How many places across the picture a name may take."""


class Lettering:
    def __init__(self, size: tuple[int, int]) -> None:
        self._width, self._height = size
        self._em = round(float(np.interp(self._width, (240, 480, 1000), (12, 22, 28))))
        self._band = round(1.7 * self._em)

    def caption(self, picture: Image.Image, wordings: Sequence[str]) -> None:
        """Write along the foot of the picture the first of the wordings that fits, or the last cut short."""
        face, room = Typeface(self._em), self._width - self._em
        text = next((each for each in wordings if face.width(each) <= room), wordings[-1])
        band = Image.new("RGBA", (self._width, self._band), (*colours.INK, 215))
        middle = self._width / 2, self._band / 2
        face.write_centred(ImageDraw.Draw(band), middle, _fitted(text, face, room), fill=colours.PAPER)
        picture.paste(band, (0, self._height - self._band), band)

    def name(
        self, picture: Image.Image, names: Mapping[int, str], layers: Sequence[DepthBuffer], clear_of: Box
    ) -> None:
        """Put each name on its owner, as near to the box as it can be without covering that or another name."""
        if self._width < NAMED_FROM:
            return
        taken, step = [clear_of], self._width // PLACES_ACROSS
        owners = np.array([layer.owners(step) for layer in layers])
        for owner, name in names.items():
            tag, shows = self._tag(name), (owners == owner).any(axis=0)
            spots = (np.argwhere(shows)[:, ::-1] + 0.5) * step
            low, high = spots - np.divide(tag.size, 2), spots + np.divide(tag.size, 2)
            is_free = ((low > 0) & (high < (self._width, self._height - self._band))).all(axis=1)
            for box in taken:
                is_free &= ((high + step < box[:2]) | (low - step > box[2:])).any(axis=1)
            if is_free.any():
                best = np.linalg.norm(spots[is_free] - spots.mean(axis=0), axis=1).argmin()
                left, top = low[is_free][best].astype(int).tolist()
                picture.paste(tag, (left, top), tag)
                taken.append((left, top, left + tag.width, top + tag.height))

    def _tag(self, name: str) -> Image.Image:
        """Draw a name in a rounded box, at twice the size to smooth its corners."""
        face = Typeface(round(1.6 * self._em))
        text = _fitted(name, face, 0.6 * self._width)
        tag = Image.new("RGBA", (round(face.width(text) + 1.6 * face.size), round(1.6 * face.size)))
        pen = ImageDraw.Draw(tag)
        pen.rounded_rectangle((0, 0, tag.width - 1, tag.height - 1), tag.height / 2, (*colours.PAPER, 235))
        face.write_centred(pen, (tag.width / 2, tag.height / 2), text, fill=colours.INK)
        return tag.reduce(2)


def _fitted(text: str, face: Typeface, room: float) -> str:
    """Put text on one line, and cut it short if it is too long."""
    text = " ".join(text.split())
    while len(text) > 1 and face.width(text) > room:
        text = f"{text[:-2].rstrip()}…"
    return text
