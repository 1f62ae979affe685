"""Decides how far to believe that an aligned patch shows a code."""

from functools import cache
from typing import NamedTuple

import numpy as np

from engine.table.arrays import Bools, Floats, Ints
from vision.reading.patches import PER_CELL, row_dots

WRONG_CELL = 0.45
"""A cell is wrong when it differs by this much, on a scale where ink to paper is 1."""
BORDER_HIDDEN, MARGIN_HIDDEN, BITS_HIDDEN = 0.2, 0.4, 1 / 8
"""The shares that may be wrong in a plausible tag."""
PLAUSIBLE_RESIDUAL, SURE_RESIDUAL = 0.2, 0.16
MAX_UNKNOWN_CODE_LEAD = 0.4
"""A code from outside the kit may fit better by no more than this many bits."""
ROUGHNESS_PER_BIT, MAX_ROUGHNESS = 0.04, 0.2
STRONG_EDGE = 0.6
"""Edges that rise by more than this over two samples count much the same."""


class Verdicts(NamedTuple):
    wrong_bits: Ints
    residual: Floats
    """The median difference from the code's template. Every field has the shape (N,)."""
    rms_error: Floats
    """The root mean square of that difference, which also responds to a small thing in the way."""
    plausible: Bools
    sure: Bools
    sure_without_kit: Bools
    """Whether the reading is sure even with no kit and no size to go by."""


def cell_errors(differences: Floats) -> Floats:
    """Average the differences of samples, (N, S, S), over each cell, (N, cells, cells), favouring its middle."""
    middles = _cell_middles(differences.shape[-1] // PER_CELL)
    return np.asarray(middles @ differences @ middles.T)


def judge(differences: Floats, patterns: Floats, lead: Floats, behind: Floats, max_rms_error: float) -> Verdicts:
    """Judge each patch by its differences, (N, S, S), from the template of its pattern, (N, cells, cells).

    `lead`, (N,), is the bits by which the code beats the others allowed, and `behind` those by which it trails any.
    """
    errors, cells = cell_errors(differences), patterns.shape[-1] - 2
    wrong = np.abs(np.clip(patterns + errors, 0, 1) - patterns) > WRONG_CELL
    in_all, in_square, in_code = (
        wrong[:, ring : cells + 2 - ring, ring : cells + 2 - ring].sum(axis=(1, 2)) for ring in range(3)
    )
    in_border, in_margin = in_square - in_code, in_all - in_square
    sizes = np.abs(differences).reshape(len(differences), -1)
    residual, rms_error = np.sort(sizes)[:, sizes.shape[1] // 2], np.sqrt(np.square(np.minimum(sizes, 1)).mean(axis=1))

    plausible = (in_border <= BORDER_HIDDEN * (4 * cells - 4)) & (in_margin <= MARGIN_HIDDEN * (4 * cells + 4))
    plausible &= in_code <= BITS_HIDDEN * (cells - 2) ** 2
    plausible &= (residual <= PLAUSIBLE_RESIDUAL) & (behind < MAX_UNKNOWN_CODE_LEAD)
    # Whatever hides a bit has to reach in across the margin. Wrong bits in a clean frame are another code.
    plausible &= (in_code == 0) | (in_border + in_margin > 0)
    sure = plausible & (in_code == 0) & (residual <= SURE_RESIDUAL) & (lead >= 1) & (rms_error <= max_rms_error)
    # The fewer bits in which a code differs from the others, the more exactly a lone tag must match.
    roughness = np.sqrt(np.square(errors[:, 1:-1, 1:-1]).mean(axis=(1, 2)))
    is_exact = roughness <= np.minimum(ROUGHNESS_PER_BIT * lead, MAX_ROUGHNESS)
    sure_without_kit = plausible & (in_code <= lead / 4) & (in_border <= 1) & is_exact
    return Verdicts(in_code, residual, rms_error, plausible, sure, sure_without_kit)


def misfits(differences: Floats, templates: Floats) -> Floats:
    """Say how far the edges of each patch's code differ from its template's, (N,): 0 if not at all, 1 if unrelated.

    The cells of a letter or a grate may average out the same as a code's, but its edges run elsewhere. Light and blur
    change little but the edges' strength, so that counts for little, and the margin, often cut or covered, for nothing.
    """
    inset = 2 * PER_CELL - 2
    patches = np.stack([np.clip(templates + differences, 0, 1), templates])[..., inset:-inset, inset:-inset]
    dx, dy = patches[..., 1:-1, 2:] - patches[..., 1:-1, :-2], patches[..., 2:, 1:-1] - patches[..., :-2, 1:-1]
    seen, drawn = (np.stack([dx, dy], axis=2) / np.sqrt(dx * dx + dy * dy + STRONG_EDGE**2)[:, :, None]).reshape(
        2, len(templates), -1
    )
    alike = row_dots(seen, drawn) / np.sqrt(row_dots(seen, seen) * row_dots(drawn, drawn) + 1e-12)
    return np.asarray(np.sqrt(np.maximum(1 - alike, 0)))


@cache
def _cell_middles(span: int) -> Floats:
    weights = np.hanning(PER_CELL + 2)[1:-1] ** 2
    return np.kron(np.eye(span), weights / weights.sum()).astype(np.float32)
