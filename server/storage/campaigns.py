"""Stores the campaigns' logs, and which battles belong to them."""

import secrets
import sqlite3
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from engine.campaign.rules import Heading
from engine.play.log import Entry
from engine.table.records import InputError
from server.storage.database import Database
from server.storage.portraits import campaign_owner

FORMAT = "tablesight-campaign/1"
MAX_CAMPAIGNS = 200
NEXT_OPENED = "(SELECT coalesce(max(opened), 0) + 1 FROM campaigns)"
NOT_FOUND = "that campaign has been deleted; unless that was for good, Campaigns can bring it back"


@dataclass(frozen=True)
class Listing:
    id: int
    rules: str
    heading: Heading
    is_binned: bool


@dataclass(frozen=True)
class SavedCampaign:
    id: int
    rules: str
    seed: int
    history: Sequence[Entry]
    head: int
    revision: str


class Campaigns:
    def __init__(self, database: Database) -> None:
        self._db = database

    def listings(self) -> list[Listing]:
        """List the campaigns, the last played first."""
        with self._db.explained():
            rows = self._db.rows("SELECT id, rules, heading, is_binned FROM campaigns ORDER BY opened DESC")
            return [
                Listing(id_, rules, Heading.model_validate_json(heading), bool(binned))
                for id_, rules, heading, binned in rows
            ]

    def revision(self, campaign: int) -> str:
        """Return a token that changes with every write, and is never the same for two histories."""
        if not (found := self._db.column("SELECT revision FROM campaigns WHERE id = ? AND NOT is_binned", campaign)):
            raise InputError(NOT_FOUND)
        return str(found[0])

    def get(self, campaign: int) -> SavedCampaign:
        with self._db.explained():
            revision = self.revision(campaign)
            query = "SELECT format, rules, seed, head FROM campaigns WHERE id = ?"
            ((written_in, rules, seed, head),) = self._db.rows(query, campaign)
            self._db.check_format("the campaign", written_in, FORMAT)
            texts = self._db.column("SELECT entry FROM campaign_entries WHERE campaign = ? ORDER BY number", campaign)
            return SavedCampaign(campaign, rules, seed, [*map(Entry.model_validate_json, texts)], head, revision)

    def create(self, rules: str, seed: int, log: Sequence[Entry], heading: Heading) -> int:
        def insert(connection: sqlite3.Connection) -> int:
            campaign = connection.execute(
                "INSERT INTO campaigns (format, rules, seed, head, opened, revision, is_binned, heading)"
                " VALUES (?, ?, ?, 0, 0, '', 0, '')",
                (FORMAT, rules, seed),
            ).lastrowid
            assert campaign
            # A campaign that was lost to damage can have left its portraits under this number.
            self._delete_portraits(campaign)
            self.write(campaign, 0, log, len(log), heading, {})
            return campaign

        self.check_room()
        return self._db.change(insert)

    def check_room(self) -> None:
        if self._db.column("SELECT count(*) FROM campaigns")[0] >= MAX_CAMPAIGNS:
            raise InputError(f"there can be up to {MAX_CAMPAIGNS} campaigns; delete one for good first")

    def write(
        self,
        campaign: int,
        first: int,
        entries: Sequence[Entry],
        head: int,
        heading: Heading,
        battles: Mapping[int, int],
    ) -> str:
        """Replace the entries from number `first` on, link `battles` to them, and return the new revision."""
        revision = secrets.token_hex(8)
        texts = (entry.model_dump_json(by_alias=True) for entry in entries)
        rows = [(campaign, number, text, battles.get(number)) for number, text in enumerate(texts, first)]

        def replace(connection: sqlite3.Connection) -> None:
            connection.execute("DELETE FROM campaign_entries WHERE campaign = ? AND number >= ?", (campaign, first))
            connection.executemany("INSERT INTO campaign_entries VALUES (?, ?, ?, ?)", rows)
            connection.execute(
                f"UPDATE campaigns SET head = ?, heading = ?, revision = ?, opened = {NEXT_OPENED} WHERE id = ?",
                (head, heading.model_dump_json(), revision, campaign),
            )

        self._db.change(replace)
        return revision

    def battles(self, campaign: int) -> dict[int, int]:
        """Return the campaign's battles, by the number of the entry that set each one up."""
        query = "SELECT number, battle FROM campaign_entries WHERE campaign = ? AND battle IS NOT NULL ORDER BY number"
        return dict(self._db.rows(query, campaign))

    def link(self, campaign: int, number: int, battle: int) -> None:
        statement = "UPDATE campaign_entries SET battle = ? WHERE campaign = ? AND number = ?"
        self._db.run(statement, battle, campaign, number)

    def owner_of(self, battle: int) -> int | None:
        query = (
            "SELECT campaign FROM campaign_entries JOIN campaigns ON id = campaign WHERE battle = ? AND NOT is_binned"
        )
        return next(iter(self._db.column(query, battle)), None)

    def bin(self, campaign: int, *, is_binned: bool) -> None:
        if not self._db.run("UPDATE campaigns SET is_binned = ? WHERE id = ?", is_binned, campaign).rowcount:
            raise InputError(NOT_FOUND)

    def purge(self, campaign: int) -> None:
        """Delete a binned campaign for good. Its battles stay in the library."""

        def delete(connection: sqlite3.Connection) -> None:
            if connection.execute("DELETE FROM campaigns WHERE id = ? AND is_binned", (campaign,)).rowcount:
                self._delete_portraits(campaign)

        self._db.change(delete)

    def _delete_portraits(self, campaign: int) -> None:
        self._db.run("DELETE FROM pictures WHERE owner = ?", campaign_owner(campaign))
