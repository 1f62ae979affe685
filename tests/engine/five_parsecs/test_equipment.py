"""Each item, odd-ball character and option changes something."""

import math

import pytest

from engine.play.facts import Move
from tests.support.five_parsecs_battle import RULES, Battle, beyond, duel
from tests.support.tables import box, crew, foe, piece

WALL = piece("linear", box(0, 10, 30, 10.2))


def gear(*names, **fields):
    return {"gear": list(names), **fields}


def needs(battle, firer="vex", target="thug"):
    return RULES.measure(battle.game.state.table, firer, target, None).to_hit


@pytest.mark.parametrize(
    ("vex", "changes"),
    [
        (gear("frag vest"), {"Toughness": "4"}),
        (gear("combat armor"), {"Toughness": "4", "Reactions": "2"}),
        (gear("Combat Armour"), {"Toughness": "4", "Reactions": "2"}),
        (gear("body wire"), {"Reactions": "2"}),
        (gear("flex-armor"), {"Toughness": "4"}),
        (gear("flex-armor", on_the_move=True), {}),
        (gear("neural implants"), {"Speed": '3"'}),
        ({"species": "droid", "toughness": 3.5}, {"Toughness": "4", "Reactions": "2"}),
        ({"species": "blue alien"}, {"Speed": '5"'}),
        ({"species": "alien warrior", "combat_skill": 0.5}, {"Combat Skill": "+1"}),
        ({"species": "space brute"}, {"Toughness": "4"}),
        ({"species": "sapient insect", "speed": 4.5}, {"Speed": '5"'}),
        ({"species": "space cat"}, {"Speed": '5"'}),
        ({"species": "super soldier"}, {"Reactions": "2"}),
        ({"speed": 4.5, "toughness": 3.5}, {}),
    ],
)
def test_bonuses_to_the_profile(vex, changes):
    base = {"Reactions": "1", "Speed": '4"', "Combat Skill": "+0", "Toughness": "3", "Tech": "0"}
    assert RULES.inspect(duel(vex=vex).game.state.table, "vex", None).profile == base | changes


def test_speed_in_company_and_by_halves():
    def speed(battle):
        field = battle.field
        return field.speed(field.combatant("vex"))

    assert speed(duel(8, crew("pal", 13, 5), vex={"species": "space cat"})) == 4
    assert speed(duel(vex={"speed": 4.5}, half_speed=True)) == 4.5


@pytest.mark.parametrize(
    ("distance", "case", "expected"),
    [
        (8, {"vex": gear("seeker sight")}, 4),
        (8, {"vex": gear("seeker sight", moved=True)}, 5),
        (8, {"vex": {"weapons": ["hand gun + seeker sight + upgrade goop"]}}, 3),
        (8, {"vex": gear("stabilizer", weapons=["fury rifle"], moved=True)}, 5),
        (25, {"vex": gear("tweaked gun sight")}, 5),
        (13, {"vex": gear("tweaked gun sight", weapons=["hand gun"])}, None),
        (13, {"vex": gear("upgrade kit", weapons=["hand gun"])}, 5),
        (2, {"vex": gear("assault blade", weapons=[])}, 2),
        (12.5, {"thug": gear("stealth gear")}, 6),
        (12, {"thug": gear("stealth gear")}, 5),
        (12.5, {"thug": gear("shift suit"), "vex": {"combat_skill": 3}}, 6),
        (12, {"thug": gear("shift suit"), "vex": {"combat_skill": 3}}, 2),
        (8, {"thug": gear("alien shift suit", on_the_move=True)}, 6),
        (8, {"thug": gear("alien shift suit")}, 5),
        (5, {"thug": gear("sonic emitter")}, 4),
        (5.5, {"thug": gear("sonic emitter")}, 3),
        (8, {"overkill": True}, 4),
        (8, {"vex": {"combat_skill": -3}, "six_always_hits": True}, 6),
        (8, {"vex": {"hit_bonus": 1}, "player_hit_bonus": 1}, 3),
        (10, {"visibility": 9}, None),
        (13, {"visibility": 9, "vex": gear("cybernetic eye")}, 5),
        (20, {"visibility": 9, "vex": gear("night-sight implants")}, None),
        (20, {"visibility": 9, "darkness": True, "vex": gear("night-sight implants")}, 5),
    ],
)
def test_the_number_to_hit(distance, case, expected):
    assert needs(duel(distance, **case)) == expected


