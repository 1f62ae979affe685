import pytest

from tests.support.five_parsecs_battle import beyond, duel
from tests.support.tables import RADIUS, box, crew, foe, piece

AUTO, FLAMER, SHELLS = ({"weapons": [name]} for name in ("auto rifle", "hand flamer", "shell gun"))


@pytest.mark.parametrize(("toughness", "die", "falls"), [(3, 2, False), (3, 3, True), (7, 5, False), (7, 6, True)])
def test_damage_must_reach_toughness_or_be_a_six(toughness, die, falls):
    assert ("thug" not in duel(thug={"toughness": toughness}).play("vex", 5, die)) == falls


def test_each_hit_that_is_survived_stuns_and_pushes_an_inch():
    battle = duel(vex=AUTO).play("vex", [5, 6], 1, 2)
    assert (battle.stun("thug"), battle.at("thug")) == (2, pytest.approx((10, beyond(10)), abs=1e-3))


@pytest.mark.parametrize(
    "obstacle",
    [piece("linear", box(5, beyond(8.4) + RADIUS, 15, beyond(9.3))), foe("other", 10, beyond(8.4) + 2 * RADIUS)],
)
def test_a_push_stops_at_walls_and_figures(obstacle):
    battle = duel(8, obstacle).play("vex", 5, 1)
    assert battle.at("thug")[1] == pytest.approx(beyond(8.4), abs=0.051)


def test_a_push_stops_at_a_drop_and_at_the_tables_edge():
    on_a_roof = duel(8, piece("block", box(8, beyond(7.4), 12, beyond(8.5)), height=1)).play("vex", 6, 1)
    assert on_a_roof["thug"].figure.position == pytest.approx((10, beyond(8.4), 1), abs=0.051)
    at_the_edge = duel(29.2, vex={"weapons": ["hunting rifle"]}).play("vex", 5, 1)
    assert at_the_edge.at("thug")[1] == pytest.approx(36 - RADIUS, abs=0.051)


@pytest.mark.parametrize(("outcome", "stun"), [("Miss", 0), ("Stunned", 1), ("Casualty", None)])
def test_an_outcome_can_stand_in_for_the_dice(outcome, stun):
    battle = duel().play("vex", outcome)
    assert (battle.stun("thug") if "thug" in battle else None, battle["vex"].profile.acted) == (stun, True)


@pytest.mark.parametrize(
    ("weapon", "gap", "switches"), [("auto rifle", 2.9, True), ("auto rifle", 3.1, False), ("shot gun", 1, False)]
)
def test_a_spare_shot_switches_within_three_inches_unless_focused(weapon, gap, switches):
    battle = duel(8, foe("other", 10 + gap + 2 * RADIUS, beyond(8)), vex={"weapons": [weapon]}).play("vex")
    battle.play(*([5, 6, 5, 6] if switches else [[5, 5], 6]))
    assert ("thug" in battle, "other" in battle, battle["vex"].profile.acted) == (False, not switches, True)


def test_a_spare_shot_is_offered_after_an_entered_casualty():
    assert duel(8, foe("other", 12, beyond(8)), vex=AUTO).play("vex", "Casualty", "Stunned").stun("other") == 1


def test_the_player_picks_where_a_spare_shot_goes():
    battle = duel(8, foe("left", 8, beyond(8)), foe("right", 12.5, beyond(8)), vex=AUTO).play("vex", 5, 6)
    assert battle.labels == ["left, 5+", "right, 5+"]
    assert "right" not in battle.play("right", 5, 6)


def test_an_area_weapon_attacks_each_figure_within_two_inches_at_its_own_number():
    wood = piece("area", box(11, beyond(7), 14, beyond(9)))
    battle = duel(8, foe("near", 12.5, beyond(8)), foe("far", 6.9, beyond(8)), wood, vex=FLAMER).play("vex", [1, 1])
    assert (battle.ask.prompt, battle.ask.count) == ("The blast reaches near, needing 6+.", 1)
    battle.play(6, 2)
    assert ("near" in battle, battle["vex"].profile.acted) == (False, True)


def test_a_blast_near_a_friend_takes_a_five_to_dare():
    pal = crew("pal", 12.5, beyond(8), acted=True)
    balked = duel(8, pal, vex=FLAMER).play("vex", 4)
    assert (balked.ask.key, balked["vex"].profile.attacked_with) == ("activation", ())
    assert "friends too near" in balked.play("thug").ask.prompt
    assert "pal" not in duel(8, pal, vex=FLAMER).play("vex", 5, [1, 1], 5, 6)
    assert duel(8, pal, vex=FLAMER | {"quarrels": ["pal"]}).play("vex").ask.count == 2


