"""FUBAR's house AI against the simple one, which walks at the nearest enemy and shoots when it can.

Both sides have the same ready-made army. Each made-up table is played twice, with the two AIs changing sides.
"""

import argparse
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

from engine.fubar.armies.catalogue import READY_MADE
from engine.fubar.battlefield import Battlefield
from engine.fubar.muster.scenario import strength_of
from engine.play.simulation import simulate
from engine.play.state import State
from engine.rulesets import rule_set
from engine.table.layouts import generated_table

ARMIES = list(READY_MADE)


def play(number):
    """Who won, and who had more points left, which owes nothing to the objectives."""
    seed, is_blue = number // 2, number % 2 == 0
    options = {"enemy_style" if is_blue else "advice_style": "simple"}
    table = generated_table(seed).model_copy(update={"options": options})
    game = simulate(rule_set("fubar"), table, ARMIES[seed % len(ARMIES)], seed)
    for fault in (*game.faults, *["it is not finished"] * (not game.result)):
        print(f"game {number}: {fault}")
    field = Battlefield(State(game.start).after(fact for entry in game.log for fact in entry.facts).table)
    house, simple = (strength_of(field, army) for army in ("Blue", "Red")[:: 1 if is_blue else -1])
    winner = "draw" if game.result == "draw" else "house" if (game.result == "player") == is_blue else "simple"
    return winner, "draw" if house == simple else "house" if house > simple else "simple"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--first", type=int, default=0, help="The number of the first game.")
    wanted = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        games = list(pool.map(play, range(wanted.first, wanted.first + wanted.games)))
    print(f"| {len(games)} games | House | Simple | Drawn | The house AI's share of those decided |")
    print("|---|---|---|---|---|")
    for measure, results in zip(("By the scenario", "By points left alone"), zip(*games, strict=True), strict=True):
        wins = Counter(results)
        share = wins["house"] / (wins["house"] + wins["simple"])
        print(f"| {measure} | {wins['house']} | {wins['simple']} | {wins['draw']} | {share:.0%} |")


if __name__ == "__main__":
    main()
