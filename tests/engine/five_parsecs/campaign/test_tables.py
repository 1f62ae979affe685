"""Every entry of every table, at both ends of its range. The ranges and effects here are typed from the book."""

from itertools import pairwise

import pytest

from engine.five_parsecs.campaign.effects import effect_context
from engine.five_parsecs.campaign.new_characters import JOINING_RULES, join
from engine.five_parsecs.campaign.records import Encounter, Offer
from engine.five_parsecs.campaign.steps.injuries import InjuryResolver
from engine.five_parsecs.campaign.steps.rewards import get_paid
from engine.five_parsecs.campaign.tables import CHARTS, FINDS, GOODS, PLAIN_CHARTS
from engine.five_parsecs.campaign.tablet.sheets import describe
from engine.five_parsecs.muster.characters import ORIGINS
from engine.five_parsecs.report import Report
from engine.play.catalogue import D100Row, D100Table
from tests.support.five_parsecs_campaign import Playing, campaign_of, outcome

NOTHING = {}
# What a 50 gives on each table of finds, and then a Trade roll of 55, an Enemy of 1 and a Patron of 1.
LOW_TECH, MILITARY, HI_TECH, GEAR, GADGET = "rifle", "auto rifle", "cling fire pistol", "nano-doc", "battle visor"
ARTIFACT, CURRENCY, GANG, LOCAL_GANG = "time distorter", {"credits": 2}, {"Enemy Gang": 1}, {"Patron a local gang": 1}

# A tech guild (+1 Tech, 1D6 Credits, a Hi-Tech weapon), power (+2 XP, an Enemy) and the working class (+0.5 Tech).
PAST = [53, 85, 1]
FRIEND = (
    [*PAST, 4, 50, 1],
    {"Worker": 1, "Worker tech": 1.5, "Worker xp": 2, "credits": 4, f"Worker's {HI_TECH}": 1} | GANG,
)


def crew(**fields):
    ash = {"name": "Ash", "xp": 1, "kit": ["hand gun"]} | fields
    contacts = {"enemies": ["Punks", "(Pirates)"], "patrons": ["cultists", "outcasts"]}
    return campaign_of(ash, "Bo", {"name": "Cy", "sick_bay": 2}, stash=["shard gun", "frag vest"], **contacts)


