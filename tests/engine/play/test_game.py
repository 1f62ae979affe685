import ast
from collections import Counter
from pathlib import Path

import pytest

import engine
from engine.five_parsecs.ruleset import FiveParsecs
from engine.play.asks import Ask, Choose, Place, Roll
from engine.play.dice import break_tie, roll_through, seeded
from engine.play.facts import Move, Note, Remove, Set
from engine.play.game import RULES_CHANGED, Game
from engine.play.log import Entry
from engine.play.state import State
from engine.table.records import InputError
from tests.tables import crew, foe, table_of

TABLE = table_of(foe("thug", 10, 30, ai="psycho"), foe("boss", 20, 30, ai="psycho"), crew("vex", 10, 10))


def game_of(log=(), step=None, table=TABLE):
    stored = [Entry.model_validate_json(entry.model_dump_json(by_alias=True)) for entry in log]
    return Game(step or FiveParsecs().next_step, table, seed=7, log=stored)


def activate(game):
    game.begin()
    actor = game.ask.figure
    if isinstance(game.ask, Place):
        game.answer(list(game.ask.at))
    game.answer("done")
    return actor


def refuses_to_run(now):
    raise AssertionError("a finished log needs no rules")


def test_a_round_has_each_enemy_act_once():
    game = game_of()
    assert {activate(game), activate(game)} == {"thug", "boss"}
    assert game.state.values["round"] == 1
    game.begin()
    assert game.state.values["round"] == 2
    assert not any(figure.extras["acted"] for figure in game.state.table.figures)


def test_the_log_replays_to_every_state_without_the_rules():
    game = game_of()
    for _ in range(3):
        activate(game)
    replayed = game_of(game.log, refuses_to_run)
    assert [state.table.as_json() for state in replayed.states] == [state.table.as_json() for state in game.states]
    assert State(TABLE).after(fact for entry in game.log for fact in entry.facts) == game.state


@pytest.mark.parametrize("entries", [1, 2, 3])
def test_a_step_under_way_resumes_at_the_same_ask(entries):
    game, asks = game_of(), []
    for play in (
        game.begin,
        lambda: game.edit([Move(figure="vex", path=((12, 12, 0),))]),
        lambda: game.answer(list(game.ask.at)),
    ):
        play()
        asks.append(game.ask)
    resumed = game_of(game.log[:entries])
    assert (resumed.ask, resumed.rolled_back) == (asks[entries - 1], False)


def test_a_step_that_plays_out_differently_is_taken_back_but_edits_stand():
    def old_rules(now):
        yield Set(figure="thug", values={"stun": 3})
        yield from Choose(key="go", prompt="?", options={"yes": "Yes"})

    game = game_of(step=old_rules)
    game.begin()
    game.edit([Move(figure="vex", path=((12, 12, 0),))])
    resumed = game_of(game.log)
    assert (resumed.ask, resumed.rolled_back) == (None, True)
    assert "stun" not in resumed.state.table.figure("thug").extras
    assert resumed.state.table.figure("vex").at == (12, 12)
    assert resumed.log[-1].facts[-1] == Note(text=RULES_CHANGED)


def test_a_wrong_answer_changes_nothing():
    game = game_of()
    game.begin()
    ask = game.ask
    with pytest.raises(InputError, match="must be a place"):
        game.answer("over there")
    with pytest.raises(InputError, match="present step"):
        game.begin()
    assert (game.ask, game.version) == (ask, 1)


def test_an_overruled_move_picks_its_target_from_where_the_figure_stands():
    game = game_of(table=table_of(foe("thug", 10, 30, ai="psycho"), crew("vex", 10, 20), crew("bo", 30, 30)))
    game.begin()
    assert "at vex" in game.ask.prompt
    game.answer([26, 30, 0])
    assert "at bo, needing 3+" in game.ask.prompt


def test_an_open_order_follows_changes_to_the_table():
    game = game_of(table=table_of(foe("thug", 10, 30, ai="psycho"), crew("vex", 10, 20), crew("bo", 30, 30)))
    game.begin()
    ghost = game.ask.at
    game.edit([Move(figure="thug", path=((12, 29, 0),))])
    assert game.ask.at == ghost
    game.edit([Remove(figure="vex")])
    assert "at bo, needing 5+" in game.ask.prompt
    game.answer(list(game.ask.at))
    game.edit([Set(figure="thug", values={"stun": 1})])
    assert game.ask.prompt == "thug has no shot."
    assert game_of(game.log, table=game.states[0].table).ask == game.ask


def test_removing_the_actor_ends_its_step():
    game = game_of()
    game.begin()
    game.edit([Remove(figure=game.ask.figure)])
    assert game.ask is None
    assert game_of(game.log, refuses_to_run).state == game.state


def test_acting_sheds_one_stun_marker():
    game = game_of(table=table_of(foe("thug", 10, 30, stun=2), crew("vex", 10, 20)))
    activate(game)
    assert game.state.table.figure("thug").extras == {"stun": 1, "acted": True, "moved": False, "fired": True}


def test_dice_are_fair_and_repeatable():
    roll = Roll(key="test", prompt="", count=2)
    totals = Counter(sum(seeded(roll, 3, number)) for number in range(7200))
    assert all(abs(totals[total] - 200 * (6 - abs(total - 7))) < 100 for total in range(2, 13))
    assert seeded(roll, 3, 5) == seeded(roll, 3, 5)


@pytest.mark.parametrize("tied", ["ab", "abc", "abcd"])
def test_ties_are_broken_evenly(tied):
    picks = Counter(roll_through(break_tie(tied, "tie", "Who"), seed) for seed in range(1200))
    assert all(picks[one] == pytest.approx(1200 / len(tied), rel=0.15) for one in tied)


def test_no_ask_or_procedure_is_left_without_its_yield_from():
    """Such a call does nothing, and mypy does not notice."""
    trees = [ast.parse(path.read_text()) for path in Path(engine.__file__).parent.rglob("*.py")]
    nodes = [node for tree in trees for node in ast.walk(tree)]
    lazy = {ask.__name__ for ask in Ask.__subclasses__()} | {
        node.name for node in nodes if isinstance(node, ast.FunctionDef) and "Procedure" in ast.unparse(node.returns)
    }
    consumed = {id(node.value) for node in nodes if isinstance(node, ast.YieldFrom | ast.Return)}
    consumed |= {
        id(node.value) for node in nodes if isinstance(node, ast.Assign) and ast.unparse(node.targets) == "ask"
    }
    calls = [node for node in nodes if isinstance(node, ast.Call) and getattr(node.func, "id", None) in lazy]
    assert len(calls) > 8
    assert [ast.unparse(call) for call in calls if id(call) not in consumed] == []
