"""The Pi camera against the real picamera2's signatures. What picamera2 itself imports is stood in for."""

import importlib.util
import sys
from contextlib import closing, nullcontext
from types import SimpleNamespace
from unittest.mock import MagicMock, create_autospec, patch

import cv2
import numpy as np
import pytest

from calibration.lens import Lens
from calibration.optics import Optics
from engine.table.records import InputError
from server.camera.rig import Calibration
from tests.support.devices import PiSensor, Room, Watcher
from tests.support.fresh_app import FreshApp
from tests.support.servers import eventually
from vision.cameras.choosing import CameraSettings, choose_camera, connected_cameras
from vision.cameras.controls import Controls
from vision.cameras.picamera import PiCamera

STAND_INS = ["av", "Imath", "jsonschema", "libarchive", "libcamera", "OpenEXR", "pidng", "pidng.camdefs", "pidng.core"]
STAND_INS += ["piexif", "prctl", "pykms", "simplejpeg", "tqdm", "videodev2"]
WIDTH, HEIGHT, ORANGE = 3280, 2464, (40, 120, 220)
RIBBON = "/base/axi/pcie@120000/rp1/i2c@88000/imx708@1a"
WEBCAMS = "/base/axi/pcie@120000/rp1/usb@200000-1:1.0-046d:0825", r"\_SB_.PCI0.XHC_.RHUB.HS05-5:1.0-04f2:b6be"
MODULE_3_CONTROLS = [
    "AeFlickerMode",
    "AeFlickerPeriod",
    "AfMode",
    "AfTrigger",
    "ExposureTime",
    "FrameDurationLimits",
    "LensPosition",
]


@pytest.fixture
def picamera2():
    assert importlib.util.find_spec("picamera2"), "run: pip install --no-deps picamera2"
    with patch.dict(sys.modules, {name: MagicMock(__all__=[]) for name in STAND_INS}):
        yield importlib.import_module("picamera2")


def padded(picamera2, width, height):
    """A YUV420 picture of one colour as picamera2 hands it over, with rows padded to 128 bytes."""
    stride = -(-width // 128) * 128
    picture = np.zeros((height, stride, 3), dtype=np.uint8)
    picture[:, :width] = ORANGE
    stream = {"format": "YUV420", "size": (width, height), "stride": stride}
    return picamera2.request.Helpers(None).make_array(cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420).ravel(), stream)


