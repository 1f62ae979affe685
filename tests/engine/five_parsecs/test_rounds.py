"""Reactions, the phases, snap fire, morale, and the other ways to play."""

import pytest
import shapely

from engine.five_parsecs.ai.attacks import choose_attack
from engine.five_parsecs.battlefield import Battlefield
from engine.play.dice import run_with_seeded_dice
from engine.play.facts import Move, Remove, Set
from tests.support.five_parsecs_battle import RULES, Battle, beyond, duel
from tests.support.tables import box, crew, foe, piece

CREW = crew("ace", 5, 2, reactions=3), crew("bo", 10, 3, reactions=2), crew("cy", 15, 4), crew("di", 20, 5)
STILL = {"weapons": ["hand gun"], "speed": 0}


def quick(battle):
    return [combatant.id for combatant in battle.field.combatants if combatant.profile.quick]


def lose(battle, *figures):
    for figure in figures:
        battle.game.edit(list(RULES.as_casualty(battle.game.state, battle[figure].figure)))
    return battle


@pytest.mark.parametrize(
    ("dice", "expected"),
    [
        ([4, 5, 6, 6], []),
        ([3, 3, 4, 6], ["ace"]),
        ([1, 1, 2, 3], ["ace", "bo", "cy", "di"]),
        ([2, 2, 2, 2], ["ace", "bo"]),
    ],
)
def test_reaction_dice_with_no_choice_assign_themselves(dice, expected):
    assert quick(Battle(*CREW, foe("thug", 20, 35), phase="opening").play(dice)) == expected


def test_a_die_can_be_given_to_another_by_a_tap_or_by_moving_it():
    def rolled():
        return Battle(*CREW, foe("thug", 20, 35), phase="opening").play([1, 3, 6, 6])

    assert quick(rolled().play("Go on")) == ["ace", "di"]
    assert quick(rolled().play("cy", "Go on")) == ["ace", "cy"]
    moved = rolled().move("bo", 10, 6)
    assert (quick(moved), moved.ask.figure) == (["ace", "bo"], "bo")


def test_a_round_runs_quick_then_enemy_from_the_near_edge_then_slow():
    battle = Battle(*CREW[::3], foe("far", 20, 35, **STILL), foe("near", 30, 34, **STILL), phase="opening")
    battle.play([3, 6])
    assert battle.ask.movers == ("ace",)
    battle.play("ace", "Done")
    for enemy in ("near", "far"):
        assert battle.ask.figure == enemy
        battle.play("Next")
    assert battle.ask.movers == ("di",)
    battle.play("End the phase")
    assert (battle.ask.key, battle.progress.round) == ("reactions", 2)
    assert not any(combatant.profile.acted or combatant.profile.quick for combatant in battle.field.combatants)


def holding(distance=9, *pieces, thug=None, vex=None, **options):
    battle = duel(
        distance,
        *pieces,
        vex={"quick": True} | (vex or {}),
        thug={"ai": "psycho"} | (thug or {}),
        phase="quick",
        **options,
    )
    return battle.play("pass")


def test_snap_fire_is_offered_first_at_the_easiest_point():
    battle = holding(9)
    (ghost,) = (mark for mark in battle.ask.marks if mark.shape == "ghost")
    assert (battle.ask.key, battle.ask.needs, battle.at("thug")) == ("snap fire", 3, (10, beyond(9)))
    assert ghost.at[1] == pytest.approx(beyond(5.9), abs=0.11)


@pytest.mark.parametrize(
    "case", [{"no_snap_fire": True}, {"vex": {"weapons": ["power claw"]}}, {"thug": {"ai": "cautious"}}]
)
def test_snap_fire_needs_a_shot_at_a_moving_enemy(case):
    assert holding(9, **case).ask.key in ("order", "fire")


def test_snap_fire_finds_a_gap_in_the_middle_of_a_move():
    walls = piece("block", box(0, 8, 9.4, 8.5), height=3), piece("block", box(10.6, 8, 20, 8.5), height=3, id="east")
    bait = crew("bait", 19, beyond(9), acted=True)
    battle = Battle(
        crew("vex", 10, 2, holding=True),
        bait,
        foe("thug", 7, beyond(9), ai="psycho", speed=7, weapons=[]),
        *walls,
        phase="enemy",
    )
    (ghost,) = (mark for mark in battle.ask.marks if mark.shape == "ghost")
    assert 8 < ghost.at[0] < 12 < battle.ask.ghosts[0].at[0]


