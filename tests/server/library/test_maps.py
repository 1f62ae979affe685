"""The display list, as films and reports draw it."""

import re
from typing import get_args

import numpy as np
import pytest

from engine.play.display_list import ColourName, display_list
from server.replays.canvas import PALETTE
from server.replays.maps import GROUND, MapPainter
from server.replays.recording import Photo
from server.replays.standalone import WEB
from tests.support.recordings import BLUE, jpeg
from tests.support.tables import box, crew, opening, piece, table_of

SQUARE = box(8, 8, 16, 16)
PHOTO = Photo(0, "table", jpeg(BLUE))


def drawn(table, photo=None):
    return MapPainter(table.size, (1200, 1200)).background(table, photo)


def colour_at(picture, x, y):
    return picture[round(1200 * (1 - y / 36) - 0.5), round(1200 * x / 36 - 0.5)].tolist()


@pytest.mark.parametrize("photo", [None, PHOTO], ids=["on a grid", "on a photo"])
@pytest.mark.parametrize(
    ("table", "at", "colour"),
    [
        (table_of(piece("block", SQUARE, ladders=[[9, 10]])), (9.18, 10.3), "door"),
        (table_of(piece("block", SQUARE, crest=[[9, 9], [15, 9]])), (10, 9), "open"),
        (table_of(piece("interior", SQUARE, openings=[opening("window", [9, 8], [11, 8])])), (10, 8), "window"),
        (table_of(objectives=[{"id": "relic", "at": [10, 10]}]), (10, 10), "cover"),
        (table_of(objectives=[{"id": "relic", "at": [10, 10], "carrier": "vex"}]), (10.6, 10.7), "cover"),
    ],
    ids=["ladder", "ridge", "window", "objective", "carried objective"],
)
def test_each_part_is_drawn_in_its_place(table, at, colour, photo):
    assert colour_at(drawn(table, photo), *at) == pytest.approx(PALETTE[colour], abs=15)


@pytest.mark.parametrize(
    ("fields", "colour", "on_a_grid", "on_a_photo"),
    [
        ({}, "water", 0.3, 0),
        ({"marker": "cloud"}, "smoke", 0.55, 0.55),
        ({"marker": "cloud", "hazard": "chemical"}, "chemical", 0.4, 0.4),
        ({"marker": "zone"}, "enemy", 0.3, 0.3),
    ],
)
def test_a_photo_shows_through_scenery_and_is_tinted_by_markers(fields, colour, on_a_grid, on_a_photo):
    table = table_of(piece("field", SQUARE, **fields))
    for photo, under, opacity in ((None, GROUND, on_a_grid), (PHOTO, BLUE, on_a_photo)):
        blend = opacity * np.array(PALETTE[colour]) + (1 - opacity) * np.array(under)
        assert colour_at(drawn(table, photo), 10, 10) == pytest.approx(blend.tolist(), abs=4)


def test_a_piece_is_named_unless_a_figure_stands_there():
    def has_a_name(*figures):
        return drawn(table_of(piece("block", SQUARE, name="Red container"), *figures))[780:820, 340:460].max() > 200

    assert (has_a_name(), has_a_name(crew("vex", 12, 12.5))) == (True, False)


def test_a_higher_piece_is_drawn_later_and_keeps_its_whole_name():
    table = table_of(piece("block", SQUARE, name="Red container"), piece("field", SQUARE))
    assert [each.shapes[-1].text for each in display_list(table).terrain] == ["field", "Red container"]


def test_a_piece_that_is_off_the_table_leaves_no_trace():
    pieces = piece("area", box(-900, -900, -5, -5)), piece("block", box(50, 50, 60, 60))
    assert (drawn(table_of(*pieces)) == drawn(table_of())).all()


@pytest.mark.parametrize("name", get_args(ColourName))
def test_films_have_the_colours_of_the_pages(name):
    in_the_dark_theme = re.search(rf"--{name}: #(\w+);", (WEB / "static/base.css").read_text())[1]
    assert bytes(PALETTE[name]).hex() == in_the_dark_theme
