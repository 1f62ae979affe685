"""Puts terrain and figures together into one picture, under a sky."""

import io

import numpy as np
from PIL import Image

from engine.table.arrays import Floats, Ints
from engine.table.features import Feature
from server.pictures import colours, models
from server.pictures.perspective import Perspective
from server.pictures.raster import Faces, Layer


class Stage:
    """Opaque faces, with trees seen in front of them, and tinted volumes in front of both."""

    def __init__(self, view: Perspective) -> None:
        self.view, self.solids = view, Layer(view)
        self._growth: list[tuple[Faces, int]] = []
        self._volumes: list[tuple[Faces, int]] = []

    def add_area(self, feature: Feature, owner: int) -> None:
        self._growth += [(faces, owner) for faces in models.growth(feature, self.view)]
        self.add_volume(models.volume(feature), owner)

    def add_volume(self, faces: Faces, owner: int) -> None:
        self._volumes.append((faces, owner))

    def picture(self, subject_depth: float, step: int) -> tuple[Image.Image, list[Ints]]:
        """Return the picture, and for each layer the owner of what shows at every `step`th pixel."""
        picture, owners = _backdrop(self.view, subject_depth), [self.solids.owners(step)]
        picture.alpha_composite(self.solids.picture(subject_depth))
        for translucent in filter(None, (self._volumes, self._growth)):
            layer = Layer(self.view, behind=self.solids)
            for faces, owner in translucent:
                layer.draw(faces, owner)
            picture.alpha_composite(layer.picture(subject_depth))
            owners.append(layer.owners(step))
        return picture, owners


def boxes(centres: Floats, reaches: Floats, bottoms: Floats, tops: Floats) -> Floats:
    """Return the corners of a box round each upright cylinder, with the shape (n, 8, 3)."""
    low, high = (np.column_stack([centres + sign * reaches[:, None], z]) for sign, z in ((-1, bottoms), (1, tops)))
    return np.where(np.indices((2, 2, 2)).reshape(3, -1).T, high[:, None], low[:, None])


def png(picture: Image.Image) -> bytes:
    file = io.BytesIO()
    picture.convert("RGB").save(file, "PNG", compress_level=2)
    return file.getvalue()


def _backdrop(view: Perspective, subject_depth: float) -> Image.Image:
    """Draw the sky and the bare ground, which both fade towards the horizon."""
    height = view.size[1]
    below = np.arange(height)[:, None] + 0.5 - view.vanishing_point[1]
    subject = view.focal_length * view.eye[2] / subject_depth
    clearness = np.where(
        below > 0, 1 - 0.75 * np.exp(-3 * np.abs(below) / subject), 1 - np.exp(-1.6 * np.abs(below) / height)
    )
    rows = colours.HAZE + clearness * (np.where(below > 0, colours.GROUND, colours.SKY) - colours.HAZE)
    return Image.fromarray(rows[:, None].astype(np.uint8)).convert("RGBA").resize(view.size, Image.Resampling.NEAREST)
