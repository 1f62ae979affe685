"""The solo opponent: its focus, where it puts a squad, and how it handles vehicles."""

import math

import pytest
import shapely

from engine.play.dice import run_with_seeded_dice
from engine.play.facts import Move
from engine.play.state import State
from engine.tactics.battlefield import Battlefield
from tests.support.squad_battle import field_of, loner, squad
from tests.support.tables import box, footprint, piece, random_table
from tests.support.tactics_battle import RULES, Battle, order, vehicle

BLUE = squad("blue", 10, 5, 2)
GUNNER = {"weapons": ["Light machine gun"]}


def ends(decision):
    return {move.figure: move.path[-1] for move in decision.moves}


def after(table, decision):
    moves = (
        Move(figure=each.figure, path=((*each.path[-1], each.heights[-1]),), heading=each.heading)
        for each in decision.moves
    )
    return Battlefield(State(table).after(moves).table)


def test_a_squad_takes_cover_within_reach_and_keeps_its_shots():
    things = BLUE, squad("red", 8, 22, 5, first=GUNNER), piece("linear", box(6, 16, 16, 16.3))
    decision = order(*things)
    field = after(field_of(*things), decision)
    views = [field.sighting(field.combatant("blue1"), each) for each in field.get("red").combatants]
    assert (decision.action, [(each.sight, each.cover) for each in views]) == ("fire", [(True, True)] * 5)


def test_the_only_cover_goes_to_the_support_weapon():
    red = squad("red", 8.5, 20, 3)
    red[2] |= GUNNER
    things = loner("blue", 10, 5), red, piece("area", box(9.7, 17.7, 10.3, 18.3))
    field = after(field_of(*things), order(*things))
    assert field.sighting(field.combatant("blue"), field.combatant("red3")).cover


def test_a_squad_in_cover_with_a_shot_stays_put():
    assert order(BLUE, squad("red", 9, 20, 3), piece("area", box(7, 19.5, 14, 24))).moves == ()


def test_the_ai_roll_decides_between_cover_and_more_shots():
    red = squad("red", 10, 27, 2, weapons=["Blaster"], first={"weapons": ["Military rifle"]})
    things = loner("blue", 10, 5), red, piece("area", box(2, 26.5, 20, 32))
    decisions = [order(*things, seed=seed) for seed in range(6)]
    assert {(bool(each.moves), "yes" in " ".join(each.reasons)) for each in decisions} == {(True, True), (False, False)}


def test_a_pinned_squad_rolls_to_fire_only_at_an_enemy_within_12():
    def actions(y):
        things = BLUE, squad("red", 10, y, 2), piece("area", box(5, y - 0.7, 15, y + 3))
        return {order(*things, units={"red": {"suppression": 2}}, seed=seed).action for seed in range(6)}

    assert (actions(15), actions(20)) == ({"fire", "regroup"}, {"regroup"})


def test_it_goes_round_a_wall_that_it_cannot_cross():
    decision = order(
        squad("blue", 20, 2, weapons=[]), loner("red", 20, 36), piece("linear", box(4, 33, 24, 33.3), height=3)
    )
    assert ends(decision)["red"][0] >= 24


def test_it_passes_over_a_held_objective_only_by_the_option():
    things = squad("red", 20, 40, 2), loner("red-b", 14, 40), squad("blue", 20, 1, weapons=[])
    goals = [{"id": "west", "at": [13, 40]}, {"id": "east", "at": [34, 40]}]
    assert [ends(order(*things, objectives=goals, spread_out=each))["red1"][0] > 20 for each in (False, True)] == [
        False,
        True,
    ]


def test_a_melee_unit_assaults_what_bars_its_way_to_an_objective():
    decision = order(squad("red", 10, 10, 3, species="Swarm"), BLUE, objectives=[{"id": "goal", "at": [10, 1]}])
    assert (decision.action, decision.target) == ("melee", "blue")


def test_a_tank_backs_away_with_its_front_to_the_target():
    decision = order(vehicle("red", 10, 25), vehicle("blue", 10, 5, "APC"))
    assert (decision.action, ends(decision)["red"], decision.moves[0].heading) == ("fire", (10, 29), 180)


def test_a_vehicle_turns_to_bring_a_fixed_gun_to_bear():
    decision = order(vehicle("red", 10, 25, "Scouter", heading=90), BLUE)
    assert (decision.action, abs(decision.moves[0].heading - 180) <= 30) == ("fire", True)


