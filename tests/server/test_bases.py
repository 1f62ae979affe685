"""Bases as files, rosters and forms give them."""

import json

import pytest

from engine.play.figure_drawings import FigureState, draw_figure
from engine.table.pieces import Figure
from engine.tactics.troops.lists import VEHICLES
from tests.support.squad_battle import loner
from tests.support.tables import crew, foe
from tests.support.tactics_battle import Battle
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
    assert [[shape.part for shape in each.shapes] for each in (oval, hull)] == [
        ["base", "top"],
        ["base", "top", "nose"],
    ]


@pytest.mark.parametrize(
    ("game", "fields", "units", "length"),
    [
        ("tactics", {"vehicle": "Heavy tank"}, [], 115),
        ("tactics", {}, [{"id": "b", "type": "vehicle"}], 90),
        ("tactics", {"vehicle": "Heavy tank", "base_mm": 25}, [], 25),
        ("fubar", {"chassis": "tracked", "weight": "heavy"}, [], 110),
        ("fubar", {"unit": "truck"}, [{"id": "truck", "type": "Vehicle"}], 90),
        ("fubar", {}, [], 25),
    ],
)
def test_a_vehicle_with_no_base_has_its_profiles_hull(run, saved, game, fields, units, length):
    path = saved("table.json", table(foe("b", 18, 18, **fields), units=units))
    found = json.loads(run("measure", path, "--rules", game, "--from", "a", "--to", "b", "--json").stdout)
    assert found["range"] == pytest.approx(9.5 - length / 50.8, abs=0.01)


def test_a_roster_gives_a_new_vehicle_its_hull_unless_it_has_a_base(fresh):
    fresh.act("change-game", rules="tactics")
    fresh.upload("roster", b"Name,Vehicle,Base,Height\nA,Heavy tank,,\nB,Heavy tank,25,\nC,APC,,3\nD,,,")
    bodies = [((70, 115), VEHICLES["Heavy tank"].height), (25, 1.25), ((55, 90), 3), (25, 1.25)]
    assert [(each.base_mm, each.height) for each in fresh.kit.figures] == bodies
    fresh.run("save-miniature", id=fresh.kit.figures[1].id, values={"speed": 3})
    assert fresh.kit.figures[1].base_mm == 25


def test_a_figure_that_is_made_a_vehicle_on_its_card_gets_the_hull_and_loses_it_again():
    battle = Battle(loner("blue", 10, 5), loner("red", 10, 25))
    for kind, base in (("Heavy tank", (70, 115)), ("APC", (55, 90)), ("none", 25)):
        assert battle.submit("figure", "red", vehicle=kind).game.state.table.figure("red").base_mm == base
