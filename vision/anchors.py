"""Finds the camera's place from the anchors, and notices when it has been bumped."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, product

import numpy as np

from calibration.lens import CalibrationError
from calibration.optics import Optics
from calibration.surveying import Rulers, Survey, refined_survey, rough_survey
from engine.table.arrays import Floats, length
from vision.frames import Frame
from vision.kit import Kit
from vision.reading import Sighting
from vision.reading.fitted import FittedReader
from vision.reading.outlines import trace_tags
from vision.reading.spotting import halved

FEWEST_ANCHORS = 3
STILL = 0.025
"""Inches by which an anchor may seem to shift before it counts as moved."""
WORST_FIT = 0.5
SEARCH_WIDTH = 1400


class Mooring:
    """A survey, and the sightings of the anchors that it was made from."""

    def __init__(self, frame: Frame, kit: Kit, optics: Optics, reader: FittedReader, last: Survey | None) -> None:
        """A lens that was estimated in the `last` survey is kept, so that a bump does not shift the pieces."""
        self._kit, self._optics, self._reader, self._size = kit, optics, reader, frame.size
        optics.first_guess(frame.size)
        last = last if last and last.pose.lens.image_size == frame.size else None
        self._lens_to_use = Optics(last.pose.lens) if last else optics
        rough, traced = min(map(self._fit, self._readings(_trace_anchors(frame, kit))), key=lambda fit: fit[0].misfit)
        _insist_it_fits(rough, 3 * WORST_FIT)
        expected = {
            anchor.tag: Sighting(anchor.tag, rough.pose.image_from_table(anchor.corners)) for anchor in kit.anchors
        }
        exact = reader.confirm(frame.grey, list((expected | {seen.tag: seen for seen in traced}).values()))
        sure = [seen for seen in exact if seen.sure]
        self._rough, self.anchors = self._fit(self._readings(sure if len(sure) >= FEWEST_ANCHORS else exact)[0])
        self.survey = replace(self._rough, rivals=last.rivals) if last else self._rough
        if not last:
            self.refine(None)
        _insist_it_fits(self.survey, WORST_FIT)

    def refine(self, rulers: Rulers | None) -> None:
        if not self._optics.lens:
            self.survey = refined_survey(self._rough, self._optics, *self._corners(self.anchors), rulers)

    def holds(self, frame: Frame, disturbed: Sequence[Sighting]) -> bool:
        """Whether the camera and table are as they were, given the anchors at which the picture has changed.

        Two anchors in their places show that they are. One does only while no other is seen to have moved.
        """
        still = len(self.anchors) - len(disturbed)
        if still >= 2:
            return True
        before, pose = {seen.tag: seen.corners for seen in disturbed}, self.survey.pose
        shifts = [
            length(np.mean(pose.table_from_image(seen.corners) - pose.table_from_image(before[seen.tag]), axis=0))
            for seen in self._reader.confirm(frame.grey, disturbed)
            if seen.sure
        ]
        moved = sum(bool(shift > STILL) for shift in shifts)
        still += len(shifts) - moved
        return still >= 2 or (still == 1 and not moved)

    def _readings(self, sightings: Sequence[Sighting]) -> list[Sequence[Sighting]]:
        """One sighting for each anchor in view. A code that shows twice, say on a spare sheet, gives two ways."""
        choices = {anchor.tag: [seen for seen in sightings if seen.tag == anchor.tag] for anchor in self._kit.anchors}
        missing = [str(tag) for tag, found in choices.items() if not found]
        if len(choices) - len(missing) < FEWEST_ANCHORS:
            raise CalibrationError(
                f"too few anchors are in view: {len(choices) - len(missing)} of {len(choices)}, and {FEWEST_ANCHORS} "
                f"are needed. Not seen: tag{'s' * (len(missing) > 1)} {', '.join(missing)} of {self._kit.dictionary}"
            )
        return list(islice(product(*filter(None, choices.values())), 64))

    def _fit(self, sightings: Sequence[Sighting]) -> tuple[Survey, Sequence[Sighting]]:
        return rough_survey(self._lens_to_use, self._size, *self._corners(sightings)), sightings

    def _corners(self, sightings: Sequence[Sighting]) -> tuple[Floats, Floats]:
        anchors = {anchor.tag: anchor for anchor in self._kit.anchors}
        return np.array([anchors[seen.tag].corners for seen in sightings]), np.array(
            [seen.corners for seen in sightings]
        )


def _trace_anchors(frame: Frame, kit: Kit) -> list[Sighting]:
    """With no pose to go on. Anchors are large, so a small copy of the picture nearly always does."""
    pyramid = [frame.grey]
    while max(pyramid[-1].shape) > SEARCH_WIDTH:
        pyramid.append(halved(pyramid[-1]))
    wanted = {anchor.tag for anchor in kit.anchors}
    found: list[Sighting] = []
    for level, window in product(reversed(range(len(pyramid))), (9, 25)):
        missing = wanted - {seen.tag for seen in found}
        if len(wanted - missing) < FEWEST_ANCHORS:
            traced = trace_tags(pyramid[level], kit.dictionary, 14, window)
            found += [
                seen._replace(corners=(seen.corners + 0.5) * 2**level - 0.5) for seen in traced if seen.tag in missing
            ]
    return found


def _insist_it_fits(survey: Survey, tolerance: float) -> None:
    if not survey.misfit <= tolerance:
        raise CalibrationError(
            "the anchors do not lie as the kit says; check the table's size, and that none is swapped or turned"
        )
