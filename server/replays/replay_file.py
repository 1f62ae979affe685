"""The replay file. The facts come first, a line to an entry, so that a file that is cut off still has them."""

import json
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date
from importlib.metadata import version
from io import BytesIO
from pathlib import Path
from typing import Annotated, Any, BinaryIO, TypeVar

import PIL.Image
from pydantic import Field, StringConstraints, ValidationError
from pydantic_core import from_json

from engine.play.log import Entry, Replay
from engine.play.state import State
from engine.table.pieces import MAX_FIGURES, MAX_TERRAIN, Table
from engine.table.records import InputError, Name, Record
from server.formats import files
from server.formats.decoding import check_format, check_values, decode, text_of
from server.formats.errors import explain
from server.replays.recording import Photo, Progress, Recording
from server.storage.battle_index import MAX_NOTES, BattleNote
from server.storage.photos import Kind

T = TypeVar("T")
NoteText = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=4000)]

FORMAT = "tablesight-replay/1"
LARGEST_FILE = 100_000_000
MAX_VALUES = 2_000_000
MAX_ENTRIES, MAX_FACTS, MAX_PHOTOS = 20_000, 50_000, 2_000
LONGEST_PHOTO_SIDE = 4096
LISTS = "log", "notes", "photos"
NOT_ASCII = bytes(range(0x80, 0x100))


class Header(Record):
    rules: Name
    seed: Annotated[int, Field(gt=-(2**63), lt=2**63)]
    name: Name | None = None
    played: date | None = None
    start: Table


class WrittenNote(Record):
    moment: Annotated[int, Field(ge=0)]
    text: NoteText


class WrittenPhoto(Record):
    moment: Annotated[int, Field(ge=0)]
    kind: Kind
    jpeg: str


def write_replay(recording: Recording, file: BinaryIO, progress: Progress = lambda _: None) -> None:
    replay, photos = recording.replay, recording.photos
    header = {
        "format": FORMAT,
        "written_by": f"Tablesight {version('tablesight')}",
        "rules": replay.rules,
        "seed": replay.seed,
        "name": recording.name,
        "played": recording.played and recording.played.isoformat(),
    }

    def photo_lines() -> Iterator[str]:
        for number, photo in enumerate(photos):
            progress(number / len(photos))
            if jpeg := photo.read():
                yield json.dumps({"moment": photo.moment, "kind": photo.kind, "jpeg": b64encode(jpeg).decode()})

    entries = (entry.model_dump_json(by_alias=True) for entry in replay.log)
    notes = (json.dumps({"moment": note.moment, "text": note.text}, ensure_ascii=False) for note in recording.notes)
    start = replay.start.model_dump_json(by_alias=True)
    file.write(f'{json.dumps(header, ensure_ascii=False)[:-1]},\n"start": {start}'.encode())
    for name, lines in zip(LISTS, (entries, notes, photo_lines()), strict=True):
        file.write(f',\n"{name}": ['.encode())
        for number, line in enumerate(lines):
            file.write(f"{',' if number else ''}\n{line}".encode())
        file.write(b"\n]")
    file.write(b"}\n")


def exceeded_limit(recording: Recording, contents: bytes) -> str | None:
    """Name the limit for which this recording's replay file would be refused when it is read, if any."""
    log = recording.replay.log
    return first_exceeded(
        (len(log), MAX_ENTRIES, "entries"),
        (sum(len(entry.facts) for entry in log), MAX_FACTS, "facts"),
        (count_values(contents), MAX_VALUES, "values"),
        (len(contents), LARGEST_FILE, "bytes"),
    )


def first_exceeded(*limits: tuple[int, int, str]) -> str | None:
    """Of (amount, limit, unit) triples, word the first limit that its amount is over."""
    return next((f"{limit:,} {unit}" for amount, limit, unit in limits if amount > limit), None)


def count_values(contents: bytes) -> int:
    """Return an upper bound on the values in some JSON, without parsing it."""
    return sum(map(contents.count, (b",", b"[", b"{")))


def read_replay(path: Path, warn: files.Warn, name: str | None = None) -> Recording:
    """Read a replay file as far as it is whole, with a warning if that is not to its end."""
    with files.about(name or path):
        recording, faults = parse_replay(files.contents_of(path, LARGEST_FILE))
    for fault in faults:
        warn(f"{name or path}: {fault}")
    return recording


