"""The house AI's orders, step by step."""

import pytest

from engine.fubar.ai.planning import orders_for
from engine.table.records import InputError
from tests.support.fubar_battle import RULES, Battle, loner, order, squad, vehicle
from tests.support.squad_battle import field_of
from tests.support.tables import box, piece

BLUE, RED = squad("blue", 10, 5, 4), squad("red", 10, 25, 4)
FAR_RED = squad("red", 10, 44, 4)
SCREEN = piece("block", box(0, 10, 48, 11), height=4)


def wall(y):
    return piece("linear", box(6, y, 19, y + 0.3))


def ends(given):
    return [move.path[-1] for move in given.moves]


def marker(x, y):
    return [{"id": f"marker {x}", "at": (x, y)}]


def orders_in(battle, unit="red"):
    return orders_for(battle.game.state, battle[unit])


def test_it_tries_the_unit_that_is_likeliest_to_activate_and_then_the_nearest():
    green, elite = squad("red-green", 10, 20, 3, level="green"), squad("red-elite", 30, 40, 3, level="elite")
    assert order(BLUE, green, elite, actor=None).actor == "red-elite"
    assert order(BLUE, squad("red-far", 30, 40, 3), RED, actor=None).actor == "red"
    with pytest.raises(InputError, match="no enemy unit is left"):
        order(BLUE, RED, actor=None, units={"red": {"acted": True}})


def test_a_shaken_unit_hides_or_runs():
    shaken = [each | {"suppressed": number < 2} for number, each in enumerate(RED)]
    hides, runs = order(BLUE, shaken, piece("area", box(5, 28, 20, 33))), order(BLUE, shaken)
    assert (hides.action, all(y >= 28 for _, y in ends(hides))) == ("hide", True)
    assert (runs.action, min(y for _, y in ends(runs)) > 33) == ("none", True)


@pytest.mark.parametrize(
    ("fields", "action"),
    [({"skills": "swordsman"}, "melee"), ({}, "fire"), ({"skills": "swordsman", "first": {"weapons": "hmg"}}, "fire")],
)
def test_it_charges_at_good_odds_and_never_with_a_crew_served_weapon(fields, action):
    assert order(BLUE, squad("red", 10, 13, 4, **fields)).action == action


def test_in_cover_with_a_shot_it_aims_and_fires():
    given = order(BLUE, RED, wall(24))
    assert (given.summary, given.moves, given.weapon) == ("red aims and fires at blue.", (), "Infantry rifle")


def test_in_the_open_it_moves_to_cover_that_keeps_a_shot():
    wood = piece("area", box(5, 26.5, 20, 33))
    given = order(BLUE, RED, wood)
    after = [each | {"at": end} for each, end in zip(RED, ends(given), strict=True)]
    assert (given.action, RULES.measure(field_of(BLUE, after, wood), "blue", "red", None).cover) == ("fire", True)


def test_it_moves_into_range_and_fires():
    given = order(BLUE, squad("red", 10, 33, 4))
    assert (given.action, max(move.cost for move in given.moves) <= 6) == ("fire", True)


def test_on_an_objective_with_no_shot_it_watches():
    assert order(BLUE, RED, SCREEN, objectives=marker(12, 26)).summary == "red aims and goes On Guard."


def test_it_advances_with_two_moves_when_that_is_safe_and_otherwise_sneaks():
    pistols, guns = squad("red", 10, 36, 4, weapons="pistol"), squad("blue", 10, 5, 4, weapons="lmg")
    unseen, seen = (
        order(guns, pistols, SCREEN, objectives=marker(12, 20)),
        order(guns, pistols, objectives=marker(12, 20)),
    )
    assert (unseen.action, max(move.cost for move in unseen.moves) > 11, seen.action) == ("none", True, "sneak")


def test_its_squads_keep_cohesion_and_go_for_different_objectives():
    things = BLUE, FAR_RED, squad("red-b", 18, 44, 4), SCREEN
    first, second = (
        order(*things, actor=each, objectives=marker(16, 30) + marker(40, 35)) for each in ("red", "red-b")
    )
    assert min(x for x, _ in ends(second)) > 25 > max(x for x, _ in ends(first))
    moved = [each | {"at": end} for each, end in zip(FAR_RED, ends(first), strict=True)]
    assert not (battle := Battle(BLUE, moved)).field.strays(battle["red"])


