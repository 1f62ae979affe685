"""Initiative, activation, the actions and their states, suppression and retreat."""

import pytest

from engine.fubar.progress import Progress
from tests.support.fubar_battle import RULES, Battle, loner, squad, vehicle
from tests.support.squad_battle import north
from tests.support.tables import box, piece

BLUE, RED = squad("blue", 10, 5, 4), squad("red", 10, north(14), 5)
SCREEN = piece("block", box(0, 12, 48, 13), height=4)


def downed(unit, count):
    return [each | {"suppressed": number >= len(unit) - count} for number, each in enumerate(unit)]


def test_everybody_begins_on_guard_and_ties_are_rolled_again():
    battle = Battle(BLUE, RED, spares=False, progress={"round": 0, "stage": "setup"}).pick("Start with these")
    battle.roll(initiative=[3, 3, 2, 5])
    assert (battle.progress.order, battle["blue"].markers.on_guard, battle["red"].markers.on_guard) == (
        ("Red", "Blue"),
        True,
        True,
    )
    assert len(battle.field.table.objectives) == 3


def test_a_scenario_may_add_to_the_initiative():
    assert Battle(BLUE, RED, initiative_bonus=2).next_turn(initiative=[3, 4]).progress.order[0] == "Blue"


def test_play_passes_only_on_a_failure_and_the_turn_ends_when_all_have_tried():
    battle = Battle(BLUE, squad("blue-b", 20, 5), squad("blue-c", 30, 5), RED, spares=False)
    battle.pick("blue").roll().pick("Done")
    assert battle.labels == ["blue-b", "blue-c"]
    battle.pick("blue-b").roll(activation=1)
    assert battle.labels == ["red"]
    battle.pick("red").roll().pick("Done")
    assert battle.labels == ["blue-c"]
    assert battle.pick("blue-c").roll(activation=1).ask.key == "initiative"


def test_play_goes_round_three_armies_in_the_order_of_their_rolls():
    green = {"blue-g": {"army": "Green"}}
    battle = Battle(BLUE, RED, squad("blue-g", 30, 5, 2), units=green, spares=False).next_turn(initiative=[2, 4, 6])
    order = []
    for _ in range(3):
        order += battle.labels
        battle.pick(battle.labels[0]).roll(activation=1)
    assert order == ["blue-g", "red", "blue"]


@pytest.mark.parametrize(("option", "targets"), [(False, 1), (True, 2)])
def test_every_army_may_be_for_itself(option, targets):
    battle = Battle(BLUE, RED, squad("blue-g", 25, 5, 2), units={"blue-g": {"army": "Green"}}, free_for_all=option)
    assert sum(each.startswith("Aim and fire") for each in battle.activate("blue").labels) == targets


@pytest.mark.parametrize(
    ("things", "needs"),
    [
        ([squad("blue", 10, 5, 4, level="green")], 5),
        ([squad("blue", 10, 5, 4, level="seasoned")], 4),
        ([squad("blue", 10, 5, 4, level="elite")], 2),
        ([squad("blue", 10, 5, 4, level="green", first={"level": "elite"})], 2),
        ([BLUE, SCREEN], 3 - 1),
        ([downed(BLUE, 2)], 3 + 2),
        ([downed(squad("blue", 10, 5, 8, level="green"), 3)], 6),
        ([squad("blue", 10, 5, 4, first={"at": [7.4, 5]})], 3 + 3),
        ([squad("blue", 10, 5, 4, first={"at": [7.6, 5]})], 3),
    ],
)
def test_the_number_to_activate(things, needs):
    assert Battle(*things, RED).activate("blue").needs("activation") == [needs]


def test_cohesion_may_be_of_every_figure_with_every_other():
    assert Battle(BLUE, RED, tight_cohesion=True).activate("blue").needs("activation") == [4]


def test_a_failure_gets_a_second_roll_for_on_guard_or_a_charge_without_its_bonus():
    battle = Battle(downed(BLUE, 1), squad("red", 10, north(5), 2)).activate("blue", activation=3, second_roll=4)
    assert (battle.needs("second roll"), battle.labels[:3], battle.down("blue")) == (
        [4],
        ["Go On Guard", "Charge red", "Done"],
        [],
    )
    battle.pick("Charge").roll()
    assert (set(battle.needs("blows")), battle.progress.order[0]) == ({4}, "Red")


