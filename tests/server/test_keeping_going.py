"""The camera fails, the tablet goes away and the clock jumps."""

import time
from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration.optics import Optics
from engine.table.records import InputError
from server.battle.pausing import ALONE_SECONDS, IdleDetector
from server.camera.rig import Rig
from tests.support.app import PLACES, THUG, VEX
from tests.support.servers import eventually
from vision.cameras import live
from vision.cameras.live import LiveCamera
from vision.frames import Frame

YEAR = 365 * 24 * 3600


class Webcam:
    """Over the evening's table. It does as its `fault` says."""

    def __init__(self, running):
        self._evening, self.fault, self.is_open, self._last = running, None, False, None

    def feed(self):
        if self.fault == "busy":
            raise InputError("another program has it")
        self.is_open = True
        try:
            while self.fault not in ("unplugged", "busy"):
                time.sleep(0.02)
                if self.fault != "hung":
                    yield replace(self._picture(), taken=time.monotonic())
            raise InputError("it has stopped sending pictures")
        finally:
            self.is_open = False

    def _picture(self):
        if self.fault != "frozen":
            self._last = self._evening.studio.painter.paint(self._evening.camera.table)
        return Frame.of(cv2.resize(self._last.colour, (640, 480)), "Webcam") if self.fault == "resized" else self._last


@pytest.fixture
def webcam(running):
    webcam, app = Webcam(running), running.app
    app.camera.source = "usb:0"
    camera = LiveCamera("Webcam", webcam.feed, retry_seconds=0.05, frozen_seconds=0.5)
    app.camera.attach(camera, Optics(running.studio.pose.lens))
    app.camera.loop.start()
    eventually(lambda: is_watched(running))
    yield webcam
    app.camera.loop.stop()


def view_of(running):
    with running.session.changing():
        return running.view


def is_watched(running):
    return view_of(running)["figures"][VEX]["is_watched"]


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("unplugged", "stopped sending"),
        ("busy", "another program"),
        ("frozen", "is frozen"),
        ("hung", "not answering"),
        ("resized", "this one is 640x480"),
    ],
)
@pytest.mark.slow
def test_a_fault_is_named_and_play_goes_on_by_finger_until_it_passes(running, webcam, monkeypatch, fault, words):
    monkeypatch.setattr(live, "SILENT_SECONDS", 0.5 if fault == "hung" else 20)
    running.begin(1)
    webcam.fault = fault
    eventually(lambda: words in (view_of(running)["camera"]["trouble"] or ""))
    assert running.view_after("drag", figure=VEX, to=[8, 4])["prompt"]["text"].startswith(f'{VEX} moves 3"')
    running.answer("done")
    moment = view_of(running)["moment"]

    running.camera.lay_out(running.studio.table(PLACES | {VEX: (8, 4)}))
    webcam.fault = None
    eventually(lambda: is_watched(running) and not view_of(running)["chores"])
    assert (view_of(running)["camera"]["trouble"], view_of(running)["moment"]) == (None, moment)
    running.camera.put(THUG, view_of(running)["prompt"]["ghosts"][0]["at"][:2])
    eventually(lambda: view_of(running)["moment"] > moment)


def test_with_no_tablet_the_camera_is_switched_off_and_a_move_is_noticed_when_one_comes_back(running, webcam):
    now = 0
    running.session.idle_detector = IdleDetector(lambda: now)
    running.begin(1)
    now = ALONE_SECONDS
    eventually(lambda: not webcam.is_open)
    running.camera.put(VEX, (8, 4))
    running.client.get("/healthz")
    running.client.get("/api/table", environ_base={"REMOTE_ADDR": "192.168.1.66"})
    assert running.session.idle_detector.is_alone
    eventually(lambda: running.at(VEX) == pytest.approx([8, 4], abs=0.05))


@pytest.mark.parametrize("jump", [-20 * YEAR, YEAR])
def test_a_jump_of_the_clock_neither_pauses_the_battle_nor_reorders_the_library(no_camera, monkeypatch, jump):
    no_camera.library.ask("rename", battle=1, name="First")
    no_camera.begin(6)
    true_time = time.time
    monkeypatch.setattr(time, "time", lambda: true_time() + jump)
    no_camera.app.maintenance.run_due_tasks()
    assert no_camera.view["pause"] is None
    no_camera.act("new-battle")
    no_camera.begin(1)
    no_camera.restart()
    assert (no_camera.prompt["key"], no_camera.library.names()) == ("phase", ["Skirmish", "First"])


@pytest.mark.parametrize(
    "source", ["{}", "file://{}", "FILE://localhost{}", "concat://x|{}", "ht\ntp://x/../..{}", "subfile,,:http://x{}"]
)
def test_a_tablet_cannot_make_a_file_the_camera(fresh, tmp_path, source):
    cv2.imwrite(str(private := tmp_path / "private.jpg"), np.zeros((64, 64, 3), np.uint8))
    assert "http://" in fresh.refusal("choose-camera", source=source.format(private))
    assert fresh.app.camera.loop is None


def test_nor_can_a_backup_that_it_restores(no_camera, tmp_path):
    cv2.imwrite(str(private := tmp_path / "private.jpg"), np.zeros((64, 64, 3), np.uint8))
    no_camera.app.settings.keep("rig", Rig(source=str(private)))
    no_camera.library.restore(no_camera.library.download("backup.zip"))
    assert no_camera.app.camera.loop is None
    no_camera.restart()
    assert no_camera.app.camera.source is None


def test_old_garbage_is_collected_when_due_but_not_during_a_change(no_camera, monkeypatch):
    collections = []
    monkeypatch.setattr("gc.collect", lambda: collections.append("full"))
    no_camera.app.maintenance.run_due_tasks()
    monkeypatch.setattr("server.appliance.maintenance.COLLECTION_SECONDS", 0)
    with no_camera.session.changing():
        no_camera.app.maintenance.run_due_tasks()
    assert collections == []
    no_camera.app.maintenance.run_due_tasks()
    assert collections == ["full"]