# Each is keyed by its highest roll, and has the rest of the script and what changes.
TRADE = {
    5: ([50], {LOW_TECH: 1}),
    10: ([50], {GEAR: 1}),
    15: ([], {"instruction manual": 1}),
    20: ([], {"medical supplies": 1}),
    25: ([], {"local map": 1}),
    30: ([], {"free_wages": 2}),
    35: ([], {"stim-pack": 1}),
    40: ([], NOTHING),
    45: ([35], {"psi-chems": 1}),
    50: ([], {"repair kit": 1}),
    55: ([], {"credits": 2}),
    60: ([], {"fine food and drink": 1}),
    65: ([], {"credits": 1}),
    70: ([], NOTHING),
    75: ([], {"gift": 1}),
    80: ([1], {"credits": 3} | GANG),
    85: ([], {"gun parts": 1}),
    90: ([], {"trade goods": 1}),
    95: ([], {"fuel": 1}),
    100: ([], NOTHING),
}
EXPLORATION = {
    5: ([55], CURRENCY),
    10: ([1, 1], {"job for a local gang: find someone": 1}),
    15: ([], {"Ash sick_bay": 1}),
    20: ([], {"rumors": 1}),
    25: ([], NOTHING),
    30: ([], NOTHING),
    35: FRIEND,
    40: ([], NOTHING),
    45: (["Swap", "shard gun", 6, 35], {"shard gun": -1, "psi-chems": 1}),
    50: (["Swap", 50], {"shard gun": -1, ARTIFACT: 1}),
    55: ([], NOTHING),
    60: (["frag vest"], {"frag vest": -1}),
    65: ([], {"rumors": 1}),
    70: ([1], GANG),
    75: ([], {"Ash xp": 2}),
    80: (["Buy", "Buy", "Buy"], {"rumors": 3, "credits": -6}),
    85: (["Buy", 50, "Buy", 50, "No"], {MILITARY: 2, "credits": -6}),
    90: ([], {"tip": 3}),
    95: ([50], {f"{GADGET} (broken)": 1}),
    100: ([3], {"Ash sick_bay": 3, "Ash's hand gun": -1}),
}
CAMPAIGN_EVENTS = {
    5: (["Take", "Take"], {"Cy sick_bay": -2, "credits": -4}),
    10: FRIEND,
    15: ([2, 41], {"Bo xp": 2}),
    20: ([1], GANG),
    25: (["Swap", "frag vest", 55], {"frag vest": -1} | CURRENCY),
    30: ([], {"rumors": 1}),
    35: (["Take", *PAST], {"Worker": 1}),
    40: ([2], {"frag vest": -1, "frag vest (destroyed)": 1}),
    45: (["Pay", 4], {"credits": -4}),
    50: ([1], LOCAL_GANG),
    55: ([5], {"credits": -5}),
    60: ([], {"is_hosted": 1}),
    65: ([], {"rumors": 2}),
    70: ([], {"Enemy Pirates +1": 1}),
    75: ([4], {"credits": 4}),
    80: ([], {"Enemy Punks": -1}),
    85: (["Buy", 50], {"credits": -5, ARTIFACT: 1}),
    90: ([2], {"Patron outcasts": -1}),
    95: (["Bo", 2], {"Ash leads": -1, "Bo leads": 1, "Bo reactions": 0.5}),
    100: ([], {"Ash xp": 1, "Bo xp": 1, "Cy xp": 1}),
}
QUARREL = {"Ash quarrels Bo": 1, "Bo quarrels Ash": 1}
CHARACTER_EVENTS = {
    5: ([], {"Ash xp": -1}),
    10: ([], {"Ash xp": 1}),
    15: ([5], {"Ash xp": 1, "quests": 1}),
    20: ([1, 4, 3], {"Bo sick_bay": 1} | QUARREL),
    25: ([15], {"Ash combat_skill": 0.5}),
    30: ([], {"rumors": 1}),
    35: ([1], {"Ash xp": 1, "Bo xp": 1, "Ash friends Bo": 1, "Bo friends Ash": 1}),
    40: ([], NOTHING),
    45: ([], {"Ash xp": 2}),
    50: ([], {"Ash sick_bay": 1}),
    55: ([], {"Ash away": 2}),
    60: ([], {"Ash has_had_a_milestone": 1}),
    65: ([1], {"Ash rivals Bo": 1, "Bo rivals Ash": 1} | QUARREL),
    70: ([], {"Ash xp": 1}),
    75: ([], NOTHING),
    80: ([], {"Ash reactions": 0.5}),
    85: ([], {"Ash speed": 0.5}),
    90: ([], {"Ash combat_skill": 0.5}),
    95: ([], {"Ash toughness": 0.5}),
    100: ([], NOTHING),
}
LOOT = {
    5: (["Military", 50, 50], {MILITARY: 2}),
    10: (["Low-Tech", 50, 50], {f"{LOW_TECH} (broken)": 2}),
    15: ([50, 50], {GADGET: 2}),
    20: ([50, 50], {GEAR: 2}),
    24: ([50], {ARTIFACT: 1}),
    29: ([55, 55, 55], {"credits": 6}),
    34: ([], {"bionic parts": 1}),
    39: ([], {"psi-chems": 1}),
    44: ([], {"nano-booster": 1}),
    49: ([], {"strange artifact": 1}),
    54: ([], {"enhancement implant": 1}),
    58: ([], {"old droid (broken)": 1}),
    63: ([3], {"alien relic": 4}),
    68: ([3, 6], {"credits": 9}),
    72: ([], {"teach-bot": 1}),
    76: (["Take", *PAST], {"Worker": 1, "Worker tech": 1.5, "Worker xp": 2}),
    80: ([], {"upgrade kit": 1}),
    85: ([], {"spare parts": 1}),
    90: ([], {"free_wages": 30}),
    95: ([], {"recreational supplies": 1}),
    100: ([], NOTHING),
}
EVENTS = {
    "trade": TRADE,
    "exploration": EXPLORATION,
    "campaign event": CAMPAIGN_EVENTS,
    "character event": CHARACTER_EVENTS,
    "loot": LOOT,
}

