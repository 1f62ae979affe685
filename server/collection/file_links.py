"""Links a `--kit` or `--table` file to its collection, set-up and battles, however the file has been edited.

All of those are stored under a source, which is the fingerprint of the file as it was first opened.
"""

import math
import os
from collections.abc import Collection
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Literal
from urllib.parse import quote, unquote_to_bytes

from engine.play.state import State
from engine.table.pieces import Table
from engine.table.records import Frozen, Record
from server.collection.merging import by_id
from server.storage.battles import Battle
from server.storage.store import Store
from vision.kit import Kit

OWNER, LINKS, CONTENTS = "files", "links", "file"
FINGERPRINT_LENGTH = 64
MIN_LIKENESS = 0.5


class Links(Frozen):
    format: Literal["tablesight-links/1"] = "tablesight-links/1"
    sources: dict[str, str] = {}
    """Each file's source, by its absolute path, percent-encoded."""


class Contents(Frozen):
    """A file as it was when it was last opened."""

    format: Literal["tablesight-file/1"] = "tablesight-file/1"
    kit: Kit | None = None
    table: Table | None = None


@dataclass(frozen=True)
class FileLink:
    path: Path
    contents: Kit | Table
    source: str
    earlier: Kit | Table | None
    """The contents at the last start, if they are known."""
    is_recognised_by_its_pieces: bool = False

    def save(self, store: Store) -> None:
        """Record the link, once the file's edits have been applied."""
        contents = Contents.model_validate({"kit" if isinstance(self.contents, Kit) else "table": self.contents})
        store.settings.keep(self.source, CONTENTS, contents.model_dump(mode="json", by_alias=True, exclude_none=True))
        others = {path: source for path, source in _links(store).items() if source != self.source}
        store.settings.keep(OWNER, LINKS, Links(sources=others | {_key(self.path): self.source}).model_dump())


def fingerprint(file: Record) -> str:
    """Hash what the file says, so that a field that a later release adds does not part it from its battle."""
    return sha256(file.model_dump_json(exclude_unset=True).encode()).hexdigest()


def find_link(store: Store, path: Path, contents: Kit | Table, reserved: Collection[str] = ()) -> FileLink:
    """Find a file's source by its path, or if it has been moved, by its contents or its pieces.

    A copy of a file that is still in its place gets a source of its own. A release that kept no paths left only its
    battles to go by, and those never give a `reserved` source.
    """
    links, own = _links(store), fingerprint(contents)
    moved = []
    for linked, source in links.items():
        kept = store.settings.record(source, CONTENTS, Contents())
        if earlier := kept.kit if isinstance(contents, Kit) else kept.table:
            link = FileLink(path, contents, source, earlier)
            if linked == _key(path):
                return link
            if not Path(os.fsdecode(unquote_to_bytes(linked))).exists():
                moved.append((_likeness(earlier, contents), link))
    likeness, likeliest = max(moved, key=lambda pair: pair[0], default=(0, None))
    if likeliest and likeness >= MIN_LIKENESS:
        return likeliest

    if own in links.values():
        return FileLink(path, contents, sha256(f"{own}{_key(path)}".encode()).hexdigest(), None)
    played = store.database.rows("SELECT source, rules FROM battles GROUP BY 1, 2 ORDER BY max(opened) DESC")
    for source, rules in () if any(source == own for source, _ in played) else played:
        is_free = len(source) == FINGERPRINT_LENGTH and source not in (*links.values(), *reserved)
        battle = store.battles.latest(rules, source) if is_free else None
        if battle and _has_the_pieces_of(contents, store, source, battle):
            start = battle.start.model_copy(update={"options": {}}) if isinstance(contents, Table) else None
            return FileLink(path, contents, source, start, is_recognised_by_its_pieces=True)
    return FileLink(path, contents, own, None)


def _likeness(one: Kit | Table, other: Kit | Table) -> float:
    """Return the share of two files' pieces that both have, or infinity if the files are equal."""
    if one.as_json() == other.as_json():
        return math.inf
    ours, theirs = _piece_ids(one), _piece_ids(other)
    return len(ours & theirs) / max(len(ours), len(theirs), 1)


def _piece_ids(file: Kit | Table) -> set[str]:
    return {*by_id(file.figures), *by_id(file.terrain)}


def _has_the_pieces_of(file: Kit | Table, store: Store, source: str, battle: Battle) -> bool:
    """Say whether the source came from the same kind of file, and has at least half of this one's pieces."""
    start = battle.start
    is_from_a_table = bool(start.figures) or any("at" not in piece.extras for piece in start.terrain)
    if isinstance(file, Table):
        known = _piece_ids(start)
        is_alike = is_from_a_table and start.size == file.size
    else:
        kit = store.settings.record(source, "kit", file.changed(figures=(), terrain=()))
        table = State(start).after(fact for entry in battle.replay.log for fact in entry.facts).table
        known = {*by_id(kit.pieces), *by_id(table.terrain), *(each.miniature or "" for each in table.figures)}
        is_alike = not is_from_a_table and kit.dictionary == file.dictionary
    ids = _piece_ids(file)
    return is_alike and bool(ids) and 2 * len(ids & known) >= len(ids)


def _links(store: Store) -> dict[str, str]:
    return store.settings.record(OWNER, LINKS, Links()).sources


def _key(path: Path) -> str:
    return quote(bytes(path.resolve()))
