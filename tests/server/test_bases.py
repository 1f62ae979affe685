"""Bases as files, rosters and forms give them."""

import json

import pytest

from engine.play.figure_drawings import FigureState, draw_figure
from engine.table.pieces import Figure
from tests.support.tables import crew, foe
from vision.kit import KitFigure, Tag
from vision.printing.fitting import gap


def table(*figures, **fields):
    return {"size": [36, 36], "figures": [crew("a", 18, 8, base_mm=25.4), *figures], **fields}


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"base_mm": 40, "base_shape": "oval"}, "an oval base needs base_mm as [width, length]"),
        ({"base_shape": "Oval"}, "an oval base needs base_mm as [width, length]"),
        ({"base_mm": [35, 60], "base_shape": "ovel"}, "write 'oval', not 'ovel'"),
    ],
)
def test_a_faulty_base_shape_is_explained(refusal, saved, fields, message):
    path = saved("table.json", table(foe("b", 18, 18, **fields)))
    assert message in refusal("measure", path, "--rules", "tactics", "--from", "a", "--to", "b")


@pytest.mark.parametrize(
    "roster",
    ["Name,Base\nRider,35 x 60 mm Oval", "Name,Base shape,Base\nRider,oval,35x60", "Name,Base,Shape\nRider,35x60,oval"],
)
def test_an_oval_goes_through_a_roster_a_kit_file_and_the_form(fresh, roster):
    def base():
        (rider,) = fresh.kit.figures
        return rider.base_mm, rider.base_shape

    fresh.upload("roster", roster.encode())
    assert base() == ((35, 60), "oval")
    assert json.loads(fresh.download("kit.json"))["figures"][0]["base_shape"] == "oval"
    exported = fresh.download("roster.csv")
    fresh.run("save-miniature", id=fresh.kit.figures[0].id, values={"shape": "round"})
    assert base() == (35, None)
    fresh.upload("roster", exported)
    assert base() == ((35, 60), "oval")


def test_a_tag_is_clear_of_an_oval_where_a_rectangles_corner_would_cover_it():
    tag = Tag(tag=9, size_mm=10, offset_mm=(22, 34))
    oval, hull = (KitFigure(id="a", side="player", base_mm=(35, 60), base_shape=shape) for shape in ("oval", None))
    assert gap(tag, oval) > 5
    assert gap(tag, hull) == 0


def test_an_oval_is_drawn_without_a_hulls_nose():
    rider = Figure.model_validate(crew("a", 5, 5, base_mm=[35, 60], base_shape="oval", unit="riders"))
    oval, hull = (
        draw_figure(each, "", FigureState()) for each in (rider, rider.model_copy(update={"base_shape": None}))
    )
    assert oval.radius == pytest.approx(30 / 25.4, abs=0.001)
    assert [[shape.part for shape in each.shapes] for each in (oval, hull)] == [["base"], ["base", "nose"]]
