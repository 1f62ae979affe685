"""Keeps track of the buildings whose typed heights are in doubt, and offers the right ones."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from calibration.error_map import STANDARD_ERRORS
from calibration.estimation import PoseEstimate
from engine.table.features import SAME_LEVEL
from engine.table.pieces import MAX_UNCERTAINTY
from vision.kit import KitFigure, KitTerrain
from vision.locating.fitting import Fit
from vision.locating.heights import Rise, Standing, rises_of
from vision.observations import MiniatureObservation, TerrainObservation
from vision.tracking.tracked_piece import TrackedPiece

LEAST_ERROR = 0.2
"""A height that is out by fewer inches than this is left alone."""
TO_OFFER, TO_DOUBT = 2.5, 1.5
"""The standard errors by which a height must differ to be offered, and to be doubted or to stay on offer."""


class HeightOffer(NamedTuple):
    piece: KitTerrain
    height: float
    """The height that it seems to have."""

    def __str__(self) -> str:
        return f'{self.piece.label} looks {self.height:g}" high, and the kit says {self.piece.height:g}"'


class HeightCheck:
    def __init__(self, confirmed: Mapping[str, float]) -> None:
        """`confirmed` has the heights, by id, that the player has said are right."""
        self._confirmed = confirmed
        self.offers: dict[str, HeightOffer] = {}
        self._telling: dict[int, Fit] = {}
        """The fits of the terrain and of what is on it, by identity. Moves on the ground need no new check."""
        self._buildings: dict[TrackedPiece, str | None] = {}
        self._place_errors: dict[TrackedPiece, float] = {}

    def update(self, pieces: Sequence[TrackedPiece], estimate: PoseEstimate) -> None:
        """Compare the buildings' heights with the sizes of the tags that are at rest on them."""
        at_rest = {each: fit for each in pieces if each.track.is_at_rest and (fit := each.location.fit)}
        telling = {id(fit): fit for each, fit in at_rest.items() if each.support or fit.z > SAME_LEVEL}
        if telling.keys() == self._telling.keys():
            return
        self._telling = telling
        # Only what stands on the table is measured, as a piece on top of another shares that one's error.
        grounded = ((each, each.piece) for each, fit in at_rest.items() if fit.z <= SAME_LEVEL)
        buildings = {each: piece for each, piece in grounded if isinstance(piece, KitTerrain) and self._is_open(piece)}
        standing = {each: _standing(each, fit, buildings) for each, fit in at_rest.items()}
        self._buildings = {tracked: each.building for tracked, each in standing.items()}
        rises = rises_of(list(standing.values()), estimate)
        doubted = {name: rise for name, rise in rises.items() if abs(rise.inches) > TO_DOUBT * rise.sigma}
        self.offers = {offer.piece.id: offer for offer in self._offers(list(buildings.values()), doubted)}
        # Where one height was guessed the rest may have been, so each is then trusted only as far as it is measured.
        suspect = rises if self.offers else doubted
        self._place_errors = {
            tracked: _place_error(each.fit, rise)
            for tracked, each in standing.items()
            if (rise := suspect.get(each.building or ""))
        }

    def observation_of(self, tracked: TrackedPiece) -> MiniatureObservation | TerrainObservation | None:
        """Return a piece's observation, less certain if its place was worked out from a doubtful height."""
        seen = tracked.observation
        if seen is None or tracked not in self._place_errors:
            return seen
        uncertainty = math.hypot(seen.uncertainty or 0, self._place_errors[tracked])
        return replace(seen, uncertainty=round(min(uncertainty, MAX_UNCERTAINTY), 3))

    def one_offer_explains(self, pieces: Iterable[TrackedPiece]) -> bool:
        """Say whether these pieces are all on one building, or are that building, and a height is offered for it."""
        buildings = set(map(self._buildings.get, pieces))
        return len(buildings) == 1 and buildings.pop() in self.offers

    def _is_open(self, piece: KitTerrain) -> bool:
        return piece.has_a_level_top and self._confirmed.get(piece.id) != piece.height

    def _offers(self, buildings: Sequence[KitTerrain], doubted: Mapping[str, Rise]) -> Iterator[HeightOffer]:
        for piece in (each for each in buildings if each.id in doubted):
            (inches, sigma), before = doubted[piece.id], self.offers.get(piece.id)
            height = round(piece.height + inches, 1)
            if before and abs(before.height - height) < LEAST_ERROR:
                yield before
            elif abs(inches) > max(LEAST_ERROR, TO_OFFER * sigma) and height > piece.least_height:
                yield HeightOffer(piece, height)


def _place_error(fit: Fit, rise: Rise) -> float:
    """Return the inches by which a piece may be out, as its tags were taken to be at the typed height."""
    slant = abs(sum(pair.rectified.centre for pair in fit.pairs)) / len(fit.pairs)
    return (abs(rise.inches) + STANDARD_ERRORS * rise.sigma) * slant


def _standing(tracked: TrackedPiece, fit: Fit, buildings: Mapping[TrackedPiece, KitTerrain]) -> Standing:
    if isinstance(tracked.piece, KitFigure):
        under = (each.piece.id for each in buildings if each.support and each.support.has_on_top(fit))
        return Standing(fit, next(under, None))
    return Standing(fit, tracked.piece.id if tracked in buildings else None, tracked.piece.height - SAME_LEVEL)
