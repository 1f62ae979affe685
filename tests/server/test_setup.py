"""The guided set-up, through its routes, with a camera that the server knows nothing about."""

import io
import math
import re

import cv2
import numpy as np
import PIL.Image
import pytest

from tests.support.boards import LENS, PIXELS_A_MM, held_up
from tests.support.fresh_app import SIDE, RealTable
from tests.support.paper import pages_of, tags_on
from tests.support.tables import box
from vision.frames import Frame
from vision.printing.stock import new_kit
from vision.reframing import resized

A, B, C, D = (anchor.tag for anchor in new_kit((SIDE, SIDE)).anchors)
DIAGONAL = math.hypot(14, 15) - 25 / 25.4


def laid(printed, **changes):
    """With the anchors named a to d changed, or left out."""
    anchors = [
        anchor.model_copy(update=changes.get(name, {}))
        for name, anchor in zip("abcd", printed.anchors, strict=True)
        if changes.get(name, {}) is not None
    ]
    return RealTable(printed.model_copy(update={"anchors": anchors}), pixels_per_inch=30)


def with_a_pair(table):
    table.stand(0, 5, 4)
    table.stand(1, 19, 19)
    return table.frame()


def findings(fresh):
    return {each["title"]: each for each in fresh.view("health")["findings"]}


def test_the_set_up_is_taken_up_where_it_was_left(fresh):
    assert fresh.client.get("/").location == "/setup"
    fresh.run("prefer", changes={"units": "cm", "paper": "letter"})
    fresh.run("resize", width=120 / 2.54, depth=90 / 2.54)
    fresh.run("choose-camera", source="drawn")
    fresh.run("finish-step", step="camera")
    codes = fresh.print_tags().codes
    fresh.restart()
    view = fresh.view("setup")
    assert (view["source"], view["done"], view["preferences"]["units"], fresh.kit.codes) == (
        "drawn",
        ["camera"],
        "cm",
        codes,
    )
    assert fresh.client.get("/").location == "/setup"
    fresh.run("finish-step", step="table")
    assert fresh.client.get("/").status_code == 200
    assert fresh.battle.size == pytest.approx((47.244, 35.433), abs=0.001)
    assert fresh.kit.anchors[2].at == pytest.approx((45.744, 33.933), abs=0.001)


@pytest.mark.parametrize(
    ("command", "fields", "cause"),
    [
        ("choose-camera", {"source": "photo.jpg"}, "whole address"),
        ("choose-camera", {"source": "file:///photo.jpg"}, "must start with http://"),
        ("choose-camera", {"source": "usb:one"}, "by its number"),
        ("resize", {"width": 3}, 'from 20" to 96"'),
        ("prefer", {"changes": {"ceiling_mm": 8}}, 'the ceiling must be from 60"'),
        ("issue-tags", {"batches": [{"design": "twin", "count": 100, "size_mm": 10}] * 2}, "200 more codes"),
        ("issue-tags", {"batches": [{"design": "twin", "count": 1, "size_mm": 2}]}, "size in mm: it must be at least"),
        ("check-tape", {"inches": 20}, "does not see two miniatures"),
        ("trace", {}, "no picture yet"),
        ("propose-layout", {}, "no terrain to lay out"),
        ("practise", {"bring": "pair"}, "only a simulated table"),
        ("open-terrain", {"id": "gone"}, "no longer in the collection"),
    ],
)
def test_what_cannot_be_done_is_explained_and_changes_nothing(fresh, command, fields, cause):
    before = fresh.kit, fresh.app.camera.rig
    assert cause in fresh.refusal(command, **fields)
    assert (fresh.kit, fresh.app.camera.rig) == before


def test_a_streams_password_is_sent_to_no_tablet(fresh):
    fresh.run("choose-camera", source="http://me:hunter2@127.0.0.1:1/video")
    assert fresh.view("setup")["camera"]["label"] == "Stream from 127.0.0.1"
    assert not any("hunter2" in str(fresh.view(name)) for name in ("setup", "health", "terrain", "miniatures"))


