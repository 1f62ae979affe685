"""Feeds that OpenCV can open: a USB camera and a video file."""

import sys
import time
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path

import cv2

from engine.table.records import InputError
from vision.frames import Frame

AS_LARGE_AS_POSSIBLE = 10_000, 10_000


def usb_feed(number: int, size: tuple[int, int] | None) -> Generator[Frame, None, None]:
    name = f"USB camera {number}"
    with _opened(cv2.VideoCapture(number, cv2.CAP_V4L2 if sys.platform == "linux" else cv2.CAP_ANY)) as capture:
        if not capture.isOpened():
            raise InputError(f"{name} cannot be opened: it is not plugged in, or another program has it")
        width, height = size or AS_LARGE_AS_POSSIBLE
        # Over USB 2, most webcams reach their full size at a usable rate only as MJPEG.
        capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, width)
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, height)
        while True:
            arrived, picture = capture.read()
            if not arrived:
                raise InputError(f"{name} has stopped sending pictures")
            yield Frame.of(picture, name, time.monotonic())


def video_feed(path: Path) -> Generator[Frame, None, None]:
    """Play a video at the speed that it was filmed.

    The last frame comes again as a still, so that its pieces settle.
    """
    with _opened(_open_video(path)) as capture:
        seconds_each = 1 / rate if 0 < (rate := capture.get(cv2.CAP_PROP_FPS)) <= 240 else 1 / 30
        started, frame, file = time.monotonic(), None, f"{path.name} {path.stat().st_size}"
        for number in count():
            arrived, picture = capture.read()
            if not arrived:
                break
            frame = replace(Frame.of(picture, str(path), number * seconds_each), origin=(file, number))
            time.sleep(max(0, started + number * seconds_each - time.monotonic()))
            yield frame
        if frame:
            yield replace(frame, taken=None, origin=(file, number))


def check_video(path: Path) -> None:
    with _opened(_open_video(path)) as capture:
        if not capture.grab():
            raise InputError(f"{path}: it is not a video that can be played, or it is cut off")


def _open_video(path: Path) -> cv2.VideoCapture:
    # A relative name with a colon in it would be taken for an address.
    return cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG)


@contextmanager
def _opened(capture: cv2.VideoCapture) -> Iterator[cv2.VideoCapture]:
    try:
        yield capture
    finally:
        capture.release()
