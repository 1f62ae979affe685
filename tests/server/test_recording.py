"""A fault is saved on the Health page, and played back through the tracker."""

import json
from dataclasses import replace
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import cv2
import numpy as np
import pytest

from calibration.optics import Optics
from engine.table.pieces import Table
from server.formats.camera_recording import read_recording
from tests.support.app import PLACES, THUG, VEX, RunningApp
from tests.support.fresh_app import HeldCamera
from tests.support.scenes import SIDE, Studio, error, trooper
from tests.support.spoiling import covered, spoilt
from tests.support.tables import box, piece
from vision.diagnosis.causes import Cause
from vision.diagnosis.examination import grown
from vision.frames import Frame, jpeg_of
from vision.recording import history
from vision.recording.history import FrameHistory, bytes_in
from vision.recording.tiles import TileDecoder

ADDRESS = "rtsp://admin:hunter2@phone.test/video"


def save(server, **fields):
    response = server.client.post("/api/commands/setup/save-recording", json=fields)
    assert response.status_code == 200, response.json
    return response.json


def download(server, saved):
    with server.client.get("/api/files/tablesight-recording.zip", query_string={"id": saved["id"]}) as response:
        assert response.status_code == 200
        return response.data


def pictures(path):
    decoder = TileDecoder()
    return [decoder.decode(frame.tiles, frame.size) for frame in read_recording(path)[1]]


def tables(result):
    return [Table.model_validate_json(line) for line in result.stdout.splitlines()]


def streaming(server):
    """Change to a phone's stream, and return a function that shows it a grey picture some times, at 10 a second."""
    camera, times = HeldCamera(), iter(np.arange(1000, 2000, 0.1).tolist())
    server.app.camera.source = camera.label = ADDRESS
    server.app.camera.attach(camera, Optics(server.studio.pose.lens))

    def show(grey, count=1):
        for _ in range(count):
            camera.frame = Frame(grey, grey, ADDRESS, next(times))
            with server.app.camera.loop.reporting():
                server.app.camera.loop.read_frame()

    return show


def anchors(studio):
    return [studio.pose.image_from_table(anchor.corners) for anchor in studio.kit.anchors]


def outside(studio, grey, inches):
    """The pixels that lie further than this beyond the table's edge."""
    corners = np.insert(np.array(box(-inches, -inches, SIDE + inches, SIDE + inches), float), 2, 0, axis=1)
    table = cv2.fillPoly(np.zeros_like(grey), [studio.pose.image_from_table(corners).astype(np.int32)], 1)
    return grey[table == 0]


def test_a_report_becomes_a_test(running, run, saved):
    show, photo = streaming(running), running.studio.photo
    moved = PLACES | {VEX: (9, 7)}
    show(photo(PLACES).grey, 40)
    show(photo(moved).grey, 40)
    show(photo({name: place for name, place in moved.items() if name != THUG}).grey, 40)
    report = saved("report.zip", download(running, save(running)))

    first, second = (run("playback", report, "--json") for _ in range(2))
    assert (first.stdout, first.stderr) == (second.stdout, "")
    played = tables(first)
    assert len(played) < 30
    assert error(played[0], PLACES) < 0.03
    assert error(played[-1], moved) < 0.03
    assert {each.id: each.extras["lifted"] for each in played[-1].figures} == {VEX: False, THUG: True}
    assert played[-1].extras["taken"] == pytest.approx(11.9)
    assert "frame 1, at 0.00 s: 2 figures, 1 terrain pieces" in run("playback", report).stdout


