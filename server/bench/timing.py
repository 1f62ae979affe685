"""Times scanning, playing and saving, in milliseconds."""

import math
import statistics
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from calibration.optics import Optics
from engine.play.log import Replay
from engine.play.ruleset import RuleSet
from engine.play.state import State
from engine.play.thinking import Plans
from engine.table.layouts import generated_table
from engine.table.pieces import Table
from engine.table.resting import with_elevations
from server.auth.seat import Seats
from server.battle.recorder import Recorder
from server.bench.scenes import Footage
from server.storage.battle_summary import BattleSummary
from server.storage.battles import NO_SOURCE
from server.storage.store import Store
from vision.frames import Frame
from vision.observations import Observations
from vision.scanner import Scanner

T = TypeVar("T")

STILL_FRAMES, FRAMES_A_SECOND = 24, 10
MAX_TAPS = 60


def timed(work: Callable[..., T], *arguments: Any) -> tuple[float, T]:
    start = time.perf_counter()
    result = work(*arguments)
    return 1000 * (time.perf_counter() - start), result


def scan_times(footage: Footage) -> tuple[dict[str, float], int]:
    """Return the mean time for each kind of frame, and the fewest figures that any frame placed correctly."""
    scanner = Scanner(footage.kit, Optics(footage.lens))

    def scan(moved: int, copy: int, taken: float | None = None) -> tuple[float, int]:
        grey = footage.frames[moved][copy % len(footage.frames[moved])]
        ms, result = timed(scanner.scan, Frame(grey, grey, "benchmark", taken))
        return ms, _placed(result.observations, footage.truths[moved])

    scans = {
        "first": [scan(0, 0)],
        "moved": [scan(number % 2, number) for number in range(1, 5)],
        # From a live camera, which reads one tile of a still picture again now and then.
        "still": [scan(0, number, number / FRAMES_A_SECOND) for number in range(STILL_FRAMES)],
    }
    times = {kind: statistics.mean(ms for ms, _ in each) for kind, each in scans.items()}
    return times, min(count for each in scans.values() for _, count in each)


def play_times(rules: RuleSet, folder: Path) -> dict[str, list[float]]:
    """Time the opening of a made-up battle, which is saved to a scratch database in that folder."""
    start = with_elevations(generated_table(0))
    replay = Replay(rules=rules.name, seed=0, start=start, log=())
    times: dict[str, list[float]] = {"tap": [], "saving": []}
    with TemporaryDirectory(dir=folder) as scratch, closing(Store(Path(scratch))) as store:
        battle = store.battles.create(NO_SOURCE, replay, BattleSummary.of((), State(start)))
        recorder = Recorder(rules, store, Seats(store.settings, NO_SOURCE), battle, Plans())
        game = recorder.game
        game.edit(list(rules.opening(start, None)), interrupts=True)
        while len(times["tap"]) < MAX_TAPS and not rules.standing(game.state).result:
            times["tap"].append(timed(game.answer, rules.stand_in(game.state, game.ask))[0])
            times["saving"].append(timed(recorder.save)[0])
    table = game.state.table
    return times | {"figure": [timed(rules.inspect, table, figure.id, None)[0] for figure in table.figures]}


def _placed(found: Observations, truth: Table) -> int:
    return sum(math.dist(each.at, truth.figure(each.id).at) < 0.05 for each in found.miniatures_in_view.values())
