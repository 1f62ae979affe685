"""Builds the views of the Library page."""

from datetime import date

from engine.replay.summary import outcome
from engine.table.pieces import Side, Size
from engine.table.records import Frozen, Point
from server.app import App
from server.storage import disk
from server.storage.backups import is_from_before_a_restore
from server.storage.battle_index import BIN_SIZE, PAGE, Listing, game_title


class ListedBattle(Frozen):
    id: int
    name: str
    game: str
    played: date
    saved: float
    outcome: str
    round: int
    is_over: bool
    is_on_the_table: bool
    size: Size
    terrain: tuple[tuple[str, tuple[Point, ...]], ...]
    figures: tuple[tuple[Side, Point], ...]
    photo: str | None
    """The address of the last photo of the table."""
    damage: str | None


class BattleList(Frozen):
    battles: list[ListedBattle]
    before: int | None
    """What to ask for to get the next page, if there is one."""


class BinnedBattle(Frozen):
    id: int
    name: str
    played: date
    campaign: str | None


class Backup(Frozen):
    number: int
    made: float
    before_restore: bool


class LibraryOverview(Frozen):
    notice: str | None
    bin: list[BinnedBattle]
    bin_size: int
    photos_mb: float
    budget_mb: float
    free_gb: float
    backups: list[Backup]
    troubles: list[str]


def listed_battle(app: App, listing: Listing) -> ListedBattle:
    standing, photo = listing.card.standing, app.store.photos.last_of_the_table(listing.id)
    return ListedBattle(
        **listing.card.model_dump(include={"size", "terrain", "figures", "damage"}),
        id=listing.id,
        name=listing.name,
        game=game_title(listing.rules),
        played=listing.played,
        saved=listing.saved,
        outcome=outcome(standing),
        round=standing.round,
        is_over=standing.result is not None,
        is_on_the_table=listing.id == app.session.battle_id,
        photo=f"/api/library/photos/{photo.name}" if photo else None,
    )


def battle_list(app: App, search: str, before: int | None) -> BattleList:
    listings = app.store.battle_index.page(search, before, PAGE + 1)
    battles = [listed_battle(app, each) for each in listings[:PAGE]]
    return BattleList(battles=battles, before=listings[PAGE - 1].opened if len(listings) > PAGE else None)


def overview(app: App) -> LibraryOverview:
    store, campaigns = app.store, app.store.battle_index.campaigns_of_binned()
    return LibraryOverview(
        notice=store.notice,
        bin=[
            BinnedBattle(id=each.id, name=each.name, played=each.played, campaign=campaigns.get(each.id))
            for each in store.battle_index.binned()
        ],
        bin_size=BIN_SIZE,
        photos_mb=round(store.photos.size / 1e6, 1),
        budget_mb=store.photos.budget.photos_mb,
        free_gb=round((disk.free_bytes(store.folder) + disk.RESERVE) / 1e9, 1),
        backups=[
            Backup(number=number, made=path.stat().st_mtime, before_restore=is_from_before_a_restore(path))
            for number, path in store.backups.copies.items()
        ],
        troubles=[each for each in (app.maintenance.trouble, app.photographer.trouble) if each],
    )
