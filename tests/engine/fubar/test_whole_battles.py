"""Battles that are simulated from end to end, and the audit that checks them."""

from pathlib import Path

import pytest

from engine.fubar.progress import Progress
from engine.play.facts import Move, Note, Set, Strike
from engine.play.log import Entry
from engine.play.simulation import simulate
from engine.table.layouts import generated_table
from tests.support.fubar_battle import RULES, loner, squad, vehicle
from tests.support.squad_battle import compare_with_golden, field_of
from tests.support.tables import box, piece

GOLDEN = Path(__file__).with_name("playthrough.txt")


@pytest.mark.parametrize(
    ("number", "army"), [(1, None), pytest.param(2, "nathi 15mm strike force", marks=pytest.mark.slow)]
)
def test_a_simulated_battle_ends_and_breaks_no_rule(number, army):
    game = simulate(
        RULES, generated_table(number, size=(30, 30)).model_copy(update={"options": {"turns": 3}}), army, number
    )
    assert (game.result is not None, game.faults) == (True, ())


def test_the_golden_playthrough(request):
    table = field_of(
        piece("linear", box(5, 8, 12, 8.3), id="wall"),
        piece("area", box(14, 11, 19, 15), id="wood", difficult=True),
        piece("block", box(6, 15, 9, 17), id="container"),
        squad("blue", 6, 4, 5, save=5, weapons="assault rifle", first={"weapons": "rpg"}),
        loner("blue-boss", 4, 4, level="elite", save=4, weapons="pistol"),
        vehicle("blue-car", 20, 3, "wheeled", save=5, weapons="hmg"),
        squad("red", 13, 22, 6, faction="Nathi", save=5, weapons="smg", skills="bayonet"),
        squad("red-gun", 2, 22, 3, level="seasoned", first={"weapons": "light anti-tank gun"}),
        units={"blue-boss": {"type": "individual"}},
        size=(24, 24),
    )
    compare_with_golden(simulate(RULES, table, None, seed=2).log, GOLDEN, request)


def go(*points, cost=4, figure="blue1", start=(10, 5), **fields):
    return Move(figure=figure, path=[(x, y, 0) for x, y in (start, *points)], cost=cost, **fields)


def fired(by="blue1", at="red-far"):
    return Note(strikes=(Strike(by=by, at=at, hits=0),))


ACTED, DOWN = Set(unit="blue", values={"acted": True}), Set(figure="blue1", values={"suppressed": True})
DRIVING = Progress.set(active=["blue-tank"])


@pytest.mark.parametrize(
    ("facts", "fault"),
    [
        ([go((10, 12), cost=7), go((10, 18), start=(10, 12), cost=6)], "spends 13.00"),
        ([go((10, 12), cost=7), fired()], "fires after two moves"),
        ([fired(at="red"), go((10, 12), cost=7)], "spends 7.00"),
        ([go((10, 10))], "costs at least 5.00"),
        ([go((11.2, 5))], "ends overlapping blue2"),
        ([go((10, 1))], "passes through red"),
        ([go((14, 9), cost=5.7)], "with no die"),
        ([DOWN, go((10, 6))], "moves when it cannot"),
        ([DOWN, fired()], "fires while suppressed"),
        ([DOWN, DOWN.model_copy(update={"figure": "blue2"})], "too many suppressed"),
        ([fired()], "out of range"),
        ([fired("red", "blue1")], "fires out of turn"),
        ([ACTED, ACTED], "activates twice"),
        ([ACTED, Progress.set(stage="closing")], "red never tries"),
        ([Progress.set(active=[]), go((10, 6))], "moves out of turn"),
        ([DRIVING, go((24, 14), figure="blue-tank", start=(20, 14))], "turns too sharply"),
        ([DRIVING, go((21, 15), (24, 15), cost=5, figure="blue-tank", start=(20, 14))], "turns again too soon"),
    ],
)
def test_the_audit_notices(facts, fault):
    blue = squad("blue", 10, 5, 2, level="green"), vehicle("blue-tank", 20, 14)
    table = field_of(
        *blue, loner("red", 10, 3), loner("red-far", 10, 45), piece("area", box(12, 7, 15, 10), difficult=True)
    )
    log = [Entry(cause="edit", facts=[Progress.set(active=["blue"]), *facts, Note()])]
    assert fault in " ".join(RULES.audit(table, log))
