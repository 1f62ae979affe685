"""The library's list of battles, with their names and notes, and its bin."""

import sqlite3
import unicodedata
from dataclasses import dataclass
from datetime import date
from itertools import count

from engine.table.records import InputError
from server.storage.battles import GoneError
from server.storage.cards import Card
from server.storage.database import Database

PAGE = 10
BIN_SIZE = 20
MOST_NOTES = 1000
MOST_WORDS = 8

LISTING = "SELECT id, opened, rules, name, played, card FROM battles"
MENTIONS = """(
    instr(folded(format('%s %s %s', name, spelt_out(played), json_extract(card, '$.cast', '$.standing.title'))), ?)
    OR EXISTS (SELECT 1 FROM notes WHERE battle = battles.id AND instr(folded(text), ?))
)"""


@dataclass(frozen=True)
class Listing:
    id: int
    opened: int
    rules: str
    name: str
    played: date
    card: Card


@dataclass(frozen=True)
class Remark:
    """A player's note."""

    moment: int
    text: str
    id: int | None = None


def folded(text: str) -> str:
    """Without capitals or accents."""
    if text.isascii():
        return text.lower()
    return "".join(
        letter for letter in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(letter)
    )


def spelt_out(day: str) -> str:
    return f"{day} {date.fromisoformat(day):%B}"


class Shelf:
    def __init__(self, database: Database) -> None:
        self._db = database
        database.define(folded)
        database.define(spelt_out)

    def page(self, search: str = "", before: int | None = None, most: int = PAGE) -> list[Listing]:
        """The last opened first. Each word must be in a battle's name, date, enemy, figures or notes."""
        words = folded(search).replace(",", " ").split()[:MOST_WORDS]
        conditions = " AND ".join(["is_listed AND binned IS NULL AND opened < ?", *[MENTIONS] * len(words)])
        values = [before or 2**62, *(word for word in words for _ in range(2)), most]
        return self._listings(f"WHERE {conditions} ORDER BY opened DESC LIMIT ?", *values)

    def listing(self, battle: int) -> Listing:
        for listing in self._listings("WHERE id = ?", battle):
            return listing
        raise GoneError

    def unused_name(self, wanted: str) -> str:
        taken = {listing.name for listing in self.page(wanted[:74], most=-1)}
        return next(name for n in count(1) if (name := f"{wanted[:74]} ({n})" if n > 1 else wanted) not in taken)

    def rename(self, battle: int, name: str) -> None:
        self._update(battle, "name = ?, is_listed = 1", name)

    def binned(self) -> list[Listing]:
        return self._listings("WHERE binned IS NOT NULL ORDER BY binned DESC")

    def bin(self, battle: int) -> None:
        self._update(battle, "binned = (SELECT coalesce(max(binned), 0) + 1 FROM battles WHERE binned IS NOT NULL)")
        self.empty_bin(keep=BIN_SIZE)

    def unbin(self, battle: int) -> None:
        self._update(battle, "binned = NULL")

    def empty_bin(self, keep: int = 0) -> None:
        oldest = "SELECT id FROM battles WHERE binned IS NOT NULL ORDER BY binned DESC LIMIT -1 OFFSET ?"
        self._db.run(f"DELETE FROM battles WHERE id IN ({oldest})", keep)

    def notes(self, battle: int) -> list[Remark]:
        rows = self._db.rows("SELECT moment, text, id FROM notes WHERE battle = ? ORDER BY moment, id", battle)
        return [Remark(*row) for row in rows]

    def add_notes(self, battle: int, *notes: Remark) -> None:
        def insert(connection: sqlite3.Connection) -> None:
            if not connection.execute("UPDATE battles SET is_listed = 1 WHERE id = ?", (battle,)).rowcount:
                raise GoneError
            if len(self.notes(battle)) + len(notes) > MOST_NOTES:
                raise InputError(f"a battle can have up to {MOST_NOTES} notes")
            rows = [(battle, note.moment, note.text) for note in notes]
            connection.executemany("INSERT INTO notes (battle, moment, text) VALUES (?, ?, ?)", rows)

        self._db.change(insert)

    def delete_note(self, note: int) -> None:
        self._db.run("DELETE FROM notes WHERE id = ?", note)

    def _update(self, battle: int, assignments: str, *values: object) -> None:
        if not self._db.run(f"UPDATE battles SET {assignments} WHERE id = ?", *values, battle).rowcount:
            raise GoneError

    def _listings(self, conditions: str, *values: object) -> list[Listing]:
        with self._db.explained():
            rows = self._db.rows(f"{LISTING} {conditions}", *values)
            cards = [Card.model_validate_json(row[-1]) for row in rows]
        return [
            Listing(
                battle,
                opened,
                rules,
                name or card.standing.title or f"Battle {battle}",
                date.fromisoformat(played),
                card,
            )
            for (battle, opened, rules, name, played, _), card in zip(rows, cards, strict=True)
        ]
