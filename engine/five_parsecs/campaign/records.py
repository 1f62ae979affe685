"""The records that a campaign stores. Their field names and defaults are part of the file format."""

from typing import Any, Literal

from engine.campaign.state import MAX_TEXT, CampaignModel, Record
from engine.five_parsecs.campaign.tables import FINDS, GOODS, Good
from engine.five_parsecs.figures.items import ITEMS, Item
from engine.five_parsecs.figures.profile import Sheet
from engine.five_parsecs.figures.weapons import FITTINGS, WEAPONS, Trait, Weapon
from engine.five_parsecs.muster.characters import Ability
from engine.five_parsecs.muster.oppositions import Opposition
from engine.play.forms import form_field
from engine.play.settings import fields_in_group
from engine.table.records import Name

MIN_SCORES: dict[Ability, float] = {"reactions": 0, "speed": 1, "combat_skill": 0, "toughness": 1, "tech": 0}
MAX_SCORE = 40
MAX_FITTINGS = 10
UNKNOWN = "unknown"

Job = Literal["Patron", "Train", "Trade", "Recruit", "Explore", "Track", "Gamble"]
Mission = Literal["Opportunity", "Patron", "Enemy", "Quest", "Rival"]

_story, _health, _once = map(fields_in_group, ("Story", "Health", "Once in a life"))


def _titled(called: str, kind: str) -> str:
    return f"{called} ({kind})" if called else kind


class Character(Record):
    name: Name = form_field("", "Name")
    reactions: float = form_field(
        1, "Reactions", "Scores are without gear or an odd-ball's bonuses.", step=0.5, ge=0, le=MAX_SCORE
    )
    speed: float = form_field(4, "Speed", step=0.5, ge=0, le=MAX_SCORE)
    combat_skill: float = form_field(0, "Combat Skill", step=0.5, ge=-10, le=MAX_SCORE)
    toughness: float = form_field(3, "Toughness", step=0.5, ge=0, le=MAX_SCORE)
    tech: float = form_field(0, "Tech", step=0.5, ge=-10, le=MAX_SCORE)
    xp: int = form_field(0, "XP", ge=0)
    species: str = form_field("human", "Odd-ball")
    background: str = _story(UNKNOWN, "Background")
    motivation: str = _story(UNKNOWN, "Motivation")
    calling: str = _story(UNKNOWN, "Class")
    notes: str = _story("", "Notes", max_length=MAX_TEXT, is_long=True)
    battles: int = _story(0, "Battles", ge=0)
    kills: int = _story(0, "Casualties caused", ge=0)
    sick_bay: int = _health(0, "Turns in sick bay", ge=0)
    repairs: int = _health(0, "Credits of repairs needed", ge=0)
    away: int = _health(0, "Turns away", ge=0)
    has_had_a_milestone: bool = _once(False, "Has had thoughts of leaving")
    sick_since_then: int = _once(0, "Turns in sick bay since then", ge=0)
    has_escaped_death: bool = _once(False, "Has escaped death")
    needs_no_pay: bool = _once(False, "Needs no pay")
    applications: int = _once(0, "Failed attempts to enlist", ge=0)

    advances: tuple[Ability, ...] = ()
    miniature: str | None = None
    friends: tuple[str, ...] = ()
    rivals: tuple[str, ...] = ()
    """The ids of the characters that it will not share a job with."""
    quarrels: tuple[str, ...] = ()
    """The ids of the characters that it has fought or been a rival of, and so will fire past."""
    gone: str | None = None
    """How the character left the crew, or None for one who is still in it."""
    job: Job | None = None
    """The job that it was last given, which is suggested again next turn."""

    @property
    def is_fit(self) -> bool:
        return not (self.sick_bay or self.repairs or self.away or self.gone)


