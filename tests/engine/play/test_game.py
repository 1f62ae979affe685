import ast
from collections import Counter
from pathlib import Path

import pytest

import engine
from engine.play.asks import Attempt, Choose, Option, Place, Roll, Spot, unless_edited
from engine.play.dice import break_tie, run_with_seeded_dice, seeded
from engine.play.facts import Add, Move, Note, Remove, Set
from engine.play.game import RULES_CHANGED, Game
from engine.play.log import Entry
from engine.table.records import InputError
from tests.support.tables import crew, foe, table_of

TABLE = table_of(foe("thug", 10, 30), crew("vex", 10, 10))
YES = (Option(key="yes", label="Yes"),)
STEP = Move(figure="thug", path=((12, 12, 0),))


def craps(now):
    """A small game: each step adds two rolls to a score."""
    while (first := (yield from unless_edited(Attempt(key="first", prompt="Roll", side="player")))) is None:
        yield Note(text="Look again.")
    second = yield from Roll(key="second", prompt="Again", side="player")
    yield Set(values={"score": now().values.get("score", 0) + first[0] + second[0]})


def game_of(history=(), head=None, step=craps, **options):
    stored = [Entry.model_validate_json(entry.model_dump_json(by_alias=True)) for entry in history]
    return Game(step, TABLE.model_copy(update={"options": options}), 7, stored, head)


def played(*answers, **options):
    game = game_of(**options)
    for answer in answers:
        game.answer(answer)
    return game


def test_the_product_rolls_unless_the_player_has_their_own_dice():
    rolled, entered = played("roll"), played("roll", player_dice="my own dice")
    assert (rolled.ask.key, entered.ask.key) == ("first", "second")
    entered.answer("roll")
    assert entered.state.values == rolled.state.values


def test_a_roll_is_overruled_by_undoing_it_and_entering_dice():
    game = played("roll")
    game.go_to(game.version - 1)
    game.answer([6])
    game.answer([5])
    assert (game.state.values["score"], game.undone) == (11, [])
    game.answer("roll")
    assert game.ask.key == "first"


def test_undo_does_not_change_the_dice():
    game = played("roll", "roll")
    score = game.state.values["score"]
    game.go_to(0)
    assert game.state.values == {}
    for _ in range(2):
        game.answer("roll")
    assert game.state.values["score"] == score


def test_undo_and_redo_reach_every_pause_and_outlast_a_restart():
    game, seen = game_of(player_dice="my own dice"), {}
    for play in ([1], [2], STEP, [3], STEP, [4], [5]):
        seen[game.version] = game.state, game.ask
        game.answer(play) if isinstance(play, list) else game.edit([play])
    for version in (*reversed(seen), *seen):
        game.go_to(version)
        resumed = game_of(game.history, game.version, player_dice="my own dice")
        assert (game.state, game.ask) == (resumed.state, resumed.ask) == seen[version]
        assert len(resumed.history) == len(game.history) > max(seen)


def test_finished_steps_are_replayed_without_their_rules():
    def new_rules(now):
        yield from Attempt(key="first", prompt="Roll", side="player")

    game = played("roll", "roll")
    assert game_of(game.log, step=new_rules).states == game.states


def test_a_step_that_plays_out_differently_is_taken_back_but_edits_stand():
    def old_rules(now):
        yield Set(figure="thug", values={"stun": 3})
        yield from Choose(key="go", prompt="?", options=YES)

    game = game_of(step=old_rules)
    game.edit([STEP])
    resumed = game_of(game.log)
    assert (resumed.state.table.figure("thug").extras, resumed.state.table.figure("thug").at) == ({}, (12, 12))
    assert (resumed.log[0].facts[-1], resumed.ask.key) == (Note(text=RULES_CHANGED), "first")


def test_a_step_that_is_taken_back_takes_the_edits_of_a_figure_that_it_brought_on():
    def old_rules(now):
        yield Add(figure=foe("passenger", 20, 20))
        yield from Choose(key="go", prompt="?", options=YES)

    game = game_of(step=old_rules)
    game.edit([Set(figure="passenger", values={"stun": 1}), STEP])
    assert game_of(game.log).log[0].facts == (STEP, Note(text=RULES_CHANGED))


@pytest.mark.parametrize(
    "answer", ["over there", [7], [1, 1], [True], {"figure": "vex", "at": [1, 1, 0]}, {"at": 3}, None]
)
def test_a_wrong_answer_changes_nothing(answer):
    game = game_of()
    with pytest.raises(InputError):
        game.answer(answer)
    assert (game.ask.key, game.version, game.state.rolls) == ("first", 1, 0)


def test_an_edit_revises_an_ask_that_yields_and_only_an_interruption_ends_the_step():
    game = game_of(player_dice="my own dice")
    game.edit([STEP])
    assert game.log[-1].facts == (STEP, Note(text="Look again."))
    game.answer([1])
    game.edit([STEP])
    assert game.ask.key == "second"
    game.edit([Remove(figure="thug")])
    assert game.ask.key == "second"
    game.edit([], interrupts=True)
    assert (game.ask.key, game.state.values) == ("first", {})


def test_dice_are_fair_and_repeatable():
    roll = Roll(key="test", prompt="", count=2)
    totals = Counter(sum(seeded(roll, 3, number)) for number in range(7200))
    assert all(abs(totals[total] - 200 * (6 - abs(total - 7))) < 100 for total in range(2, 13))
    assert seeded(roll, 3, 5) == seeded(roll, 3, 5)


@pytest.mark.parametrize("tied", ["ab", "abc", "abcd"])
def test_ties_are_broken_evenly(tied):
    picks = Counter(run_with_seeded_dice(break_tie(tied, "tie", "Who"), seed) for seed in range(1200))
    assert all(picks[one] == pytest.approx(1200 / len(tied), rel=0.15) for one in tied)


def test_no_ask_or_procedure_is_left_without_its_yield_from():
    """Such a call does nothing, and mypy does not notice."""
    trees = [ast.parse(path.read_text()) for path in Path(engine.__file__).parent.rglob("*.py")]
    everywhere = laziness(trees) | {ask.__name__: True for ask in (Attempt, Choose, Place, Roll, Spot)}
    assert everywhere["take_hit"]
    lost = []
    for tree in trees:
        # What is not yielded from is passed on or kept. Only a call on its own, or a plain yield, loses it.
        loose = [node.value for node in ast.walk(tree) if isinstance(node, ast.Expr | ast.Yield)]
        tested = [node.test for node in ast.walk(tree) if isinstance(node, ast.If | ast.While)]
        calls = (each.func for each in (*loose, *tested) if isinstance(each, ast.Call))
        calls = (each for each in calls if not isinstance(getattr(each, "value", None), ast.Constant))
        is_lazy = everywhere | laziness([tree])
        lost += filter(is_lazy.get, (getattr(each, "id", getattr(each, "attr", None)) for each in calls))
    assert lost == []


def laziness(trees):
    """By name, whether every function that has it is lazy."""
    found = {}
    for node in (node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)):
        found[node.name] = found.get(node.name, True) and ast.unparse(node.returns).startswith(
            ("Procedure", "Iterator")
        )
    return found
