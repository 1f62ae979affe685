"""How often a hand that only hears an order gets the shot that was ordered, and what the wording costs.

python -m benchmarks.directions [TABLES] [FIRST_SEED]
"""

import statistics
import sys
import time

from engine.five_parsecs.ai.orders import plan_activation
from engine.play.dice import run_with_seeded_dice
from tests.support.following import ENEMIES, outcomes, skirmish


def share_of_the_time(seeds):
    """Give the time spent on wording orders, as a share of that spent on planning them."""
    planning = wording = 0
    for table in map(skirmish, seeds):
        for enemy in ENEMIES:
            start = time.process_time()
            plan = run_with_seeded_dice(plan_activation(table, enemy), 0)
            planned = time.process_time()
            assert plan.directions
            planning, wording = planning + planned - start, wording + time.process_time() - planned
    return wording / planning


def main(tables=100, first_seed=1000):
    seeds = range(first_seed, first_seed + tables)
    moves = [each for seed in seeds for each in outcomes(seed)]
    told = [each for each in moves if each.miss is not None]
    followed = sum(each.is_followed for each in told)
    print(f"{len(told)} of {len(moves)} moves end by a landmark.")
    print(f"{followed} of those ({followed / len(told):.0%}) land within an inch, with the same shot.")
    print(f'The median miss is {statistics.median(each.miss for each in told):.2f}".')
    print(f"Wording takes {share_of_the_time(seeds[:10]):.0%} of the time that planning does.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
