"""A 50.8 x 101.6 mm oval is 1" from its centre to each side, and 2" to each end."""

from itertools import combinations

import pytest
import shapely

from engine.play.audit import find_collisions
from engine.play.dice import run_with_seeded_dice
from engine.play.facts import Move
from engine.rulesets import RULE_SETS
from engine.table.contact import touching
from engine.table.resting import resting_place, with_elevations
from engine.table.scene import scene_of
from tests.support.tables import box, crew, foe, footprint, piece, stance, table_of

OVAL = {"base_mm": [50.8, 101.6], "base_shape": "oval"}
HULL = {"base_mm": [50.8, 101.6]}
every_game = pytest.mark.parametrize("rules", RULE_SETS.values(), ids=RULE_SETS)


def measure(rules, *things):
    return rules.measure(with_elevations(table_of(*things)), "a", "b", None)


@every_game
@pytest.mark.parametrize(("heading", "distance"), [(0, 7.5), (90, 8.5), (45, 7.97)])
def test_range_is_to_the_nearest_point_of_the_rim(rules, heading, distance):
    found = measure(rules, crew("a", 18, 8, base_mm=25.4), foe("b", 18, 18, heading=heading, **OVAL))
    assert found.range == pytest.approx(distance, abs=0.011)


@every_game
@pytest.mark.parametrize("role", ["a", "b"])
def test_an_oval_has_no_corner_to_see_or_be_seen_by(rules, role):
    """At 45 degrees it reaches 1.58" to the side, and a rectangle 2.12". The wall reaches 1.8"."""
    other, wall = crew({"a": "b", "b": "a"}[role], 11.3, 30), piece("block", box(2, 12.5, 11.8, 13), height=4)
    seen = [measure(rules, other, wall, foe(role, 10, 10, heading=45, **base)).sight for base in (OVAL, HULL)]
    assert seen == [False, True]


def test_an_oval_in_the_way_hides_only_what_is_behind_its_rim():
    ends = crew("a", 11.85, 4), foe("b", 11.85, 16)
    between = (crew("c", 10, 10, heading=45, height=2, **base) for base in (OVAL, HULL))
    assert [measure(RULE_SETS["tactics"], *ends, each).sight for each in between] == [True, False]


def test_contact_is_with_the_rim():
    table = table_of()
    oval = stance(table, 10, 10, **OVAL)
    places = (11.55, 10), (10, 12.55), (11.35, 12.35)
    assert [touching(scene_of(()), oval, stance(table, *at))[0] for at in places] == [True, True, False]


def test_an_oval_rests_where_a_rectangles_corner_would_not():
    table = table_of(piece("individual", box(10.85, 11.75, 11.5, 12.5)), crew("a", 20, 20, **OVAL))
    assert resting_place(table, table.figure("a"), (10, 10)) == (10, 10, 0)
    move = Move(figure="a", path=((10, 5, 0), (10, 10, 0)))
    crowded = table_of(crew("a", 10, 5, **OVAL), crew("b", 11.3, 12.3))
    assert list(find_collisions(crowded, move)) == []


@pytest.mark.parametrize("game", ["tactics", "fubar"])
def test_riders_move_as_a_squad_and_keep_clear_of_each_other(game):
    base = {"base_mm": [35, 60], "base_shape": "oval", "unit": "riders", "heading": 150}
    riders = [foe(f"rider{number}", 14 + 2.2 * number, 44, **base) for number in range(3)]
    things = crew("a", 16, 2), piece("block", box(15, 39, 18, 41), height=4), *riders
    table = with_elevations(table_of(*things, size=(48, 48), objectives=[{"id": "flag", "at": [16, 30]}]))
    moves = run_with_seeded_dice(RULE_SETS[game].order(table, "riders"), 1).moves
    ends = [footprint(table.figure(each.figure).model_copy(update={"at": each.path[-1]})) for each in moves]
    assert len(ends) == 3
    assert sorted(one.distance(other) for one, other in combinations(ends, 2))[1] <= {"tactics": 1, "fubar": 3}[game]
    assert all(one.intersection(other).area < 0.01 for one, other in combinations(ends, 2))
    assert all(each.intersection(shapely.box(15, 39, 18, 41)).area < 0.01 for each in ends)
