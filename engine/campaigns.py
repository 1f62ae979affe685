"""The games that have a campaign, by name. They are apart from the rule sets, which load without them."""

from engine.campaign.rules import CampaignRules
from engine.five_parsecs.campaign.rules import FiveParsecsCampaign
from engine.rulesets import rule_set
from engine.table.records import InputError
from engine.tactics.campaign.rules import TacticsCampaign

_ALL: tuple[CampaignRules, ...] = FiveParsecsCampaign(), TacticsCampaign()
CAMPAIGNS = {rules.battles.name: rules for rules in _ALL}


def campaign_rules(name: str) -> CampaignRules:
    game = rule_set(name)
    if game.name not in CAMPAIGNS:
        raise InputError(f"{game.title} has no campaign; choose from {', '.join(CAMPAIGNS)}")
    return CAMPAIGNS[game.name]
