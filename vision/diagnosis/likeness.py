"""Fits a model of a spoilt print to a tag that does not read, to learn whether it is there and what spoils it."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import product, starmap
from typing import NamedTuple

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import erf

from engine.table.arrays import Floats
from vision.diagnosis.light import USUAL_INK, Light, even_light, split_light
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
EDGE_ALLOWANCE = 0.7
SHADOWED_CODE_MATCH, STRAY_CELLS = 0.85, 1
"""In a shadow the code may match less well, and this many of its cells may differ."""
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
    smear: float = 0
    """How far the tag moved across the picture while it was taken."""
    degrees: float = 0
    """The direction of that movement."""


BLURS, EXPOSURES = (0.1, 0.2, 0.3, 0.4, 0.5, 0.65, 0.8), (0, 1, 3, 8, 20)
DIRECTIONS = np.arange(0, 180, 22.5).tolist()
LOOKS = [
    *starmap(Look, product(BLURS, [1.3], [0, 0.6], EXPOSURES)),
    *starmap(Look, product(BLURS[:4], [0.7, 0.45], [0], EXPOSURES[:2])),
    # A black mat can be darker than ink that has a sheen.
    *starmap(Look, product(BLURS[:4], [0.7, 0.45], [-0.3, -0.6])),
    # Blurred and with no margin, a code would look like any pale spot.
    *starmap(Look, product(BLURS[:3], [0.2, 0], [0, 0.35], EXPOSURES[:2])),
    *starmap(Look, product([0.1], [1.3], [0.3], EXPOSURES[:2], [0.6, 0.9], DIRECTIONS)),
    *starmap(Look, product([0.2], [1.3], [0.3], EXPOSURES[:2], [1.2, 1.7, 2.3, 3], DIRECTIONS)),
]
IS_BURNT, IS_SMEARED = np.array([(look.exposure > 1, look.smear > 0) for look in LOOKS]).T
SMEAR_PENALTY = 1.25
"""A smear is believed only if it fits this many times better than any even blur."""
ROUGH_LOOKS = (
    Look(0.5),
    Look(0.3, margin=0.5),
    Look(0.25, margin=0.6, mat=-0.4),
    Look(0.3, margin=0),
    Look(0.35, exposure=8),
)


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
    is_shadowed: bool
    """Whether the edge of a shadow crosses it. `ink` and `paper` are then those of the brighter side."""

    @property
    def cell(self) -> float:
        """The pixels across a cell."""
        return float(cell_pixels(self.image_from_tag[None])[0])


class Modeller:
    def __init__(self, grey: Image, dictionary: str) -> None:
        self._grey, self._dictionary, self._bits = grey, dictionary, code_bits(dictionary)
        self.cells: int = self._bits.shape[-1] + 2

    def guesses(self, places: Floats, codes: Sequence[int], turns: Floats = ANY_TURN) -> list[Guess]:
        """Find the code that fits best near each place, (N, 2, 3), and return those that fit at all, the best first."""
        span, bits = self.cells + 2, self._bits[list(codes)].reshape(-1, *self._bits.shape[2:])
        middles = np.s_[..., PER_CELL // 2 :: PER_CELL, PER_CELL // 2 :: PER_CELL]
        pictures = np.concatenate([_drawn(bits, look)[middles] for look in ROUGH_LOOKS])
        templates, local_templates = _unit(pictures), _unit(_local_contrast(pictures[: len(bits)] + USUAL_INK))
        found, side = [], (span - 1) * PER_CELL + 1
        for place in places:
            turned = adjusted(np.repeat(place[None], len(turns), axis=0), rotations(turns))
            patches = sample_smoothly(self._grey, turned, span + 2 * REACH)[:, 1:-1, 1:-1]
            windows = sliding_window_view(patches, (side, side), axis=(1, 2))[:, ::2, ::2, ::PER_CELL, ::PER_CELL]
            seen = windows.reshape(-1, span, span)
            by_look = (_unit(seen) @ templates.T).reshape(len(seen), len(ROUGH_LOOKS), -1)
            matches = np.maximum(by_look.max(axis=1), _unit(_local_contrast(seen + 4)) @ local_templates.T)
            if (match := float(matches.max())) >= MIN_ROUGH_MATCH:
                window, template = divmod(int(matches.argmax()), len(bits))
                turn, row, column = map(int, np.unravel_index(window, windows.shape[:3]))
                (code, quarters), look = divmod(template, 4), by_look[window, :, template].argmax()
                shift = np.array([[column, row]]) * 2 / PER_CELL - REACH
                upright = adjusted(turned[[turn]], rotations(np.array([-quarters * np.pi / 2])), shift)[0]
                found.append(Guess(match, codes[code], upright, ROUGH_LOOKS[look]))
        return sorted(found, key=lambda guess: -guess.match)

    def likeness(self, guess: Guess) -> Likeness | None:
        """Fit the model closely. Return None if this is something else, or if anything covers part of it."""
        return self._fitted(guess, even_light) or self._fitted(guess, split_light)

    def _fitted(self, guess: Guess, light_on: Callable[[Floats, Floats], Light | None]) -> Likeness | None:
        """Fit the place, the light and the look in turn."""
        place, bits = guess.image_from_tag, self._bits[guess.code, :1]
        picture, pictures = _drawn(bits, guess.look)[0], _in_every_look(self._dictionary, guess.code)
        templates = _unit(pictures)
        if (light := light_on(self.patch(place), picture)) is None:
            return None
        for step in range(4):
            # The look comes first, as aligning with too wide a margin would shrink the tag.
            place = self._aligned(place, light.on(picture)) if step else place
            patch = self.patch(place)
            errors = 1 - templates @ _unit(light.levelled(patch)[None])[0]
            errors[IS_SMEARED] *= SMEAR_PENALTY
            if np.percentile(patch, 85) < BURNT_OUT:
                errors[IS_BURNT] = np.inf
            look, picture = LOOKS[errors.argmin()], pictures[errors.argmin()]
            if (step and errors.min() > 1 - MIN_ROUGH_MATCH) or (light := light_on(patch, picture)) is None:
                return None
        levelled = light.levelled(patch)
        if light.edge is not None:
            # Few shadows have just the shape that was fitted, so what lies along the edge counts for less.
            levelled += EDGE_ALLOWANCE * light.edge * (picture - levelled)
        match, code = _correlation(levelled, picture), np.s_[PER_CELL + 1 : -PER_CELL - 1, PER_CELL + 1 : -PER_CELL - 1]
        distortion = np.linalg.solve(guess.image_from_tag[:, :2], place[:, :2]) - np.eye(2)
        least, strays = (MIN_CODE_MATCH, 0) if light.edge is None else (SHADOWED_CODE_MATCH, STRAY_CELLS)
        if match < MIN_MATCH or _correlation(levelled[code], picture[code]) < least:
            return None
        if np.abs(distortion).max() > MAX_DISTORTION or self._is_covered(levelled, picture, strays):
            return None
        ink, paper = float(light.ink.max()), float((light.ink + light.contrast).max())
        if not -OVERSHOOT < ink < paper < 255 + OVERSHOOT or self._best_code(levelled, look) != guess.code:
            return None
        return Likeness(guess.code, place, look, ink, paper, match, is_shadowed=light.edge is not None)

    def patch(self, image_from_tag: Floats) -> Floats:
        """Sample a tag and one cell round it, (S, S)."""
        return np.asarray(sample_smoothly(self._grey, image_from_tag[None], self.cells + 2)[0])

    def _is_covered(self, levelled: Floats, picture: Floats, strays: int) -> bool:
        is_wrong = np.abs(cell_means(levelled - picture)) > MAX_CELL_ERROR * np.ptp(picture)
        return bool(is_wrong[1:-1, 1:-1].sum() > strays or is_wrong.sum() > MAX_COVERED_MARGIN * (4 * self.cells + 4))

    def _aligned(self, place: Floats, picture: Floats) -> Floats:
        surroundings = sample_smoothly(self._grey, place[None], self.cells + 4)[0]
        start = np.array([[1, 0, PER_CELL], [0, 1, PER_CELL]], dtype=np.float32)
        until = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 1e-3
        everywhere = np.ones(surroundings.shape, dtype=np.uint8)
        try:
            # The default smoothing would mix the mat into the margin of the surroundings, but not of the picture.
            _, warp = cv2.findTransformECC(picture, surroundings, start, cv2.MOTION_AFFINE, until, everywhere, 1)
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


def _local_contrast(cells: Floats) -> Floats:
    """Compare each cell, (N, span, span), with its neighbours. A shadow changes that only along its edge."""
    along = np.arange(cells.shape[-1], dtype=np.float32)
    weights = np.exp(-np.square(along[:, None] - along) / 2)
    weights /= weights.sum(axis=1, keepdims=True)
    light = np.log(cells)
    return np.asarray(light - weights @ light @ weights.T)


@lru_cache(maxsize=4)
def _in_every_look(dictionary: str, code: int) -> Floats:
    """Draw one code in each of the `LOOKS`, (looks, S, S)."""
    return np.concatenate([_drawn(code_bits(dictionary)[code, :1], look) for look in LOOKS])


def _drawn(bits: Floats, look: Look) -> Floats:
    """Draw codes, (N, rows, columns), with their borders and one cell round those, (N, S, S)."""
    spread = _spread(bits.shape[-1] + 2, look.blur, look.margin)
    pattern = np.ones((len(bits), len(spread.T), len(spread.T)), dtype=np.float32)
    pattern[:, 1:-1, 1:-1] = 0
    pattern[:, 2:-2, 2:-2] = bits
    light = spread @ (pattern - look.mat) @ spread.T + look.mat
    if look.smear:
        streak = _streak(look.smear, look.degrees)
        light = np.stack([cv2.filter2D(each, -1, streak, borderType=cv2.BORDER_REPLICATE) for each in light])
    if look.exposure:
        black = (look.exposure * INK) ** (1 / GAMMA)
        light = (np.clip(look.exposure * (light + INK), 0, 1) ** (1 / GAMMA) - black) / (1 - black)
    return np.asarray(light, dtype=np.float32)


@cache
def _spread(cells: int, blur: float, margin: float) -> Floats:
    """Return how much of the margin and of each cell reaches each sample, (S, cells + 2)."""
    edges = np.array([-margin, *range(cells + 1), cells + margin]) - cells / 2
    return np.asarray(-np.diff(erf((sample_offsets(cells + 2)[:, None] - edges) / blur / np.sqrt(2)) / 2), np.float32)


@cache
def _streak(cells: float, degrees: float) -> Floats:
    """Return the kernel that smears a patch along a line."""
    half, angle = cells * PER_CELL / 2, np.radians(degrees)
    along, samples = np.linspace(-half, half, 25)[:, None], np.arange(-np.ceil(half), np.ceil(half) + 1)
    rows, columns = ((1 - np.abs(samples - along * each)).clip(0) for each in (np.sin(angle), np.cos(angle)))
    return np.asarray(rows.T @ columns / len(along), dtype=np.float32)


def _correlation(one: Floats, other: Floats) -> float:
    return float(np.prod(_unit(np.stack([one, other])), axis=0).sum())


def _unit(patches: Floats) -> Floats:
    flat = patches.reshape(len(patches), -1)
    flat = flat - flat.mean(axis=1, keepdims=True)
    return np.asarray(flat / (np.linalg.norm(flat, axis=1, keepdims=True) + 1e-6))
