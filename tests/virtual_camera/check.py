"""Runs inside the root that `run` makes: the real picamera2 and libcamera, playing a simulated table."""

import mmap
import os
import sys
from contextlib import closing, nullcontext
from pathlib import Path
from unittest.mock import MagicMock

import cv2
import numpy as np

from calibration.optics import Optics
from engine.table.records import InputError
from tests.scenes import Studio, error, trooper
from vision.cameras.choosing import PiSettings, choose_camera
from vision.scanner import Scanner

WIDTH, HEIGHT = 4608, 2592
PLACES = {"trooper-10": (5, 5, 30), "trooper-11": (14, 12, 100)}


def set_the_scene(studio):
    picture = studio.photo(PLACES).colour
    rows, columns = (HEIGHT - picture.shape[0]) // 2, (WIDTH - picture.shape[1]) // 2
    Path("/frames").mkdir(exist_ok=True)
    cv2.imwrite("/frames/0.jpg", np.pad(picture, ((rows, rows), (columns, columns), (0, 0))))
    sizes = ", ".join(f"{{width: {WIDTH // shrink}, height: {HEIGHT // shrink}}}" for shrink in (1, 4))
    settings = Path("/usr/share/libcamera/pipeline/virtual/virtual.yaml")
    settings.parent.mkdir(parents=True, exist_ok=True)
    settings.write_text(f"Table:\n  model: imx708\n  frames: {{path: /frames/}}\n  supported_formats: [{sizes}]\n")


def adapt_picamera2():
    """The virtual camera has no DMA heap, no raw stream and no display, and crashes if a request is freed early."""
    sys.modules["pykms"] = MagicMock()
    import libcamera
    from picamera2 import picamera2
    from picamera2.allocators.allocator import Allocator

    class OrdinaryMemory(Allocator):
        def allocate(self, configuration, use_case):
            self.mapped = {}
            self.sync = lambda allocator, buffer, write: nullcontext(self.mapped[buffer])
            self.by_stream = {
                each.stream: [self.buffer(each) for _ in range(each.buffer_count)] for each in configuration
            }

        def buffers(self, stream):
            return self.by_stream[stream]

        def buffer(self, stream):
            file, luma = os.memfd_create("frame"), stream.stride * stream.size.height
            os.ftruncate(file, stream.frame_size)
            planes = [(0, luma), (luma, luma // 4), (luma * 5 // 4, luma // 4)]
            buffer = libcamera.FrameBuffer([libcamera.FrameBuffer.Plane(file, *plane) for plane in planes])
            self.mapped[buffer] = mmap.mmap(file, stream.frame_size)
            os.close(file)
            return buffer

    opened, make_requests = [], picamera2.Picamera2._make_requests

    def make_and_keep_requests(camera):
        opened.append((camera, make_requests(camera)))
        return opened[-1][1]

    picamera2.DmaAllocator = OrdinaryMemory
    picamera2.Picamera2._get_raw_modes = lambda camera: [{"format": "YUV420", "size": (WIDTH, HEIGHT)}]
    picamera2.Picamera2._make_requests = make_and_keep_requests
    return opened


def starve(device):
    """Takes buffers and never gives them back, so that frames stop as they do when a cable comes loose."""
    held = []
    try:
        while True:
            held.append(device.capture_request(wait=1.0))
    except Exception:
        return held


def main():
    studio = Studio([trooper(10), trooper(11)])
    set_the_scene(studio)
    opened = adapt_picamera2()
    camera, optics = choose_camera("picamera", Optics(), PiSettings())
    assert optics.preset.name == "module-3", optics
    with closing(camera):
        frame = camera.read()
        assert (frame.size, frame.colour.shape) == ((WIDTH, HEIGHT), (HEIGHT // 4, WIDTH // 4, 3))
        scanner = Scanner(studio.kit, Optics(height=40))
        worst = [error(scanner.scan(camera.read()).table, PLACES) for _ in range(12)][-1]
        assert worst < 0.05, worst
        print(f'Frames of {WIDTH}x{HEIGHT} put both figures within {worst:.3f}".')

        held = starve(opened[0][0])
        try:
            for _ in range(20):
                camera.read()
            raise AssertionError("the stall went unnoticed")
        except InputError as problem:
            print(f"With {len(held)} buffers withheld: {problem}.")
        assert camera.read().size == (WIDTH, HEIGHT)
        assert len(opened) == 2
        print("It reopened, and frames came again.")


if __name__ == "__main__":
    main()
