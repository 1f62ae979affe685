"""Reads a tag by laying the template of a code over it, and moving that until the two agree.

This uses every edge in the tag, so it needs no unbroken outline, and blur does not pull the corners in.
"""

from functools import cache
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from engine.table.arrays import Bools, Floats, Ints
from vision.frames import Image
from vision.reading.appearances import CLEAN, Appearance
from vision.reading.codes import code_bits, plain_codes
from vision.reading.patches import adjusted, grid, rotations, row_dots, sample_patches, sample_smoothly
from vision.reading.verdicts import Verdicts, cell_errors, judge, misfits

CONVERGED = 0.05
"""The alignment stops when a step moves no corner by this many cells."""
OUTLIER = 0.25
PLAIN_SHARE = 0.62
"""A plain code is allowed this share of the usual misfit, as any window or drain nearly matches it."""
MAX_STEP = np.array([0.15, 0.15, 0.6])
"""The most that one step may stretch a tag, as a share of its size, and shift it, in cells."""


class Matches(NamedTuple):
    code: Ints
    image_from_tag: Floats
    """The transforms, (N, 2, 3), turned so that each code is upright."""
    verdicts: Verdicts
    misfit: Floats
    edge_error: Floats
    """These two, (N,), are as in a `Detection`."""


class Matcher:
    def __init__(self, dictionary: str, codes: Ints, appearance: Appearance = CLEAN) -> None:
        self.codes = codes
        self._all_bits = code_bits(dictionary).reshape(-1, code_bits(dictionary).shape[-1] ** 2)
        bits = code_bits(dictionary)[codes]
        self.cells = bits.shape[-1] + 2
        self._span, self._corner = self.cells + 2, np.array([self.cells / 2, self.cells / 2, 1])
        self._patterns = _framed(bits.reshape(-1, *bits.shape[2:]))
        self._templates, effects = appearance.templates(self._patterns)
        self._effects = np.stack(effects, axis=1).reshape(len(self._patterns), len(effects), -1)
        self._lighting, self._appearance = appearance.lighting(self._templates), appearance
        self._max_misfits = appearance.max_misfit * np.where(plain_codes(dictionary)[codes], PLAIN_SHARE, 1)
        self._unit_templates = _unit(self._lighting.templates)
        self._basis = _basis(appearance, self.cells)
        self._coefficients = np.ascontiguousarray((self._unit_templates @ self._basis).T)

    def match(self, grey: Image, image_from_tag: Floats, allowed: Bools) -> Matches | None:
        """Align and read each candidate as one of its `allowed` codes, (N, codes). Poor matches are dropped."""
        allowed = allowed.repeat(4, axis=1)
        settled: list[tuple[Floats, Floats, Ints, Bools]] = []
        least = self._lighting.min_correlations
        for steps, (before, after) in enumerate(zip_longest(least, least[1:])):
            # The first step is a rough one, and most of what is no tag is dropped before it.
            sample = sample_smoothly if steps else sample_patches
            patches = self._lighting.prepared(sample(grey, image_from_tag, self._span).astype(np.float32, copy=False))
            guess, correlation = self._likeliest(patches, allowed)
            kept = np.flatnonzero(correlation >= before)
            if not len(kept):
                break
            image_from_tag, allowed, guess = image_from_tag[kept], allowed[kept], guess[kept]
            differences = self._lighting.levelled(patches[kept], guess) - self._templates[guess]
            if after is None:
                settled.append((image_from_tag, differences, guess, allowed))
                break
            step = self._alignment(differences, guess)
            image_from_tag = image_from_tag + image_from_tag[:, :, :2] @ step.clip(-MAX_STEP, MAX_STEP)
            done = ((np.abs(step) @ self._corner).max(axis=1) < CONVERGED) & (correlation[kept] >= after)
            if steps and done.any():
                remaining = self._after_step(differences[done], guess[done], step[done])
                settled.append((image_from_tag[done], remaining, guess[done], allowed[done]))
                if done.all():
                    break
                image_from_tag, allowed = image_from_tag[~done], allowed[~done]
        return self._judged(*map(np.concatenate, zip(*settled, strict=True))) if settled else None

    def _likeliest(self, patches: Floats, allowed: Bools) -> tuple[Ints, Floats]:
        """Return the allowed template that is most like each patch, (N,), and its correlation with the patch, (N,)."""
        flat = patches.reshape(len(patches), self._basis.shape[0])
        guess = np.where(allowed, flat @ self._basis @ self._coefficients, -np.inf).argmax(axis=1)
        flat = flat - flat.sum(axis=1, keepdims=True) / flat.shape[1]
        return guess, row_dots(flat, self._unit_templates[guess]) / np.sqrt(row_dots(flat, flat) + 1e-12)

    def _alignment(self, differences: Floats, guess: Ints) -> Floats:
        """Return one robust Gauss-Newton step, (N, 2, 3): how far each point of a tag should move, in its own frame.

        Each unknown acts as a slope of the template times x, y or 1, so the normal equations are made of a few weighted
        moments. A seventh unknown takes up the spread of ink or of light, and three more a margin that was cut askew.
        """
        count, kinds, samples = len(guess), *self._effects.shape[1:]
        errors, effects = differences.reshape(count, 1, samples), self._effects[guess]
        weighted = effects * (OUTLIER**2 / (OUTLIER**2 + np.square(errors)))
        moments = np.empty((kinds, count, kinds, 9), dtype=np.float32)
        for kind in range(kinds):
            products = (weighted[:, kind, None] * effects[:, kind:]).reshape(-1, samples)
            moments[kind, :, kind:] = (products @ _monomials(self._span)).reshape(count, -1, 9)
        pull = ((weighted * errors).reshape(-1, samples) @ grid(self._span).T).reshape(count, -1, 1)
        used, one, other, monomial = _unknowns(kinds)
        system = moments[one, :, other, monomial].T + np.eye(len(used))
        return -np.linalg.solve(system, pull[:, used])[:, :6].reshape(-1, 2, 3)

    def _after_step(self, differences: Floats, guess: Ints, step: Floats) -> Floats:
        """Predict the differences after a small step, which saves sampling the picture again."""
        shifts = step.astype(np.float32) @ grid(self._span)
        change = np.einsum("ikj,ikj->ij", shifts, self._effects[guess, :2])
        return np.asarray(differences + change.reshape(differences.shape))

    def _judged(self, image_from_tag: Floats, differences: Floats, guess: Ints, allowed: Bools) -> Matches:
        count, patterns = len(guess), self._patterns[guess]
        rows = np.arange(count)
        bits = np.clip(patterns + cell_errors(differences), 0, 1)[:, 2:-2, 2:-2].reshape(count, -1)
        # The squared distance to each code of the dictionary, less what is the same for them all.
        distances = (1 - 2 * bits) @ self._all_bits.T
        ours = distances.reshape(count, -1, 4)[:, self.codes].reshape(count, -1)
        own = ours[rows, guess]
        ours[rows, guess] = np.inf
        lead, behind = np.where(allowed, ours, np.inf).min(axis=1) - own, own - distances.min(axis=1)
        code, turns = np.divmod(guess, 4)
        return Matches(
            self.codes[code],
            adjusted(image_from_tag, rotations(-turns * np.pi / 2)),
            judge(differences, patterns, lead, behind, self._appearance.max_rms_error),
            misfits(differences, self._templates[guess]) / self._max_misfits[code],
            np.full(count, self._appearance.edge_error),
        )