def test_a_miniature_that_is_put_where_it_is_caught_can_still_be_shot_at():
    battle = holding(9, thug={"speed": 6}).move("thug", 10, beyond(5.9))
    assert battle.ask.key == "snap fire"
    assert battle.obey().ask.key != "snap fire"


def test_a_shot_that_cannot_hit_is_taken_only_when_asked_for():
    battle = duel(8, vex={"combat_skill": -2}).move("vex", 11, 5)
    assert battle.ask.prompt == 'vex moves 1", and has no shot that can hit.'
    assert [each.label for each in battle.ask.options if each.barred] == ["thug, 7+"]
    assert battle.play("at:thug").ask.warnings == ("This shot cannot hit: it needs more than a 6.",)


def test_a_move_that_is_too_long_has_no_green_button():
    ranks = {each.label: each.rank for each in duel().move("vex", 30, 5).ask.options}
    assert (ranks["Done anyway"], "main" in ranks.values()) == ("plain", False)


def test_a_mover_that_snap_fire_stuns_stops_there_and_loses_its_shot():
    battle = holding(9).play(3, 1)
    assert battle.at("thug")[1] == pytest.approx(beyond(6.9), abs=0.11)
    assert (battle["thug"].profile.acted, battle["thug"].profile.fired, battle["vex"].profile.acted) == (
        True,
        False,
        True,
    )


def test_a_mover_that_cannot_be_stunned_is_pushed_and_comes_on():
    battle = holding(9, enemies_ignore_stun=True).play(3, 1).obey()
    assert (battle.at("thug")[1], battle.ask.key) == (pytest.approx(beyond(6), abs=0.06), "fire")


@pytest.mark.parametrize("speed", [2, 4])
def test_a_mover_keeps_clear_of_a_friend_whom_the_shot_pushes_into_its_way(speed):
    thug, pal = foe("thug", 10, 20, ai="psycho", speed=speed), foe("pal", 11.17, 17.04, acted=True)
    battle = Battle(crew("vex", 15, 8, holding=True), crew("bait", 10, 9, acted=True), thug, pal, phase="enemy")
    battle.play("Fire at another point", (10, 19.8), 5, 1).obey()
    *_, onwards = (fact for entry in battle.game.log for fact in entry.facts if fact.fact == "move")
    assert ("A 5 hits pal" in battle.story, battle.at("pal")[0] < 10.9, onwards.figure) == (True, True, "thug")
    assert shapely.LineString(onwards.path).distance(shapely.Point(battle.at("pal"))) > 0.95


def test_snap_fire_can_be_taken_at_another_point():
    battle = holding(9).play("Fire at another point", (10, beyond(8))).play(5, 6)
    assert battle.game.state.removed[0].at[1] == pytest.approx(beyond(8), abs=0.05)


def test_an_enemy_whose_attack_is_cut_short_by_an_edit_does_not_move_afterwards():
    battle = lose(duel(thug={"ai": "cautious"}, phase="enemy").play(5), "vex")
    assert (battle["thug"].profile.acted, battle.at("thug")) == (True, (10, beyond(8)))


def test_a_figure_that_ducks_in_its_own_activation_has_acted():
    battle = duel(5.5).move("vex", 10, 10.45).play("vex: casualty")
    battle.game.edit(next(RULES.offers(battle.game.state)).facts)
    assert (battle.ask.movers, battle["vex"].profile.rushed) == (("spare",), False)


def test_after_a_miss_the_enemy_goes_on_and_fires():
    battle = holding(9).play(2).obey()
    assert (battle.at("thug")[1], battle.ask.key) == (pytest.approx(beyond(5), abs=0.01), "fire")


def test_moving_the_miniature_declines_snap_fire_and_the_holder_later_moves_or_fires():
    battle = holding(9).obey().play(1)
    battle.game.edit([Set(figure="lurker", values={"acted": True})], interrupts=True)
    assert battle.play("vex").ask.key == "fire"
    assert battle.move("vex", 12, 5).ask.key == "activation"