DEAD = {"Ash": -1, "Ash's hand gun": -1, "Ash leads": -1, "Bo leads": 1}
INJURIES = {
    5: ([], DEAD),
    15: ([], DEAD | {"hand gun": 1}),
    24: ([], {"Ash speed": -0.5, "Ash sick_bay": 1}),
    32: ([], {"Ash combat_skill": -0.5, "Ash sick_bay": 1}),
    40: ([3], {"Ash reactions": -0.5, "Ash sick_bay": 3}),
    48: ([2], {"Ash toughness": -0.5, "Ash sick_bay": 2}),
    80: ([], {"Ash sick_bay": 1}),
    95: ([], NOTHING),
    100: ([], {"Ash xp": 1}),
}

BONUSES = {
    12: ([55], CURRENCY),
    24: ([50], {MILITARY: 1}),
    28: ([50], {GEAR: 1}),
    **dict.fromkeys((35, 66), ([50], {GADGET: 1})),
    **dict.fromkeys((50, 85, 100), ([], {"credits": 1})),
}
PATRONS = {
    up_to: BONUSES.get(up_to, ([], NOTHING))
    for up_to in (4, 8, 12, 16, 20, 24, 28, 32, 35, 38, 42, 46, 50, 54, 58, 62, 66, 70, 74, 77, 81, 85, 88, 92, 96, 100)
}

# As the book prints them: the effect, the resources and the starting rolls.
BACKGROUNDS = {
    4: "tech .5, 1D6", 9: "speed .5", 13: "low-tech", 17: "toughness .5", 21: "combat_skill .5", 25: "gear",
    29: "reactions .5", 34: "gear", 39: "low-tech", 42: "2D6", 46: "combat_skill .5", 49: "Patron",
    52: "reactions 1, military", 55: "tech 1, 1D6, hi-tech", 59: "gadget", 64: "tech .5", 68: "tech .5, gadget",
    72: "toughness 1, low-tech", 76: "Patron", 80: "Clue, Clue", 84: "1D6", 89: "gear", 93: "1D6",
    97: "reactions 1, low-tech", 100: "hi-tech",
}  # fmt: skip
MOTIVATIONS = {
    8: "1D6", 14: "Enemy", 19: "combat_skill .5, military", 26: "toughness .5", 32: "speed 1", 39: "1D6, low-tech",
    44: "Clue", 49: "tech .5, gadget", 56: "tech .5, gear", 63: "Patron", 69: "xp 1, Enemy", 74: "Clue", 79: "Clue",
    84: "Patron", 90: "xp 2, Enemy", 95: "Patron", 100: "xp 1, Enemy",
}  # fmt: skip
CLASSES = {
    5: "tech .5", 9: "tech .5, gear", 13: "tech .5, gadget", 17: "tech 1, Enemy", 22: "combat_skill 1, 1D6",
    27: "combat_skill 1, military", 32: "Enemy", 36: "speed 1, low-tech", 40: "1D6", 44: "Patron", 49: "2D6",
    54: "tech .5", 58: "speed .5", 63: "reactions .5, low-tech", 67: "speed .5", 71: "combat_skill .5, Patron",
    75: "reactions 1, Patron, gadget", 79: "reactions .5, low-tech", 83: "speed .5, Clue, low-tech", 88: "gear",
    92: "xp 1, gear", 96: "xp 1, Enemy", 100: "Clue, hi-tech",
}  # fmt: skip
PARTS = {
    "1D6": ([4], {"credits": 4}),
    "2D6": ([4, 5], {"credits": 9}),
    "Patron": ([1], LOCAL_GANG),
    "Enemy": ([1], GANG),
    "Clue": ([], {"clues": 1}),
    **{
        table: ([50], {f"Di's {name}": 1})
        for table, name in zip(FINDS, (LOW_TECH, MILITARY, HI_TECH, GEAR, GADGET), strict=False)
    },
}

