"""Shots whose verdicts were worked out by hand from each book, with the whole table turned and shifted.

Bases are 1" across, and figures are 1.25" tall with their eyes at 1.125". The firer is at the origin unless moved.
"""

import numpy as np
import pytest

from engine.rulesets import RULE_SETS
from engine.table.resting import with_elevations
from tests.support.tables import box, crew, foe, opening, piece, table_of

OPEN, COVER, UNSEEN = "open", "cover", "unseen"
POSES = (37, (23.1, 24.7)), (200, (25.3, 22.9))


def a(x=0, y=0, **fields):
    return crew("a", x, y, **{"base_mm": 25.4} | fields)


def b(x, y, **fields):
    return foe("b", x, y, **{"base_mm": 25.4} | fields)


def friend(x, y):
    return crew("friend", x, y, base_mm=25.4)


def tank(x, y, side=foe, name="tank", **fields):
    """It is 2" wide, 4" long and 2" tall."""
    return side(name, x, y, base_mm=[50.8, 101.6], height=2, vehicle="APC", chassis="tracked", **fields)


def wall(y, left=-3, right=3, **fields):
    return piece("linear", box(left, y, right, y + 0.25), **fields)


def wood(*sides, **fields):
    return piece("area", box(*sides), **fields)


def block(*sides, **fields):
    return piece("block", box(*sides), **fields)


def barrel(x, y, **fields):
    return piece("individual", box(x - 0.3, y - 0.3, x + 0.3, y + 0.3), **fields)


def house(near, **fields):
    """It is 6" square, with a window 2" wide in the middle of its near and far walls."""
    windows = [opening("window", (-1, y), (1, y)) for y in (near, near + 6)]
    return piece("interior", box(-3, near, 3, near + 6), openings=windows, **fields)


def measured(game, things, degrees, origin):
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))

    def moved(points):
        return (np.array(points) @ [[cos, sin], [-sin, cos]] + origin).tolist()

    def placed(number, thing):
        if "side" in thing:
            return thing | {"at": moved(thing["at"]), "heading": thing.get("heading", 0) + degrees}
        gaps = [gap | {"from": moved(gap["from"]), "to": moved(gap["to"])} for gap in thing.get("openings", ())]
        return thing | {"id": f"piece {number}", "outline": moved(thing["outline"]), "openings": gaps}

    everything = things if any(each["id"] == "a" for each in things) else [a(), *things]
    table = table_of(*(placed(*each) for each in enumerate(everything)), size=(48, 48))
    return RULE_SETS[game].measure(with_elevations(table), "a", "b", None)


def verdicts(game, things):
    shots = (measured(game, things, *pose) for pose in POSES)
    return {(COVER if each.cover else OPEN) if each.sight else UNSEEN for each in shots}


FIVE_PARSECS = {
    "2.8 behind a low wall": (COVER, [wall(6), b(0, 9.55)]),
    "3.2 behind a low wall": (UNSEEN, [wall(6), b(0, 9.95)]),
    "the 3 runs along a slanting line": (UNSEEN, [wall(6, 0, 12), b(9, 9)]),
    "two walls side by side count from the second": (COVER, [wall(6), wall(6.3), b(0, 9.9)]),
    "no shot through the joint of two high walls": (
        UNSEEN,
        [wall(6, -3, -0.04, height=2), wall(6.05, 0.04, 3, height=2), b(0, 8)],
    ),
    "one's own wall": (OPEN, [wall(1.3), b(0, 12)]),
    "a wall 1.2 off is not one's own": (UNSEEN, [wall(1.7), b(0, 12)]),
    "both at one wall": (COVER, [wall(0.6), b(0, 2.2)]),
    "touching a wall just lower than oneself": (COVER, [wall(0.5, height=1.2), b(0, 2)]),
    "2.8 into a wood": (COVER, [wood(-4, 6, 4, 14), b(0, 9.3)]),
    "2.5 into a wood is 3.7 at a slant": (UNSEEN, [wood(-4, 6, 14, 14), b(9, 9)]),
    "a thin wood gives no fresh 3": (UNSEEN, [wood(-4, 6, 4, 7), b(0, 9.8)]),
    "out of a wood": (OPEN, [wood(-4, -4, 4, 3.2), b(0, 15)]),
    "two woods with a gap of 0.06 are one": (UNSEEN, [wood(-4, -4, 4, 2), wood(-4, 2.06, 4.05, 4), b(0, 6)]),
    "half the base in a wood beside the line": (OPEN, [wood(0.6, 9.9, 5, 14), b(0.3, 10)]),
    "over a field": (OPEN, [piece("field", box(-4, 3, 4, 12), difficult=True), b(0, 10)]),
    "at the corner of a block behind it": (COVER, [block(0.38, 10.38, 4, 14), b(0, 10)]),
    "at the face of a block behind it": (OPEN, [block(-2, 10.55, 2, 14), b(0, 10)]),
    "at the joint of two blocks behind it": (OPEN, [block(-3, 10.55, -0.02, 14), block(0.02, 10.6, 3, 14), b(0, 10)]),
    "from a roof over a wall in mid-field": (OPEN, [block(-2, -3, 2, 0.6, height=3), wall(6), b(0, 14)]),
    "dead ground under a roof": (UNSEEN, [block(-3, -3, 3, 4, height=3), b(0, 5)]),
    "set back on a roof": (COVER, [block(-3, 10, 3, 16, height=3), b(0, 13)]),
    "over a butted roof of the same height": (OPEN, [block(-2, -2, 2, 1), block(-2, 1.05, 2.04, 3), b(0, 20)]),
    "in at a window": (COVER, [house(8), b(0, 10)]),
    "too far in at a window": (UNSEEN, [house(8), b(0, 12)]),
    "out from a window": (OPEN, [house(-5), b(0, 14)]),
    "out from the back of the room": (UNSEEN, [house(-2), b(0, 14)]),
    "in one room": (OPEN, [house(-1), b(1, 4)]),
}

