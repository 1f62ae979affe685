"""Reads a tag by laying the picture of a code over it, and moving that until the two agree.

This uses every edge in the tag, so it needs no unbroken outline, and blur does not pull the corners in.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import erf

from engine.table.arrays import Bools, Floats, Ints
from vision.frames import Image
from vision.reading.codes import code_bits
from vision.reading.patches import PER_CELL, adjusted, cut_smoothly, grid, rotations, ticks

BLUR = 0.24
"""Of the pictures of the codes, in cells."""
LIGHT_VARIES_OVER = 2.0
LEAST_LIKENESS = 0.5
OUTLIER = 0.25
WRONG_CELL = 0.45


class Matches(NamedTuple):
    code: Ints
    warps: Floats
    """With the code upright."""
    wrong_bits: Ints
    misfit: Floats
    """The median difference from the code's picture, where ink to paper is 1."""
    plausible: Bools
    sure: Bools
    stands_alone: Bools
    """Sure even with no kit and no size to go by."""

    def take(self, rows: Ints | Bools) -> "Matches":
        return Matches(*(column[rows] for column in self))  # type: ignore[arg-type]


class Matcher:
    def __init__(self, dictionary: str, codes: Ints) -> None:
        self.codes = codes
        self._all_bits = code_bits(dictionary).reshape(-1, code_bits(dictionary).shape[-1] ** 2)
        bits = code_bits(dictionary)[codes]
        self.cells = bits.shape[-1] + 2
        self._span = self.cells + 2
        bordered = np.pad(bits.reshape(-1, *bits.shape[2:]), ((0, 0), (1, 1), (1, 1)))
        self._patterns = np.pad(bordered, ((0, 0), (1, 1), (1, 1)), constant_values=1)
        spread, slope = _cell_profiles(self._span)
        self._pictures = spread @ self._patterns @ spread.T
        self._dx, self._dy = spread @ self._patterns @ slope.T, slope @ self._patterns @ spread.T
        self._unit_pictures = _unit(self._pictures)

    def match(self, grey: Image, warps: Floats, allowed: Bools) -> Matches | None:
        """`allowed` says, for each warp, which of the codes it may be. Poor likenesses are dropped."""
        if not len(warps):
            return None
        allowed = np.repeat(allowed, 4, axis=1)
        patches = self._light(grey, warps)
        likeness = np.where(allowed, _unit(patches) @ self._unit_pictures.T, -1)
        hopeful = likeness.max(axis=1) >= LEAST_LIKENESS
        if not hopeful.any():
            return None
        warps, allowed, patches, guess = (
            warps[hopeful],
            allowed[hopeful],
            patches[hopeful],
            likeness[hopeful].argmax(axis=1),
        )
        for _ in range(4):
            levels = self._levelled(patches, guess)
            warps = self._aligned(warps, levels, guess)
            patches = self._light(grey, warps)
            guess = np.where(allowed, _unit(patches) @ self._unit_pictures.T, -1).argmax(axis=1)
        return self._verdicts(warps, self._levelled(patches, guess), guess, allowed)

    def _light(self, grey: Image, warps: Floats) -> Floats:
        """Squaring undoes most of a camera's tone curve, under which white seems to spread into black."""
        return np.square(cut_smoothly(grey, warps, self._span) / 255)

    def _levelled(self, patches: Floats, guess: Ints) -> Floats:
        """Scaled so that ink is 0 and paper 1 in every part, shadow and glare notwithstanding."""
        pictures, around = self._pictures[guess], _neighbourhood(self._span)
        mean, picture_mean, both, picture_square = around @ (
            np.stack([patches, pictures, patches * pictures, pictures * pictures]) @ around.T
        )
        gain = (both - mean * picture_mean) / (picture_square - picture_mean**2)
        gain = np.maximum(gain, 0.25 * np.abs(gain).mean(axis=(1, 2), keepdims=True) + 1e-5)
        return np.asarray((patches - mean) / gain + picture_mean)

    def _aligned(self, warps: Floats, levels: Floats, guess: Ints) -> Floats:
        """One robust Gauss-Newton step. A seventh unknown takes up the spread of ink or of light."""
        count = len(warps)
        pictures, dx, dy = (table[guess].reshape(count, 1, -1) for table in (self._pictures, self._dx, self._dy))
        errors = levels.reshape(count, 1, -1) - pictures
        effects = np.concatenate([dx * grid(self._span), dy * grid(self._span), pictures * (1 - pictures)], axis=1)
        weighted = effects / (1 + np.square(errors / OUTLIER))
        normal = weighted @ effects.transpose(0, 2, 1) + np.eye(7, dtype=np.float32)
        step = -np.linalg.solve(normal, weighted @ errors.transpose(0, 2, 1))[:, :6, 0].reshape(count, 2, 3)
        return adjusted(warps, np.eye(2) + np.clip(step[:, :, :2], -0.15, 0.15), np.clip(step[:, :, 2], -0.6, 0.6))

    def _verdicts(self, warps: Floats, levels: Floats, guess: Ints, allowed: Bools) -> Matches:
        rows, middles = np.arange(len(warps)), _cell_middles(self._span)
        errors = middles @ (levels - self._pictures[guess]) @ middles.T
        cells = np.clip(self._patterns[guess] + errors, 0, 1)
        wrong = np.abs(cells - self._patterns[guess]) > WRONG_CELL
        in_square, in_code = wrong[:, 1:-1, 1:-1].sum(axis=(1, 2)), wrong[:, 2:-2, 2:-2].sum(axis=(1, 2))

        # The squared distance to each code, less what is the same for them all.
        distances = (1 - 2 * cells[:, 2:-2, 2:-2].reshape(len(warps), -1)) @ self._all_bits.T
        ours = distances.reshape(len(warps), -1, 4)[:, self.codes].reshape(len(warps), -1)
        own = ours[rows, guess]
        ours[rows, guess] = np.inf
        lead, behind_a_stranger = (np.where(allowed, ours, np.inf).min(axis=1) - own, own - distances.min(axis=1))
        misfit = np.median(np.abs(levels - self._pictures[guess]).reshape(len(warps), -1), axis=1)

        in_border, in_margin = in_square - in_code, wrong.sum(axis=(1, 2)) - in_square
        framed = (in_border <= 0.2 * (4 * self.cells - 4)) & (in_margin <= 0.4 * (4 * self.cells + 4))
        plausible = framed & (in_code <= (self.cells - 2) ** 2 / 8) & (misfit <= 0.2) & (behind_a_stranger < 1)
        sure = plausible & (in_code == 0) & (misfit <= 0.16) & (lead >= 1)
        # The fewer bits that part a code from its rivals, the more exactly a lone tag has to show them.
        roughness = np.sqrt(np.square(errors[:, 1:-1, 1:-1]).mean(axis=(1, 2)))
        stands_alone = (
            plausible & (in_code <= lead / 4) & (in_border <= 1) & (roughness <= np.minimum(0.04 * lead, 0.2))
        )
        code, turns = np.divmod(guess, 4)
        return Matches(
            self.codes[code],
            adjusted(warps, rotations(-turns * np.pi / 2)),
            in_code,
            misfit,
            plausible,
            sure,
            stands_alone,
        )


