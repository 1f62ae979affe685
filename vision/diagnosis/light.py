"""Fits the light that falls on a tag: even, or with the edge of a shadow across it."""

from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from engine.table.arrays import Floats
from vision.reading.patches import PER_CELL, grid

DIRECTIONS, BENDS = 24, (0, 0.12, 0.5)
"""An edge is tried in this many directions: straight, gently curved, and bent as round the tip of a narrow shadow."""
EDGE_WIDTH, EDGE_SPACING = 0.2, 0.6
USUAL_INK, USUAL_INK_WEIGHT = 0.3, 0.5
"""Where too little ink shows to measure it, it is taken to be this bright, as a share of the contrast."""
MIN_STEP = 1.35
"""Paper in the light is at least this many times as bright as in a shadow."""
MIN_SHADED = 0.08
"""A shadow covers this share of the black square. What darkens the margin alone may be a base."""
MIN_CONTRAST_SHARE = 0.1
"""The print shows on both sides of a shadow's edge. With less of the other side's contrast, one side is covered."""


class Light(NamedTuple):
    """The brightness of the ink, and what paper adds to that, at each sample of a patch, (S, S)."""

    ink: Floats
    contrast: Floats
    edge: Floats | None = None
    """How near each sample is to a shadow's edge, from 0 to 1."""

    def on(self, picture: Floats) -> Floats:
        return np.asarray(self.ink + self.contrast * picture, dtype=np.float32)

    def levelled(self, patch: Floats) -> Floats:
        """Scale a patch so that ink is 0 and paper 1 in every part."""
        levelled = np.asarray((patch - self.ink) / self.contrast, dtype=np.float32)
        # Light that strays into a shadow would outweigh the print.
        return levelled if self.edge is None else levelled.clip(-0.1, 1.1)


def even_light(patch: Floats, picture: Floats) -> Light | None:
    """Find the light in which a picture of a tag, (S, S), from 0 to 1, would look most like this patch."""
    contrast, ink = np.polyfit(picture.ravel(), patch.ravel(), 1)
    return Light(np.full_like(patch, ink), np.full_like(patch, contrast)) if contrast > 0 else None


def split_light(patch: Floats, picture: Floats) -> Light | None:
    """Solve for the ink and contrast on both sides of every edge, and return the best fit that could be a shadow."""
    sides, squared_sides, shares = _edges(len(patch) // PER_CELL)
    seen, terms = patch.ravel(), np.stack([np.ones(picture.size, np.float32), picture.ravel() + USUAL_INK])
    # The unknowns are an offset and a gain for the whole patch, and what each changes by beyond the edge.
    products = (terms[:, None] * terms).reshape(4, -1).T
    mixed, beyond = ((each @ products).reshape(-1, 2, 2) for each in (sides, squared_sides))
    whole = np.broadcast_to(terms @ terms.T, mixed.shape)
    normal = np.block([[whole, mixed], [mixed, beyond]]) + np.diag([0, 1e-3, USUAL_INK_WEIGHT, 1e-3])
    sums = np.hstack([np.broadcast_to(terms @ seen, (len(sides), 2)), sides @ (terms * seen).T])
    solved = np.linalg.solve(normal, sums[..., None])[..., 0]
    offsets, contrasts = solved.reshape(-1, 2, 2).cumsum(axis=1).T
    inks = offsets + USUAL_INK * contrasts
    papers = inks + contrasts
    is_shadow = (
        (papers.max(axis=0) > MIN_STEP * papers.min(axis=0))
        & (contrasts.min(axis=0) > MIN_CONTRAST_SHARE * np.abs(contrasts).max(axis=0))
        & (np.where(papers[1] < papers[0], shares, 1 - shares) > MIN_SHADED)
    )
    if not is_shadow.any():
        return None
    best = np.where(is_shadow, (solved * sums).sum(axis=1), -np.inf).argmax()
    side = sides[best].reshape(patch.shape)
    ink, contrast = (near + (far - near) * side for near, far in (inks[:, best], contrasts[:, best]))
    return Light(ink, contrast, 4 * side * (1 - side))


@cache
def _edges(span: int) -> tuple[Floats, Floats, Floats]:
    """Return how far beyond each edge each sample is, from 0 to 1, (E, S * S), its square, and its mean in the tag."""
    x, y, _ = grid(span)
    angles = np.linspace(0, 2 * np.pi, DIRECTIONS, endpoint=False)[:, None]
    across, along = x * np.cos(angles) + y * np.sin(angles), y * np.cos(angles) - x * np.sin(angles)
    edges = product(np.arange(-1.5, span / 2 + 1, EDGE_SPACING), BENDS)
    beyond = np.concatenate([across - offset - bend * along**2 for offset, bend in edges])
    # Numbers too small for full precision would slow every sum.
    sides = expit(beyond / EDGE_WIDTH).round(4).astype(np.float32)
    return sides, np.square(sides), sides[:, np.maximum(abs(x), abs(y)) < span / 2 - 1].mean(axis=1)
