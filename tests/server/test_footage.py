"""A video or a folder of photos is recorded into a battle once."""

from contextlib import closing

import cv2
import pytest

from calibration.optics import Optics
from engine.rulesets import rule_set
from server.app import App
from server.battle.commands import CarryOn, NewBattle
from server.battle.setup import Setup
from server.library.resuming import Branch
from server.storage.store import Store
from tests.support.scenes import Studio, trooper
from vision.cameras.photos import PhotoCamera
from vision.cameras.videos import video_feed

VEX = "trooper-10"
STUDIO = Studio([trooper(10)])


class Video(PhotoCamera):
    """Gives every frame, however slowly they are read."""

    def __init__(self, path):
        self.label, self._frames = "Video", video_feed(path)

    def read(self):
        return next(self._frames, None)

    def close(self):
        self._frames.close()


def picture(x):
    return STUDIO.photo({VEX: (x, 5)}).colour


def play(data, camera, afterwards=lambda _: None):
    """Start a server, and play all the footage. Gives the length of the log and how far across the table Vex is."""
    with closing(App(Setup(rule_set("five-parsecs"), "test", STUDIO.kit), Store(data))) as app:
        app.camera.attach(camera, Optics(STUDIO.pose.lens))
        while app.camera.loop.read_frame():
            pass
        afterwards(app)
        game = app.session.game
        return game.version, round(game.state.table.figure(VEX).at[0])


def test_a_folder_is_not_recorded_again_at_a_restart_but_a_photo_that_is_added_is(tmp_path):
    for number, x in enumerate((5, 9, 5, 13)):
        cv2.imwrite(str(tmp_path / f"{number}.jpg"), picture(x))
    first, second = (play(tmp_path / "data", PhotoCamera(tmp_path, 0)) for _ in range(2))
    assert (second, first[1]) == (first, 13)
    cv2.imwrite(str(tmp_path / "4.jpg"), picture(17))
    moment, x = play(tmp_path / "data", PhotoCamera(tmp_path, 0))
    assert (moment > first[0], x) == (True, 17)


def start_a_new_battle(app):
    NewBattle(version=app.session.version).run(app)


def branch(app):
    session = app.session
    Branch(battle=session.battle_id, moment=session.game.version).run(app)
    CarryOn(version=session.version).run(app)


@pytest.mark.parametrize("afterwards", [start_a_new_battle, branch])
def test_a_folder_is_not_recorded_into_a_battle_that_came_to_the_table_after_it(tmp_path, afterwards):
    for number, x in enumerate((5, 9, 13)):
        cv2.imwrite(str(tmp_path / f"{number}.jpg"), picture(x))
    first = play(tmp_path / "data", PhotoCamera(tmp_path, 0), afterwards)
    assert (play(tmp_path / "data", PhotoCamera(tmp_path, 0)), first[1]) == (first, 13)


def test_a_new_photo_under_the_old_name_is_read(tmp_path):
    for x in (5, 9):
        cv2.imwrite(str(tmp_path / "table.jpg"), picture(x))
        assert play(tmp_path / "data", PhotoCamera(tmp_path / "table.jpg"))[1] == x


@pytest.fixture
def video(tmp_path):
    pictures = [picture(x) for x in (5, 9, 13)]
    writer = cv2.VideoWriter(str(tmp_path / "game.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 5, pictures[0].shape[1::-1])
    for each in pictures:
        for _ in range(4):
            writer.write(each)
    writer.release()
    return tmp_path / "game.avi"


@pytest.mark.slow
def test_a_video_is_not_recorded_again_at_a_restart(tmp_path, video):
    first, second = (play(tmp_path / "data", Video(video)) for _ in range(2))
    assert (second, first[1]) == (first, 13)