def _unit(patches: Floats) -> Floats:
    flat = patches.reshape(len(patches), -1)
    flat = flat - flat.mean(axis=1, keepdims=True)
    return np.asarray(flat / (np.linalg.norm(flat, axis=1, keepdims=True) + 1e-9))


@cache
def _cell_profiles(span: int) -> tuple[Floats, Floats]:
    """By sample and cell: how much of the blurred cell reaches the sample, and the slope of that."""
    edges = np.arange(span + 1) - span / 2
    edges[[0, -1]] = -1e3, 1e3
    beyond = (ticks(span)[:, None] - edges) / BLUR
    step, slope = erf(beyond / np.sqrt(2)) / 2, np.exp(-(beyond**2) / 2) / (BLUR * np.sqrt(2 * np.pi))
    return -np.diff(step).astype(np.float32), -np.diff(slope).astype(np.float32)


@cache
def _neighbourhood(span: int) -> Floats:
    weights = np.exp(-(((ticks(span)[:, None] - ticks(span)) / LIGHT_VARIES_OVER) ** 2) / 2)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), dtype=np.float32)


@cache
def _cell_middles(span: int) -> Floats:
    weights = np.hanning(PER_CELL + 2)[1:-1] ** 2
    return np.kron(np.eye(span), weights / weights.sum()).astype(np.float32)
