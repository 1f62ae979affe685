"""Loads the library's battles for the pages."""

from functools import lru_cache

from server.battle.session import BattleSession
from server.replays.filtering import FilteredRecordings
from server.replays.recording import Recording
from server.storage.setup_settings import SetupSettings
from server.storage.store import Store


def _recording_to_show(recordings: FilteredRecordings, battle: int, _edition: object) -> Recording:
    return recordings.to_show(battle)


class Library:
    def __init__(self, store: Store, session: BattleSession, settings: SetupSettings) -> None:
        self.store, self._session, self._settings = store, session, settings
        self._recording = lru_cache(maxsize=2)(_recording_to_show)

    def recordings(self, seat_key: str | None) -> FilteredRecordings:
        """Return the stored battles, filtered for the tablet that holds this seat key."""
        return FilteredRecordings(self.store, self._session.seats, seat_key)

    def recording(self, battle: int, seat_key: str | None) -> Recording:
        """Load a battle to show. The last two are cached, as the replay page asks about one many times."""
        return self._recording(self.recordings(seat_key), battle, (self.store.database.changes, self._settings.edition))

    def recording_as_data(self, battle: int, seat_key: str | None) -> Recording:
        return self.recordings(seat_key).as_data(battle)
