"""Battles that are simulated from end to end, and the audit that checks them."""

from pathlib import Path

import pytest

from engine.play.audit import replays_to
from engine.play.facts import Move, Set
from engine.play.log import Entry
from engine.play.simulation import simulate
from engine.table.layouts import generated_table
from engine.table.resting import with_elevations
from tests.support.five_parsecs_battle import RULES, Battle
from tests.support.tables import box, crew, foe, opening, piece, table_of

GOLDEN = Path(__file__).with_name("playthrough.txt")


@pytest.mark.parametrize(
    ("number", "opposition"),
    [
        (0, "Primitives"),
        pytest.param(1, "Secret agents", marks=pytest.mark.slow),
        pytest.param(2, "Renegade soldiers", marks=pytest.mark.slow),
        pytest.param(3, "Pirates", marks=pytest.mark.slow),
    ],
)
def test_a_simulated_battle_ends_and_breaks_no_rule(number, opposition):
    game = simulate(RULES, generated_table(number, size=(28, 28)), opposition, number)
    assert (game.result is not None, game.faults) == (True, ())


def test_the_golden_playthrough(request):
    """After a deliberate change to the rules, run it with --rewrite and read the difference."""
    table = table_of(
        piece("linear", box(6, 8, 12, 8.3), id="wall"),
        piece("area", box(14, 10, 19, 14), id="wood", difficult=True),
        piece("block", box(5, 13, 8, 15), id="container"),
        crew("Vex", 9, 5, reactions=2, combat_skill=1, weapons=["auto rifle"]),
        crew("Juno", 12, 3, reactions=2, weapons=["hunting rifle"], gear=["frag vest"]),
        crew("Bram", 16, 5, toughness=4, weapons=["shot gun", "old fashioned blade"], ai="aggressive"),
        foe("Raider", 10, 22, ai="aggressive", toughness=4, weapons=["hand gun"]),
        foe("Brute", 7, 21, ai="psycho", toughness=5, weapons=["brutal melee weapon"]),
        foe("Gunner", 17, 22, toughness=4, weapons=["rattle gun"]),
        size=(24, 24),
    )
    lines, last_round = [], 0
    for fact in (fact for entry in simulate(RULES, table, None, seed=3).log for fact in entry.facts):
        if isinstance(fact, Set) and fact.values.get("round", last_round) != last_round:
            last_round = fact.values["round"]
            lines.append(f"\n# Round {last_round}")
        lines += [fact.text] * bool(fact.text and not getattr(fact, "is_a_plan", False))
    text = "\n".join(lines).strip() + "\n"
    if request.config.getoption("--rewrite"):
        GOLDEN.write_text(text)
    assert text == GOLDEN.read_text()


def walk(*points, cost=4):
    return Move(figure="vex", path=[(x, y, 0) for x, y in ((10, 5), *points)], cost=cost)


ACTED, FIRED = (Set(figure="vex", values=values) for values in ({"acted": True}, {"attacked_with": ["rifle"]}))


@pytest.mark.parametrize(
    ("facts", "fault"),
    [
        ([walk((10, 12), cost=7)], "spends 7.00"),
        ([walk((10, 9), cost=3)], "costs at least 4.00"),
        ([walk((6.5, 5), cost=3.5)], "costs at least 4.25"),
        ([walk((8, 5), cost=3)], "ends inside the linear"),
        ([walk((12.5, 5))], "ends overlapping pal"),
        ([walk((15, 5), cost=5)], "passes through pal"),
        ([walk((10, 2))], "through a wall of the interior"),
        ([walk((10, 10), cost=5), FIRED], "fires after a Dash"),
        ([ACTED, ACTED], "acts twice"),
        ([ACTED, walk((10, 6))], "moves after it has acted"),
        ([Move(figure="vex", path=((20, 20, 0), (20, 21, 0)), cost=1)], "from somewhere else"),
    ],
)
def test_the_audit_notices(facts, fault):
    house = piece("interior", box(6, 1, 14, 3), openings=[opening("door", (12, 3), (13, 3))])
    table = table_of(crew("vex", 10, 5), crew("pal", 13, 5), piece("linear", box(7.9, 4, 8.1, 9)), house)
    assert fault in " ".join(RULES.audit(with_elevations(table), [Entry(cause="edit", facts=facts)]))


def test_a_log_with_a_fact_missing_does_not_replay():
    game = Battle(crew("vex", 10, 5), foe("thug", 10, 30)).move("vex", 12, 5).play("Done").game
    start = game.states[0].table
    assert replays_to(start, game.log, game.state)
    assert not replays_to(start, [entry for entry in game.log if entry.answer != "done"], game.state)
