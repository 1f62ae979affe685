"""Writes MP4 and GIF films. A picture that is held is encoded only now and then, with the time at which it is due."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from PIL import Image as Pillow

from engine.table.records import InputError
from server.replays.film_frames import Clip, FilmRenderer
from server.replays.recording import Progress, Recording
from vision.frames import Image

MAX_STEPS = 2000
MP4_SIZE, MP4_RATE = (1280, 720), 25
GIF_SIZE, GIF_RATE = (854, 480), 10
LONGEST_GAP = 12
"""The most frame times between two encoded frames. Players seek badly in a film that has too few."""
BT709 = 1

Convert = Callable[[Image], av.VideoFrame]


def write_mp4(recording: Recording, path: Path, progress: Progress) -> None:
    def in_yuv(picture: Image) -> av.VideoFrame:
        return av.VideoFrame.from_ndarray(picture, "rgb24").reformat(format="yuv420p", dst_colorspace="ITU709")

    with av.open(str(path), "w", "mp4", options={"movflags": "faststart"}) as file:
        # Frames that look ahead would give the file the wrong length, as they come at uneven times.
        stream = file.add_stream("libx264", MP4_RATE, {"preset": "veryfast", "crf": "24", "g": "60", "bf": "0"})
        stream.width, stream.height, stream.pix_fmt = *MP4_SIZE, "yuv420p"
        codec = stream.codec_context
        codec.colorspace = codec.color_primaries = codec.color_trc = BT709
        for frame in _frames(recording, MP4_SIZE, MP4_RATE, LONGEST_GAP, lambda _: in_yuv, progress):
            file.mux(stream.encode(frame))
        file.mux(stream.encode())


def write_gif(recording: Recording, path: Path, progress: Progress) -> None:
    with av.open(str(path), "w", "gif") as file:
        stream = file.add_stream("gif", GIF_RATE)
        stream.width, stream.height, stream.pix_fmt = *GIF_SIZE, "pal8"
        for frame in _frames(recording, GIF_SIZE, GIF_RATE, 100 * GIF_RATE, Palette().converter, progress):
            file.mux(stream.encode(frame))
        file.mux(stream.encode())


class Palette:
    """A GIF's palette. It is kept for as long as it fits, as the GIF then stores only what changes between frames."""

    WORST_ERROR = 2.5

    def __init__(self) -> None:
        self._colours: Pillow.Image | None = None

    def converter(self, clip: Clip) -> Convert:
        outcome = Pillow.fromarray(clip.outcome)
        if self._colours is None or self._error(outcome) > self.WORST_ERROR:
            self._colours = outcome.quantize(255, Pillow.Quantize.FASTOCTREE)
        palette = np.full((256, 4), 255, np.uint8)
        shades = np.reshape(self._colours.getpalette() or [], (-1, 3))
        palette[: len(shades), 1:], palette[255, 0] = shades, 0
        return lambda picture: av.VideoFrame.from_ndarray(
            (np.asarray(self._indexed(Pillow.fromarray(picture))), palette),  # type: ignore[arg-type]
            "pal8",
        )

    def _indexed(self, picture: Pillow.Image) -> Pillow.Image:
        return picture.quantize(palette=self._colours, dither=Pillow.Dither.NONE)

    def _error(self, picture: Pillow.Image) -> float:
        sample = picture.resize((160, 90), Pillow.Resampling.NEAREST)
        return float(np.abs(np.asarray(sample, float) - np.asarray(self._indexed(sample).convert("RGB"))).mean())


def _frames(
    recording: Recording,
    size: tuple[int, int],
    rate: int,
    gap: int,
    converter: Callable[[Clip], Convert],
    progress: Progress,
) -> Iterator[av.VideoFrame]:
    count, now = len(recording.steps), 0
    if count > MAX_STEPS:
        raise InputError(f"a film can have up to {MAX_STEPS:,} steps, and this battle has {count:,}")
    for number, clip in enumerate(FilmRenderer(recording, size, rate).clips()):
        progress(number / count)
        convert, held, hold = converter(clip), now + len(clip.gliding), round(clip.seconds * rate)
        times = set(range(held, held + hold, gap))
        if number == count - 1:
            times.add(held + hold - 1)
        for time, picture in (*enumerate(clip.gliding, now), *((time, clip.outcome) for time in sorted(times))):
            frame = convert(picture)
            frame.pts, frame.time_base = time, Fraction(1, rate)
            yield frame
        now = held + hold
