"""Skills and Equipment, the rosters' own rules, and the factions."""

from typing import Annotated, Literal, NamedTuple

from pydantic import BeforeValidator

from engine.play.catalogue import one_of

Skill = Literal[
    "bayonet", "bloodlust", "brave", "engineer", "medic", "mountaineer", "mounted", "pilot", "scientist", "sniper",
    "stealthy", "swordsman", "force shield", "jump-pistons", "sapper", "unruly", "arc",
    "ignores terrain", "gun team", "last stand", "thrifty", "spotter", "observer", "one weapon", "exposed crew",
]  # fmt: skip
Faction = Literal["none", "Silmn", "Nathi", "First Ones", "Planetary Marines"]


class SkillEntry(NamedTuple):
    cost: int
    effect: str


SKILLS: dict[Skill, SkillEntry] = {
    "bayonet": SkillEntry(2, "strikes first in close combat"),
    "bloodlust": SkillEntry(4, "+2 to activate, if it then charges"),
    "brave": SkillEntry(3, "a leader's morale tests take the better of two dice"),
    "engineer": SkillEntry(5, "mends a vehicle's wrecked weapon or running gear"),
    "medic": SkillEntry(5, "after a volley, may get a suppressed figure up again"),
    "mountaineer": SkillEntry(1, "may scale a sheer face at half speed"),
    "mounted": SkillEntry(4, '2D6" more in each Move'),
    "pilot": SkillEntry(9, "a vehicle that it boards has its scores, and saves on 4+"),
    "scientist": SkillEntry(4, "mends a vehicle's sensors or drive"),
    "sniper": SkillEntry(4, "each Aim in a row adds 1"),
    "stealthy": SkillEntry(4, "has soft cover in the open"),
    "swordsman": SkillEntry(4, "two dice in close combat"),
    "force shield": SkillEntry(4, "saves with the better of two dice"),
    "jump-pistons": SkillEntry(5, 'may leap 2D6" high and 4D6" far'),
    "sapper": SkillEntry(3, 'may blow a 1" hole in a wall, and vehicles save against it at -1'),
    "unruly": SkillEntry(-3, "turns on its leader when the activation die is a 1"),
    "arc": SkillEntry(2, "each 6 to hit is rolled again, for another hit"),
    # The rest come from roster entries. The book prices only the spotter.
    "ignores terrain": SkillEntry(0, "moves over any terrain, and is not slowed"),
    "gun team": SkillEntry(0, "moves on foot, and takes damage like a vehicle"),
    "last stand": SkillEntry(0, "saves on 4+ once its unit is below half strength"),
    "thrifty": SkillEntry(0, "keeps a spent Command Point on 4+"),
    "spotter": SkillEntry(8, "friendly missiles can fire at what it sees"),
    "observer": SkillEntry(0, "friendly heavy weapons can fire at what it sees"),
    "one weapon": SkillEntry(0, "fires only one weapon at a time"),
    "exposed crew": SkillEntry(0, "small arms can hit its crew, each hit for -1 to its next activation"),
}
FACTIONS: dict[Faction, str] = {
    "Silmn": 'on foot, 1" more in each move; soft cover where there is no other',
    "Nathi": "+1 in close combat",
    "First Ones": 'enemies within 6" have -1 to activation and morale',
    "Planetary Marines": "win ties for the initiative",
}


def _skill(name: object) -> object:
    return "unruly" if (word := one_of("skill", [*SKILLS, "carnivorous"], str(name))) == "carnivorous" else word


AnySkill = Annotated[Skill, BeforeValidator(_skill)]
AnyFaction = Annotated[Faction, BeforeValidator(lambda name: one_of("faction", ["none", *FACTIONS], str(name)))]
