"""The display list, as films and reports draw it."""

import re
from typing import get_args

import numpy as np
import pytest
import shapely

from engine.play.display_list import display_list
from engine.play.drawings import ColourName
from engine.play.figure_drawings import FigureState
from engine.play.mark_drawings import draw_marks
from engine.play.marks import Area, Ghost, Line, Shading
from engine.tactics.ruleset import Tactics
from server.replays.canvas import Canvas
from server.replays.maps import still_map
from server.replays.palette import PALETTE
from server.replays.recording import Photo
from server.replays.standalone import WEB
from tests.support.crowds import crowded_table
from tests.support.recordings import BLUE, jpeg
from tests.support.tables import box, crew, foe, opening, piece, table_of

SQUARE = box(8, 8, 16, 16)
GROUND = PALETTE["mat"]
PHOTO = Photo(0, "table", jpeg(BLUE))


def drawn(table, photo=None, marks=(), **states):
    shown = display_list(table, states, Tactics.chemical_fields)
    return still_map(Canvas(table.size, (1200, 1200)), shown, draw_marks(marks, table), photo)


def colour_at(picture, x, y):
    return picture[round(1200 * (1 - y / 36) - 0.5), round(1200 * x / 36 - 0.5)].tolist()


@pytest.mark.parametrize("photo", [None, PHOTO], ids=["on a grid", "on a photo"])
@pytest.mark.parametrize(
    ("table", "at", "colour"),
    [
        (table_of(piece("block", SQUARE, ladders=[[9, 10]])), (9.18, 10.3), "door"),
        (table_of(piece("block", SQUARE, crest=[[9, 9], [15, 9]])), (10, 9), "earth"),
        (table_of(piece("interior", SQUARE, openings=[opening("window", [9, 8], [11, 8])])), (10, 8), "window"),
        (table_of(objectives=[{"id": "relic", "at": [10, 10]}]), (10.33, 10), "text"),
        (table_of(objectives=[{"id": "relic", "at": [10, 10], "carrier": "vex"}]), (10.6, 10.7), "text"),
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


def test_a_pieces_name_makes_way_for_a_figure():
    def has_a_name(*figures):
        return (
            drawn(table_of(piece("block", SQUARE, name="Red container"), *figures))[780:820, 425:460].min(axis=2).max()
            > 200
        )

    assert (has_a_name(), has_a_name(crew("vex", 12, 12))) == (True, False)


@pytest.mark.parametrize("spread", [3, 8, 18])
def test_no_caption_is_stamped_over_another_or_cut_off(spread, monkeypatch):
    boxes, table = [], crowded_table(spread, spread)

    def stamp(_picture, sprite, centre):
        half = np.array(sprite.shape[1::-1]) / 2
        boxes.append(shapely.box(*centre - half, *centre + half))

    monkeypatch.setattr("server.replays.canvas.stamp", stamp)
    first, *others = table.figures
    drawn(table, marks=[Line(role="open", start=first.at, end=each.at, target="", label="4+") for each in others[:9]])
    assert len(boxes) > 25
    assert shapely.union_all(boxes).area == pytest.approx(sum(each.area for each in boxes))
    assert shapely.box(0, 0, 1200, 1200).covers(shapely.union_all(boxes))


def test_a_figure_with_no_miniature_is_solid_on_a_photo():
    picture = drawn(table_of(crew("vex", 10, 10), crew("ash", 20, 20, miniature="ash")), PHOTO)
    assert colour_at(picture, 10.42, 10) == pytest.approx(PALETTE["player"], abs=15)
    assert colour_at(picture, 20.2, 20) == pytest.approx(BLUE, abs=4)


def test_a_hull_is_turned_to_its_heading_and_a_lying_figure_has_a_bar():
    table = table_of(foe("tank", 10, 10, base_mm=[50.8, 101.6], heading=90, unit="tank"), crew("vex", 20, 20))
    picture = drawn(table, vex=FigureState(is_lying=True))
    # Facing -x, its sides are 1" from the centre and its nose's tip is 1.9" ahead.
    for at, colour in {(10.5, 11): "enemy", (8.1, 10): "enemy", (10.5, 11.9): "mat", (20, 20): "text"}.items():
        assert colour_at(picture, *at) == pytest.approx(PALETTE[colour], abs=15)


@pytest.mark.parametrize(
    ("mark", "at", "colour", "opacity"),
    [
        (Line(role="cover", start=(2, 20), end=(30, 20), target="", label=""), (10, 20), "cover", 1),
        (Ghost(figure="vex", at=(20, 20)), (20.4, 20), "order", 0.33),
        (Area(role="blast", label="", rings=(SQUARE, box(10, 10, 14, 14))), (9, 9), "enemy", 0.25),
        (Area(role="blast", label="", rings=(SQUARE, box(10, 10, 14, 14))), (11, 11), "enemy", 0),
        (Shading(cell=10, rows=("ooh", "occ")), (27, 15), "amber", 0.4),
    ],
    ids=["line", "ghost", "area", "hole", "shading"],
)
def test_each_mark_is_drawn_in_its_place(mark, at, colour, opacity):
    blend = opacity * np.array(PALETTE[colour]) + (1 - opacity) * np.array(GROUND)
    picture = drawn(table_of(crew("vex", 3, 3)), marks=[mark])
    assert colour_at(picture, *at) == pytest.approx(blend.tolist(), abs=15)


def test_a_higher_piece_is_drawn_later_and_keeps_its_whole_name():
    table = table_of(piece("block", SQUARE, name="Red container"), piece("field", SQUARE))
    assert [each.shapes[-1].text for each in display_list(table, {}, None).terrain] == ["field", "Red container"]


def test_a_piece_that_is_off_the_table_leaves_no_trace():
    pieces = piece("area", box(-900, -900, -5, -5)), piece("block", box(50, 50, 60, 60))
    assert (drawn(table_of(*pieces)) == drawn(table_of())).all()


@pytest.mark.parametrize("name", get_args(ColourName))
def test_films_have_the_colours_of_the_pages(name):
    in_the_dark_theme = re.search(rf"--{name}: #(\w+);", (WEB / "static/tokens.css").read_text())[1]
    assert bytes(PALETTE[name]).hex() == in_the_dark_theme