def parse_replay(contents: bytes) -> tuple[Recording, list[str]]:
    if count_values(contents) > MAX_VALUES:
        raise InputError(f"it holds more than the limit of {MAX_VALUES:,} values")
    data, is_whole = _parse_json(contents)
    check_format(data, FORMAT, "replay")
    if not is_whole and "log" not in data:
        raise InputError("it is cut off before the battle begins")
    lost = "only photos or notes are missing" if "notes" in data else "the end of the battle may be missing"
    for name, most in zip(LISTS, (MAX_ENTRIES, MAX_NOTES, MAX_PHOTOS), strict=True):
        if not isinstance(data.setdefault(name, None if name == "log" else []), list):
            raise InputError(f"{name}: expected a list in [ ]")
        if len(data[name]) > most:
            raise InputError(f"{name}: it has more than the limit of {most:,} items")
    facts = (entry.get("facts") for entry in data["log"] if isinstance(entry, dict))
    if sum(len(each) for each in facts if isinstance(each, list)) > MAX_FACTS:
        raise InputError(f"it has more than the limit of {MAX_FACTS:,} facts")
    check_values(data, (), data)

    header = files.parse(data, Header)
    faults: list[str] = []
    log = tuple(_entries(header.start, data["log"], faults.append))
    if not is_whole:
        faults.append(f"it is cut off, so {lost}")
    notes = _readable("notes", data, WrittenNote.model_validate, faults.append)
    photos = _readable("photos", data, _photo, faults.append)
    return Recording(
        Replay(rules=header.rules.lower(), seed=header.seed, start=header.start, log=log),
        header.name,
        header.played,
        tuple(BattleNote(min(note.moment, len(log)), note.text) for note in notes),
        tuple(sorted((photo for photo in photos if photo.moment <= len(log)), key=lambda photo: photo.moment)),
    ), faults


def _parse_json(contents: bytes) -> tuple[Any, bool]:
    """Return the file's JSON, and whether it is whole.

    If the file is cut off in a list, the list's last item is dropped, as it may be incomplete.
    """
    if json.detect_encoding(contents).startswith("utf-8"):
        # A crash can leave zeros in place of the end, or stop in the middle of a letter.
        contents = contents.rstrip(b"\0").rstrip(NOT_ASCII)
    text = text_of(contents, "a replay").strip()
    if text[0] not in "{[":
        raise InputError("it is not a replay file, which is a .json file that starts with {")
    with suppress(ValueError):
        return from_json(text), True
    try:
        data = from_json(text, allow_partial=True)
    except ValueError:
        # The reader of other JSON files words the fault, with its line and column.
        return decode(contents), True
    if isinstance(data, dict) and data and isinstance(last := data[next(reversed(data))], list):
        del last[-1:]
    return data, False


def _entries(start: Table, items: list[Any], report: files.Warn) -> Iterator[Entry]:
    state = State(start)
    for number, item in enumerate(items, 1):
        try:
            entry = Entry.model_validate(item)
            for fact in entry.facts:
                table = (state := state.after([fact])).table
                if table.size != start.size or len(table.figures) > MAX_FIGURES or len(table.terrain) > MAX_TERRAIN:
                    raise InputError("it resizes the table, or crowds it past the limits")
        except (ValidationError, InputError) as fault:
            cause = explain(fault, item) if isinstance(fault, ValidationError) else fault
            if number == 1:
                raise InputError(f"log, entry 1: {cause}") from None
            report(f"it has been read up to entry {number} of {len(items)}, which is damaged: {cause}")
            return
        yield entry


def _readable(name: str, data: Any, read: Callable[[Any], T], report: files.Warn) -> list[T]:
    found = []
    for item in data[name]:
        with suppress(ValueError, OSError, PIL.Image.DecompressionBombError, PIL.Image.DecompressionBombWarning):
            found.append(read(item))
    if lost := len(data[name]) - len(found):
        report(f"{lost} of its {name} could not be read")
    return found


def _photo(item: Any) -> Photo:
    written = WrittenPhoto.model_validate(item)
    jpeg = b64decode(written.jpeg, validate=True)
    if max(PIL.Image.open(BytesIO(jpeg), formats=["JPEG"]).size) > LONGEST_PHOTO_SIDE:
        raise ValueError
    return Photo(written.moment, written.kind, jpeg)
