import json
import math
import re

import pytest
from playwright.sync_api import expect

from tests.servers import Server
from tests.tables import crew, foe


def middle(locator):
    expect(locator).to_be_visible()
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def base(page, figure):
    return page.locator(f'[data-id="{figure}"] .base')


def drag(page, start, end):
    """With a finger, as a tablet would report it."""
    touch = page.context.new_cdp_session(page)
    halfway = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
    for kind, points in (("Start", [start]), ("Move", [halfway]), ("Move", [end]), ("End", [])):
        touch.send(
            "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": [{"x": x, "y": y} for x, y in points]}
        )


def place_of(server, figure):
    return next(other["at"] for other in server.get("/api/table")["figures"] if other["id"] == figure)


def test_the_whole_loop_on_the_demo(tablet, tmp_path):
    with Server("demo", "--data", tmp_path) as server:
        tablet.goto(f"http://table.test:{server.port}/")
        expect(tablet.locator("#camera")).to_have_text("Simulated camera")
        expect(tablet.locator("#picture")).to_have_attribute("href", re.compile("picture.jpg"))

        tablet.touchscreen.tap(*middle(base(tablet, "vex")))
        expect(tablet.locator("#line-marks .line")).to_have_count(5)
        for mark in (".zone.reach", ".zone.extra-reach", ".zone.range", ".shade.o", ".shade.c", ".shade.h"):
            expect(tablet.locator(mark).first).to_be_visible()
        distance = math.hypot(math.dist((14.6, 8.1), (7.6, 22.3)) - 25 / 25.4, 3)
        pill = tablet.locator('.pill[data-target="gunner"]')
        expect(pill).to_have_text(f'{distance:.1f}" in cover · 5+')
        tablet.touchscreen.tap(*middle(pill))
        expect(tablet.locator("#reasons")).to_contain_text("Cover: the depot hides")

        start, start_pixel = place_of(server, "raider-1"), middle(base(tablet, "raider-1"))
        tablet.get_by_role("button", name="What next?").tap()
        expect(tablet.locator("#prompt")).to_contain_text("Raider 1 moves")
        expect(tablet.locator("#reasons")).to_contain_text("Tactical")
        expect(tablet.locator(".trail")).to_have_count(1)
        expect(tablet.locator(".ghost.arrived")).to_have_count(0)
        x, y = middle(tablet.locator(".ghost"))

        drag(tablet, start_pixel, (x + 4, y + 4))
        expect(tablet.locator(".ghost.arrived")).to_have_css("stroke", "rgb(95, 214, 139)")
        assert middle(base(tablet, "raider-1")) == pytest.approx((x, y), abs=1)
        tablet.get_by_role("button", name="Done").tap()
        expect(tablet.locator('[data-id="raider-1"]')).to_contain_text("acted")
        end = place_of(server, "raider-1")
        assert math.dist(start, end) > 1

        tablet.locator("#slider").fill("0")
        expect(tablet.locator("#prompt")).to_contain_text("The battle begins.")
        assert middle(base(tablet, "raider-1")) == pytest.approx(start_pixel, abs=1)
        tablet.get_by_role("button", name="Replay").tap()
        expect(tablet.locator("#prompt")).to_contain_text("Raider 1 moves")
        expect(tablet.get_by_role("button", name="What next?")).to_be_visible()

        server.kill()
        expect(tablet.locator("#alert")).to_contain_text("connection is lost")
    with Server("demo", "--data", tmp_path, port=server.port) as server:
        expect(tablet.locator("#alert")).to_be_hidden()
        assert place_of(server, "raider-1") == end
        tablet.get_by_role("button", name="What next?").tap()
        expect(tablet.locator("#prompt")).to_contain_text("Gunner")


def test_names_stay_text_and_a_finger_moves_figures_with_no_camera(tablet, tmp_path):
    name = '<b>Zoë "Ace"</b>/?&'
    table = tmp_path / "table.json"
    table.write_text(json.dumps({"size": [36, 36], "figures": [crew(name, 9, 9), foe("thug", 27, 9)]}))
    with Server("serve", "--table", table, "--data", tmp_path) as server:
        tablet.goto(f"http://table.test:{server.port}/")
        zoe = middle(tablet.locator(".player .base"))
        tablet.touchscreen.tap(*zoe)
        expect(tablet.locator("#figure h2")).to_have_text(name)
        expect(tablet.locator(".pill")).to_contain_text("5+")
        drag(tablet, middle(base(tablet, "thug")), (zoe[0] + 90, zoe[1]))
        expect(tablet.locator(".pill")).to_contain_text("3+")
        tablet.get_by_role("button", name="More Stun").dblclick()
        expect(tablet.locator(".player").first).to_contain_text("Stun 2")
