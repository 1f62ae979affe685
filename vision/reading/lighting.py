"""Two ways to take the light out of patches, (N, S, S), so that they can be compared with a code's template."""

from functools import cache
from typing import Protocol

import numpy as np

from engine.table.arrays import Floats, Ints
from vision.reading.patches import PER_CELL, sample_offsets


class Lighting(Protocol):
    min_correlations: tuple[float, ...]
    """The least correlation that is accepted before each step of the alignment, and after the last."""
    templates: Floats
    """The codes' templates, (4 * codes, S, S), as they would look once `prepared`."""

    def __init__(self, templates: Floats) -> None: ...

    def prepared(self, patches: Floats) -> Floats: ...

    def levelled(self, prepared: Floats, guess: Ints) -> Floats:
        """Scale each patch so that ink is 0 and paper 1 in every part, if it shows the code that was guessed."""


class SoftLight:
    """Assumes that the light and any glare change little over two cells. This gives the most exact corners."""

    min_correlations: tuple[float, ...] = 0.5, 0.6, 0.65, 0.68, 0.69, 0.7

    def __init__(self, templates: Floats) -> None:
        self.templates, self._means = templates, _local_mean(templates, 2)
        self._spreads = _local_mean(np.square(templates), 2) - np.square(self._means)

    def prepared(self, patches: Floats) -> Floats:
        """Square the brightness, to undo most of the tone curve under which white seems to spread into black."""
        return np.square(patches / 255)

    def levelled(self, prepared: Floats, guess: Ints) -> Floats:
        mean, template_mean = _local_mean(prepared, 2), self._means[guess]
        gain = (_local_mean(prepared * self.templates[guess], 2) - mean * template_mean) / self._spreads[guess]
        gain = np.maximum(gain, 0.25 * np.abs(gain).mean(axis=(1, 2), keepdims=True) + 1e-5)
        return np.asarray((prepared - mean) / gain + template_mean)


class HardShadow:
    """Allows for a shadow's edge across the tag.

    In logarithms that is one step, which harms only the cells that it cuts.
    """

    min_correlations: tuple[float, ...] = 0.55, 0.62, 0.66, 0.68, 0.69, 0.7

    def __init__(self, templates: Floats) -> None:
        self._means = _local_mean(templates, 0.8)
        self.templates: Floats = templates - self._means
        self._contrasts = np.abs(self.templates).mean(axis=(1, 2), keepdims=True)

    def prepared(self, patches: Floats) -> Floats:
        light = np.log(patches + 4)
        return np.asarray(light - _local_mean(light, 0.8))

    def levelled(self, prepared: Floats, guess: Ints) -> Floats:
        contrast = np.abs(prepared).mean(axis=(1, 2), keepdims=True) + 1e-6
        return np.asarray(prepared * (self._contrasts[guess] / contrast) + self._means[guess])


def _local_mean(patches: Floats, cells: float) -> Floats:
    weights = _neighbourhood(patches.shape[-1] // PER_CELL, cells)
    return np.asarray(weights @ (patches @ weights.T))


@cache
def _neighbourhood(span: int, cells: float) -> Floats:
    weights = np.exp(-(((sample_offsets(span)[:, None] - sample_offsets(span)) / cells) ** 2) / 2)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), dtype=np.float32)
