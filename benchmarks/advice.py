"""How much advice adds to the time that the rules take to answer a player's move.

    python -m benchmarks.advice

On made-up tables with the enemy in range, a figure or a squad's leader is tried at random places about a move away.
"""

import cmath
import math
import random
import time

import numpy as np

from tests.support import five_parsecs_battle, fubar_battle, tactics_battle
from tests.support.squad_battle import squad
from tests.support.tables import crew, foe, random_table

TABLES, TRIES = 5, 8


def five_parsecs(table, terrain):
    start, *others = (each.at for each in table.figures)
    foes = (foe(f"red{number}", *at) for number, at in enumerate(others))
    return five_parsecs_battle.Battle(crew("blue1", *start), *foes, *terrain)


def squads(game, size):
    def battle(table, terrain):
        blue = squad("blue", *table.figures[0].at) if size == 1 else squad("blue", 31, 12, size)
        foes = (squad(f"red{number}-", 14 + 8 * number, 31, 5) for number in range(3))
        return game.Battle(blue, *foes, *terrain).activate("blue")

    return battle


CASES = {
    "Five Parsecs": (five_parsecs, 4),
    "Tactics, an individual": (squads(tactics_battle, 1), 4),
    "Tactics, a squad": (squads(tactics_battle, 5), 4),
    "FUBAR, an individual": (squads(fubar_battle, 1), 6),
    "FUBAR, a squad": (squads(fubar_battle, 5), 6),
}


def answers(begin, speed):
    """Yield for each move the processor time without advice and with it, and whether there was any."""
    for seed in range(TABLES):
        table, rng = random_table(seed), random.Random(seed)
        battle = begin(table, [each.as_json() for each in table.terrain])
        origin = complex(*battle.at("blue1"))
        for _ in range(TRIES):
            place = origin + cmath.rect(speed + rng.uniform(-2, 2), rng.uniform(0, math.tau))
            if min(place.real, place.imag) > 1:
                start = time.process_time()
                ask = battle.move("blue1", place.real, place.imag).ask
                answered, advice = time.process_time(), ask.advice()
                yield answered - start, time.process_time() - start, bool(advice)


def main():
    print("| Move | How many | Advised | Median without | With | Slowest without | With | Ratio of the totals |")
    print("|---|---|---|---|---|---|---|---|")
    for name, case in CASES.items():
        without, whole, advised = np.array([*answers(*case)]).T
        times = (summary(each) for summary in (np.median, np.max) for each in (without, whole))
        cells = " | ".join(f"{1000 * each:.0f} ms" for each in times)
        print(
            f"| {name} | {len(whole)} | {advised.sum():.0f} | {cells} | {whole.sum() / without.sum():.2f} |", flush=True
        )


if __name__ == "__main__":
    main()