@pytest.mark.parametrize(
    ("distance", "terrain", "case", "before", "after"),
    [
        (9, WALL, {"vex": gear("battle visor")}, None, 6),
        (9, piece("linear", box(0, 7.5, 30, 7.7)), {"wide_exemption": True}, None, 5),
        (9, piece("linear", box(0, 6, 30, 6.2)), {"own_terrain_covers": True}, 5, 6),
        (9, piece("individual", box(9.7, 8, 10.3, 8.6), height=0.6), {"see_past_individuals": True}, None, 6),
        (9, piece("individual", box(9.2, 8, 10.8, 8.6), height=0.6), {"see_past_individuals": True}, None, None),
    ],
)
def test_what_changes_sight(distance, terrain, case, before, after):
    assert (needs(duel(distance, terrain)), needs(duel(distance, terrain, **case))) == (before, after)


@pytest.mark.parametrize(
    ("case", "dice", "stun"),
    [
        ({"thug": gear("screen generator")}, [5, 5], 0),
        ({"thug": gear("screen generator")}, [5, 4, 1], 1),
        ({"thug": {"species": "space lizard"}}, [5, 6], 0),
        ({"thug": gear("gift from old lover")}, [5, 1, 6], 0),
        ({"thug": gear("neural implants")}, [5, 1], 0),
        ({"thug": gear("stim-pack")}, [5, 6], 1),
        ({"thug": gear("stim-pack", used=["stim-pack"])}, [5, 6], None),
        ({"thug": gear("deflector field")}, [5, 6], 0),
        ({"thug": gear("deflector field"), "vex": {"weapons": ["auto rifle"]}}, [[5, 5], 6, 6], None),
        ({"thug": {"species": "crystalline life form"}, "vex": {"weapons": ["auto rifle"]}}, [[5, 5], 1], 1),
        ({"thug": gear("frag screen"), "vex": {"weapons": ["hand flamer"]}}, [[5, 1], 2], 1),
        ({"vex": {"weapons": ["precursor beam pistol"]}}, [6, 1, 1], 2),
        ({"vex": {"weapons": ["shard gun"]}}, [[6, 1], 1, 5, 1], 2),
        ({"vex": {"weapons": ["death ray"]}, "thug": {"toughness": 4}}, [5, 1], None),
        ({"vex": gear("tweaked gun sight")}, [1, 5, 1], 1),
        ({"aim": True}, [1, 1], 0),
        ({"tough_enemies": True}, [5, 3], 1),
        ({"enemies_ignore_stun": True}, [5, 1], 0),
        ({"six_always_kills": False, "thug": {"toughness": 7}}, [5, 6], 1),
    ],
)
def test_what_comes_of_a_shot(case, dice, stun):
    battle = duel(**case).play("vex", *dice)
    assert (battle.stun("thug") if "thug" in battle else None, battle["vex"].profile.acted) == (stun, True)


def test_aiming_needs_a_figure_that_is_still_and_not_stunned():
    assert duel(aim=True).move("vex", 12, 5).play(1)["vex"].profile.acted
    assert duel(aim=True, vex={"stun": 1}).play("vex", 1)["vex"].profile.acted


def test_the_settings_that_bear_on_the_enemy():
    assert duel(phase="enemy", thug={"ai": "cautious"}, over_toughness=True).play(5, 3).stun("vex") == 1
    heavy = {"weapons": ["fury rifle"], "moved": True}
    assert [needs(duel(thug=heavy, enemies_ignore_heavy=on), "thug", "vex") for on in (False, True)] == [6, 5]
    orders = [
        duel(20, thug={"weapons": ["fury rifle"]}, phase="enemy", all_heavies_stand=on).ask.key for on in (True, False)
    ]
    assert orders == ["fire", "order"]


def test_stun_can_be_shaken_off_against_reactions():
    battle = Battle(
        crew("vex", 5, 5, stun=3, reactions=2), foe("thug", 5, 35, acted=True), phase="enemy", shake_off_stun=True
    )
    assert battle.play([1, 2, 3]).stun("vex") == 1


@pytest.mark.parametrize(
    ("vex", "thug", "dice", "scores"),
    [
        ({"weapons": ["fine blade"]}, {}, [1, 1, 4], "vex 1+1 against thug 4-1"),
        ({"weapons": ["glare sword"], "species": "space brute"}, {}, [1, 5, 4], "vex 5+1 against thug 4-1"),
        ({"weapons": ["glare sword"]}, {"species": "space lizard"}, [3, 4], "vex 3+2 against thug 4-1"),
        ({}, gear("auto-sensor", weapons=["hand gun"]), [3, 5, 4], "vex 3-1 against thug 4+0"),
    ],
)
def test_what_changes_a_brawl(vex, thug, dice, scores):
    assert scores in duel(0, vex=vex, thug=thug).play("vex", *dice).story