FOUND = {
    "low-tech": "30 hand gun, 55 rifle, 70 shot gun, 80 hunting rifle, 90 old fashioned blade, 100 brutal melee weapon",
    "military": "10 hand gun, 35 rifle, 60 auto rifle, 70 rattle gun, 80 shell gun, 90 blast rifle, "
    "100 suppression maul",
    "hi-tech": "20 blast pistol, 35 blast rifle, 45 fury rifle, 55 cling fire pistol, 65 hand flamer, 75 power claw, "
    "90 glare sword, 100 suppression maul",
    "gear": "15 frag vest, 25 combat armor, 30 communicator, 40 purifier, 45 fixer, 55 nano-doc, 60 concealed blade, "
    "70 assault blade, 75 booster pills, 80 loaded dice, 95 frakk grenades, 100 dazzle grenades",
    "gadget": "10 screen generator, 20 displacer, 25 insta-wall, 35 duplicator, 50 battle visor, 65 stabilizer, "
    "70 jump belt, 75 stealth gear, 80 sonic emitter, 90 stim-pack, 95 seeker sight, 100 distraction droid",
    "personal": "5 marksmans pistol, 10 grav dampener, 15 fine blade, 20 body wire, 25 mk ii translator, "
    "30 cybernetic eye, 35 gift from old lover, 40 nerve-adjusters, 45 precursor beam pistol, 50 genetic defenses, "
    "55 favor in high places, 60 night-sight implants, 65 auto-sensor, 70 hot-shot pistol, 75 frag screen, "
    "80 old friend, 85 tweaked gun sight, 90 shift suit, 95 kiranin crystals, 100 lucky dice",
    "artifact": "5 flex-armor, 10 neural implants, 15 genetic reconfig kit, 20 deflector field, 25 death ray, "
    "30 alien shift suit, 35 transmuter, 40 shiny bits, 45 transcender, 50 time distorter, 55 upgrade goop, "
    "60 hover board, 65 mind clearing rod, 70 slave collar, 75 alien multi-tool, 80 shard gun, 85 grav flinger, "
    "90 alien combat serum, 95 reconfigurable gem stones, 100 kroxian disintegration module",
}
COLOUR = {
    "job": [*range(5, 81, 5), 90, 100],
    "mission target": [*range(3, 88, 3), 100],
    "ship": [18, 30, 35, 44, 53, 59, 69, 79, 85, 93, 100],
    "meeting": [10, 20, 30, 40, 50, 65, 75, 90, 100],
    "reputation": [12, 21, 28, 34, 48, 58, 72, 87, 100],
}


def ends(table):
    """The lowest and the highest roll of each entry."""
    assert max(table) == 100
    return [((low + 1, high), table[high]) for low, high in pairwise([0, *table])]


def entries(**tables):
    rows = [(name.replace("_", " "), *row) for name, table in tables.items() for row in ends(table)]
    return pytest.mark.parametrize(
        ("table", "rolls", "entry"), rows, ids=[f"{name} {dice[1]}" for name, dice, _ in rows]
    )


def test_these_tests_know_every_table():
    assert {*CHARTS} == {*EVENTS, "patron"}
    assert {*PLAIN_CHARTS, *FINDS} == {*COLOUR, *FOUND}
    typed = [*EVENTS.values(), PATRONS, BACKGROUNDS, MOTIVATIONS, CLASSES, *COLOUR.values()]
    charts = [*map(CHARTS.get, EVENTS), CHARTS["patron"], *ORIGINS, *map(PLAIN_CHARTS.get, COLOUR)]
    assert [[row.up_to for row in chart] for chart in charts] == [list(table) for table in typed]


@pytest.mark.parametrize("limits", [(50, 99), (50, 50, 100), (60, 50, 100), (0, 100), (50, 101)])
def test_a_table_that_does_not_cover_1_to_100_once_does_not_load(limits):
    with pytest.raises(ValueError, match="does not cover"):
        D100Table("test", [D100Row(name=f"row {number}", up_to=limit) for number, limit in enumerate(limits)])


@entries(**EVENTS)
def test_an_event(table, rolls, entry):
    script, changes = entry
    for roll in rolls:
        assert outcome(crew(), lambda campaign: effect_context(campaign).roll_on(table), roll, *script) == changes