def test_only_the_tags_asked_for_are_on_the_sheets_and_unused_ones_can_be_forgotten(fresh):
    fresh.run("choose-codes", is_large=True)
    fresh.print_tags()
    (code,) = fresh.run("issue-tags", batches=[{"design": "single", "count": 1, "size_mm": 12, "base_mm": [20, 20]}])[
        "codes"
    ]
    (page,) = pages_of(fresh.download("tablesight-tags.pdf", tags=code, paper="letter"))
    assert [each for each, _ in tags_on(page, "DICT_5X5_1000")] == [code]
    assert "cannot be mixed" in fresh.refusal("choose-codes", is_large=False)
    fresh.run("forget-tags", codes=[code, fresh.kit.anchors[0].tag])
    assert [len(codes) for codes in fresh.view("setup")["stock"]["unused"].values()] == [3, 2]


NEAR_LEFT, NEAR_RIGHT, FAR_RIGHT = ({"at": anchor.at} for anchor in new_kit((SIDE, SIDE)).anchors[:3])


@pytest.mark.parametrize(
    ("changes", "faults"),
    [
        ({}, []),
        ({"c": None}, [f"Anchor {C} (far right) is missing, covered or out of the picture."]),
        ({"a": NEAR_RIGHT, "b": NEAR_LEFT}, [f"Anchors {A} and {B} are swapped."]),
        ({"b": FAR_RIGHT | {"heading": 90}, "c": NEAR_RIGHT | {"heading": 270}}, [f"Anchors {B} and {C} are swapped."]),
        ({"a": FAR_RIGHT, "c": NEAR_LEFT}, [f"Anchors {A} and {C} are swapped."]),
        ({"d": {"heading": 90}}, [f"Anchor {D} (far left) is turned. Turn it a quarter clockwise."]),
        ({"b": {"heading": 180}}, [f"Anchor {B} (near right) is turned. Turn it half-way round."]),
        (
            {"a": {"heading": -20}},
            [f"Anchor {A} (near left) is turned. Turn it a little anticlockwise, square with the edges."],
        ),
    ],
)
def test_an_anchor_that_is_wrong_is_named_until_it_is_put_right(fresh, changes, faults):
    fresh.show(laid(fresh.kit, **changes).frame())
    assert fresh.view("table")["faults"] == faults
    fresh.show(laid(fresh.kit).frame())
    assert (fresh.view("table")["is_found"], fresh.app.camera.state.trouble) == (True, None)


def test_a_mirror_and_a_table_of_another_shape_are_named(fresh):
    fresh.show(Frame.of(cv2.flip(laid(fresh.kit).frame().colour, 1), "mirrored"))
    assert "mirrored" in fresh.view("table")["faults"][0]
    fresh.show(laid(resized(fresh.kit, (36, 24))).frame())
    assert re.search('about 3[567]" wide and 2[345]" deep', fresh.view("table")["faults"][0])
    fresh.show(laid(resized(fresh.kit, (36, 36))).frame())
    assert re.search('about 3[5-8]" wide and 3[5-8]" deep', fresh.view("table")["faults"][0])


def test_a_shrunken_print_is_named_and_can_be_kept_with_distances_right(fresh):
    def shrunk(tag):
        offset = {"offset_mm": np.multiply(tag.offset_mm, 0.94).tolist()} if hasattr(tag, "offset_mm") else {}
        return tag.model_copy(update={"size_mm": tag.size_mm * 0.94} | offset)

    kit = resized(fresh.print_tags(), (SIDE, SIDE), 0.94)
    figures = [each.model_copy(update={"tags": [*map(shrunk, each.tags)]}) for each in kit.figures]
    fresh.show(
        with_a_pair(RealTable(kit.model_copy(update={"anchors": [*map(shrunk, kit.anchors)], "figures": figures})))
    )
    assert any(f"look {share}% of their true size" in fresh.view("table")["misprint"] for share in (93, 94, 95))
    fresh.run("keep-print")
    assert (fresh.view("table")["misprint"], fresh.app.camera.state.trouble) == (None, None)
    assert fresh.view("table")["pair_drawings"][0]["shapes"][0]["stroke"] == "text"
    fresh.run("check-tape", inches=DIAGONAL)
    assert fresh.app.camera.rig.tape_check.camera == pytest.approx(DIAGONAL, abs=0.05)


