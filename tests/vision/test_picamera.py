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
from tests.support.fresh_app import FreshApp
from vision.cameras.choosing import PiSettings, choose_camera
from vision.cameras.picamera import PiCamera

STAND_INS = ["av", "Imath", "jsonschema", "libarchive", "libcamera", "OpenEXR", "pidng", "pidng.camdefs", "pidng.core"]
STAND_INS += ["piexif", "prctl", "pykms", "simplejpeg", "tqdm", "videodev2"]
WIDTH, HEIGHT, ORANGE = 3280, 2464, (40, 120, 220)
MODULE_3_CONTROLS = [
    "AeFlickerMode",
    "AeFlickerPeriod",
    "AfMode",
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
    kind.global_camera_info.return_value = [{"Model": "imx708_wide_noir"}]
    device = kind.return_value
    device.kind, device.sensor_resolution = kind, (WIDTH, HEIGHT)
    device.camera_controls = dict.fromkeys(MODULE_3_CONTROLS)
    device.capture_metadata.return_value = {"LensPosition": 0.8}
    request = create_autospec(picamera2.CompletedRequest, instance=True)
    request.make_array.return_value = padded(picamera2, WIDTH // 4, HEIGHT // 4)
    device.captured_request.return_value = nullcontext(request)
    mapped = nullcontext(SimpleNamespace(array=padded(picamera2, WIDTH, HEIGHT)))
    monkeypatch.setattr(picamera2, "MappedArray", create_autospec(picamera2.MappedArray, return_value=mapped))
    monkeypatch.setattr(picamera2, "Picamera2", kind)
    return device


def first_frame(camera):
    with closing(camera.feed()) as feed:
        return next(feed)


def controls_set(device):
    return {name: value for call in device.set_controls.call_args_list for name, value in call.args[0].items()}


def test_it_gives_the_whole_sensor_in_grey_and_a_small_colour_picture_without_padding(device):
    frame = first_frame(PiCamera(None, 50))
    assert (frame.size, frame.colour.shape) == ((WIDTH, HEIGHT), (HEIGHT // 4, WIDTH // 4, 3))
    assert np.ptp(frame.grey) == 0
    assert np.abs(frame.colour.astype(int) - ORANGE).max() <= 3
    assert device.create_video_configuration.call_args.kwargs["sensor"] == {"output_size": (WIDTH, HEIGHT)}


def test_it_focuses_once_and_holds_that_when_it_reopens(device):
    camera = PiCamera(None, 60)
    first_frame(camera)
    first_frame(camera)
    device.autofocus_cycle.assert_called_once()
    assert controls_set(device).items() >= {"LensPosition": 0.8, "AeFlickerPeriod": 8333}.items()


def test_a_camera_with_fewer_controls_gets_only_those_and_a_flicker_safe_exposure(device):
    device.camera_controls = {"ExposureTime": None}
    first_frame(PiCamera(None, 50))
    assert controls_set(device) == {"ExposureTime": 20_000}


def test_the_sensor_names_its_preset_and_the_height_sets_the_focus(device):
    camera, optics = choose_camera("picamera", Optics(height=1250 / 25.4), PiSettings())
    with closing(camera):
        camera.read()
    assert (optics.preset.name, controls_set(device)["LensPosition"]) == ("module-3-wide", pytest.approx(0.8))


def test_a_stalled_camera_times_out_and_is_flushed_before_it_is_stopped(device):
    device.captured_request.side_effect = TimeoutError
    with pytest.raises(InputError, match="stopped sending"):
        first_frame(PiCamera(1, 50))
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


def test_the_set_up_offers_it_and_goes_back_to_the_focus_that_it_was_calibrated_at(device, tmp_path):
    room = FreshApp(tmp_path)
    with closing(room.app):
        assert room.run("list-cameras")["cameras"]["picamera"] == "Camera Module 3 Wide"
        calibration = Calibration(lens=Lens.ideal((WIDTH, HEIGHT), 2000), coverage=0.6, focus=1.3)
        room.app.camera.change_rig(calibrations={"picamera": calibration})
        room.run("choose-camera", source="picamera")
        assert room.app.camera.loop.camera.read().focus == controls_set(device)["LensPosition"] == 1.3
        room.run("forget-lens")
        assert room.app.camera.loop.camera.read().focus == 0.8
        assert (room.app.camera.optics.lens, room.app.camera.optics.preset.name) == (None, "module-3-wide")
