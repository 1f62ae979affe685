"""Two ways to take the light out of patches, (N, S, S), so that they can be compared with a code's template."""

from functools import cache
from typing import Protocol

import numpy as np

from engine.table.arrays import Bools, Floats, Ints
from vision.frames import Image
from vision.reading.patches import PER_CELL, cut, ticks


class Lighting(Protocol):
    least_likeness: tuple[float, ...]
    """The least correlation that is accepted before each step of the alignment, and after the last."""
    worst_blemish: float
    """The greatest `rms_error` of a reading that can be sure."""
    pictures: Floats
    """The codes' templates, (4 * codes, S, S), as they would look once `prepared`."""

    def __init__(self, pictures: Floats) -> None: ...

    def prepared(self, patches: Floats) -> Floats: ...

    def levelled(self, prepared: Floats, guess: Ints) -> Floats:
        """Scale each patch so that ink is 0 and paper 1 in every part, if it shows the code that was guessed."""


class SoftLight:
    """Assumes that the light and any glare change little over two cells. This gives the most exact corners."""

    least_likeness: tuple[float, ...] = 0.5, 0.6, 0.65, 0.68, 0.69, 0.7
    worst_blemish: float = 0.5

    def __init__(self, pictures: Floats) -> None:
        self.pictures, self._means = pictures, _local_mean(pictures, 2)
        self._spreads = _local_mean(np.square(pictures), 2) - np.square(self._means)

    def prepared(self, patches: Floats) -> Floats:
        """Square the brightness, to undo most of the tone curve under which white seems to spread into black."""
        return np.square(patches / 255)

    def levelled(self, prepared: Floats, guess: Ints) -> Floats:
        mean, picture_mean = _local_mean(prepared, 2), self._means[guess]
        gain = (_local_mean(prepared * self.pictures[guess], 2) - mean * picture_mean) / self._spreads[guess]
        gain = np.maximum(gain, 0.25 * np.abs(gain).mean(axis=(1, 2), keepdims=True) + 1e-5)
        return np.asarray((prepared - mean) / gain + picture_mean)


class HardShadow:
    """Allows for a shadow's edge across the tag.

    In logarithms that is one step, which harms only the cells that it cuts.
    """

    least_likeness: tuple[float, ...] = 0.55, 0.62, 0.66, 0.68, 0.69, 0.7
    # Levelling this closely can make a half-hidden code look like another.
    worst_blemish: float = 0.14

    def __init__(self, pictures: Floats) -> None:
        self._means = _local_mean(pictures, 0.8)
        self.pictures: Floats = pictures - self._means
        self._contrasts = np.abs(self.pictures).mean(axis=(1, 2), keepdims=True)

    def prepared(self, patches: Floats) -> Floats:
        light = np.log(patches + 4)
        return np.asarray(light - _local_mean(light, 0.8))

    def levelled(self, prepared: Floats, guess: Ints) -> Floats:
        contrast = np.abs(prepared).mean(axis=(1, 2), keepdims=True) + 1e-6
        return np.asarray(prepared * (self._contrasts[guess] / contrast) + self._means[guess])


def is_unevenly_lit(grey: Image, warps: Floats, cells: int) -> Bools:
    """Say whether part of each tag's white margin is much darker than the rest, (N,)."""
    is_margin = np.pad(np.zeros((cells, cells), dtype=bool), 1, constant_values=True)
    margins = np.sort(cut(grey, warps, cells + 2, 1)[:, is_margin], axis=1)
    return np.asarray(margins[:, 2] < 0.75 * margins[:, -3])


def _local_mean(patches: Floats, cells: float) -> Floats:
    weights = _neighbourhood(patches.shape[-1] // PER_CELL, cells)
    return np.asarray(weights @ (patches @ weights.T))


@cache
def _neighbourhood(span: int, cells: float) -> Floats:
    weights = np.exp(-(((ticks(span)[:, None] - ticks(span)) / cells) ** 2) / 2)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), dtype=np.float32)