def test_the_tape_catches_a_table_that_is_not_the_size_given(fresh):
    fresh.show(with_a_pair(RealTable(resized(fresh.print_tags(), (24.4, 24.4)))))
    fresh.run("check-tape", inches=DIAGONAL)
    assert "correct its size" in fresh.view("setup")["tape"]["text"] in findings(fresh)["Tape check"]["remedy"]
    fresh.run("resize", width=24.4, depth=24.4)
    fresh.run("check-tape", inches=DIAGONAL)
    assert fresh.view("setup")["tape"]["is_good"]


@pytest.mark.parametrize(
    ("quarters", "size", "at"), [(1, (24, 30), (4, 25)), (2, (30, 24), (25, 20)), (3, (24, 30), (20, 5))]
)
def test_any_edge_can_be_the_players(fresh, quarters, size, at):
    fresh.run("resize", width=30)
    table = RealTable(fresh.print_tags())
    table.stand(0, 5, 4)
    fresh.show(table.frame())
    fresh.run("save-miniature", id=fresh.kit.figures[0].id, values={"name": "Vex"})
    square = {"id": "new", "kind": "block", "outline": [[4, 3], [6, 3], [6, 5], [4, 5]], "height": 0.1}
    fresh.run("save-terrain", sketch={"piece": square, "at": [5, 4], "is_new": True})
    fresh.agree("change-edge", quarters=quarters)
    assert (fresh.battle.size, fresh.view("table")["faults"]) == (size, [])
    assert fresh.battle.figure("Vex").at == pytest.approx(at, abs=0.06)
    assert np.mean(fresh.battle.terrain[0].outline, axis=0) == pytest.approx(at)


def test_the_lens_calibrates_itself_from_the_printed_board_and_is_kept_for_that_camera(fresh):
    (sheet,) = pages_of(fresh.download("tablesight-tags.pdf", tags="", board=True), PIXELS_A_MM)
    sheet = np.ascontiguousarray(np.rot90(sheet))

    def hold(view, looks):
        picture = cv2.cvtColor(held_up(sheet, view), cv2.COLOR_GRAY2BGR)
        for _ in range(looks):
            fresh.show(Frame.of(picture, "board"))
            seen = fresh.run("look-for-board")
        return seen

    assert (hold((0, 0, 0, 0), 1)["views"], hold((0, 0, 40, 0), 1)["hint"]) == (0, "Hold it still.")
    assert hold((0, 0, 0, 0), 3)["views"] == 1
    assert "are needed" in fresh.refusal("keep-lens")
    tour = [(y / 3, x / 7, x, y) for x in (-180, -60, 60, 180) for y in (-75, 0, 75)]
    assert any(hold(view, 2)["is_done"] for view in tour)
    assert fresh.app.camera.optics.lens.focal_px == pytest.approx(LENS.focal_px, rel=0.01)
    fresh.restart()
    fresh.show(None)
    assert fresh.view("setup")["lens"]
    assert fresh.app.camera.rig.calibrations["usb:0"].coverage > 0.5
    fresh.run("choose-camera", source="usb:1")
    assert fresh.view("setup")["lens"] is None


def phone_photo(picture):
    """Stored on its side, with the EXIF tag that says so."""
    image, file, exif = PIL.Image.fromarray(np.rot90(picture[..., ::-1])), io.BytesIO(), PIL.Image.Exif()
    exif[0x0112] = 6
    image.save(file, "JPEG", exif=exif, quality=92)
    return file.getvalue()