@entries(injury=INJURIES)
def test_an_injury(table, rolls, entry):
    script, changes = entry
    for roll in rolls:
        hurt = crew(combat_skill=1)
        assert (
            outcome(
                hurt,
                lambda campaign: InjuryResolver(campaign, may_reroll=False).resolve(campaign.acting_leader),
                roll,
                *script,
            )
            == changes
        )


@entries(patron=PATRONS)
def test_a_patrons_bonus_comes_with_a_win(table, rolls, entry):
    (script, bonus), (name,) = entry, {CHARTS[table].at(roll).name for roll in rolls}
    job = Encounter(mission="Patron", offer=Offer(patron=name, task="find someone"))
    won, lost = (Report(result=result, services={}) for result in ("player", "enemy"))
    pay = {"credits": 5 + bonus.get("credits", 0), f"Patron {name}": 1}
    assert outcome(crew(), lambda campaign: get_paid(campaign, job, won), 4, *script) == bonus | pay
    assert outcome(crew(), lambda campaign: get_paid(campaign, job, lost), 4) == {"credits": 5}


@entries(background=BACKGROUNDS, motivation=MOTIVATIONS, calling=CLASSES)
def test_a_new_characters_past(table, rolls, entry):
    plain = {"background": (5, "speed .5"), "motivation": (20, "toughness .5"), "calling": (1, "tech .5")}
    for roll in rolls:
        script, printed = map(list, zip(*(plain | {table: (roll, entry)}).values(), strict=True))
        expected = {"Di": 1}
        for part in ", ".join(printed).split(", "):
            dice, changes = PARTS.get(part) or ([], {f"Di {part.split()[0]}": float(part.split()[1])})
            script += dice
            expected |= {key: expected.get(key, 0) + amount for key, amount in changes.items()}
        assert (
            outcome(crew(), lambda campaign: join(effect_context(campaign), JOINING_RULES["founder"], "Di"), *script)
            == expected
        )


@entries(
    **{table: {int(row.split()[0]): row.split(" ", 1)[1] for row in rows.split(", ")} for table, rows in FOUND.items()}
)
def test_a_find_is_something_that_the_rules_know(table, rolls, entry):
    for roll in rolls:
        (item,) = Playing(campaign_of("Ash"), lambda campaign: effect_context(campaign).apply({"find": table}))(
            roll
        ).campaign.stash
        assert item.name == entry
        assert "does nothing" not in describe(item)


@pytest.mark.parametrize(
    ("table", "ash", "script", "changes"),
    [
        ("exploration", {}, [45, "Swap", "Ash's hand gun", 5], {"Ash's hand gun": -1, "credits": 1}),
        ("exploration", {}, [45, "No"], NOTHING),
        ("exploration", {"kit": ["fine blade"]}, [100, 1], {"Ash sick_bay": 1}),
        ("exploration", {}, [85, *["Buy", 50] * 3], {MILITARY: 3, "credits": -9}),
        ("campaign event", {}, [45, "Give up", "frag vest", "shard gun"], {"frag vest": -1, "shard gun": -1}),
        ("campaign event", {"kit": ["favor in high places"]}, [45, "Call"], {"Ash's favor in high places": -1}),
        ("campaign event", {"kit": ["repair kit"]}, [40, 2, "Use"], {"Ash's repair kit": -1}),
        ("campaign event", {}, [95, "Bo", 1], DEAD | {"Bo reactions": 0.5}),
        ("character event", {"xp": 0}, [5], NOTHING),
        ("character event", {}, [15, 4], {"Ash xp": 1}),
        ("character event", {}, [20, 1, 3, 3], {"Ash sick_bay": 1, "Bo sick_bay": 1} | QUARREL),
        ("character event", {"combat_skill": 2.5}, [20, 1, 2, 3], {"Bo sick_bay": 1} | QUARREL),
        ("character event", {"has_had_a_milestone": True}, [60], DEAD),
        ("character event", {"sick_bay": 2}, [70], {"Ash sick_bay": -1}),
        ("character event", {"motivation": "romance"}, [100, 5], {"Ash xp": 5}),
        ("character event", {"species": "droid"}, [45], NOTHING),
        ("character event", {"species": "droid"}, [50], {"Ash repairs": 1}),
        ("character event", {"species": "space cat"}, [50], {"Ash sick_bay": 2}),
        ("character event", {"species": "space merchant"}, [85], NOTHING),
    ],
)
def test_the_other_ways_that_an_event_can_go(table, ash, script, changes):
    assert outcome(crew(**ash), lambda campaign: effect_context(campaign).roll_on(table), *script) == changes


