"""Finds room on a film's or a report's map for captions, clear of each other, of the bases and of the edges."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.play.drawings import Caption
from engine.table.arrays import Floats
from server.pictures.colours import Colour
from server.replays.palette import PALETTE
from server.replays.text import label
from vision.frames import Image

NOTE_SIZE = 0.8
GAPS = 0.1, 0.9, 1.8, 2.8, 4, 5.5
"""The gaps that a caption may leave between itself and its spot, in heights of its letters."""
_ANGLES = np.radians([90, 270, 0, 180, 60, 120, 240, 300, 30, 150, 210, 330])
DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


class Rectangle(NamedTuple):
    """A centre and a size, each (2,) in pixels."""

    centre: Floats
    size: Floats


@dataclass(frozen=True)
class PlacedCaption:
    sprite: Image
    centre: Floats
    leader: Floats | None
    """The ends of a line from it to its spot, (2, 2), if it has had to go further off."""
    colour: Colour

    @property
    def box(self) -> Rectangle:
        return Rectangle(self.centre, np.array(self.sprite.shape[1::-1]))

    def moved(self, by: Floats) -> "PlacedCaption":
        leader = None if self.leader is None else self.leader + by
        return PlacedCaption(self.sprite, self.centre + by, leader, self.colour)


class CaptionLayout:
    """Places captions one by one, so the most important must come first. `bases` has an x, y and radius for each."""

    def __init__(
        self, size: tuple[int, int], font_size: int, scale: float, bases: Sequence[Sequence[float]] = ()
    ) -> None:
        self._size, self._font_size, self._scale = np.array(size), font_size, scale
        self._bases = np.reshape(bases, (-1, 3))
        self._taken = np.empty((0, 2, 2))

    def place(self, caption: Caption, spots: Floats) -> PlacedCaption | None:
        """Put a caption by one of its spots, (N, 2), further off or shortened if need be. None means no room."""
        spots = spots[((spots >= -1) & (spots <= self._size)).all(axis=1)]
        clearance, colour = caption.clearance * self._scale, PALETTE[caption.fill or caption.colour]
        gaps = GAPS if caption.room is None else GAPS[:1] if clearance else ()
        for sprite in self._sprites(caption):
            size = np.array(sprite.shape[1::-1])
            if (size > self._size).any() or (caption.room is not None and size[0] > 2 * caption.room * self._scale):
                continue
            offsets = [] if clearance else [np.zeros((1, 2))]
            for gap in gaps:
                reach = clearance + gap * self._font_size
                offsets.append(DIRECTIONS * reach + np.clip(2 * DIRECTIONS, -1, 1) * size / 2)
            centres = np.clip((np.vstack(offsets)[:, None] + spots).reshape(-1, 2), size / 2, self._size - size / 2)
            from_bases = np.linalg.norm(np.maximum(abs(centres[:, None] - self._bases[:, :2]) - size / 2, 0), axis=2)
            is_free = (from_bases >= self._bases[:, 2]).all(axis=1) & self._are_clear(centres, size)
            if is_free.any():
                best = int(is_free.argmax())
                box = Rectangle(centres[best], size)
                self.take(box)
                return PlacedCaption(sprite, box.centre, self._leader(box, spots[best % len(spots)], clearance), colour)
        return None

    def take(self, box: Rectangle) -> bool:
        """Take a box if it is free and inside the picture, and say whether it was."""
        centre, size = box
        is_inside = (centre >= size / 2).all() and (centre <= self._size - size / 2).all()
        if is_free := bool(is_inside and self._are_clear(centre[None], size)[0]):
            self._taken = np.vstack([self._taken, [box]])
        return is_free

    def _are_clear(self, centres: Floats, size: Floats) -> Image:
        apart = abs(centres[:, None] - self._taken[:, 0]) - (size + self._taken[:, 1]) / 2
        return np.asarray((apart.max(axis=2) >= 1).all(axis=1))

    def _leader(self, box: Rectangle, spot: Floats, clearance: float) -> Floats | None:
        end = np.clip(spot, box.centre - box.size / 2, box.centre + box.size / 2)
        length = float(np.linalg.norm(end - spot))
        if length < clearance + self._font_size / 2:
            return None
        return np.array([spot + (end - spot) * clearance / length, end])

    def _sprites(self, caption: Caption) -> Iterator[Image]:
        """Yield the caption as a picture, and then its short form."""
        size, fill = caption.size * self._font_size, PALETTE[caption.fill] if caption.fill else None
        for text, note in (caption.text, caption.note), (caption.short or caption.text, ""):
            parts = (text, size, PALETTE[caption.colour]), (note, NOTE_SIZE * size, PALETTE["text"])
            if lines := [label(words, round(em), ink, is_bold=True, fill=fill) for words, em, ink in parts if words]:
                yield _stacked(lines)


def _stacked(lines: Sequence[Image]) -> Image:
    width = max(line.shape[1] for line in lines)
    spare = (width - line.shape[1] for line in lines)
    return np.vstack(
        [np.pad(line, ((0, 0), (gap // 2, gap - gap // 2), (0, 0))) for line, gap in zip(lines, spare, strict=True)]
    )
