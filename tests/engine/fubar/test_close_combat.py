"""Charges, the fight, and getting away."""

import pytest

from tests.support.fubar_battle import Battle, loner, squad, vehicle
from tests.support.squad_battle import north
from tests.support.tables import box, piece

BLUE, RED = squad("blue", 10, 5, 3), squad("red", 10, north(4), 3)
ON_GUARD = {"red": {"on_guard": True}}


def locked(**fields):
    return Battle(BLUE, RED, **fields).act("blue", "Charge red")


def gap(battle):
    return battle.field.apart(battle["blue"], battle["red"])


def test_both_sides_strike_at_once_and_the_chargers_have_one_more():
    battle = Battle(BLUE, RED).act("blue", "Charge red", blows=[3, 3, 2, 4, 3, 3])
    assert (battle.needs("blows"), len(battle.left("blue")), len(battle.left("red"))) == ([3] * 3 + [4] * 3, 2, 1)
    assert battle.down("red") == []


def test_armour_saves_in_close_combat():
    battle = Battle(BLUE, squad("red", 10, north(4), 3, save=4)).act(
        "blue", "Charge red", blows=[6, 6, 6], save=[4, 4, 3]
    )
    assert len(battle.left("red")) == 2


@pytest.mark.parametrize(("distance", "is_offered"), [(11.5, True), (12.5, False)])
def test_a_charge_may_follow_a_move(distance, is_offered):
    assert ("Charge red" in Battle(BLUE, squad("red", 10, north(distance), 3)).activate("blue").labels) == is_offered


def test_defenders_who_fail_their_morale_fall_back_and_may_get_away():
    battle = Battle(BLUE, squad("red", 10, north(9), 3)).act("blue", "Charge red", morale=2, flight=6)
    assert (battle.needs("morale"), battle.dice("blows"), "falls short" in battle.story) == ([3], 0, True)
    assert battle.at("red2")[1] == pytest.approx(north(15), abs=0.6)


def test_chargers_who_take_a_casualty_test_their_morale():
    green = squad("blue", 10, 10, 4, level="green")
    battle = Battle(green, squad("red", 10, 16, 3), units=ON_GUARD).act(
        "blue", "Charge red", hit=[6, 6, 1], morale=4, flight=5
    )
    assert (battle.needs("morale"), battle.dice("blows"), battle.at("blue1")[1] < 6) == ([5], 0, True)


def test_chargers_who_are_only_suppressed_leave_the_rest_to_go_on():
    battle = Battle(BLUE, RED, units=ON_GUARD).act("blue", "Charge red", hit=[6, 1, 1])
    assert (battle.dice("morale"), len(battle.down("blue"))) == (1, 1)
    assert "blue strikes (+1 for charging): 1 and 1, needing 3+" in battle.story


def test_chargers_who_follow_a_broken_unit_into_difficult_ground_roll_for_it():
    rubble = piece("area", box(0, north(5.5), 48, 30), difficult=True, height=0.2)
    battle = Battle(BLUE, RED, rubble).act("blue", "Charge red", morale=1, flight=6, rough=1)
    assert "Difficult ground: blue rolls" in battle.story


def test_a_counter_charge_takes_no_test_and_has_the_bonus_too():
    battle = Battle(BLUE, RED, units=ON_GUARD).act("blue", "Charge red", counter_charge="Counter")
    assert (battle.dice("hit"), battle.dice("morale"), battle.needs("blows")) == (0, 0, [3] * 6)


def test_defenders_within_three_inches_move_up():
    battle = Battle(loner("blue", 10, 5), squad("red", 8.5, north(4), 5)).act("blue", "Charge red")
    assert (battle.needs("blows").count(4) >= 3, battle.at("red5")) == (True, (14.5, north(4)))


