import threading
from base64 import b64encode
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import av
import cv2
import numpy as np
import pytest

from calibration.optics import Optics
from engine.table.records import InputError
from tests.support.fresh_app import Phone
from tests.support.scenes import Studio, error, trooper
from tests.support.servers import eventually
from vision.cameras import live
from vision.cameras.choosing import CameraSettings, choose_camera
from vision.cameras.freezing import FreezeDetector
from vision.cameras.live import LiveCamera
from vision.frames import Frame

GREY = np.full((48, 64, 3), 128, dtype=np.uint8)


def camera_for(source, optics=None):
    return closing(choose_camera(str(source), optics or Optics(), CameraSettings())[0])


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


def test_a_resting_device_is_let_go_and_opened_again_by_the_next_read():
    events = []

    def feed():
        events.append("opened")
        try:
            while not threading.Event().wait(0.005):
                yield Frame.of(GREY, "frame")
        finally:
            events.append("closed")

    with closing(LiveCamera("test", feed)) as camera:
        camera.read()
        camera.pause()
        eventually(lambda: "closed" in events)
        assert (events[:], camera.read().name, events) == (
            ["opened", "closed"],
            "frame",
            ["opened", "closed", "opened"],
        )


@pytest.mark.parametrize("has_worked", [True, False])
def test_a_driver_that_hangs_is_reported_and_counts_as_hung_only_if_it_once_worked(monkeypatch, has_worked):
    freed = threading.Event()

    def feed():
        yield from [Frame.of(GREY, "before")] if has_worked else []
        freed.wait()
        yield Frame.of(GREY, "after")

    with closing(LiveCamera("test", feed)) as camera:
        assert not has_worked or camera.read().name == "before"
        with monkeypatch.context() as impatient:
            impatient.setattr(live, "SILENT_SECONDS", 0.02)
            with pytest.raises(InputError, match="test is not answering"):
                camera.read()
        assert (camera.seconds_hung > 0) == has_worked
        freed.set()
        assert (camera.read().name, camera.seconds_hung) == ("after", 0)


@pytest.mark.parametrize(
    ("pictures", "is_frozen"), [([GREY, GREY], True), ([GREY, GREY + 1], False), ([GREY * 0] * 2, False)]
)
def test_the_very_same_picture_is_a_frozen_one_unless_it_is_dark(pictures, is_frozen):
    stillness = FreezeDetector(longest=30)
    assert [stillness.is_frozen(each[..., 0], 31 * number) for number, each in enumerate(pictures)] == [
        False,
        is_frozen,
    ]


def test_a_video_plays_once_and_its_last_frame_settles(tmp_path):
    studio, last = Studio([trooper(10)]), {"trooper-10": (12, 7)}
    film = cv2.VideoWriter(str(tmp_path / "game.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 10, studio.pose.lens.image_size)
    for places in ({"trooper-10": (5, 5)}, {"trooper-10": (5, 5)}, last):
        film.write(studio.photo(places).colour)
    film.release()
    with camera_for(tmp_path / "game.avi") as camera:
        found = [studio.scanner.scan(frame).observations for frame in iter(camera.read, None)]
    assert error(found[-1], last) < 0.03


def test_a_phones_mjpeg_stream_is_read_and_its_password_is_not_shown():
    with closing(Phone(GREY, 0.01)) as phone, camera_for(f"http://me:secret@{phone.host}/video") as camera:
        assert (camera.read().size, camera.label) == ((64, 48), "Stream from 127.0.0.1")
        phone.show(np.tile(GREY, (2, 1, 1)))
        eventually(lambda: camera.read().size == (64, 96))
        phone.close()
        with pytest.raises(InputError, match=r"127\.0\.0\.1 has stopped sending"):
            list(iter(camera.read, None))


@pytest.mark.parametrize(
    ("status", "name", "body"),
    [
        (302, "video", ""),
        (200, "list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nfile://{}\n#EXT-X-ENDLIST\n"),
        (200, "list.ffconcat", "ffconcat version 1.0\nfile 'file://{}'\n"),
    ],
    ids=["redirection", "playlist", "concatenation"],
)
def test_a_stream_cannot_point_at_a_file(tmp_path, status, name, body):
    with av.open(private := tmp_path / "private.ts", "w") as file:
        film = file.add_stream("mpeg2video", 25)
        for frame in (*[av.VideoFrame.from_ndarray(GREY, "bgr24")] * 5, None):
            file.mux(film.encode(frame))
    asked = []

    class Pointer(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(status)
            self.send_header("Location", f"file://{private}")
            self.end_headers()
            self.wfile.write(body.format(private).encode())

        def log_message(self, *_):
            asked.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), Pointer) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/{name}"
        with camera_for(address) as camera, pytest.raises(InputError, match="does not answer with video"):
            camera.read()
        server.shutdown()
    assert asked[0] == f"/{name}"


def test_a_stream_that_wants_a_password_says_so():
    offered = []

    class Locked(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(401)
            self.send_header("WWW-Authenticate", 'Basic realm="phone"')
            self.end_headers()

        def log_message(self, *_):
            offered.append(self.headers["Authorization"])

    with ThreadingHTTPServer(("127.0.0.1", 0), Locked) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        address = f"http://me:a%23b@127.0.0.1:{server.server_port}/video"
        with camera_for(address) as camera, pytest.raises(InputError, match="the right name and password"):
            camera.read()
        server.shutdown()
    assert f"Basic {b64encode(b'me:a#b').decode()}" in offered


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("usb:left", "by its number"),
        ("ftp://127.0.0.1/video", "must start with http://"),
        ("rtsp://me:p@ss#1@127.0.0.1/video", "as %23"),
        ("http://me:pa/ss@127.0.0.1/video", "as %23"),
        ("http://127.0.0.1:80800/video", "not a valid address"),
        ("broken.mp4", "not a video"),
    ],
)
def test_a_camera_that_cannot_be_is_refused(source, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "broken.mp4").write_bytes(b"half a download")
    with pytest.raises(InputError, match=cause):
        camera_for(source)
