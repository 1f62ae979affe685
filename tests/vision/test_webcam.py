"""A webcam's controls and names, against stand-ins for OpenCV's capture and for Linux's lists of devices."""

from contextlib import closing

import cv2
import numpy as np
import pytest

from calibration.lens import Lens
from calibration.optics import Optics
from engine.table.records import InputError
from server.camera.rig import Calibration
from tests.support.devices import PLACES, FakeVideoCapture, FakeWindowsCapture, Room, Watcher, plug_in
from tests.support.fresh_app import FreshApp
from tests.support.scenes import error
from vision.cameras import controls, usb_devices, webcam
from vision.cameras.choosing import CameraSettings, choose_camera, connected_cameras
from vision.cameras.controls import Controls
from vision.cameras.webcam import Webcam
from vision.quality import focus_of

C920, BRIO = "046d_HD_Pro_Webcam_C920_A1B2", "046d_Logitech_BRIO_77"


@pytest.fixture
def room():
    return Room()


@pytest.fixture
def connect(monkeypatch, tmp_path):
    monkeypatch.setattr(webcam, "SKIPPED_SECONDS", 0)
    monkeypatch.setattr(usb_devices, "VIDEO_DEVICES", tmp_path / "video4linux")
    monkeypatch.setattr(usb_devices, "LINKS_BY_ID", tmp_path / "by-id")

    def connect(video):
        monkeypatch.setattr(cv2, "VideoCapture", video.open)
        return video

    return connect


def watcher_of(room, saved=None):
    return Watcher(room, Controls(Webcam("0", "Webcam", None, None, 50), ([] if saved is None else saved).append))


def test_everything_is_held_for_the_tags_and_handed_back_at_the_end(room, connect):
    video, watcher = connect(FakeVideoCapture(room)), watcher_of(room, saved := [])
    assert watcher.paper(watcher.watch(1)) == 255
    assert 170 < watcher.paper(watcher.watch(60)) < 240
    assert (watcher.controls.held, saved) == ({"exposure": True, "white balance": True, "focus": True}, [30])
    assert video.values[cv2.CAP_PROP_EXPOSURE] == 200
    watcher.feed.close()
    assert (video.values.items() >= video.AUTOMATIC.items(), video.is_open) == (True, False)


def test_settings_that_are_misreported_stay_automatic(room, connect):
    connect(FakeVideoCapture(room, reports_focus=False, kelvin=4600))
    frame = (watcher := watcher_of(room, saved := [])).watch(60)
    assert (watcher.controls.held, saved) == ({"exposure": True, "white balance": False, "focus": False}, [])
    assert focus_of(frame.grey).score > 90
    assert np.array_equal(frame.colour[..., 0], frame.colour[..., 2])


def test_on_windows_the_exposure_goes_by_whole_stops(room, connect):
    video, watcher = connect(FakeWindowsCapture(room)), watcher_of(room)
    assert 150 < watcher.paper(watcher.watch(4)) < 240
    assert (video.values[cv2.CAP_PROP_EXPOSURE], watcher.controls.held["exposure"]) == (-6, True)


def test_a_room_too_dim_for_the_longest_exposure_is_left_to_the_cameras_own_gain(room, connect):
    room.light = 0.02
    room.automatic_seconds = lambda: 1.0
    connect(FakeVideoCapture(room))
    (watcher := watcher_of(room)).watch(4)
    withheld = watcher.withheld
    assert watcher.paper(watcher.watch(30)) > 150
    assert (watcher.controls.held["exposure"], watcher.withheld) == (False, withheld)


@pytest.mark.parametrize("light", [0.35, 2.5])
def test_a_change_of_light_is_followed_and_no_piece_seems_to_move(room, connect, light):
    connect(FakeVideoCapture(room))
    (watcher := watcher_of(room)).watch(12, every=1)
    room.light, before = light, len(watcher.scans) - 1
    assert 170 < watcher.paper(watcher.watch(30, every=2)) < 240
    first, *later = (scan.observations for scan in watcher.scans[before:])
    assert error(first, PLACES) < 0.05
    assert all(error(each, {name: first.miniatures[name].at for name in PLACES}) < 0.02 for each in later)
    assert not any(piece.is_lifted for each in later for piece in each.miniatures.values())
    assert len(later[-1].miniatures_in_view) == 2