@pytest.mark.parametrize(("die", "struck"), [(4, None), (5, "screen"), (6, "thug")])
def test_a_figure_in_the_way_takes_what_would_have_hit_in_the_open(die, struck):
    battle = duel(10, foe("screen", 10, beyond(7))).play("vex", "thug", die, *[1] * bool(struck))
    assert [name for name in ("screen", "thug") if battle.stun(name)] == [struck] * bool(struck)


def test_only_a_quarrel_lets_a_figure_fire_past_a_friend():
    assert "friend in the way" in duel(10, crew("pal", 10, 9)).play("vex", "thug").ask.prompt
    assert duel(10, crew("pal", 10, 9, quarrels=["vex"])).play("vex", 5, 1).stun("pal") == 1


def test_sight_and_cover_can_be_overruled():
    assert duel(8).play("vex", "Count it as in cover").ask.needs == 6
    hidden = duel(8, piece("block", box(5, 8, 15, 9))).play("vex", "thug")
    assert "no sight" in hidden.ask.prompt
    assert "thug" not in hidden.play("Allow it in the open", 5, 3)


def test_the_enemys_verdict_target_and_attack_can_be_overruled():
    def order():
        return duel(8, crew("pal", 14, 5), thug={"ai": "cautious"}, phase="enemy")

    assert order().play("Count it as in cover").ask.needs == 6
    assert "pal" not in order().play("Fire at pal", 5, 3)
    assert order().play("No attack")["thug"].profile.acted


def test_an_enemy_with_no_shot_can_be_allowed_one():
    wall = piece("block", box(0, 7, 36, 8), height=6)
    standing = duel(9, wall, thug={"speed": 0}, phase="enemy")
    moving = duel(9, wall, thug={"ai": "psycho"}, phase="enemy").play("It has a shot")
    for battle in (standing, moving):
        assert battle.ask.prompt.endswith("has no shot.")
        assert "vex" not in battle.play("Allow a shot at vex", 6, 3)


@pytest.mark.parametrize(
    ("mine", "theirs", "hits_on_thug", "hits_on_vex"),
    [(4, 3, 1, 0), (3, 4, 0, 1), (3, 3, 1, 1), (6, 3, 2, 0), (6, 1, 3, 0), (6, 6, 2, 2), (1, 1, 2, 2), (1, 2, 0, 2)],
)
def test_the_hits_of_a_brawl(mine, theirs, hits_on_thug, hits_on_vex):
    battle = duel(0).play("vex", mine, theirs, *[1] * (hits_on_thug + hits_on_vex))
    assert (battle.stun("thug"), battle.stun("vex")) == (hits_on_thug, hits_on_vex)


@pytest.mark.parametrize(
    ("weapons", "bonus", "damage"),
    [
        ([], -1, 0),
        (["fury rifle"], -1, 0),
        (["hand cannon"], 0, 2),
        (["hand cannon", "glare sword", "power claw"], 1, 2),
        (["glare sword", "blast pistol"], 1, 1),
    ],
)
def test_the_best_weapons_count_in_a_brawl(weapons, bonus, damage):
    battle = duel(0, vex={"weapons": weapons}, thug={"toughness": 5}).play("vex", 5, 2)
    assert f"vex 5{bonus:+} against thug 2-1" in battle.story
    assert battle.ask.needs == 5 - damage


def test_whoever_eliminates_an_opponent_may_move_two_inches():
    battle = duel(0).play("vex", 5, 2, 6).move("vex", 10, 6.8)
    assert (battle.at("vex"), battle["vex"].profile.acted) == ((10, 6.8), True)
    defended = duel(0, thug={"ai": "psycho"}).play("vex", 2, 5, 6)
    assert "thug has won, and moves on 2" in defended.story
    in_the_enemys_turn = duel(0, phase="enemy").play(2, 5, 6)
    assert (in_the_enemys_turn.ask.key, in_the_enemys_turn.ask.figure) == ("follow up", "vex")


def test_against_two_it_fights_the_second_only_if_it_beats_the_first():
    def against_two():
        return duel(0, foe("other", 10 + 2 * RADIUS, 5)).play("vex", "Brawl")

    won = against_two().play(5, 2, 6)
    assert won.ask.key == "melee"
    assert won.play(5, 2, 6).ask.key == "follow up"
    assert against_two().play(2, 5, 1)["vex"].profile.acted
