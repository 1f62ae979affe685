import threading
from contextlib import closing
from unittest.mock import create_autospec

import cv2
import numpy as np
import pytest

from calibration.lens import Lens
from calibration.optics import Optics
from engine.table.records import InputError
from tests.rooms import Phone
from tests.scenes import Studio, error, trooper
from vision.cameras.choosing import PiSettings, choose_camera
from vision.cameras.live import LiveCamera
from vision.frames import Frame

GREY = np.full((48, 64, 3), 128, dtype=np.uint8)


def camera_for(source, optics=None):
    return closing(choose_camera(str(source), optics or Optics(), PiSettings())[0])


def test_a_slow_reader_gets_the_newest_frame():
    proceed, produced = threading.Event(), threading.Event()

    def feed():
        yield Frame.of(GREY, "0")
        proceed.wait()
        yield from (Frame.of(GREY, f"{number}") for number in range(1, 50))
        produced.set()

    with closing(LiveCamera("test", feed)) as camera:
        assert camera.read().name == "0"
        proceed.set()
        produced.wait(10)
        assert (camera.read().name, camera.read()) == ("49", None)


def test_a_device_that_fails_is_reported_and_opened_again():
    attempts, reported = [], threading.Event()

    def feed():
        attempts.append(threading.current_thread())
        if len(attempts) == 1:
            raise InputError("unplugged")
        reported.wait()
        yield Frame.of(GREY, "back")

    with closing(LiveCamera("test", feed, retry_seconds=0.01)) as camera:
        with pytest.raises(InputError, match="unplugged"):
            camera.read()
        reported.set()
        assert camera.read().name == "back"
    assert threading.current_thread() not in attempts


def test_a_video_plays_once_and_its_last_frame_settles(tmp_path):
    studio, last = Studio([trooper(10)]), {"trooper-10": (12, 7)}
    film = cv2.VideoWriter(str(tmp_path / "game.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 10, studio.pose.lens.image_size)
    for places in ({"trooper-10": (5, 5)}, {"trooper-10": (5, 5)}, last):
        film.write(studio.photo(places).colour)
    film.release()
    with camera_for(tmp_path / "game.avi") as camera:
        tables = [studio.scanner.scan(frame).table for frame in iter(camera.read, None)]
    assert error(tables[-1], last) < 0.03


def test_a_phones_mjpeg_stream_is_read_and_its_password_is_not_shown():
    with closing(Phone(GREY, 0.01)) as phone, camera_for(f"http://me:secret@{phone.host}/video") as camera:
        assert (camera.read().size, camera.label) == ((64, 48), "Stream from 127.0.0.1")
        phone.close()
        with pytest.raises(InputError, match=r"127\.0\.0\.1 has stopped sending"):
            list(iter(camera.read, None))


def test_a_usb_camera_is_asked_for_the_size_of_its_lens(monkeypatch):
    device = create_autospec(cv2.VideoCapture, instance=True)
    device.read.return_value = True, GREY
    monkeypatch.setattr(cv2, "VideoCapture", lambda number, backend: {2: device}[number])
    with camera_for("USB:2", Optics(Lens.ideal((1920, 1080), 1400))) as camera:
        assert camera.read().taken is not None
    device.set.assert_any_call(cv2.CAP_PROP_FRAME_WIDTH, 1920)
    device.release.assert_called_once()


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("usb:left", "by its number"),
        ("ftp://127.0.0.1/video", "must start with http://"),
        ("broken.mp4", "not a video"),
    ],
)
def test_a_camera_that_cannot_be_is_refused(source, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "broken.mp4").write_bytes(b"half a download")
    with pytest.raises(InputError, match=cause):
        camera_for(source)