def test_as_time_runs_out_it_leaves_a_good_position_for_its_objective():
    early, late = (Battle(BLUE, RED, wall(24), objectives=marker(26, 25), progress={"round": each}) for each in (1, 6))
    assert (orders_in(early).actions, orders_in(late).actions) == (("aim", "shoot"), ("move", "move"))


def test_it_fires_where_it_does_most_and_sends_a_rocket_at_armour():
    armoured, bare = squad("blue", 10, 12, 4, save=3), squad("blue-bare", 20, 8, 4)
    assert order(armoured, bare, RED, wall(24)).target == "blue-bare"
    battle = Battle(bare, vehicle("blue-tank", 4, 10), squad("red", 10, 25, 4, first={"weapons": "rpg"}), wall(24))
    assert dict(orders_in(battle).weapon_targets) == {("red1", 0): "blue-tank"}


def test_it_does_not_fire_into_a_close_combat():
    assert order(loner("blue", 10, 10), loner("red-b", 10.99, 10), RED, wall(24)).action != "fire"


def test_a_vehicle_stands_to_fire_or_moves_at_half_speed_for_a_shot_or_else_at_full_speed():
    near, middle, far = (order(BLUE, vehicle("red", 12, y, weapons="smg"), size=(48, 60)) for y in (20, 28, 55))
    assert (near.action, near.moves) == ("fire", ())
    assert (middle.action, middle.moves[0].cost <= 7) == ("fire", True)
    assert (far.action, far.moves[0].cost > 13, far.moves[0].heading) == ("none", True, 180)


def test_a_commander_pushes_a_unit_with_a_good_shot_and_rallies_one_that_runs():
    things, boss = (BLUE, RED, loner("red-boss", 30, 40)), {"red-boss": {"type": "individual"}}
    assert order(*things, actor="red-boss", units=boss).summary == "red-boss pushes red."
    assert order(*things, actor="red-boss", units=boss | {"red": {"retreating": True}}).action == "rally"


def test_in_solo_play_it_reacts_and_takes_its_own_decisions():
    battle = Battle(BLUE, RED, units={"red": {"on_guard": True}}, opponent="solo").activate("blue")
    battle.routine = lambda faces: {}
    assert battle.move("blue1", 10, 9).pick("Done").roll().dice("hit") == 4


def test_a_second_roll_is_a_charge_at_good_odds_and_otherwise_on_guard():
    second = {"red": {"actions": 1, "is_a_second_roll": True}}
    assert [order(BLUE, squad("red", 10, y, 4, skills="swordsman"), units=second).action for y in (10, 14)] == [
        "melee",
        "guard",
    ]


def test_the_simple_ai_walks_at_the_nearest_enemy_and_shoots_when_it_can():
    near, far = (order(BLUE, each, wall(24), enemy_style="simple") for each in (RED, FAR_RED))
    assert (near.action, max(y for _, y in ends(near)) < 22, far.action, max(y for _, y in ends(far)) < 34) == (
        "fire",
        True,
        "none",
        True,
    )


def test_the_preview_and_what_if_change_nothing_and_give_the_odds():
    table = field_of(BLUE, RED, wall(24))
    assert RULES.preview(table).lines == ("red aims and fires at blue.",)
    lines = RULES.what_if(table, "blue1", (10, 10, 0)).lines
    assert lines[1:] == (
        "It could fire at red with Infantry rifle. "
        "Roll 4 dice for 6+. 52% chance that a hit gets through, 1% of a casualty.",
        "red could fire at it with Infantry rifle. "
        "Roll 4 dice for 4+. 94% chance that a hit gets through, 6% of a casualty.",
    )


def test_a_squad_that_could_only_shuffle_closer_holds_still():
    given = order(BLUE, squad("red", 10, 22.3, 4), piece("block", box(0, 20, 48, 21), height=6))
    assert (given.moves, given.reasons[-1]) == ((), "It can make no real progress.")
