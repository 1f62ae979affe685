"""How long a second tablet waits for a real server while the AI thinks.

    python -m benchmarks.tablets [TABLE_FILE]

Without a file, the AI plays on a made-up table at the limits: 12 ft square, with 300 pieces and 500 figures.
"""

import json
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from engine.rulesets import RULE_SETS
from server.bench.timing import timed
from tests.support.servers import Server
from tests.support.tables import box

MAX_SECONDS, MAX_ANSWERS = 60, 40


def table_at_the_limits():
    places = [(4 + 7 * (n % 20), 14 + 8 * (n // 20)) for n in range(300)]
    terrain = [
        {
            "id": f"piece {n}",
            "kind": ("block", "area", "linear")[n % 3],
            "height": 2,
            "outline": box(x, y, x + 3, y + 2),
        }
        for n, (x, y) in enumerate(places)
    ]
    figures = [
        {"id": f"{side} {n}", "side": side, "unit": f"{side} squad {n // 5}", "at": [1 + 1.1 * (n % 125), y + n // 125]}
        for side, y in (("player", 2), ("enemy", 141))
        for n in range(250)
    ]
    return {"size": [144, 144], "terrain": terrain, "figures": figures}


def obvious_answer(prompt):
    if prompt["dice"]:
        return "roll"
    if ghosts := prompt["ghosts"]:
        return "arrived" if len(ghosts) > 1 else ghosts[0]
    options = [each for each in prompt["options"] if not each["form"]]
    ending = (each for each in options if each["label"].startswith("End the phase"))
    return next(ending, min(options, key=lambda each: each["rank"] != "main"))["key"]


def answer(server, view):
    server.post("/api/commands/battle/answer", version=view["version"], answer=obvious_answer(view["prompt"]))


def while_the_ai_thinks(rules, table, folder):
    """Play on, while a second tablet keeps connecting. Give the slowest order, and that tablet's waits during it."""
    with Server("serve", "--table", table, "--rules", rules, "--data", folder) as server, ThreadPoolExecutor() as pool:
        idle = statistics.median(timed(server.first_event)[0] for _ in range(9))
        orders, deadline = [], time.monotonic() + MAX_SECONDS
        while len(orders) < MAX_ANSWERS and time.monotonic() < deadline:
            order, waits = pool.submit(timed, answer, server, server.view()), []
            while not order.done():
                waits.append(timed(server.first_event)[0])
                time.sleep(0.1)
            orders.append((order.result()[0], waits or [idle]))
    return idle, *max(orders)


def main(table=None):
    with TemporaryDirectory() as name:
        folder = Path(name)
        if table is None:
            (table := folder / "table.json").write_text(json.dumps(table_at_the_limits()))
        print("| Game | The slowest order | A second tablet's wait during it: median | Longest | With nothing to do |")
        print("|---|---|---|---|---|")
        for rules in RULE_SETS:
            idle, order, waits = while_the_ai_thinks(rules, table, folder / rules)
            times = order, statistics.median(waits), max(waits), idle
            print(f"| {rules} | {' | '.join(f'{each:,.0f} ms' for each in times)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
