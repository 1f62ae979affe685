"""From an empty data folder to the first shot, by the pages alone. Only the table and the phone are made up."""

import math
from contextlib import closing

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.fingers import drag, follow, middle, navigate, pinch, tap, touch
from tests.support.fresh_app import Phone, RealTable
from tests.support.paper import pages_of, tags_on
from tests.support.scenes import tag
from tests.support.servers import ForkedServer
from tests.support.tables import box
from vision.kit import Kit
from vision.printing.stock import new_kit

ZOE = '<b>Zoë "Ace"</b>'


def spot(page, x, y, side=24):
    mat = page.locator("#mat").bounding_box()
    return mat["x"] + x * mat["width"] / side, mat["y"] + (side - y) * mat["height"] / side


def enter(page, label, value):
    page.get_by_label(label).fill(value)
    page.get_by_label(label).blur()


def name_the_next(page, name, side):
    page.get_by_role("button", name="Name it").first.tap()
    expect(page.locator("#sheet .picture img")).to_be_visible()
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_label("Side").select_option(side)
    tap(page, "Save")
    expect(page.locator(".tile b").get_by_text(name, exact=True)).to_be_visible()


def fire_the_first_shot(page):
    tap(page, "Start the battle")
    page.get_by_text("More").tap()
    tap(page, "1")
    expect(page.locator("#prompt")).to_contain_text("Quick actions")
    touch(page, middle(page.locator(".player .base")))
    expect(page.locator("#prompt")).to_contain_text("% hit")
    tap(page, "Roll")
    expect(page.locator("#news")).to_contain_text(f"{ZOE} fires the rifle at =1+1")


@pytest.mark.slow
def test_with_a_camera(tablet, tmp_path):
    page, table = tablet, RealTable(new_kit((24, 24)).model_copy(update={"anchors": []}))
    table.build({"id": "mug", "kind": "individual", "outline": box(-1, -1, 1, 1)}, 12, 12)
    with ForkedServer("serve", "--data", tmp_path) as server, closing(Phone(table.frame().colour, 0.25)) as phone:
        page.goto(f"http://table.test:{server.port}/")
        for side in ("Width", "Depth"):
            page.get_by_label(side).tap()
            page.keyboard.press("Control+A")
            page.keyboard.type("24")
        page.keyboard.press("Enter")
        expect(page.get_by_role("row", name="A 1080p webcam")).to_contain_text("14 mm")
        page.get_by_text("An old phone").tap()
        page.get_by_label("The stream's address").fill(f"http://{phone.host}/video")
        tap(page, "Connect")
        expect(page.locator("#gauges")).to_contain_text("The light is good.")
        tap(page, "Next")

        enter(page, "Tag on a tab", "11")
        tap(page, "Make the sheets")
        address = page.get_by_role("link", name="Open the PDF").get_attribute("href")
        printed = Kit.model_validate(server.get("/api/files/kit.json"))
        on_paper = {
            code for sheet in pages_of(server.fetch(address), 4) for code, _ in tags_on(sheet, printed.dictionary)
        }
        assert on_paper == printed.codes
        tap(page, "They are printed")

        near_left, near_right, *far = printed.anchors
        swapped = [
            near_left.model_copy(update={"at": near_right.at}),
            near_right.model_copy(update={"at": near_left.at}),
        ]
        table.terrain.clear()
        table.printed = printed.model_copy(update={"anchors": [*swapped, *far]})
        phone.show(table.frame().colour)
        expect(page.locator(".panel")).to_contain_text(f"Anchors {near_left.tag} and {near_right.tag} are swapped.")
        table.printed = printed
        table.stand(0, 6, 4)
        table.stand(1, 8, 20)
        phone.show(table.frame().colour)
        page.reload()
        page.get_by_label("Your tape reads").fill(f"{math.hypot(2, 16) - 25 / 25.4:.1f}")
        tap(page, "Check")
        tap(page, "Next")
        tap(page, "Calibrate")
        expect(page.locator(".cell")).to_have_count(48)
        tap(page, "Stop")
        tap(page, "Go on without")

        follow(page, "Add your miniatures")
        name_the_next(page, ZOE, "player")
        name_the_next(page, "=1+1", "enemy")

        follow(page, "Terrain")
        tap(page, "Take the picture")
        expect(page.locator(".panel")).to_contain_text("Taken")
        roof_tag = tag(printed.spare_tags[0].tag, 20, 20, 0, lift_mm=50.8)
        hut = {"id": "hut", "kind": "block", "height": 2, "outline": box(-2, -1.5, 2, 1.5), "tags": [roof_tag]}
        table.build(hut, 17, 8)
        phone.show(table.frame().colour)
        phone.wait_until_sent(4)
        tap(page, "Trace")
        tap(page, "Building")
        enter(page, "Height (inches)", "2")
        tap(page, "Door")
        touch(page, spot(page, 17, 6.5))
        tap(page, "Save")
        expect(page.locator(".entry")).to_contain_text("building")

        table.build(hut, 16, 15, 90)
        phone.show(table.frame().colour)
        navigate(page, "Play")
        expect(page.locator("#news")).to_contain_text("The building has been moved.")
        (door,) = server.get("/api/table")["terrain"][0]["openings"]
        assert np.mean([door["from"], door["to"]], axis=0) == pytest.approx((17.5, 15), abs=0.25)
        fire_the_first_shot(page)


