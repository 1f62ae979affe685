"""Battles from end to end: by the stand-in under the audit, and by a player who presses everything."""

import random
from functools import partial
from pathlib import Path

import pytest

from engine.play.asks import ARRIVED, Attempt, Moving, Rolling, Spot
from engine.play.audit import replays_to
from engine.play.facts import Move, Note, Remove, Set, Strike, advance
from engine.play.forms import Desk
from engine.play.game import RULES_CHANGED, Game
from engine.play.log import Entry
from engine.play.simulation import simulate
from engine.table.layouts import generated_table
from engine.tactics.muster.recruiting import FORCES, SPECIES
from engine.tactics.options import Options
from tests.platoons import RULES, field_of, loner, squad, vehicle
from tests.tables import box, piece

GOLDEN = Path(__file__).with_name("playthrough.txt")


@pytest.mark.parametrize(("number", "objective"), [(3, "hold the field"), (6, "Search & Retrieve")])
def test_a_simulated_battle_ends_and_breaks_no_rule(number, objective):
    game = simulate(RULES, generated_table(number, size=(30, 30)), objective, number)
    assert (game.result is not None, game.faults) == (True, ())


def test_the_golden_playthrough(request):
    """After a deliberate change to the rules, run it with --rewrite and read the difference."""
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
    lines = []
    for fact in (fact for entry in simulate(RULES, table, "Hold the Field", seed=2).log for fact in entry.facts):
        if fact.text and not getattr(fact, "is_a_plan", False):
            lines.append(f"\n# {fact.text}" if fact.text.startswith("Round") else fact.text)
    text = "\n".join(lines) + "\n"
    if request.config.getoption("--rewrite"):
        GOLDEN.write_text(text)
    assert text == GOLDEN.read_text()


def go(*points, cost=4, figure="blue1", start=(10, 5), **fields):
    return Move(figure=figure, path=[(x, y, 0) for x, y in (start, *points)], cost=cost, **fields)


ACTED, FIRED = Set(unit="blue", values={"acted": True}), Note(strikes=(Strike(by="blue1", at="red", hits=0),))
DRIVING = advance(active=["blue-tank"])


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
        ([advance(active=[]), go((10, 6))], "moves out of turn"),
        ([go((20, 21), start=(20, 20))], "from somewhere else"),
        ([DRIVING, go((13, 7), cost=7, figure="blue-tank", start=(13, 14), heading=180)], "drives through the area"),
        ([DRIVING, go((13, 14), figure="blue-tank", start=(13, 14), heading=45)], "turns too far"),
    ],
)
def test_the_audit_notices(facts, fault):
    terrain = piece("linear", box(7.9, 4, 8.1, 9)), piece("area", box(12, 7, 15, 10))
    table = field_of(squad("blue", 10, 5, 2), loner("red", 10, 3), vehicle("blue-tank", 13, 14, heading=180), *terrain)
    log = [Entry(cause="edit", facts=[advance(active=["blue"]), *facts, Note()])]
    assert fault in " ".join(RULES.audit(table, log))


def any_answer(game, rng):
    ask, table = game.ask, game.shown.table
    answers = [option.key for option in ask.options if not option.form for _ in range(1 + 3 * (option.rank == "main"))]
    if isinstance(ask, Rolling):
        answers += ["roll"] * 2 + [each.key for each in (ask.outcomes[-1:] if isinstance(ask, Attempt) else ())]
    if isinstance(ask, Spot):
        answers += [{"point": [rng.uniform(-1, 25), rng.uniform(-1, 25)]}] * 3
    if isinstance(ask, Moving) and ask.movers:
        figure = table.figure(rng.choice(ask.movers))
        at = [min(max(along + rng.uniform(-5, 5), 0), 24) for along in figure.at]
        answers += [{"figure": figure.id, "at": [*at, 0], "heading": rng.choice([None, 30])}] * 2
    answers += [ARRIVED if len(ask.ghosts) > 1 else ask.ghosts[0].model_dump(mode="json")] * 4 if ask.ghosts else []
    return rng.choice(answers) if answers else None


def look_at_something(game, figure, rng):
    table = game.shown.table
    looks = [
        game.ask.backdrop,
        partial(RULES.inspect, table, figure, None),
        partial(RULES.what_if, table, figure, (12, 12, 0)),
    ]
    list(rng.choice([*looks, partial(RULES.threats, table), partial(RULES.preview, table)])())


def test_no_button_breaks_the_battle_and_it_resumes_anywhere(battle_seed):
    rng = random.Random(battle_seed)
    switches = {name: rng.random() < 0.4 for name, value in Options() if isinstance(value, bool)}
    options = switches | {
        "opponent": rng.choice(["solo", "solo", "both sides"]),
        "player_dice": "my own dice",
        "minutes": 99,
    }
    start = generated_table(battle_seed, size=(24, 24)).model_copy(update={"options": options})
    game = Game(RULES.next_step, start, battle_seed, narrator=RULES)
    theirs = rng.choice([*FORCES.names, *["arriving in play: strong"] * 3])
    forces = {
        "yours": rng.choice(FORCES.names),
        "theirs": theirs,
        "species": rng.choice(SPECIES.names),
        "enemy_species": rng.choice(SPECIES.names),
    }
    game.edit(RULES.forms["forces"].file(Desk(game.state, {}), forces).facts, interrupts=True)
    for _ in range(140):
        chance, figures = rng.random(), game.state.table.figures
        if chance < 0.02:
            game.go_to(max(game.version - rng.randint(1, 5), 4))
        elif chance < 0.06 and figures:
            figure = rng.choice(figures)
            edits = [Remove(figure=figure.id)], RULES.as_casualty(game.state, figure), [advance(stops_at_dice=True)]
            game.edit(list(rng.choice([*edits, [Move(figure=figure.id, path=((12, 12, 0),), kind="adjustment")]])))
        elif answer := any_answer(game, rng):
            game.answer(answer)
        if chance > 0.97 and (figures := game.shown.table.figures):
            resumed = Game(RULES.next_step, start, battle_seed, game.history, game.version)
            assert (resumed.ask, resumed.state) == (game.ask, game.state)
            look_at_something(game, rng.choice(figures).id, rng)
    assert RULES_CHANGED not in [fact.text for entry in game.log for fact in entry.facts]
    assert replays_to(start, game.log, game.state)
