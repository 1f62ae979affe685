import numpy as np
import pytest

from engine.five_parsecs.battlefield import Battlefield
from engine.five_parsecs.figures.weapons import WEAPONS
from engine.five_parsecs.ruleset import FiveParsecs
from engine.five_parsecs.tablet.maps import sight_map
from engine.play.shading import SIGHT_CELL
from engine.table.pieces import Figure
from engine.table.records import InputError
from tests.support.tables import RADIUS, box, crew, foe, opening, piece, random_table, table_of

# Name: range, shots, damage and traits, from the book's table.
GUNS = {
    "hand gun": (12, 1, 0, "pistol"),
    "hand cannon": (8, 1, 2, "pistol"),
    "rifle": (24, 1, 0, ""),
    "shot gun": (12, 2, 1, "focused"),
    "hunting rifle": (30, 1, 1, "heavy"),
    "auto rifle": (24, 2, 0, ""),
    "rattle gun": (24, 3, 0, "heavy"),
    "blast pistol": (8, 1, 1, "pistol"),
    "blast rifle": (16, 1, 1, ""),
    "fury rifle": (24, 1, 2, "heavy"),
    "shell gun": (30, 2, 0, "heavy area"),
    "cling fire pistol": (12, 2, 1, "focused terrifying"),
    "hand flamer": (12, 2, 1, "focused area"),
}
BLADES = ["old fashioned blade", "brutal melee weapon", "power claw", "glare sword", "suppression maul"]
FRONT = 2 + RADIUS


def shot(distance, *pieces, weapon=None, target=None, **firer):
    """From (10, 2) due north, `distance` between the bases."""
    figures = crew("vex", 10, 2, **firer), foe("thug", 10, FRONT + distance + RADIUS, **target or {})
    return FiveParsecs().measure(table_of(*figures, *pieces), "vex", "thug", weapon)


def strip(kind, start, depth, **fields):
    """Right across the table, `start` inches in front of the firer's base."""
    return piece(kind, box(0, FRONT + start, 36, FRONT + start + depth), **fields)


def outcome(result):
    return "hidden" if not result.sight else "cover" if result.cover else "open"


@pytest.mark.parametrize("name", GUNS)
def test_each_gun_reaches_exactly_its_range(name):
    reach, shots, damage, traits = GUNS[name]
    at_limit, beyond = shot(reach, weapon=name), shot(reach + 0.1, weapon=name)
    assert (at_limit.to_hit, at_limit.close_call) == (5, True)
    assert (beyond.in_range, beyond.sight, beyond.to_hit, beyond.hit_chance) == (False, True, None, None)
    assert shot(7, weapon=name, moved=True).to_hit == (6 if "heavy" in traits else 5)
    assert f"Roll {shots} di" in at_limit.reasons[-3]
    assert f"Damage {damage}" in at_limit.reasons[-3]
    assert WEAPONS[name].traits == tuple(traits.split())


@pytest.mark.parametrize("name", [*BLADES, "dazzle grenades"])
def test_some_weapons_make_no_hit_roll(name):
    assert shot(2, weapon=name).to_hit is None


@pytest.mark.parametrize("spelling", ["Shot Guns", "shotgun", " SHOT-GUN "])
def test_weapon_names_are_forgiving(spelling):
    assert WEAPONS[spelling].name == "shot gun"


def test_an_unknown_weapon_suggests_the_nearest():
    with pytest.raises(InputError, match="did you mean 'rattle gun'"):
        WEAPONS["ratle gn"]


@pytest.mark.parametrize(
    ("distance", "skill", "to_hit", "chance"),
    [(6, 0, 3, 0.667), (6.1, 0, 5, 0.333), (9, 1.5, 4, 0.5), (4, 3, 0, 1), (9, -2, 7, 0)],
)
def test_the_number_to_roll(distance, skill, to_hit, chance):
    result = shot(distance, combat_skill=skill)
    assert (result.range, result.to_hit, result.hit_chance) == (distance, to_hit, chance)


