"""Counts the grenades and single-use items that a battle uses up."""

from collections import Counter
from collections.abc import Iterable, Iterator

from engine.five_parsecs.campaign.records import Character, InventoryItem
from engine.five_parsecs.campaign.state import CrewCampaign
from engine.five_parsecs.report import BattleRecord
from engine.play.facts import Note


def used_in_battle(campaign: CrewCampaign, character: Character, record: BattleRecord) -> Counter[str]:
    """Count the uses of each item by name, less the grenades that its pack was short of when the battle began."""
    return Counter(record.used) - Counter(campaign.sheet(character)["used"])


def consume(campaign: CrewCampaign, items: Iterable[InventoryItem], uses: Counter[str], user: str) -> Iterator[Note]:
    """Take those uses from the things in order, and discard each one that runs out."""
    uses = uses.copy()
    for item in items:
        if (entry := item.weapon or item.gear) and item.is_consumable:
            taken = min(uses[entry.name], item.left)
            uses[entry.name] -= taken
            item.left -= taken
            if not item.left:
                yield campaign.discard(item, f"Used up by {user}")