def test_an_enemy_that_moves_and_has_no_shot_takes_no_tap():
    battle = duel(28, thug={"ai": "psycho", "weapons": ["hand gun"]}, phase="enemy").obey()
    assert (battle["thug"].profile.acted, battle.ask.figure) == (True, "lurker")


def test_an_overruled_move_picks_its_target_from_where_the_figure_stands():
    battle = Battle(foe("thug", 10, 30, ai="psycho"), crew("vex", 10, 20), crew("bo", 30, 30), phase="enemy")
    assert "at vex" in battle.ask.prompt
    assert "at bo, needing 3+" in battle.move("thug", 26, 30).play("Leave it").ask.prompt


def test_an_open_order_follows_changes_to_the_table():
    battle = Battle(foe("thug", 10, 30, ai="psycho"), crew("vex", 10, 20), crew("bo", 30, 30), phase="enemy")
    ghost = battle.ask.ghosts[0].at
    assert battle.move("thug", 12, 29).ask.ghosts[0].at == ghost
    battle.game.edit([Remove(figure="vex")])
    assert "at bo, needing 5+" in battle.ask.prompt
    battle.obey().game.edit([Move(figure="bo", path=((18, 30, 0),))])
    assert battle.ask.prompt == "thug fires the rifle at bo, needing 3+."


def after_losses(*figures, crew_gear=(), **options):
    enemies = (foe(f"thug-{number}", 5 * number, 35, leader=number == 1) for number in range(1, 5))
    battle = Battle(*CREW, crew("radio", 30, 2, gear=crew_gear), *enemies, **options)
    return lose(battle, *figures).play("End the phase")


def test_morale_failures_are_kept_from_round_to_round():
    battle = after_losses("thug-2", "thug-3").play([2, 3])
    assert (battle.progress.failures["enemy"], battle.progress.round) == (1, 2)
    lose(battle, "thug-4").game.edit([Set(values={"phase": "morale"})], interrupts=True)
    assert (battle.ask.count, battle.play(1).progress.result) == (1, "player")


@pytest.mark.parametrize(
    ("options", "result"), [({}, "draw"), ({"heroic": True}, "player"), ({"enemy_morale": 3}, "enemy")]
)
def test_both_sides_may_flee_at_once(options, result):
    assert after_losses("cy", "di", "thug-2", "thug-3", **options).play([1, 2], [1, 2]).progress.result == result


def test_the_log_says_when_a_communicator_cancels_the_only_morale_die():
    assert "takes no morale test: its communicator" in after_losses("cy", crew_gear=["communicator"]).story


def test_the_enemy_holds_a_shot_that_cannot_hit():
    field = Battlefield.of(lambda: duel(thug={"combat_skill": -5}).game.state)
    plan = run_with_seeded_dice(choose_attack(field, field.combatant("thug")), 0)
    assert (plan.attack, plan.phrase) == (None, "has no shot that can hit")


def test_what_changes_the_number_of_morale_dice():
    assert after_losses("thug-1").ask.count == 1
    assert after_losses("thug-1", leadership=True).ask.count == 2
    radioed = after_losses("cy", "di", crew_gear=["communicator"])
    assert radioed.ask.count == 1
    lose(radioed.play(6), "bo").game.edit([Set(values={"phase": "morale"})], interrupts=True)
    assert radioed.ask.count == 1
    terrified = duel(vex={"weapons": ["cling fire pistol"]}).play("vex", [5, 5], 1, 1, "End the phase")
    assert (terrified.ask.key, terrified.ask.count) == ("morale", 1)


def test_a_side_with_nobody_left_loses_unless_its_last_figure_ducked():
    battle = lose(Battle(crew("vex", 5, 5, stun=1), foe("thug", 5, 30)), "vex")
    assert battle.progress.result == "enemy"
    (offer,) = RULES.offers(battle.game.state)
    battle.game.edit(offer.facts)
    assert (battle.progress.result, battle.at("vex"), battle.stun("vex")) == (None, (5, 5), 0)
    assert list(RULES.offers(lose(battle, "vex").game.state)) == []


