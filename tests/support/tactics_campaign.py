"""A Tactics campaign played from a script. Numbers are dice, and words are the start of a button."""

from engine.campaigns import campaign_rules
from engine.tactics.armies.designs import Design
from engine.tactics.campaign.records import CampaignSettings, Operation, Region
from engine.tactics.campaign.war import War
from tests.support.campaign import ScriptedCampaign

RULES = campaign_rules("tactics")


def war_of(*regions, units=("Infantry squad",), terms=None, **fields):
    """Make a campaign whose regions are in a row, named A, B and so on.

    Each is given as its fields, with `armies` for a Zone.
    """
    given = {"turn": 1, "step": "command", "is_founded": True, "settings": {"player_dice": "my own dice"}}
    war = War(**given | fields, terms=CampaignSettings(**{"story_pace": 0} | (terms or {})))
    war.operations["op"] = Operation(id="op", name="Operation 1")
    for column, (name, each) in enumerate(zip("ABCDEFG", regions, strict=False)):
        own = {key: value for key, value in each.items() if key != "armies"}
        strength = dict(zip(("player", "enemy"), each.get("armies", ()), strict=False))
        war.regions[name] = Region(id=name, name=name, operation="op", column=column, row=0, strength=strength, **own)
    for unit in units:
        design = Design(**{"kind": unit} if isinstance(unit, str) else unit)
        war.enrol(design.model_copy(update={"name": design.name or design.template.called or design.kind}), 0)
    return war


YOURS, THEIRS = {"holder": "player"}, {"holder": "enemy"}


def front(yours, theirs, **fields):
    """Make a campaign with a Zone, B, between the two sides' regions."""
    return YOURS, {"armies": (yours, theirs), **fields}, THEIRS


class Commanding(ScriptedCampaign):
    rules, model = RULES, War

    def records(self):
        books = self.campaign
        return books.units | books.regions | books.operations

    def armies(self, region="B"):
        return tuple(self.campaign.regions[region].strength.values())
