"""The roster: battles, losses, Campaign Points and what they buy, and characters from the other game."""

from functools import partial

import pytest

from engine.campaign.simulation import simulate_campaign
from engine.campaign.state import PLACEHOLDER_TABLE
from engine.play.facts import Remove
from engine.play.forms import HEADING_SEPARATOR
from engine.play.game import Game
from engine.table.records import InputError
from engine.tactics.troops.lists import VEHICLES
from tests.support import five_parsecs_campaign
from tests.support.tactics_battle import Battle, deployed
from tests.support.tactics_campaign import RULES, Commanding, front, war_of

PLATOON = "Major Leader", "Infantry squad", "Medic", "Light tank"


def commanding(points=0, units=PLATOON, **fields):
    return Commanding(war_of(*front(3, 3), units=units, points=points, post="B", **fields))


def on_the_table(command):
    battle = Battle(spares=False, progress={"round": 0, "stage": "setup"})
    battle.game.edit(list(RULES.opening(command.context())), interrupts=True)
    return battle


def test_the_books_example_earns_11_points():
    assert commanding()("To battle").submit("result", victory_points=3)(2, 3, 5).campaign.points == 11


@pytest.mark.parametrize(("result", "points"), [("you", 5), ("nobody", 4), ("the enemy", 3)])
def test_without_victory_points_the_result_counts(result, points):
    assert commanding()("To battle").submit("result", result=result)(1, 1, 1).campaign.points == points


@pytest.mark.parametrize(("typed", "points"), [("", 3), (" ", 3), ("0", 2), ("4", 6)])
def test_an_entered_defeat_has_only_the_victory_points_that_were_typed(typed, points):
    assert (
        commanding()("To battle").submit("result", result="the enemy", victory_points=typed)(1, 1, 1).campaign.points
        == points
    )


@pytest.mark.parametrize(("scenario", "worth"), [("Skirmish", 0.5), ("Battle", 1), ("Grand Battle", 1.5)])
def test_a_win_counts_in_its_zone_by_its_scale(scenario, worth):
    command = (
        commanding(terms={"battle_scale": True})("To battle")
        .submit("briefing", scenario=scenario)
        .submit("result")(1, 1, 1)
    )
    assert command["B"].wins == {"player": worth}


class TestLosses:
    def after(self, die):
        return commanding()("To battle").submit("result", destroyed=["Infantry", "Medic", "Light tank"])(
            die, die, die, 1, 1, 1
        )

    def again(self, command, **briefing):
        return command("Fight another").submit("briefing", **briefing).submit("result")(1, 1, 1)

    def test_a_weakened_unit_is_smaller_until_it_sits_a_battle_out(self):
        command = self.again(self.after(3))
        battle = on_the_table(command("Fight another"))
        assert (
            len(battle["Infantry"]),
            battle["Light tank"].lead.profile.kill_points,
            command["Medic"].is_weakened,
        ) == (4, VEHICLES["Light tank"].kill_points - 1, False)
        self.again(command("Not yet"), benched=["Infantry"])
        assert (command["Infantry"].is_weakened, command["Light tank"].is_weakened) == (False, True)

    def test_a_devastated_one_misses_two_battles(self):
        command = self.after(2)
        assert [self.again(command)["Infantry"].is_fit for _ in range(2)] == [False, True]

    def test_a_lost_one_is_replaced_for_1_without_its_skills_and_rearmed_for_nothing(self):
        command = commanding(units=[{"kind": "Infantry squad", "skills": ["Brave"]}])
        command("To battle").submit("result", destroyed=["Infantry"], victory_points=0)(1, 1, 1, 1)
        assert "To battle" not in command.buttons
        command("Infantry: Replace it").submit("unit", "Infantry", options=["fury rifle"])
        assert (command.campaign.points, command["Infantry"].design.skills, command["Infantry"].is_fit) == (1, (), True)


@pytest.mark.parametrize(
    ("unit", "change", "cost", "dearer"),
    [
        ("Infantry", {"name": "Dogs"}, 0, 0),
        ("Infantry", {"skills": ["Brave"]}, 4, 0),
        ("Infantry", {"skills": ["Brave", "Rugged"]}, 8, 0),
        ("Medic", {"options": ["Hero"]}, 2, 0),
        ("Medic", {"options": ["Hero", "Leader"]}, 6, 0),
        ("Infantry", {"options": ["fury rifle", "fog grenades"], "armor": "powered"}, 1, 20),
        ("Infantry", {"added": ["Blade"]}, 1, 1),
        ("Infantry", {"added": ["Blaster"], "removed": ["Military rifle"]}, 1, 0),
        ("Infantry", {"kind": "Storm squad"}, 1, 1),
        ("Infantry", {"skills": ["Brave"], "is_free": True}, 0, 0),
        (None, {"kind": "Recon squad"}, 3, 78),
    ],
)
def test_what_a_change_costs_in_campaign_points_and_adds_in_army_points(unit, change, cost, dearer):
    def worth():
        return sum(each.design.points for each in command.campaign.living)

    command = commanding(10)
    before, tally = worth(), RULES.forms["unit"].revise(command.context(unit), change).tally
    assert (10 - command.submit("unit", unit, **change).campaign.points, worth() - before) == (cost, dearer)
    assert tally[1].startswith(f"It costs {cost} of your 10" if cost else "It costs no CP")


