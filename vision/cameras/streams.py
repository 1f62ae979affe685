"""Reads a phone's video stream with PyAV.

OpenCV would hide a change of size by scaling, and cannot be limited to network protocols.
"""

import time
from collections.abc import Generator

from engine.table.records import InputError
from vision.frames import MAX_PIXELS, Frame

TIMEOUT_SECONDS = 5.0
OPTIONS = {
    # Whatever the other end answers, be it a playlist or a redirection, FFmpeg opens no file.
    "protocol_whitelist": "http,https,tls,tcp,rtp,udp",
    "rtsp_flags": "prefer_tcp",
    "fpsprobesize": "0",
    "max_pixels": str(MAX_PIXELS),
}


def stream_feed(address: str, name: str) -> Generator[Frame, None, None]:
    import av  # It takes a good deal of memory, and most tables never need it.

    problem = "does not answer with video: check the address, and that the camera app is running"
    try:
        with av.open(address, options=OPTIONS, timeout=TIMEOUT_SECONDS) as stream:
            video = stream.streams.video[0]
            video.codec_context.options = {"max_pixels": OPTIONS["max_pixels"]}
            for packet in stream.demux(video):
                try:
                    pictures = packet.decode()
                except av.InvalidDataError:
                    continue
                for picture in pictures:
                    problem = "has stopped sending pictures"
                    yield Frame.of(picture.to_ndarray(format="bgr24"), name, time.monotonic())
    except av.HTTPUnauthorizedError:
        problem = "wants the right name and password: put NAME:PASSWORD@ after the :// of its address"
    except (av.FFmpegError, IndexError, ValueError):
        pass
    raise InputError(f"{name} {problem}")
