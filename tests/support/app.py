"""The web application, with the simulated camera stepped by hand."""

from calibration.optics import Optics
from engine.rulesets import rule_set
from server.app import App
from server.battle.setup import Setup
from server.storage.store import Store
from server.web import create_app
from tests.support.library_client import LibraryClient
from tests.support.scenes import Studio, tag, tower, trooper
from tests.support.tables import box, opening, piece
from vision.cameras.simulated import SimulatedCamera
from vision.printing.stock import new_kit

VEX, THUG, SPARE = "trooper-10", "trooper-11", "trooper-12"
PLACES = {VEX: (5, 4), THUG: (6, 16), "tower-50": (14, 10)}
BUNKER = piece(
    "interior",
    box(-2, -2, 2, 2),
    id="bunker",
    height=4,
    roof=True,
    floors=[2],
    ladders=[[1, 1]],
    openings=[opening("door", (-2, -0.7), (-2, 0.7), top=1.8)],
    tags=[tag(51, 20, lift_mm=101.6)],
)


class RunningApp:
    """A server over a real table that outlasts it."""

    game = "five-parsecs"
    miniatures = trooper(10), trooper(11, side="enemy", ai="psycho"), trooper(12, side="enemy")
    terrain = tower(50, 3), BUNKER
    places = PLACES
    thinks_in_background = False

    def __init__(self, folder, table=None):
        self.folder, self.table = folder, table
        self.start()

    def start(self, real=None):
        if self.table:
            setup = Setup(rule_set("five-parsecs"), "test", new_kit(self.table.size), lambda _: self.table, 1)
        else:
            self.studio = studio = Studio(self.miniatures, self.terrain)
            setup = Setup(rule_set(self.game), "test", studio.kit, seed=1)
        self.store = Store(self.folder)
        self.app = App(setup, self.store, thinks_in_background=self.thinks_in_background)
        self.session, self.client = self.app.session, create_app(self.app).test_client()
        self.library = LibraryClient(self.client)
        if not self.table:
            self.camera = SimulatedCamera(
                self.session.kit, real or studio.table(self.places), studio.pose, idle_seconds=0
            )
            self.app.camera.attach(self.camera, Optics(studio.pose.lens))
            self.loop = self.app.camera.loop
            self.loop.read_frame()

    def restart(self):
        self.session.close()
        self.start(None if self.table else self.camera.table)

    @property
    def view(self):
        return self.app.publisher.latest.views[self.session.audience(None).role]

    @property
    def prompt(self):
        return self.view["prompt"]

    @property
    def chores(self):
        return [chore["text"] for chore in self.view["chores"]]

    def at(self, figure):
        return next(other["at"] for other in self.client.get("/api/table").json["figures"] if other["id"] == figure)

    def notes_on(self, figure):
        return next(each["notes"] for each in self.view["display_list"]["figures"] if each["id"] == figure)

    def act(self, name, **fields):
        return self.client.post(f"/api/commands/battle/{name}", json={"version": self.session.version} | fields)

    def view_after(self, name, **fields):
        response = self.act(name, **fields)
        assert response.status_code == 200, response.json
        return self.view

    def answer(self, *answers):
        for answer in answers:
            response = self.act("answer", answer=answer)
            assert response.status_code == 200, response.json

    def submit(self, form, subject=None, **values):
        return self.act("file", form=form, subject=subject, values=values)

    def form(self, name, **query):
        controls = self.client.get(f"/api/forms/{name}", query_string=query).json["controls"]
        return {control["field"]: control for control in controls}

    def begin(self, reaction_die):
        """A 1 leaves the player to act, and a 6 the enemy."""
        self.answer("start", [reaction_die])

    def move(self, miniature, x, y):
        self.camera.put(miniature, (x, y))
        self.loop.read_frame()

    def lay_out(self, places):
        self.camera.lay_out(self.studio.table(places))
        self.loop.read_frame()

    def lift(self, miniature):
        self.camera.lay_out(self.camera.table.without(miniature))
        self.loop.read_frame()
