"""Stores portraits in the table of pictures, so that every backup has them.

Each is named `portrait/1/DIGEST/SUBJECT`: the 1 is the version of this layout, and the picture is a square JPEG.
One that is set aside, while its id is nobody's or somebody else's, has `SUBJECT@IDENTITY` for its subject.
"""

import sqlite3
from collections.abc import Mapping
from hashlib import sha256

from server.storage.database import Database

PREFIX = "portrait/1/"
DIGEST_LENGTH = 24
SUBJECT_START = len(PREFIX) + DIGEST_LENGTH + 1


def campaign_owner(campaign: int) -> str:
    """Return the owner of the portraits of a campaign's characters. Those of miniatures belong to their set-up."""
    return f"campaign/{campaign}"


class PortraitStore:
    def __init__(self, database: Database) -> None:
        self._db = database

    def digests(self, owner: str) -> dict[str, str]:
        """Return the digest of each of an owner's portraits, by the id of its subject."""
        names = self._db.column("SELECT name FROM pictures WHERE owner = ? AND name GLOB ?", owner, f"{PREFIX}*")
        return {name[SUBJECT_START:]: name[len(PREFIX) : SUBJECT_START - 1] for name in names}

    def jpeg(self, digest: str) -> bytes | None:
        query = "SELECT picture FROM pictures WHERE substr(name, 1, ?) = ? LIMIT 1"
        found = self._db.column(query, SUBJECT_START, f"{PREFIX}{digest}/")
        return bytes(found[0]) if found else None

    def keep(self, owner: str, subject: str, jpeg: bytes | None) -> None:
        """Replace a subject's portrait, or with None remove it."""

        def replace(connection: sqlite3.Connection) -> None:
            connection.execute(
                "DELETE FROM pictures WHERE owner = ? AND name GLOB ? AND substr(name, ?) = ?",
                (owner, f"{PREFIX}*", SUBJECT_START + 1, subject),
            )
            if jpeg:
                name = f"{PREFIX}{sha256(jpeg).hexdigest()[:DIGEST_LENGTH]}/{subject}"
                connection.execute("INSERT INTO pictures VALUES (?, ?, ?)", (owner, name, jpeg))

        self._db.change(replace)

    def subjects(self, owner: str) -> set[str]:
        """Return the ids that have a portrait, in use or set aside."""
        return {subject.partition("@")[0] for subject in self.digests(owner)}

    def follow(self, owner: str, before: Mapping[str, str], after: Mapping[str, str]) -> None:
        """For each id whose identity has changed, set its portrait aside and bring back that of the new one."""
        for subject, identity in before.items() - after.items():
            self._move(owner, subject, f"{subject}@{identity}")
        for subject, identity in after.items() - before.items():
            self._move(owner, f"{subject}@{identity}", subject)

    def _move(self, owner: str, subject: str, to: str) -> None:
        self._db.run(
            "UPDATE pictures SET name = substr(name, 1, ?) || ? WHERE owner = ? AND substr(name, ?) = ?",
            *(SUBJECT_START, to, owner, SUBJECT_START + 1, subject),
        )
