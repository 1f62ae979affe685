"""Fits a model of a spoilt print to a tag that does not read, to learn whether it is there and what spoils it."""

from collections.abc import Sequence
from functools import cache
from itertools import product, starmap
from typing import NamedTuple

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import erf

from engine.table.arrays import Floats
from vision.frames import Image
from vision.reading.appearances import BURNT_OUT
from vision.reading.codes import code_bits
from vision.reading.patches import PER_CELL, adjusted, cell_pixels, rotations, sample_offsets, sample_smoothly

GAMMA, INK = 2.2, 0.01
REACH = 2
"""A tag is looked for this many cells each way."""
ANY_TURN = np.radians(np.arange(0, 90, 15))
MIN_ROUGH_MATCH, MIN_MATCH, MIN_CODE_MATCH = 0.6, 0.88, 0.9
"""The least correlations: before the fit, after it, and inside the black square alone."""
MAX_CELL_ERROR = 0.3
"""A cell that differs from the model by more than this, where ink to paper is 1, has something over it."""
MAX_COVERED_MARGIN = 0.25
MAX_DISTORTION = 0.25
OVERSHOOT = 50
"""The fitted ink and paper may lie this far beyond the range of a pixel."""


class Look(NamedTuple):
    """One way in which a print can look. Lengths are in cells."""

    blur: float
    margin: float = 1.3
    mat: float = 0
    """The brightness beyond the margin, where paper is 1."""
    exposure: float = 0
    """How many times too bright the paper is. With 0, the blur came after the camera's tone curve."""


BLURS, EXPOSURES = (0.1, 0.2, 0.3, 0.4, 0.5, 0.65, 0.8), (0, 1, 3, 8, 20)
LOOKS = [
    *starmap(Look, product(BLURS, [1.3], [0, 0.6], EXPOSURES)),
    *starmap(Look, product(BLURS[:4], [0.7, 0.45], [0], EXPOSURES[:2])),
    # Blurred and with no margin, a code would look like any pale spot.
    *starmap(Look, product(BLURS[:3], [0.2, 0], [0, 0.35], EXPOSURES[:2])),
]
ROUGH_LOOKS = Look(0.5), Look(0.3, margin=0.5), Look(0.3, margin=0), Look(0.35, exposure=8)


class Guess(NamedTuple):
    match: float
    code: int
    image_from_tag: Floats
    """The transform, (2, 3), turned so that the code is upright."""
    look: Look


class Likeness(NamedTuple):
    """A tag that is all in view, and how it looks."""

    code: int
    image_from_tag: Floats
    look: Look
    ink: float
    paper: float
    match: float

    @property
    def cell(self) -> float:
        """The pixels across a cell."""
        return float(cell_pixels(self.image_from_tag[None])[0])


