"""The web application, with the simulated camera stepped by hand."""

import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest

from engine.rulesets import rule_set
from engine.table.pieces import Table
from server import views
from server.session import Session, Setup
from server.store import StorageError, Store
from server.watcher import Watcher
from server.web import create_app
from tests.scenes import Studio, tower, trooper
from tests.tables import crew, foe, table_of
from vision.cameras.simulated import SimulatedCamera

VEX, THUG = "trooper-10", "trooper-11"
PLACES = {VEX: (5, 4), THUG: (6, 16), "tower-50": (14, 10)}


class Evening:
    """A server over a real table that outlasts it."""

    def __init__(self, folder, table=None):
        self.folder, self.table = folder, table
        self.start()

    def start(self, real=None):
        start = self.table or Table(size=(20, 20))
        self.store = Store(self.folder)
        self.session = Session(Setup(rule_set("five-parsecs"), start, "test"), self.store)
        self.client = create_app(self.session).test_client()
        if not self.table:
            self.studio = studio = Studio([trooper(10), trooper(11, side="enemy", ai="psycho")], [tower(50, 3)])
            self.camera = SimulatedCamera(studio.kit, real or studio.table(PLACES), studio.pose, idle_seconds=0)
            self.watcher = Watcher(self.camera, studio.scanner, self.session)
            self.watcher.look()

    def restart(self):
        self.session.close()
        self.start(None if self.table else self.camera.table)

    @property
    def view(self):
        return views.live(self.session)

    def at(self, figure):
        return next(other["at"] for other in self.client.get("/api/table").json["figures"] if other["id"] == figure)

    def ghost(self):
        return next(mark for mark in self.view["prompt"]["marks"] if mark["shape"] == "ghost")

    def act(self, name, **fields):
        return self.client.post(f"/api/actions/{name}", json={"version": self.session.version} | fields)

    def move(self, figure, x, y):
        self.camera.put(figure, (x, y))
        self.watcher.look()


@pytest.fixture
def evening(tmp_path):
    evening = Evening(tmp_path)
    yield evening
    evening.session.close()


@pytest.fixture
def no_camera(tmp_path):
    evening = Evening(tmp_path, table_of(crew(VEX, 5, 4), foe(THUG, 6, 16, ai="psycho")))
    yield evening
    evening.session.close()


def test_noise_records_nothing_and_a_nudge_records_one_move(evening):
    for _ in range(4):
        evening.watcher.look()
    assert evening.view["moment"] == 1
    evening.move(VEX, 5.3, 4)
    evening.watcher.look()
    assert (evening.view["moment"], evening.view["caption"]) == (2, f'{VEX} moves 0.3".')


def test_a_miniature_near_its_ghost_takes_the_ghosts_place(evening):
    evening.act("next")
    x, y = evening.ghost()["at"]
    evening.move(THUG, x + 2, y)
    assert not evening.ghost()["arrived"]
    evening.move(THUG, x + 0.3, y)
    evening.watcher.look()
    assert evening.ghost()["arrived"]
    assert evening.at(THUG) == [x, y]


def test_the_table_and_the_open_order_survive_a_restart(evening):
    evening.move(VEX, 14, 9)
    evening.act("next")
    x, y = evening.ghost()["at"]
    evening.move(THUG, x, y + 0.3)
    before = evening.view
    evening.restart()
    assert [evening.view[part] for part in ("table", "prompt", "version")] == [
        before[part] for part in ("table", "prompt", "version")
    ]


def test_a_hidden_figure_is_held_and_marked(evening):
    evening.camera.lay_out(evening.camera.table.without(VEX))
    evening.watcher.look()
    figures = evening.client.get("/api/table").json["figures"]
    assert [(figure["id"], figure["seen"]) for figure in figures] == [(VEX, False), (THUG, True)]
    assert evening.at(VEX) == pytest.approx([5, 4], abs=0.02)


def test_a_finger_moves_a_figure_only_while_the_camera_cannot(evening):
    evening.session.camera = SimpleNamespace(label="A real camera")
    assert "move the miniature itself" in evening.act("drag", figure=VEX, to=[8, 4]).json["error"]
    evening.session.report("unplugged")
    evening.act("drag", figure=VEX, to=[8, 4])
    assert (evening.at(VEX), evening.view["camera"]["trouble"]) == ([8, 4], "unplugged")
    evening.watcher.look()
    assert (evening.at(VEX), evening.view["camera"]["trouble"]) == (pytest.approx([5, 4], abs=0.02), None)


def test_a_players_move_counts_as_moving_and_a_drag_off_the_table_takes_it_off(no_camera):
    assert no_camera.act("drag", figure=VEX, to=[8, 4]).json["badges"][VEX] == ["moved"]
    assert no_camera.act("drag", figure=VEX, to=[-3, 4]).json["removed"] == [{"id": VEX, "label": VEX}]


