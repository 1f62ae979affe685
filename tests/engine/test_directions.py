"""Orders as they are said to someone who is looking at the table."""

import numpy as np
import pytest

from engine.five_parsecs.ai.candidates import MoveCandidates
from engine.five_parsecs.battlefield import Battlefield as Skirmish
from engine.placing.directions import way_to
from engine.placing.spoken_names import terrain_names
from engine.play.dice import run_with_seeded_dice
from engine.rulesets import RULE_SETS
from engine.squads.directions import unit_directions
from engine.squads.trips import Trip
from engine.tactics.battlefield import Battlefield
from tests.support.following import outcomes
from tests.support.squad_battle import field_of, squad
from tests.support.tables import box, crew, foe, opening, piece, table_of

CONTAINER = piece("block", box(10, 10, 16, 14), id="block-3", name="Container", colour="red")
WALL = piece("linear", box(10, 10, 16, 10.3), id="linear-1")
WOOD = piece("area", box(8, 8, 18, 14))
HOUSE = piece(
    "interior", box(10, 10, 16, 14), height=6, floors=[3], roof=True, openings=[opening("door", (11, 10), (12, 10))]
)
FLAG = {"objectives": [{"id": "objective-1", "at": [13, 15]}]}


def way(end, *things, **fields):
    table = table_of(foe("raider", 13, 20), *things, **fields)
    return way_to(table, [table.figure("raider")], [(*end, 0)[:3]])


@pytest.mark.parametrize(
    ("thing", "end", "words"),
    [
        (CONTAINER, (9.65, 14.35), "seven inches, to the far left corner of the red container"),
        (CONTAINER, (13, 16.5), "four inches, ending two inches beyond the red container"),
        (CONTAINER, (15.5, 10.5, 2), "ten inches, onto the red container, at its near right corner"),
        (WALL, (16.5, 10.15), "ten inches, to the right end of the wall"),
        (WALL, (16, 10.7), "ten inches, to just beyond the right end of the wall"),
        (WOOD, (13, 11), "nine inches, into the wood, in its middle"),
        (HOUSE, (11.5, 9.5), "eleven inches, to the door of the building"),
        (HOUSE, (11.5, 10.5), "ten inches, into the building, at its door"),
        (HOUSE, (13, 12, 3), "eight inches, one floor up in the building, in its middle"),
        (HOUSE, (13, 12, 6), "eight inches, onto the roof of the building, in its middle"),
        (crew("Juno", 13, 14), (13, 14.99), "five inches, to just beyond Juno"),
        (crew("Juno", 13, 14), (13, 15.4), "five inches, ending one inch beyond Juno"),
        (WALL, (13, 25), "five inches away from you"),
        (WALL, (10, 17), "four inches towards you and to your left"),
        (WALL, (13.3, 20), "a touch to your right"),
    ],
)
def test_a_place_is_told_by_a_landmark_or_else_by_a_direction(thing, end, words):
    assert way(end, thing) == words


def test_an_objective_is_a_landmark():
    assert way((13, 15), **FLAG) == "five inches, to the objective"


def test_what_cannot_be_picked_out_on_the_table_is_no_landmark():
    lurker = foe("Lurker", 13, 14, unit="ambush")
    assert way((13, 16), lurker) == "four inches, ending one inch beyond Lurker"
    for things, fields in [
        ([], {"units": [{"id": "ambush", "is_secret": True, "away": "concealed", "waiting": [lurker]}]}),
        ([lurker | {"stowed": True}], {}),
        ([lurker, foe("Mate", 30, 30, unit="ambush")], {}),
        ([foe("figure-2", 13, 14)], {}),
        ([piece("field", box(12, 13, 14, 15), marker="zone")], {}),
    ]:
        assert way((13, 16), *things, **fields) == "four inches towards you"