class Modeller:
    def __init__(self, grey: Image, dictionary: str) -> None:
        self._grey, self._bits = grey, code_bits(dictionary)
        self.cells: int = self._bits.shape[-1] + 2

    def guesses(self, places: Floats, codes: Sequence[int], turns: Floats = ANY_TURN) -> list[Guess]:
        """Find the code that fits best near each place, (N, 2, 3), and return those that fit at all, the best first."""
        span, bits = self.cells + 2, self._bits[list(codes)].reshape(-1, *self._bits.shape[2:])
        middles = np.s_[..., PER_CELL // 2 :: PER_CELL, PER_CELL // 2 :: PER_CELL]
        templates = _unit(np.concatenate([_drawn(bits, look)[middles] for look in ROUGH_LOOKS]))
        found, side = [], (span - 1) * PER_CELL + 1
        for place in places:
            turned = adjusted(np.repeat(place[None], len(turns), axis=0), rotations(turns))
            patches = sample_smoothly(self._grey, turned, span + 2 * REACH)[:, 1:-1, 1:-1]
            windows = sliding_window_view(patches, (side, side), axis=(1, 2))[:, ::2, ::2, ::PER_CELL, ::PER_CELL]
            matches = (_unit(windows.reshape(-1, span, span)) @ templates.T).ravel()
            if matches[best := matches.argmax()] >= MIN_ROUGH_MATCH:
                shape = *windows.shape[:3], len(ROUGH_LOOKS), len(codes), 4
                turn, row, column, look, code, quarters = map(int, np.unravel_index(best, shape))
                shift = np.array([[column, row]]) * 2 / PER_CELL - REACH
                upright = adjusted(turned[[turn]], rotations(np.array([-quarters * np.pi / 2])), shift)[0]
                found.append(Guess(float(matches[best]), codes[code], upright, ROUGH_LOOKS[look]))
        return sorted(found, key=lambda guess: -guess.match)

    def likeness(self, guess: Guess) -> Likeness | None:
        """Fit the model closely. Return None if this is something else, or if anything covers part of it."""
        bits, place = self._bits[guess.code, :1], guess.image_from_tag
        pictures = np.concatenate([_drawn(bits, look) for look in LOOKS])
        picture, templates = _drawn(bits, guess.look)[0], _unit(pictures)
        is_burnt = np.array([look.exposure > 1 for look in LOOKS])
        for _ in range(3):
            place = self._aligned(place, picture)
            patch = self.patch(place)
            matches = templates @ _unit(patch[None])[0]
            if np.percentile(patch, 85) < BURNT_OUT:
                matches[is_burnt] = -1
            look, picture = LOOKS[matches.argmax()], pictures[matches.argmax()]
        distortion = np.linalg.solve(guess.image_from_tag[:, :2], place[:, :2]) - np.eye(2)
        if matches.max() < MIN_MATCH or np.abs(distortion).max() > MAX_DISTORTION:
            return None
        code = np.s_[PER_CELL + 1 : -PER_CELL - 1, PER_CELL + 1 : -PER_CELL - 1]
        if np.prod(_unit(np.stack([patch[code], picture[code]])), axis=0).sum() < MIN_CODE_MATCH:
            return None
        contrast, ink = np.polyfit(picture.ravel(), patch.ravel(), 1)
        is_wrong = np.abs(cell_means((patch - ink) / contrast - picture)) > MAX_CELL_ERROR * np.ptp(picture)
        if is_wrong[1:-1, 1:-1].any() or is_wrong.sum() > MAX_COVERED_MARGIN * (4 * self.cells + 4):
            return None
        if not -OVERSHOOT < ink < ink + contrast < 255 + OVERSHOOT or self._best_code(patch, look) != guess.code:
            return None
        return Likeness(guess.code, place, look, float(ink), float(ink + contrast), float(matches.max()))

    def patch(self, image_from_tag: Floats) -> Floats:
        """Sample a tag and one cell round it, (S, S)."""
        return np.asarray(sample_smoothly(self._grey, image_from_tag[None], self.cells + 2)[0])

    def _aligned(self, place: Floats, picture: Floats) -> Floats:
        surroundings = sample_smoothly(self._grey, place[None], self.cells + 4)[0]
        start = np.array([[1, 0, PER_CELL], [0, 1, PER_CELL]], dtype=np.float32)
        until = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 1e-3
        try:
            _, warp = cv2.findTransformECC(picture, surroundings, start, cv2.MOTION_AFFINE, until)
        except cv2.error:
            return place
        middle = np.full(2, (len(picture) - 1) / 2)
        shift = (warp[:, :2] @ middle + warp[:, 2] - middle) / PER_CELL - 1
        return np.asarray(adjusted(place[None], np.asarray(warp[None, :, :2], dtype=float), shift[None])[0])

    def _best_code(self, patch: Floats, look: Look) -> int | None:
        """Return the code of the whole dictionary that fits best, or None if a mirrored one fits better."""
        templates = _unit(cell_means(_drawn(self._bits.reshape(-1, *self._bits.shape[2:]), look)))
        plain, mirrored = _unit(cell_means(np.stack([patch, patch.T]))) @ templates.T
        return None if mirrored.max() > plain.max() + 0.02 else int(plain.argmax()) // 4


def cell_means(patches: Floats) -> Floats:
    """Average patches, (..., S, S), over each cell."""
    means = np.repeat(np.eye(patches.shape[-1] // PER_CELL, dtype=np.float32), PER_CELL, axis=1) / PER_CELL
    return np.asarray(means @ patches @ means.T)


def _drawn(bits: Floats, look: Look) -> Floats:
    """Draw codes, (N, rows, columns), with their borders and one cell round those, (N, S, S)."""
    spread = _spread(bits.shape[-1] + 2, look.blur, look.margin)
    pattern = np.ones((len(bits), len(spread.T), len(spread.T)), dtype=np.float32)
    pattern[:, 1:-1, 1:-1] = 0
    pattern[:, 2:-2, 2:-2] = bits
    light = spread @ (pattern - look.mat) @ spread.T + look.mat
    if look.exposure:
        black = (look.exposure * INK) ** (1 / GAMMA)
        light = (np.clip(look.exposure * (light + INK), 0, 1) ** (1 / GAMMA) - black) / (1 - black)
    return np.asarray(light, dtype=np.float32)


@cache
def _spread(cells: int, blur: float, margin: float) -> Floats:
    """Return how much of the margin and of each cell reaches each sample, (S, cells + 2)."""
    edges = np.array([-margin, *range(cells + 1), cells + margin]) - cells / 2
    return np.asarray(-np.diff(erf((sample_offsets(cells + 2)[:, None] - edges) / blur / np.sqrt(2)) / 2), np.float32)


def _unit(patches: Floats) -> Floats:
    flat = patches.reshape(len(patches), -1)
    flat = flat - flat.mean(axis=1, keepdims=True)
    return np.asarray(flat / (np.linalg.norm(flat, axis=1, keepdims=True) + 1e-6))