def test_it_holds_no_room_address_or_secret(tmp_path, saved):
    class Secretive(RunningApp):
        miniatures = trooper(10, notes="a traitor"), trooper(11, side="enemy")

    server = Secretive(tmp_path / "data")
    show, grey = streaming(server), server.studio.photo(PLACES).grey
    show(grey, 5)
    show(np.roll(grey, 400, axis=1)[::-1] // 2 + 60)
    show(grey, 10)
    report = saved("report.zip", download(server, save(server)))
    server.session.close()

    with ZipFile(report) as archive:
        index = archive.read("recording.json").decode()
    assert not any(word in index for word in ("hunter2", "admin", "phone.test", "traitor", str(tmp_path)))
    assert json.loads(index)["camera"] == "stream"
    assert outside(server.studio, grey, 0.5).mean() > 20
    assert all(outside(server.studio, picture, 0.5).max() <= 2 for picture in pictures(report))
    assert {picture.any() for picture in pictures(report)} == {True, False}


def test_untagged_terrain_goes_with_it_without_what_a_game_has_hidden_there(running, run, saved, monkeypatch):
    crate = piece("block", box(4, 3, 6, 5), id="crate", height=1, peril="a hidden pit")
    mine = piece("field", box(9, 9, 10, 10), id="mine", marker="token")
    state = running.session.game.state
    table = Table.model_validate(state.table.as_json() | {"terrain": [crate, mine]})
    monkeypatch.setattr(type(running.session.rules), "public_state", lambda *_: replace(state, table=table))
    circumstances, _ = read_recording(saved("report.zip", download(running, save(running))))
    assert [(each.id, each.height, each.extras) for each in circumstances.terrain] == [("crate", 1, {})]


def test_a_table_that_was_never_found_is_cropped_to_its_anchors(running, refusal, saved):
    studio = running.studio
    streaming(running)(spoilt(studio.photo(PLACES).grey, anchors(studio), Cause.MARGIN))
    (unread,) = running.client.get("/api/views/health").json["unread"]
    assert (unread["cause"], len(unread["tags"])) == (Cause.MARGIN.phrase, 4)
    (fault,) = running.client.get("/api/views/table").json["faults"]
    assert Cause.MARGIN.remedy in fault
    assert running.client.get("/api/views/table").json["unread"] == [fault]
    assert "Tape check" not in [each["title"] for each in running.client.get("/api/views/health").json["findings"]]

    answer = save(running)
    report = saved("report.zip", download(running, answer))
    assert answer["is_table_lost"]
    assert outside(studio, pictures(report)[-1], 0.5).max() <= 2
    assert Cause.MARGIN.phrase in refusal("playback", report)


def test_health_shows_a_miniature_that_is_out_of_sight_for_no_known_cause(running):
    studio, figure = running.studio, running.studio.kit.figures[0]
    tabs = [studio.pose.image_from_table(tag.placed((9, 9), 0, 0)) for tag in figure.tags]
    grey, show = studio.photo({figure.id: (9, 9, 0)}).grey, streaming(running)
    show(grey, 10)
    show(covered(grey, tabs, 30, 0.6), 20)
    (unread,) = running.client.get("/api/views/health").json["unread"]
    assert unread["cause"] is None
    assert np.allclose([tag["square"][:2] for tag in unread["tags"]], np.mean(tabs, axis=1), atol=2)


def test_the_room_is_recorded_only_when_the_player_asks(running, refusal, saved):
    room = np.full((600, 800), 120, np.uint8)
    streaming(running)(room)
    careful = save(running)
    assert not pictures(saved("careful.zip", download(running, careful)))[-1].any()
    whole = save(running, whole=True)
    assert "all that the camera sees of the room" in whole["contents"][0]
    assert (pictures(saved("whole.zip", download(running, whole)))[-1] == room).all()

    assert "left out of the recording" in refusal("playback", saved("careful.zip", download(running, careful)))


def test_another_tablets_recording_stays_but_only_a_few_are_kept(running):
    first, *others = (save(running) for _ in range(3))
    assert download(running, first)
    newest = save(running)
    assert download(running, newest)
    files = running.store.scratch.rglob("*.zip")
    (gone,) = {each["id"] for each in (first, *others, newest)} - {path.stem for path in files}
    assert running.client.get("/api/files/tablesight-recording.zip", query_string={"id": gone}).status_code == 404


def test_a_frame_that_was_scanned_afresh_plays_back_with_its_pieces(running, run, saved):
    streaming(running)(running.studio.photo(PLACES).grey, 10)
    running.app.camera.rescan()
    last = tables(run("playback", saved("report.zip", download(running, save(running))), "--json"))[-1]
    assert {each.id for each in last.figures} == {VEX, THUG}


@pytest.mark.parametrize(("covered", "warning"), [(2, "in view: 2 of 4"), (4, "left out of the recording")])
def test_a_lost_table_plays_back_with_no_fault_of_the_croppings_making(running, run, saved, covered, warning):
    show, grey = streaming(running), running.studio.photo(PLACES).grey
    show(grey, 5)
    hidden = [grown(corners, 2).astype(np.int32) for corners in anchors(running.studio)[:covered]]
    show(np.roll(cv2.fillPoly(grey.copy(), hidden, 110), 30, axis=1), 10)
    warnings = run("playback", saved("report.zip", download(running, save(running)))).stderr
    assert warning in warnings
    assert "cannot be read" not in warnings


def test_a_photo_is_cropped_to_the_corners_that_were_marked(fresh, saved):
    fresh.upload("photo", jpeg_of(np.full((800, 800, 3), 120, np.uint8)))
    with fresh.app.camera.loop.reporting():
        fresh.app.camera.loop.read_frame()
    fresh.run("mark-corners", corners=[(0.2, 0.8), (0.8, 0.8), (0.8, 0.2), (0.2, 0.2)])
    answer = save(fresh)
    picture = pictures(saved("report.zip", download(fresh, answer)))[-1]
    assert not answer["is_table_lost"]
    assert answer["contents"][0].startswith("1 grey picture of the table. ")
    assert picture[170:630, 170:630].min() == 120
    assert not picture[:150].any()


def test_with_no_camera_there_is_nothing_to_record(no_camera):
    assert not no_camera.client.get("/api/views/health").json["can_record"]
    assert "no camera" in no_camera.client.post("/api/commands/setup/save-recording", json={}).json["error"]


def test_the_oldest_frames_give_way_and_the_rest_stay_whole(monkeypatch):
    studio, kept = Studio([trooper(10)], pixels_per_inch=45), FrameHistory()
    for step in range(12):
        frame = studio.photo({"trooper-10": (4 + step, 10)})
        kept.note(frame, studio.scanner.scan(frame))
        if not step:
            monkeypatch.setattr(history, "MAX_BYTES", 1.4 * bytes_in(kept.frames))
        assert bytes_in(kept.frames) <= history.MAX_BYTES
    assert 2 < len(kept.frames) < 12
    studio.scanner.start_over()
    places = [
        scan.observations.miniatures["trooper-10"].at[0] for _, scan in history.played(kept.frames, studio.scanner, ())
    ]
    assert places == pytest.approx(range(16 - len(places), 16), abs=0.03)


def test_a_bad_recording_is_refused_with_its_cause(running, refusal, saved):
    whole = download(running, save(running))
    with ZipFile(BytesIO(whole)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    index = json.loads(files["recording.json"])

    def zipped(changes):
        with ZipFile(buffer := BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as archive:
            for name, contents in (files | changes).items():
                if contents is not None:
                    archive.writestr(name, contents)
        return buffer.getvalue()

    def indexed(**fields):
        return zipped({"recording.json": json.dumps(index | fields)})

    middle = len(whole) // 2
    for contents, cause in [
        (b"", "not a recording"),
        (whole[:middle], "cut off or damaged"),
        (whole[:middle] + bytes(200) + whole[middle + 200 :], "cut off or damaged"),
        (whole[:middle] + whole[middle + 200 :], "cut off or damaged"),
        (zipped({"recording.json": None}), "no recording.json"),
        (zipped({"tiles/1.jpg": None}), "cut off or damaged"),
        (zipped({"tiles/1.jpg": files["last-frame.jpg"]}), "one of its pictures is damaged"),
        (zipped({"tiles/1.jpg": bytes(51_000_000)}), "larger than the limit of 50 MB"),
        (indexed(format="tablesight-recording/2"), "tablesight-recording/1"),
        (indexed(frames=[{"size": [20000, 20000], "tiles": []}]), "megapixels"),
        (indexed(frames=[{"size": [800, 600], "tiles": [1]}]), "do not make a picture"),
    ]:
        message = refusal("playback", saved("report.zip", contents))
        assert "report.zip: " in message
        assert cause in message
