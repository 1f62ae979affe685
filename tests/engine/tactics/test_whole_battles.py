"""Battles that are simulated from end to end, and the audit that checks them."""

from pathlib import Path

import pytest

from engine.play.facts import Move, Note, Set, Strike
from engine.play.log import Entry
from engine.play.simulation import simulate
from engine.table.layouts import generated_table
from engine.tactics.progress import Progress
from tests.support.squad_battle import compare_with_golden, field_of, loner, squad
from tests.support.tables import box, piece
from tests.support.tactics_battle import RULES, vehicle

GOLDEN = Path(__file__).with_name("playthrough.txt")


@pytest.mark.parametrize(
    ("number", "objective"),
    [
        (1, "skirmish"),
        pytest.param(3, "hold the field", marks=pytest.mark.slow),
        pytest.param(6, "Search & Retrieve", marks=pytest.mark.slow),
        pytest.param(2, "evolving objective", marks=pytest.mark.slow),
        pytest.param(4, "Grand Battle", marks=pytest.mark.slow),
    ],
)
def test_a_simulated_battle_ends_and_breaks_no_rule(number, objective):
    game = simulate(RULES, generated_table(number, size=(30, 30)), objective, number)
    assert (game.result is not None, game.faults) == (True, ())


def test_the_golden_playthrough(request):
    table = field_of(
        piece("linear", box(5, 8, 12, 8.3), id="wall"),
        piece("area", box(14, 11, 19, 15), id="wood"),
        piece("block", box(6, 15, 9, 17), id="container"),
        squad("blue", 6, 4, 4, first={"weapons": ["Light machine gun"]}),
        vehicle("blue-car", 20, 3, "Armored car"),
        squad("red", 13, 22, 4, weapons=["Shotgun", "Blade", "Frag grenade"], species="K'Erin"),
        squad("red-gun", 2, 22, 3, weapons=["Service pistol"], first={"weapons": ["20mm auto-cannon"]}),
        size=(24, 24),
    )
    compare_with_golden(simulate(RULES, table, "Hold the Field", seed=2).log, GOLDEN, request)


def go(*points, cost=4, figure="blue1", start=(10, 5), **fields):
    return Move(figure=figure, path=[(x, y, 0) for x, y in (start, *points)], cost=cost, **fields)


ACTED, FIRED = Set(unit="blue", values={"acted": True}), Note(strikes=(Strike(by="blue1", at="red", hits=0),))
DRIVING = Progress.set(active=["blue-tank"])


@pytest.mark.parametrize(
    ("facts", "fault"),
    [
        ([go((10, 12), cost=7)], "spends 7.00"),
        ([go((6.5, 5), cost=3.5)], "costs at least 5.50"),
        ([go((11.2, 5))], "ends overlapping blue2"),
        ([go((10, 1), cost=4)], "passes through red"),
        ([go((14, 9), cost=5.7)], "Dashes through rough ground"),
        ([go((10, 10), cost=5), FIRED], "fires after a Dash"),
        ([ACTED, ACTED], "acts twice"),
        ([Progress.set(active=[]), go((10, 6))], "moves out of turn"),
        ([go((20, 21), start=(20, 20))], "from somewhere else"),
        ([DRIVING, go((13, 7), cost=7, figure="blue-tank", start=(13, 14), heading=180)], "drives through the area"),
        ([DRIVING, go((13, 14), figure="blue-tank", start=(13, 14), heading=45)], "turns too far"),
    ],
)
def test_the_audit_notices(facts, fault):
    terrain = piece("linear", box(7.9, 4, 8.1, 9)), piece("area", box(12, 7, 15, 10))
    table = field_of(squad("blue", 10, 5, 2), loner("red", 10, 3), vehicle("blue-tank", 13, 14, heading=180), *terrain)
    log = [Entry(cause="edit", facts=[Progress.set(active=["blue"]), *facts, Note()])]
    assert fault in " ".join(RULES.audit(table, log))
