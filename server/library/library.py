"""The library of a running server."""

from abc import abstractmethod
from copy import copy
from functools import lru_cache
from typing import Annotated, Self

from pydantic import Field

from engine.play.marks import Frozen
from engine.replay.summary import outcome
from server.app import App
from server.library.jobs import Jobs, Json
from server.replays.filtering import FilteredRecordings
from server.replays.recording import Recording
from server.storage import disk
from server.storage.battle_index import BIN_SIZE, PAGE, Listing, game_title
from server.storage.rolling import is_from_before_a_restore

Id = Annotated[int, Field(ge=0, le=2**62)]


def _recording_to_show(recordings: FilteredRecordings, battle: int, _edition: object) -> Recording:
    return recordings.to_show(battle)


class Library:
    def __init__(self, app: App) -> None:
        self.app, self.session, self.store = app, app.session, app.store
        self.jobs, self.uploads = Jobs(self.store.scratch), app.uploads
        self._seat_key: str | None = None
        self._recording = lru_cache(maxsize=2)(_recording_to_show)

    def seen_by(self, seat_key: str | None) -> Self:
        """The same library, for the tablet whose cookie has that key to Game Masters' seats."""
        library = copy(self)
        library._seat_key = seat_key
        return library

    @property
    def recordings(self) -> FilteredRecordings:
        return FilteredRecordings(self.store, self.session.seats, self._seat_key)

    def recording(self, battle: int) -> Recording:
        """A battle to show, with no more of its secrets than this tablet may see."""
        return self._recording(self.recordings, battle, (self.store.database.changes, self.app.edition))

    def page(self, search: str, before: int | None) -> Json:
        listings = self.store.shelf.page(search, before, PAGE + 1)
        return {
            "battles": [self._entry(each) for each in listings[:PAGE]],
            "before": listings[PAGE - 1].opened if len(listings) > PAGE else None,
        }

    def overview(self) -> Json:
        store, campaigns = self.store, self.store.shelf.campaigns_of_binned()
        return {
            "notice": store.notice,
            "bin": [
                {"id": each.id, "name": each.name, "played": str(each.played), "campaign": campaigns.get(each.id)}
                for each in store.shelf.binned()
            ],
            "bin_size": BIN_SIZE,
            "photos_mb": round(store.album.size / 1e6, 1),
            "budget_mb": store.album.budget.photos_mb,
            "free_gb": round((disk.spare_room(store.folder) + disk.RESERVE) / 1e9, 1),
            "backups": [
                {"number": number, "made": path.stat().st_mtime, "before_restore": is_from_before_a_restore(path)}
                for number, path in store.backups.copies.items()
            ],
            "troubles": [each for each in (self.app.maintenance.trouble, self.session.photographer.trouble) if each],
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
            "is_on_the_table": listing.id == self.session.battle_id,
        }


class Request(Frozen):
    """Something that the player asks of the library."""

    @abstractmethod
    def run(self, library: Library) -> Json | None: ...