class InventoryItem(Record):
    """A weapon, gear or goods that the crew owns. An item that is not in the book has no effect."""

    name: Name
    holder: str | None = None
    """The id of the character who carries it, or None in the stash."""
    fittings: tuple[str, ...] = ()
    left: int = 1
    """The number of grenades left in the pack."""
    repair_cost: int = 0
    is_destroyed: bool = False
    own_weapon: Weapon | None = None
    is_reloaded: bool = False
    """Whether a weapon with limited uses gets them all back for each battle."""

    @property
    def works(self) -> bool:
        return not (self.repair_cost or self.is_destroyed)

    @property
    def weapon(self) -> Weapon | None:
        bare = self.own_weapon or WEAPONS.get(self.name)
        return bare and bare.fitted_with(*(FITTINGS[name] for name in self.fittings))

    @property
    def gear(self) -> Item | None:
        return ITEMS.get(self.name)

    @property
    def good(self) -> Good | None:
        return GOODS.get(self.name)

    def has_trait(self, trait: Trait) -> bool:
        return bool(self.weapon and trait in self.weapon.traits)

    @property
    def is_consumable(self) -> bool:
        if weapon := self.weapon:
            return bool(weapon.uses) and not self.is_reloaded
        return bool(self.gear and self.gear.single_use)

    @property
    def calls_a_friend(self) -> bool:
        return bool(self.gear and self.gear.use == "call a friend")

    @property
    def is_bound(self) -> bool:
        """Whether it is personal or implanted, and so cannot be given away, sold or swapped."""
        is_implanted = bool(self.holder and self.gear and self.gear.implanted)
        return is_implanted or any(name in FINDS["personal"] for name in (self.name, *self.fittings))

    @property
    def is_tradable(self) -> bool:
        return not (self.is_bound or self.is_destroyed)

    @property
    def title(self) -> str:
        return " + ".join((self.name, *self.fittings))

    @property
    def label(self) -> str:
        state = " (destroyed)" if self.is_destroyed else " (broken)" if self.repair_cost else ""
        count = f" ({self.left})" if self.left > 1 else ""
        return f"{self.title}{count}{state}"

    @property
    def as_carried(self) -> str | dict[str, Any]:
        """The weapon as a figure lists it: by name, or in full if the name does not describe it."""
        weapon = self.weapon
        if weapon and 0 < weapon.uses < self.left:
            return weapon.model_dump(mode="json") | {"uses": self.left}
        return weapon.model_dump(mode="json") if weapon and self.own_weapon else self.title


class Enemy(Record):
    opposition: Opposition
    called: str = ""
    """Its own name, if it has one."""
    is_here: bool = True
    """False once the crew has settled with it or left it behind."""
    extra: int = 0
    """The number of extra figures that it fields as a nemesis."""

    @property
    def name(self) -> str:
        return self.opposition.name

    @property
    def title(self) -> str:
        return _titled(self.called, self.name)

    @property
    def label(self) -> str:
        return f"{self.title} +{self.extra}" if self.extra else self.title


class Patron(Record):
    name: Name
    """Their entry in the table of Patrons."""
    called: str = ""

    @property
    def label(self) -> str:
        return _titled(self.called, self.name)


class Offer(CampaignModel):
    """A Patron's job."""

    patron: str
    task: str
    is_known: bool = False
    called: str = ""

    @property
    def employer(self) -> str:
        return _titled(self.called, self.patron)


class Friend(CampaignModel):
    """The old friend of page 30, once they have been rolled up."""

    sheet: Sheet
    sick_bay: int = 0


class Encounter(CampaignModel):
    mission: Mission = "Opportunity"
    opposition: Opposition | None = None
    """The enemy force, or None against another player's crew."""
    count: int = 0
    aim: str = ""
    enemy: str | None = None
    offer: Offer | None = None
    is_the_finale: bool = False


class TurnState(CampaignModel):
    """The values that last only for the current turn."""

    wages: dict[str, str] = {}
    """The characters who are not to be paid in Credits, each with the id of an item or with "nothing"."""
    hungry: tuple[str, ...] = ()
    idle: tuple[str, ...] = ()
    """The characters who do no job, because they went unpaid or have just left the sick bay."""
    recruits: tuple[str, ...] = ()
    sweeteners: tuple[str, ...] = ()
    """The bonuses to jobs that the player has switched on."""
    offers: tuple[Offer, ...] = ()
    tracked: str | None = None
    tip: int = 0
    done: tuple[str, ...] = ()
    """The once-a-turn actions and events that have already happened."""
