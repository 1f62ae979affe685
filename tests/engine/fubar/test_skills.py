"""The same dice and choices, with and without each skill and faction rule."""

from typing import get_args

import pytest

from engine.fubar.troops.skills import FACTIONS, Skill
from tests.support.fubar_battle import Battle, loner, measure, squad, vehicle
from tests.support.squad_battle import north
from tests.support.tables import box, piece

NEAR, FAR = squad("red", 10, north(4), 3), squad("red", 10, north(14), 3)
CLIFF = piece("block", box(0, 6, 48, 12), height=2, climbable=False)


def tries(battle, label, **faces):
    """If it is on offer."""
    return battle.pick(label).roll(**faces) if any(each.startswith(label) for each in battle.labels) else battle


def bayonet(**own):
    return len(Battle(squad("blue", 10, 5, 3, **own), NEAR).act("blue", "Charge", blows=6).left("blue"))


def bloodlust(**own):
    battle = Battle(squad("blue", 10, 5, 3, level="green", **own), NEAR).activate("blue", activation=3)
    return tries(tries(battle, "Charge"), "Charge red").dice("blows")


def brave(**own):
    battle = Battle(squad("blue", 10, 5, 3, first=own), squad("red", 10, north(10), 3))
    return "holds" in battle.act("red", "Charge", morale=[1, 5]).story


def engineer(**own):
    battle = Battle(squad("blue", 14, 5, 3, first=own), vehicle("blue-tank", 10, 5, damage="immobilised"), FAR)
    return battle.act("blue", "Repair", skill=4).profile("blue-tank").damage


def medic(**own):
    return len(Battle(squad("blue", 10, 5, 4, first=own), FAR).fire("red", hit=[6, 6], medic=4).down("blue"))


def mountaineer(**own):
    battle = Battle(loner("blue", 10, 5, **own), FAR, CLIFF).activate("blue").move("blue", 10, 7, 2)
    return battle.ask.warnings or (
        battle.ask.prompt,
        battle.pick("Done").roll(scale=4).field.table.figure("blue").elevation,
    )


def mounted(**own):
    return Battle(loner("blue", 10, 5, **own), FAR).activate("blue", gallop=[3, 2, 1, 1]).move("blue", 21, 5).ask.hint


def pilot(**own):
    truck = vehicle("blue-truck", 10, 5, save=None, level="green", squads=1)
    battle = Battle(loner("blue", 13, 5, **own), truck, FAR).act("blue", "Board").activate("blue-truck")
    return battle.needs("activation")[-1], battle.fire("red", hit=[6], save=6).needs("save")


def scientist(**own):
    battle = Battle(loner("blue", 13, 5, **own), vehicle("blue-tank", 10, 5, damage="sensors"), FAR).activate("blue")
    return tries(battle, "Repair", skill=4).profile("blue-tank").damage


def sniper(**own):
    battle = Battle(loner("blue", 10, 5, level="green", **own), FAR).act("blue", "aim").pick("aim")
    return battle.act("blue", "Aim and fire").needs("hit")


def to_hit_it(**own):
    hedge = piece("linear", box(5, 6, 15, 6.3), cover="soft")
    return [
        measure(loner("blue", 10, 5, **own), FAR, *each, source="red", target="blue").to_hit for each in ([], [hedge])
    ]


def swordsman(**own):
    return len(Battle(loner("blue", 10, 5, **own), NEAR).act("blue", "Charge", blows=[3, 3]).left("red"))


def force_shield(**own):
    return Battle(loner("blue", 10, 5, save=5, **own), FAR).fire("red", hit=[6], save=[1, 5]).down("blue")


def jump_pistons(**own):
    battle = Battle(loner("blue", 10, 5, **own), FAR, CLIFF).activate("blue")
    return tries(battle, "Leap", skill=4, height=2, length=2).move("blue", 10, 13).ask.warnings


def sapper(**own):
    battle = Battle(loner("blue", 10, 5, **own), FAR, piece("linear", box(0, 5.8, 48, 6.1), height=3)).activate("blue")
    against_a_tank = Battle(loner("blue", 10, 5, weapons="rpg", **own), vehicle("red", 10, 20)).fire(hit=6, save=6)
    return len(tries(battle, "Blow a hole", skill=4).terrain), against_a_tank.needs("save")


def unruly(**own):
    return Battle(squad("blue", 10, 5, 3, **own), FAR).activate("blue", activation=1, blows=4).left("blue")


def arc(**own):
    return len(Battle(loner("blue", 10, 5, **own), FAR).fire(hit=[6, 6, 4]).down("red"))


def ignores_terrain(**own):
    return Battle(loner("blue", 10, 5, **own), FAR, CLIFF).activate("blue").move("blue", 10, 13).ask.warnings


