"""The same anchors round a table of another size, or seen from another edge."""

import numpy as np

from engine.table.pieces import Size
from engine.table.records import Point
from vision.kit import Kit


def resized(kit: Kit, size: Size, print_scale: float | None = None) -> Kit:
    """Each anchor stays with its corner. A shrunken card puts its tag that much nearer to it."""
    scale = print_scale or kit.print_scale

    def moved(at: Point) -> Point:
        is_far = np.greater(at, np.divide(kit.size, 2))
        x, y = (is_far * size + (at - is_far * kit.size) * scale / kit.print_scale).round(4).tolist()
        return x, y

    anchors = [anchor.model_copy(update={"at": moved(anchor.at)}) for anchor in kit.anchors]
    return kit.changed(size=size, anchors=anchors, print_scale=scale)


def from_the_next_edge(kit: Kit) -> Kit:
    """For a player who walks round to what was the right-hand edge."""
    anchors = [
        anchor.model_copy(
            update={"at": seen_from_the_next_edge(anchor.at, kit.size), "heading": (anchor.heading - 90) % 360}
        )
        for anchor in kit.anchors
    ]
    objectives = [each.model_copy(update={"at": seen_from_the_next_edge(each.at, kit.size)}) for each in kit.objectives]
    return kit.changed(size=kit.size[::-1], anchors=anchors, objectives=objectives)


def seen_from_the_next_edge(at: Point, size: Size) -> Point:
    return at[1], round(size[0] - at[0], 4)
