"""Reads a phone's video stream with PyAV.

OpenCV would hide a change of size by scaling, and cannot be limited to network protocols. PyAV is imported late, as it
takes a good deal of memory and most tables never need it.
"""

import time
from collections import deque
from collections.abc import Generator
from contextlib import suppress
from threading import Lock
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from engine.table.records import InputError
from vision.cameras.freezing import KeyFrameFreezeDetector
from vision.cameras.live import LazyFrame
from vision.decoding import MAX_PIXELS
from vision.frames import Frame

if TYPE_CHECKING:
    from av import Packet, VideoCodecContext, VideoFrame, VideoStream

TIMEOUT_SECONDS = 5.0
DECODING_SECONDS = 0.2
"""After decoding for this long, the newest picture so far is used, and the rest wait."""
UNREADABLE_SECONDS = 20
MAX_BACKLOG = 900
"""This many packets wait only when a stream has no key frames to skip to. It is then opened again."""
KEY_FRAME_SECONDS = 0.5
"""Key frames that are closer than this may be of one picture, from a slow camera that is not frozen."""
OPTIONS = {
    # Whatever the other end answers, be it a playlist or a redirection, FFmpeg opens no file.
    "protocol_whitelist": "http,https,tls,tcp,rtp,udp",
    "rtsp_flags": "prefer_tcp",
    "fpsprobesize": "0",
    "max_pixels": str(MAX_PIXELS),
}


class Stream:
    def __init__(self, address: str, name: str) -> None:
        self._address, self._name = address, name
        self._key_frames = KeyFrameFreezeDetector()

    def feed(self) -> Generator[LazyFrame, None, None]:
        """Take packets as fast as they come, so that none wait in the network. The reader decodes those it needs."""
        import av

        problem = f"does not answer with video: {self._advice()}"
        try:
            with av.open(self._address, options=OPTIONS, timeout=TIMEOUT_SECONDS) as stream:
                video = stream.streams.video[0]
                # The reader may still be decoding when the stream closes, so it has a codec of its own.
                codec = av.VideoCodecContext.create(video.codec_context.codec.name, "r")
                assert isinstance(codec, av.VideoCodecContext)
                codec.extradata, codec.options = video.codec_context.extradata, {"max_pixels": OPTIONS["max_pixels"]}
                decoder = Decoder(codec, self._name, self._key_frames)
                for packet in stream.demux(video):
                    if packet.size:
                        problem = "has stopped sending pictures"
                        decoder.add(packet, time.monotonic())
                        yield decoder.newest_frame
        except InputError:
            raise
        except av.HTTPUnauthorizedError:
            problem = "wants the right name and password: put NAME:PASSWORD@ after the :// of its address"
        except (av.FFmpegError, IndexError, ValueError):
            pass
        raise InputError(f"{self._name} {problem}")

    def _advice(self) -> str:
        parts = urlsplit(self._address)
        if parts.scheme.startswith("http") and parts.path in ("", "/"):
            return "add /video to the address, where most camera apps have it, and check that the app is running"
        return "check the address, and that the camera app is running"


class Decoder:
    """Decodes only what the newest picture depends on: the packets since the last key frame. In MJPEG that is one."""

    def __init__(self, codec: "VideoCodecContext", name: str, key_frames: KeyFrameFreezeDetector) -> None:
        self._codec, self._name, self._key_frames = codec, name, key_frames
        self._backlog: deque[tuple[Packet[VideoStream], float]] = deque()
        self._lock = Lock()
        self._decoded_at: float | None = None
        self._compared_at = -KEY_FRAME_SECONDS

    def add(self, packet: "Packet[VideoStream]", arrived: float) -> None:
        with self._lock:
            if packet.is_keyframe:
                self._backlog.clear()
            self._backlog.append((packet, arrived))
        if len(self._backlog) > MAX_BACKLOG:
            raise InputError(f"{self._name} sends more than can be decoded; lower the frame rate in the camera app")

    def newest_frame(self) -> Frame | None:
        """Decode the backlog. The frame's time is when its packet arrived, so its age is the lag."""
        newest, began = None, time.monotonic()
        while time.monotonic() - began < DECODING_SECONDS or not newest:
            with self._lock:
                if not self._backlog:
                    break
                packet, arrived = self._backlog.popleft()
            for picture in self._decode(packet, arrived):
                newest = picture, arrived
        if newest is None or self._key_frames.is_in_doubt:
            return None
        return Frame.of(newest[0].to_ndarray(format="bgr24"), self._name, newest[1])

    def _decode(self, packet: "Packet[VideoStream]", arrived: float) -> list["VideoFrame"]:
        import av

        pictures = []
        with suppress(av.FFmpegError):
            pictures = self._codec.decode(packet)
        if pictures or self._decoded_at is None:
            self._decoded_at = arrived
        if arrived - self._decoded_at > UNREADABLE_SECONDS:
            raise InputError(f"{self._name} sends video that cannot be decoded; try MJPEG in the camera app")
        for picture in pictures:
            if picture.key_frame and (self._key_frames.is_in_doubt or not self._codec.codec.intra_only):
                self._check_for_a_freeze(picture, arrived)
        return pictures

    def _check_for_a_freeze(self, key_frame: "VideoFrame", arrived: float) -> None:
        if arrived - self._compared_at >= KEY_FRAME_SECONDS:
            self._compared_at = arrived
            if self._key_frames.is_frozen(key_frame.to_ndarray(format="gray"), arrived):
                raise InputError(f"{self._name} is frozen, and keeps sending the same picture")