def test_a_skill_is_gained_at_a_tap_retrained_for_2_and_taken_to_the_table():
    command = commanding(6)("Infantry: Gain a veteran skill", "Brave").submit("unit", "Infantry", skills=["Quick"])
    assert (command.campaign.points, on_the_table(command("To battle"))["Infantry"].has("quick")) == (0, True)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"skills": ["Brave"]}, "it costs 4 Campaign Points, and you have 3"),
        ({"kind": "APC"}, "same general type"),
        ({"name": "Medic"}, "taken"),
    ],
)
def test_a_change_that_cannot_be_made_says_why(change, cause):
    with pytest.raises(InputError, match=cause):
        commanding(3).submit("unit", "Infantry", **change)


def test_a_new_unit_that_its_platoon_has_no_room_for_begins_another():
    command = commanding(6, units=["Major Leader", "Infantry squad", "Infantry squad"])
    command.submit("unit", kind="Light tank").submit("unit", kind="APC")
    assert [each.platoon for each in command.campaign.living[-2:]] == [0, 1]


def test_a_battle_on_the_table_takes_the_advantages_and_reports_back_by_itself():
    command = commanding(5)("Battle Support: Buy", "Battle Support: Buy", "Battle Luck: Buy", "To battle")
    battle = deployed(on_the_table(command.submit("briefing", support=["Evac"], theirs="Patrol", extras=["Militia"])))
    assert (battle.progress.support[0].needs, battle["Blue militia"].markers.roster) == (7, None)
    battle.submit("battle-support", option="Scramble")
    battle.game.edit([Remove(figure="Medic"), Remove(figure="Infantry gunner")])
    assert battle.end_the_round().pick("Break off").labels[0] == "Back to the campaign"
    command.game.edit(list(RULES.debrief(command.context(), command.game.state, battle.game.state)))
    assert command.ask.prompt == "Medic was destroyed. Roll for what becomes of it."
    books = command(4, 1, 1, 1).campaign
    assert (books.advantages, books.points, command["B"].wins) == (
        {"Battle Support": 0, "Battle Luck": 1},
        2,
        {"enemy": 1},
    )


def test_a_skirmish_takes_the_units_that_it_has_room_for():
    battle = on_the_table(commanding()("To battle").submit("briefing", scenario="Skirmish"))
    assert len(battle.field.forces("player")) == 7


class TestConversion:
    def test_from_five_parsecs(self):
        ash = {
            "name": "Ash",
            "combat_skill": 3.5,
            "toughness": 6,
            "tech": 1.5,
            "speed": 5.5,
            "calling": "soldier",
            "kit": ["hand cannon"],
        }
        command = commanding(3)
        command.visitors = partial(
            five_parsecs_campaign.RULES.export_characters,
            five_parsecs_campaign.Playing(five_parsecs_campaign.campaign_of(ash)).game.state,
        )
        profile = on_the_table(command.submit("visitor")("To battle"))["Ash"].lead.profile
        assert (
            profile.combat_skill,
            profile.toughness,
            profile.savvy,
            profile.training,
            profile.kill_points,
            profile.speed,
        ) == (2, 5, 1, 2, 1, 5.5)
        own = five_parsecs_campaign.Playing(five_parsecs_campaign.campaign_of(ash)).campaign.things.popitem()[1].weapon
        assert [(arm.name, arm.weapon.range, arm.weapon.damage) for arm in profile.arms] == [
            ("Hand cannon", own.range, own.damage)
        ]
        assert command.campaign.points == 0

    def test_to_five_parsecs(self):
        playing = five_parsecs_campaign.Playing(five_parsecs_campaign.campaign_of("Ash"))
        playing.visitors = partial(RULES.export_characters, commanding(name="War").game.state)
        leader = playing.submit("visitor", who=f"War{HEADING_SEPARATOR}Leader")["Leader"]
        assert (leader.reactions, leader.combat_skill, leader.toughness) == (2, 2, 3)
        gunner = playing.submit("visitor", who=f"War{HEADING_SEPARATOR}Infantry gunner")["Infantry gunner"]
        gun = playing.campaign.profile(gunner).guns[0]
        assert (gun.name, gun.range, gun.shots) == ("Light machine gun", 30, 3)

    def test_with_no_other_campaign_it_says_so(self):
        with pytest.raises(InputError, match="no Five Parsecs campaign"):
            commanding().submit("visitor")


def test_a_whole_campaign_has_no_dead_end(battle_seed):
    career = simulate_campaign(RULES, 20, battle_seed, plays_battles=False)
    assert (career.faults, career.turns == 20 or career.ended is not None) == ([], True)
    resumed = Game(RULES.next_step, PLACEHOLDER_TABLE, battle_seed, career.game.log)
    assert (resumed.state, resumed.ask) == (career.game.state, career.game.ask)