def test_the_suppressed_strike_last():
    red = squad("red", 10, north(4), 1, suppressed=True)
    assert Battle(BLUE, red).act("blue", "Charge red", blows=6).left("blue") == ["blue1", "blue2", "blue3"]
    assert len(Battle(BLUE, red).act("blue", "Charge red", blows=[1, 1, 1, 6]).left("blue")) == 2


def test_it_goes_on_next_turn_without_the_bonus_and_takes_both_activations():
    battle = locked()
    battle.asked.clear()
    battle.next_turn(blows=[4, 1, 1, 1, 1, 1])
    assert (battle.needs("blows"), len(battle.left("red")), battle.labels) == ([4] * 6, 2, ["blue-spare"])


def test_close_combat_ends_hiding_and_sneaking():
    markers = locked(units={"red": {"hiding": True, "sneaking": True}})["red"].markers
    assert (markers.hiding, markers.sneaking) == (False, False)


@pytest.mark.parametrize(
    ("faces", "fights"),
    [
        ({"activation": 1}, True),
        ({"flight": 4}, False),
        ({"flight": 4, "follow": "Follow", "pursuit": 2}, False),
        ({"flight": 3, "follow": "Follow", "pursuit": 6}, True),
        ({"flight": 3, "follow": "Follow", "pursuit": 6, "activation": [6, 1, 1]}, False),
    ],
)
def test_withdrawal_and_pursuit(faces, fights):
    battle = Battle(loner("blue", 10, 15), loner("red", 10, 19)).act("blue", "Charge red")
    battle.asked.clear()
    battle.routine = lambda given, usual=battle.routine: (
        usual(given) | {"withdraw": "Try" if battle.ask.figure == "blue" else "Fight"}
    )
    assert bool(battle.next_turn(**faces).dice("blows")) == fights


def test_a_unit_that_was_charged_may_retreat_with_one_action_and_fire_with_the_other():
    battle = locked().activate("red")
    assert battle.labels[:2] == ["Stay", "Retreat"]
    battle.pick("Retreat").roll(flight=5)
    assert (gap(battle) > 3.5, "Fire at blue" in battle.labels) == (True, True)


@pytest.mark.parametrize(("fields", "dice"), [({}, 0), ({"weapons": "grenades"}, 1), ({"skills": "sapper"}, 1)])
def test_only_the_right_kit_hurts_a_tank_which_is_never_held(fields, dice):
    battle = Battle(loner("blue", 10, 5, **fields), vehicle("red", 10, 11)).act("blue", "Charge red")
    assert (battle.dice("blows"), battle.dice("morale"), battle.field.opponents(battle["red"])) == (dice, 0, [])


@pytest.mark.parametrize(("choice", "is_free"), [("Retreat", True), ("Stay", False)])
def test_a_figure_that_is_moved_out_of_close_combat_has_not_left_it(choice, is_free):
    battle = (
        Battle(loner("blue", 10, 5), loner("red", 10, 10)).act("blue", "Charge").activate("red").move("red", 10, 20)
    )
    assert battle.ask.warnings == ("red cannot make an ordinary move now.",)
    battle.pick(choice).roll(flight=4)
    assert (battle.at("red")[1] < 14.2, not battle.field.opponents(battle["red"])) == (True, is_free)


def test_a_unit_that_is_held_takes_no_test_when_another_charges_it():
    battle = (
        Battle(BLUE, squad("blue-b", 18, 9, 2), RED).act("blue", "Charge red").act("blue-b", "Charge red", morale=1)
    )
    assert (battle.dice("morale"), len(battle.field.opponents(battle["red"]))) == (1, 2)


def test_units_that_have_parted_are_not_in_close_combat_when_they_come_near_again():
    battle = Battle(
        loner("blue", 10, 5), loner("red", 10, 14), units={"blue": {"fighting": "red"}, "red": {"fighting": "blue"}}
    )
    assert battle.act("blue", "Done", {"blue": (10, 11)}).field.opponents(battle["red"]) == []
