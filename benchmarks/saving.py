"""Measures what one save costs: the time that a tap waits, and the bytes written, which wear an SD card.

It measures the disk of the current folder. The bytes are counted by Linux.
"""

import re
import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path

from engine.play.log import Replay
from engine.play.simulation import simulate
from engine.play.state import State
from engine.rulesets import rule_set
from server.storage.battle_summary import BattleSummary
from server.storage.battles import NO_SOURCE
from server.storage.store import Store

RULES = rule_set("five-parsecs")
BATTLES = 5


def bytes_written():
    return int(re.search(r"wchar: (\d+)", Path("/proc/self/io").read_text())[1])


def measured(work, *arguments):
    before, began = bytes_written(), time.perf_counter()
    work(*arguments)
    return 1000 * (time.perf_counter() - began), (bytes_written() - before) / 1000


def main():
    """A checkpoint follows every save, as it does when the player takes over two seconds for each action."""
    game, costs = simulate(RULES, None, None, 0), {"A save": [], "The checkpoint after it": []}
    empty, card = (
        Replay(rules=RULES.name, seed=0, start=game.start, log=()),
        BattleSummary.of(game.log, State(game.start)),
    )
    with tempfile.TemporaryDirectory(dir=Path.cwd()) as folder, closing(Store(Path(folder))) as store:
        for _ in range(BATTLES):
            battle = store.battles.create(NO_SOURCE, empty, card).id
            for number, entry in enumerate(game.log):
                costs["A save"].append(measured(store.battles.write, battle, number, [entry], number + 1, card))
                costs["The checkpoint after it"].append(measured(store.database.checkpoint))
    print("| | Median time | Mean written |\n|---|---|---|")
    for name, samples in costs.items():
        times, sizes = zip(*samples, strict=True)
        print(f"| {name} | {statistics.median(times):.2f} ms | {statistics.mean(sizes):.0f} kB |")


if __name__ == "__main__":
    main()
