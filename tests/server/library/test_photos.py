import cv2
import numpy as np
import pytest

from server.library.transfers import add_to_library
from server.storage.database import StorageError
from server.storage.photos import Budget
from tests.support.app import THUG, VEX
from tests.support.recordings import recorded
from tests.support.scenes import SIDE
from vision.reading.anywhere import read_anywhere
from vision.rectification import rectified_table


def photos(running):
    album = running.store.photos
    return [cv2.imread(str(album.path_of(each.digest))) for each in album.of(running.session.battle_id)]


def differ_at(one, other, x, y):
    scale = one.shape[1] / SIDE
    row, column = round((SIDE - y) * scale), round(x * scale)
    return cv2.absdiff(one, other)[row - 8 : row + 8, column - 8 : column + 8].mean() > 15


def tags_in(picture):
    return read_anywhere(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), "DICT_4X4_100")


def test_there_is_a_photo_of_the_table_alone_after_each_activation_with_no_tag_left_in_it(running):
    assert photos(running) == []
    running.begin(1)
    running.move(VEX, 8, 4)
    running.answer("done")
    before, after = photos(running)
    assert after.shape[0] == after.shape[1]
    assert [differ_at(before, after, *at) for at in ((5, 4), (8, 4), (6, 16))] == [True, True, False]
    frame, scan = running.session.camera_state.last_scan
    assert (len(tags_in(rectified_table(frame, scan.pose, scan.observations.scenery))) >= 5, tags_in(after)) == (
        True,
        [],
    )


def test_the_photo_is_taken_again_when_the_casualty_has_been_lifted_off(running):
    running.begin(1)
    running.answer(f"act:{VEX}", "casualty")
    start, shot = photos(running)
    running.lift(THUG)
    _, tidied = photos(running)
    assert [differ_at(start, each, 6, 16) for each in (shot, tidied)] == [False, True]
    assert len(list(running.store.photos.folder.iterdir())) == 2


def test_the_photo_of_a_move_that_is_undone_goes(running):
    running.begin(1)
    moment = running.view["moment"]
    running.move(VEX, 8, 4)
    running.answer("done")
    running.act("go-to", moment=moment)
    assert len(running.library.get("battles/1")["photos"]) == 1


def test_a_budget_of_nothing_takes_none(running):
    running.library.ask("set-budget", photos_mb=0)
    running.begin(1)
    assert (photos(running), running.library.get("overview")["troubles"]) == ([], [])


def test_the_oldest_photos_of_the_table_go_first_and_never_the_players_own_or_a_fact(no_camera):
    store, album = no_camera.store, no_camera.store.photos
    old, new = add_to_library(store, recorded()), add_to_library(store, recorded())
    album.set_budget(Budget(photos_mb=1))
    for battle, moment, kind in ((old, 1, "eye-level"), (old, 2, "table"), (old, 3, "table"), (new, 4, "table")):
        album.add(battle, moment, kind, bytes([moment]) * 300_000)
    assert [each.moment for battle in (old, new) for each in album.of(battle)] == [1, 3, 4]

    with pytest.raises(StorageError, match="no room in the photo budget of 1 MB"):
        album.add(new, 5, "eye-level", b"5" * 800_000)
    assert [each.moment for battle in (old, new) for each in album.of(battle)] == [1, 3, 4]
    album.set_budget(Budget(photos_mb=0))
    assert ([each.moment for each in album.of(old)], len(list(album.folder.iterdir()))) == ([1], 1)
    assert store.battles.get(old).replay == recorded().replay


def test_the_live_picture_has_its_tags_only_if_they_are_asked_for(running):
    def tags_at(url):
        return tags_in(cv2.imdecode(np.frombuffer(running.client.get(url).data, np.uint8), cv2.IMREAD_COLOR))

    assert [bool(tags_at(f"/api/picture.jpg{query}")) for query in ("", "?tags", "")] == [False, True, False]
