"""Plays a video file as a camera."""

import time
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path

import cv2

from engine.table.records import InputError
from vision.frames import Frame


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