def gun_team(**own):
    battle = Battle(loner("blue", 10, 5, **own), FAR).fire("red", hit=[6], damage=2)
    return battle.down("blue"), battle.profile("blue").damage


def last_stand(**own):
    five = {"blue": {"members": [f"blue{number}" for number in range(1, 6)]}}
    battles = (Battle(squad("blue", 10, 5, size, save=5, **own), FAR, units=five) for size in (3, 2))
    return [each.fire("red", hit=[6]).needs("save") for each in battles]


def thrifty(**own):
    battle = Battle(loner("blue", 10, 5, command_points=2, **own), FAR).act("blue", "A feat", thrift=4)
    return battle.field.combatant("blue").command_points


def guides(**own):
    launcher = loner("blue", 10, 5, weapons=[{"name": "rack", "heavy_points": 4, "traits": ["missile"]}])
    return measure(launcher, loner("blue-eyes", 20, 20, **own), FAR, CLIFF).to_hit


def one_weapon(**own):
    return Battle(vehicle("blue", 10, 5, weapons=["lmg", "lmg"], **own), FAR).act("blue", "Aim and fire").dice("hit")


def exposed_crew(**own):
    return measure(loner("blue", 10, 5), vehicle("red", 10, 20, **own)).to_hit


SKILLS = {
    "bayonet": (bayonet, 0, 3),
    "bloodlust": (bloodlust, 0, 6),
    "brave": (brave, False, True),
    "engineer": (engineer, ("immobilised",), ()),
    "medic": (medic, 2, 1),
    "mountaineer": (mountaineer, ("blue has no route to that place.",), ('blue has moved 6".', 2)),
    "mounted": (mounted, "That takes 2 actions.", "That takes 1 action."),
    "pilot": (pilot, (5, [6]), (3, [4])),
    "scientist": (scientist, ("sensors",), ()),
    "sniper": (sniper, [5], [3]),
    "stealthy": (to_hit_it, [4, 5], [5, 5]),
    "swordsman": (swordsman, 2, 1),
    "force shield": (force_shield, ["blue"], []),
    "jump-pistons": (jump_pistons, ("blue has no route to that place.",), ()),
    "sapper": (sapper, (1, [4]), (2, [5])),
    "unruly": (unruly, ["blue1", "blue2", "blue3"], ["blue2", "blue3"]),
    "arc": (arc, 1, 3),
    "ignores terrain": (ignores_terrain, ("blue has no route to that place.",), ()),
    "gun team": (gun_team, (["blue"], ()), ([], ("sensors",))),
    "last stand": (last_stand, [[5], [5]], [[5], [4]]),
    "thrifty": (thrifty, 1, 2),
    "spotter": (guides, None, 4),
    "observer": (guides, None, 4),
    "one weapon": (one_weapon, 6, 3),
    "exposed crew": (exposed_crew, None, 4),
}


@pytest.mark.parametrize("skill", get_args(Skill))
def test_a_skill_changes_an_outcome(skill):
    scene, without, with_it = SKILLS[skill]
    assert (scene(), scene(skills=[skill.upper()])) == (without, with_it)


def silmn(**own):
    battle = Battle(loner("blue", 10, 5, **own), FAR).activate("blue").move("blue", 17, 5)
    return battle.ask.hint, to_hit_it(**own)


def nathi(**own):
    return len(Battle(squad("blue", 10, 5, 3, **own), NEAR).act("blue", "Charge", blows=2).left("red"))


def first_ones(**own):
    near, far = (Battle(squad("blue", 10, 5, 3, **own), squad("red", 10, north(each), 3)) for each in (6, 6.1))
    return (
        near.activate("red").needs("activation"),
        far.activate("red").needs("activation"),
        near.act("blue", "Charge").needs("morale"),
    )


def marines(**own):
    return (
        Battle(squad("blue", 10, 5, 3, **own), FAR, spares=False).next_turn(initiative=[4, 4, 1, 6]).progress.order[0]
    )


RULES_OF = {
    "Silmn": (silmn, ("That takes 2 actions.", [4, 5]), ("That takes 1 action.", [5, 5])),
    "Nathi": (nathi, 3, 0),
    "First Ones": (first_ones, ([3], [3], [3]), ([4], [3], [4])),
    "Planetary Marines": (marines, "Red", "Blue"),
}


@pytest.mark.parametrize("faction", FACTIONS)
def test_a_faction_rule_changes_an_outcome(faction):
    scene, without, with_it = RULES_OF[faction]
    assert (scene(), scene(faction=faction.lower())) == (without, with_it)


def test_a_skill_and_combat_do_not_share_an_activation():
    things = loner("blue", 13, 5, skills="scientist"), vehicle("blue-tank", 10, 5, damage="drive"), FAR
    assert not any(each.startswith(("Fire", "Charge")) for each in Battle(*things).act("blue", "Repair").labels)
    assert "Repair blue-tank" not in Battle(*things).fire().labels


