"""Sight, cover and the number to hit."""

import pytest

from engine.table.records import InputError
from tests.support.fubar_battle import loner, measure, squad, vehicle
from tests.support.squad_battle import north
from tests.support.tables import RADIUS, box, opening, piece

BLUE, RED = loner("blue", 10, 5), loner("red", 10, north(14))
FRONT = north(14) - RADIUS


def wall(gap, name="wall", **fields):
    """That far in front of red."""
    return piece("linear", box(5, FRONT - gap - 0.3, 15, FRONT - gap), id=name, **fields)


def wood(near, far, **fields):
    return piece("area", box(5, near, 15, far), **fields)


@pytest.mark.parametrize(("level", "to_hit"), [("green", 6), ("seasoned", 5), ("veteran", 4), ("ELITE", 4)])
def test_each_level_hits_on_its_expertise(level, to_hit):
    assert measure(loner("blue", 10, 5, level=None), RED, units={"blue": {"level": level}}).to_hit == to_hit


@pytest.mark.parametrize(
    ("terrain", "to_hit", "chance"),
    [
        ([wall(1, cover="soft")], 5, 1 / 3),
        ([wall(1)], 6, 1 / 6),
        ([wall(1, cover="Hard")], 7, 1 / 12),
        ([wall(1, cover="none")], 4, 1 / 2),
        ([wall(0.2, cover="hard"), wall(1.2, "second")], 9, 1 / 12),
        ([wall(5), wall(8, "second", cover="soft")], 7, 1 / 12),
        ([wall(1.9, height=0.2)], 6, 1 / 6),
        ([wall(2.2, height=0.2)], 4, 1 / 2),
        ([wall(12.5)], 4, 1 / 2),
        ([wood(FRONT - 1.9, 30)], 5, 1 / 3),
        ([wood(0, 5 + RADIUS + 1.9)], 4, 1 / 2),
        ([piece("field", box(5, 10, 15, 30), cover="hard")], 4, 1 / 2),
    ],
)
def test_cover_adds_up(terrain, to_hit, chance):
    shot = measure(BLUE, RED, *terrain)
    assert (shot.to_hit, shot.hit_chance) == (to_hit, pytest.approx(chance, abs=1e-3))


def test_only_the_best_piece_may_count():
    assert measure(BLUE, RED, wall(1), wood(FRONT - 0.5, 30), best_cover_only=True).to_hit == 6


@pytest.mark.parametrize(
    ("terrain", "words"),
    [
        (wood(FRONT - 2.1, 30), '2.1" from the edge'),
        (wood(0, 5 + RADIUS + 2.1), '2.1" from the edge'),
        (wood(10, 10.2), "right through"),
        (wood(0, 30), 'ends at 6"'),
        (wall(4, height=2), "Hidden by the wall"),
    ],
)
def test_what_ends_sight(terrain, words):
    shot = measure(BLUE, RED, terrain)
    assert (shot.sight, shot.to_hit, words in shot.reasons[0]) == (False, None, True)


def test_two_in_one_wood_see_each_other_within_six_inches_and_have_its_cover():
    assert measure(BLUE, loner("red", 10, north(6)), wood(0, 30)).to_hit == 5


def test_a_wall_that_both_stand_at_is_cover():
    assert measure(BLUE, loner("red", 10, north(2)), piece("linear", box(5, 6.4, 15, 6.7))).to_hit == 6


@pytest.mark.parametrize(("depth", "to_hit"), [(1.9, 6), (2.1, None)])
def test_a_figure_indoors_is_seen_only_near_its_window(depth, to_hit):
    near = FRONT - depth
    house = piece("interior", box(5, near, 15, 30), openings=[opening("window", [9, near], [11, near])])
    assert measure(BLUE, RED, house).to_hit == to_hit


def test_a_roof_is_cover_when_its_edge_hides_part_of_a_figure():
    assert measure(BLUE, RED, piece("block", box(5, FRONT - 1.5, 15, 30), height=3)).to_hit == 6


@pytest.mark.parametrize(("x", "to_hit"), [(10, None), (11.3, 6), (13, 4)])
def test_a_vehicle_is_a_moderate_block(x, to_hit):
    assert measure(BLUE, RED, vehicle("red-tank", x, FRONT - 3)).to_hit == to_hit


def test_a_flyer_is_seen_over_a_wood_and_hides_nobody():
    flyer = vehicle("red", 10, 16, "flyer", altitude=12)
    assert measure(BLUE, flyer, wood(10, 12), weapon="RPG").range == pytest.approx((8.51**2 + 144) ** 0.5, abs=0.01)
    assert measure(BLUE, flyer, wood(10, 12), weapon="RPG").to_hit == 4
    assert measure(BLUE, RED, vehicle("blue-jet", 10, 12, "flyer")).to_hit == 4


@pytest.mark.parametrize(("hidden", "option", "to_hit"), [(1, False, 4), (2, False, 6), (3, False, None), (3, True, 4)])
def test_a_unit_is_seen_and_covered_by_halves(hidden, option, to_hit):
    red = [each | {"at": [4 + 4 * number, 20]} for number, each in enumerate(squad("red", 0, 0, 4))]
    screen = piece("block", box(0, 19, 1.9 + 4 * hidden, 19.3))
    assert measure(BLUE, red, screen, fire_at_those_seen=option).to_hit == to_hit