def test_moved_terrain_is_recorded(evening):
    evening.camera.lay_out(evening.studio.table(PLACES | {"tower-50": (14, 14)}))
    evening.watcher.look()
    assert evening.view["caption"] == "The tower-50 has been moved."
    assert evening.view["table"]["terrain"][0]["outline"][0] == pytest.approx([12, 12], abs=0.03)


def test_a_figure_taken_off_stays_off_until_put_back(evening):
    standing = evening.camera.table
    evening.act("take-off", figure=VEX)
    evening.camera.lay_out(standing)
    evening.watcher.look()
    assert [figure["id"] for figure in evening.view["table"]["figures"]] == [THUG]
    evening.act("put-back", figure=VEX)
    assert evening.at(VEX) == pytest.approx([5, 4], abs=0.02)


def test_playback_shows_and_measures_the_past(no_camera):
    no_camera.act("drag", figure=VEX, to=[6, 12])
    moments = [no_camera.client.get(f"/api/moments/{moment}").json for moment in (0, 1)]
    assert [moment["table"]["figures"][0]["at"] for moment in moments] == [[5, 4], [6, 12]]
    shots = [no_camera.client.get(f"/api/moments/{n}/figure?id={VEX}").json["marks"][-1]["label"] for n in (0, 1)]
    assert shots == ["5+", "3+"]
    assert no_camera.client.get("/api/moments/2").status_code == 400


def test_with_no_camera_a_finger_carries_out_the_order(no_camera):
    no_camera.act("next")
    no_camera.act("drag", figure=THUG, to=no_camera.ghost()["at"])
    assert no_camera.ghost()["arrived"]


def test_a_stun_marker_set_on_the_tablet_changes_the_order(no_camera):
    no_camera.act("adjust", figure=THUG, field="stun", value=1)
    assert "stays put" in no_camera.act("next").json["prompt"]["text"]


def test_a_double_tap_does_no_harm(no_camera):
    version = no_camera.session.version
    assert [no_camera.act("next", version=version).status_code for _ in range(2)] == [200, 409]


def test_a_new_battle_leaves_the_old_one_on_disk(no_camera):
    no_camera.act("drag", figure=VEX, to=[6, 12])
    no_camera.act("new-battle")
    no_camera.restart()
    assert no_camera.at(VEX) == [5, 4]
    no_camera.session.close()
    with closing(sqlite3.connect(no_camera.store.path)) as database:
        assert database.execute("SELECT battle, count(*) FROM entries").fetchall() == [(1, 1)]


@pytest.mark.parametrize(
    ("name", "fields", "status", "cause"),
    [
        ("dance", {}, 404, "the actions are"),
        ("answer", {"answer": "done"}, 400, "nothing is waiting"),
        ("drag", {"figure": "nobody", "to": [1, 1]}, 400, "no figure 'nobody'"),
        ("drag", {"figure": VEX, "to": [float("nan"), 1]}, 400, "NaN"),
        ("adjust", {"figure": VEX, "field": "side", "value": "enemy"}, 400, "cannot be set"),
        ("adjust", {"figure": VEX, "field": "stun", "value": -1}, 400, "stun: should be greater"),
        ("put-back", {"figure": VEX}, 400, "has not been taken off"),
        ("next", {"padding": "x" * 20_000}, 413, "exceeds"),
    ],
)
def test_bad_requests_are_refused_and_change_nothing(no_camera, name, fields, status, cause):
    response = no_camera.act(name, **fields)
    assert (response.status_code, no_camera.view["moment"]) == (status, 0)
    assert cause in response.json["error"]


def test_a_form_from_another_site_cannot_act(no_camera):
    body = f'{{"version": "{no_camera.session.version}"}}'
    assert no_camera.client.post("/api/actions/next", data=body, content_type="text/plain").status_code == 415


def test_on_a_full_disk_an_action_is_refused_and_undone(no_camera):
    no_camera.store._db.execute("PRAGMA max_page_count = 1")
    responses = [no_camera.act("drag", figure=VEX, to=[2 + n % 30, 8]) for n in range(40)]
    assert "the disk is full" in responses[-1].json["error"]
    last_saved = [response.json for response in responses if response.status_code == 200][-1]
    assert no_camera.view["table"] == last_saved["table"]
    no_camera.restart()
    assert no_camera.view["table"] == last_saved["table"]


def test_a_store_in_use_is_refused(no_camera):
    with pytest.raises(StorageError, match="another Tablesight is using it"):
        Store(no_camera.folder)


def test_a_damaged_or_newer_store_is_refused_and_left_alone(tmp_path):
    path = tmp_path / "battles.sqlite3"
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")
    for contents, cause in ((path.read_bytes(), "newer Tablesight"), (b"not a database" * 99, "damaged")):
        path.write_bytes(contents)
        with pytest.raises(StorageError, match=cause):
            Store(tmp_path)
        assert path.read_bytes() == contents
