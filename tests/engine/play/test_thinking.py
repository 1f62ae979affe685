"""Thinking apart from the game, or ahead of it, never changes what happens."""

import pytest

from engine.play.asks import Roll
from engine.play.game import Game
from engine.play.log import Entry
from engine.play.looking_ahead import look_ahead
from engine.play.thinking import think
from engine.rulesets import RULE_SETS
from engine.table.layouts import generated_table
from engine.table.resting import with_elevations
from server.battle.plan_cache import PlanCache

THOUGHTS = 2


@pytest.mark.parametrize("rules", RULE_SETS.values(), ids=RULE_SETS)
def test_a_game_that_stops_restarts_and_looks_ahead_has_the_log_of_one_that_thinks_on_the_spot(rules):
    start, plans, stops = with_elevations(generated_table(1)), PlanCache(in_background=True), 0
    plain, game = (Game(rules.next_step, start, 1, narrator=rules, plans=each) for each in (None, plans))
    for each in plain, game:
        each.edit(list(rules.opening(start, None)), interrupts=True)
    while stops < THOUGHTS:
        if game.is_thinking:
            saved = [Entry.model_validate_json(entry.model_dump_json()) for entry in game.log]
            game, stops = Game(rules.next_step, start, 1, saved, narrator=rules, plans=plans), stops + 1
            assert game.is_thinking
            game.finish_thinking()
            look_ahead(game.fork(), lambda: True)
        assert [entry.model_dump_json() for entry in game.log] == [entry.model_dump_json() for entry in plain.log]
        answer = rules.stand_in(plain.state, plain.ask)
        for each in plain, game:
            each.answer(answer)


def test_only_the_next_roll_of_real_dice_is_guessed():
    planned_for = []

    def step(now):
        dice = yield from Roll(key="die", prompt="Roll", side="player", count=1, sides=6)
        yield from think(planned_for.append, dice)

    table = generated_table(1).model_copy(update={"options": {"player_dice": "my own dice"}})
    look_ahead(Game(step, table, 1).fork(), lambda: True)
    assert planned_for == [(1,), (6,)]
