"""Turns one camera's frames, in order, into observations."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from calibration.lens import CalibrationError
from calibration.optics import Optics
from calibration.pose import Pose
from calibration.surveying import Survey
from engine.table.records import InputError
from engine.table.terrain import Terrain
from vision.anchors import Mooring
from vision.frames import Frame
from vision.kit import Kit
from vision.locating.rulers import rulers_of
from vision.observations import Observations
from vision.reading import Sighting
from vision.reading.fitted import FittedReader
from vision.tracking.lookout import Lookout
from vision.tracking.roster import Roster
from vision.tracking.watched import MOUNTING

ROOF = 4
"""The height for which accuracy is quoted."""
MISPRINT = 0.02
RETRY_SECONDS = 0.5


@dataclass(frozen=True)
class Trust:
    """How far out positions may be, in inches, at the worst part of the table."""

    basis: str
    on_the_table: float
    on_a_roof: float

    @classmethod
    def of(cls, survey: Survey, optics: Optics, size: tuple[float, float]) -> "Trust":
        spots = np.stack(np.meshgrid(*(np.linspace(0.1, 0.9, 3) * side for side in size)), axis=-1).reshape(-1, 2)
        doubts = (survey.doubt(np.column_stack([spots, np.full(len(spots), z)])) for z in (0, ROOF))
        return cls(optics.basis, *(round(math.hypot(doubt.max(), MOUNTING), 3) for doubt in doubts))

    def __str__(self) -> str:
        low, high = f'{self.on_the_table:.2f}"', f'{self.on_a_roof:.2f}"'
        accuracy = low if low == high else f'{low} on the table and {high} on a {ROOF}" roof'
        return f"With {self.basis}, places are good to about {accuracy}."


@dataclass(frozen=True, eq=False)
class Scan:
    """The result for one frame: the observations, and how the camera saw them."""

    observations: Observations
    pose: Pose
    trust: Trust
    warnings: tuple[str, ...] = ()
    print_scale: float = 1
    """How large the anchors look, against their size in the kit."""
    stray: int | None = None
    """The tag of an anchor that is out of place."""
    tags: tuple[Sighting, ...] = ()
    """All the tags that were read, the anchors among them. There are none while the table is lost."""


class Scanner:
    def __init__(self, kit: Kit, optics: Optics) -> None:
        self._kit, self._optics = kit, optics
        self._reader = FittedReader(kit)
        self.start_over()

    def start_over(self) -> None:
        """Forget the table and all on it, as anything may have happened since the last frame."""
        self._roster = Roster(self._kit)
        self._view: tuple[Mooring, Lookout, Trust] | None = None
        self._lost: tuple[float | None, str] | None = None
        self._tags_surveyed = 0

    def scan(self, frame: Frame, terrain: Sequence[Terrain] = ()) -> Scan:
        """Find the table in a frame, and update where its pieces stand.

        Once the table has been found, a frame that loses it gives a warning and holds every piece. Untagged pieces in
        `terrain` are taken to be where it says, for miniatures to stand on.
        """
        self._roster.furnish(terrain)
        try:
            mooring, lookout, trust = self._keep_moored(frame)
        except CalibrationError as problem:
            if self._view is None or self._view[0].survey.pose.lens.image_size != frame.size:
                raise InputError(f"{frame.name}: {problem}") from None
            mooring, lookout, trust = self._view
            self._roster.lose_sight()
            self._roster.update((), frame.taken, lookout, mooring.survey)
            return Scan(self._roster.observations, mooring.survey.pose, trust, (str(problem),))

        codes = lookout.read(frame)
        if self._lost:
            codes, self._lost = codes | {seen.tag for seen in lookout.sightings}, None
        if not self._optics.lens and len(lookout.sightings) >= 1.5 * self._tags_surveyed + 4:
            codes |= {seen.tag for seen in lookout.sightings}
            trust = self._survey_again(mooring, lookout, codes)
        self._roster.update(codes, frame.taken, lookout, mooring.survey)
        warnings = (*self._roster.warnings(), *_anchor_warnings(mooring, self._kit))
        if error := self._roster.misjudged():
            trust = replace(trust, on_a_roof=round(max(trust.on_a_roof, error), 3))
        survey, tags = mooring.survey, (*mooring.anchors, *lookout.sightings)
        return Scan(self._roster.observations, survey.pose, trust, warnings, survey.print_scale, mooring.stray, tags)

    def _keep_moored(self, frame: Frame) -> tuple[Mooring, Lookout, Trust]:
        """Keep the anchor lock if the camera has not moved, and otherwise make a new one."""
        last = self._view and self._view[0].survey
        if self._view and last and last.pose.lens.image_size == frame.size:
            mooring, lookout, _ = self._view
            lookout.glance(frame)
            holds = mooring.holds(frame, lookout.disturbed(mooring.anchors))
            if holds and not mooring.regains(frame, lookout.disturbed(mooring.absent)):
                return self._view
        # Searching a whole picture in vain is slow, so a live camera does not do it for every frame.
        if self._lost and self._lost[0] is not None and 0 <= (frame.taken or 0) - self._lost[0] < RETRY_SECONDS:
            raise CalibrationError(self._lost[1])
        try:
            mooring = Mooring(frame, self._kit, self._optics, self._reader, last)
        except CalibrationError as problem:
            self._lost = frame.taken, str(problem)
            raise
        lookout = Lookout(self._kit, mooring.survey.pose, self._reader)
        lookout.glance(frame)
        self._roster.lose_sight()
        if self._view:
            self._roster.revise_memories(lookout.reframing(self._view[1]))
        self._view = mooring, lookout, Trust.of(mooring.survey, self._optics, self._kit.size)
        return self._view

    def _survey_again(self, mooring: Mooring, lookout: Lookout, codes: set[int]) -> Trust:
        """Fit an uncalibrated lens again, using the pieces' tags as known lengths."""
        self._tags_surveyed = len(lookout.sightings)
        # The tags' levels depend on the lens and the lens on their levels, so go round twice.
        for _ in range(2):
            trial = Roster(self._kit, self._roster.fixtures)
            trial.update(codes, None, lookout, mooring.survey)
            mooring.refine(rulers_of(trial.findings))
        self._view = mooring, lookout, Trust.of(mooring.survey, self._optics, self._kit.size)
        return self._view[2]


def _anchor_warnings(mooring: Mooring, kit: Kit) -> Iterator[str]:
    if mooring.stray is not None:
        yield f"anchor {mooring.stray} is not where the kit says, and is being ignored"
    if abs((scale := mooring.survey.print_scale) - kit.print_scale) > MISPRINT:
        yield f"the anchors look {scale:.0%} of the size in the kit; check the print, the kit and the lens"
