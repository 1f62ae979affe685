"""The Game Master's seat: the one tablet that is shown what is hidden in a battle."""

from hashlib import sha256
from typing import Literal

from engine.play.ruleset import RuleSet
from engine.table.records import Frozen
from server.auth.audience import Audience
from server.storage.settings import SettingsStore


class Seat(Frozen):
    format: Literal["tablesight-seat/1"] = "tablesight-seat/1"
    was_ever_taken: bool = False
    holder: str | None = None
    """The digest of the key in that tablet's cookie."""

    def audience(self, rules: RuleSet, key: str | None) -> Audience:
        """Return the audience that a player's tablet with that key belongs to in this seat's battle."""
        if self.holder is None:
            return Audience(rules, "solo player", had_a_game_master=self.was_ever_taken)
        is_seated = key is not None and self.holder == _digest(key)
        return Audience(rules, "game master" if is_seated else "player", had_a_game_master=True)


class Seats:
    """Stores each battle's seat, so that it outlasts a restart."""

    def __init__(self, settings: SettingsStore, source: str) -> None:
        self._settings = settings
        self._known: dict[int, Seat] = {}
        # Migration: a kit or table file used to have one seat, which named its battle.
        if old := settings.get(source, "seat"):
            self._save(old["battle"], Seat(was_ever_taken=True, holder=old["key"]))
            settings.keep(source, "seat", {})

    def give_to(self, battle: int, key: str | None) -> None:
        """Give a battle's seat to the tablet with that key, or with None leave it empty."""
        self._save(battle, Seat(was_ever_taken=True, holder=key and _digest(key)))

    def copy(self, battle: int, branch: int) -> None:
        if (seat := self.of(battle)).was_ever_taken:
            self._save(branch, seat)

    def of(self, battle: int) -> Seat:
        if battle not in self._known:
            self._known[battle] = self._settings.record(f"battle {battle}", "seat", Seat())
        return self._known[battle]

    def _save(self, battle: int, seat: Seat) -> None:
        self._settings.keep(f"battle {battle}", "seat", seat.model_dump())
        self._known.pop(battle, None)


def _digest(key: str) -> str:
    return sha256(key.encode()).hexdigest()
