"""Characters, and the uses of a Command Point."""

import pytest

from tests.support.fubar_battle import Battle, loner, squad
from tests.support.squad_battle import north

BLUE, RED = squad("blue", 10, 5, 3, level="green"), squad("red", 10, north(14), 4)
CHARACTER = {"blue-boss": {"type": "individual"}}


def led(*things, boss=None, units=None, **fields):
    chief = loner("blue-boss", 8, 5, **{"level": "elite"} | (boss or {}))
    return Battle(BLUE, chief, RED, *things, units=CHARACTER | (units or {}), **fields)


def points(battle):
    return battle.field.combatant("blue-boss").command_points


@pytest.mark.parametrize(("level", "count"), [("green", 1), ("seasoned", 2), ("veteran", 2), ("elite", 3)])
def test_a_character_has_its_levels_command_points_and_a_trooper_none(level, count):
    battle = led(boss={"level": level})
    assert (points(battle), battle.field.combatant("blue1").command_points) == (count, 0)


def test_a_character_and_a_unit_activate_or_fail_on_one_roll():
    battle = led().pick("blue with blue-boss").roll(activation=1)
    assert (battle.needs("activation"), battle.left("blue")[-1], battle["blue"].has_acted) == ([2], "blue-boss", True)


def test_a_character_with_a_unit_shares_its_suppression_limit_and_falls_last():
    battle = led().pick("blue with blue-boss").roll().pick("Done").fire("red", hit=[6, 6, 6, 1])
    assert (battle.left("blue"), battle.down("blue")) == (["blue1", "blue-boss"], ["blue1"])


def test_a_character_can_leave_again_and_is_on_its_own_if_the_rest_fall():
    battle = led().pick("blue with blue-boss").roll().pick("Done").next_turn().pick("blue-boss alone").roll()
    assert (battle.ask.prompt, battle["blue"].has_acted, len(battle["blue"])) == ("blue-boss has 2 actions.", False, 3)
    battle = led().pick("blue with blue-boss").roll().pick("Done").fire("red", hit=6).pick("Done")
    assert (battle["blue"], battle["blue-boss"].has_acted) == (None, True)


def test_a_character_out_of_cohesion_cannot_join():
    assert not any("with" in each for each in led(boss={"at": [5.9, 5]}).labels)


def test_a_re_roll_is_final():
    battle = led().activate("blue", activation=[1, 2], re_roll="Re-roll", second_roll=6)
    assert (battle.dice("activation"), points(battle), battle.labels[0]) == (2, 2, "Go On Guard")


def test_any_single_die_can_be_re_rolled():
    battle = led(rerolls="every roll").fire(hit=[1, 2, 6], again=6, re_roll="Re-roll a 2")
    assert (len(battle.down("red")), points(battle)) == (2, 2)


def test_a_point_adds_a_die_to_a_move():
    battle = led().act("blue-boss", 'D6" more', haste=4).move("blue-boss", 8, 15)
    assert (battle.ask.hint, points(battle)) == ("That takes 1 action.", 2)


def test_a_point_rallies_a_retreating_unit():
    assert not led(units={"blue": {"retreating": True}}).act("blue-boss", "Rally blue")["blue"].markers.retreating


def test_each_point_adds_a_fire_point_to_one_shot():
    battle = led().act("blue-boss", "One more Fire Point").pick("One more Fire Point").pick("Aim and fire").roll()
    assert (battle.dice("hit"), points(battle), battle.act("blue-boss", "Aim and fire").dice("hit")) == (3, 1, 4)


def test_a_point_buys_a_save_against_one_hit():
    battle = led().act("red", "shoot:blue-boss", hit=[6], luck="Spend", save=4)
    assert (battle.needs("save"), battle.down("blue-boss"), points(battle)) == ([4], [], 2)


def test_a_push_gives_two_actions_that_are_not_the_units_activation():
    battle = led().act("blue-boss", "Push blue").pick("Aim and fire").roll()
    assert (battle.dice("hit"), battle["blue"].has_acted, battle.ask.prompt) == (3, False, "blue-boss has 2 actions.")


def test_an_agreed_feat_costs_a_point_and_points_run_out():
    battle = led(boss={"command_points": 1}).act("blue-boss", "A feat that the players agree")
    assert (points(battle), "A feat that the players agree" in battle.labels) == (0, False)


@pytest.mark.parametrize(("option", "left"), [(False, 2), (True, 3)])
def test_points_may_come_back_each_turn(option, left):
    assert points(led(command_refreshes=option).act("blue-boss", "A feat that the players agree").next_turn()) == left


def test_plot_armour():
    assert led(plot_armour="5+").act("red", "shoot:blue-boss", hit=[6]).needs("save") == [5]


def test_a_squad_leaders_points_are_for_its_own_unit():
    battle = Battle(squad("blue", 10, 5, 3, first={"command_points": 2}), squad("blue-b", 20, 5), RED)
    assert not any(each.startswith("Push") for each in battle.activate("blue").labels)
    assert battle.activate("blue-b", activation=1, re_roll="Re-roll").field.combatant("blue1").command_points == 2
    assert (
        battle.activate("blue", activation=1, second_roll=6, re_roll="Re-roll").field.combatant("blue1").command_points
        == 1
    )


def test_a_character_keeps_its_own_level_and_shares_a_units_retreat():
    units = {"blue-boss": {"type": "individual", "level": "elite"}, "blue": {"level": "green", "retreating": True}}
    battle = (
        led(boss={"level": None}, units=units, progress={"round": 1}).pick("blue with blue-boss").roll(activation=6)
    )
    assert (battle.needs("activation"), points(battle)) == ([2], 3)
    battle.pick("Done").next_turn().submit("unit", "blue", retreating=True).pick("blue-boss alone")
    assert (battle["blue-boss"].markers.retreating, battle["blue-boss"].lead.level) == (True, "elite")


def test_a_character_can_change_units_and_a_unit_can_go_without_it():
    def joined():
        return led(squad("blue-b", 8, 8, 2)).pick("blue with blue-boss").roll().pick("Done").next_turn()

    assert joined().pick("blue-b with blue-boss").roll().left("blue-b") == ["blue-boss", "blue-b1", "blue-b2"]
    assert not joined().pick("blue without blue-boss").roll()["blue-boss"].has_acted


def test_a_character_who_is_left_behind_is_on_its_own():
    battle = led().pick("blue with blue-boss").roll().move("blue-boss", 2, 5).pick("Done")
    assert (battle.left("blue-boss"), battle.field.strays(battle["blue"])) == (["blue-boss"], [])


def test_a_bought_fire_point_lasts_for_a_shot_on_guard():
    battle = led().act("blue-boss", "One more Fire Point").pick("Aim and go").act("red", "Done", {"red1": (10, 22)})
    assert battle.dice("hit") == 2
