"""Times the camera path against OpenCV's detector on the same 12 MP frames.

A machine's speed drifts, so the two readers and the two core counts take turns, round by round. Memory is
measured in a process that runs nothing else. Set OPENBLAS_NUM_THREADS=1, as `make bench` does.
"""

import pickle
import statistics
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
import numpy as np

from server.bench.scenes import DEFAULT_SCENE, Scene, render_footage
from server.bench.timing import scan_times, timed
from vision.reading.codes import dictionary

ROUNDS = 11
KINDS = "first", "moved", "still"
SCENES = (
    DEFAULT_SCENE,
    Scene("60 figures", 60, 48),
    Scene("Dim light", 14, 36, light=0.25, noise=5),
    Scene("Busy mat", 14, 36, light=0.6, counters=900),
)


def gain_from_two_threads():
    """What a second thread gains on work that is all inside OpenCV. No scan can gain more on this machine."""
    picture = np.ones((400, 400), dtype=np.float32)

    def blur(_):
        for _ in range(20):
            cv2.GaussianBlur(picture, (0, 0), 8)

    cv2.setNumThreads(1)
    with ThreadPoolExecutor(2) as pool:
        return statistics.median(
            timed(list, map(blur, range(2)))[0] / timed(lambda: list(pool.map(blur, range(2))))[0]
            for _ in range(ROUNDS)
        )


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
            times, count = scan_times(scene)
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
    gains, ceilings = defaultdict(list), []
    for recipe in SCENES:
        scene = render_footage(recipe)
        (medians, count), megabytes = compare(scene), peak_megabytes(scene)
        for cores, ms in medians.items():
            times = (f"{ms[kind]:.1f} ms, {ms['opencv'] / ms[kind]:.1f}x" for kind in KINDS)
            rest = f"{count} of {recipe.figures}", f"{megabytes:.0f} MB"
            print("|", " | ".join([recipe.name, str(cores), f"{ms['opencv']:.0f} ms", *times, *rest]), "|", flush=True)
        ceilings.append(gain_from_two_threads())
        for kind in KINDS:
            gains[kind].append(medians[1][kind] / medians[2][kind])
    means = (f"{kind} {statistics.geometric_mean(gains[kind]):.2f}x" for kind in KINDS)
    print(f"\nGain from a second core: {', '.join(means)}")
    print(f"The most that it could be, from two threads of pure OpenCV: {statistics.geometric_mean(ceilings):.2f}x")


if __name__ == "__main__":
    if sys.argv[1:] == ["--memory"]:
        scan_times(pickle.load(sys.stdin.buffer))
        print(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0])
    else:
        main()