@pytest.mark.parametrize(
    ("friends", "units", "goes_near"),
    [([], {}, False), ([squad("red-b", 14, 40)], {}, True), ([], {"red": {"was_idle": True}}, True)],
)
def test_a_vehicle_nears_terrain_only_with_an_escort_or_after_an_idle_round(friends, units, goes_near):
    things = vehicle("red", 10, 42, weapons=["Flame projector"]), BLUE, piece("area", box(0, 28, 48, 32)), *friends
    assert (ends(order(*things, units=units)).get("red", (10, 42))[1] < 39.9) == goes_near


def test_a_transport_keeps_behind_its_squad():
    x, y = ends(
        order(vehicle("red", 10, 42, "APC"), squad("red-b", 10, 30, 3), BLUE, units={"red-b": {"transport": "red"}})
    )["red"]
    assert (y > 30, math.dist((x, y), (11.5, 30)) <= 6) == (True, True)


def test_a_transport_carries_its_squad_to_within_15_and_lets_it_out():
    riders = {"away": "aboard", "transport": "red", "waiting": squad("red-b", 1, 1, 3)}
    battle = Battle(
        vehicle("red", 10, 34, "APC"),
        BLUE,
        units={"red-b": riders},
        opponent="solo",
        progress={"side": "enemy", "has_a_free_pick": True},
    )
    battle.roll()
    assert (
        battle.field.apart(battle["red"], battle["blue"]) <= 15,
        battle["red-b"].markers.away,
        battle["red-b"].has_acted,
    ) == (True, None, True)


def ordered(**options):
    return Battle(
        squad("red", 10, 40, 3),
        squad("blue", 10, 2, weapons=[]),
        opponent="solo",
        progress={"side": "enemy"},
        spares=False,
        **options,
    )


def test_an_order_is_ghosts_or_one_zone_and_an_arrow():
    battle = ordered()
    assert sum(each.shape == "ghost" for each in battle.ask.marks) == 3
    assert [each.role for each in battle.pick("Show one zone").ask.marks] == ["ghost", "arrow"]


def test_in_a_zone_the_squad_stays_where_it_was_put_and_the_untagged_keep_up():
    battle = ordered(orders="zone").move("red1", 12, 35)
    assert battle.ask.key == "order"
    battle.pick("arrived")
    assert (battle.at("red1"), len(battle.field.clusters(battle["red"]))) == ((12, 35), 1)


def test_an_order_is_legal_and_coherent_on_any_table(seed):
    table = random_table(seed, figures=2, size=30)
    battle = Battle(*(each.as_json() for each in table.terrain), size=(30, 30), spares=False, opponent="solo")
    battle.submit("add-unit", unit="Storm squad", side="player").submit("add-unit", side="enemy")
    table = battle.game.state.table
    for unit in ("Red infantry", "Blue storm"):
        decision = run_with_seeded_dice(RULES.order(table, unit), seed)
        field = after(table, decision)
        bases = [footprint(each) for each in field.table.figures]
        assert all(move.cost <= 6 for move in decision.moves)
        assert len(field.clusters(field.get(unit))) == 1
        assert shapely.union_all(bases).area == pytest.approx(sum(each.area for each in bases))


def test_beasts_leave_a_search_to_others():
    marker = {"id": "search", "at": [10, 20], "unsearched": True}
    assert ends(order(squad("red", 10, 20, species="Swarm"), BLUE, objectives=[marker]))["red1"][1] < 13


def test_a_sniper_obeys_an_order_to_move():
    def moves(**markers):
        sniper = loner("red", 10, 40, weapons=["Sniper rifle"])
        return bool(order(sniper, loner("blue", 10, 20), units={"red": markers}).moves)

    assert (moves(), moves(orders="go", goal=[30, 40])) == (False, True)


@pytest.mark.parametrize(("is_difficult", "inches"), [(False, 6), (True, 4)])
def test_a_road_does_not_stop_a_dash(is_difficult, inches):
    road = piece("field", box(8, 20, 12, 48), difficult=is_difficult)
    (move,) = order(loner("blue", 10, 2), loner("red", 10, 45), road).moves
    assert math.dist(move.path[0], move.path[-1]) == pytest.approx(inches, abs=0.25)


def test_a_squad_that_could_only_shuffle_closer_holds_still():
    decision = order(BLUE, squad("red", 8, 22.5, 3), piece("block", box(0, 20, 48, 21), height=6))
    assert (decision.moves, decision.summary) == ((), "red holds its position.")


def test_cover_that_is_a_step_away_is_taken():
    mire = piece("field", box(0, 21.7, 48, 30), impassable=True)
    things = loner("blue", 10, 5), loner("red", 10, 20), piece("area", box(9, 20.7, 11, 21.7)), mire
    decision = order(*things)
    field = after(field_of(*things), decision)
    assert field.sighting(field.combatant("blue"), field.combatant("red")).cover
    assert decision.moves[0].cost < 1.5
