"""The AI's cover and shots survive a miniature being put down a little way off."""

import random
import re

import numpy as np
import pytest
import shapely.affinity

from engine.play.dice import run_with_seeded_dice
from engine.rulesets import RULE_SETS
from engine.table.arrays import unit_vectors
from engine.table.resting import with_elevations
from engine.tactics.battlefield import Battlefield
from tests.support.tables import box, crew, foe, piece, table_of

CARELESS = 0.3
ENEMIES = {
    "five-parsecs": {"ai": "tactical", "speed": 5},
    "tactics": {},
    "fubar": {},
}
SHOOTERS = {
    "five-parsecs": {"ai": "cautious"},
    "tactics": {},
    "fubar": {"weapons": ["light machine gun"], "level": "elite"},
}


def ordered(game, number, *things):
    """Return the order for "red", and the table after its move."""
    table = with_elevations(table_of(*things))
    order = run_with_seeded_dice(RULE_SETS[game].order(table, "red"), number)
    for move in order.moves:
        table = put(table, move.figure, move.path[-1])
    return order, table


def put(table, figure, at):
    return table.including(table.figure(figure).model_copy(update={"at": tuple(at)}))


def a_little_off(table):
    return [put(table, "red", at) for at in table.figure("red").at + CARELESS * unit_vectors(4, 0.4)]


def turned(outline, number):
    luck = random.Random(number)
    shape = shapely.affinity.rotate(shapely.Polygon(outline), luck.uniform(-25, 25))
    return shapely.affinity.translate(shape, luck.uniform(-0.5, 0.5), luck.uniform(-0.5, 0.5))


@pytest.mark.parametrize("number", range(2))
@pytest.mark.parametrize("game", ENEMIES)
@pytest.mark.parametrize(("kind", "outline"), [("area", box(19.8, 22.5, 24, 26)), ("linear", box(19, 22.5, 23, 22.8))])
def test_it_stops_well_inside_a_wood_or_behind_a_wall(kind, outline, game, number):
    cover = piece(kind, turned(outline, number).exterior.coords[:-1])
    order, table = ordered(game, number, crew("blue", 18, 3), foe("red", 18.5, 25.5, **ENEMIES[game]), cover)
    shots = [RULE_SETS[game].measure(each, "blue", "red", None) for each in a_little_off(table)]
    assert order.moves
    assert all(each.cover or not each.sight for each in shots)


@pytest.mark.parametrize("number", range(2))
@pytest.mark.parametrize("game", ENEMIES)
def test_it_steps_well_out_for_a_shot(game, number):
    block = turned(box(12, 8, 18.6, 10), number)
    red = foe("red", 18.3, 22, **SHOOTERS[game])
    order, table = ordered(game, number, crew("blue", 18, 2), red, piece("block", block.exterior.coords[:-1], height=4))
    assert order.action == "fire"
    assert all(RULE_SETS[game].measure(each, "red", "blue", None).sight for each in a_little_off(table))


@pytest.mark.parametrize("number", range(2))
def test_a_squad_claims_the_cover_that_it_has_and_keeps_out_of_its_own_way(number):
    wood = turned(box(16, 21, 19.5, 25), number)
    sides = ((crew, "blue", 4), (foe, "red", 26.5))
    squads = [side(f"{unit}{each}", 15 + 1.5 * each, y, unit=unit) for side, unit, y in sides for each in range(5)]
    order, table = ordered("tactics", number, *squads, piece("area", wood.exterior.coords[:-1]))
    field = Battlefield.on(table)
    lines = [
        [field.sighting(blue, red) for blue in field.unit("blue").combatants] for red in field.unit("red").combatants
    ]
    firing, covered = map(int, re.search(r"(\d) of 5 will have a shot, and (\d)", " ".join(order.reasons)).groups())
    assert covered == np.sum([all(line.cover or not line.sight for line in each) for each in lines]) > 0
    assert firing >= 4
