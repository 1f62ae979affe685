"""Reads stored battles without the secrets that one tablet may not be sent."""

from dataclasses import dataclass, replace

from server.auth.audience import Audience
from server.auth.seat import Seats
from server.replays.recording import Recording
from server.storage.store import Store


@dataclass(frozen=True)
class FilteredRecordings:
    store: Store
    seats: Seats
    seat_key: str | None
    """The key in the tablet's cookie."""

    def to_show(self, battle: int) -> Recording:
        """Read a battle for the player, a report or a film."""
        whole = Recording.stored(self.store, battle)
        return replace(whole, replay=self._audience(battle, whole).replay(whole.replay))

    def as_data(self, battle: int) -> Recording:
        """Read a battle for a replay file or a campaign file."""
        whole = Recording.stored(self.store, battle)
        return replace(whole, replay=self._audience(battle, whole).replay_as_data(whole.replay))

    def _audience(self, battle: int, recording: Recording) -> Audience:
        return self.seats.of(battle).audience(recording.rules, self.seat_key)