def test_a_second_player_commands_the_enemy_under_snap_fire():
    battle = holding(9, opponent="two players")
    assert battle.ask.movers == ("thug", "lurker")
    battle.move("thug", 10, beyond(5)).play("Confirm")
    assert battle.ask.key == "snap fire"
    battle.play(2)
    assert (battle.ask.prompt, battle.at("thug")[1]) == (
        "thug fires the rifle at vex, needing 3+.",
        pytest.approx(beyond(5), abs=0.001),
    )


def test_two_crews_act_by_reactions_and_the_smaller_chooses_its_turn():
    rivals = foe("red", 5, 35, reactions=3), foe("sol", 15, 35, reactions=2), foe("tan", 25, 35, reactions=4)
    battle = Battle(*CREW, *rivals, phase="opening", opponent="two crews").play("Begin")
    order = []
    for choice in (None, "Go first", None, "Go last", None, None):
        order.append(battle.play(*[choice] * bool(choice)).ask.movers)
        battle.play("End the phase")
    assert order == [("tan",), ("red",), ("ace",), ("bo",), ("sol",), ("cy", "di")]
    assert (battle.progress.round, battle.progress.initiative) == (2, "enemy")


def test_a_referee_measures_and_orders_but_resolves_nothing():
    battle = duel(20, thug={"ai": "cautious"}, referee=True, enemy_hit_bonus=1, hit_open=4).move("vex", 13, 5)
    assert battle.story == 'vex moves 3".'
    assert "needing 3+" in battle.play("What next?").ask.prompt
    assert battle.ask.key == "done"
    assert battle.play("Done")["thug"].profile.acted
    assert battle.play("Next round").progress.round == 2


def ended(*fallen, vex=None, **options):
    battle = Battle(crew("vex", 10, 5, **vex or {}), crew("bo", 20, 5), foe("thug", 10, 12, leader=True), **options)
    return lose(battle, *fallen).play("bo", "Casualty")


def test_pay_injuries_and_experience():
    battle = ended("vex").play("Pay", 1, 40, "Accept", 2)
    assert battle.ask.reasons == (
        "Pay: 3 Credits.",
        "vex: head wound, Reactions -0.5, 2 turns in sick bay.",
        "XP: bo 5, vex 1.",
    )


@pytest.mark.parametrize(
    ("case", "answers", "line"),
    [
        ({"more_pay": True}, [4, 90], "Pay: 5 Credits."),
        ({"more_xp": True}, [4, 100], "XP: bo 6, vex 3."),
        ({"less_xp": True}, [4, 90], "XP: bo 4, vex 0."),
        ({"injury_reroll": True}, [4, 3, "Roll again", 90], "vex: knocked out."),
        ({}, [4, 3, "★ Looked worse"], "vex: it looked worse than it was."),
        ({}, [4, 90, "★ Rainy day", 6], "Rainy day fund: 6 Credits."),
        ({"vex": {"gear": ["nano-doc"]}}, [4], "vex: the nano-doc is used up, and there is no injury."),
        ({"vex": {"gear": ["nerve-adjusters"]}}, [4, 77], "vex: knocked out."),
        ({"vex": {"species": "space cat"}}, [4, 10, "Accept"], "vex: dead or crippled, unless this is its first time."),
        (
            {"vex": {"gear": ["nerve-adjusters"]}},
            [4, 30, "Arm wound", "Accept"],
            "vex: arm wound, Combat Skill -0.5, 1 turn in sick bay.",
        ),
        ({"vex": {"species": "space cat"}}, [4, 60, "Accept"], "vex: minor injuries, 2 turns in sick bay."),
        ({"vex": {"species": "droid"}}, [4, 60, "Accept"], "vex: minor injuries, 1 Credit in repairs."),
        ({"vex": {"species": "droid"}}, [4, 90], "XP: bo 5, vex 0."),
        ({"vex": {"species": "super soldier", "kills": 1}}, [4, 90], "XP: bo 5, vex 2."),
    ],
)
def test_what_changes_the_aftermath(case, answers, line):
    assert line in ended("vex", **case).play("Pay", *answers).ask.reasons


def test_a_slave_collar_takes_a_captive():
    assert "thug joins the crew" in ended(vex={"gear": ["slave collar"]}).play("Pay", 4, "thug").ask.reasons[-1]