def _framed(bits: Floats) -> Floats:
    """Put a black border and a white margin round codes, (N, rows, columns)."""
    ring = (0, 0), (1, 1), (1, 1)
    return np.pad(np.pad(bits, ring), ring, constant_values=1)


@cache
def _basis(appearance: Appearance, cells: int) -> Floats:
    """Return orthonormal columns, (S * S, bits + 1), that span the templates, so that codes are compared cheaply.

    A template is that of a black square plus one part for each white bit. With overexposure that is only nearly so.
    """
    side = cells - 2
    single_bits = np.eye(side**2 + 1, side**2, dtype=np.float32).reshape(-1, side, side)
    templates = appearance.lighting(appearance.templates(_framed(single_bits))[0]).templates
    return np.asarray(np.linalg.qr(_unit(templates).T)[0])


@cache
def _unknowns(kinds: int) -> tuple[Ints, Ints, Ints, Ints]:
    """Return which terms, numbered 3 * effect + (x, y or 1), are solved for, (U,).

    Return also the two effects and the monomial whose moment is each entry of the normal equations, (U, U).
    """
    used = np.array([*range(6), *range(8, 3 * kinds)])
    effect, term = np.divmod(used, 3)
    return used, np.minimum.outer(effect, effect), np.maximum.outer(effect, effect), np.add.outer(3 * term, term)


def _unit(patches: Floats) -> Floats:
    """Flatten patches, (N, S, S), into rows with zero mean and unit length."""
    flat = patches.reshape(len(patches), -1)
    flat = flat - flat.mean(axis=1, keepdims=True)
    return np.asarray(flat / np.sqrt(row_dots(flat, flat) + 1e-12)[:, None])


@cache
def _monomials(span: int) -> Floats:
    return np.ascontiguousarray((grid(span)[:, None] * grid(span)).reshape(9, -1).T)
