"""A Five Parsecs campaign played from a script. Numbers are dice, and words are the start of a button."""

from collections import Counter

from engine.campaigns import campaign_rules
from engine.five_parsecs.campaign.effects.contacts import add_enemy, add_patron
from engine.five_parsecs.campaign.records import Character
from engine.five_parsecs.campaign.state import CrewCampaign
from engine.five_parsecs.muster.characters import ABILITIES
from engine.five_parsecs.muster.oppositions import OPPOSITIONS
from engine.five_parsecs.options import Options
from tests.support.campaign import ScriptedCampaign

RULES = campaign_rules("five-parsecs")
NO_STARS = {name: False for name in Options.model_fields if name.startswith("star_")}
COUNTED = "credits", "rumors", "clues", "quests", "free_wages", "is_hosted"
PERSONAL = *ABILITIES, "xp", "sick_bay", "repairs", "away", "has_had_a_milestone", "needs_no_pay"


def campaign_of(*crew, stash=(), enemies=(), patrons=(), options=None, **fields):
    """A character is a name, or its fields with its `kit`. An Enemy in brackets has been left behind."""
    settings = {"player_dice": "my own dice"} | NO_STARS | (options or {})
    campaign = CrewCampaign(**{"credits": 10, "turn": 1, "step": "travel", "settings": settings} | fields)
    for each in crew:
        given = {"name": each} if isinstance(each, str) else dict(each)
        kit = given.pop("kit", ())
        character = campaign.enrol(Character(**given))
        for item in kit:
            campaign.add(holder=character, **_item_fields(item))
    for item in stash:
        campaign.add(**_item_fields(item))
    for name in enemies:
        add_enemy(campaign, OPPOSITIONS[name.strip("()")])
        list(campaign.enemies.values())[-1].is_here = not name.startswith("(")
    for name in patrons:
        add_patron(campaign, name)
    return campaign


def _item_fields(item):
    return {"name": item} if isinstance(item, str) else item


def tally(campaign):
    """All that counts, as numbers."""
    counts = Counter({name: getattr(campaign, name) for name in COUNTED} | {"tip": campaign.diary.tip})
    counts.update(f"job for {offer.patron}: {offer.task}" for offer in campaign.diary.offers)
    counts.update(f"Patron {each.name}" for each in campaign.patrons.values())
    counts.update(f"Enemy {each.label}" for each in campaign.current_enemies)
    counts.update(item.label for item in campaign.stash)
    for each in campaign.characters.values():
        counts[each.name], counts[f"{each.name} leads"] = not each.gone, each.id == campaign.leader
        counts.update(
            {f"{each.name} {field}": getattr(each, field) - getattr(Character(), field) for field in PERSONAL}
        )
        counts.update(f"{each.name}'s {item.label}" for item in campaign.carried_by(each))
        for bond in ("friends", "rivals", "quarrels"):
            counts.update(f"{each.name} {bond} {campaign.characters[other].name}" for other in getattr(each, bond))
    return counts


class Playing(ScriptedCampaign):
    rules, model = RULES, CrewCampaign

    def __init__(self, campaign, procedure=None):
        self._before = tally(campaign)
        super().__init__(campaign, procedure)

    def records(self):
        campaign = self.campaign
        return campaign.characters | campaign.things | campaign.enemies | campaign.patrons

    def changes(self):
        """Since it was last asked."""
        before, self._before = self._before, tally(self.campaign)
        differences = {key: self._before[key] - before[key] for key in (*before, *self._before)}
        return {key: amount for key, amount in differences.items() if amount}


def outcome(campaign, procedure, *script):
    """What the procedure changes, given exactly that script."""
    playing = Playing(campaign, procedure)(*script)
    assert playing.ask.key == "done", playing.ask.prompt
    return playing.changes()