def test_a_friendship_ends_a_rivalry_and_keeps_another_from_starting():
    def three_events(campaign):
        for _ in range(3):
            yield from effect_context(campaign).roll_on("character event")

    changes = outcome(crew(), three_events, 65, 1, 35, 1, 65, 1)
    assert changes == {"Ash xp": 1, "Bo xp": 1, "Ash friends Bo": 1, "Bo friends Ash": 1} | QUARREL


@pytest.mark.parametrize("table", EVENTS)
def test_no_entry_stalls_a_crew_of_one_with_nothing(table):
    for row in CHARTS[table]:
        playing = Playing(campaign_of("Ash", credits=0), lambda campaign: effect_context(campaign).roll_on(table))(
            row.up_to
        )
        while playing.ask.key != "done":
            playing.game.answer(playing.ask.options[0].key if playing.ask.options else "roll")
        assert playing.campaign.credits >= 0


USES = {
    "fixer": (["Mend"], {"rifle (broken)": -1, "rifle": 1}),
    "spare parts": (["Mend"], {"rifle (broken)": -1, "rifle": 1}),
    "duplicator": (["Copy", "frag vest"], {"frag vest": 1}),
    "instruction manual": (["Read", "Bo"], {"Bo xp": 1}),
    "gift": (["Present", "Bo"], {"Bo xp": 1}),
    "medical supplies": (["Treat"], {"Bo sick_bay": -1}),
    "bionic parts": (["Fit", "Bo"], {"Bo sick_bay": -1, "Bo toughness": 0.5, "Bo speed": 0.5}),
    "psi-chems": (["Take", "Ash"], {"Ash reactions": 0.5}),
    "nano-booster": (["Take", "Ash"], {"Ash speed": 0.5}),
    "enhancement implant": (["Implant", "Ash", 3, 1], {"Ash xp": 4}),
    "teach-bot": (["Take", "Ash"], {"Ash xp": 4, "Ash reactions": -0.5}),
    "strange artifact": (["Analyse", 50], {"credits": -3, ARTIFACT: 1}),
    "old droid": (["Switch", *PAST], {"Droid": 1, "Droid tech": 1.5}),
    "alien relic": (["Trade", 55], CURRENCY),
    "genetic reconfig kit": (["Use", "Ash", "Speed", "Reactions"], {"Ash speed": -1, "Ash reactions": 1}),
    "transmuter": (["Put", "frag vest", 50], {"frag vest": -1, ARTIFACT: 1}),
    "shiny bits": (["Sell"], {"credits": 3}),
    "transcender": (["Use", "Ash"], {"Ash xp": 1, "Ash needs_no_pay": 1}),
    "mind clearing rod": (["Use", "Toughness"], {"Ash tech": -0.5, "Ash toughness": 0.5}),
    "reconfigurable gem stones": (["Sell", 4, 55], {"credits": 6}),
    "kroxian disintegration module": (["Sell"], {"credits": 5}),
    "favor in high places": (["Call"], {"Enemy Enforcers": -1}),
    "recreational supplies": (["Sell", 4], {"credits": 5}),
}


@pytest.mark.parametrize("name", [good.name for good in GOODS if good.uses])
def test_using_something_up(name):
    (use, *script), changes = USES[name]
    ash, bo = {"name": "Ash", "tech": 0.5, "advances": ["tech"]}, {"name": "Bo", "sick_bay": 2}
    stash = [name, "frag vest", {"name": "rifle", "repair_cost": 3}]
    playing = Playing(campaign_of(ash, bo, stash=stash, enemies=["Gang", "Enforcers"]))(f"{name}: {use}", *script)
    assert (playing.ask.key, playing.changes()) == ("travel", changes | {name: -1})
