"""Stores a grey picture as JPEG tiles, so that frames share the parts in which nothing has changed."""

from collections.abc import Sequence
from io import BytesIO
from itertools import product

import cv2
import numpy as np
import PIL.Image

from engine.table.arrays import Floats
from engine.table.records import InputError
from vision.frames import Box, Image, jpeg_of, rescaled

TILE, BLOCK = 256, 8
"""The pixels across a tile, and across the blocks by which it is cropped and compared. JPEG has the same blocks."""
QUALITY = 85
CHANGED = 6
"""A tile is stored again once any block of it has changed by this many levels."""

Tiles = tuple[bytes, ...]
"""A picture's tiles, in rows from the top left. An empty one is black."""


def tile_boxes(size: tuple[int, int], side: int = TILE) -> list[Box]:
    width, height = size
    corners = product(range(0, height, side), range(0, width, side))
    return [Box(left, top, min(left + side, width), min(top + side, height)) for top, left in corners]


class TileEncoder:
    def __init__(self, size: tuple[int, int]) -> None:
        self.size, self._boxes = size, tile_boxes(size)
        columns, rows = (-(-side // BLOCK) for side in size)
        self._blocks = tile_boxes((columns, rows), TILE // BLOCK)
        self._tiles = [b""] * len(self._boxes)
        self._stored, self._mask = np.zeros((2, rows, columns), dtype=np.uint8)
        """The brightness of each block as it was stored, and whether it was kept."""

    def encode(self, grey: Image, outlines: Sequence[Floats]) -> Tiles:
        """Store what lies inside any of the outlines, each (N, 2) in pixels. The rest becomes black."""
        mask = np.zeros_like(self._mask)
        for outline in outlines:
            cv2.fillPoly(mask, [np.rint(rescaled(outline, 1 / BLOCK)).clip(-9999, 9999).astype(np.int32)], 1)
        finer = cv2.resize(grey, (2 * mask.shape[1], 2 * mask.shape[0]), interpolation=cv2.INTER_LINEAR)
        small = cv2.resize(finer, mask.shape[::-1], interpolation=cv2.INTER_AREA) * mask
        changed = (cv2.absdiff(small, self._stored) > CHANGED) | (mask != self._mask)
        for number, (box, blocks) in enumerate(zip(self._boxes, self._blocks, strict=True)):
            if blocks.of(changed).any():
                kept = blocks.of(mask).repeat(BLOCK, axis=0).repeat(BLOCK, axis=1)
                tile = box.of(grey) * kept[: box.bottom - box.top, : box.right - box.left]
                self._tiles[number] = jpeg_of(tile, QUALITY) if kept.any() else b""
                blocks.of(self._stored)[:] = blocks.of(small)
        self._mask = mask
        return tuple(self._tiles)


class TileDecoder:
    def __init__(self) -> None:
        self._picture: Image = np.zeros((0, 0), dtype=np.uint8)
        self._tiles: Tiles = ()

    def decode(self, tiles: Tiles, size: tuple[int, int]) -> Image:
        """Put a picture together. Only the tiles that differ from the last picture's are decoded."""
        if self._picture.shape[::-1] != size:
            self._picture, self._tiles = np.zeros(size[::-1], dtype=np.uint8), (b"",) * len(tiles)
        for box, tile, before in zip(tile_boxes(size), tiles, self._tiles, strict=True):
            if tile != before:
                box.of(self._picture)[:] = _decoded(tile, box) if tile else 0
        self._tiles = tiles
        return self._picture.copy()


def _decoded(tile: bytes, box: Box) -> Image:
    try:
        with PIL.Image.open(BytesIO(tile), formats=["JPEG"]) as picture:
            if picture.size != (box.right - box.left, box.bottom - box.top):
                raise ValueError
            return np.asarray(picture.convert("L"))
    except (OSError, SyntaxError, ValueError, PIL.Image.DecompressionBombError):
        raise InputError("one of its pictures is damaged") from None
