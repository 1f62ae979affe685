"""The Health page shows tags that cannot be read, and saves a recording."""

import json

import cv2
import pytest
from playwright.sync_api import expect

from server.formats.camera_recording import read_recording
from tests.browser.fingers import follow, tap
from tests.support.scenes import Studio
from tests.support.servers import ForkedServer
from tests.support.spoiling import spoilt
from vision.diagnosis.causes import Cause


@pytest.mark.slow
def test_badly_cut_anchors_are_shown_and_recorded(tablet, tmp_path):
    studio, kit = Studio(pixels_per_inch=40), tmp_path / "kit.json"
    anchors = [studio.pose.image_from_table(anchor.corners) for anchor in studio.kit.anchors]
    grey = studio.photo({}).grey
    cv2.imwrite(str(tmp_path / "1.png"), grey)
    cv2.imwrite(str(tmp_path / "2.png"), spoilt(grey, anchors, Cause.MARGIN))
    kit.write_text(json.dumps(studio.kit.as_json()))
    with ForkedServer("serve", "--camera", tmp_path, "--kit", kit, "--data", tmp_path / "data") as server:
        tablet.goto(f"http://127.0.0.1:{server.port}/health")
        expect(tablet.get_by_text("The cause is too little white margin.")).to_be_visible()
        expect(tablet.locator(".magnified img").nth(3)).to_have_js_property("naturalWidth", 320)
        tap(tablet, "Save a recording")
        expect(tablet.locator("#sheet")).to_contain_text("only the anchors that show")
        tap(tablet, "Use the whole picture")
        expect(tablet.locator("#sheet")).to_contain_text("all that the camera sees of the room")
        with tablet.expect_download() as download:
            follow(tablet, "Download")
        assert read_recording(download.value.path())[0].kit.anchors == studio.kit.anchors


@pytest.mark.slow
def test_a_photo_whose_anchors_cannot_be_read_says_why_before_asking_for_marks(tablet, tmp_path):
    studio, kit, photo = Studio(pixels_per_inch=40), tmp_path / "kit.json", tmp_path / "photo.png"
    anchors = [studio.pose.image_from_table(anchor.corners) for anchor in studio.kit.anchors]
    cv2.imwrite(str(photo), spoilt(studio.photo({}).grey, anchors, Cause.MARGIN))
    kit.write_text(json.dumps(studio.kit.as_json()))
    with ForkedServer("serve", "--kit", kit, "--data", tmp_path / "data") as server:
        tablet.goto(f"http://127.0.0.1:{server.port}/setup#camera")
        tablet.locator("input[type=file]").set_input_files(photo)
        expect(tablet.locator("#gauges")).to_be_visible()
        tap(tablet, "Next")
        expect(tablet.locator(".panel")).to_contain_text("Mark the corners")
        expect(tablet.locator(".panel")).to_contain_text("because of too little white margin")
