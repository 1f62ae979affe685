"""Times all that the server does between a frame and the tablet, in a Tactics battle of 60 tagged figures.

The figures are twelve squads on a 4x4 ft table, and the log has 1,000 entries. In each round one figure of the squad
that is acting is put down 3" away. The baseline is OpenCV's detector on the same frame. Times are of the processor,
with one thread. With --profile, it also prints where they go.
"""

import cProfile
import math
import operator
import pstats
import statistics
import sys
import time
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2

from calibration.optics import Optics
from engine.play.facts import Add, Note, Remove, Set
from engine.play.log import Entry
from engine.rulesets import rule_set
from engine.tactics.progress import Progress
from server.app import App
from server.battle.setup import Setup
from server.bench.scenes import Scene, render_footage
from server.storage.store import Store
from vision.cameras.simulated import SimulatedCamera
from vision.frames import Frame, jpeg_of
from vision.reading.codes import dictionary
from vision.rectification import rectified_table
from vision.retouching import without_tags
from vision.scanner import Scanner

ROUNDS, ENTRIES, SQUAD = 21, 1000, 5


def under_way(footage, store):
    """The figure that moves leads the first squad, whose turn it is."""
    scanner, session = (
        Scanner(footage.kit, Optics(footage.lens)),
        App(Setup(rule_set("tactics"), "bench", footage.kit), store).session,
    )
    frame = Frame(footage.frames[0][0], footage.frames[0][0], "benchmark", None)
    scan = scanner.scan(frame)
    session.set_camera(SimulatedCamera(footage.kit, footage.truths[0], scan.pose))
    session.see(frame, scan)
    mover = footage.truths[0].figures[0]
    figures = sorted(session.game.state.table.figures, key=lambda each: math.dist(each.at, mover.at))
    with session.acting() as game:
        game.edit(
            [
                Set(
                    figure=each.id,
                    values={"unit": f"squad {n // SQUAD}", "side": "enemy" if 2 * n >= len(figures) else "player"},
                )
                for n, each in enumerate(figures)
            ]
        )
        game.edit([Progress.set(round=3, stage="phases", mission="Engagement")], interrupts=True)
        for _ in range(ENTRIES):
            game.log.append(Entry(cause="edit", facts=(Note(text="Something happens."),), edits=1, waiting=True))
            game.states.append(game.state)
        loss = Remove(figure=figures[-1].id, is_a_casualty=True, text="The last activation caused a casualty.")
        game.edit([Progress.set(side="player")], interrupts=True)
        game.edit(
            [loss, Add(figure=game.state.table.figure(loss.figure)), Progress.set(active=["squad 0"])], interrupts=True
        )
    return scanner, session


def one_round(scanner, session, grey, times):
    def stage(name, work):
        began = time.process_time()
        result = work()
        times[name].append(1000 * (time.process_time() - began))
        return result

    frame = Frame(grey, cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR), "benchmark", None)
    scan = stage("Reading the frame", lambda: scanner.scan(frame, session.game.state.table.terrain))
    stage("The move, its shots, saving, and its views", lambda: session.see(frame, scan))
    assert session.game.ask.key == "activation"
    clean = stage("Painting out the tags", lambda: without_tags(frame, scan))
    stage("The picture, as JPEG", lambda: jpeg_of(rectified_table(clean, scan.pose, scan.observations.scenery)))


def main():
    cv2.setNumThreads(1)
    footage, times, profile = render_footage(Scene("60 figures", 60, 48, step=3)), defaultdict(list), cProfile.Profile()
    settings = cv2.aruco.DetectorParameters()
    settings.minMarkerPerimeterRate = 0.01
    detector, baselines = cv2.aruco.ArucoDetector(dictionary(footage.kit.dictionary), settings), []
    with TemporaryDirectory() as folder, closing(Store(Path(folder))) as store:
        scanner, session = under_way(footage, store)
        for number in range(1, ROUNDS + 1):
            grey, began = footage.frames[number % 2][number % 3], time.process_time()
            detector.detectMarkers(grey)
            baselines.append(1000 * (time.process_time() - began))
            (profile.runcall if "--profile" in sys.argv else operator.call)(one_round, scanner, session, grey, times)
    times["In all"] = list(map(sum, zip(*times.values(), strict=True)))
    print("| Stage | Mean | Slowest | Against OpenCV's detector |\n|---|---|---|---|")
    for name, each in times.items():
        print(f"| {name} | {statistics.mean(each):.1f} ms | {max(each):.0f} ms | {sum(each) / sum(baselines):.2f} |")
    if "--profile" in sys.argv:
        pstats.Stats(profile).sort_stats("cumulative").print_stats(90)


if __name__ == "__main__":
    main()