@pytest.mark.parametrize(
    ("markers", "terrain", "to_hit"),
    [({"sneaking": True}, [], 5), ({"sneaking": True}, [wall(1, cover="soft")], 6), ({"hiding": True}, [wall(1)], 7)],
)
def test_sneaking_and_hiding(markers, terrain, to_hit):
    assert measure(BLUE, RED, *terrain, units={"red": markers}).to_hit == to_hit


@pytest.mark.parametrize(
    ("weapon", "reach", "soft", "hard"),
    [
        ("Pistol/Revolver", 8, 1, 0),
        ("infantry rifle", 24, 1, 0),
        ("assault rifle", 24, 1, 0),
        ("sniper rifle", 32, 2, 0),
        ("Sub-Machine Gun", 16, 3, 0),
        ("light machine gun", 32, 3, 1),
        ("combat shotgun", 8, 3, 0),
        ("grenade launcher", 16, 3, 1),
        ("heavy machine gun", 32, 4, 4),
        ("flamethrower", 8, 4, 1),
        ("Grenades, thrown", 8, 3, 1),
        ("rocket-propelled grenade", 24, 3, 1),
        ("light anti-tank gun", 32, 1, 3),
        ("Light Mortars", 40, 3, 2),
        ("light cannon", 32, 2, 4),
        ("Hvy Cannon", 48, 1, 6),
    ],
)
def test_each_weapons_range_and_dice(weapon, reach, soft, hard):
    def dice(target):
        shot = measure(BLUE, target, weapon=weapon, size=(60, 60))
        return next((int(each.split()[1]) for each in shot.reasons if each.startswith("Roll")), 0)

    at_its_limit, beyond = loner("red", 10, north(reach)), loner("red", 10, north(reach + 0.01))
    assert (dice(at_its_limit), dice(beyond), dice(vehicle("red", 10, 7 + RADIUS + reach))) == (soft, 0, hard)


@pytest.mark.parametrize(("distance", "dice"), [(12, "2 dice"), (12.1, "1 die")])
def test_an_assault_rifle_has_a_second_die_within_twelve_inches(distance, dice):
    assert f"Roll {dice} for 4+." in measure(BLUE, loner("red", 10, north(distance)), weapon="assault rifle").reasons


@pytest.mark.parametrize(
    ("weapon", "option", "to_hit"), [("heavy cannon", False, 4), ("light cannon", True, 4), ("light cannon", False, 6)]
)
def test_cannon_ignore_cover(weapon, option, to_hit):
    shot = measure(BLUE, RED, wall(1), weapon=weapon, light_cannon_ignores_cover=option)
    assert (shot.cover, shot.to_hit) == (True, to_hit)


def test_small_arms_hurt_only_a_vehicle_without_heavy_armour():
    assert [measure(BLUE, vehicle("red", 10, 15, save=save)).to_hit for save in (5, 6, None)] == [None, 4, 4]


def test_nobody_fires_out_of_close_combat():
    assert measure(BLUE, RED, loner("red-brawler", 10 + 2 * RADIUS, 5)).reasons[-1] == "blue is in close combat."


@pytest.mark.parametrize(
    ("traits", "friend", "to_hit"),
    [
        (["mortar"], {}, 4),
        (["mortar"], None, None),
        (["howitzer"], None, 6),
        (["missile"], {}, None),
        (["missile"], {"skills": ["spotter"]}, 4),
        ([], {"skills": ["observer"]}, 4),
        (["fires blind"], {"skills": ["observer"]}, 4),
        (["fires blind"], {}, 6),
        (["fires blind"], None, 10),
    ],
)
def test_fire_without_sight(traits, friend, to_hit):
    gun = loner("blue", 10, 5, weapons=[{"name": "gun", "heavy_points": 1, "traits": traits}])
    friends = [] if friend is None else loner("blue-eyes", 25, 20, **friend)
    shot = measure(gun, RED, friends, wall(6, height=3))
    assert (shot.sight, shot.to_hit) == (False, to_hit)


def test_a_unit_is_measured_from_its_nearest_figure_that_can_shoot():
    blue = squad("blue", 10, 5, 3, first={"suppressed": True})
    shot = measure(blue, RED)
    assert (shot.range, shot.summary.split()[0], shot.close_call) == (14, "blue2", False)


def test_a_close_call():
    assert measure(BLUE, RED, wood(FRONT - 1.98, 30)).close_call


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"target": "blue"}, "against itself"),
        ({"weapon": "raygun"}, "unknown weapon"),
        ({"units": {"red": {"level": "godlike"}}}, "unit 'red', level"),
        ({"units": {"red": {"army": "green"}}}, "on the other side"),
    ],
)
def test_a_bad_question_is_explained(fields, words):
    with pytest.raises(InputError, match=words):
        measure(BLUE, RED, **fields)


def test_the_two_inches_are_measured_to_the_edge_at_any_slant():
    trees = piece("area", box(4, 20, 32, 28))
    near, deep = (measure(loner("blue", 10, y), loner("red", 26, 17), trees) for y in (22.4, 22.6))
    assert (near.sight, deep.sight) == (True, False)


def test_a_target_partly_out_from_behind_a_wood_is_seen_with_its_cover():
    shot = measure(loner("blue", 10, 2), loner("red", 10, 20), piece("area", box(2, 16, 10.2, 19)))
    assert (shot.sight, shot.to_hit) == (True, 5)


def test_a_hedge_that_joins_a_wall_adds_nothing_to_it():
    joint = piece("linear", box(2, 18, 10, 18.3)), piece("linear", box(10.05, 18, 20, 18.3), id="hedge", cover="soft")
    assert measure(loner("blue", 10, 2), loner("red", 10.1, 19), *joint).to_hit == 6
