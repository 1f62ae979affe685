"""The causes of a tag's not reading, what to do about each, and how each is told from the others."""

from enum import Enum

from vision.diagnosis.likeness import Likeness

MIN_CELL_PIXELS = 2.3
MAX_BLUR, MAX_SMEAR = 0.4, 1.2
"""From this blur or this length of smear, in cells, neighbouring cells run together."""
MIN_MARGIN = 0.5
"""A margin of fewer cells is the cause whatever else is wrong. One under a cell is, if nothing else is."""
DARKEST_PAPER = 50
PALEST_INK = 0.7
"""Ink that is this bright, as a share of the paper, is reflecting a lamp or is seen through haze."""


class Cause(Enum):
    MARGIN = "too little white margin", "Print again, and cut on the lines, with white all round the black square."
    GLARE = "glare", "Move the lamp to the side, shade the window, wipe the lens, or use matt paper."
    BRIGHT = "overexposure", "Lower the camera's exposure, or use a paler mat."
    DARK = "underexposure", "Add a lamp, from the side."
    SHADOW = "uneven light", "A shadow's edge crosses the tag. Draw the curtain, or add a lamp from the other side."
    HAZE = "low contrast", "Wipe the lens and shade it from lamps. If the ink is grey, print again at best quality."
    MOVEMENT = "movement", "Steady the camera's mount and the table, and add light, which shortens the exposure."
    FOCUS = "poor focus", "Focus the camera again, wipe its lens, and steady its mount."
    SIZE = "too small a size in the picture", "Lower the camera, raise its resolution, or print larger tags."
    UNKNOWN = "something unknown", "These are their last places. If nothing covers a tag, move or turn its piece."

    def __init__(self, phrase: str, remedy: str) -> None:
        self.phrase, self.remedy = phrase, remedy


def cause_of(tag: Likeness, burning: Cause, paling: Cause) -> Cause | None:
    """Name what spoils a tag, if anything does.

    `burning` and `paling` are the causes, in this picture, of burnt-out paper and of pale ink.
    """
    if tag.is_shadowed and tag.look.blur <= MAX_BLUR and tag.look.smear < MAX_SMEAR:
        return Cause.SHADOW
    if tag.look.exposure > 1:
        return burning
    if tag.paper < DARKEST_PAPER:
        return Cause.DARK
    if tag.look.margin < MIN_MARGIN:
        return Cause.MARGIN
    if tag.ink > PALEST_INK * tag.paper:
        return paling
    if tag.cell < MIN_CELL_PIXELS:
        return Cause.SIZE
    if tag.look.smear >= MAX_SMEAR:
        return Cause.MOVEMENT
    if tag.look.blur >= MAX_BLUR:
        return Cause.FOCUS
    if tag.look.margin < 1:
        return Cause.MARGIN
    return Cause.HAZE if paling is Cause.HAZE else None