def test_two_failures_leave_a_unit_doing_nothing():
    battle = Battle(BLUE, RED, units={"blue": {"on_guard": True}}).activate("blue", activation=2, second_roll=2)
    assert (battle.ask.prompt[:3], battle["blue"].markers.on_guard) == ("Red", False)


@pytest.mark.parametrize(
    ("y", "labels", "warnings"),
    [
        (11, ["Fire at red", "Go On Guard", "Sneak", "Done"], ()),
        (17, ["Done"], ()),
        (17.4, ["Done"], ('blue has gone 12.4", and can go 12".',)),
    ],
)
def test_what_a_move_leaves_open(y, labels, warnings):
    battle = Battle(loner("blue", 10, 5), loner("red", 10, 30)).activate("blue").move("blue", 10, y)
    assert ([each.label for each in battle.ask.options if each.rank != "more"], battle.ask.warnings) == (
        labels,
        warnings,
    )


def test_a_unit_may_fire_and_then_move_but_not_fire_again_or_go_on_guard():
    battle = Battle(BLUE, RED).fire()
    assert [each.label for each in battle.ask.options if each.rank != "more"] == ["Done"]
    battle.move("blue1", 10, 1).pick("Done")
    assert (battle.at("blue1"), battle.ask.key) == ((10, 1), "pick")


def test_moving_a_figure_tries_to_activate_its_unit():
    passed, failed = (Battle(BLUE, RED).move("blue1", 10, 9).roll(activation=die) for die in (3, 2))
    assert (passed.ask.prompt[:14], failed.at("blue1"), "Put it back" in failed.story) == (
        "blue has moved",
        (10, 5),
        True,
    )


def test_aim_lasts_until_the_unit_fires_or_tries_to_activate():
    battle = Battle(BLUE, RED).act("blue", "Aim and go On Guard").act("red", "Done", {"red1": (10, 22)})
    assert (set(battle.needs("hit")), battle["blue"].markers.aiming) == ({3}, False)
    battle = Battle(BLUE, RED).act("blue", "aim").pick("aim").fire()
    assert set(battle.needs("hit")) == {4}


@pytest.mark.parametrize(("action", "state"), [("Sneak", "sneaking"), ("Hide", "hiding")])
def test_sneak_and_hide_last_through_firing_and_end_with_a_move(action, state):
    battle = Battle(BLUE, RED, piece("area", box(5, 8, 20, 10.5))).act("blue", action, {"blue1": (10, 9.5)})
    assert getattr(battle.act("blue", "Aim and fire")["blue"].markers, state)
    assert not getattr(battle.act("blue", "Done", {"blue1": (10, 6)})["blue"].markers, state)


def test_hide_needs_cover():
    assert "Hide" not in Battle(BLUE, RED).activate("blue").labels


def test_a_crew_served_weapon_moves_or_fires_and_never_charges():
    gun, red = loner("blue", 10, 5, weapons="hmg"), loner("red", 10, north(5))
    battle = Battle(gun, red).activate("blue")
    assert "Charge red" not in battle.labels
    assert "Fire at red" not in battle.move("blue", 12, 5).labels
    assert Battle(gun, red).fire().move("blue", 12, 5).ask.warnings == ("blue cannot move now.",)


def test_the_books_example_of_suppression():
    battle = Battle(BLUE, RED).fire(hit=6)
    assert (len(battle.left("red")), len(battle.down("red")), "red1" in battle.down("red")) == (4, 3, False)


def test_a_figure_that_was_suppressed_already_is_the_first_casualty():
    battle = Battle(BLUE, squad("red", 10, north(14), 5, first={"suppressed": True})).fire(hit=[6, 6, 6, 1])
    assert (battle.left("red"), len(battle.down("red"))) == (["red2", "red3", "red4", "red5"], 2)


def test_the_owner_may_choose_between_suppression_and_casualties():
    battle = Battle(BLUE, downed(RED, 1), hits="ask me").fire(hit=6)
    assert battle.labels == ["3 suppressed and 1 lost", "2 suppressed and 2 lost", "1 suppressed and 3 lost", "4 lost"]
    battle.pick("3 suppressed")
    assert (len(battle.left("red")), len(battle.down("red"))) == (4, 3)


