"""Moves on foot and by vehicle, transports and gun crews."""

import pytest

from tests.support.squad_battle import loner, squad
from tests.support.tables import box, opening, piece
from tests.support.tactics_battle import Battle, measure, vehicle

WALL = piece("linear", box(0, 7, 48, 7.3), id="wall", height=0.5)
WOOD = piece("area", box(0, 8, 48, 20), id="wood")
ROOF = piece("block", box(0, 6, 48, 12), id="roof", height=4)


def trying(blue, to, *things, **options):
    battle = Battle(blue, loner("red", 30, 22), *things, **options).activate("blue").move(blue[0]["id"], *to)
    return battle.ask.trying[0].cost, " ".join(battle.ask.warnings), battle.labels


@pytest.mark.parametrize(
    ("thing", "y", "cost"),
    [
        (WALL, 8.5, 5.5),
        (piece("block", box(0, 6, 48, 12), height=1.5), 7, 4),
        (piece("individual", box(9, 6, 11, 7)), 8.5, 3.5),
        (piece("interior", box(0.1, 7, 47, 12), openings=[opening("door", (9, 7), (11, 7))]), 8, 4),
        (piece("interior", box(0.1, 7, 47, 12), openings=[opening("window", (9, 7), (11, 7))]), 8, 5),
    ],
)
def test_what_terrain_costs(thing, y, cost):
    assert trying(loner("blue", 10, 5), (10, y, thing.get("height", 0) * (thing["kind"] == "block")), thing)[
        0
    ] == pytest.approx(cost, abs=0.02)


def test_a_figure_passes_through_its_own_squad_and_round_any_other():
    mate, stranger = squad("blue", 10, 7)[0] | {"id": "blue2"}, loner("blue-b", 10, 7)
    assert trying([*squad("blue", 10, 5), mate], (10, 8.6))[0] == 3.6
    assert trying(loner("blue", 10, 5), (10, 8.6), stranger)[0] > 4


def test_a_dash_leaves_no_action_and_gains_nothing_in_a_wood():
    assert trying(loner("blue", 10, 5), (10, 11))[1:] == ("", ["Dash", "What would the AI do?"])
    assert 'can go 4" that way' in trying(loner("blue", 10, 5), (10, 11), WOOD)[1]


def test_a_tall_climb_takes_the_activation_and_a_ladder_goes_higher():
    def climb(height, **fields):
        return trying(loner("blue", 10, 5.4), (10, 6.6, height), ROOF | {"height": height} | fields)

    assert (climb(4)[1], [each for each in climb(4)[2] if each.startswith("Fire")]) == ("", [])
    assert (climb(5.5)[1], climb(5.5, ladders=[[10, 6]])[1]) == ('blue can climb 4".', "")


def test_a_long_drop_is_a_hit():
    battle = Battle(loner("blue", 10, 7, elevation=6), ROOF | {"height": 6}).act("blue", "done", {"blue": (10, 5.2)})
    assert 'blue drops 6". Damage, needing 1+' in battle.story


def test_untagged_figures_keep_up_with_their_sergeant_and_can_be_dragged():
    battle = Battle(squad("blue", 10, 5, 4, first={"miniature": "tagged"})).activate("blue").move("blue1", 10, 8.5)
    battle.move("blue4", 14.4, 8).pick("done")
    assert battle.at("blue4") == (14.4, 8)
    assert (
        len(battle.field.clusters(battle["blue"])),
        min(battle.at(each)[1] for each in battle.left("blue")) > 7.5,
    ) == (1, True)


def test_broken_coherency_is_drawn():
    battle = Battle(squad("blue", 10, 5, 2, miniature="tagged")).activate("blue").move("blue1", 10, 9)
    assert (battle.ask.warnings, battle.ask.marks[1].label) == (
        ("The unit is not Coherent yet: its figures are too far apart.",),
        "too far apart",
    )


def test_cavalry_keep_out_of_woods_and_dismount_for_their_move():
    riders = loner("blue", 10, 5, abilities=["cavalry"])
    assert "no route" in trying(riders, (10, 9), WOOD)[1]
    battle = Battle(riders, WOOD).activate("blue").pick("Dismount").move("blue", 10, 7.5)
    assert (battle.labels[0], battle.profile("blue").abilities) == ("Dash", ())


@pytest.mark.parametrize(
    ("to", "cost", "warning"),
    [
        ((10, 18, 0, 0), 8, ""),
        ((10, 7, 0, 0), 6, ""),
        ((14, 13, 0, 270), 7, ""),
        ((14, 13, 0, 0), 5, "1 turn"),
        ((10, 13, 0, 135), 3, "1 turn"),
        ((10, 4, 0, 0), 12, 'can go 8" that way'),
        ((10, 27, 0, 0), 17, 'can go 16"'),
    ],
)
def test_a_vehicle_pivots_once_and_pays_double_in_reverse(to, cost, warning):
    spent, said, _ = trying(vehicle("blue", 10, 10), to)
    assert (spent, bool(said), warning in said) == (cost, bool(warning), True)


