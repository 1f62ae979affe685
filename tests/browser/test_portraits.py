"""Framing a portrait on the tablet."""

from io import BytesIO

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.fingers import confirm, tap
from tests.server.test_portraits import BLUE, RED, photo
from tests.support.servers import ForkedServer


def test_a_photo_is_framed_and_can_be_removed(tablet, tmp_path):
    (tmp_path / "vex.heic").write_bytes(photo(RED, BLUE, "HEIC"))
    with ForkedServer("serve", "--data", tmp_path / "data") as server:
        server.post("/api/commands/setup/save-miniature", values={"name": "Vex"})
        tablet.goto(f"http://table.test:{server.port}/miniatures")
        tap(tablet, "Portrait of Vex")
        tablet.get_by_label("Take or choose a photo").set_input_files(tmp_path / "vex.heic")
        tablet.get_by_label("Zoom").fill("2")
        box = tablet.locator("canvas").bounding_box()
        tablet.locator("canvas").hover(position={"x": box["width"] - 20, "y": 50})
        tablet.mouse.down()
        tablet.mouse.move(box["x"], box["y"] + 50)
        tablet.mouse.up()
        tap(tablet, "Use it")

        expect(tablet.locator(".portrait-picker")).to_have_count(0)
        expect(picture := tablet.locator(".tile img")).to_have_js_property("naturalWidth", 480)
        shown = Image.open(BytesIO(picture.screenshot())).convert("RGB")
        assert shown.getpixel((20, 80)) == pytest.approx(BLUE, abs=12)

        tap(tablet, "Portrait of Vex")
        tap(tablet, "Remove")
        confirm(tablet, "Remove it")
        expect(picture).to_have_count(0)