def test_an_auto_sensor_can_stop_a_charge_and_a_screen_is_no_use_in_a_brawl():
    battle = duel(0, thug=gear("auto-sensor", weapons=["hand gun"])).play("vex", 3, 6, 1)
    assert (battle.stun("vex"), battle.stun("thug"), battle["vex"].profile.acted) == (1, 0, True)
    assert duel(0, thug=gear("screen generator")).play("vex", 5, 2).ask.key == "damage"


def test_an_insect_fires_a_second_pistol():
    battle = duel(vex={"species": "sapient insect", "weapons": ["hand gun", "hand gun", "rifle"]}).play("vex", 1)
    assert "fires the hand gun" in battle.ask.prompt
    assert battle.play(1)["vex"].profile.acted


def test_a_concealed_blade_strikes_first_and_then_moves_away():
    battle = duel(1.5, vex=gear("concealed blade")).play("vex", "Use the concealed blade", 3, 1)
    assert battle.move("vex", 15, 5).ask.warnings == ('That is 1" too far.',)
    assert battle.move("vex", 14, 5).play("Done").at("vex") == (14, 5)
    assert battle.stun("thug") == 1


def test_frakk_grenades_run_out():
    battle = duel(5, vex=gear("frakk grenades", used=["frakk grenades"] * 2)).play("vex", "Use the frakk", [1, 1])
    assert [gun.name for gun in battle["vex"].profile.guns] == ["rifle"]


def test_dazzle_grenades_stun_all_within_two_inches_of_a_point():
    battle = duel(5, foe("near", 13.4, 11), foe("far", 13.6, 9), vex=gear("dazzle grenades")).play(
        "vex", "Throw", (20, 11)
    )
    assert battle.ask.warnings == ('That is more than 6" away.',)
    battle.play((11, 11))
    assert ([battle.stun(name) for name in ("thug", "near", "far")], battle["vex"].profile.acted) == ([1, 1, 0], True)


def test_booster_pills_shed_stun_and_double_speed_for_one_turn():
    battle = duel(16, vex=gear("booster pills", stun=2)).play("vex", "Use the booster").move("vex", 10, 13)
    assert (battle.ask.key, battle.ask.warnings) == ("fire", ())
    assert battle.play(1).field.speed(battle["vex"]) == 4
    assert battle["vex"].profile.items == (battle["spare"].profile.species,)


def test_the_serum_lasts_the_battle():
    battle = duel(vex=gear("alien combat serum"), phase="opening").play("vex: use the alien")
    assert (battle["vex"].score("reactions"), battle.field.speed(battle["vex"]), battle.ask.key) == (3, 6, "reactions")


def displaced(*pieces):
    return duel(20, *pieces, vex=gear("displacer")).play("vex", "Use the displacer", (20, 15), 1)


def test_a_displacer_lands_a_die_off_and_leaves_the_attack():
    battle = displaced()
    assert math.dist(battle.at("vex"), (20, 15)) == pytest.approx(1, abs=0.001)
    assert (battle.ask.key, "vex" in battle.ask.movers) == ("fire", False)


def test_teleport_mishaps():
    x, y = displaced().at("vex")
    under = box(x - 0.3, y - 0.3, x + 0.3, y + 0.3)
    shifted = displaced(piece("block", under, height=0.5)).play([1, 2])
    assert (math.dist(shifted.at("vex"), (x, y)), shifted.stun("vex")) == (pytest.approx(3, abs=0.001), 1)
    assert "vex" not in displaced(piece("field", under, impassable=True))
    both = displaced(crew("pal", x, y)).play([2, 2], [1, 2])
    assert (both.stun("vex"), both.stun("pal")) == (1, 1)


def test_a_random_move_crashes_into_terrain_and_shoves_figures():
    def stagger(*pieces):
        return duel(20, *pieces).play("vex", "Move at random", 4)

    (x, y), start = stagger().at("vex"), (10, 5)
    assert math.dist((x, y), start) == pytest.approx(4, abs=0.001)
    x, y = (x + 10) / 2, (y + 5) / 2
    assert stagger(piece("individual", box(x - 0.3, y - 0.3, x + 0.3, y + 0.3))).stun("vex") == 1
    assert "pal is pushed" in stagger(crew("pal", x, y)).story


def test_an_insta_wall_blocks_fire():
    battle = duel(vex=gear("insta-wall")).play("vex", "Use the insta-wall", (10, 7), "Raise the wall")
    assert needs(battle, "thug", "vex") is None


@pytest.mark.parametrize(
    "terrain", [piece("interior", box(5, 6, 15, 12)), piece("block", box(0, 6, 30, 7), climbable=False)]
)
def test_a_multi_tool_takes_a_turn_to_cut_a_way_through(terrain):
    battle = duel(20, terrain, crew("pal", 11.5, 5), vex=gear("alien multi-tool")).play(
        "vex", "Use the alien multi-tool"
    )
    assert battle["vex"].profile.acted
    battle.game.edit([Move(figure="vex", path=((3, 2, 0),))])
    assert battle.move("pal", 10, 7.8).ask.warnings == ()


