"""Runs inside the root that `run` makes: the real picamera2 and libcamera, playing a simulated table."""

import json
import mmap
import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, nullcontext, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import MagicMock

import cv2
import numpy as np

from calibration.optics import Optics
from engine.table.pieces import Table
from server import cli
from tests.support.scenes import Studio, error, kit_fields, trooper
from tests.support.servers import Client, eventually
from vision.cameras.choosing import CameraSettings, choose_camera

WIDTH, HEIGHT, PORT = 4608, 2592, 18420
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


def use_the_server(opened):
    tablet = Client(PORT)
    eventually(lambda: opened)

    def table():
        return Table.model_validate(tablet.get("/api/table"))

    def figures_seen():
        return sum(figure.extras["seen"] for figure in table().figures)

    eventually(lambda: figures_seen() == len(PLACES))
    worst = error(table(), PLACES)
    assert worst < 0.05, worst
    assert tablet.fetch("/api/picture.jpg").startswith(b"\xff\xd8")
    print(f'From frames of {WIDTH}x{HEIGHT}, the server put both figures within {worst:.3f}".')

    held = starve(opened[0][0])
    eventually(lambda: "ribbon cable" in json.dumps(tablet.view()))
    print(f"With {len(held)} buffers withheld, the tablet was told to check the cable.")
    eventually(lambda: len(opened) == 2 and figures_seen() == len(PLACES))
    print("The camera reopened, and the figures were seen again.")


def rest_the_camera(opened):
    with closing(choose_camera("picamera", Optics(), CameraSettings())[0]) as camera:
        camera.read()
        device = opened[-1][0]
        buffers = device.allocator.by_stream
        camera.pause()
        eventually(lambda: not device.started)
        assert camera.read().size == (WIDTH, HEIGHT)
        assert (opened[-1][0], device.allocator.by_stream is buffers) == (device, True)
    print("After a rest, the camera started again with the same buffers.")


def main():
    """The server has the main thread, as it listens for signals."""
    figures = [trooper(10), trooper(11)]
    set_the_scene(Studio(figures))
    opened = adapt_picamera2()
    with TemporaryDirectory() as folder, ThreadPoolExecutor() as threads:
        kit = Path(folder, "kit.json")
        kit.write_text(json.dumps(kit_fields(figures)))
        use = threads.submit(use_the_server, opened)
        use.add_done_callback(lambda _: os.kill(os.getpid(), signal.SIGTERM))
        options = f"--camera picamera --camera-height-mm 1016 --kit {kit} --data {folder}/data --port {PORT}"
        with suppress(SystemExit):
            cli.main(["serve", *options.split()])
        use.result()
    rest_the_camera(opened)


if __name__ == "__main__":
    main()
