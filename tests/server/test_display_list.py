"""The display list, as the pages are sent it."""

import json

import pytest

from server.web.changes import changes_between, compact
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
    footprint, ladder, name = block["shapes"]
    assert (footprint["lines"], ladder["at"], name["text"]) == ([OUTLINE], [20, 22], "block")
    listing = running.client.get("/api/views/terrain").json
    assert [each["shapes"] for each in listing["on_the_table"]] == [block["shapes"]]
    assert listing["templates"]["ladder"] | {"at": [20, 22]} == ladder


def test_a_move_sends_none_of_the_display_list(running):
    before = running.view
    running.act("drag", figure=VEX, to=[7, 4])
    changes = changes_between(before, running.view)
    assert {path[0] for path, _ in changes} & {"table", "display_list"} == {"table"}
    assert len(compact(changes)) < 5000
