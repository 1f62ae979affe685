"""Each veteran skill is played out twice: by a unit that has it, and by the same unit without."""

import pytest

from engine.play.facts import Remove
from engine.play.state import State
from engine.tactics.armies.designs import Design
from engine.tactics.armies.kinds import SKILLS
from engine.tactics.muster.recruiting import recruit
from engine.tactics.troops.lists import VEHICLES
from engine.tactics.turns.morale import morale
from tests.support.squad_battle import loner, north, squad
from tests.support.tables import table_of
from tests.support.tactics_battle import Battle, measure, vehicle

KINDS = {
    "squad": "Infantry squad",
    "sergeant": "Infantry squad",
    "individual": "Major Leader",
    "gun crew": "Auto-cannon team",
    "vehicle": "Light tank",
}


def built(name, is_a_veteran):
    """Through the builder, in a row from (10, 5). The first figure is blue1."""
    design = Design(kind=KINDS[SKILLS[name].holder], species="Human", skills=[name] if is_a_veteran else [])
    recruits = recruit(State(table_of()), design, "player")
    figures = [
        each.as_json() | {"id": f"blue{number + 1}", "unit": "blue", "at": [10 + 1.5 * number, 5]}
        for number, each in enumerate(recruits.figures)
    ]

    def battle(*others, units=None, **fields):
        markers = recruits.record.values | {"members": [each["id"] for each in figures]} | (units or {}).pop("blue", {})
        return Battle(figures, *others, units={"blue": markers} | (units or {}), **fields)

    battle.figures = figures
    return battle


def red(distance=8, size=1, **fields):
    return squad("red", 10, north(distance), size, **{"kill_points": 30} | fields)


def hits(battle):
    return 30 - battle.profile("red1").kill_points


def nerve(battle, unit="blue"):
    return morale(battle.field, battle[unit])


def under_fire(blue, **faces):
    battle = blue(red(weapons=["Blaster"])).fire("red", hit=6, damage=[6], **faces)
    return sum(each.profile.kill_points for each in battle["blue"].combatants)


def assaulted(blue, **faces):
    return blue(red(2, weapons=["Blade"])).act("red", "Assault", **faces)


def charging(blue, **faces):
    return blue(red(2, weapons=[])).act("blue", "Assault", **faces)


def dash(blue):
    return blue().activate("blue").ask.hint.rpartition(" ")[2]


def on_overwatch(blue):
    battle = blue(red(12, kill_points=1)).act("blue", "Overwatch").walk("red", 10, 15)
    return min(battle.pick("Fire").roll().needs("hit"))


def in_a_dash(blue):
    battle = blue(red(14)).activate("blue").move("blue1", 10, 10.5)
    return battle.pick("Fire").roll().needs("hit") if "Fire at red" in battle.labels else None


def immobilised(blue):
    battle = blue()
    battle.game.edit([battle["blue"].lead.set(immobilised=True)])
    return battle.activate("blue", repair=5).profile("blue1").immobilised


def tank_killer(blue):
    battle = blue(vehicle("red", 10, 16, "Nomad bike")).fire()
    return battle.story.count("tank killer")


