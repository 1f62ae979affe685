"""Builds the view of the home page."""

from engine.rulesets import RULE_SETS
from engine.table.records import Frozen
from server.app import App
from server.campaigns.views import ListedCampaign, listing
from server.library.views import ListedBattle, listed_battle

LATEST_BATTLES = 4


class HomeView(Frozen):
    version: str
    rules: str
    on_the_table: ListedBattle
    is_started: bool
    """Whether the battle on the table is in the library, as it is once the player has started it."""
    games: dict[str, str]
    campaign: ListedCampaign | None
    """The one that was played last, of those that have not ended."""
    latest: list[ListedBattle]
    """The battles that were played last, without the one on the table."""
    has_miniatures: bool
    has_terrain: bool


def home_view(app: App) -> HomeView:
    battle, index, kit = app.publisher.latest, app.store.battle_index, app.collection.kit
    on_the_table, table = index.listing(battle.battle_id), battle.shown.table
    others = [each for each in index.page(limit=LATEST_BATTLES + 1) if each.id != on_the_table.id]
    campaigns = (each for each in listing(app.campaigns).campaigns if not (each.is_binned or each.ended))
    return HomeView(
        version=battle.version,
        rules=battle.rules.name,
        on_the_table=listed_battle(app, on_the_table),
        is_started=on_the_table.is_listed or battle.has_begun,
        games={name: rules.title for name, rules in RULE_SETS.items()},
        campaign=next(campaigns, None),
        latest=[listed_battle(app, each) for each in others[:LATEST_BATTLES]],
        has_miniatures=bool(kit.named_figures or table.figures),
        has_terrain=bool(kit.terrain or table.terrain),
    )
