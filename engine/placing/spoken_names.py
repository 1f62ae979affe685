"""Names for terrain and objectives that a listener can match to what is on the table."""

import re
from collections.abc import Sequence

import numpy as np
import shapely

from engine.placing.compass import BEARINGS, lead
from engine.table.arrays import Floats
from engine.table.grouping import grouped
from engine.table.pieces import Objective
from engine.table.terrain import DEFAULT_HEIGHTS, Terrain

PLAINLY_APART = 2
"""The inches by which a piece must be further left than another, say, to be called the left one."""
TALL = 2
NUMBERS = (
    "no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
    "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty",
)  # fmt: skip
ORDINALS = ("first", "second", "third", "fourth", "fifth")


def in_words(number: int) -> str:
    """Spell out a number of up to twenty."""
    return NUMBERS[number] if number < len(NUMBERS) else str(number)


def terrain_names(terrain: Sequence[Terrain]) -> list[str | None]:
    """Name each piece, as in "the far wall". One that cannot be told from its like gets None."""
    centres = [shapely.Polygon(piece.outline).centroid.coords[0] for piece in terrain]
    return _told_apart([_coloured(piece, _own_name(piece) or _noun(piece)) for piece in terrain], np.array(centres))


def objective_names(objectives: Sequence[Objective]) -> list[str | None]:
    return _told_apart(
        [_own_name(each) or "objective" for each in objectives], np.array([each.at for each in objectives])
    )


def _own_name(thing: Terrain | Objective) -> str | None:
    """Return its name, or its id if that is made of words. A serial number goes, as it is not written on the piece."""
    if thing.name:
        words = re.sub(r"^[Tt]he |[ _-]+(\d+|[A-Z])$", "", thing.name)
    elif re.fullmatch(r"[^\W\d_]{3,}([ _-][^\W\d_]+)*", thing.id):
        words = re.sub("[_-]", " ", thing.id)
    else:
        return None
    if words.lower() in DEFAULT_HEIGHTS:
        return None
    return words.lower() if words[1:].islower() else words


def _noun(piece: Terrain) -> str:
    match piece.kind:
        case "linear":
            return "wall"
        case "area":
            return "wood" if piece.height >= TALL else "rubble"
        case "field":
            return "pool" if piece.impassable else "rough ground" if piece.difficult else "field"
        case "individual":
            return "tree" if piece.height >= TALL else "barrel"
        case "block":
            return "hill" if piece.crest else "block"
        case "interior":
            return "ruin" if piece.walls else "building"


def _coloured(piece: Terrain, noun: str) -> str:
    colour = piece.extras.get("colour")
    is_a_word = isinstance(colour, str) and colour.replace(" ", "").isalpha()
    return f"{str(colour).lower()} {noun}" if is_a_word and str(colour).lower() not in noun.lower().split() else noun


def _told_apart(nouns: Sequence[str], centres: Floats) -> list[str | None]:
    names: list[str | None] = [None] * len(nouns)
    for alike in grouped(range(len(nouns)), lambda index: nouns[index].lower()):
        for number, index in enumerate(alike):
            names[index] = _by_place(nouns[index], centres[alike], number)
    return names


def _by_place(noun: str, centres: Floats, index: int) -> str | None:
    """Name one of the things that are called the same, by where it is among them."""
    if len(centres) == 1:
        return f"the {noun}"
    leads = lead(centres, index)
    for bearings in (range(0, 8, 2), range(1, 8, 2)):
        if leads[best := max(bearings, key=lambda bearing: leads[bearing])] >= PLAINLY_APART:
            return f"the {BEARINGS[best].part} {noun}"
    others = np.delete(centres, index, axis=0) - centres[index]
    axis = int(np.argmax(np.abs(others).min(axis=0)))
    before = int((others[:, axis] < 0).sum())
    if np.abs(others[:, axis]).min() < PLAINLY_APART / 2 or before >= len(ORDINALS):
        return None
    return f"the {ORDINALS[before]} {noun} from {('the left', 'you')[axis]}"