SKILL_CASES = {
    "Brave": (lambda blue: nerve(blue()), 7, 6),
    "Tank hunters": (tank_killer, 1, 0),
    "Keen shots": (
        lambda blue: (
            measure(blue.figures, red(28), source="blue1").in_range,
            hits(blue(red(10)).fire(hit=3, damage=6)),
        ),
        (True, 1),
        (False, 0),
    ),
    "Die-hards": (lambda blue: blue().profile("blue2").kill_points, 2, 1),
    "Fire drill": (on_overwatch, 4, 5),
    "Brawlers": (lambda blue: hits(charging(blue, elegant=6, damage=6)) > 0, True, False),
    "Fearless": (lambda blue: len(blue(red(2, abilities=["fear"])).act("blue", "Assault").needs("fear")), 0, 5),
    "Bombers": (lambda blue: len(blue(red(4, 5, kill_points=1)).fire().needs("targeting")), 2, 1),
    "Guerillas": (in_a_dash, [6] * 4, None),
    "Quick": (dash, '8".', '6".'),
    "Rugged": (under_fire, 6, 5),
    "Parry": (lambda blue: assaulted(blue, assault=[6], damage=6).profile("blue1").kill_points, 2, 1),
    "Motivator": (lambda blue: nerve(blue()), 7, 6),
    "Fighter": (lambda blue: blue().profile("blue1").attacks, 2, 1),
    "Survivor": (lambda blue: under_fire(blue, survivor=5), 6, 5),
    "Tactics": (lambda blue: blue()["blue"].score("reactions"), 3, 2),
    "Experienced eye": (lambda blue: measure(blue.figures, red(), source="blue1").to_hit, 3, 4),
    "Alert": (
        lambda blue: (
            "Fire at red" in blue(red(7), units={"red": {"uncertain": True}}).activate("blue", observation=2).labels
        ),
        True,
        False,
    ),
    "Gun-slinging": (lambda blue: len(blue(red()).fire().needs("hit")), 2, 1),
    "Quick feet": (dash, '8".', '6".'),
    "Deadly accuracy": (lambda blue: hits(blue(red()).fire(again=6, damage=6)), 1, 0),
    "Lucky": (lambda blue: under_fire(blue, save=6), 2, 1),
    "Skilled leader": (lambda blue: nerve(blue(squad("blue-b", 19, 5, 2)), "blue-b"), 4, 3),
    "Expert fighter": (lambda blue: hits(charging(blue, assault=6, damage=6)), 4, 2),
    "Defend the guns": (lambda blue: hits(assaulted(blue, assault=[1, *[6] * 20], damage=[6, 6])), 2, 1),
    "Fortified positions": (lambda blue: under_fire(blue, save=6), 3, 2),
    "Deploy hidden": (
        lambda blue: ["Fire at blue" in each.offered("red") for each in (blue(red(12)), blue(red(12)).fire())],
        [False, True],
        [True, True],
    ),
    "Gun drill": (lambda blue: hits(blue(red()).fire(again=6, damage=6)), 1, 0),
    "Redeployment": (
        lambda blue: blue().activate("blue").ask.hint,
        'The gun can be moved 6", or else fired.',
        'The gun can be moved 3", or else fired.',
    ),
    "Target selection": (
        lambda blue: "Fire at red-far" in blue(red(), loner("red-far", 20, 25)).offered("blue"),
        True,
        False,
    ),
    "Gunnery": (
        lambda blue: "one more shot" in blue(vehicle("red", 10, 25, kill_points=30)).fire(hit=6).story,
        True,
        False,
    ),
    "Command": (lambda blue: blue()["blue"].score("reactions"), 3, 2),
    "Driving": (lambda blue: blue().activate("blue").move("blue1", 13, 5, heading=180).ask.warnings == (), True, False),
    "Damage control": (immobilised, False, True),
    "Improvised armor": (lambda blue: blue().profile("blue1").kill_points - VEHICLES["Light tank"].kill_points, 1, 0),
    "Defensive measures": (
        lambda blue: blue(red(4, weapons=["Powered claw"])).act("red", "Assault").needs("assault"),
        [4],
        [3],
    ),
}


def test_none_is_left_out():
    assert (set(SKILL_CASES), len(SKILL_CASES)) == (set(SKILLS.names), 10 + 8 + 6 + 6 + 6)


@pytest.mark.parametrize("name", SKILL_CASES)
def test_it_changes_an_outcome(name):
    play, as_a_veteran, otherwise = SKILL_CASES[name]
    assert (play(built(name, is_a_veteran=True)), play(built(name, is_a_veteran=False))) == (as_a_veteran, otherwise)


def test_a_veteran_sergeant_is_fearless_and_takes_his_skill_with_him():
    battle = built("Motivator", is_a_veteran=True)(red(2, abilities=["fear"]))
    assert len(battle.act("blue", "Assault").needs("fear")) == 4
    battle.game.edit([Remove(figure="blue1")])
    assert nerve(battle) == 5


def test_a_survivors_odds_allow_for_it():
    shots = [
        measure(built("Survivor", each).figures, red(), source="red1", target="blue1", weapon="Laser cannon")
        for each in (True, False)
    ]
    assert shots[0].casualty_chance == pytest.approx(shots[1].casualty_chance * 2 / 3, abs=0.001)
