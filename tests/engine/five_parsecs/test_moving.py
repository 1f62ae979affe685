"""A player's move, from picking the figure up to fixing it."""

import pytest

from engine.play.facts import Move, Remove
from tests.support.five_parsecs_battle import RULES, Battle, beyond, duel
from tests.support.tables import RADIUS, box, crew, foe, opening, piece


def trail(battle):
    return next(mark for mark in battle.ask.marks if mark.shape == "trail")


def test_a_move_is_provisional_and_measured_from_its_start():
    battle = duel(12).move("vex", 13, 5).move("vex", 7, 5)
    assert (trail(battle).label, battle.at("vex"), battle.game.shown.table.figure("vex").at) == (
        '3" of 4"',
        (10, 5),
        (7, 5),
    )
    battle.play(1)
    assert (battle.at("vex"), battle["vex"].profile.acted) == ((7, 5), True)


def test_putting_it_back_cancels_the_move():
    battle = duel(12).move("vex", 13, 5).move("vex", 10.2, 5)
    assert (battle.ask.key, battle.game.shown.table.figure("vex").at, battle["vex"].profile.moved) == (
        "phase",
        (10, 5),
        False,
    )


@pytest.mark.parametrize(
    ("distance", "label", "has_a_shot", "warnings"),
    [
        (4, '4" of 4"', True, ()),
        (6, '6" of 6", Dash', False, ()),
        (7.5, '7.5" of 6", Dash', False, ('That is 1.5" too far.',)),
    ],
)
def test_a_dash_costs_the_shot_and_an_excess_is_only_flagged(distance, label, has_a_shot, warnings):
    battle = duel(14).move("vex", 10, 5 + distance)
    assert (trail(battle).label, battle.ask.key == "fire", battle.ask.warnings) == (label, has_a_shot, warnings)
    assert battle.play("Done").at("vex") == (10, 5 + distance)


@pytest.mark.parametrize(
    ("terrain", "cost"),
    [
        (piece("linear", box(0, 6, 36, 6.3), height=1), 4),
        (piece("area", box(0, 5.5, 36, 7.6), difficult=True), 4),
        (piece("interior", box(5, 6, 15, 12), openings=[opening("door", (9, 6), (11, 6))]), 4),
        (piece("interior", box(5, 6, 15, 12), openings=[opening("window", (9, 6), (11, 6))]), 5),
    ],
)
def test_terrain_adds_to_three_inches(terrain, cost):
    assert trail(duel(20, terrain).move("vex", 10, 8)).label.startswith(f'{cost}"')


def test_the_route_can_be_changed():
    battle = duel(20, piece("individual", box(9.8, 6.3, 10.6, 6.7))).move("vex", 10, 8)
    assert max(x for x, _ in trail(battle).path) == 10
    battle.play("Change the route", (12, 6.5))
    assert (12, 6.5) in trail(battle).path
    assert trail(battle).label == '5" of 6", Dash'
    assert max(x for x, _ in trail(battle.play("Take the shortest")).path) == 10


def test_a_place_with_no_way_to_it_is_flagged():
    assert duel(20, piece("interior", box(5, 6, 15, 12))).move("vex", 10, 8).ask.warnings == (
        "No way there was found.",
    )


@pytest.mark.parametrize(("gap", "label"), [(2, '3.8" of 4"'), (2.3, None)])
def test_a_gap_of_two_inches_is_leapt(gap, label):
    roofs = piece("block", box(5, 2, 15, 5.6), id="one", height=3), piece("block", box(5, 5.6 + gap, 15, 12), height=3)
    battle = duel(20, *roofs).move("vex", 10, 8.8, 3)
    assert (None if battle.ask.warnings else trail(battle).label) == label


@pytest.mark.parametrize(("height", "gear", "is_hit"), [(2.5, [], False), (3, [], True), (3, ["grav dampener"], False)])
def test_jumping_down_is_free_but_ends_the_turn_and_hurts_from_three_inches(height, gear, is_hit):
    battle = duel(14, piece("block", box(5, 2, 15, 9), height=height), vex={"gear": gear}).move("vex", 10, 9.6)
    assert (trail(battle).label, battle.ask.key) == ('3.8" of 4"', "activation")
    battle.play("Confirm", *[2] * is_hit)
    assert (battle["vex"].profile.acted, battle.stun("vex"), battle["vex"].figure.elevation) == (True, is_hit, 0)


