"""The Game Master's seat: the one tablet that is shown what is hidden in a battle."""

from hashlib import sha256
from typing import Any

from engine.play.ruleset import RuleSet
from server.audience import Audience
from server.storage.keepsakes import Keepsakes


class Seats:
    """Each battle has its own, which outlasts a restart. A tablet proves itself by the key in its cookie."""

    def __init__(self, keepsakes: Keepsakes, source: str) -> None:
        self._keepsakes = keepsakes
        self._known: dict[int, dict[str, Any]] = {}
        # Migration: a kit or table file used to have one seat, which named its battle.
        if old := keepsakes.get(source, "seat"):
            self._save(old["battle"], {"key": old["key"]})
            keepsakes.keep(source, "seat", {})

    def audience(self, rules: RuleSet, battle: int, key: str | None) -> Audience:
        """Who a player's tablet with that key is to that battle."""
        record = self._record(battle)
        if record.get("key") is None:
            return Audience(rules, "solo player", had_a_game_master=bool(record))
        is_seated = key is not None and record["key"] == _digest(key)
        return Audience(rules, "game master" if is_seated else "player", had_a_game_master=True)

    def give_to(self, battle: int, key: str | None) -> None:
        """With no key, it is left empty."""
        self._save(battle, {"key": key and _digest(key)})

    def copy(self, battle: int, branch: int) -> None:
        if record := self._record(battle):
            self._keepsakes.keep(f"battle {branch}", "seat", record)

    def _record(self, battle: int) -> dict[str, Any]:
        if battle not in self._known:
            self._known[battle] = self._keepsakes.get(f"battle {battle}", "seat")
        return self._known[battle]

    def _save(self, battle: int, record: dict[str, Any]) -> None:
        self._keepsakes.keep(f"battle {battle}", "seat", record)
        self._known[battle] = record


def _digest(key: str) -> str:
    return sha256(key.encode()).hexdigest()
