"""Keeps the recent frames that mattered, within a fixed room, and plays them through a scanner again."""

import operator
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from engine.table.records import InputError
from engine.table.terrain import Terrain
from vision.frames import Frame
from vision.reading import Detection
from vision.recording.cropping import table_outlines
from vision.recording.tiles import TileDecoder, TileEncoder, Tiles, tile_boxes
from vision.scanner import Scan, Scanner

MAX_BYTES, MAX_FRAMES = 8_000_000, 200
STEP_SECONDS, FOLLOW_SECONDS = 0.3, 1.0
"""While tags come and go, and for a while afterwards, a frame is kept this often."""
MOVED_PIXELS = 3


class KeptFrame(NamedTuple):
    size: tuple[int, int]
    tiles: Tiles
    taken: float | None
    starts_over: bool = False
    """Whether the scanner had just forgotten the table."""


class FrameHistory:
    """A frame matters when its observations, its warnings or the tags in view differ from the last one's."""

    def __init__(self) -> None:
        self.frames: deque[KeptFrame] = deque(maxlen=MAX_FRAMES)
        self._encoder: TileEncoder | None = None
        self.start_over()

    def start_over(self) -> None:
        self.last_scan: Scan | None = None
        """The scan of the last frame that was kept."""
        self._tags: Sequence[Detection] = ()
        self._kept_at = self._changed_at = -np.inf

    def note(self, frame: Frame, scan: Scan) -> None:
        """Keep a frame if it matters. One in which the table is lost is kept black, as it may show the room."""
        if not self._matters(scan, frame.taken):
            return
        if self._encoder is None or self._encoder.size != frame.size:
            self._encoder = TileEncoder(frame.size)
        if scan.tags:
            tiles = self._encoder.encode(frame.grey, table_outlines(scan, scan.observations.size))
        else:
            tiles = (b"",) * len(tile_boxes(frame.size))
        self.frames.append(KeptFrame(frame.size, tiles, frame.taken, starts_over=self.last_scan is None))
        self.last_scan, self._kept_at = scan, frame.taken or 0
        while len(self.frames) > 1 and bytes_in(self.frames) > MAX_BYTES:
            self.frames.popleft()

    def _matters(self, scan: Scan, now: float | None) -> bool:
        last = self.last_scan
        is_news = last is None or scan.observations is not last.observations or scan.warnings != last.warnings
        has_changed = self._have_tags_changed(scan.tags) or is_news
        if has_changed:
            self._changed_at = now or 0
        if now is None or is_news:
            return has_changed
        return abs(now - self._kept_at) >= STEP_SECONDS and abs(now - self._changed_at) <= FOLLOW_SECONDS

    def _have_tags_changed(self, tags: Sequence[Detection]) -> bool:
        """Say whether a tag has come, gone or moved since the last frame."""
        before, self._tags = self._tags, tags
        if len(tags) != len(before):
            return True
        if all(map(operator.is_, tags, before)):
            return False
        # Tags that are read again come in another order, which their sum does not depend on.
        now, then = (np.sum([seen.corners[0] for seen in each], axis=0) for each in (tags, before))
        return bool(np.abs(now - then).max() >= MOVED_PIXELS)


def bytes_in(frames: Iterable[KeptFrame]) -> int:
    return sum(map(len, set().union(*(each.tiles for each in frames))))


def played(
    frames: Iterable[KeptFrame], scanner: Scanner, terrain: Sequence[Terrain]
) -> Iterator[tuple[Frame, Scan | InputError]]:
    """Scan each frame in turn, and yield it with its scan or its refusal.

    The first is taken as settled, since what led up to it has not been kept. So is a black one, or the
    scanner would put off looking for the table in the frame after it.
    """
    decoder = TileDecoder()
    for number, kept in enumerate(frames, 1):
        grey = decoder.decode(kept.tiles, kept.size)
        colour = np.broadcast_to(grey[..., None], (*grey.shape, 3))
        frame = Frame(grey, colour, f"frame {number}", kept.taken if number > 1 and any(kept.tiles) else None)
        if kept.starts_over:
            scanner.start_over()
        try:
            yield frame, scanner.scan(frame, terrain)
        except InputError as refusal:
            yield frame, refusal