def test_it_climbs_down_when_it_can_and_may_jump_instead():
    battle = duel(14, piece("block", box(5, 2, 15, 5.5), height=2)).move("vex", 10, 6.2)
    assert (trail(battle).label, battle.ask.key) == ('3.2" of 4"', "fire")
    assert "ends the turn" in battle.play("It went by jumping").ask.warnings[0]


@pytest.mark.parametrize(
    ("gear", "height", "warnings", "fires"),
    [("jump belt", 3, (), True), ("hover board", 1.2, (), False)],
)
def test_flying_nine_inches_over_terrain(gear, height, warnings, fires):
    def flight(top):
        return duel(20, piece("linear", box(0, 8, 36, 8.3), height=top), vex={"gear": [gear]}).move("vex", 10, 14)

    assert (flight(height).ask.warnings, flight(height).ask.key == "fire") == (warnings, fires)
    too_high = flight(height + 0.5)
    too_high.play(*[label for label in too_high.labels if gear in label])
    assert too_high.ask.warnings == ("It cannot clear the linear.",)


def test_moving_into_contact_brawls_even_after_a_dash():
    assert duel(5.5).move("vex", 10, 10.45).ask.key == "melee"


def test_a_stunned_figure_that_moves_into_contact_is_flagged():
    assert "not both" in duel(3, vex={"stun": 1}).move("vex", 10, 7.95).ask.warnings[0]


def test_contact_can_be_declared_when_the_tabs_are_in_the_way():
    battle = duel(4).move("vex", 10, 8).play("It touches thug")
    assert battle.ask.key == "melee"
    assert battle.game.shown.table.figure("vex").at == pytest.approx((10, beyond(4) - 2 * RADIUS), abs=0.05)


def test_a_stunned_figure_moves_or_fires_and_then_sheds_one_marker():
    battle = duel(vex={"stun": 2})
    assert battle.play("vex").ask.key == "fire"
    assert battle.move("vex", 12, 5).ask.key == "activation"
    assert battle.play("Done").stun("vex") == 1


def test_a_heavy_weapon_suffers_only_while_the_figure_is_moved():
    battle = duel(vex={"weapons": ["fury rifle"]})
    assert [battle.play("vex").ask.needs, battle.move("vex", 12, 5).ask.needs] == [5, 6]


def test_picking_up_the_next_figure_finishes_one_that_has_no_shot():
    battle = Battle(crew("vex", 10, 5), crew("bo", 20, 5), foe("thug", 10, 35)).move("vex", 12, 5).move("bo", 20, 8)
    assert (battle["vex"].profile.acted, battle.at("vex"), battle.ask.figure) == (True, (12, 5), "bo")


def test_a_knock_does_not_cost_a_figure_its_shot():
    battle = duel().move("vex", 12, 5).move("spare", 34, 1)
    assert battle.ask.key == "go on"
    battle.play("spare was only knocked")
    assert (battle.ask.key, battle.at("spare"), battle["spare"].profile.moved) == ("fire", (34, 1), False)


def test_a_nudge_starts_nothing():
    battle = duel().move("vex", 10.2, 5)
    assert (battle.ask.key, battle.at("vex"), battle.story) == ("phase", (10.2, 5), "vex's place is adjusted by 0.2\".")


def test_an_objective_is_held_carried_and_dropped():
    battle = duel(objectives=[{"id": "box", "at": [13, 5]}]).move("vex", 12, 5).play("Pick up box", "Done")
    assert battle.game.state.table.objectives[0].carrier == "vex"
    battle.game.edit([Move(figure="vex", path=((20, 5, 0),))])
    assert RULES.standing(battle.game.state).notes[-1] == "box: carried by vex"
    battle.game.edit([Remove(figure="vex"), Move(figure="thug", path=((22, 5, 0),))])
    assert battle.game.state.table.objectives[0].at == (20, 5)
    assert RULES.standing(battle.game.state).notes[-1] == "box: held by the enemy"