@pytest.mark.parametrize(("helpers", "die", "damage"), [(2, 6, ()), (2, 5, ("weapon",)), (3, 6, ("weapon",))])
def test_without_an_engineer_a_vehicle_gets_one_attempt_with_helpers(helpers, die, damage):
    battle = Battle(squad("blue", 14, 5, 3), vehicle("blue-tank", 10, 5, damage="weapon", wrecked=[0]), FAR)
    profile = battle.act("blue", "Repair", helpers=helpers, skill=die).profile("blue-tank")
    assert (profile.damage, len(profile.arms), "Repair blue-tank" in battle.labels) == (damage, 1 - len(damage), False)


def test_a_suppressed_medic_does_nothing_and_one_nearby_helps():
    assert medic(skills="medic", suppressed=True) == 3
    battle = Battle(squad("blue", 10, 5, 4), loner("blue-doc", 8, 5, skills="medic"), FAR)
    assert len(battle.act("red", "shoot:blue", hit=[6, 6], medic=4).down("blue")) == 1


def test_a_mountaineer_who_fails_stays_below_and_a_leap_must_clear_what_it_crosses():
    climber = Battle(loner("blue", 10, 5, skills="mountaineer"), FAR, CLIFF).act(
        "blue", "Done", {"blue": (10, 7, 2)}, scale=3
    )
    leaper = Battle(loner("blue", 10, 5, skills="jump-pistons"), FAR, CLIFF | {"height": 3}).act(
        "blue", "Leap", skill=6, length=6
    )
    assert (climber.at("blue"), "does not clear" in leaper.move("blue", 10, 13).ask.warnings[0]) == ((10, 5), True)


def test_a_snipers_aim_is_lost_by_doing_anything_else():
    battle = Battle(loner("blue", 10, 5, skills="sniper"), FAR).act("blue", "aim").pick("aim")
    assert battle.act("blue", "Fire at", {"blue": (12, 5)}).needs("hit") == [4]


def gun(**fields):
    return {"weapons": [{"name": "gun", "range": 30, "points": 2, "heavy_points": 2} | fields]}


def test_the_rosters_rules_for_weapons():
    def battle(target=FAR, **fields):
        return Battle(vehicle("blue", 10, 5, **gun(**fields)), target)

    def may_fire(each):
        return "Aim and fire at red" in each.activate("blue").labels

    assert battle(vehicle("red", 10, 20, "flyer"), flyer_bonus=3).fire().dice("hit") == 5
    assert [battle(each, soft_penalty=2).fire().needs("hit")[0] for each in (FAR, vehicle("red", 10, 20))] == [6, 4]
    assert [may_fire(battle(shots=shots).fire()) for shots in (1, 2)] == [False, True]
    assert [may_fire(battle(each, traits="rear only")) for each in (FAR, loner("red", 10, 1))] == [False, True]
    empty = battle(traits="reloads").fire()
    assert (may_fire(empty), "Fire at red" in empty.pick("Reload").labels) == (False, True)


def test_a_vehicle_that_fights_strikes_those_that_it_runs_into():
    tank = vehicle("blue", 10, 5, blows=4, melee_bonus=2, skills="bayonet")
    battle = Battle(tank, squad("red", 9, 11, 5)).act("blue", "Done", {"blue": (10, 9.5)}, dodge=6, blows=[2, 2, 2, 1])
    assert (battle.needs("blows"), len(battle.left("red"))) == ([2] * 4, 2)


def test_a_flyer_that_fights_swoops_on_those_that_it_crosses():
    battle = Battle(vehicle("blue", 10, 5, "flyer", blows=2), squad("red", 9, 11, 3)).act(
        "blue", "Done", {"blue": (10, 18)}, blows=6
    )
    assert (battle.dice("dodge"), len(battle.left("red"))) == (0, 1)


def test_bloodlust_leaves_nothing_but_the_charge():
    battle = Battle(squad("blue", 10, 5, 3, level="green", skills="bloodlust"), NEAR).activate("blue", activation=3)
    assert battle.pick("Charge").labels == ["Charge red", "What would the AI do?"]


def test_a_medic_must_itself_be_near():
    doctors = squad("blue-b", 16, 5, 4)
    far, near = (
        [each | {"skills": ["medic"] if number == wanted else []} for number, each in enumerate(doctors)]
        for wanted in (3, 0)
    )
    battles = (
        Battle(squad("blue", 10, 5, 3), each, FAR).act("red", "shoot:blue", hit=[6], medic=6) for each in (far, near)
    )
    assert [len(each.down("blue")) for each in battles] == [1, 0]
