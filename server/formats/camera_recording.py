"""The camera recording's file: a zip of `recording.json`, JPEG tiles, and a small copy of the last picture."""

import zlib
from collections.abc import Sequence
from io import BytesIO
from lzma import LZMAError
from pathlib import Path
from typing import Annotated, Literal, Self
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from pydantic import Field, model_validator

from calibration.lens import Lens, Pixels
from calibration.optics import PRESETS, Optics
from engine.table.pieces import MAX_TERRAIN
from engine.table.records import Frozen, InputError
from engine.table.terrain import Terrain
from server.formats.decoding import decode
from server.formats.files import about, contents_of, parse
from vision.decoding import MAX_PIXELS
from vision.frames import jpeg_of, shrunk
from vision.kit import Kit
from vision.recording.history import MAX_FRAMES, KeptFrame
from vision.recording.tiles import TileDecoder, tile_boxes

INDEX, PREVIEW = "recording.json", "last-frame.jpg"
LARGEST_FILE, LARGEST_INDEX = 50_000_000, 10_000_000
PREVIEW_SIDE = 1280
DAMAGE = BadZipFile, KeyError, EOFError, OSError, RuntimeError, ValueError, OverflowError, zlib.error, LZMAError
"""What reading a damaged zip may raise."""


class Circumstances(Frozen):
    """All that a recording holds besides its frames."""

    format: Literal["tablesight-recording/1"] = "tablesight-recording/1"
    versions: dict[str, str] = {}
    camera: str = ""
    """The kind of camera, and never its address."""
    kit: Kit
    terrain: Annotated[tuple[Terrain, ...], Field(max_length=MAX_TERRAIN)] = ()
    """The terrain that has no tags."""
    lens: Lens | None = None
    preset: str | None = None
    camera_height: Annotated[float, Field(gt=0, le=1000)] | None = None

    @property
    def optics(self) -> Optics:
        return Optics(self.lens, PRESETS.get(self.preset or ""), self.camera_height)


class _FrameEntry(Frozen):
    size: tuple[Pixels, Pixels]
    taken: Annotated[float, Field(ge=-1e9, le=1e9)] | None = None
    starts_over: bool = False
    tiles: tuple[int, ...]
    """The number of each tile's file, or 0 for a black one."""

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.size[0] * self.size[1] > MAX_PIXELS:
            raise InputError(f"it has more than the limit of {MAX_PIXELS // 1_000_000} megapixels")
        if len(self.tiles) != len(tile_boxes(self.size)):
            raise InputError("its tiles do not make a picture of its size")
        return self


class _Index(Circumstances):
    frames: Annotated[tuple[_FrameEntry, ...], Field(min_length=1, max_length=MAX_FRAMES + 1)]


def write_recording(path: Path, circumstances: Circumstances, frames: Sequence[KeptFrame]) -> None:
    """Write a recording. Its times are counted from its first frame."""
    distinct = dict.fromkeys([b"", *(tile for frame in frames for tile in frame.tiles)])
    numbers = {tile: number for number, tile in enumerate(distinct)}
    start = next((frame.taken for frame in frames if frame.taken is not None), 0)
    entries = tuple(
        _FrameEntry(
            size=frame.size,
            taken=None if frame.taken is None else frame.taken - start,
            starts_over=frame.starts_over,
            tiles=tuple(numbers[tile] for tile in frame.tiles),
        )
        for frame in frames
    )
    index = _Index(**dict(circumstances), frames=entries)
    with ZipFile(path, "w") as archive:
        archive.writestr(INDEX, index.model_dump_json(by_alias=True, exclude_none=True), ZIP_DEFLATED)
        last = TileDecoder().decode(frames[-1].tiles, frames[-1].size)
        archive.writestr(PREVIEW, jpeg_of(shrunk(last, PREVIEW_SIDE)))
        for tile in filter(None, numbers):
            archive.writestr(_tile_name(numbers[tile]), tile)


def read_recording(path: Path) -> tuple[Circumstances, list[KeptFrame]]:
    with about(path):
        contents = contents_of(path, LARGEST_FILE)
        if not contents.startswith(b"PK"):
            raise InputError("it is not a recording; save one on the Health page")
        try:
            with ZipFile(BytesIO(contents)) as archive:
                return _unpacked(archive)
        except InputError:
            raise
        except DAMAGE:
            raise InputError("the recording is cut off or damaged") from None


def _unpacked(archive: ZipFile) -> tuple[Circumstances, list[KeptFrame]]:
    if INDEX not in archive.namelist():
        raise InputError(f"it is not a recording, as it has no {INDEX}")
    if sum(each.file_size for each in archive.infolist()) > LARGEST_FILE:
        raise InputError(f"unpacked, it is larger than the limit of {LARGEST_FILE // 1_000_000} MB")
    if archive.getinfo(INDEX).file_size > LARGEST_INDEX:
        raise InputError(f"its {INDEX} is larger than the limit of {LARGEST_INDEX // 1_000_000} MB")

    def member(name: str) -> bytes:
        # Reading no more than its stated size keeps one that understates it from filling the memory.
        with archive.open(name) as file:
            return file.read(archive.getinfo(name).file_size)

    index = parse(decode(member(INDEX)), _Index)
    used = {number for frame in index.frames for number in frame.tiles}
    tiles = {number: member(_tile_name(number)) if number else b"" for number in used}
    return index, [
        KeptFrame(each.size, tuple(tiles[number] for number in each.tiles), each.taken, each.starts_over)
        for each in index.frames
    ]


def _tile_name(number: int) -> str:
    return f"tiles/{number}.jpg"