def test_a_light_vehicle_turns_twice_and_a_full_move_denies_combat_skill():
    bike = vehicle("blue", 10, 5, "Nomad bike")
    assert trying(bike, (14, 8, 0, 0))[:2] == (5, "")
    battle = Battle(bike, loner("red", 10, 30)).act("blue", "done", {"blue": (10, 17)})
    assert battle.fire("red").needs("hit") == [5]


@pytest.mark.parametrize(
    ("kind", "halts"),
    [
        ("Armored car", [True, True, True, True]),
        ("APC", [False, True, True, False]),
        ("Light walker", [False, False, False, True]),
        ("Grav APC", [False] * 4),
    ],
)
def test_terrain_by_drive(kind, halts):
    things = WALL, WALL | {"height": 1}, WOOD, piece("individual", box(9.5, 7, 10.5, 8))
    assert ["would halt" in trying(vehicle("blue", 10, 4.5, kind), (10, 9.5), each)[1] for each in things] == halts


def test_the_player_can_open_a_piece_to_vehicles():
    battle = Battle(vehicle("blue", 10, 4.5), WOOD).submit("going", open=["wood"])
    assert battle.activate("blue").move("blue", 10, 10).ask.warnings == ()


def test_tracks_crush_scatter_and_push_infantry_aside_and_a_drifter_hovers():
    battle = Battle(vehicle("blue", 10, 4), piece("individual", box(9.5, 7, 10.5, 8)), loner("red", 10.2, 11))
    battle.act("blue", "done", {"blue": (10, 11)})
    assert (battle.terrain, battle.at("red")[0] > 11.4) == ([], True)
    battle = Battle(vehicle("blue", 10, 3, "Grav APC"), ROOF).act("blue", "done", {"blue": (10, 9)})
    assert battle["blue"].lead.figure.elevation == 5


@pytest.mark.parametrize(
    ("mount", "bearing"),
    [
        ("front", [True, False, False, False]),
        ("arm", [True, True, False, False]),
        ("sidecar", [True, True, True, False]),
        ("turret", [True] * 4),
    ],
)
def test_arcs(mount, bearing):
    gun = vehicle("blue", 20, 10, weapons=[f"Light machine gun ({mount})"])
    assert [measure(gun, loner("red", 20 + x, 20)).to_hit is not None for x in (4, 9, 20, -11)] == bearing


def test_a_tank_fires_every_gun_but_its_coaxial_and_on_overwatch_only_one():
    def guns(battle):
        return [count for key, count, _ in battle.asked if key == "hit"]

    things = vehicle("blue", 10, 5), squad("red", 9, 20, 5, weapons=[])
    assert len(guns(Battle(*things).fire())) == 2
    battle = Battle(*things).act("blue", "Overwatch").act("red", "done", {"red1": (9, 18)}).pick("Fire").roll()
    assert len(guns(battle)) == 1


def gun_at(target, **fields):
    return Battle(squad("blue", 10, 5, 3, weapons=[], first={"weapons": ["Laser cannon"]}, **fields), target)


def test_critical_hits_go_on_while_sixes_do_and_a_wreck_stays():
    battle = gun_at(vehicle("red", 10, 20)).fire(hit=6, damage=[6, 4, 1], critical=[6, 6, 4])
    assert battle.profile("red").kill_points == 1
    assert battle.fire(hit=6, damage=4).terrain == ["wreck"]


def test_a_hit_on_the_tracks_costs_one_kill_point_and_immobilises():
    battle = (
        gun_at(vehicle("red", 10, 20)).activate("blue").pick("Aim at the tracks").pick("Fire").roll(hit=6, damage=6)
    )
    assert (battle.profile("red").kill_points, 'can go 0"' in battle.activate("red").ask.hint) == (5, True)


@pytest.mark.parametrize(("kind", "needs"), [("Light tank", 3), ("Heavy walker", 4)])
def test_from_above_all_but_walkers_have_a_weak_roof(kind, needs):
    assert gun_at(vehicle("red", 10, 20, kind), elevation=3).fire(hit=6).needs("damage") == [needs] * 3


@pytest.mark.parametrize(("kind", "needs"), [("APC", 3), ("Grav APC", 5), ("Nomad bike", 2)])
def test_infantry_strike_a_vehicle_once(kind, needs):
    battle = Battle(loner("blue", 10, 5, weapons=["Jinx grenade"]), vehicle("red", 10, 10, kind)).act(
        "blue", "Assault", assault=6
    )
    assert (battle.needs("assault"), len(battle.needs("damage"))) == ([needs], 1)


def aboard():
    battle = Battle(
        vehicle("blue-apc", 10, 10, "APC", kill_points=1),
        squad("blue", 7, 7, 3, saves=[6]),
        squad("red", 10, 25, 3, first={"weapons": ["Laser cannon"]}),
    )
    return battle.act("blue", "Board", {"blue1": (9.5, 7.4)})