def test_a_grav_flinger_throws_figures_and_terrain():
    crate = piece("block", box(12, 4, 14, 6))
    battle = duel(5, crate, foe("far", 2, 5), vex=gear("grav flinger")).play("vex", "Use the grav")
    assert (battle.at("thug")[1], battle.at("far")) == (pytest.approx(beyond(8), abs=0.001), (2, 5))
    assert battle.game.state.table.terrain[0].outline[0] == (15, 4)


@pytest.mark.parametrize(
    ("item", "answers", "first_to_act"),
    [("distraction droid", ["thug"], "lurker"), ("kiranin crystals", [], None), ("time distorter", [], None)],
)
def test_items_that_cost_the_enemy_a_turn(item, answers, first_to_act):
    battle = duel(vex=gear(item), phase="opening").play(f"vex: use the {item}", *answers, [6, 6])
    assert (battle.ask.figure, battle["thug"].profile.acted, battle["thug"].profile.paralysed) == (
        first_to_act,
        True,
        False,
    )


@pytest.mark.parametrize(("die", "crew_size"), [(5, 2), (6, 3)])
def test_an_old_friend_comes_on_a_six_once(die, crew_size):
    battle = duel(vex=gear("old friend"), phase="opening").play("vex: use the old", die, *[(2, 20)] * (die == 6))
    assert (battle.ask.count, any("old friend" in label for label in battle.labels)) == (crew_size, False)


def test_a_mate_arrives_near_an_edge_once():
    battle = duel().play("★ Did you ever", (18, 18))
    assert battle.ask.warnings == ('That is not within 6" of an edge.',)
    battle.play("Back", "★ Did you ever", (31, 18))
    assert (battle.at("player-1"), "player-1" in battle.ask.movers) == ((31, 18), True)
    assert not any("★" in label for label in battle.labels)


def test_berserk_mode_fires_at_every_target_in_sight():
    battle = duel(2, foe("second", 18, 5), foe("third", 2, 14)).play("vex", "★ Berserk", 1, 5, 6, 5, 6)
    assert [name in battle for name in ("thug", "second", "third")] == [True, False, False]
    assert (battle["vex"].profile.acted, battle.field.options.star_berserk) == (True, False)


def test_compulsions_are_flagged():
    warrior = duel(10, vex={"species": "alien warrior"}).play("vex")
    assert warrior.ask.warnings == ('vex must move 2" closer to the enemy.',)
    assert warrior.move("vex", 10, 7).ask.warnings == ()
    crystal = duel(vex={"species": "crystalline life form", "stun": 1}).move("vex", 12, 5)
    assert crystal.ask.warnings == ("vex cannot move while Stunned.",)


@pytest.mark.parametrize(
    ("vex", "answers", "said", "stun"),
    [
        ({}, ["Easy", 3], "passes", 0),
        ({}, ["Hard", 4], "fails", 0),
        ({"tech": 2}, ["Wits 6", 4], "passes", 0),
        (gear("genetic defenses"), ["Against poison", "Hard", 4], "passes", 0),
        ({}, ["Opposed by thug", 4, 4], "a tie", 0),
        ({}, ["Opposed by thug", 3, 4], "thug wins", 0),
        ({"tech": 5}, ["Wits 2", 1], "passes", 1),
        ({}, ["Risky", "Easy", 1, 2], "Damage roll: 2", 2),
    ],
)
def test_problem_solving_takes_the_place_of_an_attack(vex, answers, said, stun):
    battle = duel(vex=vex).play("vex", "Take a test", *answers)
    assert said in battle.story
    assert (battle.stun("vex"), battle["vex"].profile.acted) == (stun, True)


def test_dazzle_grenades_are_thrown_in_sight_and_at_an_enemy_who_is_close():
    wall = piece("block", box(0, 2, 20, 3), height=4)
    battle = duel(2, wall, vex=gear("dazzle grenades")).play("vex", "Throw", (15, 5))
    assert battle.ask.warnings == ('vex must attack someone within 3".',)
    battle = duel(5, wall, vex=gear("dazzle grenades")).play("vex", "Throw", (10, 1))
    assert battle.ask.warnings == ("vex cannot see that place.",)


def test_a_sight_goes_on_the_best_gun():
    profile = duel(vex=gear("seeker sight", weapons=["hand gun", "auto rifle"]))["vex"].profile
    plain = duel(vex={"weapons": ["hand gun", "auto rifle"]})["vex"].profile
    assert [one != other for one, other in zip(profile.usable_weapons, plain.usable_weapons, strict=True)] == [
        False,
        True,
    ]