@pytest.mark.parametrize(
    ("distance", "pieces", "expected", "because"),
    [
        (15, [strip("linear", 1, 0.3)], "open", "ignored"),
        (15, [strip("linear", 0.05, 0.3, height=1.1)], "open", "ignored"),
        (15, [strip("linear", 0.2, 0.3, height=1.1)], "cover", "partly hidden by the linear"),
        (9, [piece("area", box(10.1, 6, 14, 10))], "cover", "hidden by the area"),
        (9, [piece("area", box(10.6, 6, 14, 10))], "open", "in the open"),
        (15, [strip("linear", 0.2, 0.3, height=2)], "hidden", "hides thug completely"),
        (15, [strip("linear", 1.1, 0.3)], "hidden", '13.6" beyond'),
        (8.3, [strip("linear", 5, 0.3)], "cover", "crosses the linear"),
        (8.4, [strip("linear", 5, 0.3)], "hidden", '3.1" beyond'),
        (1, [strip("linear", 0.3, 0.3)], "cover", "crosses the linear"),
        (9, [strip("linear", 10.1, 0.3)], "open", "in the open"),
        (8, [strip("area", 5, 9)], "cover", "is in the area"),
        (8.1, [strip("area", 5, 9)], "hidden", "inside the area"),
        (7.5, [strip("area", 5, 1)], "cover", "crosses the area"),
        (8.5, [strip("area", 5, 2)], "hidden", "past the edge"),
        (15, [strip("area", -2, 5)], "open", "ignored"),
        (15, [strip("area", -2, 5.1)], "hidden", "inside the area"),
        (2, [strip("area", -2, 9)], "cover", "is in the area"),
        (15, [strip("field", 3, 20, difficult=True)], "open", "in the open"),
        (15, [strip("block", 5, 2, elevation=2, height=0.2)], "open", "in the open"),
        (9, [strip("block", 7, 6, height=3)], "cover", "half hidden by the block"),
        (9, [piece("block", box(10.52, FRONT + 9.5, 14, 20))], "cover", "corner"),
        (9, [piece("block", box(10.52, FRONT + 7, 14, 20))], "open", "in the open"),
        (9, [piece("block", box(10, FRONT + 8, 14, FRONT + 8.3), height=3)], "cover", "half hidden by the block"),
        (15, [piece("individual", box(9.9, 4.5, 10.1, 4.7), height=4)], "open", "in the open"),
        (15, [piece("individual", box(9.6, 4.5, 10.4, 5.3), height=0.6)], "hidden", "beyond the individual"),
    ],
)
def test_sight_and_cover(distance, pieces, expected, because):
    result = shot(distance, *pieces)
    assert outcome(result) == expected
    assert because in " ".join(result.reasons)


def test_from_a_roof_low_things_in_mid_field_are_not_crossed():
    tower, wall, wood = strip("block", -2, 2, height=4), strip("linear", 6, 0.3), strip("area", 8, 4, height=1)
    assert outcome(shot(20, tower, wall, wood)) == "open"
    assert outcome(shot(6.5, tower, wall)) == "cover"


def test_a_hill_is_cover_only_to_those_behind_it():
    hill = piece("block", box(4, 8, 16, 14), height=0.8, crest=[(6, 11), (14, 11)])
    assert [outcome(shot(distance, hill)) for distance in (7.5, 12, 16)] == ["open", "cover", "hidden"]


@pytest.mark.parametrize(
    ("near_wall", "far_wall", "distance", "expected"),
    [(6, 16, 8, "cover"), (6, 16, 9.5, "hidden"), (-2, 0.8, 15, "open"), (-2, 2, 15, "hidden"), (-2, 9, 6, "open")],
    ids=["looking in", "too deep", "at the window", "back from the window", "in one room"],
)
def test_windows_are_crossed_like_walls(near_wall, far_wall, distance, expected):
    windows = [opening("window", (9, FRONT + y), (11, FRONT + y)) for y in (near_wall, far_wall)]
    house = piece("interior", box(9, FRONT + near_wall, 20, FRONT + far_wall), openings=windows)
    assert outcome(shot(distance, house)) == expected


@pytest.mark.parametrize(
    ("pieces", "firer", "because"),
    [
        ([crew("pal", 10.3, 6)], {}, "pal is in the line of fire"),
        ([foe("near", 13, 2)], {}, 'near is in sight within 3"'),
        ([foe("near", 11.05, 2)], {}, "touches near"),
        ([], {"stun": 1, "moved": True}, "Stunned and has moved"),
        ([], {"weapons": []}, "unarmed"),
    ],
)
def test_forbidden_shots(pieces, firer, because):
    result = shot(10, *pieces, **firer)
    assert (result.sight, result.to_hit) == (True, None)
    assert because in " ".join(result.reasons)


def test_a_near_opponent_behind_a_wall_forbids_nothing():
    assert shot(10, foe("near", 11, 2), piece("interior", box(10.5, 0, 15, 4))).to_hit == 5


def test_a_friend_is_fired_over_from_a_roof():
    assert shot(15, crew("pal", 10, 6), strip("block", -2, 2, height=4)).to_hit == 5


def test_another_opponent_screens_the_target():
    result = shot(10, foe("screen", 10.2, 9))
    assert (result.cover, result.to_hit) == (True, 6)


def test_an_area_weapon_names_who_else_is_caught():
    assert "also attacks pal" in shot(10, crew("pal", 12.5, 13), weapon="shell gun").reasons[-1]


@pytest.mark.parametrize(("distance", "close"), [(5.9, False), (5.96, True), (6.04, True), (6.1, False)])
def test_a_close_call_is_within_a_twentieth_of_an_inch(distance, close):
    assert shot(distance).close_call == close


def test_an_uncertain_place_widens_close_calls():
    assert shot(6.15, uncertainty=0.06, target={"uncertainty": 0.06}).close_call
    assert not shot(6.2, uncertainty=0.06, target={"uncertainty": 0.06}).close_call


def test_the_sight_map_and_the_shot_give_one_verdict(seed):
    table = random_table(seed)
    field = Battlefield(table)
    rows = sight_map(field, field.combatants[0]).rows
    for column, row in np.random.default_rng(seed).integers(0, len(rows), (12, 2)):
        at = (column + 0.5) * SIGHT_CELL, (row + 0.5) * SIGHT_CELL
        if all(np.hypot(*np.subtract(at, figure.at)) > 1.3 for figure in table.figures):
            probed = table.including(Figure.model_validate(foe("probe", *at)))
            assert outcome(FiveParsecs().measure(probed, "figure-0", "probe", None))[0] == rows[row][column]
