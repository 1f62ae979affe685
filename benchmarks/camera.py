"""Times the camera path against OpenCV's detector on the same 12 MP frames.

A machine's speed drifts, so the two readers and the two core counts take turns, round by round. Memory is
measured in a process that runs nothing else. Set OPENBLAS_NUM_THREADS=1, as `make bench` does.
"""

import math
import pickle
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path

import cv2

from benchmarks.scenes import SCENES, build
from calibration.optics import Optics
from vision.frames import Frame
from vision.reading.codes import dictionary
from vision.scanner import Scanner

ROUNDS = 11
KINDS = "first", "moved", "still"
STILL_FRAMES, FRAMES_A_SECOND = 24, 10


def timed(work, *arguments):
    start = time.perf_counter()
    result = work(*arguments)
    return 1000 * (time.perf_counter() - start), result


def placed(table, truth):
    return sum(each.extras["seen"] and math.dist(each.at, truth.figure(each.id).at) < 0.05 for each in table.figures)


def play(kit, lens, truths, frames):
    """One round of ours: the milliseconds for each kind of frame, and the fewest figures that a frame placed."""
    scanner = Scanner(kit, Optics(lens))

    def scan(moved, copy, taken=None):
        grey = frames[moved][copy % len(frames[moved])]
        ms, result = timed(scanner.scan, Frame(grey, grey, "benchmark", taken))
        return ms, placed(result.table, truths[moved])

    scans = {
        "first": [scan(0, 0)],
        "moved": [scan(number % 2, number) for number in range(1, 5)],
        # From a live camera, which reads one tile of a still picture again now and then.
        "still": [scan(0, number, number / FRAMES_A_SECOND) for number in range(STILL_FRAMES)],
    }
    times = {kind: statistics.mean(ms for ms, _ in each) for kind, each in scans.items()}
    return times, min(count for each in scans.values() for _, count in each)


def compare(scene):
    """By core count: the median milliseconds for OpenCV and for each kind of frame."""
    kit, _, _, frames = scene
    settings = cv2.aruco.DetectorParameters()
    settings.minMarkerPerimeterRate = 0.01
    detector = cv2.aruco.ArucoDetector(dictionary(kit.dictionary), settings)
    samples, counts = {cores: defaultdict(list) for cores in (1, 2)}, []
    for _ in range(ROUNDS):
        for cores, by_kind in samples.items():
            cv2.setNumThreads(cores)
            times, count = play(*scene)
            counts.append(count)
            for kind, ms in (times | {"opencv": timed(detector.detectMarkers, frames[0][0])[0]}).items():
                by_kind[kind].append(ms)
    medians = {cores: {kind: statistics.median(ms) for kind, ms in each.items()} for cores, each in samples.items()}
    return medians, min(counts)


def peak_megabytes(scene):
    """Includes the six frames that the benchmark holds. Linux only."""
    command = [sys.executable, "-m", "benchmarks.camera", "--memory"]
    return int(subprocess.run(command, input=pickle.dumps(scene), stdout=subprocess.PIPE, check=True).stdout) / 1000


def main():
    print("| Scene | Cores | OpenCV | First scan | One figure moved | Still | Figures placed | Peak memory |")
    print("|---|---|---|---|---|---|---|---|")
    gains = defaultdict(list)
    for recipe in SCENES:
        scene = build(recipe)
        (medians, count), megabytes = compare(scene), peak_megabytes(scene)
        for cores, ms in medians.items():
            times = (f"{ms[kind]:.1f} ms, {ms['opencv'] / ms[kind]:.1f}x" for kind in KINDS)
            rest = f"{count} of {recipe.figures}", f"{megabytes:.0f} MB"
            print("|", " | ".join([recipe.name, str(cores), f"{ms['opencv']:.0f} ms", *times, *rest]), "|", flush=True)
        for kind in KINDS:
            gains[kind].append(medians[1][kind] / medians[2][kind])
    means = (f"{kind} {statistics.geometric_mean(gains[kind]):.2f}x" for kind in KINDS)
    print(f"\nGain from a second core: {', '.join(means)}")


if __name__ == "__main__":
    if sys.argv[1:] == ["--memory"]:
        play(*pickle.load(sys.stdin.buffer))
        print(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0])
    else:
        main()