@pytest.fixture
def device(picamera2, monkeypatch):
    kind = create_autospec(picamera2.Picamera2)
    kind.global_camera_info.return_value = [{"Model": "imx708_wide_noir", "Id": RIBBON}]
    device = kind.return_value
    device.kind, device.sensor_resolution = kind, (WIDTH, HEIGHT)
    device.camera_controls = dict.fromkeys(MODULE_3_CONTROLS)
    request = create_autospec(picamera2.CompletedRequest, instance=True)
    request.make_array.return_value = padded(picamera2, WIDTH // 4, HEIGHT // 4)
    device.captured_request.return_value = nullcontext(request)
    mapped = nullcontext(SimpleNamespace(array=padded(picamera2, WIDTH, HEIGHT)))
    monkeypatch.setattr(picamera2, "MappedArray", create_autospec(picamera2.MappedArray, return_value=mapped))
    monkeypatch.setattr(picamera2, "Picamera2", kind)
    return device


@pytest.fixture
def sensor(picamera2, device, monkeypatch):
    sensor = PiSensor(Room(), device, sys.modules["libcamera"])
    monkeypatch.setattr(picamera2, "MappedArray", sensor.mapped)
    return sensor


def first_frame(camera):
    with camera.streaming():
        return camera.capture()


def controls_set(device):
    return {name: value for call in device.set_controls.call_args_list for name, value in call.args[0].items()}


def test_it_gives_the_whole_sensor_in_grey_and_a_small_colour_picture_without_padding(device):
    frame = first_frame(PiCamera(None, 50))
    assert (frame.size, frame.colour.shape) == ((WIDTH, HEIGHT), (HEIGHT // 4, WIDTH // 4, 3))
    assert np.ptp(frame.grey) == 0
    assert np.abs(frame.colour.astype(int) - ORANGE).max() <= 3
    assert device.create_video_configuration.call_args.kwargs["sensor"] == {"output_size": (WIDTH, HEIGHT)}


def test_it_focuses_though_the_height_is_known_and_holds_everything_for_the_tags(sensor):
    watcher = Watcher(sensor.room, Controls(PiCamera(None, 60, height_mm=1250), (saved := []).append))
    assert watcher.paper(watcher.watch(1)) == 255
    assert 180 < watcher.paper(watcher.watch(60)) < 235
    assert (saved, sensor.scans) == ([sensor.SHARP], 1)
    assert sensor.controls["ExposureTime"] % 8333 == 0
    assert sensor.controls["AnalogueGain"] >= 1.12
    assert sensor.controls.items() >= {"AwbEnable": False, "ColourGains": (1.9, 1.7), "AeFlickerPeriod": 8333}.items()
    sensor.room.light = 0.1
    assert 180 < watcher.paper(watcher.watch(24)) < 235
    assert (sensor.controls["AwbEnable"], sensor.scans) == (True, 1)


def test_a_blank_scene_gets_the_heights_focus_until_the_table_is_laid(sensor):
    room = sensor.room
    room.scene = np.full_like(room.table, 0.3)
    watcher = Watcher(room, Controls(PiCamera(None, 50, height_mm=1250), (saved := []).append))
    assert watcher.watch(2).focus == sensor.controls["LensPosition"] == 0.8
    assert (watcher.withheld > 130, watcher.controls.has_focus_failed, saved) == (True, True, [])
    room.scene = room.table
    room.studio.scanner.start_over()
    assert watcher.watch(8).focus == sensor.SHARP
    assert (watcher.controls.has_focus_failed, saved, sensor.scans) == (False, [sensor.SHARP], 2)


def test_a_rest_stops_and_starts_it_without_new_buffers(sensor, device):
    with closing(choose_camera("picamera", Optics(), CameraSettings())[0]) as camera:
        camera.read()
        camera.pause()
        eventually(lambda: device.stop.called)
        assert camera.read().focus == sensor.SHARP
        assert (device.start.call_count, device.configure.call_count, device.close.called) == (2, 1, False)
    assert (sensor.scans, device.close.call_count) == (1, 1)


@pytest.mark.parametrize("webcam", WEBCAMS)
def test_a_webcam_that_libcamera_lists_is_no_pi_camera(device, webcam):
    cameras = device.kind.global_camera_info.return_value
    cameras.insert(0, {"Model": "C270 HD WEBCAM", "Id": webcam})
    first_frame(PiCamera(1, 50))
    device.kind.assert_called_once_with(1)
    cameras.pop()
    assert "picamera" not in dict(connected_cameras())


def test_a_camera_with_fewer_controls_gets_only_those_and_a_flicker_safe_exposure(device):
    device.camera_controls = {"ExposureTime": None}
    first_frame(PiCamera(None, 50))
    assert controls_set(device) == {"ExposureTime": 20_000}


def test_a_stalled_camera_times_out_and_is_flushed_before_it_is_stopped_and_closed(device):
    device.captured_request.side_effect = TimeoutError
    with closing(choose_camera("picamera", Optics(), CameraSettings())[0]) as camera:
        with pytest.raises(InputError, match="stopped sending"):
            camera.read()
        eventually(lambda: device.close.called)
    assert device.captured_request.call_args.kwargs["wait"] > 0
    assert [call[0] for call in device.method_calls[-3:]] == ["cancel_all_and_flush", "stop", "close"]


def test_a_busy_or_missing_camera_is_explained(device):
    device.kind.side_effect = RuntimeError("Camera __init__ sequence did not complete.")
    with pytest.raises(InputError, match="another program"):
        first_frame(PiCamera(1, 50))
    device.kind.global_camera_info.return_value = []
    with pytest.raises(InputError, match="no Pi camera is connected"):
        first_frame(PiCamera(1, 50))


def test_without_picamera2_it_says_how_to_get_it():
    with patch.dict(sys.modules, picamera2=None), pytest.raises(InputError, match="python3-picamera2"):
        PiCamera(None, 50)


def test_the_set_up_offers_it_and_goes_back_to_the_focus_that_it_was_calibrated_at(sensor, device, tmp_path):
    room = FreshApp(tmp_path)
    with closing(room.app):
        assert room.run("list-cameras")["cameras"]["picamera"] == "Camera Module 3 Wide"
        calibration = Calibration(lens=Lens.ideal((WIDTH, HEIGHT), 2000), coverage=0.6, focus=1.3)
        room.app.camera.change_rig(calibrations={"picamera": calibration})
        room.run("choose-camera", source="picamera")
        assert room.app.camera.loop.camera.read().focus == controls_set(device)["LensPosition"] == 1.3
        room.run("forget-lens")
        assert room.app.camera.loop.camera.read().focus == sensor.SHARP
        assert (room.app.camera.optics.lens, room.app.camera.optics.preset.name) == (None, "module-3-wide")


def test_the_focus_is_saved_through_a_restart_until_the_player_asks_again(sensor, tmp_path):
    fresh = FreshApp(tmp_path)

    def look():
        loop = fresh.app.camera.loop
        loop.scan_with(sensor.room.studio.scanner)
        loop.read_frame()
        return loop.frame.focus, sensor.scans

    fresh.run("prefer", changes={"camera_height_mm": 1250})
    fresh.run("choose-camera", source="picamera")
    assert look() == (2.2, 1)
    fresh.restart()
    with closing(fresh.app):
        fresh.app.camera.open("picamera", Optics(height=50))
        sensor.SHARP = 1.9
        assert look() == (2.2, 1)
        fresh.run("forget-lens")
        assert (look(), fresh.app.camera.rig.focus, fresh.app.camera.optics.height) == ((1.9, 2), {"picamera": 1.9}, 50)
        fresh.run("prefer", changes={"camera_height_mm": 1260})
        assert look() == (1.9, 2)
        fresh.run("prefer", changes={"camera_height_mm": 900})
        assert look() == (1.9, 3)
        findings = {each["title"]: each["reading"] for each in fresh.view("health")["findings"]}
        assert ("focus." in findings["Controls"].partition("Left")[0], "seconds" in findings["Lag"]) == (True, True)
