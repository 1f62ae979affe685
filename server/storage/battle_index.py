"""The library's list of battles, with their names and notes, and its bin."""

import json
import re
import sqlite3
import unicodedata
from dataclasses import dataclass
from datetime import date
from functools import cache
from itertools import count

from engine.replay.steps import INITIAL_STANDING
from engine.replay.summary import outcome
from engine.rulesets import RULE_SETS
from engine.table.records import InputError
from server.storage.battle_summary import BattleSummary
from server.storage.battles import BattleNotFoundError
from server.storage.database import Database

PAGE = 10
BIN_SIZE = 20
MAX_NOTES = 1000
MAX_WORDS = 8

TITLE = """coalesce(
    name, nullif(json_extract(card, '$.name'), ''), nullif(json_extract(card, '$.standing.title'), ''), 'Battle ' || id
)"""
LISTING = f"SELECT id, opened, rules, {TITLE}, played, saved, is_listed, card FROM battles"
SEARCHED = f"""format(
    '%s|%s|%s|%s|%s|', {TITLE}, spelt_out(played), game_title(rules),
    outcome_of(json_extract(card, '$.standing.round', '$.standing.result')),
    json_extract(card, '$.cast', '$.standing.title')
)"""
MENTIONS = f"""(
    folded({SEARCHED}) GLOB ? OR EXISTS (SELECT 1 FROM notes WHERE battle = battles.id AND folded(text || '|') GLOB ?)
)"""
IN_A_CAMPAIGN = "EXISTS (SELECT 1 FROM campaign_entries WHERE battle = battles.id)"


@dataclass(frozen=True)
class Listing:
    id: int
    opened: int
    rules: str
    name: str
    played: date
    saved: float
    is_listed: bool
    card: BattleSummary


@dataclass(frozen=True)
class BattleNote:
    """A note that the player wrote at one moment of a battle."""

    moment: int
    text: str
    id: int | None = None


def folded(text: str) -> str:
    """Remove capitals and accents, for searching."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


@cache
def spelt_out(day: str) -> str:
    return f"{day} {date.fromisoformat(day):%B}"


def game_title(rules: str) -> str:
    return RULE_SETS[rules].title if rules in RULE_SETS else rules


@cache
def outcome_of(round_and_result: str) -> str:
    number, result = json.loads(round_and_result)
    return outcome(INITIAL_STANDING.model_copy(update={"round": number, "result": result}))


def _glob_escaped(text: str) -> str:
    return re.sub(r"[*?[]", r"[\g<0>]", text)


def _listing(
    battle: int, opened: int, rules: str, name: str, day: str, saved: float, listed: int, card: str
) -> Listing:
    summary = BattleSummary.model_validate_json(card)
    return Listing(battle, opened, rules, name, date.fromisoformat(day), saved, bool(listed), summary)


class BattleIndex:
    def __init__(self, database: Database) -> None:
        self._db = database
        for function in (folded, spelt_out, game_title, outcome_of):
            database.define(function)

    def page(self, search: str = "", before: int | None = None, limit: int = PAGE) -> list[Listing]:
        """List the battles, the last opened first. Each word must be in what the list shows, the figures or the notes.

        Nearly every battle has a 2 somewhere, so a search such as "Battle 2" is first tried as a phrase.
        """
        words = folded(search).replace(",", " ").split()[:MAX_WORDS]
        if len(words) > 1 and words[-1].isdecimal():
            phrase = [f"*{_glob_escaped(' '.join(folded(search).split()))}[^0-9]*"]
            if self._matching(phrase, None, 1):
                return self._matching(phrase, before, limit)
        return self._matching([f"*{_glob_escaped(word)}*" for word in words], before, limit)

    def listing(self, battle: int) -> Listing:
        for listing in self._listings("WHERE id = ?", battle):
            return listing
        raise BattleNotFoundError

    def names(self, but: int) -> set[str]:
        """Return the names of the library's battles, those in the bin included, but for one."""
        return set(self._db.column(f"SELECT {TITLE} FROM battles WHERE is_listed AND id != ?", but))

    def unused_name(self, wanted: str) -> str:
        taken = {listing.name for listing in self.page(wanted[:74], limit=-1)}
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
        """Delete all but the last `keep` for good. A campaign's battles stay as long as it does, and do not count."""
        deletable = f"SELECT id FROM battles WHERE binned IS NOT NULL AND NOT {IN_A_CAMPAIGN}"
        self._db.run(f"DELETE FROM battles WHERE id IN ({deletable} ORDER BY binned DESC LIMIT -1 OFFSET ?)", keep)

    def campaigns_of_binned(self) -> dict[int, str]:
        """Map each binned battle that belongs to a campaign to that campaign's name."""
        return dict(
            self._db.rows(
                "SELECT battles.id, json_extract(heading, '$.name') FROM battles"
                " JOIN campaign_entries ON battle = battles.id JOIN campaigns ON campaigns.id = campaign"
                " WHERE binned IS NOT NULL"
            )
        )

    def notes(self, battle: int) -> list[BattleNote]:
        rows = self._db.rows("SELECT moment, text, id FROM notes WHERE battle = ? ORDER BY moment, id", battle)
        return [BattleNote(*row) for row in rows]

    def add_notes(self, battle: int, *notes: BattleNote) -> None:
        def insert(connection: sqlite3.Connection) -> None:
            if not connection.execute("UPDATE battles SET is_listed = 1 WHERE id = ?", (battle,)).rowcount:
                raise BattleNotFoundError
            if len(self.notes(battle)) + len(notes) > MAX_NOTES:
                raise InputError(f"a battle can have up to {MAX_NOTES} notes")
            rows = [(battle, note.moment, note.text) for note in notes]
            connection.executemany("INSERT INTO notes (battle, moment, text) VALUES (?, ?, ?)", rows)

        self._db.change(insert)

    def delete_note(self, note: int) -> None:
        self._db.run("DELETE FROM notes WHERE id = ?", note)

    def _matching(self, patterns: list[str], before: int | None, limit: int) -> list[Listing]:
        conditions = " AND ".join(["is_listed AND binned IS NULL AND opened < ?", *[MENTIONS] * len(patterns)])
        values = [before or 2**62, *(pattern for pattern in patterns for _ in range(2)), limit]
        return self._listings(f"WHERE {conditions} ORDER BY opened DESC LIMIT ?", *values)

    def _update(self, battle: int, assignments: str, *values: object) -> None:
        if not self._db.run(f"UPDATE battles SET {assignments} WHERE id = ?", *values, battle).rowcount:
            raise BattleNotFoundError

    def _listings(self, conditions: str, *values: object) -> list[Listing]:
        with self._db.explained():
            return [_listing(*row) for row in self._db.rows(f"{LISTING} {conditions}", *values)]
