"""Terrain and marks, when the table's size or its photo changes."""

from contextlib import suppress
from unittest.mock import Mock

import numpy as np
import pytest

from server.collection.kit_store import KitStore
from server.storage.database import StorageError
from tests.server.test_collection import draw, worst_gap
from tests.server.test_setup import phone_photo
from tests.support.fresh_app import RealTable
from tests.support.tables import box
from vision.reframing import resized

MARKS = [[0.1, 0.9], [0.9, 0.9], [0.85, 0.1], [0.15, 0.1]]
BLANK_PHOTO = phone_photo(np.full((300, 400, 3), 120, np.uint8))


@pytest.fixture
def marked(fresh):
    fresh.app.start()
    fresh.upload("photo", BLANK_PHOTO)
    fresh.run("mark-corners", corners=MARKS)
    return fresh


def outlines(fresh):
    return {piece.name: piece.outline for piece in fresh.battle.terrain}


def test_a_smaller_table_asks_first_and_moves_terrain_in(fresh):
    fresh.run("resize", width=36)
    for name, outline in {"near": box(1, 1, 3, 3), "far": box(30, 5, 34, 9), "river": box(0, 12, 36, 14)}.items():
        draw(fresh, name, outline)
    assert "question" in fresh.run("resize", width=24)
    assert fresh.battle.size == (36, 24)
    question = fresh.agree("resize", width=24)
    assert "Moved in from the edge: far. Too long for this table, and kept in the collection: river." in question
    now = outlines(fresh)
    assert (worst_gap(now["near"], box(1, 1, 3, 3)), worst_gap(now["far"], box(20, 5, 24, 9))) == (0, 0)
    assert (len(now), len(fresh.kit.terrain)) == (2, 3)


@pytest.mark.parametrize(("is_disk_full", "width"), [(False, 30), (True, 24)])
def test_the_simulated_camera_shows_the_table_after_a_change_of_size(running, monkeypatch, is_disk_full, width):
    running.app.collection.change_table(resized(running.session.kit, (24, 24)), [])
    if is_disk_full:
        monkeypatch.setattr(KitStore, "keep", Mock(side_effect=StorageError("the disk is full")))
    with suppress(StorageError):
        running.app.collection.change_table(resized(running.session.kit, (30, 24)), [])
    running.app.camera.loop.read_frame()
    assert running.client.get("/api/views/table").json["is_found"]
    assert running.app.camera.state.simulation.table.size == (width, 24)


def test_a_larger_table_asks_nothing_and_keeps_a_piece_that_hangs_over_an_edge(fresh):
    draw(fresh, "hill", box(-3, 5, 3, 9))
    fresh.run("resize", width=30)
    assert (fresh.battle.size, worst_gap(outlines(fresh)["hill"], box(-3, 5, 3, 9))) == ((30, 24), 0)


@pytest.mark.parametrize(("choice", "outline"), [(0, box(24, 4, 30, 6)), (1, box(25, 4, 29, 6))])
def test_terrain_stays_on_its_part_of_a_marked_photo(marked, choice, outline):
    draw(marked, "hut", box(16, 4, 20, 6))
    marked.agree("resize", choice=choice, width=36)
    assert worst_gap(outlines(marked)["hut"], outline) < 0.001
    marked.act("new-battle")
    assert worst_gap(outlines(marked)["hut"], outline) < 0.001


def test_a_turned_piece_is_stretched_along_the_table_and_back_again(marked):
    piece = {"id": "new", "name": "hut", "kind": "block", "outline": [[8, 4], [12, 8], [10, 10], [6, 6]]}
    marked.run("save-terrain", sketch={"piece": piece, "at": [9, 7], "heading": 45, "is_new": True})
    for width in (48, 24):
        marked.agree("resize", width=width)
        assert worst_gap(outlines(marked)["hut"], np.multiply(piece["outline"], (width / 24, 1))) < 0.001


def test_a_ruins_walls_and_floors_are_stretched_with_it(marked):
    parts = {
        "walls": [{"from": [4, 4], "to": [8, 4], "top": [[0, 1]]}],
        "floors": [{"height": 2, "outline": box(4, 4, 6, 8)}],
    }
    piece = {"id": "new", "name": "ruin", "kind": "interior", "outline": box(4, 4, 8, 8), **parts}
    marked.run("save-terrain", sketch={"piece": piece, "at": [6, 6], "is_new": True})
    marked.agree("resize", width=48)
    ruin = marked.kit.terrain[-1]
    assert (ruin.walls[0].start, ruin.walls[0].end) == ((-4, -2), (4, -2))
    assert worst_gap(ruin.floors[0].outline, box(-4, -2, 0, 2)) < 0.001


def test_another_photo_keeps_the_marks_for_checking_unless_it_shows_the_anchors(marked):
    marked.upload("photo", BLANK_PHOTO)
    assert [marked.view("setup")[key] for key in ("corners", "has_new_photo")] == [MARKS, True]
    assert marked.client.get("/api/picture.jpg").status_code == 200
    marked.run("mark-corners", corners=MARKS)
    assert not marked.view("setup")["has_new_photo"]
    marked.upload("photo", phone_photo(RealTable(marked.kit).frame().colour))
    assert (marked.view("setup")["corners"], marked.view("table")["is_found"]) == (None, True)


@pytest.mark.parametrize(
    ("outline", "cause"),
    [(box(-28, 5, 52, 8), 'is 80" long and the table is 24" wide'), (box(25, 5, 27, 8), "is off the table")],
)
def test_a_piece_that_cannot_be_on_the_table_is_refused(fresh, outline, cause):
    sketch = {"piece": {"id": "new", "kind": "block", "outline": outline}, "at": [12, 6], "is_new": True}
    assert cause in fresh.refusal("save-terrain", sketch=sketch)
    assert fresh.kit.terrain == ()


def test_a_favourite_layout_outlasts_a_change_of_size(fresh):
    draw(fresh, "hut", box(1, 1, 3, 3))
    places = [{"id": fresh.kit.terrain[0].id, "at": [12, 6], "heading": 0}]
    assert "at most 80 characters" in fresh.refusal("save-layout", name="x" * 81, places=places)
    fresh.run("save-layout", name="Mine", places=places)
    fresh.run("resize", width=36)
    (favourite,) = fresh.view("layout")["favourites"]
    assert favourite["terrain"][0]["at"] == [18, 6]
    fresh.run("save-layout", name="Mine", size=favourite["size"], places=None)
    assert fresh.view("layout")["favourites"] == []


def test_a_piece_that_hangs_over_an_edge_stays_for_the_next_battle(fresh):
    draw(fresh, "hill", box(-3, 5, 3, 9))
    fresh.act("new-battle")
    assert worst_gap(outlines(fresh)["hill"], box(-3, 5, 3, 9)) == 0