def test_paper_that_a_whole_stop_left_very_bright_is_still_saved_from_burning_out(room, connect):
    connect(FakeWindowsCapture(room))
    (watcher := watcher_of(room)).watch(12)
    room.light, withheld = 1.72, watcher.withheld
    assert 240 < watcher.paper(watcher.watch(24, every=10)) < 252
    assert watcher.withheld == withheld
    room.light = 2.8
    assert watcher.paper(watcher.watch(24, every=10)) < 240


def test_an_arm_or_a_brief_shadow_changes_nothing(room, connect):
    video, watcher = connect(FakeVideoCapture(room)), watcher_of(room)
    watcher.watch(8)
    exposure, withheld = video.values[cv2.CAP_PROP_EXPOSURE], watcher.withheld
    room.light = 0.3
    watcher.watch(12)
    room.light, room.scene = 1, room.table.copy()
    room.scene[:, : room.scene.shape[1] // 2] = 0.02
    watcher.watch(26)
    assert (video.values[cv2.CAP_PROP_EXPOSURE], watcher.withheld) == (exposure, withheld)


def test_the_first_frame_after_a_pause_suits_the_new_light(room, connect):
    connect(FakeVideoCapture(room))
    (watcher := watcher_of(room)).watch(8)
    watcher.feed.close()
    room.light, watcher.feed = 0.35, watcher.controls.feed()
    frame = watcher.watch(1)
    assert (170 < watcher.paper(frame) < 240, frame.focus) == (True, 30)


@pytest.mark.parametrize("light", [0, 1], ids=["lights off", "camera moved"])
def test_the_exposure_is_let_go_while_the_table_is_lost(room, connect, monkeypatch, light):
    monkeypatch.setattr(controls, "LOST_FRAMES", 30)
    connect(FakeVideoCapture(room))
    (watcher := watcher_of(room)).watch(8)
    room.light, room.scene = light, np.full_like(room.table, 0.5)
    watcher.watch(36, every=12)
    assert not watcher.controls.held["exposure"]
    room.light, room.scene = 1, room.table
    room.studio.scanner.start_over()
    assert 170 < watcher.paper(watcher.watch(8)) < 240


def test_frames_between_those_that_are_used_are_not_decoded(room, connect, monkeypatch):
    video, camera = connect(FakeVideoCapture(room)), Webcam("0", "Webcam", (1920, 1080), None, 50)
    monkeypatch.setattr(webcam, "SKIPPED_SECONDS", 0.07)
    monkeypatch.setattr(webcam.time, "monotonic", lambda: video.grabbed / 30)
    with camera.streaming():
        for _ in range(4):
            camera.capture()
    assert (video.grabbed, video.decoded, video.values[cv2.CAP_PROP_FRAME_WIDTH]) == (10, 4, 1920)


def test_webcams_are_listed_by_lasting_names_without_the_pis_own_processors(connect, tmp_path):
    plug_in(tmp_path, 0, C920)
    plug_in(tmp_path, 1, C920, index=1)
    plug_in(tmp_path, 2, None)
    plug_in(tmp_path, 10, None, bus="platform")
    assert dict(connected_cameras()) == {f"usb:{C920}": "HD Webcam", "usb:2": "HD Webcam"}


def test_a_webcam_is_opened_by_number_or_by_name_and_one_that_is_missing_is_waited_for(room, connect, tmp_path):
    video = connect(FakeVideoCapture(room))
    plug_in(tmp_path, 4, C920)
    for source in ("USB:2", f"usb:{C920}"):
        with closing(choose_camera(source, Optics(), CameraSettings(focus=30))[0]) as camera:
            camera.read()
    assert video.opened_as == [2, 4]
    camera, _ = choose_camera(f"usb:{BRIO}", Optics(), CameraSettings())
    with closing(camera), pytest.raises(InputError, match="USB camera is not plugged in"):
        camera.read()


def test_a_stored_number_follows_its_webcam_through_a_reboot_with_its_calibration(room, connect, tmp_path):
    video, fresh = connect(FakeVideoCapture(room)), FreshApp(tmp_path / "data")
    calibration = Calibration(lens=Lens.ideal((1920, 1080), 1400), coverage=0.6)
    fresh.app.camera.change_rig(source="usb:0", calibrations={"usb:0": calibration})
    for order in ((C920, BRIO), (BRIO, C920)):
        plug_in(tmp_path, 0, order[0])
        plug_in(tmp_path, 2, order[1])
        fresh.restart()
    with closing(fresh.app) as app:
        app.camera.open(app.camera.source)
        app.camera.loop.camera.read()
        assert (video.opened_as, app.camera.optics.lens) == ([2], calibration.lens)
        assert fresh.view("setup")["source"] in fresh.run("list-cameras")["cameras"]
