"""Lists and loads the library's battles for the pages."""

from functools import lru_cache

from engine.replay.summary import outcome
from server.battle.session import BattleSession
from server.library.jobs import Json
from server.replays.filtering import FilteredRecordings
from server.replays.recording import Recording
from server.storage import disk
from server.storage.backups import is_from_before_a_restore
from server.storage.battle_index import BIN_SIZE, PAGE, Listing, game_title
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

    def page(self, search: str, before: int | None) -> Json:
        listings = self.store.battle_index.page(search, before, PAGE + 1)
        return {
            "battles": [self._entry(each) for each in listings[:PAGE]],
            "before": listings[PAGE - 1].opened if len(listings) > PAGE else None,
        }

    def overview(self) -> Json:
        store, campaigns = self.store, self.store.battle_index.campaigns_of_binned()
        return {
            "notice": store.notice,
            "bin": [
                {"id": each.id, "name": each.name, "played": str(each.played), "campaign": campaigns.get(each.id)}
                for each in store.battle_index.binned()
            ],
            "bin_size": BIN_SIZE,
            "photos_mb": round(store.photos.size / 1e6, 1),
            "budget_mb": store.photos.budget.photos_mb,
            "free_gb": round((disk.free_bytes(store.folder) + disk.RESERVE) / 1e9, 1),
            "backups": [
                {"number": number, "made": path.stat().st_mtime, "before_restore": is_from_before_a_restore(path)}
                for number, path in store.backups.copies.items()
            ],
        }

    def _entry(self, listing: Listing) -> Json:
        card = listing.card
        return card.model_dump(include={"size", "terrain", "figures", "damage"}) | {
            "id": listing.id,
            "name": listing.name,
            "game": game_title(listing.rules),
            "played": listing.played.isoformat(),
            "outcome": outcome(card.standing),
            "is_over": card.standing.result is not None,
            "is_on_the_table": listing.id == self._session.battle_id,
        }
