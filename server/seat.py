"""The Game Master's seat: the one tablet that is shown what is hidden."""

from hashlib import sha256

from server.storage.keepsakes import Keepsakes


class Seat:
    """It belongs to one battle, and outlasts a restart. A tablet proves itself by the key in its cookie."""

    def __init__(self, keepsakes: Keepsakes, source: str) -> None:
        self._keepsakes, self._source = keepsakes, source
        self._held = keepsakes.get(source, "seat")

    def is_taken(self, battle: int) -> bool:
        return self._held.get("battle") == battle

    def is_held_by(self, battle: int, key: str | None) -> bool:
        return self.is_taken(battle) and key is not None and self._held.get("key") == _digest(key)

    def give_to(self, battle: int, key: str | None) -> None:
        """With no key, it is left empty."""
        held = {"battle": battle, "key": _digest(key)} if key else {}
        self._keepsakes.keep(self._source, "seat", held)
        self._held = held


def _digest(key: str) -> str:
    return sha256(key.encode()).hexdigest()
