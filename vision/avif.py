"""Decodes an AVIF photo with PyAV, which shrinks it as it converts its colours. Pillow makes three whole copies."""

from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

NO_TRIAL = {"max_pixels": "1"}
"""FFmpeg would decode the picture once just to describe it."""


def decode_avif(file: BinaryIO, size: tuple[int, int], max_pixels: int) -> NDArray[np.generic] | None:
    """Return the picture at this size in blue, green and red, or None if it is in parts, which PyAV cannot join."""
    import av

    file.seek(0)
    try:
        with av.open(file, "r", format="mov", options=NO_TRIAL) as container:
            if len(container.streams.video) != 1:
                return None
            codec = av.VideoCodecContext.create("libdav1d", "r")
            assert isinstance(codec, av.VideoCodecContext)
            codec.options = {"max_pixels": str(max_pixels), "max_frame_delay": "1"}
            frame = next(frame for packet in container.demux(video=0) for frame in codec.decode(packet))
        del codec
        smaller = frame.reformat(*size, "bgr24", interpolation="AREA", src_color_range=frame.color_range)
    except (av.FFmpegError, StopIteration) as error:
        raise ValueError("the picture cannot be decoded") from error
    return np.ascontiguousarray(smaller.to_ndarray())
