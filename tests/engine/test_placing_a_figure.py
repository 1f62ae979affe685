"""Trying a place or moving to it, in each game: obstacles, the weapons that What if names, and exact distances."""

import pytest
import shapely

from engine.five_parsecs.turns.movement import reach_areas
from engine.table.resting import resting_place, why_shifted
from tests.support import fubar_battle, squad_battle, tactics_battle
from tests.support.five_parsecs_battle import RULES, duel
from tests.support.tables import box, crew, footprint, piece, table_of

WALL = piece("linear", box(6, 7, 14, 7.3), name="low wall", height=0.75)
TREE = piece("individual", box(9.6, 6.8, 10.4, 7.6), name="tree")
WALKWAY = piece("block", box(9, 4, 11, 10), elevation=2.8, height=0.2)
ON_THE_WALL = "cannot stop on the low wall, so it is placed beside it, where shown."
SQUAD_GAMES = pytest.mark.parametrize("game", [tactics_battle, fubar_battle], ids=["tactics", "fubar"])


@pytest.mark.parametrize(("start", "put", "rests"), [(5, 7.28, 6.5), (10, 7.02, 7.8), (5, 7.6, 7.8)])
def test_a_figure_put_on_a_wall_stays_on_its_own_side_and_one_put_against_it_crosses(start, put, rests):
    table = table_of(WALL, crew("vex", 10, start))
    assert resting_place(table, table.figure("vex"), (10, put)) == pytest.approx((10, rests, 0), abs=0.1)


def test_a_walkway_over_a_wall_can_be_stood_on():
    table = table_of(WALL, WALKWAY, crew("vex", 10, 5, elevation=3))
    place = resting_place(table, table.figure("vex"), (10, 7.2), 3)
    assert (place, why_shifted(table, table.figure("vex"), (10, 7.2), place)) == ((10, 7.2, 3), ())


@pytest.mark.parametrize("obstacle", [WALL, TREE])
def test_a_move_onto_an_obstacle_is_flagged_until_another_place_is_tried(obstacle):
    battle = duel(8, obstacle).move("vex", 10, 7.25)
    assert battle.ask.warnings == (
        f"vex cannot stop on the {obstacle['name']}, so it is placed beside it, where shown.",
    )
    assert not footprint(battle.game.shown.table.figure("vex")).intersects(shapely.Polygon(obstacle["outline"]))
    assert battle.move("vex", 10, 6.6).ask.warnings == ()


def test_a_referee_is_told_of_a_move_onto_a_wall():
    assert duel(8, WALL, referee=True).move("vex", 10, 7.25).story.startswith(f"vex {ON_THE_WALL}")


@SQUAD_GAMES
def test_a_troopers_move_onto_a_wall_is_flagged(game):
    battle = game.Battle(squad_battle.loner("blue", 10, 5), WALL).activate("blue").move("blue", 10, 7.25)
    assert battle.ask.warnings == (f"blue {ON_THE_WALL}",)
    assert battle.game.shown.table.figure("blue").at[1] < 7


def test_the_shaded_reach_leaves_out_a_wall_but_not_the_ground_beyond():
    battle = duel(8, WALL)
    for area in reach_areas(battle.field, battle["vex"], 5):
        rings = [shapely.Polygon(ring) for ring in area.rings]
        is_shaded = [sum(ring.contains(shapely.Point(10, y)) for ring in rings) % 2 for y in (6.5, 7.15, 7.9)]
        assert is_shaded == [1, 0, 1]


def test_what_if_gives_the_gun_that_would_be_fired_and_names_grenades_apart():
    table = duel(5, vex={"weapons": ["blast rifle", "frakk grenades"]}).game.state.table
    _, gun, grenades, reply = RULES.what_if(table, "vex", (10, 5, 0)).lines
    assert gun == "It hits thug on 3+ with the blast rifle: 67% hit, 56% casualty."
    assert grenades.startswith("It hits thug on 4+ with the frakk grenades (limited supply): 75% hit")
    assert reply.startswith("thug hits it on 3+ with the rifle:")


def test_what_if_names_a_tactics_weapon_of_limited_supply():
    table = squad_battle.field_of(
        squad_battle.loner("blue", 10, 5, weapons=["Flame projector"]), squad_battle.loner("red", 10, 10)
    )
    assert (
        "at red with Flame projector (limited supply),"
        in tactics_battle.RULES.what_if(table, "blue", (10, 6, 0)).lines[1]
    )


@pytest.mark.parametrize(("x", "is_a_move"), [(10.3, False), (10.31, True)])
def test_a_shift_of_exactly_three_tenths_of_an_inch_is_no_move_in_any_game(x, is_a_move):
    squads = (
        game.Battle(squad_battle.loner("blue", 10, 5)).activate("blue") for game in (tactics_battle, fubar_battle)
    )
    battles = [duel().move("vex", x, 5), *(each.move("blue", x, 5) for each in squads)]
    assert [bool(each.ask.trying) for each in battles] == [is_a_move] * 3
