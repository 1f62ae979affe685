"""Loads the campaign's D100 tables and the uses of goods."""

from collections.abc import Mapping
from typing import Literal

from engine.five_parsecs.figures.spellings import OTHER_NAMES
from engine.five_parsecs.muster.characters import FINDS as STARTING_FINDS
from engine.five_parsecs.muster.characters import Effects
from engine.play.catalogue import Catalogue, D100Row, D100Table, NamedEntry, entries_of, read_data

Purpose = Literal["income", "gambling", "recruiting", "tracking", "fuel", "cargo", "protection", "morale", "bail"]
Recipient = Literal["anyone", "learner", "sick", "advanced"]


class TableEntry(D100Row):
    """An entry of a table, or one use of an item."""

    does: Effects = {}
    offer: str = ""
    """The label of the choice that the player is offered. An entry without one always happens."""
    cost: int = 0
    swaps: Literal["item", "weapon", "artifact"] | None = None
    times: int = 1
    whom: Recipient | None = None
    needs: Literal["damage", "another item", "a berth", "an official Enemy"] | None = None
    once_a_turn: bool = False
    is_official: bool = False
    """Whether a Patron counts as government or military."""


class Good(NamedEntry):
    summary: str
    serves: Purpose | None = None
    uses: tuple[TableEntry, ...] = ()


_DATA = read_data(__package__, "tables.toml")
PLAIN_CHARTS = {
    kind: D100Table(kind, [D100Row(name=name, up_to=up_to) for name, up_to in rows.items()])
    for kind, rows in _DATA.pop("plain").items()
}
CHARTS = {kind: D100Table(kind, entries_of(TableEntry, rows)) for kind, rows in _DATA.items()}
FINDS: Mapping[str, D100Table[D100Row]] = STARTING_FINDS | {"artifact": PLAIN_CHARTS["artifact"]}
GOODS = Catalogue("item", entries_of(Good, read_data(__package__, "goods.toml")), OTHER_NAMES)
