"""The ways in which a printed tag can look, each with its own templates, and a quick test of when to try each."""

import math
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import erf

from engine.table.arrays import Bools, Floats
from vision.frames import Image
from vision.reading import CLEAN_RMS_ERROR
from vision.reading.lighting import HardShadow, Lighting, SoftLight
from vision.reading.patches import cell_pixels, sample_offsets, sample_points, square_ring

BURNT_OUT = 248
"""Paper this bright has lost its detail."""


class Margins(NamedTuple):
    """The brightness round each tag, (N, samples) in ascending order: close to the black square, and further out."""

    inner: Floats
    outer: Floats
    blur: Floats
    """The picture's blur in each tag's cells, (N,)."""

    @classmethod
    def of(cls, grey: Image, image_from_tag: Floats, cells: int, blur_pixels: float) -> "Margins":
        rings = (sample_points(grey, image_from_tag, square_ring(cells, beyond)) for beyond in (0.3, 0.9))
        inner, outer = (np.sort(ring, axis=1) for ring in rings)
        return cls(inner, outer, blur_pixels / cell_pixels(image_from_tag))

    def share(self, ring: Floats, share: float) -> Floats:
        """Return the brightness that this share of a ring is under."""
        return ring[:, int(share * ring.shape[1])]

    def are_any(self) -> Bools:
        return np.ones(len(self.inner), dtype=bool)

    def are_uneven(self) -> Bools:
        return self.share(self.inner, 0.1) < 0.75 * self.share(self.inner, 0.9)

    def are_narrow(self) -> Bools:
        return self.share(self.outer, 0.3) < 0.8 * self.share(self.inner, 0.5)

    def are_soft(self) -> Bools:
        return (self.blur > 0.36) & (self.blur < 0.55)

    def are_blurred(self) -> Bools:
        return self.blur > 0.45

    def are_burnt_out(self) -> Bools:
        return self.share(self.inner, 0.6) >= BURNT_OUT


class Appearance(NamedTuple):
    is_likely: Callable[[Margins], Bools]
    lighting: type[Lighting] = SoftLight
    blur: float = 0.24
    """The blur of the templates, in cells."""
    margin: float = math.inf
    """The cells of white paper round the tag. The mat beyond is taken to be dark."""
    overexposure: float = 0
    """How many times too bright the paper is. It then spreads into the ink."""
    max_rms_error: float = 0.5
    """The greatest `rms_error` of a reading that can be sure."""
    max_misfit: float = 0.39
    """Things that only resemble a tag have `misfits` greater than this with these templates."""
    edge_error: float = 0
    """The pixels by which spreading light or a shadow typically falsifies the tag's width."""
    good_enough: float = CLEAN_RMS_ERROR
    """It is not tried on a tag that has been read within this `rms_error`, as it would give no better corners."""

    def templates(self, patterns: Floats) -> tuple[Floats, list[Floats]]:
        """Draw patterns of cells, (N, cells, cells), as pictures, (N, S, S). Return also how each can vary.

        Those are its slopes along x and y, the spread of ink or light, and if the margin is narrow, a wider one.
        """
        spread, slope = _cell_profiles(patterns.shape[-1], self.blur, self.margin)
        light = spread @ patterns @ spread.T
        slopes = [spread @ patterns @ slope.T, slope @ patterns @ spread.T]
        if self.overexposure:
            light = np.tanh(self.overexposure * light)
            slopes = [self.overexposure * (1 - np.square(light)) * each for each in slopes]
        if self.margin == math.inf:
            return light, [*slopes, light * (1 - light)]
        less, more = (_cell_profiles(patterns.shape[-1], self.blur, self.margin + step)[0] for step in (-0.2, 0.2))
        return light, [*slopes, light * (1 - light), more @ patterns @ more.T - less @ patterns @ less.T]


CLEAN = Appearance(Margins.are_any)
NARROW_MARGIN = Appearance(Margins.are_narrow, margin=0.6)
OVEREXPOSED = Appearance(Margins.are_burnt_out, blur=0.28, overexposure=2.5, max_rms_error=0.2, edge_error=0.25)
WASHED_OUT = Appearance(Margins.are_burnt_out, blur=0.33, overexposure=5, max_rms_error=0.2, edge_error=0.25)
# Levelling the light this closely can make a half-hidden code look like another.
SHADOWED = Appearance(
    Margins.are_uneven, HardShadow, max_rms_error=0.14, max_misfit=0.28, edge_error=0.25, good_enough=0.2
)
# Blurred templates fit much that is no tag, so the anchors must show that the picture is that blurred.
SOFT = Appearance(Margins.are_soft, blur=0.38, margin=1.3, max_rms_error=0.16, max_misfit=0.37, edge_error=0.15)
BLURRED = Appearance(Margins.are_blurred, blur=0.52, margin=1.3, max_rms_error=0.12, max_misfit=0.34, edge_error=0.2)
SHARP_APPEARANCES = CLEAN, NARROW_MARGIN, OVEREXPOSED, WASHED_OUT, SHADOWED
APPEARANCES = SOFT, BLURRED, *SHARP_APPEARANCES


@cache
def _cell_profiles(span: int, blur: float, margin: float) -> tuple[Floats, Floats]:
    """Return how much of each blurred cell reaches each sample, (samples, cells), and the slope of that."""
    edges, paper = np.arange(span + 1) - span / 2, span / 2 - 1 + min(margin, span)
    edges[[0, -1]] = -paper, paper
    beyond = (sample_offsets(span)[:, None] - edges) / blur
    step, slope = erf(beyond / np.sqrt(2)) / 2, np.exp(-(beyond**2) / 2) / (blur * np.sqrt(2 * np.pi))
    return -np.diff(step).astype(np.float32), -np.diff(slope).astype(np.float32)
