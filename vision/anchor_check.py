"""Says which anchor is missing, swapped or turned, for the person who is laying them out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

import cv2
import numpy as np

from calibration.pose import Pose
from engine.table.arrays import Floats
from engine.table.pieces import Size
from vision.anchors import expected_anchors, trace_anchors
from vision.frames import Frame
from vision.kit import Anchor, Kit
from vision.printing.cutouts import corner_name
from vision.reading import Detection
from vision.reading.kit_reader import KitReader

Thing = TypeVar("Thing")

MAX_TURN = 12
"""An anchor counts as turned beyond this many degrees."""
MAX_SHAPE_ERROR, MAX_SIZE_ERROR = 0.1, 0.2
"""These errors of shape and size are more than a lens or a printer would explain."""


@dataclass(frozen=True)
class Fault:
    tags: tuple[int, ...]
    text: str


@dataclass(frozen=True)
class AnchorCheck:
    seen: Sequence[Detection]
    faults: Sequence[Fault]
    likely_size: Size | None = None
    """The table's size by the anchors, if that differs from the kit's."""


def check_anchors(frame: Frame, kit: Kit, pose: Pose | None) -> AnchorCheck:
    traced = trace_anchors(frame.grey, kit, len(kit.anchors))
    by_their_places = KitReader(kit).confirm(frame.grey, expected_anchors(kit, pose, traced)) if pose else []
    seen = [*traced, *(each for each in by_their_places if each.sure)]
    if not seen and is_mirrored(frame, kit):
        return AnchorCheck(seen, [Fault((), "The picture is mirrored. Turn mirroring off in the camera's own app.")])
    if faults := list(_absences(seen, kit)):
        return AnchorCheck(seen, faults)
    if len(kit.anchors) != 4:
        return AnchorCheck(seen, [])

    slots = _anticlockwise(kit.anchors, np.array([anchor.at for anchor in kit.anchors]))
    ring = _anticlockwise(seen, np.array([each.corners.mean(axis=0) * (1, -1) for each in seen]))
    # The near left corner is taken to be the one that leaves the fewest faults.
    assignments = [_Assignment(kit, slots, [*ring[first:], *ring[:first]]) for first in range(4)]
    best = min(assignments, key=lambda assignment: assignment.cost)
    faults = list(best.faults())
    return AnchorCheck(seen, faults, None if faults else best.likely_size)


def is_mirrored(frame: Frame, kit: Kit) -> bool:
    return len(trace_anchors(cv2.flip(frame.grey, 1), kit)) > max(1, len(trace_anchors(frame.grey, kit)))


def _absences(seen: Sequence[Detection], kit: Kit) -> Iterator[Fault]:
    for anchor in kit.anchors:
        copies = sum(each.tag == anchor.tag for each in seen)
        if copies > 1:
            yield Fault((anchor.tag,), f"Anchor {anchor.tag} is in view twice. Put the spare one away.")
        elif not copies:
            place = corner_name(anchor.at, kit.size)
            yield Fault((anchor.tag,), f"Anchor {anchor.tag} ({place}) is missing, covered or out of the picture.")


def _anticlockwise(things: Sequence[Thing], places: Floats) -> list[Thing]:
    """Sort things anticlockwise round the middle of their places, (N, 2)."""
    x, y = (places - places.mean(axis=0)).T
    return [things[index] for index in np.argsort(np.arctan2(y, x))]


class _Assignment:
    """One way to assign the four detected anchors to the table's corners."""

    def __init__(self, kit: Kit, slots: Sequence[Anchor], seen: Sequence[Detection]) -> None:
        self._kit, self._slots, self._tags = kit, slots, [each.tag for each in seen]
        pixels = np.array([each.corners for each in seen], dtype=np.float32)
        places = np.array([slot.at for slot in slots], dtype=np.float32)
        table_from_image = cv2.getPerspectiveTransform(pixels.mean(axis=1), places)
        self._squares = np.asarray(cv2.perspectiveTransform(pixels, table_from_image), dtype=float)
        self._own = [next(anchor for anchor in kit.anchors if anchor.tag == tag) for tag in self._tags]
        tops = (self._squares[:, [1, 2]] - self._squares[:, [0, 3]]).sum(axis=1)
        headings = np.degrees(np.arctan2(tops[:, 1], tops[:, 0]))
        self._turns = (headings - [anchor.heading for anchor in self._own] + 180) % 360 - 180

    @property
    def cost(self) -> float:
        misplaced = sum(slot.tag != tag for slot, tag in zip(self._slots, self._tags, strict=True))
        return misplaced + 0.9 * float((np.abs(self._turns) > MAX_TURN).sum())

    @property
    def likely_size(self) -> Size | None:
        """The table's size as the stretching of the tags implies it, or None if the kit's size fits."""
        true_spans = np.array([np.ptp(anchor.corners[:, :2], axis=0) for anchor in self._own])
        stretch = np.median(np.ptp(self._squares, axis=1) / true_spans, axis=0) / self._kit.print_scale
        spans = np.ptp([slot.at for slot in self._slots], axis=0)
        width, depth = (self._kit.size + spans * (1 / stretch - 1)).tolist()
        shape_error, size_error = abs(np.log(stretch[0] / stretch[1])), np.abs(np.log(stretch)).min()
        return (width, depth) if shape_error > MAX_SHAPE_ERROR or size_error > MAX_SIZE_ERROR else None

    def faults(self) -> Iterator[Fault]:
        lies_in = {tag: slot.tag for slot, tag in zip(self._slots, self._tags, strict=True)}
        for anchor, turn in zip(self._own, self._turns.tolist(), strict=True):
            tag, other, place = anchor.tag, lies_in[anchor.tag], corner_name(anchor.at, self._kit.size)
            if other != tag and lies_in[other] == tag:
                if tag < other:
                    yield Fault((tag, other), f"Anchors {tag} and {other} are swapped.")
            elif other != tag:
                yield Fault((tag,), f"Anchor {tag} is in the wrong corner. It belongs at the {place}.")
            elif abs(turn) > MAX_TURN:
                yield Fault((tag,), f"Anchor {tag} ({place}) is turned. {_turning_back(turn)}")


def _turning_back(turn: float) -> str:
    way = "clockwise" if turn > 0 else "anticlockwise"
    if abs(turn) > 135:
        return "Turn it half-way round."
    return f"Turn it a quarter {way}." if abs(turn) > 60 else f"Turn it a little {way}, square with the edges."