def test_passengers_ride_and_get_out_behind():
    battle = aboard().act("blue-apc", "done", {"blue-apc": (10, 17)}).activate("blue").pick("Get out").roll()
    assert (battle.ask.key, battle.field.apart(battle["blue"], battle["blue-apc"]) < 0.6) == ("activation", True)
    assert battle["blue"].centre[1] < 15.5


def test_passengers_of_a_wreck_are_lost_on_5_unless_they_save():
    battle = aboard().fire("red", hit=6, damage=4, bail_out=[4, 5, 6], save=[6, 1])
    assert (battle.left("blue"), battle["blue"].suppression) == (["blue1", "blue2"], 2)


def test_a_squad_and_its_transport_act_together():
    battle = Battle(
        vehicle("blue-apc", 10, 10, "APC"),
        squad("blue", 7, 6, 3),
        units={"blue": {"transport": "blue-apc"}},
        spares=False,
        progress={"reinforcements": "limited"},
    )
    assert battle.pick("unit:blue").pick("done").ask.prompt.startswith("blue-apc:")


@pytest.mark.parametrize(("die", "side"), [(5, "enemy"), (6, "player")])
def test_a_crew_on_foot_takes_an_enemy_vehicle_on_6(die, side):
    battle = Battle(vehicle("blue", 10, 10, "APC"), vehicle("red", 10, 4, "APC"), units={"red": {"crewless": True}})
    battle.act("blue", "The crew gets out").act("blue crew", "Take over red", {"blue crew 1": (10, 6.9)}, test=die)
    assert (battle["red"].side, battle["blue"].markers.crewless) == (side, True)


def test_a_gun_moves_an_inch_for_each_of_its_crew_or_else_fires():
    battle = gun_at(loner("red", 10, 20)).activate("blue").move("blue1", 10, 8)
    assert (battle.ask.warnings, battle.labels[0]) == ((), "Done")
    assert 'can go 3"' in battle.move("blue1", 10, 9).ask.warnings[0]


def test_a_gun_outlasts_its_crew_and_another_crew_can_take_it_over():
    other = squad("blue-b", 7, 2, 2, first={"weapons": ["Infantry mortar"]})
    battle = Battle(squad("blue", 10, 5, 2, first={"weapons": ["Laser cannon"]}), other, loner("red", 10, 12))
    assert battle.fire("red", hit=6, damage=6).left("blue") == ["blue1"]
    assert battle.fire("red", hit=6, damage=6).terrain == ["laser cannon"]
    battle.act("blue-b", "Detach").act("blue-b hand", "Take over", {"blue-b2": (9.5, 4)})
    assert (battle.terrain, battle.profile("blue-b2").weapons[0]) == ([], "Laser cannon")


def test_the_gun_does_not_fire_once_any_of_its_crew_has_moved():
    assert gun_at(loner("red", 10, 20)).activate("blue").move("blue3", 13, 4).labels[0] == "Done"


def test_a_gunner_can_die_of_a_jump_that_his_heir_has_also_made():
    battle = Battle(squad("blue", 10, 7, 2, elevation=9, first={"weapons": ["Flak gun"]}), ROOF | {"height": 9})
    assert len(battle.act("blue", "done", {"blue1": (10, 5.2), "blue2": (11.5, 5.2)}).left("blue")) <= 1


def test_the_item_rides_with_its_carrier():
    item = {"id": "item", "at": [9.5, 7.4], "carrier": "blue", "item": True}
    battle = Battle(vehicle("blue-apc", 10, 10, "APC"), loner("blue", 9.5, 7.4), objectives=[item]).act("blue", "Board")
    battle.act("blue-apc", "done", {"blue-apc": (10, 17)}).activate("blue").pick("Get out").roll()
    assert [(each.carrier, each.at[1] > 14) for each in battle.field.table.objectives] == [("blue", True)]


def test_a_move_into_contact_is_an_assault():
    battle = Battle(loner("blue", 10, 5), loner("red", 10, 9)).activate("blue").move("blue", 10, 8.01)
    assert (battle.labels[0], battle.ask.warnings, "Fire at red" in battle.labels) == ("Assault red", (), False)


@pytest.mark.parametrize(("straggler", "may_board"), [(14, True), (30, False)])
def test_a_squad_boards_only_if_all_of_it_can_reach(straggler, may_board):
    troops = squad("blue", 11.6, 5, 2)
    troops[1]["at"] = [straggler, 5]
    assert ("Board blue-apc" in Battle(troops, vehicle("blue-apc", 10, 5, "APC")).offered("blue")) == may_board


@pytest.mark.parametrize(("kind", "is_blocked"), [("APC", True), ("Grav APC", False)])
def test_a_drifter_passes_over_another_vehicle(kind, is_blocked):
    battle = Battle(vehicle("blue", 10, 3, kind), vehicle("blue-b", 10, 7, heading=90))
    assert any("blue-b" in each for each in battle.activate("blue").move("blue", 10, 11).ask.warnings) == is_blocked
