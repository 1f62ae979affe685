"""The collection's pages, when an edit could cost something else."""

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.fingers import confirm, tap
from tests.support.servers import ForkedServer
from tests.support.tables import box


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with ForkedServer("serve", "--data", tmp_path_factory.mktemp("data")) as server:
        yield server


def visit(page, server, path):
    page.goto(f"http://table.test:{server.port}/{path}")


def entry(server, name):
    return next((each for each in server.get("/api/files/kit.json")["figures"] if each["name"] == name), None)


def test_a_conflict_between_two_tablets_keeps_what_was_typed(server, tablet, second_tablet):
    server.post("/api/commands/setup/save-miniature", values={"name": "Vex"})
    for page, speed in ((tablet, "6"), (second_tablet, "5")):
        visit(page, server, "miniatures")
        page.locator(".tile b").get_by_text("Vex").tap()
        page.get_by_label("Speed").fill(speed)
    tablet.get_by_label("Toughness").fill("4")
    tap(tablet, "Save")
    expect(tablet.locator("#sheet")).to_be_hidden()

    tap(second_tablet, "Save")
    confirm(second_tablet, "Cancel")
    expect(second_tablet.locator("#sheet")).to_contain_text("Not saved")
    expect(second_tablet.get_by_label("Speed")).to_have_value("5")
    assert entry(server, "Vex")["speed"] == 6
    tap(second_tablet, "Save")
    confirm(second_tablet, "Replace it")
    expect(second_tablet.locator("#sheet")).to_be_hidden()
    assert [entry(server, "Vex")[score] for score in ("speed", "toughness")] == [5, 4]


def test_a_roster_is_shown_before_it_is_imported_and_can_be_undone(server, tablet, tmp_path):
    (tab,) = server.post("/api/commands/setup/issue-tags", batches=[{"design": "twin", "count": 1, "size_mm": 10}])[
        "codes"
    ]
    server.post("/api/commands/setup/save-miniature", id=f"tab-{tab}", values={"name": "Bram"})
    (tmp_path / "crew.csv").write_text(f"Name,Tab\nJuno,{tab}\n")
    visit(tablet, server, "miniatures")
    tablet.get_by_label("Import a roster").set_input_files(tmp_path / "crew.csv")
    expect(tablet.locator("#sheet")).to_contain_text(f"Bram (tab {tab}) is overwritten by Juno")
    assert entry(server, "Bram")
    tap(tablet, "Import")
    expect(tablet.locator("#sheet")).to_contain_text("updated 1")
    tap(tablet, "Close")
    tap(tablet, "Undo the import of crew.csv")
    confirm(tablet, "Cancel")
    tap(tablet, "Undo the import of crew.csv")
    confirm(tablet, "Undo the import")
    tablet.locator(".tile b").get_by_text("Bram").tap()
    tablet.get_by_label("Base width").fill("40")
    tap(tablet, "Save")
    expect(tablet.get_by_role("link", name="Open the PDF")).to_be_visible()


@pytest.mark.slow
def test_a_marked_photo_is_replaced_and_resized_and_a_long_name_is_refused(server, tablet, tmp_path):
    cv2.imwrite(str(tmp_path / "photo.jpg"), np.full((400, 400, 3), 120, np.uint8))
    visit(tablet, server, "setup#camera")
    tablet.get_by_label("A photo").set_input_files(tmp_path / "photo.jpg")
    tap(tablet, "Next")
    tap(tablet, "Use these corners")
    expect(tablet.locator(".panel")).to_contain_text("The photo is straightened")
    tablet.get_by_label("Use another photo").set_input_files(tmp_path / "photo.jpg")
    expect(tablet.locator(".panel")).to_contain_text("the marks from the last photo")
    tap(tablet, "Use these corners")

    piece = {"id": "new", "kind": "block", "outline": box(27, 3, 33, 6)}
    server.post("/api/commands/setup/save-terrain", sketch={"piece": piece, "at": [30, 4], "is_new": True})
    tablet.get_by_label("Width").fill("48")
    tablet.get_by_label("Width").press("Enter")
    tap(tablet, "Cancel")
    expect(tablet.get_by_label("Width")).to_have_value("36")
    tap(tablet, "4\N{MULTIPLICATION SIGN}3 ft")
    tap(tablet, "Stretch the pieces with the photo")
    expect(tablet.get_by_label("Width")).to_have_value("48")
    assert server.get("/api/table")["terrain"][0]["outline"][0] == [36, 3]

    visit(tablet, server, "layout")
    tablet.get_by_label("Name for this layout").fill("x" * 90)
    tap(tablet, "Save the table as it is")
    expect(tablet.locator("#alert")).to_contain_text("at most 80 characters")
    expect(tablet.get_by_label("Name for this layout")).to_have_value("x" * 90)


def test_a_layout_is_shown_as_named_ghosts(tablet, tmp_path):
    with ForkedServer("serve", "--data", tmp_path) as server:
        piece = {"id": "new", "name": "depot", "kind": "block", "outline": box(12, 12, 20, 18)}
        server.post("/api/commands/setup/save-terrain", sketch={"piece": piece, "at": [16, 15], "is_new": True})
        visit(tablet, server, "layout")
        tap(tablet, "Make a layout")
        expect(tablet.locator(".terrain.awaited")).to_contain_text("depot")


def test_a_photo_takes_a_lens_file(tablet, tmp_path):
    cv2.imwrite(str(tmp_path / "photo.jpg"), np.full((300, 400, 3), 120, np.uint8))
    lens = "width: 400\nheight: 300\nK: [300, 0, 200, 0, 300, 150, 0, 0, 1]\nD: [0.1, 0, 0, 0]\n"
    (tmp_path / "unclear.yaml").write_text(lens)
    (tmp_path / "clear.yaml").write_text(f"{lens}distortion_model: equidistant")
    with ForkedServer("serve", "--data", tmp_path / "data") as server:
        visit(tablet, server, "setup#camera")
        tablet.get_by_label("A photo").set_input_files(tmp_path / "photo.jpg")
        tablet.get_by_role("link", name="Ready").tap()
        tablet.get_by_role("link", name="The lens").tap()
        tablet.get_by_label("Use a lens file").set_input_files(tmp_path / "unclear.yaml")
        expect(tablet.get_by_text("could be a fisheye's or a pinhole's")).to_be_visible()
        tablet.get_by_label("Use a lens file").set_input_files(tmp_path / "clear.yaml")
        expect(tablet.locator(".panel")).to_contain_text("It is calibrated as a fisheye")


def test_a_miniature_stays_under_the_finger_while_another_arrives(server, tablet):
    server.post("/api/commands/setup/save-miniature", values={"name": "Odile"})
    visit(tablet, server, "miniatures")
    face = tablet.locator(".tile .face", has_text="Odile")
    face.hover()
    tablet.mouse.down()
    server.post("/api/commands/setup/save-miniature", values={"name": "Tancred"})
    expect(tablet.locator(".tile", has_text="Tancred")).to_be_visible()
    tablet.mouse.up()
    expect(tablet.get_by_label("Name", exact=True)).to_have_value("Odile")
