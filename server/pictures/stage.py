"""Puts terrain and figures together into one picture."""

import io
from collections.abc import Iterable
from functools import cached_property

import numpy as np
from PIL import Image

from engine.table.arrays import NOTHING, Floats
from server.pictures.painting import backdrop, paint
from server.pictures.perspective import Perspective
from server.pictures.raster import DepthBuffer, Faces

FINE_UP_TO = 320
"""A picture this narrow has three samples each way to a pixel, and a wider one has two."""


class Stage:
    """Opaque faces, the tinted volumes that show in front of them, and likewise the translucent trees and smoke."""

    def __init__(self, view: Perspective) -> None:
        self.solids = DepthBuffer(view, 3 if view.size[0] <= FINE_UP_TO else 2)
        self._volumes: list[tuple[Faces, int]] = []
        self._growth: list[tuple[Faces, int]] = []

    def add(self, model: Iterable[Faces], owner: int = NOTHING) -> None:
        for faces in model:
            if faces.paint.opacity == 1:
                self.solids.draw(faces, owner)
            else:
                (self._growth if faces.paint.ink else self._volumes).append((faces, owner))

    @cached_property
    def layers(self) -> list[DepthBuffer]:
        """The buffers in the order of painting. Nothing may be added after this is read."""
        layers = [self.solids]
        for translucent, scale in ((self._volumes, 1), (self._growth, self.solids.scale)):
            if translucent:
                layers.append(DepthBuffer(self.solids.view, scale, behind=self.solids))
                for faces, owner in translucent:
                    layers[-1].draw(faces, owner)
        return layers

    def picture(self, subject_depth: float) -> Image.Image:
        picture = backdrop(self.solids.view, subject_depth)
        for layer in self.layers:
            paint(picture, layer, subject_depth)
        return picture


def boxes(centres: Floats, reaches: Floats, bottoms: Floats, tops: Floats) -> Floats:
    """Return the corners of a box round each upright cylinder, with the shape (n, 8, 3)."""
    low, high = (np.column_stack([centres + sign * reaches[:, None], z]) for sign, z in ((-1, bottoms), (1, tops)))
    return np.where(np.indices((2, 2, 2)).reshape(3, -1).T, high[:, None], low[:, None])


def png(picture: Image.Image) -> bytes:
    file = io.BytesIO()
    picture.save(file, "PNG", compress_level=2)
    return file.getvalue()
