"""Describing a ruin by finger."""

import numpy as np
import pytest
import shapely
from playwright.sync_api import expect

from tests.browser.fingers import drag, middle, tap, touch
from tests.support.servers import ForkedServer
from tests.support.tables import box


@pytest.fixture
def server(tmp_path):
    with ForkedServer("serve", "--data", tmp_path) as server:
        yield server


def handle(page, label):
    return middle(page.locator("#board").get_by_label(label, exact=True).locator(".target"))


def enter(page, label, text):
    page.get_by_label(label).fill(text)
    page.get_by_label(label).press("Tab")


def saved(page, server, count):
    tap(page, "Save")
    expect(page.locator(".entry")).to_have_count(count)
    return server.get("/api/table")["terrain"]


def on_the_wall(page, along, height):
    """The pixel of a place on a wall that is 6" long and 4.5" high."""
    wall = page.locator(".full-height").evaluate("path => path.getBoundingClientRect().toJSON()")
    return wall["x"] + wall["width"] * along / 6, wall["bottom"] - wall["height"] * height / 4.5


def test_a_ruin_is_drawn_from_the_side_and_its_mirrored_copy_is_saved_too(server, tablet):
    page = tablet
    page.goto(f"http://table.test:{server.port}/terrain")
    for name in ("Two-storey corner", "Put one in the middle", "Side", "The wall to the left", "The wall to the left"):
        tap(page, name)
    expect(page.get_by_role("heading", name="Wall 1 of 4")).to_be_visible()
    for name in ("Low", "Broken", "Undo", "Point"):
        tap(page, name)
    touch(page, on_the_wall(page, 2, 3))
    drag(page, handle(page, "Point 1"), on_the_wall(page, 0.5, 9))
    enter(page, "Point 3, high", "1.5")
    tap(page, "Door")
    touch(page, on_the_wall(page, 0.2, 3))
    expect(page.get_by_role("rowheader", name="Upper door 2")).to_be_visible()
    expect(page.get_by_label("The piece in perspective")).not_to_have_attribute("width", "0")
    tap(page, "Save and copy")
    expect(page.get_by_label("Name")).to_have_value("tall ruin 2")
    tap(page, "Mirror it")

    ruin, copy = saved(page, server, 2)
    assert ruin["walls"][0] == {"from": [15, 15.5], "to": [21, 15.5], "top": [[0, 4.5], [0.3333, 3], [1, 1.5]]}
    assert ruin["openings"][-1] == {"kind": "door", "from": [15, 15.5], "to": [16.4, 15.5], "sill": 2.4, "top": 4.2}
    assert copy["walls"][0] == ruin["walls"][0] | {"from": [14, 15.5], "to": [8, 15.5]}


def test_what_a_file_says_of_a_ruin_follows_its_outline_height_and_kind(server, tablet):
    piece = {
        "id": "new",
        "kind": "interior",
        "height": 4,
        "outline": box(10, 10, 16, 14),
        "walls": [{"from": [16, 10], "to": [13, 10], "top": [[0, 0], [1, 2]]}],
        "openings": [{"kind": "door", "from": [10.5, 10], "to": [11.5, 10], "top": 1.8}],
        "floors": [{"height": 2, "outline": box(10, 10, 13, 12)}],
    }
    server.post("/api/commands/setup/save-terrain", sketch={"piece": piece, "at": [13, 12], "is_new": True})
    page = tablet
    page.goto(f"http://table.test:{server.port}/terrain")
    page.locator(".entry").tap()
    (x, near), (_, far) = handle(page, "Edge 1"), handle(page, "Edge 3")
    drag(page, (x, near), (x, near + (near - far) / 2))
    enter(page, "Height (inches)", "8")
    tap(page, "Rock or crate")
    expect(page.locator(".verdict")).to_contain_text("without its low or missing walls, doors and floors")
    for name in ("Ruin, no roof", "Corner"):
        tap(page, name)
    touch(page, np.average([handle(page, "Corner 1"), handle(page, "Corner 2")], axis=0, weights=[1, 3]).tolist())
    tap(page, "Erase")
    touch(page, handle(page, "Corner 2"))

    (ruin,) = saved(page, server, 1)
    (wall,), (door,), (floor,) = ruin["walls"], ruin["openings"], ruin["floors"]
    assert np.array(wall["top"]) == pytest.approx(np.array([[0, 8], [0.5, 8], [0.5, 4], [1, 0]]), abs=0.001)
    assert [*wall["from"], *wall["to"], *door["from"]] == pytest.approx([10, 8, 16, 8, 10.5, 8], abs=0.05)
    assert (floor["height"], *shapely.Polygon(floor["outline"]).bounds) == pytest.approx((4, 10, 8, 13, 11), abs=0.05)