TACTICS = {
    "2.8 behind a low wall": (COVER, [wall(6), b(0, 9.55)]),
    "3.2 behind one that hides the legs": (OPEN, [wall(6), b(0, 9.95)]),
    "2.5 behind a wall at a slant": (COVER, [wall(6, 0, 14), b(9.25, 9.25)]),
    "2 behind a wall, from a roof": (OPEN, [block(-2, -3, 2, 0.6), wall(10), b(0, 12.75)]),
    "0.7 behind a wall, from a roof": (COVER, [block(-2, -3, 2, 0.6), wall(10), b(0, 11.45)]),
    "a wall's end that misses the centre line": (COVER, [wall(9, 0.1, 4), b(0, 10)]),
    "a wall behind the target": (OPEN, [wall(10.6), b(0, 10)]),
    "half behind a high wall far in front": (COVER, [wall(10, -0.2, 4, height=3), b(0, 16)]),
    "leaning round one's own corner": (OPEN, [block(0.1, 0.7, 4, 3), b(0, 14)]),
    "0.8 behind a barrel": (COVER, [barrel(0, 8.4), b(0, 10)]),
    "1.3 behind a barrel": (OPEN, [barrel(0, 7.9), b(0, 10)]),
    "a row of tall barrels never denies sight": (
        COVER,
        [*(barrel(x, 9, height=3) for x in (-0.62, 0, 0.62)), b(0, 10)],
    ),
    "1.8 into a wood": (COVER, [wood(-4, 6, 4, 14), b(0, 8.3)]),
    "2.2 into a wood": (UNSEEN, [wood(-4, 6, 4, 14), b(0, 8.7)]),
    "a strip of 1.6 is 2.3 at a slant": (UNSEEN, [wood(-4, 4, 14, 5.6), b(10, 10)]),
    "1.2 out of one wood and 1.2 into another": (UNSEEN, [wood(-4, -4, 4, 1.7), wood(-4, 8, 4, 14), b(0, 9.7)]),
    "out of one's own wood": (OPEN, [wood(-4, -4, 4, 2), b(0, 12)]),
    "through a strip that the base only overlaps": (COVER, [wood(-4, 0.3, 4, 1.8), b(0, 12)]),
    "from the front of a wood that the base only overlaps": (OPEN, [wood(-4, -4, 4, -0.1), b(0, 12)]),
    "a wood blocks from a roof too": (UNSEEN, [block(-2, -3, 2, 0.6, height=6), wood(-4, 4, 4, 7, height=1), b(0, 14)]),
    "a tank half out from behind a wood": (COVER, [wood(0, 8, 8, 12), tank(0, 14, name="b", heading=90)]),
    "behind a tank": (UNSEEN, [tank(0, 7), b(0, 14)]),
    "half behind a tank": (COVER, [tank(1, 10), b(0, 14)]),
    "second in a file": (UNSEEN, [friend(0.3, 1.5), b(0, 14)]),
    "in echelon": (OPEN, [friend(0.6, 1.5), b(0, 14)]),
    "partly behind a figure": (OPEN, [friend(0.6, 12), b(0, 14)]),
    "over a friend from a roof": (OPEN, [block(-2, -3, 2, 0.6, height=3), friend(0, 3), b(0, 14)]),
    "deep in at a window": (COVER, [house(8), b(0, 13)]),
    "beside the window": (UNSEEN, [house(8), b(2.2, 9)]),
    "out from a window": (OPEN, [house(-5), b(0, 14)]),
    "in one room": (OPEN, [house(-1), b(1, 4)]),
    "set back on a roof": (COVER, [block(-3, 10, 3, 16, height=3), b(0, 13)]),
}

