"""Times the AI's order for a squad in Tactics and in FUBAR, with 60 figures and 30 terrain pieces on a 4x4 ft table.

Each enemy squad of each table is timed once, on a fresh copy of the table whose terrain is already prepared. The
baseline is the Five Parsecs order for each of the same figures, one after another.
"""

import random
import statistics

from engine.fubar import battlefield
from engine.fubar.muster import recruiting
from engine.fubar.muster.setting_up import BOOK
from engine.play.dice import run_with_seeded_dice
from engine.play.state import State
from engine.rulesets import rule_set
from engine.squads.arrivals import enter
from engine.table.layouts import generated_table
from engine.table.pieces import Objective
from engine.tactics.armies.designs import Design
from engine.tactics.battlefield import Battlefield
from engine.tactics.muster.recruiting import recruit
from server.bench.timing import timed

SEEDS = range(6)
SIZE, PIECES = (48, 48), 30
SQUADS = "Infantry squad", "Infantry squad", "Storm squad", "Recon squad", "Infantry squad", "Pirates"
FUBAR_SQUADS = [key for key in BOOK.lineups if len(BOOK.figures_in(key)) == 6][:5]


def tactics_squad(state, name, side, at):
    return enter(Battlefield(state.table), recruit(state, Design(kind=name), side), at)


def fubar_squad(state, key, side, at):
    recruits = recruiting.recruit(state, BOOK, key, "Blue" if side == "player" else "Red")
    return enter(battlefield.Battlefield(state.table), recruits, at)


GAMES = {"tactics": (SQUADS, tactics_squad), "fubar": (FUBAR_SQUADS, fubar_squad)}


def mid_battle(rules, seed):
    """Each side is scattered over its own half. Every other table has objectives."""
    rng, table = random.Random(seed), generated_table(seed, SIZE, PIECES)
    objectives = [Objective(id=f"marker-{x}", at=(x, 24)) for x in (12, 24, 36)] * (seed % 2)
    state = State(table.model_copy(update={"objectives": tuple(objectives)}))
    for side, near in (("player", 4), ("enemy", 26)):
        for name in GAMES[rules][0]:
            at = rng.uniform(4, 44), rng.uniform(near, near + 18)
            state = state.after(GAMES[rules][1](state, name, side, at))
    assert (len(state.table.figures), len(state.table.terrain)) == (60, PIECES)
    return state.table


def order_of(rules, table, actor):
    return run_with_seeded_dice(rule_set(rules).order(table.model_copy(), actor), seed=0)


def figure_by_figure(table, unit):
    plain = (each.model_copy(update={"weapons": ["rifle"], "species": "Human", "speed": 4}) for each in table.figures)
    table = table.model_copy(update={"figures": tuple(plain)})
    return sum(timed(order_of, "five-parsecs", table, each.id)[0] for each in table.figures if each.unit == unit)


def main():
    print("| A squad's order, with 60 figures and 30 pieces | Median | Mean | Slowest | Against single orders |")
    print("|---|---|---|---|---|")
    for rules in GAMES:
        times, baselines = [], []
        for table in (mid_battle(rules, seed) for seed in SEEDS):
            units = list(dict.fromkeys(each.unit for each in table.figures if each.side == "enemy"))
            order_of(rules, table, units[0])
            times += [timed(order_of, rules, table, unit)[0] for unit in units]
            baselines += [figure_by_figure(table, unit) for unit in units]
        figures = [f"{summary(times):.0f} ms" for summary in (statistics.median, statistics.mean, max)]
        print("|", " | ".join([rule_set(rules).title, *figures, f"{sum(times) / sum(baselines):.2f}"]), "|")


if __name__ == "__main__":
    main()
