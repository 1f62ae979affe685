"""Times the sight map and the AI's order on crowded tables.

Each figure of each table is timed once, with the terrain already prepared, as it is after the first question of
a battle. The baseline for the map asks the same code about one cell at a time.
"""

import random
import statistics

import numpy as np

from engine.five_parsecs.ai.orders import plan_activation
from engine.five_parsecs.battlefield import Battlefield
from engine.five_parsecs.firing.aim import Aim, Firer
from engine.five_parsecs.tablet.maps import sight_map
from engine.play.dice import run_with_seeded_dice
from engine.play.shading import ORDINARY_FIGURE, SIGHT_CELL
from engine.table.layouts import generated_table
from engine.table.pieces import Figure
from engine.table.resting import resting_place
from server.bench.timing import timed

SEEDS = range(4)
PIECES, FIGURES, CROWD = 25, 20, 200
SAMPLED_CELLS = 300
TEMPERS = "cautious", "aggressive", "psycho", "tactical"
WEAPONS = "rifle", "hand gun", "shot gun", "auto rifle", "old fashioned blade"


def crowded_table(seed, figures):
    """In mid-battle: each side is scattered over its own half."""
    table, rng = generated_table(seed, pieces=PIECES), random.Random(seed)
    assert len(table.terrain) == PIECES
    for number in range(figures):
        side, near = ("player", 1) if number % 2 else ("enemy", 19)
        at = rng.uniform(1, 35), rng.uniform(near, near + 16)
        profile = {"ai": TEMPERS[number // 2 % 4], "weapons": [WEAPONS[number % 5]], "speed": rng.choice([4, 5, 6])}
        figure = Figure(id=f"figure-{number}", side=side, at=at, **profile)
        x, y, z = resting_place(table, figure, at)
        table = table.including(figure.model_copy(update={"at": (x, y), "elevation": z}))
    return table


def map_of(table, figure):
    field = Battlefield(table)
    return sight_map(field, field.combatant(figure))


def order_of(table, figure):
    return run_with_seeded_dice(plan_activation(table, figure), seed=0)


def cell_by_cell(table, figure):
    """From a random sample of the cells, as all 5,184 would take many seconds."""
    field = Battlefield(table)
    cells = np.stack(
        np.meshgrid(*(np.arange(SIGHT_CELL / 2, side, SIGHT_CELL) for side in table.size)), axis=-1
    ).reshape(-1, 2)
    sample = np.random.default_rng(0).choice(cells, SAMPLED_CELLS, replace=False)
    places = field.scene.stance(ORDINARY_FIGURE).elsewhere(sample, field.scene.surface_at(sample))
    firer = Firer.standing(field, field.combatant(figure))
    return sum(timed(Aim, firer, places[row : row + 1])[0] for row in range(len(sample))) * len(cells) / len(sample)


def main():
    times = {(name, size): [] for name in ("Sight map", "AI order") for size in (FIGURES, CROWD)}
    speed_ups = []
    for seed in SEEDS:
        tables = {size: crowded_table(seed, size) for size in (FIGURES, CROWD)}
        order_of(tables[FIGURES], "figure-2")
        for number in range(0, FIGURES, 2):
            for size, table in tables.items():
                times["Sight map", size].append(timed(map_of, table, f"figure-{number + 1}")[0])
                times["AI order", size].append(timed(order_of, table, f"figure-{number}")[0])
        speed_ups.append(cell_by_cell(tables[FIGURES], f"figure-{FIGURES - 1}") / times["Sight map", FIGURES][-1])

    print(f"| {PIECES} terrain pieces | Median | Mean | Slowest | Mean with {CROWD} figures |")
    print("|---|---|---|---|---|")
    for name in ("Sight map", "AI order"):
        few, many = times[name, FIGURES], times[name, CROWD]
        figures = [f"{summary(few):.0f} ms" for summary in (statistics.median, statistics.mean, max)]
        scaling = f"{statistics.mean(many):.0f} ms, {statistics.mean(many) / statistics.mean(few):.1f}x"
        print("|", " | ".join([f"{name}, {FIGURES} figures", *figures, scaling]), "|")
    print(f"\nThe map is {statistics.geometric_mean(speed_ups):.0f} times faster than its cells one at a time.")


if __name__ == "__main__":
    main()
