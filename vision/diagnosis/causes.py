"""The causes of a tag's not reading, what to do about each, and how each is told from the others."""

from enum import Enum

from vision.diagnosis.likeness import Likeness

MIN_CELL_PIXELS = 2.3
MAX_BLUR = 0.4
"""From this blur, in cells, neighbouring cells run together."""
MIN_MARGIN = 0.5
"""A margin of fewer cells is the cause whatever else is wrong. One under a cell is, if nothing else is."""
DARKEST_PAPER = 50
PALEST_INK = 0.7
"""Ink that is this bright, as a share of the paper, is reflecting a lamp."""


class Cause(Enum):
    MARGIN = "too little white margin", "Print again, and cut on the lines, with white all round the black square."
    GLARE = "glare", "Move the lamp to the side, shade the window, wipe the lens, or use matt paper."
    BRIGHT = "overexposure", "Lower the camera's exposure, or use a paler mat."
    DARK = "underexposure", "Add a lamp, from the side."
    FOCUS = "poor focus", "Focus the camera again, wipe its lens, and steady its mount."
    SIZE = "too small a size in the picture", "Lower the camera, raise its resolution, or print larger tags."

    def __init__(self, phrase: str, remedy: str) -> None:
        self.phrase, self.remedy = phrase, remedy


def cause_of(tag: Likeness, burning: Cause) -> Cause | None:
    """Name what spoils a tag, if anything does. `burning` is the cause of burnt-out paper in this picture."""
    if tag.look.exposure > 1:
        return burning
    if tag.paper < DARKEST_PAPER:
        return Cause.DARK
    if tag.look.margin < MIN_MARGIN:
        return Cause.MARGIN
    if tag.ink > PALEST_INK * tag.paper:
        return Cause.GLARE
    if tag.cell < MIN_CELL_PIXELS:
        return Cause.SIZE
    if tag.look.blur >= MAX_BLUR:
        return Cause.FOCUS
    return Cause.MARGIN if tag.look.margin < 1 else None