@pytest.mark.parametrize(("hits", "left"), [(3, 3), (4, 0)])
def test_more_unsaved_hits_than_figures_wipe_a_unit_out(hits, left):
    assert len(Battle(BLUE, RED[:3]).fire(hit=[6] * hits).left("red")) == left


def test_hits_are_spread_evenly_and_each_figure_has_its_own_save():
    battle = Battle(BLUE, squad("red", 10, north(14), 2, save=6, first={"save": 2})).fire(hit=[6, 6, 6], save=2)
    assert (sorted(battle.needs("save")), len(battle.down("red"))) == ([2, 6, 6], 2)


def test_a_team_on_one_base_takes_casualties_as_three():
    battle = Battle(BLUE, loner("red", 10, north(14), wounds=3, level="seasoned")).fire(hit=[6, 6, 6, 1])
    assert (battle["red"].strength, battle["red"].down, battle.profile("red").suppressed) == (2, 2, True)


def test_a_number_above_six_takes_a_six_and_then_the_plain_expertise():
    bunker = piece("linear", box(5, 18.5, 20, 18.8), cover="hard")
    battle = Battle(BLUE, RED, bunker).fire(hit=[6, 6, 5, 5], confirm=[4, 3])
    assert (battle.needs("confirm"), len(battle.down("red"))) == ([4, 4], 1)


def test_a_player_with_real_dice_may_give_just_the_number_of_hits():
    assert len(Battle(BLUE, RED).activate("blue").pick("Aim and fire").pick("2 hits").down("red")) == 2


def test_fire_can_be_split():
    battle = Battle(BLUE, RED, squad("red-b", 25, 20, 2)).activate("blue")
    battle.pick("Split").pick("4 x Infantry rifle").pick("red-b").pick("1 weapon").pick("aim+shoot:red").roll(
        hit=[6, 6, 1, 6]
    )
    assert (len(battle.down("red")), len(battle.down("red-b"))) == (2, 1)


def test_return_fire_comes_after_the_hits_and_the_suppressed_take_no_part():
    battle = Battle(BLUE, RED, units={"red": {"on_guard": True}}).fire(hit=[6, 6, 1, 1])
    assert ([count for key, count, _ in battle.asked if key == "hit"], battle["red"].markers.on_guard) == (
        [4, 3],
        False,
    )


def test_a_unit_reacts_once_in_a_turn_and_may_wait():
    battle = Battle(BLUE, RED, units={"red": {"on_guard": True}}).fire(react="Wait")
    assert (battle.dice("hit"), battle.fire().dice("hit")) == (4, 4 + 4 + 5)
    assert battle.act("red", "Aim and go").fire().dice("hit") == 13 + 4
    assert battle.next_turn().fire().dice("hit") == 17 + 4 + 5


@pytest.mark.parametrize(("die", "x"), [(1, 15), (6, pytest.approx(10, abs=2))])
def test_on_guard_fire_catches_a_figure_between_two_hiding_places(die, x):
    screens = piece("block", box(0, 7, 7.5, 8), id="west"), piece("block", box(12.5, 7, 20, 8), id="east")
    battle = Battle(loner("blue", 5, 5), loner("red", 10, 20), *screens, units={"red": {"on_guard": True}})
    battle.act("blue", "Done", {"blue": (15, 5)}, hit=die)
    assert (battle.dice("hit"), battle.at("blue")[0], battle.profile("blue").suppressed) == (1, x, die == 6)


def test_a_sneaking_unit_has_its_cover_on_the_way():
    battle = Battle(BLUE, RED, units={"red": {"on_guard": True}}).act("blue", "Sneak", {"blue1": (10, 9)})
    assert set(battle.needs("hit")) == {5}


def test_a_unit_with_more_down_than_up_retreats_to_cover_until_it_rallies():
    wood = piece("area", box(5, 10, 20, 14))
    battle = Battle(downed(squad("blue", 10, 20, 5), 3), squad("red", 10, 35, 3), wood).activate("blue", activation=5)
    assert (battle.dice("second roll"), battle["blue"].markers.retreating) == (0, True)
    assert all(10 <= battle.at(each)[1] <= 14 for each in battle.left("blue"))
    assert battle.activate("blue", activation=1).dice("second roll") == 0
    assert (battle.activate("blue")["blue"].markers.retreating, battle.ask.prompt) == (False, "blue has 2 actions.")


