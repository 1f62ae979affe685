"""Every effect that a table's entry can have, under the name that the TOML files use."""

from engine.five_parsecs.campaign.effect_context import EffectContext
from engine.five_parsecs.campaign.effects import character, contacts, crew, inventory
from engine.five_parsecs.campaign.records import Character
from engine.five_parsecs.campaign.state import CrewCampaign

EFFECTS = inventory.EFFECTS | contacts.EFFECTS | character.EFFECTS | crew.EFFECTS


def effect_context(campaign: CrewCampaign, who: Character | None = None) -> EffectContext:
    return EffectContext(campaign, EFFECTS, who or campaign.acting_leader)
