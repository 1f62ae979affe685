"""How much a move or a shot sends a tablet, beside the picture.

    python -m benchmarks.moves [GAME ...]

The stand-in plays each game's demo, and the simulated hand moves the miniatures for the camera to notice. Every view
that is published is counted, so each size includes the prompt or the AI's order that comes next.
"""

import math
import statistics
import sys
from collections import defaultdict
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from calibration.optics import Optics
from engine.play.facts import Rolled
from engine.rulesets import RULE_SETS
from server.app import App
from server.battle.setup import Setup
from server.demo import demo_kit, opening_layout
from server.demo.hand import carry, do_the_chores, simulated_camera
from server.formats.changes import change_between, compact
from server.storage.store import Store

MAX_ANSWERS = 70
KINDS = FIGURE, SQUAD, SHOT, OTHER = "A figure's move", "A squad's move", "A shot, or other dice", "Any other answer"


def demo(rules, folder):
    """Open the demo's terrain, with the forces of a simulated battle."""

    def terrain(*arguments):
        return opening_layout(*arguments).model_copy(update={"figures": ()})

    kit = demo_kit()
    app = App(Setup(rules, "demo", kit, terrain, seed=1), Store(folder), thinks_in_background=False)
    with app.session.acting() as game:
        game.edit(list(rules.opening(game.state.table, None)), interrupts=True)
    camera = simulated_camera(kit, game.state.table)
    app.camera.attach(camera, Optics(camera.pose.lens))
    app.camera.loop.read_frame()
    return app


def play_one(app):
    """Give the stand-in's answer, by moving a miniature if the camera would notice, and then do the chores."""
    session, camera, game = app.session, app.session.camera_state.simulation, app.session.game
    answer, version = session.rules.stand_in(game.state, game.ask), game.version
    mover = isinstance(answer, dict) and "figure" in answer and game.state.table.figure(answer["figure"])
    if mover and session.camera_state.is_watching(mover):
        carry(camera, mover.miniature, answer["at"][:2], answer["at"][2])
        app.camera.loop.read_frame()
    if game.version == version:
        with session.acting():
            session.reconciler.answer(answer)
    before = camera.table
    do_the_chores(session, camera, obeys=False)
    if camera.table != before:
        app.camera.loop.read_frame()


def kind_of(before, after, entries):
    moved = sum(after.has(each.id) and math.dist(each.at, after.figure(each.id).at) > 0.2 for each in before.figures)
    if moved:
        return SQUAD if moved > 1 else FIGURE
    return SHOT if any(isinstance(fact, Rolled) for entry in entries for fact in entry.facts) else OTHER


def actions(app):
    """Play on from the first round. Yield each action's kind, and the views from before it until after it."""
    session, game, views = app.session, app.session.game, []
    while not session.has_begun:
        play_one(app)
    session.on_change(lambda: views.append(app.publisher.latest.views["solo player"]))
    for _ in range(MAX_ANSWERS):
        if session.is_over:
            return
        before, version, views[:] = game.shown.table, game.version, [app.publisher.latest.views["solo player"]]
        play_one(app)
        yield kind_of(before, game.shown.table, game.log[version:]), views.copy()


def main(*games):
    print("| Game | Action | How many | Median | Largest | The whole view | Median against the whole |")
    print("|---|---|---|---|---|---|---|")
    for rules in map(RULE_SETS.get, games or RULE_SETS):
        sizes = defaultdict(list)
        with TemporaryDirectory() as folder, closing(demo(rules, Path(folder))) as app:
            for kind, views in actions(app):
                sizes[kind].append(sum(len(compact(change_between(*pair)).encode()) for pair in pairwise(views)))
        whole = len(compact(views[-1]).encode())
        for kind in filter(sizes.get, KINDS):
            usual = statistics.median(sizes[kind])
            kilobytes = " | ".join(f"{size / 1000:.1f} kB" for size in (usual, max(sizes[kind]), whole))
            print(f"| {rules.title} | {kind} | {len(sizes[kind])} | {kilobytes} | {usual / whole:.2f} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
