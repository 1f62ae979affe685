"""Tracks all the tagged pieces of a kit, and gathers their observations."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache

import shapely

from calibration.surveying import Survey
from engine.table.terrain import Terrain
from vision.frames import Image
from vision.kit import Kit
from vision.locating.fitting import Glimpse, glimpses_of
from vision.locating.locator import CLEAN, Finding
from vision.locating.supports import Support
from vision.observations import MiniatureObservation, Observations, Presence, TerrainObservation
from vision.tracking.lookout import Lookout
from vision.tracking.watched import Watched

MISJUDGED = 0.12
"""This share of the pieces may be off their level, in hands or on untagged terrain, without a warning."""
MIN_MISJUDGING = 0.3


class Roster:
    def __init__(self, kit: Kit, fixtures: Sequence[Support] = ()) -> None:
        self.observations = Observations(kit.size)
        self.fixtures, self._is_refurnished = list(fixtures), False
        """The terrain that has no tags, where the player says that it is."""
        self._tagged = {piece.id for piece in kit.terrain if piece.tags}
        self._figures = [Watched(figure, kit.size) for figure in kit.figures if figure.tags]
        self._terrain = [Watched(piece, kit.size) for piece in kit.terrain if piece.tags]
        areas = {piece.id: shapely.Polygon(piece.outline).area for piece in kit.terrain}
        # Small pieces may stand on large ones, so the large are placed first.
        self._largest_first = sorted(self._terrain, key=lambda watched: -areas[watched.piece.id])

    @property
    def findings(self) -> list[Finding]:
        return [watched.finding for watched in (*self._terrain, *self._figures)]

    def furnish(self, terrain: Sequence[Terrain]) -> None:
        untagged = [piece for piece in terrain if piece.id not in self._tagged]
        if untagged != [support.feature.piece for support in self.fixtures]:
            self.fixtures, self._is_refurnished = [Support(piece, 0) for piece in untagged], True

    def update(self, codes: Collection[int], now: float | None, lookout: Lookout, survey: Survey) -> None:
        """Locate the pieces whose `codes` have new detections, and advance every piece's track to `now`."""

        @cache
        def glimpses() -> dict[int, list[Glimpse]]:
            by_code = defaultdict(list)
            for glimpse in glimpses_of(lookout.sightings, survey):
                by_code[glimpse.sighting.tag].append(glimpse)
            return by_code

        def locate(watched: Watched) -> None:
            watched.locate(
                [glimpse for code in sorted(watched.locator.codes) for glimpse in glimpses()[code]], survey, supports
            )

        has_changed, ground_has_shifted, self._is_refurnished = False, self._is_refurnished, False
        # A building that is moved to where another piece was is taken for its roof, until that one has been moved too.
        for _ in range(2):
            supports = list(self.fixtures)
            for piece in self._largest_first:
                before = piece.support
                if ground_has_shifted or not piece.locator.codes.isdisjoint(codes):
                    locate(piece)
                    if self._is_only_its_roof(piece):
                        piece.reject(is_roofless=True)
                has_changed |= piece.follow(now, lookout, survey)
                ground_has_shifted |= piece.support is not before
                if piece.support and piece.track.presence is not Presence.LIFTED:
                    supports.append(piece.support)
            if not (ground_has_shifted and any(piece.finding.is_roofless for piece in self._terrain)):
                break

        afresh = [
            figure for figure in self._figures if ground_has_shifted or not figure.locator.codes.isdisjoint(codes)
        ]
        for figure in afresh:
            locate(figure)
        for figure in filter(self._is_another_misread, afresh):
            figure.reject(is_roofless=False)
        for figure in self._figures:
            has_changed |= figure.follow(now, lookout, survey)
        if has_changed:
            self._assemble()

    def lose_sight(self) -> None:
        for watched in (*self._terrain, *self._figures):
            watched.lose_sight()

    def revise_memories(self, revise: Callable[[Image], Image]) -> None:
        tracks = [watched.track for watched in (*self._terrain, *self._figures)]
        shared = {id(memory): memory for track in tracks for memory in track.memories}
        revised = {key: revise(memory) for key, memory in shared.items()}
        for track in tracks:
            track.memories = [revised[id(memory)] for memory in track.memories]

    def misjudged(self) -> float:
        """Return the inches by which pieces may be out, if many look the wrong size for their level, or else 0.

        That happens with the wrong lens or camera height.
        """
        pieces = (*self._terrain, *self._figures)
        findings = [each.finding for each in pieces if each.track.presence is Presence.SEEN or each.finding.is_roofless]
        wrong = [finding for finding in findings if finding.is_roofless or finding.off_level]
        if len(wrong) < max(3, MISJUDGED * len(findings)):
            return 0
        return max(
            MIN_MISJUDGING, *(abs(each.off_level * each.fit.pairs[0].glimpse.centre) for each in wrong if each.fit), 0
        )

    def warnings(self) -> Iterator[str]:
        for watched in (*self._terrain, *self._figures):
            if watched.finding.is_doubled:
                yield f"the tag of {watched.piece.label} is in two places; two pieces must not share a tag"
        if self.misjudged():
            yield "many tags look the wrong size for where they are; check the lens, the camera's height and size_mm"
            return
        for piece in self._terrain:
            if piece.track.presence is Presence.SEEN and (place := piece.track.placement) and place.afloat:
                rise = place.afloat[1] - place.elevation
                yield f"{piece.piece.label} looks about {rise:.0f}\" higher than the kit says; check its tags' lift_mm"

    def _assemble(self) -> None:
        found = [each.observation for each in (*self._terrain, *self._figures)]
        self.observations = Observations(
            self.observations.size,
            {each.id: each for each in found if isinstance(each, MiniatureObservation)},
            {each.id: each for each in found if isinstance(each, TerrainObservation)},
        )

    def _is_another_misread(self, figure: Watched) -> bool:
        """Say whether this figure's one blemished tag lies just where another figure's tab should be.

        A gun across a tab can turn its code into another.
        """
        fit = figure.finding.fit
        if not fit or len(fit.pairs) > 1 or fit.pairs[0].glimpse.sighting.blemish <= CLEAN:
            return False
        suspect = fit.at + fit.facing * fit.pairs[0].mount.centre
        return any(
            abs(theirs.at + theirs.facing * mount.centre - suspect) < abs(mount.side) / 2
            for other in self._figures
            if other is not figure and (theirs := other.finding.fit)
            for mount in other.locator.mounts
        )

    def _is_only_its_roof(self, piece: Watched) -> bool:
        """Say whether a building's tags have moved because its roof is in the air or on a neighbour."""
        fit, place = piece.finding.fit, piece.track.placement
        if not (fit and place and piece.support and piece.support.feature.levels) or abs(fit.at - place.at) < 0.5:
            return False
        is_in_the_air = piece.finding.float_height > 0 and not place.afloat
        return is_in_the_air or any(
            other.support.leaves_no_room_for(piece.support, fit)
            for other in self._terrain
            if other is not piece and other.support and other.track.presence is not Presence.LIFTED
        )