@pytest.mark.parametrize(
    ("places", "names"),
    [
        ([(5, 5), (6, 25)], ["the near wall", "the far wall"]),
        ([(5, 5), (15, 5), (25, 5)], ["the left wall", "the second wall from the left", "the right wall"]),
        ([(5, 5), (5, 5.5)], [None, None]),
    ],
)
def test_pieces_that_sound_alike_are_told_apart_by_place(places, names):
    walls = (piece("linear", box(x, y, x + 4, y + 0.3), id=f"w{x}-{y}", name=f"Wall {x}") for x, y in places)
    assert terrain_names(table_of(*walls).terrain) == names


@pytest.mark.parametrize(
    ("fields", "name"),
    [
        ({"id": "block-3"}, "the block"),
        ({"id": "fuel-tank"}, "the fuel tank"),
        ({"name": "The Old Mill"}, "the Old Mill"),
        ({"name": "Red container", "colour": "Red"}, "the red container"),
        ({"colour": "#ff0000"}, "the block"),
    ],
)
def test_an_id_is_said_only_if_it_is_words(fields, name):
    assert terrain_names(table_of(piece("block", box(1, 1, 4, 4), **fields)).terrain) == [name]


def test_a_unit_is_told_by_its_middle_and_a_vehicle_with_its_facing():
    tank = foe("tank", 30, 30, base_mm=[50, 80])
    row = [foe(f"red-{x}", x, 20, unit="red") for x in (11, 13, 15)]
    field = Battlefield.on(table_of(WALL, tank, *row, units=[{"id": "tank", "type": "vehicle"}]))
    trips = [Trip(each["id"], ((*each["at"], 0), (each["at"][0], 10.8, 0)), 9.2) for each in row]

    def told(unit, trips, deeds=""):
        return unit_directions(field.table, field.unit(unit), trips, deeds)

    assert told("red", trips, "fires at blue") == "red: nine inches, to just beyond the wall. Fires at blue."
    assert told("red", trips[::2]) == "Two of red: nine inches, to just beyond the wall."
    drive = Trip("tank", ((30, 30, 0), (30, 24, 0)), 6, heading=90)
    assert told("tank", [drive]) == "tank: six inches towards you, facing to your left."


@pytest.mark.parametrize("game", ["tactics", "fubar"])
def test_a_squads_order_has_directions(game):
    table = field_of(squad("blue", 20, 2, 3), squad("red", 20, 46, 3))
    order = run_with_seeded_dice(RULE_SETS[game].order(table, "red"), 0)
    assert order.directions.startswith("red: ")
    assert "inches towards you" in order.directions


@pytest.mark.parametrize(("y", "end"), [(19.5, (16.5, 19.5)), (20, (16.5, 20)), (22, (16.5, 20))])
def test_of_equal_places_the_ai_takes_one_at_a_landmark_if_it_is_hardly_further(y, end):
    wall = piece("linear", box(17.1, y - 0.15, 23, y + 0.15))
    field = Skirmish(table_of(wall, foe("raider", 13.5, 20), crew("Juno", 2, 2)))
    candidates = MoveCandidates(field, field.combatant("raider"), field.combatant("Juno"))
    in_line = np.isclose(candidates.places.at[:, 0], 16.5)
    assert candidates.best(in_line, []).route.path[-1][:2] == pytest.approx(end)
    assert candidates.best(in_line | ~candidates.moves, []).route is None


def test_a_hand_that_only_listens_lands_within_an_inch():
    misses = [each.miss for seed in range(3) for each in outcomes(seed) if each.miss is not None]
    assert len(misses) >= 5
    assert max(misses) <= 1


@pytest.mark.slow
def test_a_hand_that_only_listens_gets_the_same_shot_nine_times_in_ten():
    by_landmark = [each for seed in range(70) for each in outcomes(seed) if each.miss is not None]
    assert len(by_landmark) >= 150
    assert sum(each.is_followed for each in by_landmark) >= 0.9 * len(by_landmark)