FUBAR = {
    "1.8 behind a wall too low to hide much": (2, [wall(6, height=0.25), b(0, 8.55)]),
    "2.3 behind it": (0, [wall(6, height=0.25), b(0, 9.05)]),
    "far behind a wall that hides the legs": (2, [wall(10, height=0.9), b(0, 14)]),
    "one's own wall": (0, [wall(1.5), b(0, 12)]),
    "one's own wall, with the target at it": (2, [wall(1.5), b(0, 3)]),
    "a joint with a gap and a step counts once": (2, [wall(9, -3, -0.03), wall(9.06, 0.03, 3, height=0.9), b(0, 10)]),
    "a wall and a wood add up": (3, [wall(8.2), wood(-4, 9, 4, 14), b(0, 10)]),
    "1.8 into a wood": (1, [wood(-4, 6, 4, 14), b(0, 8.3)]),
    "1.8 into a wood at a slant": (1, [wood(-4, 6, 18, 14), b(12, 8.3)]),
    "2.2 into a wood": (None, [wood(-4, 6, 4, 14), b(0, 8.7)]),
    "near a side edge that the line does not cross": (None, [wood(-1, 6, 6, 16), b(0, 12)]),
    "out of a wood at a slant": (0, [wood(-4, -4, 14, 2.3), b(14, 8)]),
    "standing by a wood does not see deep into it": (None, [wood(-4, 0.6, 4, 9), b(0, 3.5)]),
    "through a thin wood": (None, [wood(-4, 6, 4, 6.3), b(0, 12)]),
    "through the joint of two woods": (None, [wood(-4, 6, -0.04, 8), wood(0.04, 6.05, 4, 8), b(0, 12)]),
    "5.8 apart in two woods pushed together": (1, [wood(-4, -2, 4, 3), wood(-4, 3.05, 4, 9), b(0, 6.8)]),
    "6.2 apart in one wood": (None, [wood(-4, -2, 4, 9), b(0, 7.2)]),
    "over a low wood from a roof": (0, [block(-2, -3, 2, 0.6, height=5), wood(-4, 3, 4, 5, height=2), b(0, 16)]),
    "a tank half out from behind a wood": (1, [wood(0, 8, 8, 12), tank(0, 14, name="b", heading=90)]),
    "half behind a tank": (2, [tank(1, 10), b(0, 14)]),
    "behind a tank": (None, [tank(0, 7), b(0, 14)]),
    "second in a file": (0, [friend(0, 1.5), b(0, 14)]),
    "half behind a barrel": (1, [barrel(0.3, 6), b(0, 7)]),
    "set back on a roof": (2, [block(-3, 10, 3, 16, height=3), b(0, 13)]),
    "1.8 in at a window": (2, [house(8), b(0, 10.3)]),
    "2.3 in at a window": (None, [house(8), b(0, 10.8)]),
    "out from 1.5 behind a window": (0, [house(-4), b(0, 14)]),
    "out from 2.5 behind a window": (None, [house(-3), b(0, 14)]),
}


@pytest.mark.parametrize(("verdict", "things"), FIVE_PARSECS.values(), ids=FIVE_PARSECS)
def test_five_parsecs(verdict, things):
    assert verdicts("five-parsecs", things) == {verdict}


@pytest.mark.parametrize(("verdict", "things"), TACTICS.values(), ids=TACTICS)
def test_tactics(verdict, things):
    assert verdicts("tactics", things) == {verdict}


@pytest.mark.parametrize(("cover", "things"), FUBAR.values(), ids=FUBAR)
def test_fubar(cover, things):
    """The cover is what is added to a Seasoned firer's 5, or None for no sight."""
    shots = (measured("fubar", things, *pose) for pose in POSES)
    assert {each.to_hit - 5 if each.sight else None for each in shots} == {cover}


@pytest.mark.parametrize(("side", "x", "to_hit"), [(crew, 0.4, None), (crew, 0.95, 5), (foe, 0.4, 6), (foe, 0.95, 5)])
def test_in_five_parsecs_a_figure_that_hides_a_quarter_is_in_the_way(side, x, to_hit):
    things = [side("between", x, 10, base_mm=25.4), b(0, 12)]
    assert {measured("five-parsecs", things, *pose).to_hit for pose in POSES} == {to_hit}
