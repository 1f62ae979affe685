"""Ruins through the collection: their broken walls and part floors, and the picture of a draft."""

import cv2
import numpy as np
import pytest
import shapely

from tests.server.test_collection import draw
from tests.server.test_two_tablets import edited
from tests.support.tables import box

SLOPE = {"from": [4, 4], "to": [10, 4], "top": [[0.5, 4], [1, 0.5]]}
RUIN = {"kind": "interior", "height": 4, "walls": [SLOPE], "floors": [{"height": 2, "outline": box(4, 4, 7, 8)}]}
U_SHAPE = [[4, 4], [10, 4], [10, 10], [8, 10], [8, 6], [6, 6], [6, 10], [4, 10]]


@pytest.fixture
def sketch(fresh):
    draw(fresh, "ruin", box(4, 4, 10, 8), **RUIN)
    return fresh.run("open-terrain", id=fresh.kit.terrain[0].id)


def floor_bounds(piece):
    return sorted(shapely.Polygon(floor.outline).bounds for floor in piece.floors)


def picture(fresh, bearing=0, **fields):
    piece = {"id": "new", "outline": box(4, 4, 10, 8)} | RUIN | fields
    return fresh.client.post("/api/piece-picture", json={"piece": piece, "bearing": bearing, "width": 150})


def test_a_draft_is_drawn_from_any_side_and_is_not_saved(fresh):
    front, back = (picture(fresh, bearing).data for bearing in (0, 180))
    assert cv2.imdecode(np.frombuffer(front, np.uint8), cv2.IMREAD_COLOR).shape == (100, 150, 3)
    assert front != back
    assert not fresh.kit.terrain


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"outline": [[4, 4], [10, 8], [10, 4], [4, 8]]}, "outline: it crosses itself"),
        ({"floors": [{"height": 2, "outline": box(20, 4, 22, 8)}]}, "the floor at 2 lies outside the outline"),
    ],
)
def test_a_draft_that_cannot_be_drawn_says_why(fresh, fields, cause):
    assert cause in picture(fresh, **fields).json["error"]


def test_a_floor_that_is_drawn_over_the_walls_is_trimmed_to_them(fresh):
    draw(fresh, "yard", U_SHAPE, kind="interior", floors=[{"height": 2, "outline": box(0, 7, 12, 12)}])
    assert floor_bounds(fresh.battle.terrain[0]) == [(4, 7, 6, 10), (8, 7, 10, 10)]


def test_walls_and_floors_go_through_the_kit_file_and_a_layout(fresh, sketch):
    exported = fresh.download("kit.json")
    fresh.run("delete-terrain", id=sketch["piece"]["id"])
    fresh.upload("kit", exported)
    fresh.run("use-layout", places=[{"id": sketch["piece"]["id"], "at": [12, 12], "heading": 90}])
    (ruin,) = fresh.battle.terrain
    assert [wall.as_json() for wall in ruin.walls] == [SLOPE | {"from": [14, 9], "to": [14, 15]}]
    assert floor_bounds(ruin) == [(10, 9, 14, 12)]


def test_one_tablet_mends_a_wall_while_another_renames_the_ruin(fresh, sketch):
    fresh.run("save-terrain", sketch=edited(sketch, walls=[]))
    fresh.run("save-terrain", sketch=edited(sketch, name="chapel"))
    assert [(piece.name, piece.walls) for piece in fresh.kit.terrain] == [("chapel", ())]


def test_two_tablets_that_change_the_walls_are_told(fresh, sketch):
    fresh.run("save-terrain", sketch=edited(sketch, walls=[]))
    answer = fresh.run("save-terrain", sketch=edited(sketch, walls=[SLOPE | {"top": [[0, 1]]}]))
    assert "changed the tops of the walls of the ruin" in answer["question"]
