"""Every effect that a table's entry can have. Each is a method, with the name that the TOML files use for it."""

from engine.five_parsecs.campaign.effects.character import CharacterEffects
from engine.five_parsecs.campaign.effects.contacts import ContactEffects
from engine.five_parsecs.campaign.effects.crew import CrewEffects
from engine.five_parsecs.campaign.effects.inventory import InventoryEffects
from engine.five_parsecs.campaign.records import Character
from engine.five_parsecs.campaign.state import CrewCampaign


class AllEffects(CharacterEffects, ContactEffects, CrewEffects, InventoryEffects):
    pass


def effect_context(campaign: CrewCampaign, who: Character | None = None) -> AllEffects:
    return AllEffects(campaign, who or campaign.acting_leader)