@pytest.mark.slow
def test_with_a_photo_and_a_spreadsheet(tablet, tmp_path):
    page, table = tablet, RealTable(new_kit((36, 36)).model_copy(update={"anchors": []}), tilt=20, pixels_per_inch=25)
    table.build({"id": "crate", "kind": "block", "outline": box(-1, -1, 1, 1)}, 12, 12)
    picture = table.frame().colour
    cv2.imwrite(str(tmp_path / "photo.jpg"), picture)
    (tmp_path / "crew.csv").write_text('Name;Side\n"<b>Zoë ""Ace""</b>";crew\n=1+1;enemy\n', "cp1252")
    with ForkedServer("serve", "--data", tmp_path) as server:
        page.goto(f"http://table.test:{server.port}/")
        page.get_by_label("A photo").set_input_files(tmp_path / "photo.jpg")
        tap(page, "Next")
        for name, corner in {
            "near left": (0, 0),
            "near right": (36, 0),
            "far right": (36, 36),
            "far left": (0, 36),
        }.items():
            start, mat = (
                middle(page.get_by_label(f"The {name} corner").locator(".target")),
                page.locator("#mat").bounding_box(),
            )
            x, y = table.pose.image_from_table(np.array([*corner, 0.0])) * mat["width"] / picture.shape[1]
            drag(page, start, (mat["x"] + x, mat["y"] + y))
        tap(page, "Use these corners")
        tap(page, "Next")

        follow(page, "Add your terrain")
        tap(page, "Wall")
        drag(page, spot(page, 24, 20, 36), spot(page, 30, 20, 36))
        assert float(page.get_by_label("Length").input_value()) == pytest.approx(6, abs=0.1)
        page.get_by_label("Length").fill("8")
        page.get_by_label("Impassable").tap()
        enter(page, "Height", "0")
        expect(page.locator("#alert")).to_contain_text("Height must be above 0")
        expect(page.get_by_label("Height")).to_have_value("0.75")
        tap(page, "Save")
        tap(page, "Polygon")
        for corner in ((4, 14), (10, 14), (10, 20), (4, 22), (4, 14)):
            touch(page, spot(page, *corner, 36))
        tap(page, "Hill")
        drag(page, middle(page.get_by_label("Corner 4", exact=True).locator(".target")), spot(page, 4, 20, 36))
        tap(page, "Save")
        expect(page.locator(".entry")).to_have_count(2)
        wall, hill = server.get("/api/table")["terrain"]
        assert (np.ptp(wall["outline"], axis=0), wall["impassable"]) == (pytest.approx((8, 0.3), abs=0.01), True)
        assert (np.array(hill["outline"]), len(hill["crest"])) == (
            pytest.approx(np.array(box(4, 14, 10, 20)), abs=0.1),
            4,
        )

        tap(page, "Rectangle")
        touch(page, spot(page, 28, 28, 36))
        tap(page, "Building")
        page.get_by_label("Floors").select_option("2")
        tap(page, "Window")
        page.get_by_label("On", exact=True).select_option("Floor 1")
        page.get_by_label("Edge 1").tap()
        for look in ("Water or mud", "Ruin, no roof", "Building"):
            tap(page, look)
        enter(page, "Height (inches)", "6")
        tap(page, "Save")
        expect(page.locator(".entry")).to_have_count(3)
        house = server.get("/api/table")["terrain"][2]
        assert [*house["floors"], house["openings"][0]["sill"], house["openings"][0]["top"]] == pytest.approx(
            [3, 3.6, 4.5]
        )

        follow(page, "Lay out my table")
        tap(page, "Make a layout")
        expect(page.locator(".terrain.awaited")).to_have_count(3)
        page.get_by_label("Name for this layout").fill(ZOE)
        tap(page, "Save this one")
        expect(page.get_by_role("button", name=ZOE, exact=True)).to_be_visible()
        tap(page, "Discard")

        follow(page, "Miniatures")
        page.get_by_label("Import a roster").set_input_files(tmp_path / "crew.csv")
        tap(page, "Import")
        expect(page.locator("#sheet")).to_contain_text("Added 2 miniatures")
        tap(page, "Close")
        for name in (ZOE, "=1+1"):
            tap(page, f"{name} to the battle")
            expect(page.get_by_role("button", name=f"{name} to the battle")).to_have_count(0)
        navigate(page, "Play")
        drag(page, middle(page.locator(".enemy .base")), spot(page, 17, 14, 36))
        fire_the_first_shot(page)

        before = page.locator("#mat").bounding_box()
        pinch(page, spot(page, 17, 8, 36), 2)
        assert page.locator("#mat").bounding_box()["width"] == pytest.approx(2 * before["width"], rel=0.02)
        tap(page, "Show it all")
        assert page.locator("#mat").bounding_box() == before