def test_with_no_cover_it_retreats_to_its_edge_and_then_off_the_table():
    battle = Battle(downed(squad("blue", 10, 20, 3), 2), squad("red", 10, 35, 3)).activate("blue", activation=1)
    assert battle.at("blue1")[1] == pytest.approx(8, abs=1)
    assert (battle.activate("blue", activation=1).left("blue"), "runs off the table" in battle.story) == ([], True)


def test_with_half_down_a_unit_does_not_retreat():
    assert Battle(downed(BLUE, 2), RED).activate("blue", activation=1).dice("second roll") == 1


def test_declaring_first_gives_no_distance_away():
    battle = (
        Battle(loner("blue", 10, 5, weapons="pistol"), RED, declare_first=True).activate("blue").move("blue", 10, 13)
    )
    table, ask = battle.game.shown.table, battle.ask
    shown = [ask.prompt, *ask.warnings, *(each.detail for each in ask.options), *(each.label for each in ask.marks)]
    shown += [each.detail + each.label for each in RULES.inspect(table, "blue", None).marks[1:]]
    assert not any(letter.isdigit() for letter in "".join(shown))
    overlays = RULES.threats(table), RULES.what_if(table, "blue", (10, 9, 0)), RULES.preview(table)
    assert [*ask.backdrop(), *(mark for each in overlays for mark in each.marks)] == []
    assert not RULES.standing(battle.game.state).may_measure


def test_declaring_first_lists_the_enemies_by_name_and_not_by_distance():
    battle = Battle(squad("blue", 10, 5, 2), loner("red-a", 10, 30), loner("red-b", 10, 12), declare_first=True)
    charges = [each for each in battle.activate("blue").labels if "Charge" in each]
    assert charges == ["Charge red-a", "Charge red-b", "Charge red-spare"]
    assert battle.pick("Split").pick("2 x").labels[:2] == ["red-a", "red-b"]
    assert "1 x Infantry rifle at red-b." in battle.pick("red-b").pick("1").ask.hint


def test_a_declared_move_is_cut_short_and_a_declared_shot_may_be_wasted():
    battle = Battle(loner("blue", 10, 5, weapons="pistol"), RED, squad("red-near", 17, 11), declare_first=True)
    battle.act("blue", "move+shoot:red", {"blue": (2, 5)})
    assert (battle.at("blue")[0], battle.dice("hit")) == (pytest.approx(4, abs=0.2), 0)
    assert 'red is 15.2" away' in battle.story


@pytest.mark.parametrize(
    ("objectives", "losses", "result"),
    [
        ([(14, 7)], 3, "player"),
        ([(10, 7), (10, 22), (14, 22)], 0, "enemy"),
        ([(30, 30)], 1, "enemy"),
        ([(30, 30)], 0, "draw"),
    ],
)
def test_objectives_decide_the_battle_and_then_points(objectives, losses, result):
    markers = [{"id": f"marker {number}", "at": at} for number, at in enumerate(objectives)]
    battle = Battle(BLUE, RED, objectives=markers, progress={"round": 6})
    for figure in battle.field.table.figures[:losses]:
        battle.game.edit(list(RULES.as_casualty(battle.game.state, figure)))
    battle.game.edit([Progress.set(stage="closing")], interrupts=True)
    assert battle.progress.result == result


def test_an_objective_is_not_held_with_an_enemy_near_or_from_the_air():
    near = Battle(BLUE, loner("red", 10, 10), objectives=[{"id": "a", "at": (10, 7.5)}])
    aloft = Battle(vehicle("blue", 10, 5, "flyer"), RED, objectives=[{"id": "a", "at": (10, 7.5)}])
    assert {RULES.standing(each.game.state).notes[1] for each in (near, aloft)} == {"Objectives: Blue 0, Red 0"}


def test_the_last_army_standing_wins_at_once():
    assert Battle(BLUE, RED[:1], spares=False).fire(hit=6).progress.result == "player"


@pytest.mark.parametrize("x", [6.5, 8, 11.2, 14])
def test_a_narrow_lane_is_watched_wherever_a_move_crosses_it(x):
    screens = piece("block", box(0, 7, x - 0.3, 8), id="west"), piece("block", box(x + 0.3, 7, 30, 8), id="east")
    battle = Battle(loner("blue", 4, 5), loner("red", x, 20), *screens, units={"red": {"on_guard": True}})
    assert battle.act("blue", "Done", {"blue": (16, 5)}).dice("hit") == 1
