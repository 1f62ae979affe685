"""How often the AI's order is ready when it is needed, and how much waiting that saves.

    python -m benchmarks.thinking_ahead [BATTLES] [ROUNDS]

The stand-in plays each battle twice, with and without looking ahead. Its moves and typed dice are not foreseen. It
gives each answer only when the looking ahead has finished, as a player who takes a few seconds would. Its requests
for advice are not counted as orders.
"""

import sys
import time
from random import Random

from engine.fubar.turns.player_activation import ADVISE
from engine.play.asks import ROLL, Rolling
from engine.play.dice import are_entered
from engine.play.game import Game
from engine.play.looking_ahead import look_ahead
from engine.rulesets import RULE_SETS
from engine.table.layouts import generated_table
from engine.table.resting import with_elevations
from server.battle.plan_cache import PlanCache

DICE = {"rolled": {}, "typed": {"player_dice": "my own dice", "enemy_dice": "my own dice"}}


def play(rules, options, seed, rounds, *, looks_ahead):
    """Give the log, the seconds that each answer waited for the AI, and the seconds spent looking ahead."""
    table, dice = with_elevations(generated_table(seed)).model_copy(update={"options": options}), Random(seed)
    game, waits, ahead = Game(rules.next_step, table, seed, plans=PlanCache(in_background=True)), [], 0
    game.edit(list(rules.opening(table, None)), interrupts=True)
    game.finish_thinking()
    while not (standing := rules.standing(game.state)).result and standing.round <= rounds:
        if looks_ahead and standing.round:
            began = time.process_time()
            look_ahead(game.fork(), lambda: True)
            ahead += time.process_time() - began
        ask, answer = game.ask, rules.stand_in(game.state, game.ask)
        if answer == ROLL and isinstance(ask, Rolling) and are_entered(game.state.table, ask.side):
            answer = [dice.randint(1, ask.sides) for _ in range(ask.count)]
        game.answer(answer)
        began, is_thinking = time.process_time(), game.is_thinking
        game.finish_thinking()
        waits.append(time.process_time() - began if is_thinking and answer != ADVISE else 0)
    return game.log, waits, ahead


def main(battles=3, rounds=4):
    print("| Game | Dice | Answers that call for an order | It was ready | Waiting: without | With | Work done ahead |")
    print("|---|---|---|---|---|---|---|")
    for rules in RULE_SETS.values():
        for name, options in DICE.items():
            without, left, work = [], [], 0
            for seed in range(battles):
                log, waits, ahead = play(rules, options, seed, rounds, looks_ahead=True)
                same_log, all_waits, _ = play(rules, options, seed, rounds, looks_ahead=False)
                assert log == same_log, "looking ahead changed the battle"
                without, left, work = without + all_waits, left + waits, work + ahead
            orders = [now for before, now in zip(without, left, strict=True) if before]
            ready, share = orders.count(0) / len(orders), sum(left) / sum(without)
            cells = f"{ready:.0%}", f"{sum(without):.1f} s", f"{sum(left):.1f} s, {share:.2f}x", f"{work:.1f} s"
            print(f"| {rules.title} | {name} | {len(orders)} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
