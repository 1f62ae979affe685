"""Times the camera path against OpenCV's detector on the same 12 MP frames.

Each measurement runs in a process of its own, held to one core or two, so that its memory is its own as well.
"""

import json
import math
import os
import pickle
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUNDS = 9
FRAMES_A_SECOND = 10


def timed(work):
    start = time.perf_counter()
    result = work()
    return 1000 * (time.perf_counter() - start), result


def opencv(kit, lens, truths, frames):
    import cv2

    from vision.reading.codes import dictionary

    settings = cv2.aruco.DetectorParameters()
    settings.minMarkerPerimeterRate = 0.01
    detector = cv2.aruco.ArucoDetector(dictionary(kit.dictionary), settings)
    runs = [timed(lambda n=n: detector.detectMarkers(frames[0][n % 3])) for n in range(ROUNDS)]
    ids = set(runs[0][1][1].ravel().tolist())
    return {"first": statistics.median(ms for ms, _ in runs), "found": sum(f.tags[0].tag in ids for f in kit.figures)}


def tablesight(kit, lens, truths, frames):
    from calibration.optics import Optics
    from vision.frames import Frame
    from vision.scanner import Scanner

    def scan(scanner, grey, taken=None):
        return timed(lambda: scanner.scan(Frame(grey, grey, "benchmark", taken)).table)

    def found(table, truth):
        return sum(
            figure.extras["seen"] and math.dist(figure.at, truth.figure(figure.id).at) < 0.05
            for figure in table.figures
        )

    first = [scan(scanner := Scanner(kit, Optics(lens)), frames[0][n % 3]) for n in range(ROUNDS)]
    moved = [scan(scanner, frames[(n + 1) % 2][n % 3]) for n in range(2 * ROUNDS)]
    mover = kit.figures[0].id
    assert math.dist(moved[-2][1].figure(mover).at, truths[1].figure(mover).at) < 0.05, "the move was missed"
    # The mean over a whole sweep of a live camera, since now and then a still frame reads one tile again.
    still = [scan(scanner, frames[0][n % 3], n / FRAMES_A_SECOND)[0] for n in range(200)]
    return {
        "first": statistics.median(ms for ms, _ in first),
        "moved": statistics.median(ms for ms, _ in moved),
        "still": statistics.mean(still),
        "found": found(first[0][1], truths[0]),
    }


def measure(reader, cores, path):
    done = subprocess.run(
        [sys.executable, "-m", "benchmarks.camera", reader, str(cores), path],
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        stdout=subprocess.PIPE,
        check=True,
    )
    return json.loads(done.stdout)


def peak_megabytes():
    """Linux carries `ru_maxrss` over from the parent, so it is asked for this process's own figure."""
    status = Path("/proc/self/status")
    if not status.exists():
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    return int(status.read_text().partition("VmHWM:")[2].split()[0]) / 1e3


def worker(reader, cores, path):
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])
    import cv2

    cv2.setNumThreads(cores)
    with Path(path).open("rb") as file:
        scene = pickle.load(file)
    print(json.dumps({"opencv": opencv, "tablesight": tablesight}[reader](*scene) | {"mb": peak_megabytes()}))


def main():
    from benchmarks.scenes import SCENES, build

    print("| Scene | Cores | OpenCV | First scan | One figure moved | Still | Figures read, OpenCV's | Memory |")
    print("|---|---|---|---|---|---|---|---|")
    for scene in SCENES.values():
        with tempfile.NamedTemporaryFile() as file:
            pickle.dump(build(scene), file)
            file.flush()
            for cores in (1, 2):
                theirs, ours = (measure(reader, cores, file.name) for reader in ("opencv", "tablesight"))
                times = (
                    f"{ours[kind]:.1f} ms, {theirs['first'] / ours[kind]:.1f}x" for kind in ("first", "moved", "still")
                )
                cells = (
                    scene.name,
                    cores,
                    f"{theirs['first']:.0f} ms",
                    *times,
                    f"{ours['found']}, {theirs['found']}",
                    f"{ours['mb']:.0f} MB",
                )
                print(f"| {' | '.join(map(str, cells))} |", flush=True)


if __name__ == "__main__":
    worker(sys.argv[1], int(sys.argv[2]), sys.argv[3]) if sys.argv[1:] else main()