def test_a_photo_with_no_anchors_is_turned_upright_marked_and_played_on(fresh):
    table = RealTable(fresh.kit.model_copy(update={"anchors": []}), tilt=25, pixels_per_inch=30)
    table.build({"id": "crate", "kind": "block", "outline": box(-1, -1, 1, 1)}, 12, 6)
    picture = table.frame().colour
    cv2.circle(picture, table.pose.image_from_table(np.array([6.0, 18, 0])).astype(int).tolist(), 12, (0, 0, 255), -1)
    assert fresh.upload("photo", phone_photo(picture)).status_code == 200
    fresh.app.start()
    assert fresh.view("table")["size"] == list(picture.shape[1::-1])
    corners = table.pose.image_from_table(
        np.array([(0, 0, 0), (SIDE, 0, 0), (SIDE, SIDE, 0), (0, SIDE, 0)], dtype=float)
    )
    marks = (corners / picture.shape[1::-1]).tolist()
    assert "out of order" in fresh.refusal("mark-corners", corners=marks[::-1])
    fresh.run("mark-corners", corners=marks)
    fresh.restart()
    fresh.app.camera.open(fresh.app.camera.source)
    fresh.app.start()
    for turns, spot in ((0, (6, 18)), (1, (18, 18))):
        if turns:
            fresh.run("change-edge", quarters=turns)
        flat = cv2.imdecode(np.frombuffer(fresh.client.get("/api/picture.jpg").data, np.uint8), cv2.IMREAD_COLOR)
        y, x = np.argwhere(cv2.inRange(flat, (0, 0, 220), (50, 50, 255))).mean(axis=0) * SIDE / len(flat)
        assert (x, SIDE - y) == pytest.approx(spot, abs=0.2)


def test_a_large_photo_with_anchors_is_read_and_a_bad_one_costs_nothing(fresh):
    fresh.app.start()
    large = cv2.resize(with_a_pair(RealTable(fresh.print_tags())).colour, None, fx=3.1, fy=3.1)
    fresh.upload("photo", phone_photo(large))
    seen = sorted(each.at for each in fresh.app.camera.state.miniatures.values())
    assert np.array(seen) == pytest.approx(np.array([(5, 4), (19, 19)]), abs=0.05)
    assert (
        fresh.upload("photo", b"\0\0\0\x18ftypheic", "IMG_1.HEIC")
        .json["error"]
        .startswith("IMG_1.HEIC: the picture is cut off")
    )
    assert fresh.view("table")["is_found"]


def test_health_says_what_is_wrong_and_what_to_do(fresh):
    assert "Pick a camera" in findings(fresh)["Camera"]["remedy"]
    table = RealTable(fresh.print_tags())
    frame = with_a_pair(table)
    fresh.show(frame)
    well = findings(fresh)
    assert (well["Anchors"]["reading"], well["Tags seen"]["reading"]) == (
        "4 of 4 in place",
        "2 miniatures and 0 terrain pieces",
    )
    assert not any(well[title]["remedy"] for title in ("Focus", "Light", "Anchors", "Tags seen", "Tag size"))
    fresh.show(Frame.of(cv2.GaussianBlur(frame.colour, (0, 0), 3) // 5, "dim"))
    assert [findings(fresh)[title]["remedy"][:8] for title in ("Focus", "Light")] == ["Blurred.", "Too dark"]
    fresh.show(Frame.of(cv2.resize(frame.colour, None, fx=0.6, fy=0.6, interpolation=cv2.INTER_AREA), "small"))
    assert "Your smallest tags are 11 mm" in findings(fresh)["Tag size"]["remedy"]
    fresh.show(None)
    assert findings(fresh)["Camera"]["remedy"] == "The webcam is unplugged."
