"""A long evening on the real web server: 8 tablets, 50 streams that nobody reads, and battles under a live camera.

The camera does not wait between frames, and stamps them a tenth of a second apart. Linux only.
"""

import gc
import http.client
import itertools
import json
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from threading import Thread

from calibration.optics import Optics
from engine.rulesets import rule_set
from server.app import App
from server.appliance.memory import limit_heaps
from server.battle.setup import Setup
from server.bench.timing import timed
from server.demo import demo_kit, opening_layout
from server.demo.hand import simulated_camera
from server.storage.store import Store
from server.web import create_app, hosting
from vision.cameras.simulated import SimulatedCamera

TABLETS, ABANDONED = 8, 50
FRAMES_AN_ANSWER, ROWS = 25, 10
MAX_GROWTH = 1.05


class Webcam(SimulatedCamera):
    """Every frame is a new array, as a real camera's is, so that one that is kept shows."""

    is_live = True

    def __init__(self, kit, table):
        super().__init__(kit, table, simulated_camera(kit, table).pose)
        self._clock, self._painted = itertools.count(), (None, None)

    def read(self):
        if self._painted[0] is not self.table:
            self._painted = self.table, self._painter.paint(self.table)
        frame = self._painted[1]
        return replace(frame, grey=frame.grey.copy(), colour=frame.colour.copy(), taken=next(self._clock) / 10)


class Client:
    def __init__(self, port):
        self._port = port

    def open(self, path, fields=None):
        connection = http.client.HTTPConnection("127.0.0.1", self._port, timeout=30)
        body = None if fields is None else json.dumps(fields)
        connection.request("POST" if body else "GET", path, body, {"Content-Type": "application/json"})
        return connection

    def ask(self, path, fields=None):
        with closing(self.open(path, fields)) as connection:
            response = connection.getresponse()
            body = response.read()
            assert response.status == 200, (path, body)

    def watch(self, views):
        """As the page does: it fetches the picture when that is news, and reconnects when it is cut off."""
        while True:
            with closing(self.open("/api/events")) as connection:
                for line in connection.getresponse():
                    if line.startswith((b"data: {", b"data: [")):
                        views.append(None)
                        if b'"moment"' in line:
                            self.ask("/api/picture.jpg")
            time.sleep(0.5)


def play(session, client):
    """One answer, and the chores that follow from it. Gives the milliseconds that the answer took."""
    session.wait_for_order()
    if session.is_over:
        name, fields = "new-battle", {}
    else:
        name, fields = "answer", {"answer": session.rules.stand_in(session.game.state, session.game.ask)}
    milliseconds, _ = timed(client.ask, f"/api/commands/battle/{name}", fields | {"version": session.version})
    client.ask("/api/commands/battle/handle", {"version": session.version})
    return milliseconds


def megabytes(field="VmRSS"):
    gc.collect()
    return int(Path("/proc/self/status").read_text().partition(f"{field}:")[2].split()[0]) / 1000


def endure(app, client, frames):
    """Gives the memory in use after each tenth of the frames."""
    session, views, memory = app.session, [[] for _ in range(TABLETS)], []
    for seen in views:
        Thread(target=client.watch, args=[seen], daemon=True).start()
    print("| Frames | Battles | Median answer | Slowest | Slowest /healthz | Fewest views a tablet | Memory |")
    print("|---|---|---|---|---|---|---|")
    for row in range(1, ROWS + 1):
        with ExitStack() as abandoned:
            answers, checks = [], []
            for _ in range(ABANDONED):
                abandoned.enter_context(closing(client.open("/api/events")))
            for _ in range(frames // ROWS // FRAMES_AN_ANSWER):
                checks.append(timed(client.ask, "/healthz")[0])
                answers.append(play(session, client))
                for _ in range(FRAMES_AN_ANSWER):
                    app.camera.loop.read_frame()
        memory.append(megabytes())
        times = (f"{ms:.0f} ms" for ms in (statistics.median(answers), max(answers), max(checks)))
        cells = row * frames // ROWS, session.battle_id, *times, min(map(len, views)), f"{memory[-1]:.0f} MB"
        print("|", " | ".join(map(str, cells)), "|", flush=True)
        assert all(views), "a tablet heard nothing"
        for seen in views:
            seen.clear()
    return memory


def main(frames=20_000):
    limit_heaps()
    kit = demo_kit()
    with tempfile.TemporaryDirectory() as folder, hosting.listen("127.0.0.1", 0) as listener:
        app = App(
            Setup(rule_set("five-parsecs"), "demo", kit, opening_layout), Store(Path(folder)), thinks_in_background=True
        )
        camera = Webcam(kit, opening_layout(kit))
        app.camera.attach(camera, Optics(camera.pose.lens))
        app.camera.loop.read_frame()
        app.photographer.start()
        app.maintenance.start()
        Thread(target=hosting.web_server(create_app(app), listener).run, daemon=True).start()
        memory = endure(app, Client(listener.getsockname()[1]), frames)
    growth = statistics.median(memory[-3:]) / statistics.median(memory[2:5])
    print(f"\nMemory at the end is {growth:.2f} times what it was once the caches had filled.")
    print(f"Its peak was {megabytes('VmHWM'):.0f} MB.")
    return growth > MAX_GROWTH


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
