"""Reads a tag by laying the template of a code over it, and moving that until the two agree.

This uses every edge in the tag, so it needs no unbroken outline, and blur does not pull the corners in.
"""

from functools import cache
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from engine.table.arrays import Bools, Floats, Ints
from vision.frames import Image
from vision.reading.appearances import CLEAN, Appearance
from vision.reading.codes import code_bits
from vision.reading.patches import adjusted, grid, rotations, sample_smoothly
from vision.reading.verdicts import Verdicts, cell_errors, judge

CONVERGED = 0.05
"""The alignment stops when a step moves no corner by this many cells."""
OUTLIER = 0.25


class Matches(NamedTuple):
    code: Ints
    image_from_tag: Floats
    """The transforms, (N, 2, 3), turned so that each code is upright."""
    verdicts: Verdicts


class Matcher:
    def __init__(self, dictionary: str, codes: Ints, appearance: Appearance = CLEAN) -> None:
        self.codes = codes
        self._all_bits = code_bits(dictionary).reshape(-1, code_bits(dictionary).shape[-1] ** 2)
        bits = code_bits(dictionary)[codes]
        self.cells = bits.shape[-1] + 2
        self._span = self.cells + 2
        bordered = np.pad(bits.reshape(-1, *bits.shape[2:]), ((0, 0), (1, 1), (1, 1)))
        self._patterns = np.pad(bordered, ((0, 0), (1, 1), (1, 1)), constant_values=1)
        self._templates, effects = appearance.templates(self._patterns)
        self._effects = [effect.reshape(len(effect), -1) for effect in effects]
        self._lighting, self._max_rms_error = appearance.lighting(self._templates), appearance.max_rms_error
        self._unit_templates = _unit(self._lighting.templates)

    def match(self, grey: Image, image_from_tag: Floats, allowed: Bools) -> Matches | None:
        """Align and read each candidate as one of its `allowed` codes, (N, codes). Poor matches are dropped."""
        allowed = np.repeat(allowed, 4, axis=1)
        settled: list[tuple[Floats, Floats, Ints, Bools]] = []
        step = np.full(len(image_from_tag), np.inf)
        for min_correlation in self._lighting.min_correlations:
            if not len(image_from_tag):
                break
            patches = self._lighting.prepared(sample_smoothly(grey, image_from_tag, self._span))
            correlation = np.where(allowed, _unit(patches) @ self._unit_templates.T, -1)
            is_kept = correlation.max(axis=1) >= min_correlation
            if not is_kept.any():
                break
            image_from_tag, allowed, step = image_from_tag[is_kept], allowed[is_kept], step[is_kept]
            guess = correlation[is_kept].argmax(axis=1)
            levels = self._lighting.levelled(patches[is_kept], guess)
            done = (step < CONVERGED) | (min_correlation == self._lighting.min_correlations[-1])
            settled.append((image_from_tag[done], levels[done], guess[done], allowed[done]))
            allowed = allowed[~done]
            image_from_tag, step = self._aligned(image_from_tag[~done], levels[~done], guess[~done])
        if not any(len(batch[0]) for batch in settled):
            return None
        return self._judged(*map(np.concatenate, zip(*settled, strict=True)))

    def _aligned(self, image_from_tag: Floats, levels: Floats, guess: Ints) -> tuple[Floats, Floats]:
        """Take one robust Gauss-Newton step. Return the new transforms, (N, 2, 3), and how far each moved, (N,).

        Each unknown acts as a slope of the template times x, y or 1, so the normal equations are made of a few weighted
        moments. A seventh unknown takes up the spread of ink or of light, and three more a margin that was cut askew.
        """
        samples = grid(self._span)
        errors = (levels - self._templates[guess]).reshape(len(image_from_tag), samples.shape[1])
        weights = 1 / (1 + np.square(errors / OUTLIER))
        effects = [table[guess] for table in self._effects]
        weighted = [effect * weights for effect in effects]
        count, kinds = len(image_from_tag), len(effects)
        normal, pull = np.empty((count, kinds, 3, kinds, 3)), np.empty((count, kinds, 3))
        for one, other in combinations_with_replacement(range(kinds), 2):
            moments = ((weighted[one] * effects[other]) @ _monomials(self._span)).reshape(-1, 3, 3)
            normal[:, one, :, other] = normal[:, other, :, one] = moments
            if one == other:
                pull[:, one] = (weighted[one] * errors) @ samples.T
        used = [*range(6), *range(8, 3 * kinds)]
        system = normal.reshape(-1, 3 * kinds, 3 * kinds)[:, used][:, :, used] + np.eye(len(used))
        step = -np.linalg.solve(system, pull.reshape(-1, 3 * kinds, 1)[:, used])[:, :6].reshape(-1, 2, 3)
        linear, shift = np.clip(step[:, :, :2], -0.15, 0.15), np.clip(step[:, :, 2], -0.6, 0.6)
        corner = [self.cells / 2, self.cells / 2, 1]
        return adjusted(image_from_tag, np.eye(2) + linear, shift), (np.abs(step) @ corner).max(axis=1)

    def _judged(self, image_from_tag: Floats, levels: Floats, guess: Ints, allowed: Bools) -> Matches:
        count, patterns, differences = len(guess), self._patterns[guess], levels - self._templates[guess]
        rows = np.arange(count)
        bits = np.clip(patterns + cell_errors(differences), 0, 1)[:, 2:-2, 2:-2].reshape(count, -1)
        # The squared distance to each code of the dictionary, less what is the same for them all.
        distances = (1 - 2 * bits) @ self._all_bits.T
        ours = distances.reshape(count, -1, 4)[:, self.codes].reshape(count, -1)
        own = ours[rows, guess]
        ours[rows, guess] = np.inf
        lead, behind = np.where(allowed, ours, np.inf).min(axis=1) - own, own - distances.min(axis=1)
        code, turns = np.divmod(guess, 4)
        verdicts = judge(differences, patterns, lead, behind, self._max_rms_error)
        return Matches(self.codes[code], adjusted(image_from_tag, rotations(-turns * np.pi / 2)), verdicts)


def _unit(patches: Floats) -> Floats:
    """Flatten patches, (N, S, S), into rows with zero mean and unit length."""
    flat = patches.reshape(len(patches), -1)
    flat = flat - flat.mean(axis=1, keepdims=True)
    return np.asarray(flat / np.sqrt(np.einsum("ij,ij->i", flat, flat) + 1e-12)[:, None])


@cache
def _monomials(span: int) -> Floats:
    return np.ascontiguousarray((grid(span)[:, None] * grid(span)).reshape(9, -1).T)
