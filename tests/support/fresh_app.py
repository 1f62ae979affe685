"""A player's first evening: an empty data folder, and a real table that the server knows only by its pictures."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2

from calibration.optics import Optics
from engine.rulesets import rule_set
from engine.table.pieces import Figure, Table
from engine.table.records import InputError
from server.app import App
from server.battle.setup import Setup
from server.storage.setup_settings import OWN_COLLECTION
from server.storage.store import Store
from server.web import create_app
from tests.support.library_client import LibraryClient
from vision.kit import KitTerrain
from vision.printing.stock import new_kit
from vision.simulation.painter import Painter
from vision.simulation.rig import overhead

SIDE = 24


class RealTable:
    """`printed` is the kit as it was put on paper. Its anchors lie wherever it says."""

    def __init__(self, printed, **rig):
        self.pose = overhead(printed.size, **{"pixels_per_inch": 58, "height": 1.1 * max(printed.size)} | rig)
        self.printed, self.figures, self.terrain = printed, {}, {}
        self._painter = Painter(printed, self.pose)

    def stand(self, strip, x, y, z=0):
        """A miniature on the strip with that place in the print."""
        miniature = self.printed.figures[strip]
        self.figures[strip] = Figure.model_validate(
            miniature.untagged() | {"at": (x, y), "elevation": z, "heading": 40}
        )

    def build(self, fields, x, y, heading=0):
        self.terrain[fields["id"]] = KitTerrain.model_validate(fields), ((x, y), heading, 0)

    def frame(self):
        pieces = [piece for piece, _ in self.terrain.values()]
        self._painter.set_kit(self.printed.model_copy(update={"terrain": pieces}))
        terrain = [piece.put_down(*pose) for piece, pose in self.terrain.values()]
        return self._painter.paint(Table(size=self.printed.size, terrain=terrain, figures=[*self.figures.values()]))


class HeldCamera:
    label, is_live, frame = "Webcam", True, None

    def read(self):
        if self.frame is None:
            raise InputError("the webcam is unplugged")
        return self.frame

    def pause(self):
        pass

    def close(self):
        pass


class FreshApp:
    def __init__(self, folder):
        self.folder = folder
        self.start()

    def start(self):
        setup = Setup(rule_set("five-parsecs"), OWN_COLLECTION, new_kit((SIDE, SIDE)), seed=1)
        self.app = App(setup, Store(self.folder))
        self.client = create_app(self.app).test_client()

    def restart(self):
        self.app.close()
        self.start()

    @property
    def kit(self):
        return self.app.collection.kit

    @property
    def battle(self):
        return Table.model_validate(self.client.get("/api/table").json)

    def view(self, name):
        return self.client.get(f"/api/views/{name}").json

    def run(self, command, /, **fields):
        response = self.client.post(f"/api/commands/setup/{command}", json=fields)
        assert response.status_code == 200, response.json
        return response.json

    def agree(self, command, /, choice=0, **fields):
        """Run a command that asks first. Return its question."""
        question = self.run(command, **fields)["question"]
        assert "question" not in self.run(command, **fields, answer={"question": question, "choice": choice})
        return question

    def refusal(self, command, /, **fields):
        response = self.client.post(f"/api/commands/setup/{command}", json=fields)
        assert response.status_code == 400
        return response.json["error"]

    def act(self, name, **fields):
        response = self.client.post(f"/api/commands/battle/{name}", json={"version": self.app.session.version} | fields)
        assert response.status_code == 200, response.json
        return self.app.publisher.latest.views["solo player"]

    def upload(self, kind, contents, name="mine", **fields):
        ticket = LibraryClient(self.client).send(
            kind, contents.encode() if isinstance(contents, str) else contents, name
        )
        return self.client.post("/api/commands/setup/import-file", json={"kind": kind, "ticket": ticket} | fields)

    def download(self, name, **query):
        with self.client.get(f"/api/files/{name}", query_string=query) as response:
            assert response.status_code == 200
            return response.data

    def print_tags(self, strips=3, terrain=2):
        batches = [
            {"design": "twin", "count": strips, "size_mm": 11},
            {"design": "terrain", "count": terrain, "size_mm": 20},
        ]
        self.run("issue-tags", batches=batches)
        return self.kit

    def show(self, frame):
        """To a webcam about which nothing is known."""
        if self.app.camera.loop is None:
            self.app.camera.source = "usb:0"
            self.app.camera.attach(HeldCamera(), Optics())
        self.app.camera.loop.camera.frame = frame
        with self.app.camera.loop.reporting():
            self.app.camera.loop.read_frame()


class Phone:
    """Streams whatever it was last shown, as a camera app does."""

    def __init__(self, picture, seconds_each=0.15):
        self.show(picture)
        phone, self._stop = self, threading.Event()

        class Stream(BaseHTTPRequestHandler):
            def do_GET(self):
                self.send_response(200)
                if self.path != "/video":
                    self.send_header("Content-Type", "text/html")
                    self.end_headers()
                    self.wfile.write(b"<!doctype html><title>Camera app</title>")
                    return
                self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
                self.end_headers()
                try:
                    while not phone._stop.wait(seconds_each):
                        jpeg = phone._jpeg
                        self.wfile.write(
                            b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%b\r\n"
                            % (len(jpeg), jpeg)
                        )
                        phone._sent.release()
                except OSError:
                    pass

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Stream)
        self.host = f"127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()

    def show(self, picture):
        self._jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 88])[1].tobytes()
        self._sent = threading.Semaphore(0)

    def wait_until_sent(self, frames):
        assert all(self._sent.acquire(timeout=20) for _ in range(frames))

    def close(self):
        self._stop.set()
        self._server.shutdown()
        self._server.server_close()
