"""The display list, as the pages are sent it."""

import json

import pytest

from engine.play.display_list import display_list
from engine.play.drawings import Path
from engine.play.facts import Add
from server.formats.changes import change_between, compact
from tests.support.app import VEX, RunningApp
from tests.support.tables import box, crew, foe, piece, table_of

OUTLINE = box(20, 20, 24, 24)


@pytest.fixture
def running(tmp_path):
    things = crew(VEX, 5, 4), foe("thug", 6, 30), piece("block", OUTLINE, ladders=[[20, 22]])
    running = RunningApp(tmp_path, table_of(*things, objectives=[{"id": "relic", "at": [9, 9]}]))
    yield running
    running.session.close()


def test_the_battle_and_the_terrain_page_are_sent_the_same_shapes(running):
    (block,) = json.loads(compact(running.view))["display_list"]["terrain"]
    footprint, _shadow, ladder, name = block["shapes"]
    assert (footprint["lines"], ladder["at"], name["text"]) == ([OUTLINE], [20, 22], "block")
    listing = running.client.get("/api/views/terrain").json
    assert [each["shapes"] for each in listing["on_the_table"]] == [block["shapes"]]
    assert Path(**listing["templates"]["ladder"]).placed((20, 22)) == Path(**ladder)
    assert set(name) == {"shape", "text", "note", "spots", "room", "size"}


def test_a_move_sends_a_figures_place_and_none_of_its_shapes(running):
    before = running.view
    running.act("drag", figure=VEX, to=[7, 4])
    change = change_between(before, running.view)
    assert change["display_list"] == {"figures": {"0": {"at": {"0": [7]}}}}
    assert len(compact(change)) < 5000


def test_a_base_has_the_figures_outline_and_a_squad_is_tied_by_the_shortest_lines():
    squad = (crew(name, x, 5, unit="squad", base_mm=50.8) for name, x in (("a", 5), ("b", 15), ("c", 8)))
    shown = display_list(table_of(*squad), {}, None)
    assert shown.figures[0].shapes[0].circle == 1
    assert shown.ties[0].shapes[0].lines == (((6, 5), (7, 5)), ((9, 5), (14, 5)))


def test_the_terrain_page_tints_a_chemical_spill_as_the_battle_does(running):
    running.view_after("change-game", rules="tactics")
    spill = table_of(piece("field", OUTLINE, marker="zone", hazard="chemical")).terrain[0]
    with running.session.acting() as game:
        game.edit([Add(terrain=spill)])
    assert running.client.get("/api/views/terrain").json["on_the_table"][-1]["shapes"][0]["fill"] == "chemical"
