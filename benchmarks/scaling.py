"""Shows how each game's order, sight map and threat map grow with the table, in time and in peak memory.

Table files that are named on the command line are measured too. Each figure is taken in a process of its own, and
includes preparing the terrain. The time is the processor's, and the baseline is the usual table in the same run.
"""

import math
import multiprocessing
import random
import resource
import sys
import time
from pathlib import Path

import numpy as np

from engine.play.dice import run_with_seeded_dice
from engine.rulesets import RULE_SETS
from engine.table.layouts import generated_table
from engine.table.pieces import Figure, Table, Unit
from engine.table.resting import resting_place
from server.formats.files import read_table

SIDE, PIECES, SQUADS, SQUAD = 36, 25, 4, 5
TRIALS = 2


def battle(times=1):
    """Make a table of that many times the area, pieces and figures. Each side is scattered over its own half."""
    side, rng = round(SIDE * math.sqrt(times)), random.Random(0)
    table, units = generated_table(0, (side, side), PIECES * times), []
    for number in range(SQUADS * times):
        unit = Unit(id=f"squad-{number}", side="player" if number % 2 else "enemy")
        x, y = rng.uniform(2, side - 5), rng.uniform(2, side / 2 - 3) + (0 if number % 2 else side / 2)
        for place in range(SQUAD):
            at = x + place % 3 * 1.3, y + place // 3 * 1.3
            figure = Figure(id=f"{unit.id}-{place}", unit=unit.id, side=unit.side, at=at)
            *at, z = resting_place(table, figure, at)
            table = table.including(figure.model_copy(update={"at": tuple(at), "elevation": z}))
        units.append(unit)
    return table.model_copy(update={"units": tuple(units)})


def with_pieces(table, change):
    return table.model_copy(update={"terrain": tuple(each.model_copy(update=change(each)) for each in table.terrain)})


def finely_traced(piece, times=10):
    """Give each edge that many points, which stray a little as traced ones do."""
    corners = np.array(piece.outline)
    points = np.linspace(corners, np.roll(corners, -1, axis=0), times, endpoint=False, axis=1).reshape(-1, 2)
    points += np.random.default_rng(0).uniform(-0.003, 0.003, points.shape)
    return {"outline": tuple(map(tuple, points.tolist()))}


def tower(piece):
    """Raise each building and flat-topped block to nine storeys, with a roof and a ladder."""
    if piece.kind not in ("interior", "block") or piece.crest:
        return {}
    ladder = tuple(np.mean(piece.outline, axis=0).tolist())
    return {"kind": "interior", "height": 18, "floors": tuple(range(2, 18, 2)), "roof": True, "ladders": (ladder,)}


def order(rules, table, trial):
    enemy = [each for each in table.figures if each.side == "enemy"][trial * SQUAD]
    run_with_seeded_dice(rules.order(table, enemy.id), seed=0)


def sight_map(rules, table, trial):
    rules.inspect(table, [each for each in table.figures if each.side == "player"][trial * SQUAD].id, None)


def threat_map(rules, table, _):
    rules.threats(table)


JOBS = {"Order": (order, TRIALS), "Sight map": (sight_map, TRIALS), "Threat map": (threat_map, 1)}


def measure(game, table, job):
    """Return the mean milliseconds that a job takes, and this process's peak megabytes."""
    rules, (work, trials) = RULE_SETS[game], JOBS[job]
    table = table if isinstance(table, Table) else read_table(table, rules, print)
    start = time.process_time()
    for trial in range(trials):
        work(rules, table, trial)
    return 1000 * (time.process_time() - start) / trials, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def report(tables):
    print("| Game | Table |", " | ".join(JOBS), "| Peak memory |")
    print("|---" * (len(JOBS) + 3) + "|")
    with multiprocessing.get_context("fork").Pool(1, maxtasksperchild=1) as pool:
        for game, rules in RULE_SETS.items():
            usual = None
            for name, table in tables.items():
                times, peaks = np.array([pool.apply(measure, (game, table, job)) for job in JOBS]).T
                usual = times if usual is None else usual
                cells = [f"{ms:.0f} ms, {ratio:.1f}x" for ms, ratio in zip(times, times / usual, strict=True)]
                print("|", " | ".join([rules.title, name, *cells, f"{peaks.max():.0f} MB"]), "|", flush=True)


def main():
    usual = battle()
    tables = {
        "Usual": usual,
        "Ten times the area, pieces and figures": battle(10),
        "Ten times the outline points": with_pieces(usual, finely_traced),
        "Towers of nine storeys": with_pieces(usual, tower),
    }
    report(tables | {Path(each).name: Path(each) for each in sys.argv[1:]})


if __name__ == "__main__":
    main()
