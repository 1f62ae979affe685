"""Times seeking in the player, in Chromium, and listing the library. The baselines are a usual battle and 10 of them.

A seek is timed from the slider's event until the page has been laid out again.
"""

import random
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from engine.play.log import Replay
from engine.play.simulation import simulate
from engine.rulesets import rule_set
from server.app import App
from server.battle.setup import Setup
from server.library.transfers import add_to_library
from server.replays.exports import export
from server.replays.recording import Recording
from server.storage.store import Store
from server.web import create_app
from vision.printing.stock import new_kit

RULES = rule_set("five-parsecs")
SEEKS, LISTINGS = 300, 200
SEEK = """(shares) => {
    const slider = document.getElementById("slider"), began = performance.now();
    for (const share of shares) {
        slider.value = Math.round(share * slider.max);
        slider.dispatchEvent(new Event("input"));
        document.body.getBoundingClientRect();
    }
    return (performance.now() - began) / shares.length;
}"""


def usual_battle():
    """The middle one of five, by length."""
    game = sorted((simulate(RULES, None, None, seed) for seed in range(5)), key=lambda game: len(game.log))[2]
    return Replay(rules=RULES.name, seed=game.seed, start=game.start, log=tuple(game.log))


def repeated(replay, times):
    """Each time the figures are deployed afresh, and the rounds count on."""
    rounds = max(entry.standing.round for entry in replay.log if entry.standing)

    def later(entry, by):
        standing = entry.standing and entry.standing.model_copy(update={"round": entry.standing.round + by})
        return entry.model_copy(update={"standing": standing})

    return replay.model_copy(
        update={"log": tuple(later(each, n * rounds) for n in range(times) for each in replay.log)}
    )


def seek_times(recordings, folder):
    shares, pages = [random.Random(n).random() for n in range(SEEKS)], []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for number, recording in enumerate(recordings):
            export(recording, path := folder / f"{number}.html", lambda _: None)
            pages.append(browser.new_page(viewport={"width": 1180, "height": 820}))
            pages[-1].goto(path.as_uri())
        runs = [[page.evaluate(SEEK, shares) for page in pages] for _ in range(5)]
    return [statistics.median(times) for times in zip(*runs, strict=True)]


def library_of(count, recording, folder):
    store = Store(folder / str(count))
    for _ in range(count):
        add_to_library(store, recording)
    return create_app(App(Setup(RULES, "bench", new_kit((36, 36))), store)).test_client()


def request_times(requests):
    """They take turns, so that a busy moment slows them alike."""

    def timed(client, path):
        began = time.perf_counter()
        assert client.get(f"/api/library/{path}").status_code == 200
        return 1000 * (time.perf_counter() - began)

    runs = [[timed(*request) for request in requests] for _ in range(LISTINGS)]
    return [statistics.median(times) for times in zip(*runs, strict=True)]


def row(name, times):
    print(f"| {name} | {times[0]:.1f} ms | {times[1]:.1f} ms | {times[1] / times[0]:.2f} |")


def main():
    usual = Recording(usual_battle(), "A usual battle")
    long = Recording(repeated(usual.replay, 10))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        print("| | Baseline | Large | Ratio |\n|---|---|---|---|")
        row(f"A seek, in {len(usual.steps)} steps and in {len(long.steps)}", seek_times([usual, long], folder))
        libraries = [library_of(count, usual, folder) for count in (10, 1000)]
        paths = {"The list": "battles", "The overview": "overview", "A search that finds none": "battles?search=zebra"}
        for title, path in paths.items():
            row(f"{title}, of 10 battles and of 1,000", request_times([(each, path) for each in libraries]))


if __name__ == "__main__":
    main()
